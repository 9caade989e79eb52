"""Asks a Python function. Only the command line and the API lead here: no page and no project's file."""

import asyncio
import dataclasses
import importlib
import inspect
import runpy
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import reduce
from pathlib import Path
from typing import Any

from ragjury.formats.queries import Query
from ragjury.formats.tables.size_limits import DEEPEST, plain
from ragjury.live.systems.definitions import Function
from ragjury.live.systems.protocol import AskFailure, Listener, SystemResponse
from ragjury.models.llm import chat_completions
from ragjury.records import InputError, Watcher
from ragjury.records.remedies import Remedy, StoredRemedy


class FunctionTarget:
    # Nothing says that the user's code can be called from several threads.
    workers = 1

    def __init__(self, definition: Function) -> None:
        self._shape = definition.shape()
        self.paths = self._shape.paths
        own = definition.function
        self._function = _imported(own) if isinstance(own, str) else own
        self._takes_history = "history" in _parameters(self._function)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = threading.Lock()

    def prepare(self, watch: Watcher) -> tuple[str, ...]:
        return ()

    def ask(self, query: Query, timeout: float, listen: Listener | None = None) -> SystemResponse:
        """A call that stalls cannot be stopped. It is left behind, and its result is dropped."""
        result: Future[Any] = Future()
        threading.Thread(target=self._call, args=(query, result), daemon=True).start()
        if not wait([result], timeout).done:
            raise AskFailure(
                "timeout", f"It did not return within {timeout:g} s. {StoredRemedy.WAIT_LONGER}."
            )
        if error := result.exception():
            said = chat_completions.read_complaint(str(error))
            raise AskFailure("error", f"It raised {type(error).__name__}{said and ': '}{said}", passing=True)
        return self._shape.read(result.result())

    def _call(self, query: Query, result: Future[Any]) -> None:
        turns = [{"role": role, "content": text} for role, text in query.turns]
        try:
            value = self._function(query.query, **({"history": turns} if self._takes_history else {}))
            if inspect.iscoroutine(value):
                value = asyncio.run_coroutine_threadsafe(value, self._running_loop()).result()
            if type(value) is tuple and len(value) == 2:
                value = {"answer": value[0], "sources": value[1]}
            result.set_result(
                [plain(_data(event)) for event in (value if inspect.isgenerator(value) else [value])]
            )
        except BaseException as error:
            result.set_exception(error)

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        """All calls share one loop, since an asynchronous client belongs to the loop that first used it."""
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
            return self._loop


def _imported(spec: str) -> Callable[..., Any]:
    """The module is a name that Python finds from the current folder, or the path of a .py file."""
    module, _, name = spec.rpartition(":")
    if not (module and name):
        raise InputError(
            f'{Remedy.FUNCTION} takes a module and a function, such as my_app.rag:answer, not "{spec}".'
        )
    folder = str((Path(module).parent if module.endswith(".py") else Path()).resolve())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        members = runpy.run_path(module) if module.endswith(".py") else vars(importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{module} cannot be imported: {type(error).__name__}: {error}") from None
    first, *rest = name.split(".")
    function = reduce(lambda owner, member: getattr(owner, member, None), rest, members.get(first))
    if not callable(function):
        raise InputError(f'{module} has no function "{name}". Check the name.')
    return function


def _parameters(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return []


def _data(value: Any, depth: int = 0) -> Any:
    """Dataclasses and named tuples as objects. `plain` sees to pydantic's."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    value = value._asdict() if hasattr(value, "_asdict") else value
    if isinstance(value, dict) and depth < DEEPEST:
        return {key: _data(member, depth + 1) for key, member in value.items()}
    return (
        [_data(item, depth + 1) for item in value]
        if isinstance(value, list | tuple) and depth < DEEPEST
        else value
    )
