import html
from fractions import Fraction

import av
import pytest
from av.stream import Disposition
from hypothesis import given
from hypothesis import strategies as st

from ragjury.media.files import Unreadable
from ragjury.media.probe import probe
from ragjury.media.subtitles import embedded_subtitles, parse_subtitles
from ragjury.records import Index, Segment
from tests.clips import write_clip


def cues(text):
    return [(segment.start, segment.end, segment.text) for segment in parse_subtitles(text)]


def test_a_cue_is_a_segment_of_speech():
    assert parse_subtitles("1\n01:02:03,450 --> 01:02:05,000\nIt opened\nin 1889.\n") == (
        Segment("", "It opened in 1889.", 3723.45, 3725.0, "speech", "subtitles"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff1\r\n00:00:01,500 --> 00:00:02,000\r\nOne\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\n1889",
        "1\r00:00:01,500 --> 00:00:02,000\rOne\r\r2\r00:00:03,000 --> 00:00:04,000\r1889\r",
        "1\n0:0:1,5-->0:0:2\nOne\n2\n0:0:3 -> 0:0:4 X1:000 X2:000\n1889\n",
        "1\n\n00:00:01.500 --> 00:00:02.000\n\nOne\n\n\n2\n\n00:00:03.000 --> 00:00:04.000\n\n1889\n",
        "00:00:03,000 --> 00:00:04,000\n1889\n\n00:00:01,500 --> 00:00:02,000\nOne\n",
        "WEBVTT - talk\nKind: x\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.500 --> 00:02.000 line:0\n"
        "One\n\nNOTE checked\nby ear\n\nand twice\n\na1/7-0\n00:03.000 --> 00:04.000\n1889\n\nNOTE\nthe end",
    ],
)
def test_files_as_people_save_them(text):
    assert cues(text) == [(1.5, 2, "One"), (3, 4, "1889")]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('<i>It is</i> <font color="red">red</font>{\\an8}', "It is red"),
        ("<c.yellow.big>It</c><00:00:01.200><c> is</c> <lang en-GB>red", "It is red"),
        ("one\\Ntwo<br/>three\\hfour", "one two three four"),
        ("R&amp;D&nbsp;&#8217;s &lt;b&gt; R&notes", "R&D ’s <b> R&notes"),
        ("if a <b and c> d, or 1 < 2", "if a <b and c> d, or 1 < 2"),
        ("<v.loud Ana Ruiz>Hello.</v>\n<v Bo>Hi.", "Ana Ruiz: Hello. Bo: Hi."),
        ("<ruby>東京<rt>とうきょう</rt></ruby>に\n行く", "東京に行く"),
        ("\u200fمرحبا\nبكم", "مرحبا بكم"),
        ("- Is it?\n- [sighs] It is.", "Is it? It is."),
        ("&gt;&gt; It was\n-5 degrees", "It was -5 degrees"),
        ("(laughs) No (DOOR SLAMS) way. (sighs)", "No way."),
        ("The agency (NASA) paid (in cash) for it", "The agency (NASA) paid (in cash) for it"),
        ("♪ Row your boat ♪", "Row your boat"),
        ("NOTE THE DATE", "NOTE THE DATE"),
        *[
            (sound, None)
            for sound in ("[Music]", "(applause)", "♪♪", "*boom*", "[wind\nhowls]", "（拍手）", "...")
        ],
        ("{\\p1}m 0 0 l 100 0 100 100{\\p0}", None),
    ],
)
def test_only_what_is_said_is_kept(written, said):
    assert cues(f"WEBVTT\n\n00:01.000 --> 00:02.000\n{written}\n") == ([(1, 2, said)] if said else [])


def test_rolling_captions_give_each_line_once():
    text = (
        "WEBVTT\nKind: captions\n\n"
        "00:00.000 --> 00:02.000 align:start position:0%\n \nthe<00:00:00.500><c> tower</c>\n\n"
        "00:02.000 --> 00:02.010\nthe tower\n \n\n"
        "00:02.010 --> 00:04.000\nthe tower\nopened<00:00:02.500><c> in 1889</c>\n\n"
        "00:04.000 --> 00:04.010\nopened in 1889\n \n\n"
        "00:09.000 --> 00:10.000\nopened in 1889\n"
    )
    assert cues(text) == [(0, 2.01, "the tower"), (2.01, 4.01, "opened in 1889"), (9, 10, "opened in 1889")]


def test_a_speaker_is_named_when_the_turn_changes():
    turns = ["<v Ana>Yes.", "<v Bo>Yes.", "<v Bo>Twice."]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{t}\n\n" for n, t in enumerate(turns))
    assert [said for _, _, said in cues(text)] == ["Ana: Yes.", "Bo: Yes.", "Twice."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ("\n<!DOCTYPE html>\n<p>404 <!-- x -->", "not SRT or WebVTT: line 2 is '<!DOCTYPE html>'"),
        ("1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:00:03,000 --> 00:00:", "line 6 has times that cannot"),
        ("WEBVTT\n\n00:00:xx.000 --> 00:00:02.000\nA", "line 3 has times that cannot"),
    ],
)
def test_what_is_not_subtitles_is_refused_with_its_line(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_subtitles(text)


def test_webvtt_may_have_no_cues():
    assert parse_subtitles("WEBVTT\n") == ()


def stamp(ms, mark):
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{mark}{ms % 1000:03}"


WORD = st.text("abcéЖ1<>&:,", max_size=6).map("w{}".format) | st.integers(0, 2000).map(str)
LINES = st.lists(st.lists(WORD, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=3)
CUES = st.lists(st.tuples(st.integers(100, 4_000_000), st.integers(0, 9000), LINES), min_size=1, max_size=5)


@given(CUES, st.booleans(), st.booleans(), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from("ibu"))
def test_what_was_written_is_read_back(written, webvtt, numbered, newline, tag):
    lines, expected, now = ["WEBVTT", ""] if webvtt else [], [], 0
    for number, (pause, length, said) in enumerate(written, 1):
        start, now = now + pause, now + pause + length
        lines += [str(number)] * numbered
        lines.append(" --> ".join(stamp(ms, "." if webvtt else ",") for ms in (start, now)))
        lines += [*(html.escape(line) for line in said[:-1]), f"<{tag}>{html.escape(said[-1])}</{tag}>", ""]
        expected.append((start / 1000, now / 1000, " ".join(said)))
    assert cues(newline.join(lines)) == expected


PIECES = [
    "WEBVTT",
    "\n",
    "\n\n",
    "\n00:01.000 --> 00:02.000\n",
    "\n0:09,1 --> 0:03\n",
    "-->",
    "1:",
    "NOTE",
    "<v A>",
]


@given(st.lists(st.sampled_from([*PIECES, *"<>[](){}\\&;-"]) | st.text(max_size=4), max_size=25).map("".join))
def test_any_text_is_refused_or_gives_ordered_segments(text):
    try:
        found = cues(text)
    except Unreadable:
        return
    assert [start for start, _, _ in found] == sorted(start for start, _, _ in found)
    assert all(0 <= start <= end and said == " ".join(said.split()) != "" for start, end, said in found)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("elephants_dream.en.vtt", (15, 17.951, "At the left we can see...")),
        ("elephants_dream.ja.vtt", (15.042, 18.042, "左に見えるのは…")),
        ("elephants_dream.ru.vtt", (14.958, 17.833, "Слева мы видим...")),
        ("popcorn_unit.srt", (15.712, 17.399, "Oh my god, Watch out! It's coming!!")),
        ("voices.vtt", (11, 13, "Roger Bingham: We are in New York City")),
    ],
)
def test_real_files(shared, name, first):
    assert cues(shared(f"formats/subtitles/{name}").read_text(encoding="utf-8"))[0] == first


def with_tracks(folder, *tracks):
    """A Matroska file with a subtitle stream for each (text, disposition, language)."""
    path = folder / "tracks.mkv"
    with av.open(write_clip(folder / "plain.mkv", 3, video=None)) as plain, av.open(path, "w") as out:
        sound = out.add_stream_from_template(plain.streams[0])
        sound.metadata["language"] = "ger"
        streams = []
        for _, disposition, language in tracks:
            (folder / "t.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nx\n")
            with av.open(folder / "t.srt") as template:
                streams.append(out.add_stream_from_template(template.streams[0]))
            streams[-1].disposition, streams[-1].metadata["language"] = disposition, language
        for stream, (text, _, _) in zip(streams, tracks, strict=True):
            packet = av.Packet(text.encode())
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts, packet.dts, packet.duration = 1000, 1000, 1000
            out.mux(packet)
        for packet in plain.demux():
            if packet.size:
                packet.stream = sound
                out.mux(packet)
    return probe(path)


PLAIN, DEFAULT, FORCED = 0, Disposition.default.value, Disposition.forced.value


@pytest.mark.parametrize(
    ("tracks", "said", "language"),
    [
        ([("One", PLAIN, "ger"), ("<i>Two</i>, three", DEFAULT, "eng")], ["Two, three"], "en"),
        ([("Exit", DEFAULT | FORCED, "eng"), ("Two", PLAIN, "und")], ["Two"], None),
        ([("One", PLAIN, "eng"), ("Zwei", PLAIN, "deu")], ["Zwei"], "de"),
        ([("[Music]", DEFAULT, "eng"), ("Deux", PLAIN, "fre")], ["Deux"], "fr"),
        ([("Exit", FORCED, "eng")], [], None),
    ],
)
def test_the_best_embedded_stream_is_read(tmp_path, tracks, said, language):
    index = embedded_subtitles(with_tracks(tmp_path, *tracks))
    assert ([s.text for s in index.segments], index.language, index.problem) == (said, language, None)
    assert all(s.origin == "embedded subtitles" and abs(s.start - 1) < 0.1 for s in index.segments)


def test_a_recording_without_subtitles_has_an_empty_index(tmp_path):
    assert embedded_subtitles(probe(write_clip(tmp_path / "a.mp4", 1))) == Index()


def test_two_embedded_streams_are_not_mixed(shared):
    index = embedded_subtitles(probe(shared("media/video/nasa_webb.mp4")))
    assert [segment.start for segment in index.segments] == [0.21, 4.26, 8.35, 12.47]
    assert index.segments[2].text == "at NASA’s Goddard Space Flight Center in Greenbelt, Maryland."


@pytest.mark.parametrize(
    "said",
    [
        "The value is array[0] and [1, 2].",
        "Use List<String> here, or List<U>, if u<v and v>w.",
        "Keep the dose <5 mg and the pressure >90.",
        "(It was not in 1890.)",
        "Press [Enter] to read row[name], or colours[music].",
        "[red, green] is the list",
        "The agency (UNESCO) met",
        "(a) Wrap it in <div> and </div>",
        "Pass *args and *kwargs",
        'Save C:\\new\\home.txt and end it with "\\n"',
    ],
)
def test_brackets_and_signs_that_are_spoken_stay(said):
    assert cues(f"1\n00:00:01,000 --> 00:00:02,000\n{said}\n") == [(1, 2, said)]


def test_sounds_still_go_from_automatic_captions_and_between_sentences():
    written = "[Music] so we [ __ ] went [Applause] home. [door slams] [Ana] Hello. (phone rings)"
    assert cues(f"1\n00:00:01,000 --> 00:00:02,000\n{written}\n") == [(1, 2, "so we went home. Hello.")]
