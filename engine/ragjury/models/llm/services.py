"""The services that a spec can name, each with its address and the variable that holds its key."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class LlmService:
    """The key goes to `url`, and to the address in `url_variable`. A bare host is followed by `path`."""

    title: str
    url: str
    path: str
    url_variable: str
    key_variable: str


HOSTED = {
    "openai": LlmService("OpenAI", "https://api.openai.com/v1", "/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    # Anyone can have a host under azure.com, so no address is Azure's own.
    "azure": LlmService("Azure", "", "/openai/v1", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"),
    "anthropic": LlmService(
        "Anthropic", "https://api.anthropic.com/v1", "/v1", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
    ),
    "gemini": LlmService(
        "Google",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "/v1beta/openai",
        "GEMINI_BASE_URL",
        "GEMINI_API_KEY",
    ),
}
