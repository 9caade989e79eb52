import pytest

from ragjury.models.spec import ModelSpec


@pytest.mark.parametrize(
    ("typed", "cascade", "service", "model", "chat"),
    [
        ("default", False, "", "default", "default"),
        ("owner/model@main", False, "", "owner/model@main", "owner/model@main"),
        (r"C:\models\judge", False, "", r"C:\models\judge", r"C:\models\judge"),
        ("chat", False, "", "chat", "chat"),
        (" Ollama:qwen3:4b ", False, "ollama", "qwen3:4b", "Ollama:qwen3:4b"),
        ("openai:m@HTTP://localhost:1/v1", False, "openai", "m", "openai:m@HTTP://localhost:1/v1"),
        ("CASCADE: chat:owner/model@abc", True, "chat", "owner/model@abc", "chat:owner/model@abc"),
        ("cascade:default", True, "", "default", "default"),
    ],
)
def test_a_spec_is_read_into_its_parts(typed, cascade, service, model, chat):
    spec = ModelSpec.parse(typed)
    assert (spec.cascade, spec.service, spec.model, spec.chat) == (cascade, service, model, chat)
    assert spec.is_llm == (cascade or bool(service))


def test_an_address_or_a_key_may_be_a_secret():
    typed = ("http://localhost:1/v1", "sk-" + "a" * 30, "owner/model")
    assert [ModelSpec.parse(spec).may_hold_secret for spec in typed] == [True, True, False]
