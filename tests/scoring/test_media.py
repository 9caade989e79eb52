import shutil

import pytest

from ragjury import InputError, Project, verify
from ragjury.media import segment_index
from ragjury.records import Index, Segment
from tests.clips import write_clip, write_subtitles

pytestmark = pytest.mark.usefixtures("subtitles_only")
CUES = (0.5, 2, "The tower opened in spring."), (4, 5.5, "The bridge closed in winter.")
TALK = [{"id": "talk", "path": "clips/talk.mp4"}]


@pytest.fixture
def talk(tmp_path):
    file = write_clip(tmp_path / "clips" / "talk.mp4")
    write_subtitles(file.with_suffix(".vtt"), *CUES)
    return file


def finding(project, metric="info_p_collection", claim=0):
    query = project.overview().queries[0].query_id
    return project.inspect("sys", query).claims[claim].findings[metric]


def hears(monkeypatch, text):
    said = Index((Segment("", text, 1.0, 2.0, "speech", "recognised"),), "en")
    monkeypatch.setattr(segment_index, "transcribe", lambda *_: said)


def test_every_metric_is_scored_on_a_mix_of_text_and_video(talk, score, project):
    text = "The bridge closed in winter [talk]. Cats purr [note]. Dogs fly [talk]."
    rows = score(
        {
            "answer": text,
            "reference": "The bridge closed in winter. Cats purr.",
            "sources": [*TALK, {"id": "note", "text": "Cats purr."}],
        }
    )
    precisions = [rows[name].value for name in ("info_p_collection", "cite_p_collection", "cite_p")]
    assert precisions == pytest.approx([2 / 3] * 3) and rows["cite_r"].value == 1
    found = finding(project)
    assert found.modalities == ("speech",)
    assert (found.segments[0].origin, found.segments[0].start) == ("subtitles", pytest.approx(4, abs=0.5))
    report = project.report("info_p_collection")
    assert {(row.modality, row.claims, row.share) for row in report.modalities} == {
        ("speech", 1, 0.5),
        ("text", 1, 0.5),
    }
    assert "|media:" in report.systems[0].signature
    assert "|media:" not in project.report("info_p").systems[0].signature


@pytest.mark.parametrize(("times", "expected"), [("0:03-0:06", 1), ("0:00-0:03", 0), ("0:30-0:40", 0)])
def test_a_citation_with_a_time_range_is_checked_against_that_part(talk, score, times, expected):
    rows = score({"answer": f"The bridge closed in winter [talk @ {times}].", "sources": TALK})
    assert (rows["cite_p_collection"].value, rows["info_p_collection"].value) == (expected, 1)


def test_a_retrieved_part_of_a_recording_is_all_the_evidence(talk, score):
    answer = "The tower opened in spring. The bridge closed in winter."
    assert score({"answer": answer, "sources": [TALK[0] | {"end": 3}]})["info_p_collection"].value == 0.5


def test_asking_for_the_speech_judges_media_again_and_is_remembered(talk, score, project, judge, monkeypatch):
    score({"answer": "The tower opened in autumn.", "reference": "It opened.", "sources": TALK})
    before = finding(project)
    hears(monkeypatch, "The tower opened in autumn.")
    judge.asked.clear()
    project.score(judge=judge, transcribe=True)
    after = finding(project)
    assert (before.supported, after.supported, after.check_id) == (False, True, before.check_id)
    assert sorted((check.kind, check.claim) for check in judge.asked) == [
        ("answer_faithfulness", "The tower opened in autumn."),
        ("support", "It opened."),
        ("support", "The tower opened in autumn."),
    ]
    project.score(judge=judge)
    assert len(judge.asked) == 3 and project.overview().transcribe


def test_an_estimate_counts_the_checks_on_media_that_an_earlier_version_read(
    talk, load, project, judge, monkeypatch
):
    load(
        {"query_id": "film", "answer": "The bridge closed in winter. Dogs fly.", "sources": TALK},
        {"query_id": "text", "answer": "Cats purr.", "sources": ["Cats purr."]},
    )
    with monkeypatch.context() as earlier:
        earlier.setattr(segment_index, "SUBTITLES_METHOD", "subtitles-0")
        project.score("info_p_collection", judge=judge)
    judge.asked.clear()
    ahead = project.estimate("info_p_collection", judge=judge)
    project.score("info_p_collection", judge=judge)
    assert ahead.checks == len(judge.asked) == 2
    assert any("reads 1 file of media again" in note for note in ahead.notes)
    assert project.estimate("info_p_collection", judge=judge).checks == 0


def test_a_rerun_reads_no_media(talk, score, project, judge, monkeypatch):
    score({"answer": "The tower opened in spring.", "sources": TALK})
    first = project.report()
    monkeypatch.delattr(segment_index, "index")
    assert project.score(judge=judge) == first


def test_metrics_that_need_no_source_read_no_media(talk, load, project, judge, monkeypatch):
    load({"answer": "Cats purr.", "reference": "Cats purr.", "sources": TALK})
    monkeypatch.delattr(segment_index, "index")
    assert project.score("info_f1", judge=judge).systems[0].value == 1


def test_a_corrupt_file_is_named_and_the_other_sources_are_scored(talk, tmp_path, load, project, judge):
    (tmp_path / "bad.mp4").write_bytes(talk.read_bytes()[:200])
    summary = load(
        {"answer": "The tower opened in spring. Dogs fly.", "sources": [*TALK, {"path": "bad.mp4"}]}
    )
    assert any('"bad.mp4"' in note and "corrupt" in note for note in summary.notes)
    project.score(judge=judge)
    assert [finding(project, claim=n).status for n in (0, 1)] == ["ok", "missing_source"]


def test_what_a_truncated_file_lost_is_not_a_no(talk, score, project, monkeypatch):
    monkeypatch.setattr(segment_index, "look", lambda *_: Index(problem="it is cut off after 0:03 of 0:06"))
    score({"answer": "The tower opened in spring. Dogs fly.", "sources": TALK})
    assert [finding(project, claim=n).status for n in (0, 1)] == ["ok", "missing_source"]
    assert "talk.mp4 could not be read in full: it is cut off after 0:03 of 0:06." in project.report().notes


def test_a_file_that_moved_is_missing_until_it_is_imported_again(tmp_path, load, project, judge, monkeypatch):
    file = write_clip(tmp_path / "old" / "a.wav", video=None, audio="pcm_s16le")
    row = {"answer": "Cats purr.", "sources": [{"id": "a"}]}
    load(row, sources=file.parent)
    moved = file.parent.rename(tmp_path / "new")
    assert any("a.wav" in note and "moved" in note for note in project.score(judge=judge).notes)
    assert finding(project).status == "missing_source"
    hears(monkeypatch, "Cats purr.")
    load(row, sources=moved)
    project.score(judge=judge)
    assert finding(project).supported


def test_copied_media_move_with_the_project(talk, load, project, tmp_path):
    load({"answer": "Cats purr.", "sources": TALK}, copy_media=True)
    original = talk.read_bytes()
    digest = project.inspect("sys", "row-1").answer.sources[0].digest
    shutil.rmtree(talk.parent)
    moved = Project(project.path.rename(tmp_path / "elsewhere"))
    assert segment_index.original(moved.source(digest).media).read_bytes() == original


def test_a_spoken_answer_is_scored_and_each_sentence_has_its_moment(talk, score, project):
    rows = score({"answer": {"path": "clips/talk.mp4"}, "reference": "The bridge closed in winter."})
    assert (rows["info_p"].value, rows["info_r"].value) == (0.5, 1)
    found = project.inspect("sys", "row-1")
    assert [found.answer.sentences[c.claim.sentences[0]].moment for c in found.claims] == [(0.5, 2), (4, 5.5)]
    assert found.answer.recording.media.kind == "video"


def test_a_spoken_answer_that_cannot_be_read_is_not_an_empty_one(load):
    with pytest.raises(InputError, match=r'line 1: the answer "gone.wav" cannot be used: its file does not'):
        load({"answer_path": "gone.wav", "reference": "Cats purr."})


def test_verify_gives_the_modality_and_the_moment(talk, judge):
    rows = [{"claim": "The bridge closed in winter.", "evidence": ["Cats purr.", {"path": str(talk)}]}]
    (verdict,) = verify(rows, judge=judge).to_dict()["verdicts"]
    assert verdict["supported"] and verdict["modalities"] == ["speech"]
    assert verdict["segments"][0]["start"] == pytest.approx(4, abs=0.5)


def test_checks_on_pictures_report_progress_every_few(talk, load, project, judge):
    load({"answer": "Gates.", "claims": [f"Gate {n} is red." for n in range(10)], "sources": TALK})
    steps = []
    project.score("info_p_collection", judge=judge, progress=steps.append)
    assert [step.done for step in steps if step.stage == "Judging claims"] == [0, 4, 8, 10]
