"""The one way in from a page's script to Python."""

import inspect
import logging
from collections.abc import Callable
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call

from ragjury import RagjuryError
from ragjury_gui.sign_in import USER
from ragjury_gui.wording import explain
from ragjury_gui.workspace import Busy, Workspace

logger = logging.getLogger(__name__)

Reply = dict[str, Any]


def expose(
    function: Callable[..., object], workspace: Workspace, for_annotators: bool
) -> Callable[..., Reply]:
    """Make `function(workspace, **arguments)` a server function, its arguments checked by their types.

    Gradio turns an exception into `undefined`, so the reply always holds a `value` or an `error`.
    A page that was loaded for another project is told that it is `stale`, and its call is not made.
    """
    checked = validate_call(config={"arbitrary_types_allowed": True})(function)
    wants_user = "user" in inspect.signature(function).parameters

    def call(message: dict[str, Any], request: gr.Request) -> Reply:
        user = request.scope[USER]
        if not (user.owner or for_annotators):
            return {"error": "Only the project's owner can do that."}
        try:
            if message.get("project", workspace.token) != workspace.token:
                return {"stale": True}
            arguments = {**message.get("arguments", {}), **({"user": user} if wants_user else {})}
            return {"value": checked(workspace, **arguments)}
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
