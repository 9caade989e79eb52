"""Which frames a video gives, and at what times. OCR is left out here."""

import shutil
from fractions import Fraction
from itertools import pairwise

import av
import pytest
from PIL import Image, ImageEnhance, ImageFilter

from ragjury.media import key_frames
from ragjury.media.files import Unreadable
from ragjury.media.frames_and_ocr import frame_file, look
from ragjury.media.ocr import recogniser
from ragjury.media.probe import probe
from ragjury.records import Cancelled, Index
from tests.clips import write_clip
from tests.media.drawn import distance, ignore, paced, tiles, write_video

SHOTS = [tiles(seed) for seed in range(3)]
BLACK = Image.new("RGB", SHOTS[0].size)


@pytest.fixture(autouse=True)
def no_text(monkeypatch):
    monkeypatch.setattr(recogniser, "find_lines", lambda pixels, area: [])


def three_shots(rate=4, start=0):
    return paced([shot for shot in SHOTS for _ in range(2 * rate)], rate, start)


def seen(path):
    media = probe(path)
    index = look(media, ignore)
    return index, [Image.open(frame_file(media, segment)).copy() for segment in index.segments]


def starts(index):
    return [segment.start for segment in index.segments]


@pytest.mark.parametrize(
    ("name", "codec", "rate", "start"),
    [
        ("a.mp4", "libx264", 4, 0),
        ("late.mkv", "libx264", 4, 30),
        ("late.mts", "libx264", 4, 600),
        ("reordered.avi", "mpeg4", 25, 0),
        ("h264.avi", "libx264", 25, 0),
        ("a.mpg", "mpeg1video", 25, 0),
    ],
)
def test_each_shot_gives_a_frame_on_the_players_clock(tmp_path, cache, name, codec, rate, start):
    path = write_video(tmp_path / name, three_shots(rate, start), codec, rate)
    index, pictures = seen(path)
    assert (index.problem, index.notes) == (None, ())
    assert {(segment.modality, segment.text) for segment in index.segments} == {("frame", "")}
    assert starts(index) == pytest.approx([0, 2, 4], abs=0.3)
    assert [segment.end for segment in index.segments] == pytest.approx([2, 4, 6], abs=0.3)
    assert max(map(distance, pictures, SHOTS)) < 6

    media = probe(path)
    shutil.rmtree(cache)
    again = [Image.open(frame_file(media, segment)).copy() for segment in index.segments]
    assert max(map(distance, again, pictures)) < 1


def test_a_frame_that_comes_between_ticks_and_stays_is_seen(tmp_path):
    times = [(0, SHOTS[0]), (3, SHOTS[0]), (3.04, SHOTS[1]), (20, SHOTS[2]), (23, SHOTS[2])]
    index, pictures = seen(write_video(tmp_path / "slides.mkv", times, rate=25))
    assert starts(index) == [0, 3.04, 20]
    assert max(map(distance, pictures, SHOTS)) < 6


def test_joined_mpeg_files_play_on(tmp_path):
    parts = [
        write_video(tmp_path / "part.mpg", paced([s] * 75, 25), "mpeg2video", 25).read_bytes() for s in SHOTS
    ]
    (tmp_path / "joined.mpg").write_bytes(b"".join(parts))
    assert starts(seen(tmp_path / "joined.mpg")[0]) == pytest.approx([0, 3, 6], abs=0.4)


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_frames_are_upright(tmp_path, degrees):
    path = write_video(
        tmp_path / "a.mp4", paced(SHOTS[:1] * 4), prepare=lambda s: s.set_display_rotation(degrees)
    )
    upright, (picture,) = SHOTS[0].rotate(degrees, expand=True), seen(path)[1]
    assert picture.size == upright.size and distance(picture, upright) < 6


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    assert seen(write_video(tmp_path / "a.mp4", paced(SHOTS[:1] * 4), prepare=widen))[1][0].size == (240, 90)


def test_a_colour_space_that_ffmpeg_cannot_convert_still_gives_frames(tmp_path):
    def tag(stream):
        stream.codec_context.options = {"x264-params": "colormatrix=bt2020c"}

    _, pictures = seen(write_video(tmp_path / "a.mp4", three_shots(), prepare=tag))
    assert len(pictures) == 3 and max(map(distance, pictures, SHOTS)) < 12


def test_the_default_stream_is_the_picture(tmp_path):
    with av.open(str(tmp_path / "two.mkv"), "w") as container:
        streams = [container.add_stream("libx264", rate=4, width=160, height=90) for _ in range(2)]
        streams[1].disposition = av.stream.Disposition.default
        for stream, shot in zip(streams, SHOTS, strict=False):
            container.mux([*stream.encode(av.VideoFrame.from_image(shot)), *stream.encode(None)])
    assert distance(seen(tmp_path / "two.mkv")[1][0], SHOTS[1]) < 6


def test_sound_alone_has_nothing_to_see(tmp_path):
    assert look(probe(write_clip(tmp_path / "a.mp4", 1, video=None)), ignore) == Index()


def test_fades_blurs_and_black_give_no_frames(tmp_path):
    def dimmed(shot, *levels):
        return [ImageEnhance.Brightness(shot).enhance(level) for level in levels]

    film = [BLACK] * 4 + dimmed(SHOTS[0], *(n / 8 for n in range(1, 8))) + [SHOTS[0]] * 8
    film += dimmed(SHOTS[0], 0.55, 0.3, 0.15) + [BLACK] * 8 + [SHOTS[1]] * 8
    film += [tiles(seed).filter(ImageFilter.GaussianBlur(8)) for seed in range(5, 11)] + [SHOTS[2]] * 8
    _, pictures = seen(write_video(tmp_path / "a.mp4", paced(film)))
    assert len(pictures) == 3 and max(map(distance, pictures, SHOTS)) < 6


def test_a_black_video_says_so(tmp_path):
    index, _ = seen(write_video(tmp_path / "a.mp4", paced([BLACK] * 8)))
    assert (index.segments, index.notes) == ((), ("its picture is black throughout",))


def test_a_busy_opening_leaves_frames_for_the_slow_rest(tmp_path):
    slow = [Image.blend(SHOTS[0], SHOTS[1], at / 60) for at in range(60)]
    film = [tiles(seed) for seed in range(60)] + slow
    index, _ = seen(write_video(tmp_path / "a.mp4", paced(film, 1), rate=1))
    assert len(index.segments) == key_frames.budget(120) == 24
    assert max(after - before for before, after in pairwise([*starts(index), 120])) <= 15


def test_a_picture_that_never_changes_gets_a_frame_a_minute(tmp_path):
    index, _ = seen(write_video(tmp_path / "a.mp4", paced(SHOTS[:1] * 150, 1), rate=1))
    assert [(segment.start, segment.end) for segment in index.segments] == [(0, 60), (60, 120), (120, 150)]


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mpeg4")])
def test_a_truncated_video_gives_what_survived(tmp_path, name, codec):
    options = {"movflags": "faststart"} if name == "a.mp4" else {}
    path = write_video(tmp_path / name, paced([tiles(at // 4) for at in range(160)]), codec, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    index, _ = seen(path)
    assert index.problem.startswith("it is cut off after 0:")
    assert index.segments and 10 < index.segments[-1].end < 25


def test_decoding_goes_on_after_corrupt_packets(tmp_path):
    path = write_video(tmp_path / "a.mp4", three_shots())
    with av.open(str(path)) as container:
        spoiled = [(p.pos, p.size) for p in container.demux() if p.size and 2 <= p.pts * p.time_base < 3]
    with path.open("r+b") as file:
        for position, size in spoiled:
            file.seek(position)
            file.write(b"\xff" * size)
    index, pictures = seen(path)
    assert index.problem.startswith("it is corrupt at 0:0")
    assert distance(pictures[-1], SHOTS[2]) < 6


def test_a_video_with_no_frame_left_is_unreadable(tmp_path):
    path = write_video(tmp_path / "a.mp4", three_shots(), movflags="faststart")
    path.write_bytes(path.read_bytes().partition(b"mdat")[0] + b"mdat")
    with pytest.raises(Unreadable, match="cut off"):
        seen(path)


def test_a_second_call_decodes_nothing(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4", three_shots())
    before, first = path.read_bytes(), seen(path)
    monkeypatch.setattr(av, "open", lambda *args, **options: pytest.fail("decoded again"))
    assert seen(path) == first and path.read_bytes() == before


def test_a_cancelled_look_is_not_kept_and_progress_reaches_its_end(tmp_path):
    def cancel(progress):
        if progress.done == 3:
            raise Cancelled

    media, steps = probe(write_video(tmp_path / "a.mp4", three_shots())), []
    with pytest.raises(Cancelled):
        look(media, cancel)
    assert len(look(media, steps.append).segments) == 3
    assert [(step.done, step.total) for step in steps] == [(done, 6) for done in range(7)]
