"""The examples in the docs run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from ragjury import verify
from ragjury.project import METRICS, running, standalone

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_examples_run_on_the_example_files(tmp_path, monkeypatch, capsys, judge):
    monkeypatch.chdir(tmp_path)
    for module in (running, standalone):
        monkeypatch.setattr(module, "load_judge", lambda spec: judge)
    answers, claims = blocks("docs/formats.md", "json")
    Path("answers.jsonl").write_text(answers)
    Path("claims.jsonl").write_text(claims)
    for code in blocks("docs/api.md", "python"):
        exec(code, {})
    assert "baseline info_f1" in capsys.readouterr().out
    assert verify("claims.jsonl").agreement.labels == 1


def test_every_metric_is_documented():
    text = (ROOT / "docs" / "metrics.md").read_text(encoding="utf-8")
    assert [name for name in METRICS if f"`{name.removesuffix('_pooled')}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
