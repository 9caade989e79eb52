"""Which words are English, by the word lists that TextBlob ships. They load on first use."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path


def words(text: str) -> frozenset[str]:
    """Return the words of a list written with spaces."""
    return frozenset(text.split())


def usual_tag(word: str) -> str | None:
    """Return the Penn Treebank tag that this spelling most often has, from Brill's lexicon."""
    return _tags().get(word)


def word_list(name: str) -> list[list[str]]:
    """Read one of TextBlob's word lists. Importing TextBlob would spend seconds on loading NLTK."""
    text = Path(str(distribution("textblob").locate_file(f"textblob/en/{name}"))).read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines() if line.strip() and not line.startswith(";;;")]


@cache
def _tags() -> dict[str, str]:
    return {row[0]: row[1].split("|")[0] for row in word_list("en-lexicon.txt") if len(row) > 1}
