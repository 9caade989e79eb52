"""Reads subtitles, from the text of an SRT or WebVTT file or from a stream inside a recording."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ragjury.media import cache
from ragjury.media.files import Unreadable, main_stream, open_recording, original
from ragjury.media.packet_clock import Timeline
from ragjury.records import Index, Media, Segment
from ragjury.records.sources import Wording

SUBTITLES_METHOD = "subtitles-2"

_TIME = r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]?\d)(?:[.,](\d{1,9}))?"
_TIMING = re.compile(rf"{_TIME}\s*-{{1,3}}\s?>\s*{_TIME}(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(r"-?\w{1,4}:\w\S{0,16}\s*-->")
_ASIDE = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$")
_UNSEEN = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u202a\u202b\u202c"))

_VOICE = re.compile(r"(?<!\w)<v(?:\.[^\s<>]*)?\s([^<>]*)>")
# The first group is kept: the backslashes of a Windows path, or of a "\n" that is spoken of, break no line.
_BREAK = re.compile(r"""(\b[A-Z]:\\\S*|(?<=[ "'])\\[nh](?=[ "']))|\\[Nnh]|(?i:<br\s*/?>)""")
_TAGS = r"(?i:[bcipsuv]|lang|ruby|rt|font|span|em|strong)"
_MARKUP = re.compile(
    r"<rt>[^<]*"  # the reading aid above a word
    r"|\{\\[^{}]*?p[1-9][^{}]*\}[mnlbspc\d\s.-]*"  # a drawing in SubStation's notation
    r"|(?<=\w)<(?P<type>[A-Z])>(?!.*</(?P=type)>)"  # kept, as in List<U>
    rf"|</?(?:{_TAGS}(?:\.[\w.-]*)?|(?:lang\s|{_TAGS}\s+[\w-]+\s*=)[^<>]*|[\d:]+\.\d+)>"
    r"|\{\\[^{}]*\}|\{/?[biu]\}",
    re.DOTALL,
)
_BRACKETED = re.compile(r"\[[^\[\]]*\]|【[^【】]*】|[(（][^()（）]*[)）]|\*[^*\n]+\*")
_DESCRIPTION = re.compile(r"(?=.*(?:[^\W\d]{3}|[^\x00-\x7f]))[\w\s,'’&/:-]+(?:\.\.\.)?", re.DOTALL)
# Automatic captions put these in the middle of a sentence.
_USUAL_SOUND = re.compile(
    r"music|applause|laugh(?:s|ter|ing)|chuckles|sighs|coughs|inaudible|crosstalk|\s*_+\s*", re.IGNORECASE
)
_NOTES = re.compile("[♩-♬]")
_TURN = re.compile(r"^(?:>>+|[-–](?!\d))\s*")
_UNSPACED = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_NEEDLESS_SPACE = re.compile(rf"(?<={_UNSPACED})\n(?={_UNSPACED})")
# A cue that follows another within this many seconds may be showing its lines again.
_SEAMLESS = 0.05


@dataclass(frozen=True, slots=True)
class _Cue:
    start: float
    end: float
    text: str


def parse_subtitles(text: str) -> tuple[Segment, ...]:
    """Return what is said in SRT or WebVTT, in order of time. Raises `Unreadable` for anything else."""
    lines = [line.strip(" \t") for line in re.split(r"\r*\n|\r", text.translate(_UNSEEN))]
    first = next((n for n, line in enumerate(lines) if line), None)
    if first is None:
        raise Unreadable("it is empty, so it holds no subtitles")
    webvtt = lines[first].startswith("WEBVTT")
    cues = list(_cues(lines, webvtt))
    if not cues and not webvtt:
        raise Unreadable(
            f"it is not SRT or WebVTT: line {first + 1} is {lines[first][:40]!r}, "
            "and no line gives times such as 00:00:01,000 --> 00:00:04,000"
        )
    return _segments(cues, "subtitles")


def embedded_subtitles(media: Media) -> Index:
    """The text subtitles inside a recording. The index is empty if there are none."""
    if not media.timed:
        return Index()
    return cache.remember_index(media.content, SUBTITLES_METHOD, lambda: _embedded(media))


def _cues(lines: list[str], webvtt: bool) -> Iterator[_Cue]:
    marks = [n for n, line in enumerate(lines) if _TIMING.fullmatch(line) or _MEANT_AS_TIMING.match(line)]
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        body = lines[mark + 1 : following]
        if following:
            body = _without_next_name(body, webvtt)
        asides = (n for n in range(1, len(body)) if webvtt and not body[n - 1] and _ASIDE.match(body[n]))
        start, end = _times(lines[mark], mark + 1)
        yield _Cue(start, end, "\n".join(body[: next(asides, None)]))


def _without_next_name(body: list[str], webvtt: bool) -> list[str]:
    """The line before the next times is that cue's number, or in WebVTT its name."""
    filled = [n for n, line in enumerate(body) if line]
    if not filled:
        return body
    last = filled[-1]
    adjacent, apart = last == len(body) - 1, last > 0 and not body[last - 1]
    if body[last].isdecimal():
        # Some files have a blank line after every line.
        return body[:last] if adjacent or (apart and len(filled) > 1) else body
    return body[:last] if webvtt and adjacent and apart else body


def _times(line: str, number: int) -> tuple[float, float]:
    timing = _TIMING.fullmatch(line)
    if not timing:
        raise Unreadable(
            f"line {number} has times that cannot be read ({line[:60]!r}); "
            "write them as 00:00:01,000 --> 00:00:04,000"
        )
    start, end = (
        round(3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}"), 3)
        for hours, minutes, seconds, fraction in (timing.groups("0")[:4], timing.groups("0")[4:])
    )
    return start, max(start, end)


def _segments(cues: Iterable[_Cue], origin: Wording) -> tuple[Segment, ...]:
    segments: list[Segment] = []
    shown: list[str] = []
    shown_until, speaker = float("-inf"), ""
    for cue in sorted(cues, key=lambda cue: cue.start):
        lines = _spoken_lines(cue.text)
        voices = [_plain(name).strip() for name in _VOICE.findall(cue.text)]
        continues = cue.start <= shown_until + _SEAMLESS and voices[:1] in ([], [speaker])
        new = _new_lines(shown, lines) if continues else lines
        shown, shown_until = lines, cue.end
        if new:
            text = _NEEDLESS_SPACE.sub("", "\n".join(new)).replace("\n", " ")
            if voices and voices[0] not in ("", speaker):
                text = f"{voices[0]}: {text}"
            speaker = voices[-1] if voices else ""
            segments.append(Segment("", text, cue.start, cue.end, "speech", origin))
        elif lines and segments:
            segments[-1] = replace(segments[-1], end=max(cue.end, segments[-1].end))
    return tuple(segments)


def _new_lines(shown: list[str], lines: list[str]) -> list[str]:
    """Rolling captions show the last lines again above each new one."""
    repeated = next((n for n in range(min(len(shown), len(lines)), 0, -1) if shown[-n:] == lines[:n]), 0)
    return lines[repeated:]


def _spoken_lines(text: str) -> list[str]:
    if first := _VOICE.search(text):
        text = text[: first.start()] + _VOICE.sub(r" \1: ", text[first.end() :])
    said = _BRACKETED.sub(lambda found: " " if _is_sound(found) else found[0], _plain(text))
    lines = (_TURN.sub("", " ".join(line.split())) for line in _NOTES.sub(" ", said).split("\n"))
    return [line for line in lines if any(char.isalnum() for char in line)]


def _is_sound(found: re.Match[str]) -> bool:
    """Brackets also hold what is said: an aside, a list, an index. A sound is words apart from a sentence."""
    inside = found[0][1:-1]
    before = found.string[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
    after = found.string[found.end() : found.end() + 200].partition("\n")[0]
    if _USUAL_SOUND.fullmatch(inside.strip()):
        return not (before[-1:].isascii() and before[-1:].isalnum())
    if not _DESCRIPTION.fullmatch(inside):
        return False
    before, after = (_BRACKETED.sub("", side).strip() for side in (before, after))
    opens = not before or before[-1] in ".!?。！？…>-–♩♪♫♬"
    closes = not after or not (after[0].islower() or after[0] in ".,;?!=")
    return (opens and closes) or (inside.isupper() and " " in inside and "," not in inside)


def _plain(text: str) -> str:
    lines = _BREAK.sub(lambda found: found[1] or (" " if found[0] == "\\h" else "\n"), text)
    bare = _MARKUP.sub(lambda found: found[0] if found["type"] else "", lines)
    # Only with its semicolon: html.unescape alone turns "R&notes" into "R¬es".
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity.group()), bare).translate(_UNSEEN)


def _embedded(media: Media) -> Index:
    import av

    with open_recording(original(media)) as container:
        streams = _candidates(container)
        if not streams:
            return Index()
        timeline = Timeline(container)
        cues: dict[int, list[_Cue]] = {stream.index: [] for stream in streams}
        for packet in timeline.packets():
            if packet.stream.index not in cues or packet.pts is None:
                continue
            try:
                text = "\n".join(part.dialogue.decode(errors="replace") for part in packet.decode())
            except av.FFmpegError:
                timeline.damaged_at(timeline.seconds(packet))
                continue
            start = timeline.seconds(packet)
            end = start + float((packet.duration or 0) * packet.time_base)
            if end >= 0:
                cues[packet.stream.index].append(_Cue(round(max(start, 0), 3), round(end, 3), text))
        for stream in streams:
            if segments := _segments(cues[stream.index], "embedded subtitles"):
                return Index(segments, _language(stream), problem=timeline.problem())
    return Index()


def _candidates(container: Any) -> list[Any]:
    """Text streams, the best first. A forced one holds only signs and foreign lines."""
    from av.stream import Disposition

    def usable(stream: Any) -> bool:
        partial = stream.disposition & (Disposition.forced | Disposition.comment | Disposition.descriptions)
        titled = re.search(r"\b(?:forced|signs|commentary)\b", stream.metadata.get("title", "").lower())
        return bool(stream.codec_context and stream.codec_context.codec.text_sub and not (partial or titled))

    sound = main_stream(container, "audio")
    spoken = sound and _language(sound)
    streams = filter(usable, container.streams.subtitles)
    return sorted(streams, key=lambda s: (not s.disposition & Disposition.default, _language(s) != spoken))


def _language(stream: Any) -> str | None:
    """The two-letter code, as Whisper gives it. Containers use either of the three-letter ones."""
    import pycountry

    code = (stream.language or "und").partition("-")[0].lower()
    found = (pycountry.languages.get(**{key: code}) for key in ("alpha_2", "alpha_3", "bibliographic"))
    return getattr(next(filter(None, found), None), "alpha_2", None)
