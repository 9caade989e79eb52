import json

from playwright.sync_api import expect

from tests.collection.rag import FACTS, QUESTIONS, TOWNS, RagService
from tests.fakes import write_jsonl
from tests.gui.samples import HOSTILE, button, region
from tests.servers import ChatServer, error


def tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()


def test_a_service_is_tried_run_broken_and_compared(page, serve, project, judge, tmp_path, cleanup):
    service = cleanup.enter_context(RagService())
    page.goto(f"{serve()}/run")
    page.get_by_label("Name", exact=True).fill("prod")
    page.get_by_label("Address").fill(service.url)
    page.get_by_label("Choose: File").set_input_files(write_jsonl(tmp_path / "q.jsonl", QUESTIONS[:12]))
    expect(region(page, "The system")).to_contain_text("q.jsonl")
    page.get_by_label("Answer is at").fill("reply")
    button(page, "Try one question").click()
    expect(page.get_by_role("alert")).to_contain_text('no text at "reply". It has sources, data.answer')
    page.get_by_label("Answer is at").fill("")
    button(page, "Try one question").click()
    expect(region(page, "What was understood")).to_contain_text(
        "Answer at data.answerThe mill of Ashby opened in 1800"
    )
    button(page, "Start the run").click()
    expect(region(page, "The last run")).to_contain_text("prod@1 has answered 12 of 12 questions")

    service.index(FACTS[8:])
    service.script = lambda question, usual: error(400, "No.") if TOWNS[11] in question else None
    page.get_by_label("What changed").fill(HOSTILE)
    button(page, "Start the run").click()
    expect(region(page, "The last run")).to_contain_text("It returned an error on 1 question")
    project.score(["info_f1", "faithfulness"], judge=judge)
    tab(page, "History")
    expect(page.locator("h1")).to_have_text("prod@2 is worse than prod@1 on InfoF1")
    for title in ("InfoF1 over time", "Quality against latency"):
        expect(region(page, title).locator("circle")).to_have_count(2)
    expect(region(page, "What changed")).to_contain_text("8 queries got worse")
    expect(region(page, "Runs")).to_contain_text(HOSTILE)
    assert page.locator("#main img").count() == 0
    page.get_by_label("From").select_option("prod@2")
    expect(page.locator("h1")).to_have_text("prod@1 is better than prod@2 on InfoF1")


def test_drafted_questions_are_reviewed_and_put_to_a_pipeline(page, serve, project, tmp_path, cleanup):
    def script(call):
        if "Ids: " not in call.prompt:
            return "Long ago [1]."
        ids = json.loads(call.prompt.partition("Ids: ")[2])
        return "\n".join(
            json.dumps({"id": id, "query": f"What of mill {id[0]}?", "answer": "Corn."}) for id in ids
        )

    server = cleanup.enter_context(ChatServer(script))
    (tmp_path / "mill.txt").write_text(" ".join(FACTS[:3]))
    page.goto(f"{serve()}/run")
    page.get_by_label("Name", exact=True).fill("mine")
    page.get_by_label("It is").select_option("pipeline")
    page.get_by_label("Model").fill(server.spec)
    page.get_by_label("Choose: Documents").set_input_files(tmp_path / "mill.txt")
    expect(region(page, "The system")).to_contain_text("mill.txt")
    page.get_by_label("Questions", exact=True).select_option("drafted")
    page.get_by_label("Drafted by").fill(server.spec)
    button(page, "Draft questions").click()
    page.get_by_label("Question 1", exact=True).fill("When did the mill open?")
    button(page, "Drop question 2").click()
    button(page, "Start the run").click()
    expect(region(page, "The last run")).to_contain_text("mine@1 has answered 2 of 2 questions")
    assert {query.query for query in project.overview().queries} == {
        "When did the mill open?",
        "What of mill 3?",
    }
    assert project.live.systems()[0].definition.documents.startswith(str(project.path))
