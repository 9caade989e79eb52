import base64
import re
import shutil

import pytest

from ragjury import InputError, Project
from ragjury.annotation.exchange.offline_pack import for_widget
from ragjury.annotation.labelling import passage_hints, task_queue
from ragjury.media.metadata_removal import blind
from ragjury.media.probe import probe
from ragjury.records import Check, Index, Media, Segment, Source, Verdict
from ragjury.records.labels import Moment
from tests.annotation.exchange.test_offline_pack import contents, ids
from tests.annotation.recordings import CLAIMS, CUES, answer, film
from tests.annotation.stored_votes import given_by
from tests.annotation.world import event


@pytest.fixture
def filmed(project, load, tmp_path):
    """A session on three claims about one film, which has not been scored."""
    load(answer(film(tmp_path)))
    project.labels.start_session("info_p_collection", overlap=0)
    return project


def marks(project, name="ann"):
    return {vote.subject.claim: (vote.tags, vote.moment) for vote in given_by(project.labels, name, 1)}


def test_a_recording_is_handed_out_blind_before_it_is_indexed(filmed):
    batch = filmed.labels.take("ann")
    (passage,) = for_widget(batch)["passages"].values()
    assert (passage["media"]["kind"], passage["media"]["indexed"]) == ("video", False)
    assert [(s["start"], s["end"], s["text"]) for s in passage["media"]["segments"]] == list(CUES)
    assert {task.claim: task.hint.start for task in batch.tasks} == dict(zip(CLAIMS, (4, 8, 0), strict=True))
    assert "secret-name" not in str(batch)


def test_the_likely_moment_is_the_same_whatever_the_verdict():
    heard = Segment("", "A boat leaves.", 1, 2, "speech"), Segment("", "It is late.", 3, 4, "speech")
    index = Index((*heard, Segment("", "a red boat", 5, 9, "frame")))
    source = Source.from_media("a", Media("video", "c", "a.mp4", 9)).indexed(index)
    check = Check.support("The boat is red.", [source], "together")
    seen = Verdict(check.id, "ok", True, 0.9, source.index.segments[2:], modalities=("frame",))
    verdicts = [None, seen, Verdict(check.id, "ok", False, 0.1)]
    assert {passage_hints.likely(check, verdict) for verdict in verdicts} == {source.index.segments[0]}


def test_only_evidence_that_is_held_or_labelled_may_be_seen(filmed, monkeypatch):
    desk = filmed.labels
    (task,) = desk.take("Ann", count=1).tasks
    (digest,) = task.evidence
    assert [desk.may_see(name, digest) for name in ("ann ", "Bo", "")] == [True, False, False]
    assert not desk.may_see("Ann", "0" * 32)
    desk.take("Ann", count=0)
    assert not desk.may_see("Ann", digest)
    monkeypatch.setattr(task_queue, "LEASE_S", -1.0)
    desk.take("Ann", count=1)
    assert not desk.may_see("Ann", digest)
    desk.submit("Ann", 1, [event(task, "supported")])
    assert desk.may_see("Ann", digest)


def test_guidelines_speak_of_recordings_only_where_there_are_some(project, load, tmp_path):
    load(answer({"id": "a", "text": "Words."}), name="plain")
    assert not any("Recordings" in text for text in project.labels.guidelines().values())
    load(answer(film(tmp_path), query="r") | {"reference": "Dogs ride free."})
    spoken = ["Recordings" in project.labels.start_session(m).guidelines for m in ("info_p", "grounding")]
    assert spoken == [False, True]


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_marks_survive_export_and_import(filmed, tmp_path, ending):
    copy = Project(shutil.copytree(filmed.path, tmp_path / "copy"))
    first, second, third = filmed.labels.take("ann").tasks
    (digest,) = first.evidence
    bad = [{"source": "other", "seconds": 1}, {"source": digest, "seconds": -1}, {"seconds": True}, "4"]
    events = [
        event(first, "supported", tags=["ocr", "audio"], moment={"source": digest, "seconds": 4.3}),
        event(second, "supported", moment={"seconds": 0}),
        event(third, "unsupported", moment=None),
        *(event(third, "supported", moment=moment) for moment in bad),
    ]
    assert len(filmed.labels.submit("ann", 1, events).rejected) == len(bad)
    expected = [(("audio", "ocr"), Moment(digest, 4.3)), ((), Moment(digest, 0)), ((), None)]
    assert list(marks(filmed).values()) == expected

    one, other = tmp_path / f"one.{ending}", tmp_path / f"other.{ending}"
    filmed.labels.export(one)
    assert [copy.labels.import_files(one).stored for _ in range(2)] == [3, 0]
    copy.labels.export(other)
    assert (marks(copy), other.read_bytes()) == (marks(filmed), one.read_bytes())
    one.write_text(one.read_text("utf-8").replace("4.3", "5.5"), "utf-8")
    assert copy.labels.import_files(one).stored == 1
    assert marks(copy)[first.claim][1] == Moment(digest, 5.5)


def test_a_typed_moment_is_read_or_refused_with_its_line(filmed, tmp_path):
    def read(moment, tags="Sound"):
        path = tmp_path / "typed.csv"
        path.write_text(f'claim,label,tags,moment\n{CLAIMS[0]},yes,"{tags}","{moment}"\n')
        filmed.labels.import_files(path, annotator="ann")
        tags, moment = marks(filmed)[CLAIMS[0]]
        return tags, moment and moment.seconds

    assert [read(text)[1] for text in ("4,5", "0:05", "00:00:06.5", "7 s", " ")] == [4.5, 5, 6.5, 7, None]
    assert read("1", "On-screen text; video") == (("video", "ocr"), 1)
    for text in ("soon", "4,500", "0:75", "-1", "0:04-0:07"):
        with pytest.raises(InputError, match=r'line 2: "moment" must be a time'):
            read(text)
    with pytest.raises(InputError, match=r"line 2: .* at 300 s, but the recording ends at 12"):
        read("00:05:00")


def test_a_pack_carries_a_file_once_for_all_its_clips(project, load, tmp_path):
    text = "Tickets cost nine euros [secret-name @ 0:04-0:07]. Dogs ride free [secret-name @ 0:08-0:11]."
    load({"answer": text, "sources": [film(tmp_path)]})
    project.labels.start_session("cite_p_collection")
    path = tmp_path / "pack.html"
    project.labels.pack(path, "Bo")
    html = path.read_text("utf-8")
    assert sorted(passage["media"]["clip"] for passage in contents(path)["passages"].values()) == [
        [4, 7],
        [8, 11],
    ]
    (data,) = re.findall(r'data-mime="video/mp4">([^<]*)<', html)
    assert base64.b64decode(data) == blind(probe(tmp_path / "secret-name.mp4"))[0].read_bytes()
    assert html.isascii() and "secret-name" not in html


def test_a_pack_never_holds_a_check_without_its_recording(project, load, tmp_path):
    films = [film(tmp_path, f"{n}.mp4", pitch=300 + n) for n in range(3)]
    load(*(answer(source, claims=CLAIMS[:1], query=source["id"]) for source in films))
    desk, path = project.labels, tmp_path / "pack.html"
    desk.start_session("info_p_collection", overlap=0)
    order = [task.check_id for task in desk.take("ann").tasks]
    desk.take("ann", count=0)
    each = (tmp_path / "0.mp4").stat().st_size * 4 / 3 / 1e6
    for options, cause in [
        ({"max_mb": each / 2}, "the first check take 1 MB.* raise the limit"),
        ({"max_mb": each * 2.5, "count": 3}, "pack only the first 2"),
        ({"max_mb": 401}, "at most 400"),
    ]:
        with pytest.raises(InputError, match=cause):
            desk.pack(path, "Bo", **options)
    assert (desk.packs(), path.exists()) == ({}, False)

    made = desk.pack(path, "Bo", max_mb=each * 2.5)
    assert (ids(path), len(contents(path)["passages"]), made.free, desk.packs()) == (
        order[:2],
        2,
        1,
        {"Bo": 2},
    )
    assert "only 2 of 3 checks" in made.notes[0]
    for source in films:
        (tmp_path / source["path"]).unlink()
    with pytest.raises(InputError, match=r"\d\.mp4: its file has moved.* no pack was written"):
        desk.pack(tmp_path / "other.html", "Cy")
    assert desk.packs() == {"Bo": 2}
