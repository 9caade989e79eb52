"""Label Studio's exports: JSON, with a task a row, and JSON-MIN and CSV, with an annotation a row."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field

from ragjury.formats.files import FileEntry
from ragjury.formats.validation import Id, Row, Text, field_name, validate
from ragjury.records import InputError
from ragjury.records.remedies import Remedy

HOLDER = "Label Studio"
# The names of the two controls in the labelling configuration.
LABEL, NOTE = "label", "note"
_TASK_KEYS = {"annotations", "completions", "predictions", "drafts"}
_ROW_KEYS = {"annotation_id", "lead_time"}
_NO_CHECK = 'annotations of tasks with no "check_id"'


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is no time that a calendar has.") from None


def _person(value: Any) -> Any:
    return value.get("email") or value.get("id") or "" if isinstance(value, dict) else value


_Time = Annotated[datetime, AfterValidator(_in_utc)]


class TaskData(Row):
    """`holder` is who the check is kept for, and `after` names the checks that come just before it."""

    check_id: Id = ""
    claim: Text = ""
    holder: Id = ""
    after: Id = ""


class _Value(Row):
    choices: list[Text] | None = None
    text: list[Text] = Field(default_factory=list)


class _Result(Row):
    from_name: Id = ""
    type: Id = ""
    value: dict[str, Any] = Field(default_factory=dict)


class _Stamps(Row):
    id: Id = Field("", validation_alias=AliasChoices("annotation_id", "id"))
    person: Annotated[Id, BeforeValidator(_person)] = Field(
        "", validation_alias=AliasChoices("completed_by", "annotator")
    )
    lead_time: float | None = None
    created_at: _Time | None = None
    updated_at: _Time | None = None


class _Annotation(_Stamps):
    result: list[_Result] = Field(default_factory=list)
    was_cancelled: bool = Field(False, validation_alias=AliasChoices("was_cancelled", "skipped"))
    parent_prediction: Any = None


class _Task(Row):
    data: TaskData = Field(default_factory=TaskData)
    annotations: list[_Annotation] = Field(
        default_factory=list, validation_alias=AliasChoices("annotations", "completions")
    )
    drafts: list[Any] = Field(default_factory=list)
    predictions: list[Any] = Field(default_factory=list)


@dataclass(frozen=True)
class Annotation:
    """What a person submitted for a task. A `choice` of None is a skip.

    `identity` stays the same when they update it, and `updated` says when they last did.
    """

    entry: FileEntry
    task: TaskData
    annotator: str
    choice: str | None
    note: str
    seconds: float | None
    identity: tuple[str, str]
    updated: datetime | None


def is_export(keys: Collection[str]) -> bool:
    return ("data" in keys and (len(keys) == 1 or not _TASK_KEYS.isdisjoint(keys))) or set(keys) >= _ROW_KEYS


def read_export(entries: Sequence[FileEntry], notes: list[str]) -> list[Annotation]:
    path = entries[0].path
    others: Counter[str] = Counter()
    tasks = [(_from_task if "data" in entry.value else _from_row)(entry, others) for entry in entries]
    if not any(task.check_id for task, _ in tasks):
        raise InputError(
            f'{path}: this is a Label Studio export, but its tasks have no "check_id", so nothing says '
            f"which checks they are about. Make the tasks with {Remedy.MAKE_TASKS}, and label those."
        )
    found = [annotation for _, own in tasks for annotation in own]
    counts = ", ".join(f"{what}: {count}" for what, count in others.items() if count)
    if not found:
        raise InputError(
            f"{path}: none of these Label Studio tasks has a person's submitted label"
            f"{f' ({counts})' if counts else ''}. Label them there, and import the project's export as JSON."
        )
    if counts:
        notes.append(f"{path.name}: only what people submitted counts. Left out were {counts}.")
    return found


def _from_task(entry: FileEntry, others: Counter[str]) -> tuple[TaskData, list[Annotation]]:
    task = validate(_Task, entry)
    others.update(drafts=len(task.drafts), predictions=len(task.predictions))
    found = []
    for one in task.annotations if task.data.check_id else ():
        # Label Studio can copy predictions into annotations wholesale, in the name of whoever asks.
        if one.parent_prediction is not None and not one.lead_time:
            others["annotations copied from predictions"] += 1
        elif one.was_cancelled:
            found.append(_annotation(entry, task.data, one, None, ""))
        elif choices := [c for value in _values(entry, one, "choices", LABEL) for c in value.choices or ()]:
            note = "\n".join(text for value in _values(entry, one, "textarea", NOTE) for text in value.text)
            found.append(_annotation(entry, task.data, one, _only(entry, choices), note))
        else:
            others["annotations with no choice"] += 1
    others[_NO_CHECK] += 0 if task.data.check_id else len(task.annotations)
    return task.data, found


def _values(entry: FileEntry, annotation: _Annotation, type: str, name: str) -> Iterator[_Value]:
    """What the control of this name holds or, if it was renamed, what those of its type do."""
    typed = [result for result in annotation.result if result.type.lower() == type]
    for result in [result for result in typed if result.from_name == name] or typed:
        yield validate(_Value, entry, result.value)


def _from_row(entry: FileEntry, others: Counter[str]) -> tuple[TaskData, list[Annotation]]:
    """These rows leave out skips, drafts and predictions, and hide where an annotation came from."""
    cells = {field_name(key): value for key, value in entry.value.items() if value not in ("", None)}
    row = replace(entry, value=cells)
    task, stamps = validate(TaskData, row), validate(_Stamps, row)
    if "annotation_id" not in cells:
        return task, []
    choices = _cell(row, LABEL, "choices").choices
    if not task.check_id:
        others[_NO_CHECK] += 1
    elif not choices:
        others["annotations with no choice"] += 1
    elif stamps.lead_time is None:
        others["annotations with no lead time, as copies of predictions are"] += 1
    else:
        note = "\n".join(_cell(row, NOTE, "text").text)
        return task, [_annotation(entry, task, stamps, _only(entry, choices), note)]
    return task, []


def _cell(row: FileEntry, name: str, key: str) -> _Value:
    """One value stands as it is. Several are an object, which a CSV cell holds as JSON."""
    value = row.value.get(name)
    if isinstance(value, str) and value.startswith(f'{{"{key}":'):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            value = {key: [value]}
    whole = value if isinstance(value, dict) else {key: [] if value is None else [value]}
    return validate(_Value, row, whole)


def _only(entry: FileEntry, choices: Sequence[str]) -> str:
    if len(set(choices)) > 1:
        named = ", ".join(f'"{choice}"' for choice in choices)
        raise entry.error(f"an annotation has several choices ({named}). Keep one, and export again.")
    return choices[0]


def _annotation(
    entry: FileEntry, task: TaskData, stamps: _Stamps, choice: str | None, note: str
) -> Annotation:
    person, holder = stamps.person, (task.holder or HOLDER)[:60]
    # A number means someone only within one Label Studio, which the holder stands for.
    annotator = f"{holder} user {person}" if person.isdecimal() else person or holder
    identity = (stamps.id or person, stamps.created_at.isoformat() if stamps.created_at else "")
    updated = stamps.updated_at or stamps.created_at
    return Annotation(entry, task, annotator, choice, note, stamps.lead_time, identity, updated)
