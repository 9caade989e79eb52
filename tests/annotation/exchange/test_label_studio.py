import json
import re
import shutil
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

from ragjury import InputError, Project
from ragjury.annotation.exchange.label_studio_export import configuration
from ragjury.metrics import ALL_METRICS, KINDS
from ragjury.records import Segment
from tests.annotation import recordings
from tests.annotation.stored_votes import given_by
from tests.annotation.studio import annotation, flat, save, task, tasks_in
from tests.annotation.world import annotate, gate_rows, score_of, truth

HOSTILE = "<img src=x onerror=alert(1)> $claim ${6*7} </View> =SUM(A1)"


@pytest.fixture
def scored(load, project, judge):
    load(*gate_rows(12))
    project.score("info_p", judge=judge)
    project.labels.start_session("info_p", labels=24, overlap=0, seed=1)
    return project


def hand_out(project, folder, **options):
    project.labels.pack(folder / "tasks.json", **options)
    return tasks_in(folder / "tasks.json")


def truthful(tasks, **more):
    return [task(data, annotation(n, truth(data["claim"]), **more)) for n, data in enumerate(tasks)]


def test_labels_from_label_studio_give_the_score_of_the_same_labels_given_live(scored, tmp_path):
    live = Project(shutil.copytree(scored.path, tmp_path / "live"))
    skipped = annotate(live, count=1, opinion=lambda _: "cant_tell")
    annotate(live, count=19)
    tasks = hand_out(scored, tmp_path, count=20)
    assert (tasks[0]["check_id"], scored.labels.packs()) == (skipped[0].check_id, {"Label Studio": 20})
    assert len(scored.labels.take("Bo").tasks) == 4

    export = [task(tasks[0], annotation(99, None)), *truthful(tasks)[1:]]
    done = scored.labels.import_files(save(tmp_path, export[::-1]))
    assert (done.read, done.stored) == (20, 20) and "Skips" in done.notes[0]
    assert score_of(scored).basis == "calibrated" and score_of(scored) == score_of(live)
    assert {vote.seconds for vote in given_by(scored.labels, "Label Studio user 1", 1)} == {4.5}
    assert scored.labels.packs() == {}
    for again in (export, export[5:], flat(export)):
        assert scored.labels.import_files(save(tmp_path, again), random_sample=True).stored == 0


def test_an_update_replaces_a_label_under_any_name_and_an_old_export_undoes_nothing(scored, tmp_path):
    (data,) = hand_out(scored, tmp_path, annotator="Vendor", count=1)
    first = save(tmp_path, [task(data, annotation(1, "supported"))], "first.json")
    middle = save(tmp_path, [task(data, annotation(1, "bad_claim", at="11:00:00"))], "middle.json")
    by = {"id": 1, "email": "one@example.com"}
    updated = annotation(1, "Unsupported", by, HOSTILE, at="12:00:00")
    second_person = annotation(2, "supported", {"id": 2, "email": "two@example.com"})
    last = save(
        tmp_path, [task(data, updated, second_person), task(data, annotation(3, None, by, at="13:00:00"))]
    )
    stored = [scored.labels.import_files(file).stored for file in (first, last, middle, first, last)]
    assert stored == [1, 2, 0, 0, 0]
    (opinion,) = scored.labels.opinions([data["check_id"]]).values()
    assert sorted((vote.annotator, vote.choice, vote.note) for vote in opinion.votes) == [
        ("Vendor user 1", "unsupported", HOSTILE),
        ("two@example.com", "supported", ""),
    ]
    with pytest.raises(InputError, match="labels of 2 people"):
        scored.labels.import_files(last, annotator="Bo")


def test_passing_over_tasks_cannot_lift_the_score(scored, tmp_path):
    tasks = hand_out(scored, tmp_path)
    export = truthful(tasks)
    chosen = [one for one in export if truth(one["data"]["claim"]) == "supported"]
    done = scored.labels.import_files(save(tmp_path, flat(chosen)))
    assert done.stored == len(chosen) >= 10 and "a check before them has no label" in done.notes[0]
    assert score_of(scored).basis == "judge"
    assert scored.labels.import_files(save(tmp_path, export)).notes == ()
    assert (score_of(scored).basis, score_of(scored).labels) == ("calibrated", 24)


def test_an_unknown_choice_is_named_and_nothing_is_imported(scored, tmp_path):
    tasks = hand_out(scored, tmp_path, count=2)
    export = [task(tasks[0], annotation(1, "supported")), task(tasks[1], annotation(2, "Partly So"))]
    with pytest.raises(InputError, match=r'export\.json, line 1: "Partly So" is no label'):
        scored.labels.import_files(save(tmp_path, export))
    with pytest.raises(InputError, match="no check fits"):
        scored.labels.import_files(save(tmp_path, truthful([tasks[0] | {"check_id": "another project's"}])))
    assert (scored.labels.packs(), scored.labels.agreement().annotators) == ({"Label Studio": 2}, ())


def test_tasks_are_blind_keep_text_as_text_and_overwrite_nothing(load, project, judge, tmp_path):
    sources = [{"id": "source-name", "text": f"{HOSTILE}\r\nRed."}, {"id": "lost", "path": "private/a.txt"}]
    load({"answer": "Gate 1 is red.", "claims": [HOSTILE], "sources": sources}, name="system-name")
    project.score("info_p_collection", judge=judge)
    project.labels.start_session("info_p_collection", guidelines=HOSTILE)
    for name in ("mine.json", "theirs.xml"):
        (tmp_path / name).write_text("[]")
        with pytest.raises(InputError, match=f"{name} .*--overwrite"):
            project.labels.pack((tmp_path / name).with_suffix(".json"))
    with pytest.raises(InputError, match="cannot be written"):
        project.labels.pack(tmp_path / "mine.json" / "tasks.json")
    assert project.labels.packs() == {}

    (data,) = hand_out(project, tmp_path)
    assert hand_out(project, tmp_path) == [data]
    assert data["claim"] == data["guidelines"] == HOSTILE
    for words in (f"{HOSTILE}\nRed.", "One of these 2 sources", "Source 2 of 2", "could not be read"):
        assert words in data["evidence"]
    assert re.findall("system-name|source-name|private/|probability|supported", json.dumps(data)) == []
    assert (tmp_path / "tasks.xml").read_text("utf-8") == configuration(KINDS["support"])


def test_media_go_as_words_and_a_check_with_none_stays_in_the_queue(load, project, tmp_path):
    spoken, silent = recordings.film(tmp_path), recordings.film(tmp_path, "silent.mp4", cues=())
    load(recordings.answer(spoken), recordings.answer(silent, claims=["A gull flies."], query="other"))
    project.labels.start_session("grounding", overlap=0)
    title = Segment("", "PIER 4", 65, 3700, "ocr")
    said = Segment("", "Dogs ride free.", 8, 11, "speech", "recognised")
    recordings.index(project, video=(said, title, Segment("", "a guess", 0, 4, "frame")))
    made = project.labels.pack(tmp_path / "tasks.json")
    assert made.checks == 3 and [re.search(r": (\d)\.", note)[1] for note in made.notes] == ["1", "3"]
    tasks = tasks_in(tmp_path / "tasks.json")
    heading, *lines = tasks[0]["evidence"].split("\n")
    assert lines == ["[0:08–0:11, said] Dogs ride free.", "[1:05–1:01:40, written] PIER 4"]
    assert "The picture is not included" in heading and "secret-name" not in json.dumps(tasks)
    assert "only the words" in tasks[0]["guidelines"] and "first mark" not in tasks[0]["guidelines"]
    with pytest.raises(InputError, match="given only words"):
        project.labels.pack(tmp_path / "more.json", "Others")
    assert [one.claim for one in project.labels.take("Bo").tasks] == ["A gull flies."]


@pytest.mark.parametrize("kind", [*KINDS.values(), replace(KINDS["quality"], question='<b>"Odd" & so?')])
def test_the_configuration_follows_the_kind(kind):
    root = fromstring(configuration(kind))
    choices = [choice.attrib for choice in root.iter("Choice")]
    assert [(c["alias"], c["value"]) for c in choices] == [(c.name, c.title) for c in kind.choices]
    assert all(
        c["hotkey"] in own.keys and c["hotkey"] != "u" for c, own in zip(choices, kind.choices, strict=True)
    )
    assert kind.question in [header.get("value") for header in root.iter("Header")]
    assert {node.tag for node in root.iter() if "$" in node.get("value", "")} == {"Text"}


def test_one_configuration_serves_a_whole_session():
    assert [name for name, metric in ALL_METRICS.items() if len({p.kind for p in metric.parts}) > 1] == []
