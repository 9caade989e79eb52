"""The hosted services, as scripted servers that reply in each one's shapes. No real host is contacted."""

import pytest

from ragjury.judges import load_chat, load_judge
from ragjury.models.llm.addresses import find_endpoint
from ragjury.models.llm.chat import Message, TooLong
from ragjury.records import Check, ModelError, Source
from ragjury.store import known_judges
from tests.servers import Response, error

KEY = "key-4f9a1c7e22d04b6b"
HELLO = [Message("user", "Hi")]
CHECK = Check.support("It is iron.", [Source.from_text("a", "It is iron.")], "any")
DEPLOYMENT = "/openai/deployments/judge/chat/completions?api-version=2024-10-21"
PRESETS = {
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1/chat/completions"),
    "azure": ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", "/openai/v1/chat/completions"),
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "/v1/chat/completions"),
    "gemini": ("GEMINI_API_KEY", "GEMINI_BASE_URL", "/v1beta/openai/chat/completions"),
}
pytestmark = pytest.mark.usefixtures("serve")


@pytest.fixture
def preset(serve, monkeypatch):
    """Give a function that starts a service, and points its variables at it."""

    def start(service, script=None):
        key, address, path = PRESETS[service]
        server = serve(script, paths=[path])
        monkeypatch.setenv(key, f"{KEY}-{service}")
        monkeypatch.setenv(address, server.url if service == "openai" else server.url.removesuffix("/v1"))
        return server

    return start


def google(code, status, message):
    return Response(code, [{"error": {"code": code, "message": message, "status": status}}])


def coded(status, code, message):
    return Response(status, {"error": {"code": code, "message": message, "param": None}})


def test_each_service_gets_its_own_key_and_no_other(preset, serve):
    servers, stranger = {service: preset(service) for service in PRESETS}, serve()
    for service, server in servers.items():
        assert load_judge(f"{service}:judge").judge([CHECK])[0].supported
        load_chat(f"{service}:judge@{stranger.url}").complete(HELLO)
        keys = {name: value for name, value in server.calls[0].headers.items() if KEY in value}
        own = f"{KEY}-{service}"
        assert keys == ({"api-key": own} if service == "azure" else {"authorization": f"Bearer {own}"})
    assert KEY not in str([call.headers for call in stranger.calls])


@pytest.mark.parametrize(
    ("service", "url"),
    [
        ("anthropic", "https://api.anthropic.com/v1"),
        ("gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    ],
)
def test_a_preset_knows_its_address_and_names_its_key(service, url):
    endpoint = find_endpoint(service, "m")
    assert endpoint.url == url
    with pytest.raises(ModelError, match=f"Set {PRESETS[service][0]}"):
        endpoint.key()


@pytest.mark.parametrize(
    ("service", "typed", "path"),
    [
        ("openai", DEPLOYMENT, DEPLOYMENT),
        ("azure", DEPLOYMENT, DEPLOYMENT),
        ("azure", "/openai/deployments/judge?api-version=2024-10-21", DEPLOYMENT),
        ("azure", "/?api-version=2024-10-21", DEPLOYMENT),
        ("azure", "/openai/v1/", "/openai/v1/chat/completions"),
        ("azure", "/", "/openai/v1/chat/completions"),
    ],
)
def test_both_of_azures_addresses_work(serve, monkeypatch, service, typed, path):
    server = serve(paths=[path])
    host = server.url.removesuffix("/v1")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{host}/")
    assert load_judge(f"{service}:judge@{host}{typed}").judge([CHECK])[0].supported
    assert [call.headers["api-key"] for call in server.calls] == [KEY]


def test_azures_key_goes_to_no_other_resource(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    with pytest.raises(ModelError, match="Set AZURE_OPENAI_ENDPOINT"):
        load_chat("azure:judge")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://ours.azure.test")
    assert find_endpoint("azure", "judge@https://theirs.azure.test").key() == ""
    with pytest.raises(ModelError, match="any query but"):
        find_endpoint("azure", "judge@https://ours.azure.test?api-version=2024-10-21&api-key=x")


@pytest.mark.parametrize("thinking", [2500, 9000])
def test_thinking_that_shows_only_in_the_total_is_counted_and_given_room(serve, thinking):
    def script(call):
        if "logprobs" in call.body:
            return google(400, "INVALID_ARGUMENT", 'Unknown name "logprobs": Cannot find field.')
        limit = call.body["max_tokens"]
        spent.append(min(limit, thinking + 40))
        usage = {"prompt_tokens": 300, "total_tokens": 300 + spent[-1]}
        if limit > thinking:
            return call.reply(completion_tokens=40, **usage)
        choice = {"finish_reason": "length", "index": 0, "message": {"role": "assistant"}}
        return Response(200, {"choices": [choice], "usage": usage | {"completion_tokens": 0}})

    spent = []
    judge = load_judge(serve(script).spec)
    assert judge.judge([CHECK])[0].supported
    assert judge.chat.usage.output_tokens == sum(spent)


def test_a_reasoning_model_that_refuses_a_small_limit_gets_a_larger_one(serve):
    def script(call):
        if "max_tokens" in call.body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if call.body["max_completion_tokens"] < 3000:
            return error(
                400,
                "Could not finish the message because max_tokens or model output limit was reached. "
                "Please try again with higher max_tokens.",
            )
        return None

    server = serve(script)
    chat = load_chat(server.spec)
    assert [chat.complete(HELLO, 16).text for _ in range(2)] == ["Hello.", "Hello."]
    assert len(server.calls) == 4


@pytest.mark.parametrize(
    ("service", "response", "raised", "words"),
    [
        ("anthropic", error(400, "prompt is too long: 210000 tokens > 200000 maximum"), TooLong, "too long"),
        ("anthropic", coded(404, "not_found_error", "model: judge"), ModelError, "has no model"),
        ("anthropic", error(401, "Invalid Anthropic API Key"), ModelError, "ANTHROPIC_API_KEY"),
        ("anthropic", error(400, "Your credit balance is too low"), ModelError, "Add credit"),
        (
            "gemini",
            google(
                400,
                "INVALID_ARGUMENT",
                "The input token count (34000) exceeds the maximum number of tokens allowed (32768).",
            ),
            TooLong,
            "too long",
        ),
        ("gemini", google(400, "INVALID_ARGUMENT", "API key not valid."), ModelError, "GEMINI_API_KEY"),
        ("gemini", google(404, "NOT_FOUND", "models/judge is not found"), ModelError, "has no model"),
        ("azure", coded(404, "DeploymentNotFound", "It does not exist."), ModelError, "Name the deployment"),
        ("azure", coded(401, "401", "Access denied"), ModelError, "AZURE_OPENAI_API_KEY"),
    ],
)
def test_each_services_errors_are_understood(preset, service, response, raised, words):
    server = preset(service, lambda _: response)
    with pytest.raises(raised, match=words):
        load_chat(f"{service}:judge").complete(HELLO)
    assert len(server.calls) == 1


def test_one_endpoint_is_one_judge_however_it_is_typed(serve, project, load):
    load({"query": "Of what?", "answer": "It is iron.", "reference": "It is iron."})
    server = serve()
    specs = [server.spec, f"{server.spec}/", server.spec.removesuffix("/v1")]

    def listed():
        return [row.judge for row in project.judges.compare().judges if row.judge != "default"]

    for spec in specs:
        project.judges.add(spec)
    assert listed() == specs[:1]
    # Projects may hold each spelling already.
    with project.folder.database.write() as transaction:
        known_judges.save_names(transaction, dict.fromkeys(specs, load_judge(server.spec).signature))
    assert listed() == specs[:1]
    project.judges.remove(specs[2])
    assert listed() == []

    for spec in specs:
        project.score("info_p", judge=spec)
    assert len(listed()) == 1 and len(server.calls) == 1
