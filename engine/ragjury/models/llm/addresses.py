"""Where an endpoint is, and which key it may be sent.

A spec is stored in a project, which may come from someone else. So the spec never chooses a key: the
environment ties each key to one scheme, host and port.
"""

import os
import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from ragjury.models.llm.services import HOSTED, LlmService
from ragjury.records import ModelError

OPENAI_KEY = HOSTED["openai"].key_variable

_OLLAMA_PORT = 11434
_OUR_KEY = re.compile(r"RAGJURY_API_KEY(_\w+)?")
_URL_PART = re.compile(r"@(?=https?://)", re.IGNORECASE)
_PLAIN_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?(?:/[\w./~%+-]*)?", re.I | re.ASCII)
_API_VERSION = re.compile(r"\?api-version=(\d{4}-\d\d-\d\d(-preview)?|preview|latest|v1)$")
_LIKE_A_KEY = re.compile(r"(?<![\w-])sk-[\w*.-]{20,}")
# A shorter key is a placeholder such as EMPTY, and may well be a word of a reply.
_SHORTEST_SECRET = 8
_TYPED = "The endpoint's address"
_KEY_ADVICE = "A key belongs in RAGJURY_API_KEY, with the address in RAGJURY_BASE_URL."


@dataclass(frozen=True, slots=True)
class Endpoint:
    """`url` is what /chat/completions follows. Azure's may end in `?api-version=`."""

    model: str
    url: str
    service: str = "openai"

    @property
    def root(self) -> str:
        """Where a local server has the routes of its own."""
        return self.url.partition("?")[0].removesuffix("/v1")

    @property
    def completions(self) -> str:
        base, mark, query = self.url.partition("?")
        return f"{base}/chat/completions{mark}{query}"

    @property
    def is_openai(self) -> bool:
        return _origin(self.url) == _origin(HOSTED["openai"].url)

    @property
    def is_azure(self) -> bool:
        return self.service == "azure" or "?" in self.url

    @property
    def is_loopback(self) -> bool:
        return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(self.url).hostname or ""))

    def key_variable(self) -> str | None:
        """The variable that is tied to this address. A service's own is returned even if it is not set."""
        for name in sorted(os.environ):
            ours = _OUR_KEY.fullmatch(name)
            if ours and _variable(name) and self._is_at(f"RAGJURY_BASE_URL{ours[1] or ''}"):
                return name
        tied = [
            (not _variable(service.key_variable), name != self.service, service.key_variable)
            for name, service in HOSTED.items()
            if service == self._host() or self._is_at(service.url_variable)
        ]
        return min(tied)[2] if tied else None

    def key_advice(self) -> str:
        """What to do when the server wants another key."""
        if variable := self.key_variable():
            if _variable(variable):
                return f"Check the key in {variable}, and that it may use this model."
            return f"No key was sent. Set {variable}."
        key, address = "RAGJURY_API_KEY", "RAGJURY_BASE_URL"
        if self.is_azure:
            key, address = HOSTED["azure"].key_variable, HOSTED["azure"].url_variable
        return f"No key was sent. Set {key} to its key, and {address} to {self.url.partition('?')[0]}."

    def key(self) -> str:
        variable = self.key_variable()
        key = _variable(variable) if variable else ""
        if not key and (host := self._host()):
            raise ModelError(f"{self.model} is at {host.title}, which needs a key. Set {host.key_variable}.")
        if not re.fullmatch(r"[ -~]*", key):
            raise ModelError(f"{variable} holds a line break or a character that no key has. Set it again.")
        return key

    def _is_at(self, variable: str) -> bool:
        return _origin(_variable(variable)) == _origin(self.url)

    def _host(self) -> LlmService | None:
        return next(
            (own for own in HOSTED.values() if own.url and _origin(own.url) == _origin(self.url)), None
        )


def find_endpoint(service: str, spec: str) -> Endpoint:
    """Read `MODEL` or `MODEL@BASE_URL`. No message repeats the spec, which may hold a secret."""
    if holds_key(spec):
        raise ModelError(f"The judge's name holds a key, and would be stored with it. {_KEY_ADVICE}")
    model, *url = split_address(spec)
    if not model or "://" in model or not model.isprintable() or (not url and "@" in model[1:]):
        raise ModelError(
            f"Name the model as {service}:MODEL, or as {service}:MODEL@BASE_URL with an address that "
            f"starts with http:// or https://, such as {service}:my-model@http://localhost:8000/v1."
        )
    if service == "ollama":
        given, what = (url[0], _TYPED) if url else (_ollama_url(), "OLLAMA_HOST")
        return Endpoint(model, _base_url(given, what, "/v1"), service)
    own = HOSTED[service]
    given, what = (url[0], _TYPED) if url else (_variable(own.url_variable) or own.url, own.url_variable)
    if not given:
        raise ModelError(
            f"Set {what} to the address of your resource, such as https://NAME.openai.azure.com, and "
            f"{own.key_variable} to its key."
        )
    # OpenAI's own client adds nothing to its variable, and Anthropic's always adds the version.
    address = _base_url(given, what, "" if what == "OPENAI_BASE_URL" else own.path)
    if what == "ANTHROPIC_BASE_URL" and not address.endswith(own.path):
        address += own.path
    return Endpoint(model, _azure_url(address, model) if service == "azure" else address, service)


def split_address(name: str) -> list[str]:
    """`MODEL@BASE_URL` as its two parts, and any other name as one."""
    return [part.strip() for part in _URL_PART.split(name, maxsplit=1)]


def is_key_variable(name: str) -> bool:
    return bool(_OUR_KEY.fullmatch(name)) or any(name == own.key_variable for own in HOSTED.values())


def holds_key(text: str) -> bool:
    """Say whether a name or an address has a key in it. A placeholder such as lm-studio is none."""
    secrets = (key for key in _keys() if len(key) >= _SHORTEST_SECRET)
    real = (key for key in secrets if len(key) >= 2 * _SHORTEST_SECRET or re.search(r"\d", key))
    return any(key in text for key in real) or bool(_LIKE_A_KEY.search(text))


def hide_keys(text: str, complaint: bool = False) -> str:
    """Blot out every key of the environment; in a `complaint`, even a short one and any lookalike."""
    for key in _keys():
        if len(key) >= _SHORTEST_SECRET:
            text = text.replace(key, "[key]")
        elif complaint:
            text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", text)
    return _LIKE_A_KEY.sub("[key]", text) if complaint else text


def _keys() -> list[str]:
    return sorted(filter(None, map(_variable, filter(is_key_variable, os.environ))), key=len, reverse=True)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _base_url(url: str, what: str, usual_path: str) -> str:
    if re.search(r"[@?#;]", _API_VERSION.sub("", url)) or holds_key(url):
        raise ModelError(
            f"{what} must not hold a user name, a password, a key or any query but Azure's api-version, "
            f"since it is stored and shown. {_KEY_ADVICE}"
        )
    if not _origin(url):
        raise ModelError(f"{what} is not a URL such as http://localhost:8000/v1.")
    parts = urlsplit(url)
    path = (parts.path.rstrip("/") or usual_path).removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}{'?' * bool(parts.query)}{parts.query}"


def _azure_url(url: str, deployment: str) -> str:
    """A dated API version is served under a deployment's path only, and /openai/v1 needs none."""
    base, _, query = url.partition("?")
    resource = re.sub(r"/openai(/v1)?(/responses)?$|/openai/deployments/[^/]+$", "", base)
    if resource == base:
        return url
    if not re.search(r"=\d", query):
        return f"{resource}/openai/v1"
    if "/openai/deployments/" not in base:
        base = f"{resource}/openai/deployments/{quote(deployment, safe='')}"
    return f"{base}?{query}"


def _ollama_url() -> str:
    """OLLAMA_HOST may leave out the scheme and the port, and may be the address that the server binds."""
    host = _variable("OLLAMA_HOST").rstrip("/") or "127.0.0.1"
    if "://" not in host:
        host = f"http://{host}" if re.search(r":\d+(/|$)", host) else f"http://{host}:{_OLLAMA_PORT}"
    return re.sub(r"://(0\.0\.0\.0|\[::\])?(?=:\d|$)", "://127.0.0.1", host)


def _origin(url: str) -> tuple[str, str, int] | None:
    if not _PLAIN_URL.fullmatch(_API_VERSION.sub("", url)):
        return None
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
