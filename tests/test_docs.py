"""The docs' generated lists are current, their example files are read, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from docs import generate
from ragjury import Project, verify

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_FOLDERS = ("engine", "gui", "benchmarks", "judge_training", "tests")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def exists(folder, target):
    """Whether the file is there and, if the target names a heading, has it."""
    name, _, anchor = target.partition("#")
    file = folder / name
    if not anchor or not file.exists():
        return file.exists()
    headings = re.findall(r"^#+ (.*)", prose(file), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", generate.PAGES, ids=lambda page: page.name)
def test_generated_lists_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert generate.REGION.search(text), f"{page.name} has lost the marks around its generated lists."
    assert text == generate.regenerated(page), f"{page.name} is stale. Run: python docs/generate.py"


def test_the_example_files_are_read(tmp_path, judge):
    answers, claims = tmp_path / "answers.jsonl", tmp_path / "claims.jsonl"
    for file, example in zip((answers, claims), blocks("docs/formats.md", "json"), strict=True):
        file.write_text(example)
    project = Project(tmp_path / "project")
    project.import_files(answers)
    assert {score.system for score in project.score("info_f1", judge=judge).systems} == {"baseline"}
    assert verify(claims, judge=judge).agreement.labels == 1


@pytest.mark.parametrize(
    "page",
    [*sorted(ROOT.glob("*.md")), *PAGES[1:], *ROOT.glob("engine/**/*.md"), *ROOT.glob("assets/**/*.md")],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", re.sub(r"`[^`\n]*`", "", prose(page)))
    targets = [page.name + link if link.startswith("#") else link for link in links]
    assert [target for target in targets if not exists(page.parent, target)] == []


def test_the_pages_that_the_code_names_exist():
    files = [file for folder in CODE_FOLDERS for file in (ROOT / folder).rglob("*.py")]
    # The benchmarks unpack earlier versions into their cache.
    files = [file for file in files if not file.is_relative_to(ROOT / "benchmarks" / ".cache")]
    named = [
        (file.name, page)
        for file in [*files, ROOT / "launch.py", ROOT / "pyproject.toml"]
        for page in re.findall(r"(?<![\w/])docs/[a-z-]+\.md", file.read_text(encoding="utf-8"))
    ]
    assert [(file, page) for file, page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_the_files_that_a_newcomer_is_sent_to_exist(page):
    named = set(re.findall(r"`([\w./-]*/(?:[\w-]+\.(?:py|js))?)`", prose(ROOT / page)))
    assert len(named) > 20
    assert [
        n for n in named if not any((root / n).exists() for root in (ROOT, ROOT / "engine/ragjury"))
    ] == []
