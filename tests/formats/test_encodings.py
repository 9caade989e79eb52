import gzip
import json
from itertools import product

import pytest
from typer.testing import CliRunner

import ragjury
from ragjury import InputError
from ragjury.cli.commands import app
from ragjury.formats import streams
from ragjury.formats.answers.reader import read_answers
from ragjury.formats.files import read_text
from ragjury.formats.qa.benchmark import read_questions

POLISH = "Miasto Łódź leży w środkowej Polsce."
ZURICH = "Das Café ist in Zürich und kostet 5 £."
FILLER = "When did the tower open?,It opened in 1889.\n"


def table(folder, text, encoding, filler=0):
    path = folder / "sys.csv"
    path.write_bytes(f"question,answer\n{FILLER * filler}What is it?,{text}\n".encode(encoding))
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (POLISH, "cp1250"),
        ("Řeka teče přes Prahu.", "cp1250"),
        ("Город стоит на реке.", "cp1251"),
        ("Город стоит на реке.", "koi8-r"),
        ("Η πόλη είναι στην Αττική.", "cp1253"),
        ("北京位于中国北部。", "gbk"),
        ("位于中国", "gbk"),
        ("台北位於台灣北部。", "big5"),
        ("東京は日本の首都です。", "cp932"),
    ],
)
def test_a_code_page_is_detected_named_and_quoted(tmp_path, text, encoding):
    reading = read_answers([table(tmp_path, text, encoding)])
    assert reading.answers[0].text == text
    assert reading.notes[0].startswith("sys.csv was read as ") and text in reading.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        *("The café opens.", "It’s open.", "He said “yes”.", "It costs €5.", "It costs £5.", "1889–1890"),
        *("It opened—at last.", "A naïve guess.", "It is 5 µm wide.", "La torre è alta.", "Il est à Paris."),
        *("El Niño", "São Paulo", "Tromsø", "It is 3 × 4.", "Wait…", "It is a Škoda.", "20°C"),
    ],
)
def test_one_western_character_is_enough_for_windows_1252(tmp_path, text):
    assert read_answers([table(tmp_path, text, "cp1252")]).answers[0].text == text
    (tmp_path / "note.txt").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "note.txt", []) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["Plain.", "Город é 北京 🙂", "<meta charset=windows-1252> é"])
def test_unicode_is_read_as_it_is_with_no_note(tmp_path, text, encoding):
    notes = []
    assert read_text(table(tmp_path, text, encoding), notes).endswith(f"What is it?,{text}\n")
    assert not notes


@pytest.mark.parametrize(("text", "encoding"), [("Café.", "utf-8"), ("Café.", "cp1252"), (POLISH, "cp1250")])
def test_the_first_accent_may_come_at_any_depth(tmp_path, monkeypatch, text, encoding):
    path = table(tmp_path, text, encoding, filler=40)
    accent = next(at for at, byte in enumerate(path.read_bytes()) if byte > 127)
    for piece in (16, 100, accent, accent + 1):
        monkeypatch.setattr(streams, "_PIECE", piece)
        with streams.opened(path) as stream:
            assert list(stream.lines([]))[1:] == [*[FILLER] * 40, f"What is it?,{text}\n"]


def test_a_stray_byte_deep_in_utf_8_is_refused_with_its_line(tmp_path):
    path = tmp_path / "sys.csv"
    path.write_bytes(("question,answer\n" + "Where?,At the café.\n" * 500).encode() + b"Who?,It\x92s me.\n")
    with pytest.raises(InputError, match=r"sys\.csv, line 502: this is not UTF-8 text"):
        read_answers([path])


@pytest.mark.parametrize("text", ["At the café.", "It’s in Zürich — go.", POLISH, "Город.", "北京。"])
@pytest.mark.parametrize("stray", [b"It\x92s me.", b"Ren\xe9e.", b"\x93Me\x94", b"Cut \xe2\x80"])
def test_a_stray_byte_in_a_short_utf_8_file_is_refused_with_its_line(tmp_path, text, stray):
    path = tmp_path / "sys.csv"
    path.write_bytes(f"question,answer\nWhere?,{text}\nWho?,".encode() + stray + b"\n")
    for read in (lambda: read_answers([path]), lambda: read_text(path, [])):
        with pytest.raises(InputError, match=r"sys\.csv, line 3: this is not UTF-8 text"):
            read()


@pytest.mark.parametrize("text", ["Ibáñez wrote it.", "Le château est à vendre.", "La città è antica."])
def test_one_foreign_phrase_in_english_is_windows_1252_wherever_it_stands(tmp_path, text):
    rows = ["Who wrote the book?,An old sailor did.\n", "Is parking free?,Only on Sundays.\n", FILLER]
    for before, after in product(range(8), range(3)):
        whole = "".join(["question,answer\n", *(rows * 3)[:before], f"Known?,{text}\n", *rows[:after]])
        (tmp_path / "sys.csv").write_bytes(whole.encode("cp1252"))
        assert read_text(tmp_path / "sys.csv", []) == whole


def test_the_command_line_shows_the_text_and_takes_another_encoding(tmp_path):
    given = ["import", str(table(tmp_path, ZURICH, "mac-roman")), "--project", str(tmp_path / "p"), "--json"]

    def note(*flags):
        return json.loads(CliRunner().invoke(app, [*given, "--replace", *flags]).stdout)["notes"][0]

    assert "Das Caf" in note() and "--encoding" in note()
    assert note("--encoding", "macroman").endswith(f'Western (Mac Roman): "What is it?,{ZURICH}".')
    assert "--encoding" in note()
    refused = CliRunner().invoke(app, [*given, "--encoding", "base64"])
    assert refused.exit_code == 2 and "is not an encoding" in refused.output


def test_a_chosen_encoding_leaves_unicode_files_alone(tmp_path, project):
    (tmp_path / "right.csv").write_text(f"question,reference\nWhat is it?,{POLISH}\n", encoding="utf-8")
    files = table(tmp_path, ZURICH, "mac-roman"), tmp_path / "right.csv"
    assert ZURICH in project.import_files(*files, encoding="mac-roman").notes[0]
    with ragjury.text_encoding("mac-roman"):
        (answer,) = read_answers(files).answers
    assert (answer.text, answer.reference.text) == (ZURICH, POLISH)


def test_a_nested_benchmark_is_decoded_like_any_file(tmp_path):
    sets = {"geo": {"1": {"question": POLISH, "options": {"A": "Tak", "B": "Nie"}, "answer": "A"}}}
    path = tmp_path / "bench.json.gz"
    path.write_bytes(gzip.compress(json.dumps(sets, ensure_ascii=False).encode("cp1250")))
    assert [question.text for question in read_questions(path, [])] == [POLISH]
