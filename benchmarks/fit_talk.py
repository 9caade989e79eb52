"""Fits the model that tells talk from assertions, and writes `engine/ragjury/claims/small_talk.json`.

    python -m benchmarks.fit_talk            # about a minute
    python -m benchmarks.fit_talk --measure  # only measure the shipped model

`talk/` has patterns for each language (model-written), under [denial], [title], [courtesy],
[remark], [referral] and [assertion].
In a pattern, {a|b} is a choice, # is a topic and @ is an assertion. Real assertions come from NoMIRACL's
passages, and from the half of CiteCheck, RAGTruth and ExpertQA that `claim_quality` does not sample.
The model holds no word but those of the patterns.
"""

import argparse
import json
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import claim_quality
from benchmarks.claim_quality import DATA, digest, rows
from ragjury.claims import parse_text, small_talk
from ragjury.claims.assertions import substance
from ragjury.text.sentences import sentence_spans

PATTERNS = Path(__file__).with_name("talk")
KINDS = ("courtesy", "remark")
# These give lists of words, and no examples.
LISTED = ("denial", "title", "referral")
PER_PATTERN = 120
REAL_PER_LANGUAGE = 3000
SMALLEST_WEIGHT = 0.12
# A real answer that speaks of itself or its sources may be talk, so it is no example of an assertion.
_MAY_BE_TALK = re.compile(
    r"(?i)\b(?:I|me|passages?|hope|consult|unable|(?:provided|given|the) (?:context|documents?|information)"
    r"|(?:no|not|n't)\b.*\b(?:information|answer|mention\w*|specif\w+))\b|[:?？!]$|希望|抱歉|咨询|无法"
)
_ARTICLE = re.compile(r"\b(?:the|die|der|wie|le|la|el|il|o|a) $", re.IGNORECASE)
_CHOICE = re.compile(r"\{([^{}]*)\}")
_UNSPACED = ("zh", "ja")

Example = tuple[str, str, str]


def patterns() -> Iterator[tuple[str, str, str]]:
    """Yield language, kind and pattern."""
    for path in sorted(PATTERNS.glob("??.txt")):
        kind = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            else:
                yield path.stem, kind, line


def real_assertions(data: Path, held_out: bool) -> dict[str, list[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for row in rows(data / "labelled/ctx_nomiracl.jsonl.gz"):
        if str(row["in_memerag"]) == "False" and int(digest(row["doc_id"]), 16) % 2 == held_out:
            for text in row["evidence"]:
                found[row["lang"]].update(text[start:end] for start, end in sentence_spans(text))
    sets = (("zh", claim_quality.citecheck), ("en", claim_quality.ragtruth), ("en", claim_quality.expertqa))
    answers: dict[str, set[str]] = defaultdict(set)
    for language, read in sets:
        for answer in read(data):
            if claim_quality.is_held_out(answer) == held_out:
                said = (sentence.text for sentence in parse_text(answer.text).sentences)
                answers[language].update(text for text in said if not _MAY_BE_TALK.search(text))
    return {
        language: sorted(answers[language], key=digest)[: 5 * REAL_PER_LANGUAGE]
        + sorted(found[language], key=digest)[:REAL_PER_LANGUAGE]
        for language in sorted(found)
    }


def expand(pattern: str, rng: random.Random) -> str:
    return _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), pattern)


def piece(text: str, language: str, most: int, rng: random.Random) -> str:
    """Return up to `most` words that follow one another in a text."""
    unspaced = language in _UNSPACED
    units = list(text) if unspaced else text.split()
    length = rng.randint(1, most) * (2 if unspaced else 1)
    start = rng.randrange(max(1, len(units) - length))
    return ("" if unspaced else " ").join(units[start : start + length])


def topic(kind: str, facts: Sequence[str], language: str, rng: random.Random) -> tuple[str, bool]:
    """Return words for a #, and whether the query has them. A courtesy says little that is new."""
    is_asked = rng.random() < (0.3 if kind == "assertion" else 0.6)
    most = 1 if kind == "courtesy" and not is_asked else 3 if kind != "remark" else 7
    if rng.random() < 0.4:
        return " ".join(rng.sample(("xa", "xb", "xc"), rng.randint(1, min(most, 3)))), is_asked
    return piece(rng.choice(facts), language, most, rng), is_asked


def varied(text: str, kind: str, language: str, rng: random.Random) -> str:
    """Real talk has words that the patterns lack. A remark loses none, since that may be its "not"."""
    words = text.split()
    for _ in range(1 if kind == "courtesy" else 2):
        if language not in _UNSPACED and len(words) > 4 and rng.random() < 0.25:
            place = rng.randrange(1, len(words))
            words[place : place + (kind == "courtesy" and rng.random() < 0.5)] = ["unseen"]
    return " ".join(words)


def examples(real: dict[str, list[str]], rng: random.Random) -> Iterator[Example]:
    """Yield kind, text, and the words that its query has."""
    written = defaultdict(list)
    for language, kind, pattern in patterns():
        if kind == "assertion" and not re.search("[{#@]", pattern):
            written[language].append(pattern)
    cues: dict[str, list[str]] = defaultdict(lambda: [""])
    for language, kind, pattern in patterns():
        facts = real.get(language) or written[language]
        wordings = math.prod(choice.count("|") + 1 for choice in _CHOICE.findall(pattern))
        for _ in range(0 if kind in LISTED else min(max(wordings, PER_PATTERN), 20 * PER_PATTERN)):
            text, asked = expand(pattern, rng).replace("@", rng.choice(facts)), ""
            while "#" in text:
                words, is_asked = topic(kind, facts, language, rng)
                # The query may have the topic's article too.
                article = _ARTICLE.search(text.partition("#")[0]) if rng.random() < 0.5 else None
                asked += f" {article[0] if article else ''} {words}" * is_asked
                text = text.replace("#", words.replace("#", ""), 1)
            cues[language].append(piece(text, language, 1, rng))
            yield kind, varied(text, kind, language, rng), asked
    for language, facts in (written | real).items():
        for fact in facts * (1 if language in real else 150):
            # One word of talk does not make talk of a fact.
            short, cue = piece(fact, language, 8, rng).split(), rng.choice(cues[language])
            short.insert(rng.randrange(len(short) + 1), cue)
            for text in (fact, piece(fact, language, 6, rng), *[" ".join(short)] * (len(short) > 3)):
                share = rng.choice((0, 0.3, 0.7, 1))
                yield "assertion", text, " ".join(s for s in small_talk.stems(text) if rng.random() < share)


def word_lists(rng: random.Random) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for _, kind, pattern in patterns():
        for text in {expand(pattern, rng).replace("#", " 0 ") for _ in range(20 * PER_PATTERN)}:
            if kind == "title":
                found["titles"].add(" ".join(small_talk.words(text)))
            elif kind == "denial":
                found["denials"].update(small_talk.stems(text))
            elif kind == "referral":
                found["referrals"].update(small_talk.words(text))
            elif kind in KINDS:
                if len(small_talk.words(text)) <= small_talk.LONGEST_PHRASE and "0" not in text:
                    found["phrases"].add(" ".join(small_talk.words(text)))
                known = (
                    entry for spellings in small_talk.entries(small_talk.stems(text)) for entry in spellings
                )
                found["vocabulary"].update(entry for entry in known if "0" not in entry)
                found["spellings"].update(word for word in small_talk.words(text) if len(word) > 1)
    found["spellings"] -= found["vocabulary"]
    return found


def fit(data: Path) -> None:
    rng = random.Random(0)
    lists = word_lists(rng)
    known = lists["vocabulary"]
    found = list(examples(real_assertions(data, held_out=False), rng))
    read = [small_talk.features(*small_talk.read(text, asked, known)) for _, text, asked in found]
    counts = Counter(name for names in read for name in names)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({name: 1 for name in names if counts[name] > 2} for names in read)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    denies = (
        kind == "remark" and not lists["denials"].isdisjoint(small_talk.stems(text))
        for kind, text, _ in found
    )
    kinds = np.where(list(denies), "refusal", [kind for kind, _, _ in found])
    columns = []
    for kind in (*KINDS, "refusal"):
        chosen = np.isin(kinds, (kind, "assertion"))
        model = LogisticRegression(C=1, fit_intercept=False, solver="liblinear", random_state=0)
        columns.append(model.fit(matrix[chosen], kinds[chosen] == kind).coef_[0])
    weights = {
        name: [round(float(weight), 1) for weight in row]
        for name, row in zip(vectorizer.feature_names_, np.transpose(columns), strict=True)
        if abs(row).max() >= SMALLEST_WEIGHT
    }
    stored = {name: sorted(entries) for name, entries in lists.items()} | {"weights": weights}
    small_talk.WEIGHTS.write_text(
        json.dumps(stored, ensure_ascii=False, separators=(",", ":")), encoding="utf-8"
    )
    print(f"{len(found)} examples, {len(known)} words, {len(weights)} weights")


def measure(data: Path) -> None:
    """`talk/unseen.tsv` was written apart from the patterns: kind, query and sentence."""
    lines = (PATTERNS / "unseen.tsv").read_text(encoding="utf-8").splitlines()
    unseen = [line.split("\t") for line in lines]
    for kind in ("talk", "assertion"):
        dropped = [not substance(text, query) for label, query, text in unseen if label == kind]
        print(f"Written {kind}: {sum(dropped)} of {len(dropped)} left out")
    for language, texts in real_assertions(data, held_out=True).items():
        lost = sum(not substance(text) for text in texts if not text.endswith(("?", "？", "؟")))
        print(f"Real sentences, {language}: {lost} of {len(texts)} left out")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds the data sets")
    parser.add_argument("--measure", action="store_true", help="do not fit the model again")
    options = parser.parse_args()
    if not options.measure:
        fit(options.data)
    measure(options.data)


if __name__ == "__main__":
    main()
