"""A transformers chat model that runs in this process."""

import io
import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from ragjury.models.cancellation import stop_if_cancelled
from ragjury.models.devices import choose_device, import_torch
from ragjury.models.hub import Checkpoint
from ragjury.models.llm.chat import (
    UNLIMITED,
    Chat,
    ChatFailure,
    ChatRequest,
    ChatToken,
    Message,
    NoImages,
    Reply,
    TooLong,
    Usage,
    image_bytes,
    without_system,
)
from ragjury.models.loading import encodable, load_model, load_tokenizer
from ragjury.records import ModelError

logger = logging.getLogger(__name__)

# A larger model keeps the precision that it was saved in, or it would not fit in memory.
_MOST_WIDENED = 2_000_000_000
_CHAT_FILES = ("chat_template.jinja", "generation_config.json")
_PICTURE_FILES = ("chat_template.json", "preprocessor_config.json", "processor_config.json")


class LocalChat(Chat):
    def __init__(self, checkpoint: Checkpoint, context: int) -> None:
        config = checkpoint.config()
        self._checkpoint = checkpoint
        self._has_eyes = "vision_config" in config
        self._window = (config.get("text_config") or config).get("max_position_embeddings") or 10**6
        if any("Classification" in name for name in config.get("architectures") or ()):
            raise ModelError(f"{checkpoint.name} is a classifier, not a chat model. Name it without 'chat:'.")
        super().__init__(str(checkpoint), None, min(context, self._window * 2 // 3), workers=1)
        self._running = threading.Lock()
        self._last: tuple[list[int], str, Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has one copy of the model for all jobs, and sizes its prompts as this one does."""
        return _the_copy, (self._checkpoint,), {"context": self.context, "limit": self.limit}

    def _complete(self, request: ChatRequest) -> Reply:
        with self._running:
            inputs = self._encode(request)
            length = inputs["input_ids"].shape[1]
            if length + min(request.max_tokens, 256) > self._window:
                raise TooLong(f"The prompt has {length} tokens, and {self.name} takes {self._window} in all.")
            try:
                reply = self._generate(inputs, request, min(request.max_tokens, self._window - length))
            except RuntimeError as error:
                reason = str(error).partition("\n")[0]
                failure = TooLong if "memory" in reason else ChatFailure
                raise failure(f"{self.name} failed: {reason}") from error
        self.count(reply.usage)
        return reply

    def _generate(self, inputs: Any, request: ChatRequest, limit: int) -> Reply:
        torch, model, tokenizer = import_torch(), self._model, self._tokenizer
        length = inputs["input_ids"].shape[1]
        given = model.generation_config.eos_token_id
        ends = {tokenizer.eos_token_id, *(given if isinstance(given, list) else [given])} - {None}
        paths = [[*tokenizer.encode(text, add_special_tokens=False), min(ends)] for text in request.choices]
        steps: list[tuple[float, list[tuple[int, float]]]] = []

        def choose(ids: Any, scores: Any) -> Any:
            """Picks each token itself, so that only a few numbers of each step need be kept."""
            stop_if_cancelled()
            logprobs, written = scores[0].float().log_softmax(-1), ids[0, length:].tolist()
            if allowed := [path[len(written)] for path in paths if path[: len(written)] == written]:
                mask = torch.full_like(logprobs, -torch.inf)
                mask[allowed] = 0
                logprobs = (logprobs + mask).log_softmax(-1)
            if request.listen:
                request.listen(
                    Reply(tokenizer.decode(written, skip_special_tokens=True)).text.rstrip("\ufffd")
                )
            heat = request.temperature
            chosen = int(torch.multinomial((logprobs / heat).softmax(-1), 1) if heat else logprobs.argmax())
            top = logprobs.topk(request.top_logprobs)
            others = zip(top.indices.tolist(), top.values.tolist(), strict=True)
            steps.append((float(logprobs[chosen]), [pair for pair in others if pair[1] > -torch.inf]))
            forced = torch.full_like(scores, -torch.inf)
            forced[0, chosen] = 0
            return forced

        with torch.inference_mode():
            output = model.generate(
                **inputs.to(model.device),
                **self._shared_start(inputs["input_ids"][0].tolist()),
                return_dict_in_generate=True,
                max_new_tokens=limit,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,
                eos_token_id=sorted(ends),
                pad_token_id=min(ends),
                logits_processor=[choose],
            )
        written = output.sequences[0, length:].tolist()
        if not self._has_eyes:
            # It was renamed within transformers 5.
            name = "cache" if "cache" in output else "past_key_values"
            self._last = output.sequences[0, :-1].tolist(), name, output.get(name)
        said = written[:-1] if written[-1] in ends else written
        tokens = (
            ChatToken(tokenizer.decode([id]), logprob, tuple((tokenizer.decode([i]), p) for i, p in top))
            for id, (logprob, top) in zip(said, steps, strict=False)
        )
        return Reply(
            tokenizer.decode(said, skip_special_tokens=True),
            "stop" if written[-1] in ends else "length",
            Usage(1, length, len(written)),
            tuple(tokens) if request.top_logprobs else (),
        )

    def _shared_start(self, prompt: list[int]) -> dict[str, Any]:
        """What the last request computed for the tokens that this one begins with too."""
        (earlier, name, kept), self._last = self._last or ([], "", None), None
        # Other layers, such as those with a sliding window, cannot be wound back.
        if kept is None or {type(layer).__name__ for layer in getattr(kept, "layers", ())} != {
            "DynamicLayer"
        }:
            return {}
        pairs = enumerate(zip(earlier, prompt[:-1], strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), min(len(earlier), len(prompt) - 1))
        if not shared:
            return {}
        if shared < len(earlier):
            kept.crop(shared - len(earlier))
        return {name: kept}

    def _encode(self, request: ChatRequest) -> Any:
        if request.images and not self._processor:
            raise NoImages(f"{self.name} takes no images.")
        messages = [replace(message, text=self._defuse(message.text)) for message in request.messages]
        prompt = ""
        with suppress(Exception):
            prompt = self._render(messages)
        # Some templates raise at a system message, and some drop it.
        if not all(message.text.strip() in prompt for message in messages):
            prompt = self._render(without_system(messages))
        if not request.images:
            return self._tokenizer(
                prompt, add_special_tokens=False, return_token_type_ids=False, return_tensors="pt"
            )
        from PIL import Image

        images = [Image.open(io.BytesIO(image_bytes(i))).convert("RGB") for m in messages for i in m.images]
        return self._processor(text=prompt, images=images, add_special_tokens=False, return_tensors="pt")

    def _render(self, messages: Sequence[Message]) -> str:
        def content(message: Message) -> Any:
            parts = [*({"type": "image"} for _ in message.images), {"type": "text", "text": message.text}]
            return parts if self._has_eyes else message.text

        writer = self._processor or self._tokenizer
        if not writer.chat_template:
            raise ModelError(
                f"{self._checkpoint.name} has no chat template. Name a model that is tuned for instructions."
            )
        turns = [{"role": message.role, "content": content(message)} for message in messages]
        return writer.apply_chat_template(
            turns, add_generation_prompt=True, tokenize=False, enable_thinking=False
        )

    def _defuse(self, text: str) -> str:
        """Break up the spelling of any special token, which would otherwise end a turn or begin one."""
        text = encodable(text)
        for token in self._special:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return text

    @cached_property
    def _special(self) -> list[str]:
        added = self._tokenizer.added_tokens_decoder.values()
        return [token.content for token in added if token.special and len(token.content.strip()) > 2]

    @cached_property
    def _tokenizer(self) -> Any:
        for file in _CHAT_FILES + (_PICTURE_FILES if self._has_eyes else ()):
            self._checkpoint.optional_file(file)
        return load_tokenizer(self._checkpoint)

    @cached_property
    def _processor(self) -> Any:
        if not self._has_eyes or self._tokenizer is None:
            return None
        from transformers import AutoProcessor

        try:
            folder = self._checkpoint.folder()
            return AutoProcessor.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        except Exception as error:
            logger.warning("%s will read text only: %s", self.name, " ".join(str(error).split())[:200])
            return None

    @cached_property
    def _model(self) -> Any:
        def widen(model: Any) -> None:
            if choose_device() == "cpu" and model.num_parameters() <= _MOST_WIDENED:
                model.float()

        auto_class = "AutoModelForImageTextToText" if self._has_eyes else "AutoModelForCausalLM"
        return load_model(self._checkpoint, auto_class, widen)


@cache
def _the_copy(checkpoint: Checkpoint) -> LocalChat:
    return LocalChat(checkpoint, UNLIMITED)
