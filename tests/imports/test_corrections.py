"""Correcting answers, and adding what belongs to them later, loses nothing that still applies."""

import shutil
import wave
from contextlib import suppress
from threading import Event

import duckdb
import pytest
from typer.testing import CliRunner

from ragjury import InputError, Project
from ragjury.cli.commands import app
from ragjury.records import Claim, ModelError
from ragjury.scoring import decompositions
from tests.fakes import OverlapJudge, write_jsonl

GATE = {
    "query_id": "gate",
    "query": "How is the gate?",
    "answer": "The gate is red. The wall is tal.",
    "reference": "The gate is red. The wall is tall.",
    "sources": ["The gate is red. The wall is tall."],
}
FIXED = GATE | {"answer": "The gate is red. The wall is tall."}
DOOR = {"query_id": "door", "query": "How is the door?", "answer": "The door is old."}
TALK = {"query_id": "talk", "answer": "The gate is red [1].", "sources": [{"path": "clips/talk.wav"}]}
SUBTITLES = "1\n00:00:00,000 --> 00:00:01,000\nThe gate is red.\n"


def claims(project, system="sys", side="claims"):
    return [found.claim.text for found in getattr(project.inspect(system, "gate"), side)]


def references(project, query_id="gate"):
    answers = (project.inspect(system, query_id).answer for system in project.overview().systems)
    return [answer.reference and answer.reference.text for answer in answers]


def record(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(32000))
    return path


def source(project, system="sys"):
    return project.inspect(system, "talk").answer.sources[0]


def ragjury(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    return result.exit_code, " ".join(result.output.split())


@pytest.fixture
def edited(load, project, judge):
    load(GATE, DOOR)
    project.score("info_f1", judge=judge)
    project.labels.edit_claim("sys", "gate", "prediction", "The gate is red.", ["The gate is crimson."])
    project.score("info_f1", judge=judge)


@pytest.mark.parametrize("rows", [[FIXED], [DOOR]])
def test_a_replaced_system_keeps_its_place(load, project, rows):
    load(GATE, name="first")
    load(GATE, name="second")
    load(*rows, name="first", replace=True)
    assert list(project.overview().systems) == ["first", "second"]


def test_a_system_keeps_its_place_when_its_first_answer_goes(load, project):
    load(*(row | {"system": name} for row in (GATE, DOOR) for name in "ab"))
    load(DOOR, system="a", replace=True)
    assert list(project.overview().systems) == ["a", "b"]


def test_an_edit_and_its_overrule_outlast_a_correction_of_another_sentence(edited, load, project, judge):
    check = project.inspect("sys", "gate").claims[0].findings["info_p"].check_id
    project.labels.overrule(check, "supported")
    summary = load(FIXED, DOOR, replace=True)
    project.score("info_f1", judge=judge)
    assert claims(project) == ["The gate is crimson.", "The wall is tall."]
    assert project.inspect("sys", "gate").claims[0].findings["info_p"].check_id == check
    assert any("edits" in note and "stay" in note for note in summary.notes)
    project.labels.restore_claims("sys", "gate", "prediction")
    assert claims(project) == ["The gate is red.", "The wall is tall."]


def test_an_edit_whose_first_claims_were_dropped_long_ago_outlasts_a_correction(edited, load, project, judge):
    """Formats 1 and 2 kept only the edited claims when a project was split anew."""
    with duckdb.connect(project.path / "project.duckdb") as store:
        store.execute("DELETE FROM derivations WHERE maker <> 'edited'")
    load(FIXED, update=True)
    project.score("info_f1", judge=judge)
    assert claims(project) == ["The gate is crimson.", "The wall is tall."]


def test_an_edit_outlasts_unscored_corrections_a_removal_and_a_way_back(edited, load, project, judge):
    load(FIXED, update=True)
    load(GATE | {"answer": "The moat is dry. The gate is red [1]."}, update=True)
    project.remove_system("sys")
    load(GATE | {"answer": "The moat is wet. The gate is red [1]."})
    project.score("info_f1", judge=judge)
    assert claims(project) == ["The moat is wet.", "The gate is crimson."]
    assert project.inspect("sys", "gate").claims[1].claim.citations == ("1",)
    project.labels.edit_claim("sys", "gate", "prediction", "The gate is crimson.", [])
    load(GATE, update=True)
    project.score("info_f1", judge=judge)
    assert claims(project) == ["The wall is tal."]


def test_an_edit_goes_with_its_sentence_and_the_preview_says_so(edited, load, project, judge):
    blue = GATE | {"answer": "The gate is blue. The wall is tal."}
    assert any(
        'go with 1 sentence ("The gate is red.")' in n for n in load(blue, update=True, dry_run=True).notes
    )
    load(blue, update=True)
    project.score("info_f1", judge=judge)
    assert claims(project) == ["The gate is blue.", "The wall is tal."]


def test_an_edit_of_a_pronoun_is_not_kept_for_another_subject(load, project, judge):
    load(GATE | {"answer": "The gate is red. It opened in 1889."})
    project.score("info_f1", judge=judge)
    project.labels.edit_claim(
        "sys", "gate", "prediction", claims(project)[1], ["The gate opened in 1889 AD."]
    )
    load(GATE | {"answer": "The tower is red. It opened in 1889."}, update=True)
    project.score("info_f1", judge=judge)
    assert claims(project) == ["The tower is red.", "The tower opened in 1889."]


@pytest.mark.parametrize("supplied", [False, True])
def test_an_edit_of_a_reference_outlasts_its_correction(load, project, judge, supplied):
    def row(*texts):
        return GATE | {"reference": " ".join(texts)} | ({"reference_claims": list(texts)} if supplied else {})

    load(row("The gate is red.", "The wall is low."))
    project.score("info_f1", judge=judge)
    project.labels.edit_claim("sys", "gate", "reference", "The gate is red.", ["The gate is red.", "It is."])
    load(row("The gate is red.", "The wall is tall."), name="other")
    project.score("info_f1", judge=judge)
    assert claims(project, side="reference_claims") == ["The gate is red.", "It is.", "The wall is tall."]


def test_splitting_anew_keeps_only_the_edited_sentence(edited, project, judge, monkeypatch):
    monkeypatch.setattr(
        decompositions, "decompose", lambda own, *_: tuple(Claim(f"New {i}", (i,)) for i in range(len(own)))
    )
    project.score("info_f1", judge=judge, rederive=True)
    assert claims(project) == ["The gate is crimson.", "New 1"]


@pytest.mark.parametrize("stop", ["cancel", "failure"])
def test_claims_stay_until_the_new_ones_are_judged(load, project, judge, monkeypatch, stop):
    load(GATE)
    before, cancel = project.score("info_f1", judge=judge).systems, Event()
    monkeypatch.setattr(decompositions, "decompose", lambda *_: (Claim("New.", (0,)),))
    with suppress(ModelError):
        project.score(
            "info_f1",
            judge=OverlapJudge("other", fail_on="New") if stop == "failure" else judge,
            rederive=True,
            progress=lambda _: stop == "cancel" and cancel.set(),
            cancel=cancel,
        )
    assert project.report("info_f1").systems == before
    assert claims(project) == ["The gate is red.", "The wall is tal."]


def test_splitting_anew_says_first_which_labels_it_costs(edited, project, judge, monkeypatch):
    for found in project.inspect("sys", "gate").claims:
        project.labels.overrule(found.findings["info_p"].check_id, "supported")
    monkeypatch.setattr(decompositions, "decompose", lambda *_: (Claim("New.", (0,)),))
    assert "Claims with 1 label change" in " ".join(
        project.estimate("info_f1", judge=judge, rederive=True).notes
    )


def test_unchanged_sentences_keep_the_claims_of_earlier_rules(load, project, judge, monkeypatch):
    load(GATE)
    with monkeypatch.context() as earlier:
        made = (Claim("Red is the gate.", (0,)), Claim("Tal is the wall.", (1,)))
        earlier.setattr(decompositions.UnsplitText, "by_rules", lambda draft: draft.account(made, "rules-1"))
        project.score("info_f1", judge=judge)
    for wall in ("tall", "high"):
        load(GATE | {"answer": f"The gate is red. The wall is {wall}."}, replace=True)
        project.score("info_f1", judge=judge)
        assert claims(project) == ["Red is the gate.", f"The wall is {wall}."]


def test_replacing_says_what_goes_and_offers_an_update(load, project):
    load(GATE, DOOR)
    summary = load(FIXED, replace=True, dry_run=True)
    assert any(
        'removes the answers of sys to 1 query ("door")' in n and "--update" in n for n in summary.notes
    )
    assert summary.systems[0].description == "1 answer: 0 added, 1 changed, 0 unchanged, 1 removed"


def test_an_update_changes_only_what_its_rows_say(load, project, tmp_path):
    load(GATE, DOOR)
    file = write_jsonl(tmp_path / "sys.jsonl", [{"query": "how is the gate", "answer": "It is red [1]."}])
    code, said = ragjury("import", file, "--project", project.path)
    assert code == 2 and "--update" in said
    code, said = ragjury("import", file, "--project", project.path, "--update", "--dry-run")
    assert "0 added, 1 changed, 0 unchanged, 0 removed, and 1 other kept" in said
    assert project.inspect("sys", "gate").answer.text == GATE["answer"]
    assert ragjury("import", file, "--project", project.path, "--update")[0] == 0
    answer = project.inspect("sys", "gate").answer
    assert (answer.text, answer.citations, answer.dangling) == ("It is red [1].", ("1",), ())
    assert (answer.reference.text, answer.sources[0].text) == (GATE["reference"], GATE["sources"][0])
    assert [query.query_id for query in project.overview().queries] == ["gate", "door"]


def test_an_update_finds_its_answer_when_the_ids_have_shifted(load, project):
    load(GATE, DOOR)
    load(DOOR | {"query_id": "gate", "answer": "The door is new."}, update=True)
    texts = [project.inspect("sys", id).answer.text for id in ("gate", "door")]
    assert texts == [GATE["answer"], "The door is new."]


def test_replacing_a_system_that_is_not_there_says_so(load):
    load(GATE, name="baseline")
    notes = load(FIXED, name="baseline (1)", replace=True, dry_run=True).notes
    assert any("nothing is replaced" in note and 'belong to "baseline"' in note for note in notes)


def test_an_error_names_a_query_by_its_text(load):
    load({"query": "How is the door?", "answer": "Old."})
    with pytest.raises(InputError, match="How is the door"):
        load({"query": "How is the door?", "answer": "New."})


@pytest.mark.parametrize("name", ["sys", "other"])
def test_recordings_in_the_project_are_found_without_their_files(load, project, tmp_path, name):
    record(tmp_path / "clips" / "talk.wav").with_suffix(".srt").write_text(SUBTITLES)
    load(TALK, copy_media=True)
    before = source(project)
    shutil.rmtree(tmp_path / "clips")
    file = write_jsonl(tmp_path / f"{name}.jsonl", [TALK | {"answer": "It is red [1]."}])
    Project(project.path).import_files(file, replace=True, copy_media=True)
    assert source(project, name) == before and before.media.captions


def test_a_file_in_another_folder_is_not_taken_for_the_one_in_the_project(load, project, tmp_path):
    record(tmp_path / "clips" / "talk.wav")
    load(TALK)
    load(TALK | {"sources": [{"path": "others/talk.wav"}]}, name="other")
    assert source(project, "other").problem == "its file does not exist"


def test_replacing_keeps_the_content_of_sources_that_it_only_names(load, project):
    named = TALK | {"sources": [{"id": "guide"}]}
    load(named, sources=[{"id": "guide", "text": "The gate is red."}])
    load(named | {"answer": "It is red [1]."}, replace=True)
    assert source(project).text == "The gate is red."


def test_a_recording_and_then_its_subtitles_join_the_answers(load, project, tmp_path):
    load(TALK | {"sources": [{"path": "clips/talk.wav", "start": 0.5, "end": 1.5}]})
    project.import_files(record(tmp_path / "late" / "talk.wav"), copy_media=True)
    (tmp_path / "talk.srt").write_text(SUBTITLES)
    assert ragjury("import", tmp_path / "talk.srt", "--project", project.path)[0] == 0
    media = source(project).media
    assert (media.clip, [cue.text for cue in media.captions]) == ((0.5, 1.5), ["The gate is red."])


def test_a_changed_document_is_taken_only_by_an_update(load, project):
    load(TALK | {"sources": [{"id": "guide"}]})
    for text, update, held in [("Red.", False, "Red."), ("Blue.", False, "Red."), ("Blue.", True, "Blue.")]:
        notes = project.import_files(sources=[{"id": "guide", "text": text}], update=update).notes
        assert source(project).text == held and any("--update" in n for n in notes) == (text != held)


def test_references_alone_join_every_system_and_keep_the_other_scores(load, project, judge, tmp_path):
    for name in "ab":
        load(GATE | {"reference": None}, DOOR, name=name)
    before = project.score("faithfulness", judge=judge).systems
    rows = [{"query": "how is the GATE", "reference": "Red."}, {"query": "Who?", "reference": "No one."}]
    code, said = ragjury("import", write_jsonl(tmp_path / "gold.jsonl", rows), "--project", project.path)
    assert (code, references(project)) == (0, ["Red.", "Red."])
    assert 'no answer to 1 query ("Who?")' in said
    assert project.report("faithfulness").systems == before


def test_references_that_come_later_give_what_they_would_have_given_at_once(project, tmp_path):
    texts = [{"id": name, "text": f"The {name} is red."} for name in ("gate", "door", "moat")]
    answer = {"query_id": "q", "system": "sys", "answer": "It is red [gate]. So is this [moat]."}
    told = {"query_id": "q", "query": "Which?", "sources": [{"id": "gate"}, {"id": "door"}]}
    told["reference_claims"] = [{"text": "The gate is red.", "sources": ["gate"]}]
    at_once = Project(tmp_path / "at once")
    at_once.import_files([answer], references=[told], sources=texts)
    project.import_files([answer], sources=texts)
    project.import_files(references=[told], sources=texts)
    assert project.inspect("sys", "q").answer == at_once.inspect("sys", "q").answer


def test_a_second_system_uses_the_references_of_the_project(load, project):
    load(GATE)
    load({"query": "how is the gate", "answer": "Red."}, name="other")
    load({"query_id": "gate", "query": "How is the moat?", "answer": "Dry."}, name="shifted")
    assert references(project) == [GATE["reference"], GATE["reference"], None]


def test_a_later_reference_holds_for_all_and_an_old_file_does_not_undo_it(load, project):
    load(GATE)
    later = GATE | {"reference": "The gate is blue."}
    assert any("changes the reference" in note for note in load(later, name="other", dry_run=True).notes)
    load(later, name="other")
    assert load(GATE).systems[0].stored == 0
    assert references(project) == ["The gate is blue."] * 2
    load(GATE, update=True)
    assert references(project) == [GATE["reference"]] * 2


def test_one_question_about_two_documents_keeps_two_references(load, project):
    rows = [{"query_id": id, "query": "Sum it up.", "answer": "Yes.", "reference": id} for id in "xy"]
    load(*rows)
    load(*(row | {"reference": None} for row in rows), name="other")
    assert [references(project, id) for id in "xy"] == [["x", "x"], ["y", "y"]]


def test_an_edit_names_the_other_systems_that_it_changes(load, project):
    for name, row in [("sys", GATE), ("twin", GATE), ("other", FIXED)]:
        load(row, name=name)
    assert project.labels.claims_shared_with("sys", "gate", "prediction") == [("twin", "gate")]


def test_an_unknown_side_does_not_edit_the_reference(load, project):
    load({"query_id": "q1", "query": "Gate?", "answer": "The gate is red.", "reference": "The gate is red."})
    with pytest.raises(InputError, match='The side is "prediction"'):
        project.labels.edit_claim("sys", "q1", "answer", "The gate is red.", [])
