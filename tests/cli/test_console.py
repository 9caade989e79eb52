import pytest

from ragjury.cli.console import progress_display
from ragjury.records import Progress


@pytest.mark.parametrize("stage", ["Reading talk [final].mp4", "Asking rag[/v2]@1"])
def test_a_name_on_the_progress_bar_is_not_read_as_markup(stage, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress_display() as show:
        show(Progress(stage, 0, 1))
    drawn = capsys.readouterr().err
    assert stage in drawn
    assert "0/1" in drawn
