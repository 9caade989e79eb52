import json
import shutil
import threading

import pytest
from playwright.sync_api import expect

from ragjury.judges import loading
from ragjury.models import Embedder
from ragjury.training.fine_tune.trainer import Trainer
from ragjury_gui.pages.judges import title_of
from tests.annotation.world import annotate, gate_rows
from tests.fakes import write_jsonl
from tests.gui.samples import PATIENCE_S, TOWER, button, marks, region
from tests.judges.scripted import TopicEmbedder
from tests.servers import ChatServer
from tests.training import test_fine_tune, test_mock_systems, test_synthesis
from tests.training.test_fine_tune import base  # noqa: F401
from tests.training.test_synthesis import checkers  # noqa: F401

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def scripted_default(judge, monkeypatch):
    monkeypatch.setattr(loading, "DefaultJudge", lambda *_: judge)


def choose(page, label, *paths):
    page.get_by_label(f"Choose: {label}").set_input_files(paths)
    expect(button(page, f"Remove: {label}")).to_be_visible()


def test_the_judge_learns_from_labels_and_goes_back(page, serve, project, load, judge):
    load(*gate_rows(15))
    project.score("info_p", judge=judge)
    page.goto(serve() + "/train")
    heading = page.locator("h1")
    expect(heading).to_have_text("The judge cannot learn from labels yet")
    expect(page.get_by_role("link", name="Start labelling")).to_have_attribute("href", "/annotate")
    expect(page.locator("#main")).not_to_contain_text("ragjury labels")

    project.labels.start_session("info_p", labels=48, overlap=0, seed=1)
    annotate(project)
    page.get_by_role("link", name="Learn from labels").click()
    expect(heading).to_have_text("The judge can learn from your 48 labels")
    button(page, "Learn from the labels").click()
    expect(heading).to_have_text("The project uses a judge that has learnt from your labels")
    (trial,) = project.training.adapting_state().last.kinds
    expect(region(page, trial.labels.question)).to_contain_text(f"✓ Kept{trial.reason}")
    brier = page.get_by_role("row").filter(has_text="Brier score").get_by_role("cell")
    assert brier.all_inner_texts()[:2] == [f"{trial.brier.before:.3f}", f"{trial.brier.after:.3f}"]

    button(page, "Go back").click()
    expect(heading).to_have_text("The project uses the built-in judge")
    assert project.overview().judge == "default"


@pytest.mark.usefixtures("checkers")
def test_examples_are_made_reviewed_and_exported(page, serve, project, cleanup, cache, tmp_path):
    server = cleanup.enter_context(ChatServer(test_synthesis.reply))
    project.create().judges.add(server.spec)
    shutil.rmtree(cache)  # As if the project, with its list of judges, came from someone else.
    page.goto(serve() + "/train?view=examples")
    heading, dialog = page.locator("h1"), page.get_by_role("dialog")
    expect(button(page, "Generate")).to_be_disabled()

    rows = [{"prose": f"{row['text']} {MARKUP}", "doc_id": row["doc_id"]} for row in test_synthesis.ROWS]
    choose(page, "Passages", write_jsonl(tmp_path / "towns.jsonl", rows))
    page.get_by_label("Writer").select_option(server.spec)
    page.get_by_label("How many").fill("12")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text('under "More settings"')
    assert dialog.get_by_role("alert").inner_text().startswith("towns.jsonl")
    page.keyboard.press("Escape")
    page.get_by_text("More settings", exact=True).click()
    page.get_by_label("Column of text").fill("prose")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("12 passages to write about")
    expect(dialog).to_contain_text("you have not named it on this machine")
    assert server.calls == []
    button(dialog, "Start writing").click()
    expect(heading).to_contain_text("model-labelled examples from 12 passages")
    made = project.training.synthetic()
    expect(region(page, "What was made")).to_contain_text(f"{made.filtered_share:.0%} ({made.filtered})")

    first, second, third, *_ = project.training.examples_to_review()
    button(page, "Review a sample").click()
    expect(dialog.locator(".passage")).to_have_text(first.passage)
    assert MARKUP in first.passage
    for key in "rrzwd":
        page.keyboard.press(key)
    expect(dialog).to_contain_text("4 of 20")
    page.keyboard.press("Escape")
    expect(page.locator(".headline")).to_contain_text("1 right, 1 wrong and flipped, 1 dropped")

    with page.expect_download() as download:
        button(page, "Export JSON Lines").click()
    rows = [json.loads(line) for line in download.value.path().read_text(encoding="utf-8").splitlines()]
    marks = {row["example_id"]: row["review"] for row in rows}
    assert (marks[first.id], marks[second.id], third.id in marks) == ("right", "wrong", False)
    assert {row["label_source"] for row in rows} == {"model-labelled"}


def test_training_is_watched_cancelled_resumed_and_used(
    page,
    serve,
    project,
    load,
    base,  # noqa: F811
    tmp_path,
    monkeypatch,
    cleanup,
):
    allowed, advance = threading.Event(), Trainer.advance

    def held_at_step_3(trainer):
        if len(trainer.losses) > 3:
            allowed.wait(PATIENCE_S)
        return advance(trainer)

    monkeypatch.setattr(Trainer, "advance", held_at_step_3)
    monkeypatch.setattr(Embedder, "_infer", TopicEmbedder()._infer)
    load(*TOWER)
    page.goto(serve() + "/train?view=judges")
    cleanup.callback(allowed.set)
    heading, dialog = page.locator("h1"), page.get_by_role("dialog")
    expect(heading).to_have_text("There is nothing to train on yet")

    choose(page, "Examples", write_jsonl(tmp_path / "triples.jsonl", test_fine_tune.table()))
    page.get_by_label("Answer faithfulness").uncheck()
    page.get_by_label("Answer relevance").uncheck()
    page.get_by_text("More settings").click()
    for label, value in {"Base model": base, "Learning rate": "2e-2", "Batch size": "8"}.items():
        page.get_by_label(label).fill(value)
    page.keyboard.press("Enter")
    expect(heading).to_have_text("Training context relevance, step 3 of 8")
    page.reload()
    plot = region(page, "Context relevance")
    expect(marks(plot)).to_have_count(2 + 1)  # The best is marked twice.
    button(page, "Cancel").click()
    expect(page.locator(".bar")).to_contain_text("Stopping")
    allowed.set()
    expect(heading).to_contain_text("Training stopped at context relevance, step")
    button(page, "Resume training").click()
    expect(heading).to_have_text("1 judge is trained")
    (trained,) = project.training.trained().judges
    button(page, "Start training").click()
    expect(page.get_by_role("dialog")).to_contain_text("move to the project's folder training/previous")
    button(dialog, "Cancel").click()
    expect(plot).to_contain_text(f"Best: step {trained.best_step}")
    expect(plot).to_contain_text(f"Loss{trained.before.loss:.3f}{trained.after.loss:.3f}")

    button(page, "Model card: Context relevance").click()
    expect(dialog).to_contain_text("triples.jsonl")
    with page.expect_download() as download:
        button(dialog, "Download the card").click()
    assert download.value.path().read_bytes() == (trained.folder / "README.md").read_bytes()
    page.keyboard.press("Escape")

    button(page, "Score the project").click()
    button(dialog, "Start scoring").click()
    expect(heading).to_have_text("1 judge is trained and in use")
    assert project.overview().judge == str(trained.folder.parent)
    assert title_of(project.overview().judge) == "The trained judge"


def test_a_document_of_the_same_name_replaces_another_only_when_asked(page, serve, project, tmp_path):
    project.create()
    page.goto(serve() + "/train")
    page.get_by_role("link", name="Make examples").first.click()
    (file := tmp_path / "notes.txt").write_text("The gate is red.")
    choose(page, "Passages", file)
    page.get_by_label("Choose: Passages").set_input_files(file)
    expect(page.get_by_role("dialog")).to_contain_text("Replace notes.txt?")
    button(page, "Keep it").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_judge_is_tested_on_mock_systems(page, serve, project, cleanup, cache, tmp_path):
    server = cleanup.enter_context(ChatServer())
    project.create().judges.add(server.spec)
    shutil.rmtree(cache)
    page.goto(serve() + "/train?view=test")
    dialog = page.get_by_role("dialog")
    expect(button(page, "Run the test")).to_be_disabled()
    choose(page, "Labelled rows", write_jsonl(tmp_path / "rows.jsonl", test_mock_systems.rows()))
    page.get_by_label("Judge", exact=True).select_option(server.spec)
    for _ in range(2):  # An estimate does not name the address.
        button(page, "Run the test").click()
        expect(dialog).to_contain_text("110 checks to judge")
        expect(dialog).to_contain_text("you have not named it on this machine")
        page.keyboard.press("Escape")

    page.get_by_label("Judge", exact=True).select_option("default")
    page.get_by_label("Labels for each system").fill("20")
    page.get_by_text("More settings").click()
    page.get_by_label("Repeats").fill("3")
    page.keyboard.press("Enter")
    button(dialog, "Start the test").click()
    expect(page.locator("h1")).to_contain_text("With 20 labels each")
    test = project.training.mock_state().last
    expect(marks(region(page, "The nine systems"))).to_have_count(3 * 9)
    for ranking in test.rankings:
        expect(page.get_by_role("row").filter(has_text=ranking.title).first).to_contain_text(
            f"{ranking.tau:.3f}".replace("-", "\N{MINUS SIGN}")
        )
    assert (test.seeds, server.calls) == (3, [])
