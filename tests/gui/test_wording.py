import json
import re
from pathlib import Path
from string import Formatter

import pytest

import ragjury_gui
from ragjury import InputError
from ragjury.records.remedies import Remedy, StoredRemedy
from ragjury_gui.pages import data
from ragjury_gui.uploads.answer_files import Options
from ragjury_gui.wording import PAGE_WORDING, explain


def test_every_remedy_has_a_wording_for_pages():
    assert PAGE_WORDING.keys() == {*Remedy, *StoredRemedy}
    assert [said for said in PAGE_WORDING.values() if re.search(r"--\w|ragjury \w", said)] == []


def test_a_wording_takes_no_value_that_its_remedy_lacks():
    def fields(template):
        return {name for _, name, _, _ in Formatter().parse(template) if name}

    assert [remedy for remedy in Remedy if fields(PAGE_WORDING[remedy]) - fields(remedy.value)] == []


def test_every_label_in_a_wording_is_on_a_page():
    scripts = (Path(ragjury_gui.__file__).parent / "static").rglob("*.js")
    pages = "".join(path.read_text(encoding="utf-8") for path in scripts)
    labels = {label for said in PAGE_WORDING.values() for label in re.findall(r'"([A-Z][^"]*)"', said)}
    assert {label for label in labels if not re.search(rf'["`]{re.escape(label)}', pages)} == set()


def test_a_name_that_looks_like_a_flag_stays_as_it_is(open_workspace):
    workspace, options = open_workspace(), Options(system="with --replace")
    for answer in ("In 1889.", "Never."):
        row = json.dumps({"query": "When?", "answer": answer})
        data.receive_file(workspace, "a.jsonl", row.encode(), first=True, last=True)
        if answer == "In 1889.":
            data.import_files(workspace, options, "")
    with pytest.raises(InputError) as refused:
        data.import_files(workspace, options, "")
    assert 'a system "with --replace"' in explain(refused.value)
    assert explain(refused.value).endswith('by ticking "Replace".')
