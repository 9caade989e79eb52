"""Finds an OpenCLIP model in a folder or on the Hugging Face Hub, without importing OpenCLIP."""

import logging
import os
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from ragjury.media import cache
from ragjury.models.hub import quieten_libraries
from ragjury.records import ModelError, digest

logger = logging.getLogger(__name__)

CLIP_VARIABLE = "RAGJURY_CLIP"
_CONFIG = "open_clip_config.json"
_WEIGHTS = ("open_clip_model.safetensors", "open_clip_pytorch_model.bin")
_TOKENIZER = ("token*.json", "*tokens*.json", "vocab.*", "merges.txt", "*.model")
_WEIGHT_SUFFIXES = {".safetensors", ".bin", ".pth"}
_DESCRIPTIVE = {".json", ".txt", ".model", *_WEIGHT_SUFFIXES}


@dataclass(frozen=True, slots=True)
class Weights:
    """One exact version of a model: a commit on the Hub, or the contents of a folder of the user's."""

    name: str
    revision: str
    folder: Path
    on_hub: bool

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:12]}"

    def fetch(self) -> Path:
        """Return the folder, after downloading what it lacks."""
        if not self.on_hub or any((self.folder / file).is_file() for file in _WEIGHTS):
            return self.folder
        from huggingface_hub import hf_hub_download, list_repo_files

        logger.info("Downloading the model %s. This happens once.", self.name)
        try:
            files = list_repo_files(self.name, revision=self.revision)
            tokenizer = [f for f in files if "/" not in f and any(fnmatch(f, p) for p in _TOKENIZER)]
            # Weights come last, so that their presence tells a whole download from an interrupted one.
            for file in [*tokenizer, next((f for f in _WEIGHTS if f in files), _WEIGHTS[0])]:
                hf_hub_download(self.name, file, revision=self.revision)
        except Exception as error:
            raise _unavailable(self.name, error) from error
        return self.folder


def find_weights(spec: str) -> Weights:
    """Resolve a folder, a Hub name or `name@revision`. A name that is cached keeps its cached commit."""
    spec = spec.removeprefix("hf-hub:").removeprefix("local-dir:")
    # Unlike pathlib, os.path takes an unknown user or an overlong name for a folder that is not there.
    path = os.path.expanduser(spec)  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        return _in_folder(Path(path).resolve())
    quieten_libraries()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    name, _, revision = spec.partition("@")
    try:
        config = try_to_load_from_cache(name, _CONFIG, revision=revision or None)
        if not isinstance(config, str):
            config = hf_hub_download(name, _CONFIG, revision=revision or None)
    except Exception as error:
        raise _unavailable(spec, error) from error
    return Weights(name, Path(config).parent.name, Path(config).parent, on_hub=True)


def _in_folder(folder: Path) -> Weights:
    """Go by the contents, so that a moved folder keeps its verdicts and a retrained one does not."""
    try:
        files = [file for file in folder.iterdir() if file.suffix in _DESCRIPTIVE and file.is_file()]
        if folder / _CONFIG not in files or not any(file.suffix in _WEIGHT_SUFFIXES for file in files):
            raise ModelError(
                f"{CLIP_VARIABLE} names the folder {folder}, which is not an OpenCLIP model: "
                f"it needs {_CONFIG} and weights such as {_WEIGHTS[0]}."
            )
        contents = {file.name: cache.content_of(file) for file in files}
    except OSError as error:
        raise ModelError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return Weights(folder.name, digest(contents), folder, on_hub=False)


def _unavailable(name: str, error: Exception) -> ModelError:
    if type(error).__name__ == "HFValidationError":
        return ModelError(
            f"{CLIP_VARIABLE} is '{name}', which is not a folder, a Hugging Face name such as owner/model, "
            "or off."
        )
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return ModelError(
        f"The OpenCLIP model '{name}' is not on this machine and could not be downloaded from Hugging Face "
        f"({cause}). Check the name and the network, or set {CLIP_VARIABLE} to a folder that holds "
        f"{_CONFIG} and the weights, or to off to choose frames without it."
    )
