"""The one way in from a page's script to Python."""

import inspect
import logging
from collections.abc import Callable
from typing import Any, cast

import gradio as gr
from pydantic import SkipValidation, ValidationError, validate_call

from ragjury import RagjuryError
from ragjury.jobs.usage import RunEstimate
from ragjury.records.remedies import worded_by
from ragjury_gui.background_task import Task
from ragjury_gui.sign_in import USER
from ragjury_gui.wording import PAGE_WORDING, explain
from ragjury_gui.workspace import Busy, Workspace

logger = logging.getLogger(__name__)

Reply = dict[str, Any]

_checked = validate_call(config={"arbitrary_types_allowed": True})


def expose(
    function: Callable[..., object], workspace: Workspace, for_annotators: bool
) -> Callable[..., Reply]:
    """Make `function(workspace, **arguments)` a server function, its arguments checked by their types.

    Gradio turns an exception into `undefined`, so the reply always holds a `value` or an `error`.
    A page that was loaded for another project is told that it is `stale`, and its call is not made.
    A function that returns a `Task` takes two more arguments: see `_estimate_or_start`.
    """
    checked, signature = _checked(function), inspect.signature(function)
    wants_user, makes_a_task = "user" in signature.parameters, signature.return_annotation is Task

    @worded_by(PAGE_WORDING)
    def call(message: dict[str, Any], request: gr.Request) -> Reply:
        user = request.scope[USER]
        if not (user.owner or for_annotators):
            return {"error": "Only the project's owner can do that."}
        try:
            if message.get("project", workspace.token) != workspace.token:
                return {"stale": True}
            arguments = {**message.get("arguments", {}), **({"user": user} if wants_user else {})}
            if not makes_a_task:
                return {"value": checked(workspace, **arguments)}
            asked = {key: arguments.pop(key) for key in ("estimate", "shown") if key in arguments}
            task = cast(Task, checked(workspace, **arguments))
            return {"value": _estimate_or_start(workspace, task, **asked)}
        except ValidationError as error:
            first = error.errors()[0]
            name = first["loc"][0] if first["loc"] else "the arguments"
            return {"error": f'The value of "{name}" cannot be used. {first["msg"]}.'}
        except Exception as error:
            if not isinstance(error, RagjuryError):
                logger.exception("%s failed on %s", function.__name__, request.headers.get("referer"))
            return {"error": explain(error)} | ({"busy": True} if isinstance(error, Busy) else {})

    call.__name__ = function.__name__
    return call


@_checked
def _estimate_or_start(
    workspace: Workspace, task: SkipValidation[Task], estimate: bool = False, shown: tuple[str, ...] = ()
) -> RunEstimate | None:
    """A page first asks for the `estimate`, and starts the task once it has `shown` the addresses in that."""
    if estimate:
        return task.estimate() if task.estimate else None
    workspace.start(task, shown)
    return None
