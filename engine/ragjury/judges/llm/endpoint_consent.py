"""Where a judge sends text, and whether this user has ever named that address.

A project may come from someone else, so that record is kept outside it. It lies in the cache: if
that is deleted, an address has to be named once more.
"""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ragjury.judges import DEFAULT_JUDGE, load_chat
from ragjury.judges.trained.adapted import FILE_NAME, read_recipe
from ragjury.media import cache
from ragjury.models.llm.addresses import Endpoint, find_endpoint
from ragjury.models.llm.chat import Chat
from ragjury.models.llm.services import HOSTED
from ragjury.models.spec import ModelSpec
from ragjury.records import InputError, ModelError, digest
from ragjury.records.remedies import Remedy


class UsesChat(Protocol):
    """A judge, a decomposer, a writer or a job."""

    @property
    def chat(self) -> Chat | None: ...


@dataclass(frozen=True)
class Destination:
    """The environment `variable` holds the key for this address, if one is tied to it."""

    address: str
    variable: str | None
    has_key: bool
    named: bool

    @classmethod
    def at(cls, endpoint: Endpoint) -> "Destination":
        address, variable = endpoint.url, endpoint.key_variable()
        has_key = bool(variable and os.environ.get(variable, "").strip())
        return cls(address, variable, has_key, _record(address).exists())

    @classmethod
    def typed(cls, address: str, service: str = "openai") -> "Destination":
        """Raise `ModelError` for what is not a base URL."""
        if service != "ollama" and service not in HOSTED:
            raise ModelError(f"There is no service called '{service}'.")
        return cls.at(find_endpoint(service, f"model@{address}"))

    @classmethod
    def of(cls, model: UsesChat) -> "Destination | None":
        """None for a judge or a decomposer that runs on this machine."""
        if not (chat := model.chat) or not chat.endpoint:
            return None
        own = cls.at(chat.endpoint)
        return _Inherited(**vars(own), base=chat.spec_in_file) if chat.spec_in_file else own

    @classmethod
    def in_spec(cls, spec: str) -> "Destination | None":
        """Looks for no model, which could start a download."""
        endpoint = _endpoint(_base(spec))
        return cls.at(endpoint) if endpoint else None

    def allow(self) -> None:
        """Record that the user named it. A cache that cannot be written only means naming it again."""
        with suppress(OSError):
            _record(self.address).parent.mkdir(parents=True, exist_ok=True)
            _record(self.address).write_text(self.address, encoding="utf-8")

    def require_named(self, role: str, spec: str) -> None:
        if not _record(self.address).exists():
            raise InputError(
                f"This project's {role} sends text to {self.address}, which you have not named on this "
                "machine. Nothing was sent. If you trust that address, "
                f"{Remedy.TRUST_MODEL(role=role, spec=shlex.quote(spec))}"
            )


@dataclass(frozen=True)
class _Inherited(Destination):
    """The address of the judge under an adapted one. Whoever names the folder has not named that."""

    base: str

    def allow(self) -> None:
        self.require_named("judge", self.base)

    def require_named(self, role: str, spec: str) -> None:
        if not _record(self.address).exists():
            raise InputError(
                f"The adapted judge sends text to {self.address}, which you have not named on this machine. "
                "Nothing was sent. If you trust that address, name it once: add it on the Judges "
                f"page{Remedy.TRUST_BASE(spec=shlex.quote(self.base))}."
            )


def takes_tokens(spec: str) -> bool:
    """Say whether a spec names an LLM, or a judge that was adapted from one."""
    return ModelSpec.parse(_base(spec)).is_llm


def identity(spec: str) -> object:
    """Equal for specs that name one judge, however its address is typed."""
    with suppress(ModelError):
        if endpoint := _endpoint(spec):
            return ModelSpec.parse(spec).cascade, endpoint.service == "ollama", endpoint.model, endpoint.url
    return spec


def _endpoint(spec: str) -> Endpoint | None:
    named = ModelSpec.parse(spec)
    return load_chat(spec).endpoint if named.is_llm and not named.is_local_chat else None


def _base(spec: str) -> str:
    """A damaged judge sends nothing, and must not keep the others from being listed."""
    with suppress(ModelError):
        if recipe := read_recipe(spec):
            return recipe.base
    return spec


def lasting(spec: str) -> str:
    """The name to load a model by next time: a folder's must hold from any working folder."""
    spec = spec.strip() or DEFAULT_JUDGE
    named = ModelSpec.parse(spec)
    folder = named.name if named.is_local_chat or not named.is_llm else ""
    if folder and spec != DEFAULT_JUDGE and (Path(folder).is_dir() or _is_recipe(Path(folder))):
        return spec.removesuffix(folder) + str(Path(folder).absolute())
    return spec


def _is_recipe(path: Path) -> bool:
    return path.name == FILE_NAME and path.is_file()


def _record(address: str) -> Path:
    return cache.root() / "endpoints" / digest(address)
