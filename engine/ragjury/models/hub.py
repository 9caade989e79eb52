"""Turns a model's name into a folder on disk. The network is used only when the files are not there."""

import hashlib
import json
import logging
import os
import re
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ragjury.records import ModelError, digest

logger = logging.getLogger(__name__)

_HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}")
_SAFETENSORS = ("model.safetensors", "model-*.safetensors", "model.safetensors.index.json")
_PICKLES = ("pytorch_model*.bin", "pytorch_model.bin.index.json")
_COMPANIONS = ("config.json", "token*.json", "*tokens*.json", "vocab.*", "merges.txt", "*.model", "bpe.codes")
_TOKENIZERS = ("tokenizer.json", "vocab.*", "*.model")
_DESCRIPTIVE = {".json", ".txt", ".model", ".safetensors", ".bin"}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """One exact version of a model: a commit on the Hugging Face Hub, or the contents of `path`."""

    name: str
    revision: str
    path: Path | None = None

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:12]}"

    def config(self) -> dict[str, Any]:
        """Return the model's `config.json`, without fetching its weights."""
        file = self.path / "config.json" if self.path else _config_file(self.name, self.revision)
        try:
            config = json.loads(file.read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise ModelError(f"Cannot read {file}: {error}") from error
        if not isinstance(config, dict):
            raise ModelError(f"Cannot read {file}: it should hold a JSON object.")
        return config

    def optional_file(self, name: str, sure: bool = False) -> Path | None:
        """Fetch a file that only some models have. The cache remembers those that do not exist.

        With `sure`, it is an error if there is no telling whether it exists, as when offline.
        """
        if self.path:
            return self.path / name if (self.path / name).is_file() else None
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import RemoteEntryNotFoundError

        found = try_to_load_from_cache(self.name, name, revision=self.revision)
        if found is None:
            try:
                found = hf_hub_download(self.name, name, revision=self.revision)
            except Exception as error:
                if sure and not isinstance(error, RemoteEntryNotFoundError):
                    raise ModelError(
                        f"Cannot fetch {name} of the model {self.name} ({type(error).__name__}). "
                        "Connect to the network once, or name a folder that holds the whole model."
                    ) from error
        return Path(found) if isinstance(found, str) else None

    def folder(self) -> Path:
        """Return the folder that holds the weights and the tokenizer, downloading them if need be."""
        if self.path:
            return self.path
        folder = _config_file(self.name, self.revision).parent
        if _is_complete(folder):
            return folder
        from huggingface_hub import hf_hub_download, list_repo_files

        logger.info("Downloading the model %s. This happens once.", self.name)
        try:
            files = [f for f in list_repo_files(self.name, revision=self.revision) if "/" not in f]
            weights = _matching(files, _SAFETENSORS) or _matching(files, _PICKLES)
            # Weights come last, so that their presence tells a whole download from an interrupted one.
            for file in _matching(files, _COMPANIONS) + weights:
                hf_hub_download(self.name, file, revision=self.revision)
        except Exception as error:
            raise _explain(self.name, error) from error
        if not _is_complete(folder):
            raise ModelError(f"The model {self.name} lacks a tokenizer, or PyTorch or safetensors weights.")
        return folder


def find_checkpoint(spec: str) -> Checkpoint:
    """Resolve a folder, a Hub name, or `name@revision`.

    A name that is already in the cache keeps its cached commit, so scores do not move when the
    model's authors publish a new one.
    """
    # Unlike pathlib, os.path takes an unknown user or an overlong name for a folder that is not there.
    path = Path(os.path.expanduser(spec))  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        if not (path / "config.json").is_file() or not _is_complete(path):
            raise ModelError(
                f"The folder {spec} is not a Hugging Face model: it needs config.json, the weights and "
                "the tokenizer's files, as save_pretrained() writes them."
            )
        return Checkpoint(path.resolve().name, _fingerprint(path), path.resolve())
    name, _, revision = spec.partition("@")
    if not _HUB_NAME.fullmatch(name):
        raise ModelError(f"'{spec}' is neither a folder nor a Hugging Face model name such as owner/model.")
    return Checkpoint(name, _config_file(name, revision or None).parent.name)


def is_downloaded(name: str, revision: str | None) -> bool:
    """Whether the cache holds the whole model. The network is not used."""
    quieten_libraries()
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return isinstance(config, str) and _is_complete(Path(config).parent)


def quieten_libraries() -> None:
    """Turn off telemetry and chatter. The libraries read these variables when they are imported."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def _config_file(name: str, revision: str | None) -> Path:
    quieten_libraries()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(name, "config.json", revision=revision))
    except Exception as error:
        raise _explain(name, error) from error


def _matching(files: list[str], patterns: tuple[str, ...]) -> list[str]:
    return [file for file in files if any(fnmatch(file, pattern) for pattern in patterns)]


def _has_weights(folder: Path) -> bool:
    for single in ("model.safetensors", "pytorch_model.bin"):
        index = folder / f"{single}.index.json"
        if (folder / single).is_file():
            return True
        if index.is_file():
            shards = json.loads(index.read_text(encoding="utf-8"))["weight_map"].values()
            if all((folder / shard).is_file() for shard in shards):
                return True
    return False


def _is_complete(folder: Path) -> bool:
    return _has_weights(folder) and any(any(folder.glob(pattern)) for pattern in _TOKENIZERS)


def _fingerprint(folder: Path) -> str:
    """Hash the contents, so that a moved folder keeps its verdicts and a retrained one does not."""
    hashes = {}
    for file in sorted(folder.iterdir()):
        if file.suffix in _DESCRIPTIVE and file.is_file():
            try:
                with file.open("rb") as stream:
                    hashes[file.name] = hashlib.file_digest(stream, "sha256").hexdigest()
            except OSError as error:
                raise ModelError(f"Cannot read {file}: {error.strerror}.") from error
    return digest(hashes)


def _explain(name: str, error: BaseException) -> ModelError:
    cause: BaseException | None = error
    while cause is not None:
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status in (401, 403, 404) or type(cause).__name__ == "HFValidationError":
            return ModelError(
                f"No model named '{name}' is available from Hugging Face, and there is no such folder. "
                "Check the spelling and the revision; for a private or gated model, set HF_TOKEN."
            )
        cause = cause.__cause__
    if isinstance(error, OSError) and error.errno and error.filename:
        return ModelError(f"Cannot save the model {name} to {error.filename}: {error.strerror}.")
    return ModelError(
        f"The model {name} is not on this machine and could not be downloaded from Hugging Face "
        f"({type(error).__name__}). Connect to the network for the first run, or name a folder that holds it."
    )
