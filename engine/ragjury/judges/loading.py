"""Turns the value of `--judge` into a judge, a chat model or a decomposer."""

from collections.abc import Callable

from ragjury.claims.llm_decomposer import LlmDecomposer
from ragjury.judges import pinned_models
from ragjury.judges.base import DelegatingJudge, ModelJudge, UsersJudge
from ragjury.judges.classifier import ClassifierJudge
from ragjury.judges.default import DefaultJudge
from ragjury.judges.llm.cascade import Cascade
from ragjury.judges.llm.judge import LlmJudge
from ragjury.judges.protocol import Judge, TextJudge
from ragjury.judges.trained.adapted import load_adapted
from ragjury.judges.trained.fine_tuned import load_trained
from ragjury.models import Embedder, PairClassifier, find_checkpoint, understand_labels
from ragjury.models.llm.addresses import find_endpoint
from ragjury.models.llm.chat import Chat
from ragjury.models.llm.endpoint import EndpointChat
from ragjury.models.llm.local_chat import LocalChat
from ragjury.models.llm.services import HOSTED
from ragjury.models.spec import ModelSpec
from ragjury.models.support.support_model import SupportModel
from ragjury.records import ModelError

DEFAULT_JUDGE = "default"
Load = Callable[[str], Judge]

# Each is in the signature of stored verdicts. See `Chat.context`.
_CONTEXTS = dict.fromkeys(HOSTED, 8000) | {"ollama": 3000, "chat": 8000}
_LLM_SPECS = (
    "openai:MODEL, openai:MODEL@BASE_URL, azure:DEPLOYMENT, anthropic:MODEL, gemini:MODEL, ollama:MODEL "
    "or chat:NAME_OR_FOLDER"
)


def _load_default(spec: str, _: Load) -> Judge | None:
    if spec != DEFAULT_JUDGE:
        return None
    english = SupportModel(pinned_models.ENGLISH, pinned_models.ADAPTERS / "english.safetensors")
    multilingual = SupportModel(
        pinned_models.MULTILINGUAL, pinned_models.ADAPTERS / "multilingual.safetensors"
    )
    return DefaultJudge(english, multilingual, Embedder(pinned_models.EMBEDDER))


def _load_llm(spec: str, load: Load) -> Judge | None:
    if not (named := ModelSpec.parse(spec)).is_llm:
        return None
    llm = LlmJudge(load_chat(spec))
    return Cascade(load(DEFAULT_JUDGE), llm) if named.cascade else llm


# Each is given a spec, and `load_judge` for any judge underneath. It returns None for a spec of another sort.
LOADERS: list[Callable[[str, Load], Judge | None]] = [
    _load_default,
    _load_llm,
    load_adapted,
    load_trained,
]


def load_judge(spec: str | TextJudge | None = None) -> Judge:
    """Return the judge of the first of `LOADERS` that knows the spec, or else the classifier of that name.

    No model is loaded yet. Raises `ModelError` for a model that cannot be found or is not a judge.
    """
    if not (spec is None or isinstance(spec, str)):
        return spec if isinstance(spec, ModelJudge | DelegatingJudge) else UsersJudge(spec)
    name = spec or DEFAULT_JUDGE
    for loader in LOADERS:
        if judge := loader(name, load_judge):
            return judge
    # The errors below repeat the name, and this one may hold a secret.
    if ModelSpec.parse(name).may_hold_secret:
        raise ModelError(f"That is not the name of a judge. Name an LLM as {_LLM_SPECS}.")
    checkpoint = find_checkpoint(name)
    understand_labels(checkpoint.name, checkpoint.config())
    return ClassifierJudge(PairClassifier(checkpoint), Embedder(pinned_models.EMBEDDER))


def load_chat(spec: str) -> Chat:
    """Return the chat model of an LLM judge or a cascade. Nothing is sent, and no weights are loaded."""
    named = ModelSpec.parse(spec)
    if not named.service or (named.is_local_chat and (not named.name or named.may_hold_secret)):
        raise ModelError(f"Name an LLM as {_LLM_SPECS}.")
    if named.is_local_chat:
        return LocalChat(find_checkpoint(named.name), _CONTEXTS[named.service])
    return EndpointChat(find_endpoint(named.service, named.name), _CONTEXTS[named.service])


def load_decomposer(spec: str) -> LlmDecomposer:
    """Return the chat model that `load_chat` would, as a decomposer."""
    return LlmDecomposer(load_chat(spec))
