"""Correcting answers and adding to them on the Data page, and editing an answer that systems share."""

from playwright.sync_api import expect

from tests.fakes import write_jsonl
from tests.gui.samples import add_files, button, region

GATE = {"query_id": "gate", "query": "How is the gate?", "answer": "The gate is red.", "sources": ["It is."]}
DOOR = {"query_id": "door", "query": "How is the door?", "answer": "The door is old.", "sources": ["It is."]}
FIXED = GATE | {"answer": "The gate is blue."}


def test_a_corrected_row_updates_only_itself(page, serve, load, project, tmp_path):
    load(GATE, DOOR, name="baseline")
    page.goto(serve() + "/data")
    add_files(page, write_jsonl(tmp_path / "baseline (1).jsonl", [FIXED]))
    card = region(page, "Add answers")
    page.get_by_label("Replace").check()
    expect(card).to_contain_text("nothing is replaced")
    button(page, "Import as baseline").click()
    expect(card).to_contain_text("0 added, 1 changed, 0 unchanged, 1 removed")
    expect(card).to_contain_text('removes the answers of baseline to 1 query ("door")')
    page.get_by_label("Replace").uncheck()
    expect(card).to_contain_text("0 removed, and 1 other kept")
    expect(button(page, "Import")).to_be_disabled()
    button(page, "Update only these").click()
    expect(card).to_contain_text("Imported the answers of baseline")
    assert project.overview().systems == {"baseline": 2}
    assert project.inspect("baseline", "gate").answer.text == FIXED["answer"]


def test_references_dropped_alone_join_the_answers(page, serve, load, project, tmp_path):
    load(GATE, DOOR)
    page.goto(serve() + "/data")
    add_files(page, write_jsonl(tmp_path / "gold.jsonl", [{"query": GATE["query"], "reference": "Red."}]))
    expect(region(page, "Add answers")).to_contain_text("1 changed, 1 unchanged")
    button(page, "Import").click()
    expect(region(page, "Add answers")).to_contain_text("Added to the answers of sys")
    assert project.inspect("sys", "gate").answer.reference.text == "Red."


def test_the_import_bar_never_lies_over_a_warning(page, serve, tmp_path):
    rows = [GATE | {"system": f"s{n}", "answer": "It is red [7]."} for n in range(8)]
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(serve() + "/data")
    add_files(page, write_jsonl(tmp_path / "all.jsonl", rows))
    warning = region(page, "Add answers").locator(".notice.warning").bounding_box()
    assert page.locator(".options").bounding_box()["y"] >= warning["y"] + warning["height"]


def test_an_edit_first_names_the_system_with_the_same_answer(page, serve, load, project, judge):
    load(GATE, name="first")
    load(GATE, name="twin")
    project.score("info_p_collection", judge=judge)
    page.goto(serve() + "/inspect?query=gate&system=first")
    page.locator(".sentence .claim").first.click()
    page.keyboard.press("e")
    expect(page.get_by_role("dialog")).to_contain_text("twin gave the same answer")
