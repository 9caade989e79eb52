import pytest

from ragjury import InputError
from ragjury.formats.answers.reader import read_answers
from tests.clips import card, write_clip, write_subtitles
from tests.fakes import write_jsonl


@pytest.fixture
def videos(tmp_path):
    return write_clip(tmp_path / "videos" / "abc.mp4", seconds=2).parent


def read(tmp_path, row, **options):
    reading = read_answers(
        [write_jsonl(tmp_path / "run" / "sys.jsonl", [{"answer": "Hi."} | row])], **options
    )
    return reading.answers[0], reading.notes


@pytest.mark.parametrize(
    "source",
    [
        {"id": "abc"},
        {"path": "/data/videos/abc.mp4"},
        {"path": "../videos/abc.mp4"},
        {"path": "C:\\clips\\abc.mkv"},
        {"path": "https://example.com/watch?v=abc&t=46s"},
    ],
)
def test_a_video_is_found_in_sources_by_its_stem(tmp_path, videos, source):
    card().save(videos / "abc.jpg")
    answer, _ = read(tmp_path, {"sources": [source]}, sources=videos)
    assert answer.sources[0].media.file == str(videos / "abc.mp4")


@pytest.mark.parametrize(("path", "cause"), [("../videos/abc.mp4", "leaves"), ("http://a.test/b.mp4", "URL")])
def test_without_sources_such_a_path_is_missing(tmp_path, videos, path, cause):
    answer, _ = read(tmp_path, {"sources": [{"path": path}]})
    assert cause in answer.sources[0].problem and answer.sources[0].media is None


def test_a_playlist_named_like_a_video_opens_no_other_file(tmp_path, videos):
    (videos / "list.mp4").write_text("ffconcat version 1.0\nfile abc.mp4\n")
    answer, _ = read(tmp_path, {"sources": [{"id": "list"}]}, sources=videos)
    assert "not a recording" in answer.sources[0].problem


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["abc.de.vtt", "abc.en.vtt", "abc.vtt"], ["abc.vtt"]),
        (["abc.de.vtt", "abc.en-US.vtt"], ["abc.en-US.vtt"]),
        (["abc.OLD.vtt", "abcd.vtt"], []),
    ],
)
def test_subtitles_beside_a_video_are_its_words(tmp_path, videos, names, expected):
    for name in names:
        write_subtitles(videos / name, (0, 1, name))
    answer, _ = read(tmp_path, {"sources": [{"id": "abc"}]}, sources=videos)
    assert [cue.text for cue in answer.sources[0].media.captions] == expected


def test_broken_subtitles_are_named_and_left_out(tmp_path, videos):
    (videos / "abc.srt").write_text("no cues here")
    answer, notes = read(tmp_path, {"sources": [{"id": "abc"}]}, sources=videos)
    assert answer.sources[0].media.captions == ()
    assert any(note.startswith("abc.srt is not used") for note in notes)


@pytest.mark.parametrize("given", [{}, {"transcript": "Cats purr."}, {"text": "Cats purr."}])
def test_a_given_transcript_is_marked_and_makes_other_evidence(tmp_path, videos, given):
    bare, _ = read(tmp_path, {"sources": [{"path": "abc.mp4"}]}, sources=videos)
    if not given:
        (videos / "abc.txt").write_text("Cats purr.")
    answer, _ = read(tmp_path, {"sources": [{"path": "abc.mp4", **given}]}, sources=videos)
    assert [(s.text, s.origin) for s in answer.sources[0].media.captions] == [("Cats purr.", "transcript")]
    assert answer.sources[0].digest != bare.sources[0].digest


def test_text_stands_in_for_a_recording_that_is_absent(tmp_path):
    answer, notes = read(tmp_path, {"sources": [{"path": "gone.mp4", "text": "Cats purr."}]})
    assert answer.sources[0].text == "Cats purr." and "gone.mp4" in notes[0]


def test_times_that_are_not_seconds_are_refused(tmp_path):
    with pytest.raises(InputError, match=r'line 1: "sources\[0\]" needs its "start" and "end" as seconds'):
        read(tmp_path, {"sources": [{"path": "a.mp4", "start": 9, "end": 3}]})


@pytest.mark.parametrize(
    ("marker", "ranges"),
    [
        ("[abc @ 0:12-0:30]", [("abc", 12, 30)]),
        ("[abc, 00:12–00:30]", [("abc", 12, 30)]),
        ("[abc (0:12 to 0:30)]", [("abc", 12, 30)]),
        ("[abc#t=12,30.5]", [("abc", 12, 30.5)]),
        ("[1@12-30]", [("abc", 12, 30)]),
        ("[Video 1: 12s-30s]", [("abc", 12, 30)]),
        ("[1 at 1:02:03]", [("abc", 3720, 3733)]),
        ("[abc 0:01-0:02, 0:05-0:06; 2 @ 0:07-0:08]", [("abc", 1, 2), ("abc", 5, 6), ("b", 7, 8)]),
        ("[abc @ 0:12-0:30][abc]", []),
        ("[1, 2]", []),
    ],
)
def test_a_citation_may_name_a_time(tmp_path, marker, ranges):
    answer, _ = read(tmp_path, {"answer": f"Cats purr {marker}.", "sources": [{"id": "abc"}, {"id": "b"}]})
    (sentence,) = answer.sentences
    assert (sentence.text, sentence.citations[0], list(sentence.ranges)) == ("Cats purr.", "abc", ranges)
    assert not answer.dangling


def test_a_verse_is_not_a_time(tmp_path):
    answer, _ = read(tmp_path, {"answer": "He wept [John 11:35] there.", "sources": ["Text."]})
    assert answer.sentences[0].citations == ()


def test_a_supplied_citation_may_name_a_time(tmp_path, videos):
    sentences = [{"text": "Hi.", "citations": ["abc.mp4#t=1,2"]}]
    answer, _ = read(tmp_path, {"sentences": sentences}, sources=videos)
    assert answer.sentences[0].ranges == ((answer.sources[0].id, 1, 2),) and answer.sources[0].media
