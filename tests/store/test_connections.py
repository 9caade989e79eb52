"""DuckDB's errors end in the system's words, which follow its language and, on Windows, its code page."""

import errno
import os

import duckdb
import pytest

from ragjury.records import StoreError
from ragjury.store import connections

HELD = {
    "cp1252": "Der Prozess kann nicht auf die Datei zugreifen, da sie von einem anderen verwendet wird.",
    "cp1251": "Процесс не может получить доступ к файлу, так как этот файл занят другим процессом.",
    "gbk": "另一个程序正在使用此文件，进程无法访问。",
}


class Engine:
    """Fails twice with these bytes, as DuckDB's Python client does, and then attaches."""

    def __init__(self, message):
        self.message, self.tries = message, 0

    def execute(self, _):
        self.tries += 1
        if self.tries <= 2:
            raise duckdb.IOException(self.message.decode())


@pytest.fixture
def file(tmp_path):
    (tmp_path / "project.duckdb").touch()
    return tmp_path / "project.duckdb"


@pytest.mark.parametrize("code_page", HELD)
def test_a_file_that_windows_holds_is_waited_for_in_any_language(file, code_page):
    engine = Engine(f'IO Error: Cannot open file "{file}": {HELD[code_page]}'.encode(code_page))
    connections._attach(engine, file, write=True)
    assert engine.tries == 3


def test_a_refusal_is_told_at_once_in_any_language(file, monkeypatch):
    monkeypatch.setattr(
        os, "strerror", lambda code: "Keine Berechtigung" if code == errno.EACCES else "anders"
    )
    message = f'IO Error: Cannot open file "{file}": Keine Berechtigung'.encode()
    with pytest.raises(StoreError, match="cannot be written"):
        connections._attach(Engine(message), file, write=True)
    with pytest.raises(StoreError, match="cannot be opened"):
        connections._attach(Engine(message), file, write=False)


def test_a_missing_or_damaged_file_is_not_waited_for(file):
    for path, cause in (
        (file.with_name("absent"), "Cannot open file"),
        (file, "not a valid DuckDB database"),
    ):
        with pytest.raises(StoreError, match="cannot be opened"):
            connections._attach(Engine(cause.encode()), path, write=False)
