"""Runs a vision-language model of the SmolVLM family: many short exchanges about each picture."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ragjury.models.batch_cache import BatchCache
from ragjury.models.devices import import_torch
from ragjury.models.hub import Checkpoint
from ragjury.models.loading import encodable, load_model, load_tokenizer
from ragjury.models.networks.speedups import widen_on_use

Features = NDArray[np.float16]

_OPENING = "<|im_start|>User:<fake_token_around_image><global-img>"
_CLOSING = "<fake_token_around_image>"
_TURN, _END = "<end_of_utterance>\nAssistant:", "<end_of_utterance>"
_REMEMBERED_PICTURES = 32
_ALTERNATIVES = 8


@dataclass(frozen=True, slots=True)
class Exchange:
    """What the user says about a picture, and the reply to be rated. With none, it is yes or no."""

    prompt: str
    reply: str = ""


@dataclass(frozen=True, slots=True)
class ReplyToken:
    """A piece of a reply from the offset `start`, its log-probability, and the likeliest in its place."""

    start: int
    chance: float
    likeliest: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class VisionReply:
    """The log-odds of a "yes", or the tokens of a reply."""

    yes: float = 0.0
    tokens: tuple[ReplyToken, ...] = ()

    @property
    def chance(self) -> float:
        return sum(token.chance for token in self.tokens)


class VisionModel:
    """Loaded by the first picture given to it. A picture is encoded once, and its features stand for it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._lock = threading.Lock()
        self._prefixes: BatchCache[bytes, Any] = BatchCache(_REMEMBERED_PICTURES)

    def encode(self, file: Path | None) -> Features:
        """Return the features of a picture, or of a plain grey one."""
        from PIL import Image

        torch, side = import_torch(), self._model.config.vision_config.image_size
        with Image.open(file) if file else Image.new("RGB", (1, 1), "grey") as image:
            square = image.convert("RGB").resize((side, side), Image.Resampling.LANCZOS)
        pixels = torch.tensor(np.asarray(square), device=self._model.device).permute(2, 0, 1) / 127.5 - 1
        with self._lock, torch.inference_mode():
            patches = self._model.model.vision_model(pixel_values=pixels[None]).last_hidden_state
            return np.asarray(self._model.model.connector(patches)[0].cpu(), np.float16)

    def rate(self, pictures: Sequence[Features], exchanges: Sequence[Exchange]) -> list[list[VisionReply]]:
        """Rate every exchange for every picture in one pass, in which no exchange sees another."""
        torch = import_torch()
        replies = [self._plain(f" {e.reply}" if e.reply else "") for e in exchanges]
        prompts = [self._prompt(e.prompt) for e in exchanges]
        branches = [prompt + reply["input_ids"] for prompt, reply in zip(prompts, replies, strict=True)]
        ratings: list[list[VisionReply]] = [[] for _ in pictures]
        with self._lock, torch.inference_mode():
            states = self._continue(self._past(pictures), branches).split([len(b) for b in branches], dim=1)
            for prompt, reply, state in zip(prompts, replies, states, strict=True):
                for rated, rating in zip(
                    ratings, self._read(state[:, len(prompt) - 1 :], reply), strict=True
                ):
                    rated.append(rating)
        return ratings

    def write(self, pictures: Sequence[Features], prompt: str, opening: str, longest: int) -> list[str]:
        """Continue the `opening` of a reply for each picture, greedily, to the end of its sentence."""
        torch = import_torch()
        stops = {*self._tokenizer.convert_tokens_to_ids([_END, ".", "Ċ"])}
        written: list[list[int]] = [[] for _ in pictures]
        with self._lock, torch.inference_mode():
            past = self._past(pictures)
            ids = [self._prompt(prompt) + self._plain(f" {opening}")["input_ids"]] * len(pictures)
            for _ in range(longest):
                step = torch.tensor(ids, device=self._model.device)
                state = self._run(self._text.embed_tokens(step), past)
                ids = self._model.lm_head(state[:, -1:]).argmax(-1).tolist()
                for tokens, (token,) in zip(written, ids, strict=True):
                    if stops.isdisjoint(tokens):
                        tokens.append(token)
                if not any(map(stops.isdisjoint, written)):
                    break
        return [self._tokenizer.decode(tokens, skip_special_tokens=True).strip() for tokens in written]

    def _read(self, states: Any, reply: Any) -> list[VisionReply]:
        torch = import_torch()
        if not reply["input_ids"]:
            rows = self._model.lm_head.weight[self._answers].float()
            yes, no = (states[:, 0] @ rows.T).view(len(states), 2, -1).logsumexp(-1).T
            return [VisionReply(odds) for odds in (yes - no).tolist()]
        ids = torch.tensor(reply["input_ids"], device=states.device).expand(len(states), -1)
        guesses = self._model.lm_head(states[:, :-1]).log_softmax(-1)
        chances = guesses.gather(-1, ids[..., None])[..., 0].tolist()
        # Each token takes in the space before its word, as the reply was given one.
        starts = [start for start, _ in reply["offset_mapping"]]
        return [
            VisionReply(tokens=tuple(map(ReplyToken, starts, row, map(self._spell, best))))
            for row, best in zip(chances, guesses.topk(_ALTERNATIVES).indices.tolist(), strict=True)
        ]

    def _spell(self, ids: list[int]) -> tuple[str, ...]:
        return tuple(self._tokenizer.decode([token]) for token in ids)

    def _continue(self, past: Any, branches: list[list[int]]) -> Any:
        torch, device = import_torch(), self._model.device
        seen, count = past.get_seq_length(), len(past.layers[0].keys)
        ids = torch.tensor([token for branch in branches for token in branch], device=device)
        positions = torch.cat([torch.arange(seen, seen + len(b), device=device) for b in branches])
        own = torch.block_diag(*(torch.ones(len(b), len(b), device=device).tril() for b in branches))
        mask = torch.cat([own.new_ones(len(ids), seen), own], dim=1).log()
        inputs = self._text.embed_tokens(ids).expand(count, -1, -1)
        return self._run(inputs, past, mask.expand(count, 1, -1, -1), positions.expand(count, -1))

    def _run(self, inputs: Any, past: Any, mask: Any = None, positions: Any = None) -> Any:
        """Return the last states, and add to `past`, whose keyword differs between releases."""
        return self._text(None, mask, positions, past, inputs, use_cache=True).last_hidden_state

    def _past(self, pictures: Sequence[Features]) -> Any:
        """The model's state after it has seen each picture, which is the same whatever is asked."""
        from transformers import DynamicCache

        prefixes = self._prefixes.recall([picture.tobytes() for picture in pictures], self._see)
        past = DynamicCache()
        for number, (keys, values) in enumerate(import_torch().stack(prefixes, dim=2)):
            past.update(keys, values, number)
        return past

    def _see(self, pictures: list[bytes]) -> list[Any]:
        from transformers import DynamicCache

        torch, device = import_torch(), self._model.device
        before, after = (
            self._text.embed_tokens(torch.tensor(self._special(text), device=device))
            for text in (_OPENING, _CLOSING)
        )
        seen = (
            torch.tensor(np.frombuffer(p, np.float16)).to(before).view(-1, before.shape[1]) for p in pictures
        )
        inputs = torch.stack([torch.cat([before, picture, after]) for picture in seen])
        past = DynamicCache()
        self._run(inputs, past)
        return [
            torch.stack([torch.stack([layer.keys[i], layer.values[i]]) for layer in past.layers])
            for i in range(len(pictures))
        ]

    def _prompt(self, text: str) -> list[int]:
        return [*self._plain(text)["input_ids"], *self._special(_TURN)]

    def _plain(self, text: str) -> Any:
        # An "<end_of_utterance>" in the user's text must be read as text.
        return self._tokenizer(
            encodable(text), add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )

    def _special(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False, split_special_tokens=False)["input_ids"])

    @cached_property
    def _answers(self) -> list[int]:
        return [self._special(word)[0] for word in (" Yes", " yes", " No", " no")]

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self.checkpoint)

    @property
    def _text(self) -> Any:
        return self._model.model.text_model

    @cached_property
    def _model(self) -> Any:
        return load_model(self.checkpoint, "AutoModelForImageTextToText", widen_on_use)
