import json
import re

from playwright.sync_api import expect

from tests.fakes import write_jsonl
from tests.gui.samples import HOSTILE, button, drop_file, marks, region
from tests.qa.world import chunks, questions, reader
from tests.servers import ChatServer, error


def test_from_files_to_the_grid_its_plots_and_a_fixed_question(page, serve, tmp_path, cleanup):
    server = cleanup.enter_context(ChatServer(reader))
    asked = [row | {"question": f"{row['question']} {HOSTILE}"} for row in questions()]
    page.goto(f"{serve()}/qa")
    page.get_by_label("Choose: Questions").set_input_files(write_jsonl(tmp_path / "quiz.jsonl", asked))
    expect(region(page, "Run a grid")).to_contain_text("quiz.jsonl")
    page.get_by_label("Models").fill(server.spec)
    button(page, "Run the grid").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        'Add documents, or give a folder under "Corpus folders"'
    )
    page.keyboard.press("Escape")
    page.get_by_label("Choose: Documents").set_input_files(write_jsonl(tmp_path / "atlas.jsonl", chunks()))
    expect(region(page, "Run a grid")).to_contain_text("atlas.jsonl")
    page.get_by_label("Snippets, k").fill("1, 2")
    page.get_by_label("Move the gold snippet").check()
    button(page, "Run the grid").click()
    expect(page.get_by_role("dialog")).to_contain_text("30 replies to get")
    button(page, "Start").click()
    expect(page.get_by_text("The last run")).to_be_visible()

    replies = write_jsonl(tmp_path / "theirs.jsonl", [{"id": "Arn", "reply": HOSTILE}])
    page.get_by_label("Choose: Replies").set_input_files(replies)
    button(page, "Import the replies").click()
    page.get_by_role("link", name="Runs", exact=True).click()
    grid = region(page, "Accuracy")
    expect(grid.get_by_role("row", name=re.compile("k = 2"))).to_contain_text(re.compile(r"100\.0 ▲ \+66\.7"))
    expect(grid.get_by_role("row", name="Imported replies")).to_contain_text("0 refused, 0 errors")
    expect(page.locator("h1")).to_have_text("Retrieval adds 66.7 points of accuracy")
    for title, dots in (
        ("Do more snippets help?", 2),
        ("Gold snippet, as retrieved", 1),
        ("Gold snippet, moved", 2),
    ):
        expect(marks(region(page, title))).to_have_count(dots)
    expect(page.locator(".series")).to_contain_text("scripted · documents · bm25")
    expect(region(page, "Gold snippet, moved")).to_contain_text("−66.7 from first to last")
    expect(region(page, "Does retrieval find a gold document?")).to_contain_text("100.0")

    grid.get_by_role("link", name="+66.7").last.click()
    expect(page.locator("h1")).to_have_text("This run fixed 4 questions")
    page.get_by_role("link", name=re.compile("river Cull")).click()
    expect(region(page, "The question")).to_contain_text(f"Cull flow? {HOSTILE}")
    expect(region(page, "Chain of thought")).to_contain_text("Wrong: chose A")
    expect(region(page, "documents · bm25 · k = 2")).to_contain_text("the gold one is number 1")
    assert page.locator("#main img").count() == 0
    page.get_by_role("link", name="Open in Inspect").first.click()
    expect(region(page, "Evidence")).to_contain_text("The river Cull flows south.")


def test_a_dropped_benchmark_is_run_at_the_corrected_address(page, serve, project, cleanup):
    wrong = cleanup.enter_context(ChatServer(lambda call: error(401, "Bad key.")))
    right = cleanup.enter_context(ChatServer(reader))
    project.qa.import_replies(questions())
    page.goto(f"{serve()}/qa")
    page.get_by_label("Models").fill(wrong.spec)
    drop_file(page, "quiz.jsonl", "\n".join(map(json.dumps, questions())))
    button(page.get_by_role("dialog"), "Questions").click()
    expect(page.locator(".field", has_text="quiz.jsonl")).to_contain_text("Questions")
    page.get_by_label("RAG", exact=True).uncheck()
    page.get_by_label("Questions per set").fill("2")
    button(page, "Run the grid").click()
    expect(page.get_by_role("dialog")).to_contain_text("Sends text to")
    expect(page.get_by_role("dialog")).not_to_contain_text("came with the project")
    button(page, "Start").click()
    expect(button(page, "Try again")).to_be_visible()

    page.get_by_label("Models").fill(right.spec)
    button(page, "Try again").click()
    button(page, "Start").click()
    expect(page.get_by_text("Done. 1 run with 2 replies")).to_be_visible()
    page.get_by_text("More settings").click()
    page.get_by_label("Begin these runs anew").check()
    button(page, "Run the grid").click()
    expect(page.get_by_role("dialog")).to_contain_text("This replaces 2 stored replies")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="See the results").click()
    row = region(page, "Accuracy").get_by_role("row", name=re.compile("Chain of thought"))
    expect(row).to_contain_text("Asked 2 of 6 questions")
    expect(row.get_by_role("cell").nth(2)).to_have_text("0")
