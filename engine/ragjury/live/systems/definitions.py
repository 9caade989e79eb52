"""What a live system is: a service behind HTTP, the built-in pipeline, or a Python function."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ragjury.imports.document_corpus import CorpusSpec
from ragjury.live.systems.reply_fields import ReplyShape
from ragjury.live.systems.request_template import RequestTemplate
from ragjury.records import InputError, digest
from ragjury.records.remedies import Remedy
from ragjury.retrieval.search import Retriever
from ragjury.store.known_judges import located, portable


@dataclass(frozen=True, kw_only=True)
class _Read:
    """`answer_path` and `sources_path` are JMESPath expressions into a reply; by default they are detected.

    `sources` holds the content of sources that come as ids. [`citation_base`] cites the first source.
    """

    answer_path: str | None = None
    sources_path: str | None = None
    sources: str | None = None
    citation_base: int = 1

    def shape(self) -> ReplyShape:
        if self.citation_base not in (0, 1):
            raise InputError(f"The citation base must be 0 or 1, not {self.citation_base}.")
        return ReplyShape(self.answer_path, self.sources_path)


@dataclass(frozen=True)
class Service(_Read):
    """A system that is asked over HTTP.

    `template` is the JSON to post, with "{question}" where the question goes.

    With "{question}" in the `url` and no template, it is a GET. ${NAME} in any of the three stands for an
    environment variable, which is read at each run and never stored.
    """

    url: str
    template: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    def blueprint(self) -> RequestTemplate:
        return RequestTemplate(self.url, self.template, self.headers)

    @property
    def description(self) -> str:
        return self.url

    @property
    def signature(self) -> str:
        """Mending a secret or a path does not make it another system."""
        plain = {name.lower(): value for name, value in self.headers.items() if "${" not in value}
        return digest("service", self.url, self.template, plain)


@dataclass(frozen=True)
class Function(_Read):
    """A system that is a Python function of the question, given itself or as "module:function"."""

    function: str | Callable[..., Any]

    @property
    def description(self) -> str:
        own = self.function
        return (
            own
            if isinstance(own, str)
            else f"{own.__module__}:{getattr(own, '__name__', type(own).__name__)}"
        )

    @property
    def signature(self) -> str:
        return digest("function", self.description)


@dataclass(frozen=True)
class Pipeline:
    """An LLM that is shown the `k` best snippets of the `documents`, and asked to cite them."""

    model: str
    documents: str
    retriever: str = "bm25"
    k: int = 4
    max_tokens: int = 512

    @property
    def description(self) -> str:
        name = "+".join(Path(path).name for path in str(self.documents).split("+"))
        return f"{self.model} over {name}, {self.retriever}, k = {self.k}"

    @property
    def signature(self) -> str:
        return digest("pipeline", self.model, str(self.documents), self.retriever, self.k, self.max_tokens)


Definition = Service | Pipeline | Function


def checked(definition: Definition) -> Definition:
    """The definition with paths that hold from any folder. It raises for one that could not work."""
    if isinstance(definition, Pipeline):
        if not 1 <= definition.k <= 512 or definition.max_tokens < 1:
            raise InputError(f"{Remedy.K} must be from 1 to 512, {Remedy.ANSWER_TOKENS} 1 or more.")
        Retriever.named(definition.retriever)
        paths = CorpusSpec.parse(str(definition.documents)).paths
        return replace(definition, model=definition.model.strip(), documents="+".join(map(str, paths)))
    definition.shape()
    if definition.sources and not (sources := Path(definition.sources).expanduser().resolve()).exists():
        raise InputError(f"{definition.sources}: no such file or folder. Check {Remedy.SOURCES_FOLDER}.")
    definition = replace(definition, sources=str(sources) if definition.sources else None)
    if isinstance(definition, Service):
        definition = replace(definition, url=definition.url.strip(), headers=dict(definition.headers))
        definition.blueprint()
    return definition


class SavedSetting(NamedTuple):
    """A saved setting that another definition changes, or has `dropped` with nothing in its place."""

    name: str
    value: str
    dropped: bool

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


def displaced(old: Definition, new: Definition) -> tuple[SavedSetting, ...]:
    """What would be lost of `old` if `new` took its place."""
    before, after = _settings(old), _settings(new)
    return tuple(
        SavedSetting(name, value, name not in after)
        for name, value in before.items()
        if after.get(name) != value
    )


def _settings(definition: Definition) -> dict[str, str]:
    """Those that are not the default, by their names in words."""
    own = {
        name.replace("_", " "): str(value)
        for name, value in vars(definition).items()
        if name != "headers" and value != getattr(type(definition), name, None)
    }
    headers = definition.headers if isinstance(definition, Service) else {}
    return own | {f"header {name.lower()}": value for name, value in headers.items()}


def pack(definition: Service | Pipeline, project: Path) -> dict[str, Any]:
    """A function is never stored, so that opening a project can run nobody's code."""
    if isinstance(definition, Service):
        return {"kind": "service"} | asdict(definition)
    return {"kind": "pipeline"} | asdict(
        replace(definition, documents=portable(project, definition.documents))
    )


def unpack(stored: Mapping[str, Any], project: Path) -> Service | Pipeline:
    fields = {key: value for key, value in stored.items() if key != "kind"}
    if stored["kind"] == "service":
        return Service(**fields)
    return replace(Pipeline(**fields), documents=located(project, fields["documents"]))
