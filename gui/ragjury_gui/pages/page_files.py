"""The files that the forms of a page are given, each for a purpose."""

from typing import Any, Literal, get_args

from pydantic import Base64Bytes

from ragjury_gui.workspace import Workspace

Purpose = Literal[
    "passages",
    "few_shot",
    "triples",
    "held_out",
    "labelled",
    "benchmark",
    "replies",
    "corpus",
    "documents",
    "questions",
]

_MOST_NAMED = 5
_MANY = ("passages", "corpus", "documents")


def listing(workspace: Workspace) -> dict[str, Any]:
    held = {purpose: workspace.form_uploads.get(purpose) for purpose in get_args(Purpose)}
    names = {
        purpose: [file.name for file in uploads.files()] if uploads else []
        for purpose, uploads in held.items()
    }
    recoded = {
        purpose: [f for f in uploads.files() if f.encoding] for purpose, uploads in held.items() if uploads
    }
    return {
        purpose: {"names": own[:_MOST_NAMED], "total": len(own), "recoded": recoded.get(purpose, [])}
        for purpose, own in names.items()
    }


def receive_page_file(
    workspace: Workspace, purpose: Purpose, name: str, data: Base64Bytes, first: bool, last: bool
) -> None:
    """Documents can come in many files. For any other purpose, a file takes the place of the last."""
    if first and purpose not in _MANY:
        remove_page_files(workspace, purpose)
    workspace.form_uploads[purpose].receive(name, data, first, last)


def choose_page_encoding(workspace: Workspace, purpose: Purpose, name: str, encoding: str) -> None:
    workspace.require_idle()
    workspace.form_uploads[purpose].choose_encoding(name, encoding)


def taken_names(workspace: Workspace, purpose: Purpose, names: list[str]) -> list[str]:
    """Those under which a file is already held, which a new one would replace."""
    held = {file.name for file in workspace.form_uploads[purpose].files()}
    return [name for name in names if name in held]


def remove_page_files(workspace: Workspace, purpose: Purpose) -> None:
    workspace.require_idle()
    uploads = workspace.form_uploads[purpose]
    uploads.remove([file.name for file in uploads.files()])


FUNCTIONS = (receive_page_file, choose_page_encoding, taken_names, remove_page_files)
