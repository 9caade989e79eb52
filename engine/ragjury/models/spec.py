"""Reads the name of a model as `--judge`, `--model` and their like take it."""

from dataclasses import dataclass

from ragjury.models.llm.addresses import holds_key, split_address
from ragjury.models.llm.services import HOSTED

CASCADE = "cascade:"
LOCAL_CHAT = "chat"
SERVICES = (*HOSTED, "ollama", LOCAL_CHAT)


@dataclass(frozen=True)
class ModelSpec:
    """`[cascade:]SERVICE:NAME` is an LLM. With no `service`, `name` is a folder or a model on the Hub.

    `chat` is the spec as it was typed, less any "cascade:". An endpoint's `name` may end in `@BASE_URL`.
    """

    chat: str
    cascade: bool
    service: str
    name: str

    @classmethod
    def parse(cls, spec: str) -> "ModelSpec":
        """Any text parses. Whether it names a model is for whoever loads it to say."""
        chat = spec.strip()
        if cascade := chat.lower().startswith(CASCADE):
            chat = chat[len(CASCADE) :].strip()
        service, colon, name = (part.strip() for part in chat.partition(":"))
        if colon and service.lower() in SERVICES:
            return cls(chat, cascade, service.lower(), name)
        return cls(chat, cascade, "", chat)

    @property
    def is_llm(self) -> bool:
        return self.cascade or bool(self.service)

    @property
    def is_local_chat(self) -> bool:
        return self.service == LOCAL_CHAT

    @property
    def model(self) -> str:
        """The name without its address."""
        return split_address(self.name)[0]

    @property
    def may_hold_secret(self) -> bool:
        """Whether it has an address or a key in it, so that no message may repeat it."""
        return "://" in self.chat or holds_key(self.chat)
