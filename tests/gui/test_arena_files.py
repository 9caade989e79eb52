"""The arena's files, on their way through the Data page."""

from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from ragjury import InputError
from ragjury_gui.pages import data
from ragjury_gui.uploads import vote_files
from ragjury_gui.uploads.answer_files import Options
from tests import bench_files
from tests.fakes import write_jsonl
from tests.gui.samples import add_files, button, region

VOTES = "left,right,winner,query_id\n" + "".join(
    f"a,b,{'right' if n < 3 else 'left'},q{n}\n" for n in range(12)
)
ANSWERS = '{"system": "a", "query_id": "q0", "answer": "Red."}\n'


def drop(workspace, name, text):
    workspace.uploads.receive(name, text.encode(), first=True, last=True)


def test_votes_alone_make_a_calibrated_leaderboard(page, serve, project, tmp_path):
    files = {"people.csv": VOTES, "model.csv": VOTES.replace("right,q0", "tie,q0"), "other.csv": "x,y\n1,2\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    page.goto(serve() + "/arena")
    expect(page.locator("h1")).to_have_text("The arena needs two systems")
    add_files(page, tmp_path / "other.csv")
    expect(page.get_by_role("alert")).to_contain_text("these are not votes")
    add_files(page, tmp_path / "people.csv", tmp_path / "model.csv")
    people, model = (page.get_by_role("group", name=f"Votes of {name}.csv") for name in ("people", "model"))
    expect(people).to_contain_text("12 votes of people, on 2 systems")
    expect(page.get_by_role("table", name="Files")).not_to_contain_text("other.csv")
    people.get_by_label("drawn at random").check()
    model.get_by_label("Cast by").select_option("judge")
    expect(model).to_contain_text("12 votes of a judge")
    button(page, "Import").click()
    expect(page.locator(".notice.good")).to_contain_text("Imported 24 votes")
    page.get_by_role("link", name="See the leaderboard").click()
    expect(page.locator(".tag.basis")).to_have_text("Calibrated by people")
    expect(region(page, "Votes from files").get_by_role("row", name="people.csv")).to_contain_text("1200Yes")
    button(page, "Remove people.csv").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.locator(".tag.basis")).to_have_text("Judge's votes, not calibrated")
    assert [file.name for file in project.arena.vote_files()] == ["model.csv"]


def test_mirage_bench_takes_its_references_from_a_system(page, serve, project, tmp_path):
    replies = bench_files.outputs(big="##Reason: See [12#0]. ##Answer: In 1889.", small="##Answer: In 1900.")
    page.goto(serve() + "/data")
    prompts = write_jsonl(tmp_path / "prompts.jsonl", [bench_files.prompt()])
    add_files(page, prompts, write_jsonl(tmp_path / "outputs.jsonl", [replies]))
    page.get_by_label("References from").select_option("big")
    button(page, "Import").click()
    expect(page.locator(".notice.good")).to_contain_text("Imported the answers of big, small.")
    answer = project.inspect("small", "1").answer
    assert (answer.query, answer.reference.text) == (
        "When did the tower open?",
        replies["outputs"][0]["output"],
    )


def test_a_bad_vote_stops_the_answers_that_came_with_it(open_workspace, project):
    workspace = open_workspace()
    drop(workspace, "answers.jsonl", ANSWERS)
    drop(workspace, "votes.csv", VOTES + "a,b,maybe,q12\n")
    with pytest.raises(InputError, match=r'^votes\.csv.*14.*"maybe"'):
        data.import_files(workspace, Options(), "")
    assert not workspace.has_answers()
    drop(workspace, "votes.csv", VOTES)
    done = data.import_files(workspace, Options(), "")
    assert ([row.system for row in done["systems"]], done["votes"]) == (["a"], 12)
    assert [file.name for file in workspace.uploads.files()] == ["answers.jsonl"]


def test_votes_under_a_taken_name_need_replace(open_workspace, project):
    workspace = open_workspace()
    drop(workspace, "votes.csv", VOTES)
    data.import_files(workspace, Options(), "")
    drop(workspace, "votes.csv", VOTES + "a,b,tie,q12\n")
    assert 'Tick "Replace"' in data.preview_import(workspace, Options(), "")["error"]
    data.import_files(workspace, Options(replace=True), "")
    assert [file.human_votes for file in project.arena.vote_files()] == [13]


@pytest.mark.parametrize(
    ("row", "holds"),
    [
        ('{"query_id": "q", "model_A": "a", "model_B": "b", "verdict": "A", "output": "So [[A]]"}', "votes"),
        ('{"question_id": 1, "model": "a", "score": 7, "judge": ["gpt-4", "single"]}', "votes"),
        ('{"question_id": 1, "model": "a", "score": 7, "answer": "Red."}', "answers"),
        ('{"query": "Which way?", "answer": "Left.", "left": 1, "right": 0}', "answers"),
    ],
)
def test_votes_are_told_from_answers(row, holds, open_workspace):
    workspace = open_workspace()
    drop(workspace, "rows.jsonl", row + "\n")
    assert [file.holds for file in workspace.uploads.files()] == [holds]


def test_votes_are_tallied_once_for_all_previews_and_the_import(open_workspace, monkeypatch):
    read = Mock(wraps=vote_files.read_votes)
    monkeypatch.setattr(vote_files, "read_votes", read)
    workspace = open_workspace()
    drop(workspace, "votes.csv", VOTES)
    for _ in range(2):
        (tally,) = data.preview_import(workspace, Options(), "")["votes"]
        assert "does not say who voted" in tally.notes[0]
    done = data.import_files(workspace, Options(), "")
    assert (done["votes"], done["notes"], read.call_count) == (12, [], 1)


def test_a_tally_follows_the_file_and_its_voters(open_workspace):
    def counts():
        (tally,) = data.preview_import(workspace, Options(), "")["votes"]
        return tally.human_votes, tally.judge_votes

    workspace = open_workspace()
    drop(workspace, "votes.csv", VOTES)
    assert counts() == (12, 0)
    drop(workspace, "votes.csv", VOTES + "a,b,tie,q12\n")
    assert counts() == (13, 0)
    data.name_voters(workspace, "votes.csv", vote_files.Voters("judge"))
    assert counts() == (0, 13)
