"""A sheet written out as a user would have it: a table, records or prose."""

import csv
import html
import io
import json
import re
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import Any

from judge_training.generated.language import ENGLISH
from judge_training.generated.sentences import Wording
from judge_training.generated.sheet import Cell, Field, Sheet
from judge_training.generated.spelling import bare, spell, unit_name
from judge_training.generated.template import fill


@dataclass(frozen=True)
class Page:
    """The sources, and for each cell the pieces of them that give it."""

    sources: list[str]
    bearing: dict[Cell, tuple[str, ...]]


def table(rng: Random, sheet: Sheet) -> Page:
    language = sheet.voices.source
    words = language["domains"][sheet.domain]
    caption = fill(rng, words["caption"], o=sheet.owner)
    large = next((field for field in sheet.fields if field.unit == "¤¤"), None)
    # A caption's scale would also seem to hold for the table's other numbers without a unit of their own.
    in_caption = all(field.unit in ("¤¤", "%") or field.kind != "number" for field in sheet.fields)
    if large and in_caption:
        caption += f" ({unit_name(language, sheet, large)})"
    elif not sheet.is_series and rng.random() < 0.25:
        caption = ""
    headings, cells = _cells(rng, sheet, scale_given=in_caption)
    rows = sheet.rows[::-1] if rng.random() < 0.5 else sheet.rows
    grid = [[fill(rng, words["heading"]), *headings.values()]]
    grid += [[row, *(cells[row, key] for key in headings)] for row in rows]
    transposed = len(rows) <= 5 and rng.random() < (0.8 if sheet.is_series else 0.4)
    if transposed:
        grid = [list(line) for line in zip(*grid, strict=True)]
        grid[0][0] = rng.choice(["", language["corner"]])
    write = rng.choices([_markdown, _html, _csv, _aligned], [6, 1.5, 1.2, 1.3])[0]
    text, lines = write(rng, grid, caption)
    bearing = {
        (row, key): _unique(text, cells[row, key], lines[1 + (column if transposed else index)])
        for index, row in enumerate(rows)
        for column, key in enumerate(headings)
    }
    if rng.random() < 0.3:
        text += "\n\n" + language.say(rng, "filler", e=sheet.owner)
    return Page([text], bearing)


def key_values(rng: Random, sheet: Sheet) -> Page:
    headings, cells = _cells(rng, sheet, scale_given=False)
    title = fill(rng, sheet.voices.source["domains"][sheet.domain]["heading"])
    pattern, joint = rng.choice(
        [("{}: {}", "\n")] * 3
        + [("- {}: {}", "\n"), ("**{}:** {}", "\n"), ("{} = {}", "\n"), ("{}: {}", "; ")]
    )
    lines = {cell: pattern.format(headings[cell[1]], text) for cell, text in cells.items()}
    blocks = {
        row: joint.join([pattern.format(title, row), *(lines[row, key] for key in headings)])
        for row in sheet.rows
    }
    text = "\n\n".join(blocks.values())
    bearing = {cell: _unique(text, cells[cell], lines[cell], blocks[cell[0]]) for cell in cells}
    if sheet.is_series:
        return Page([f"{sheet.owner}\n\n{text}"], bearing)
    return Page(list(blocks.values()) if len(blocks) < 5 and rng.random() < 0.5 else [text], bearing)


def records(rng: Random, sheet: Sheet) -> Page:
    language = sheet.voices.source
    case = rng.choice(["snake", "snake", "camel", "title"])
    title = _key(fill(rng, language["domains"][sheet.domain]["heading"]), case)
    title = "name" if language == ENGLISH and not sheet.is_series and rng.random() < 0.4 else title
    indent = rng.choice([None, 2]) if len(sheet.rows) < 6 else None
    objects: dict[str, dict[str, Any]] = {row: {title: row} for row in sheet.rows}
    pieces: dict[Cell, tuple[str, str]] = {}
    for field in sheet.fields:
        *groups, leaf = field.key.split("/")
        typed, seed = rng.random() < 0.7, rng.random()
        name = leaf if groups else language.heading(sheet.label(rng, language, field))
        key = _key(f"{name} {unit_name(language, sheet, field)}" if typed else name, case)
        for row in sheet.rows:
            value = _json_value(Random(seed), sheet, field, row, typed)
            target = objects[row]
            for group in groups:
                target = target.setdefault(group, {})
            target[key] = value
            pieces[row, field.key] = _dump(value).strip('"'), f"{_dump(key)}: {_dump(value)}"
    blocks = {row: _dump(record, indent) for row, record in objects.items()}
    text = ",\n".join(blocks.values()) if indent else rng.choice([",\n", ", "]).join(blocks.values())
    bearing = {cell: _unique(text, *found, blocks[cell[0]]) for cell, found in pieces.items()}
    if sheet.is_series:
        return Page([f'{{"company": {_dump(sheet.owner)}, "data": [{text}]}}'], bearing)
    if len(blocks) == 1 or (len(blocks) < 5 and rng.random() < 0.3):
        return Page(list(blocks.values()), bearing)
    wrapper = rng.choice(["", "", "results", "items", "data"])
    return Page([f'{{"{wrapper}": [{text}]}}' if wrapper else f"[{text}]"], bearing)


def prose(rng: Random, sheet: Sheet, questions: bool = False) -> Page:
    """A paragraph for each row. Its later sentences may leave the subject to the first."""
    language = sheet.voices.source
    paragraphs, bearing = [], {}
    for row in sheet.rows:
        sentences: list[str] = []
        for field in rng.sample(sheet.fields, len(sheet.fields)):
            if (value := sheet.values[row, field.key]) is None:
                continue
            form = "question" if questions else "follow" if sentences and rng.random() < 0.5 else "plain"
            sentence = Wording(sheet, language, rng.random(), form).state(row, field, value)
            naming = [] if row in sentence else [text for text in sentences if row in text][-1:]
            bearing[row, field.key] = (*naming, sentence)
            sentences.append(sentence)
        if rng.random() < 0.3:
            sentences.append(language.say(rng, "filler", e=sheet.owner))
        paragraphs.append(("\n" if questions else language["space"]).join(sentences))
    if sheet.is_series:
        paragraphs = [f"{sheet.owner}\n\n" + "\n\n".join(paragraphs)]
    paragraphs = list(filter(None, paragraphs))
    return Page(paragraphs if rng.random() < 0.6 else ["\n\n".join(paragraphs)], bearing)


def _cells(rng: Random, sheet: Sheet, scale_given: bool) -> tuple[dict[str, str], dict[Cell, str]]:
    language, grouped = sheet.voices.source, rng.random() < 0.75
    marks = rng.choice([language["yes_no"], language["yes_no"], ["✓", "✗"]])
    headings, cells = {}, {}
    for field in sheet.fields:
        heading, seed = language.heading(sheet.label(rng, language, field)), rng.random()
        captioned = scale_given and field.unit == "¤¤"
        plain = captioned or (rng.random() < 0.45 and not (scale_given and field.unit == "%"))
        unit = unit_name(language, sheet, field) if plain and not captioned else ""
        headings[field.key] = f"{heading} ({unit})" if unit else heading
        for row in sheet.rows:
            value = sheet.values[row, field.key]
            if isinstance(value, bool):
                cells[row, field.key] = marks[not value]
            elif plain or field.kind == "hours" or (field.kind == "number" and not field.unit):
                cells[row, field.key] = bare(language, sheet, field, value, grouped)
            else:
                cells[row, field.key] = spell(Random(seed), language, sheet, field, value)
    return headings, cells


def _unique(text: str, *pieces: str) -> tuple[str, ...]:
    """The first of the pieces that occurs only once, or else the last."""
    return (next((piece for piece in pieces if text.count(piece) == 1), pieces[-1]),)


def _markdown(rng: Random, grid: list[list[str]], caption: str) -> tuple[str, list[str]]:
    padded = _pad(grid) if rng.random() < 0.25 else grid
    lines = [f"| {' | '.join(line)} |" for line in padded]
    rule = "|" + rng.choice(["---|", " --- |", ":---|", "------|"]) * len(grid[0])
    title = rng.choice(["{}\n\n", "## {}\n\n", "**{}**\n\n", "{}\n"]).format(caption) if caption else ""
    return title + "\n".join([lines[0], rule, *lines[1:]]), lines


def _html(rng: Random, grid: list[list[str]], caption: str) -> tuple[str, list[str]]:
    tags = ["th"] + ["td"] * (len(grid) - 1)
    lines = [
        "<tr>" + "".join(f"<{tag}>{html.escape(cell, quote=False)}</{tag}>" for cell in line) + "</tr>"
        for tag, line in zip(tags, grid, strict=True)
    ]
    title = [f"<caption>{html.escape(caption, quote=False)}</caption>"] if caption else []
    return rng.choice(["\n", ""]).join(["<table>", *title, *lines, "</table>"]), lines


def _csv(rng: Random, grid: list[list[str]], caption: str) -> tuple[str, list[str]]:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=rng.choice(",,,;\t")).writerows(grid)
    lines = buffer.getvalue().splitlines()
    return (f"{caption}\n\n" if caption else "") + "\n".join(lines), lines


def _aligned(rng: Random, grid: list[list[str]], caption: str) -> tuple[str, list[str]]:
    gap = " " * rng.randint(2, 5)
    lines = [gap.join(line).rstrip() for line in _pad(grid)]
    return (f"{caption}\n" if caption else "") + "\n".join(lines), lines


def _pad(grid: list[list[str]]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in grid]


def _key(label: str, case: str) -> str:
    words = re.sub(r"[-/()'.,]", " ", label.replace("%", "pct")).split()
    if case == "camel":
        return words[0].lower() + "".join(word.capitalize() for word in words[1:])
    return "_".join(words).lower() if case == "snake" else label.strip()


def _json_value(rng: Random, sheet: Sheet, field: Field, row: str, typed: bool) -> object:
    value = sheet.values[row, field.key]
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, Decimal):
        return bare(sheet.voices.source, sheet, field, value, grouped=False)
    if typed or not field.unit:
        return json.loads(bare(ENGLISH, sheet, field, value, grouped=False))
    return spell(rng, sheet.voices.source, sheet, field, value)


def _dump(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
