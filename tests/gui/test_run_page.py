import json
import threading

from playwright.sync_api import expect

from ragjury import Service
from tests.fakes import write_jsonl
from tests.gui.samples import HOSTILE, button, drop_file, marks, region
from tests.live.rag import FACTS, QUESTIONS, TOWNS, RagService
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
    expect(page.locator("h1")).to_contain_text("prod@2 is worse than prod@1 on InfoF1, and lost")
    for title in ("InfoF1 over time", "Quality against latency"):
        expect(marks(region(page, title))).to_have_count(2)
    expect(region(page, "What changed")).to_contain_text("8 queries with a score got worse")
    expect(region(page, "Runs")).to_contain_text(HOSTILE)
    assert page.locator("#main img").count() == 0
    page.get_by_label("From").select_option("prod@2")
    expect(page.locator("h1")).to_contain_text("prod@1 is better than prod@2 on InfoF1")
    thumbnail = region(page, "Every metric").get_by_role("link", name="Faithfulness")
    expect(marks(thumbnail)).to_have_count(0)
    thumbnail.scroll_into_view_if_needed()
    marks(thumbnail).first.click(force=True)
    expect(marks(region(page, "RAGAS faithfulness over time"))).to_have_count(2)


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


def test_start_begins_a_new_run_and_going_on_is_a_choice(page, serve, project, cleanup):
    service = cleanup.enter_context(RagService())
    service.script = lambda question, usual: error(400) if TOWNS[1] in question else None
    project.live.run(QUESTIONS[:8], "prod", Service(service.url))
    page.goto(f"{serve()}/run?view=collect")
    page.get_by_label("System", exact=True).select_option("prod")
    button(page, "Start the run").click()
    expect(region(page, "The last run")).to_contain_text("prod@2 has answered 7 of 8")
    service.script = None
    button(page, "Go on: ask the other 1").click()
    expect(region(page, "The last run")).to_contain_text("prod@2 has answered 8 of 8")
    assert len(service.asked) == 17


def test_a_saved_system_is_preselected_and_not_overwritten_unasked(page, serve, project, cleanup):
    saved = Service(cleanup.enter_context(RagService()).url, '{"question": "{question}", "k": 8}')
    project.live.run(QUESTIONS[:1], "prod", saved)
    page.goto(f"{serve()}/run")
    page.get_by_role("link", name="Run it again").click()
    expect(page.get_by_label("Request")).to_have_value(saved.template)

    page.get_by_label("System", exact=True).select_option("")
    page.get_by_label("Name", exact=True).fill("prod ")
    page.get_by_label("Address").fill(saved.url)
    button(page, "Start the run").click()
    expect(page.get_by_role("dialog")).to_contain_text(saved.template)
    button(page, "Keep it").click()
    button(page, "Save only").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert (project.live.systems()[0].definition, project.live.systems()[0].runs) == (saved, 1)
    button(page, "Replace it").click()
    expect(page.get_by_text("Saved. It can be chosen")).to_be_visible()
    assert project.live.systems()[0].definition == Service(saved.url)


def test_dropped_questions_are_asked_and_trying_again_takes_the_corrected_form(page, serve, cleanup):
    wrong, right = (cleanup.enter_context(RagService()) for _ in range(2))
    wrong.script = lambda *_: error(404)
    page.goto(f"{serve()}/run")
    page.get_by_label("Name", exact=True).fill("prod")
    page.get_by_label("Address").fill(wrong.url)
    drop_file(page, "first.txt", "Why?")
    expect(region(page, "The system")).to_contain_text("first.txt")
    button(page, "Start the run").click()
    expect(button(page, "Try again")).to_be_visible()
    page.get_by_label("Address").fill(right.url)
    drop_file(page, "second.txt", QUESTIONS[0]["question"])
    expect(region(page, "The system")).to_contain_text("second.txt")
    button(page, "Try again").click()
    expect(region(page, "The last run")).to_contain_text("prod@2 has answered 1 of 1")
    assert (wrong.asked, right.asked) == (["Why?"], [QUESTIONS[0]["question"]])


def test_a_double_click_starts_one_run_and_a_refusal_ends_with_the_work(page, serve, project, cleanup):
    service, go_on = cleanup.enter_context(RagService()), threading.Event()
    cleanup.callback(go_on.set)
    project.live.run(QUESTIONS[:1], "prod", Service(service.url))
    service.script = lambda *_: go_on.wait(60) and None
    page.goto(f"{serve()}/run?view=collect")
    page.get_by_label("System", exact=True).select_option("prod")
    button(page, "Start the run").dblclick()
    expect(page.locator("h1")).to_have_text("The work is running")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Questions", exact=True).select_option("file")
    page.get_by_label("Choose: File").set_input_files({"name": "q.txt", "mimeType": "", "buffer": b"Why?"})
    expect(page.get_by_role("alert")).to_contain_text("Collecting answers is running")
    go_on.set()
    expect(region(page, "The last run")).to_contain_text("prod@2 has answered 1 of 1")
    expect(page.get_by_text("is running")).to_have_count(0)
    assert project.live.systems()[0].runs == 2
