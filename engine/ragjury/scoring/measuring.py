"""BERTScore's backbone, and the values that it gives. They are stored, since a model has to compute them."""

import logging
import os
import re
from collections.abc import Mapping
from typing import cast

from ragjury.judges import Judge, catalog
from ragjury.metrics import Case
from ragjury.metrics.bertscore import bertscore
from ragjury.models import Embedder, find_checkpoint
from ragjury.models.encoder import Encoder
from ragjury.records import ModelError, Progress, Watcher, digest
from ragjury.scoring.paging import batches
from ragjury.store import Database, derivations

logger = logging.getLogger(__name__)

VARIABLE = "RAGJURY_BERTSCORE"
STAGE = "Computing BERTScore"
_ANSWERS_AT_ONCE = 16


def load_encoder(judge: Judge) -> Encoder:
    """The backbone that the variable names as MODEL or MODEL:LAYER, or else the default judge's embedder."""
    spec = os.environ.get(VARIABLE, "").strip()
    if not spec:
        return getattr(judge, "encoder", None) or default_encoder(getattr(judge, "embedder", None))
    name, layer = found.groups() if (found := re.fullmatch(r"(.+):([0-9]+)", spec)) else (spec, "")
    try:
        checkpoint = find_checkpoint(name)
    except ModelError as error:
        raise ModelError(f"{VARIABLE}: {error}") from error
    config = checkpoint.config()
    layers = config.get("num_hidden_layers") or config.get("n_layers")
    if config.get("is_encoder_decoder") or not layers:
        raise ModelError(f"{VARIABLE}: {name} is not an encoder such as FacebookAI/roberta-large.")
    if layer and not 1 <= int(layer) <= layers:
        raise ModelError(f"{VARIABLE}: {name} has the layers 1 to {layers}, not {layer}.")
    return Encoder(Embedder(checkpoint), int(layer) if layer else None)


def default_encoder(loaded: object) -> Encoder:
    """A second copy of the judge's own embedder would cost half a gigabyte."""
    shared = isinstance(loaded, Embedder) and loaded.checkpoint == catalog.EMBEDDER
    return Encoder(cast(Embedder, loaded) if shared else Embedder(catalog.EMBEDDER), as_embedded=True)


def measure(
    database: Database, encoder: Encoder | None, cases: Mapping[int, Case], watch: Watcher
) -> tuple[str, dict[int, float]]:
    """Return the backbone's name, and the values that are stored or that `encoder` can compute."""
    with database.read() as transaction:
        name = encoder.name if encoder else transaction.setting("bertscore") or ""
        keys = {id: digest("bertscore", name, case.wording) for id, case in cases.items()}
        known = {key: value for key, (_, value) in derivations.load(transaction, keys.values()).items()}
    if encoder and (todo := {key: cases[id] for id, key in keys.items() if key not in known}):
        new: dict[str, float] = {}
        try:
            # Systems share a reference, and in this order it is encoded once.
            for batch in batches(sorted(todo, key=lambda key: todo[key].wording[1]), _ANSWERS_AT_ONCE):
                watch(Progress(STAGE, len(new), len(todo)))
                texts = list(dict.fromkeys(text for key in batch for text in todo[key].wording))
                tokens = dict(zip(texts, encoder.encode(texts), strict=True))
                for key in batch:
                    new[key] = known[key] = bertscore(*(tokens[text] for text in todo[key].wording))
        except (ModelError, RuntimeError, ValueError, IndexError) as error:
            logger.warning("BERTScore failed: %s", error)
        finally:
            with database.write() as transaction:
                derivations.save(transaction, {key: (name, value) for key, value in new.items()})
                transaction.set_setting("bertscore", name)
    return name, {id: known[key] for id, key in keys.items() if key in known}
