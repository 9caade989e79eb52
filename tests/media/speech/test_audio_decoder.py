import av
import numpy as np
import pytest
from av.stream import Disposition

from ragjury.media.files import Unreadable
from ragjury.media.probe import probe
from ragjury.media.speech.audio_decoder import RATE
from ragjury.records import Index
from tests.media.sounds import decode, record, tone, transcribe


def loud_seconds(samples):
    middles = range(RATE // 4, len(samples) - RATE // 2, RATE)
    return [at // RATE for at in middles if np.abs(samples[at : at + RATE // 2]).max() > 0.03]


def test_gaps_in_the_sound_keep_their_length(tmp_path):
    samples, problem = decode(record(tmp_path / "a.mka", (0, tone(1)), (3, tone(1)), (130, tone(2))))
    assert (loud_seconds(samples), problem) == ([0, 3, 130, 131], None)
    assert transcribe(tmp_path / "a.mka").notes == ("its sound has a gap, first at 0:01",)


def test_the_default_track_is_heard_though_it_starts_late_and_ends_early(tmp_path):
    with av.open(tmp_path / "a.mka", "w") as container:
        streams = [container.add_stream("pcm_f32le", rate=RATE, layout="mono") for _ in range(2)]
        streams[1].disposition = Disposition.default.value
        for stream, seconds in zip(streams, (range(8), range(2, 4)), strict=True):
            for second in seconds:
                frame = av.AudioFrame.from_ndarray(tone(1)[None], format="flt", layout="mono")
                frame.sample_rate, frame.pts = RATE, second * RATE
                container.mux(stream.encode(frame))
    assert loud_seconds(decode(tmp_path / "a.mka")[0]) == [2, 3]
    assert transcribe(tmp_path / "a.mka") == Index(notes=("only sound track 2 of 2 was transcribed",))


@pytest.mark.parametrize(
    ("layout", "gains"), [("5.1", [0, 0, 1, 0, 0, 0]), ("stereo", [0, 1]), ("stereo", [1, -1])]
)
def test_no_channel_is_lost_in_the_mix(tmp_path, layout, gains):
    channels = np.outer(gains, tone(2)).astype(np.float32)
    assert loud_seconds(decode(record(tmp_path / "a.wav", (0, channels), layout=layout))[0]) == [0, 1]


def test_joined_files_play_on_when_the_clock_and_the_channels_change(tmp_path):
    first = record(tmp_path / "1.ts", (0, tone(3)), codec="aac")
    second = record(tmp_path / "2.ts", (0, np.stack([tone(3)] * 2)), codec="aac", layout="stereo")
    (tmp_path / "both.mts").write_bytes(first.read_bytes() + second.read_bytes())
    assert loud_seconds(decode(tmp_path / "both.mts")[0]) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.wav", "pcm_s16le"),
        ("a.avi", "pcm_s16le"),
        ("a.mp3", "mp3"),
        ("a.m4a", "aac"),
        ("a.mka", "aac"),
        ("a.flac", "flac"),
    ],
)
def test_a_cut_off_file_gives_what_is_left_and_says_so(tmp_path, name, codec):
    hiss = np.random.default_rng(0).uniform(-0.3, 0.3, 10 * RATE).astype(np.float32)
    options = {"movflags": "faststart"} if name == "a.m4a" else None
    path = record(tmp_path / name, (0, hiss), codec=codec, options=options)
    assert decode(path)[1] is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    samples, problem = decode(path)
    assert 4 < len(samples) / RATE < 6
    assert problem == f"it is cut off after 0:0{round(len(samples) / RATE)} of 0:10"


def test_a_duration_guessed_from_the_bit_rate_is_not_taken_for_a_cut(tmp_path):
    hiss = np.random.default_rng(0).uniform(-0.3, 0.3, 10 * RATE).astype(np.float32)
    path = record(tmp_path / "a.aac", (0, np.concatenate([0 * hiss, hiss])), codec="aac")
    assert probe(path).duration > 30
    assert decode(path)[1] is None


def test_an_unfinished_download_of_full_size_is_cut_off(tmp_path):
    path = record(tmp_path / "a.mp3", (0, tone(10)), codec="mp3")
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    assert decode(path)[1] == "it is cut off after 0:05 of 0:10"


def corrupt(path, start, end):
    data = bytearray(path.read_bytes())
    with av.open(path) as container:
        for packet in container.demux():
            if packet.size and start <= packet.pts * packet.time_base < end:
                data[packet.pos : packet.pos + packet.size] = b"\x7f" * packet.size
    path.write_bytes(data)
    return path


def test_corrupt_packets_become_silence_and_are_reported(tmp_path):
    samples, problem = decode(corrupt(record(tmp_path / "a.m4a", (0, tone(6)), codec="aac"), 2, 4))
    assert (loud_seconds(samples), problem) == ([0, 1, 4, 5], "it is corrupt at 0:02")


def test_sound_that_is_corrupt_throughout_is_unreadable(tmp_path):
    with pytest.raises(Unreadable, match="it is corrupt at 0:00"):
        transcribe(corrupt(record(tmp_path / "a.m4a", (0, tone(3)), codec="aac"), -1, 9))
