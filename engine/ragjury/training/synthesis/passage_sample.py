"""From sources to a sample of passages, each with the passages that its negatives may come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ragjury.records import InputError, Source, digest
from ragjury.records.wording import count
from ragjury.retrieval.bm25 import KeywordIndex
from ragjury.retrieval.passages import Passage, chunk, distinct
from ragjury.text.segments import size
from ragjury.text.words import words

FEWEST_PASSAGES = 8
DEFAULT_PASSAGES = 500

# In Latin letters: about 40 words.
_SHORTEST_PASSAGE = 240
_NEIGHBOURS = 10
_MOST_SEARCHED = 20_000
_MOST_RIVALS = 2
_RUN = 8


@dataclass(frozen=True)
class SampledPassage:
    """A sampled passage. Its `rivals` are on a like subject, and `strangers` are on another."""

    passage: Passage
    rivals: tuple[Passage, ...]
    strangers: tuple[Passage, ...]


def passages_of(sources: Iterable[Source], seed: int) -> list[Passage]:
    """The distinct passages that are long enough, in the seed's order: any first ones are a random sample."""
    cut = (Passage(text, source.id) for source in sources for text in chunk(_text(source)))
    usable = distinct(passage for passage in cut if size(passage.text) >= _SHORTEST_PASSAGE)
    return sorted(usable, key=lambda passage: digest(seed, passage.text))


def sample(passages: Sequence[Passage], wanted: int | None) -> Sequence[Passage]:
    if wanted is not None and wanted < FEWEST_PASSAGES:
        raise InputError(f"Too few passages: ask for {FEWEST_PASSAGES} or more, not {wanted}.")
    if len(passages) < FEWEST_PASSAGES:
        raise InputError(
            f"Too few passages: found {count(len(passages), 'distinct one')} of about 40 words or more. "
            f"It takes {FEWEST_PASSAGES}, and a good judge takes hundreds. Add documents."
        )
    return passages[: wanted or DEFAULT_PASSAGES]


def subjects(chosen: Sequence[Passage], passages: Sequence[Passage]) -> list[SampledPassage]:
    """Negatives stay within blocks of about four documents, so a split by block loses no example.

    A rival is another passage of the same document. A document that has none is paired with the nearest
    of its ten BM25 neighbours that is still free. Two such groups make a block of strangers.
    """
    searched = passages[: max(_MOST_SEARCHED, len(chosen))]
    index = KeywordIndex([passage.text for passage in searched])
    parts: dict[str, list[Passage]] = {}
    for passage in passages:
        parts.setdefault(passage.document, []).append(passage)
    group_of: dict[str, int] = {}
    partners: dict[str, Passage] = {}
    groups: list[list[Passage]] = []
    for passage in chosen:
        if passage.document not in group_of:
            group_of[passage.document] = len(groups)
            groups.append([])
            if not _siblings(passage, parts):
                near = (searched[i] for i in index.search(passage.text, _NEIGHBOURS + 1))
                free = (p for p in near if p.document not in group_of and not _overlapping(passage, p))
                if partner := next(free, None):
                    group_of[partner.document] = group_of[passage.document]
                    partners[passage.document], partners[partner.document] = partner, passage
        groups[group_of[passage.document]].append(passage)
    found = []
    for passage in chosen:
        rivals = _siblings(passage, parts) or [partners[d] for d in [passage.document] if d in partners]
        own = group_of[passage.document]
        # The last of an odd number of groups joins the block before it.
        others = groups[own ^ 1 if own ^ 1 < len(groups) else own - 1]
        apart = [p for p in _shuffled(others, passage)[:_NEIGHBOURS] if not _overlapping(passage, p)]
        found.append(SampledPassage(passage, tuple(rivals), tuple(p for p in apart if p not in rivals)))
    return found


def _siblings(passage: Passage, parts: dict[str, list[Passage]]) -> list[Passage]:
    near = _shuffled(parts[passage.document][:100], passage)[:_NEIGHBOURS]
    return [other for other in near if not _overlapping(passage, other)][:_MOST_RIVALS]


def _shuffled(passages: Sequence[Passage], salt: Passage) -> list[Passage]:
    return sorted(passages, key=lambda other: digest(salt.text[:100], other.text[:100]))


def _overlapping(first: Passage, second: Passage) -> bool:
    """Say whether they share a sentence's worth of text."""
    one, other = (words(passage.text) for passage in (first, second))
    runs = [{tuple(own[i : i + _RUN]) for i in range(len(own) - _RUN + 1)} for own in (one, other)]
    return one == other or len(runs[0] & runs[1]) >= _RUN


def _text(source: Source) -> str:
    """A recording's words are what is said in it or, where nothing is, what is written on the screen."""
    if source.index is None:
        return source.text
    segments = [s for s in source.index.segments if s.modality != "frame"]
    return " ".join(s.text for s in [s for s in segments if s.modality == "speech"] or segments)
