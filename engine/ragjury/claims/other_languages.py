"""The few splits that are safe without a parser in languages other than English."""

import re
from dataclasses import dataclass

from ragjury.text.english_words import words
from ragjury.text.language import ENCLOSED

_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile(r"[\u3001-\u9fff\uff01-\uff5e]")
_SEMICOLON = re.compile(r"\s*[;；؛]\s*")


@dataclass(frozen=True, slots=True)
class _Grammar:
    """`finite` matches common finite verbs, `embedding` the words that put a clause inside another."""

    joint: str
    finite: str
    subject: str
    embedding: str


_GRAMMARS = (
    _Grammar(
        joint=r",? (?:und|aber) ",
        finite=r"ist|sind|war|waren|hat|hatte|hatten|wurde|wurden|wird|liegt|liegen|steht|gilt|gibt"
        r"|besteht|gehört"
        r"|befindet|kann|können|starb|lebte|gewann|schrieb|erhielt|begann|bietet|enthält|zählt|umfasst"
        r"|[a-zäöü]+ierte",
        subject=r"der|die|das|er|sie|es|ein|eine|sein|seine|ihr|ihre|dieser|diese|dieses",
        embedding=r"dass|wenn|weil|ob|als|falls|obwohl|während|nachdem|da|laut|kein\w*|niemand|oder|zwischen",
    ),
    _Grammar(
        joint=r",? (?:et|mais) ",
        finite=r"est|sont|était|étaient|fut|furent|a|ont|avait|se trouve|se situe|compte|mesure|possède"
        r"|peut|contient"
        r"|comprend|reste|devient|devint",
        subject=r"le|la|les|l['’]\w+|il|elle|ils|elles|un|une|son|sa|ses|ce|cet|cette|ces",
        embedding=r"que|qu|qui|dont|où|si|quand|lorsque|car|selon|ne|n|aucun\w*|ou|entre",
    ),
    _Grammar(
        joint=r",? (?:y|pero) ",
        finite=r"es|son|era|eran|fue|fueron|está|están|tiene|tienen|tuvo|ha|han|mide|cuenta|puede|contiene"
        r"|(?:se )?(?:[a-zñ]{2,}ó|[a-zñ]+(?:aron|ieron)|encuentra)",
        subject=r"el|la|los|las|él|ella|ellos|ellas|un|una|su|sus|este|esta",
        embedding=r"que|quien|donde|si|cuando|porque|aunque|según|no|nunca|ning\w+|nadie|o|entre",
    ),
)
_NO_SUBJECT = words(
    "im am in an auf bei nach seit von vor mit heute dort dann damals en dans depuis à après desde tras"
)
_CHINESE_VERB = r"(?:是|位于|拥有|建于|成立于|出生于|生于|属于|共有|高达)"
_CHINESE_EMBEDDING = re.compile(
    "如果|假如|只要|只有|除非|因为|由于|虽然|尽管|认为|表示|说|称|据|可能|或|不|没|分别"
)
_JAPANESE_EMBEDDING = re.compile(
    "もし|なら|場合|によると|によれば|と(?:言|述|考|思|され)|かもしれ|そうで|らしい"
)


def length(text: str) -> float:
    """Count words. Two Chinese or Japanese characters count as one."""
    return len(_UNSPACED.sub(" ", text).split()) + len(_UNSPACED.findall(text)) / 2


def is_short(text: str) -> bool:
    """Is this too short to be a statement, in a language whose verbs are not known?"""
    if re.search(r"[\u3040-\u9fff]", text):
        return len(_WORD.findall(text)) <= 2 and len(text) <= 12 and not re.search(r".[是在有于はが]..", text)
    return len(text.split()) <= (3 if text.endswith(".") else 4) and not has_known_verb(text)


def has_known_verb(text: str) -> bool:
    return any(re.search(rf"\S (?:{grammar.finite}) ", text) for grammar in _GRAMMARS)


def split_foreign(sentence: str) -> list[str]:
    """Split at semicolons, and at a conjunction between clauses whose verbs are known."""
    masked = ENCLOSED.sub(lambda match: "_" * len(match.group()), sentence)
    cuts = [0, *(edge for match in _SEMICOLON.finditer(masked) for edge in match.span()), len(sentence)]
    spans = list(zip(cuts[::2], cuts[1::2], strict=True))
    if re.search("[:：]", masked) or any(is_short(sentence[start:end]) for start, end in spans):
        return [sentence]
    facts = [fact for start, end in spans for fact in _clauses(sentence[start:end], masked[start:end])]
    stop = sentence[-1] if sentence[-1] in ".。।" else ""
    return (
        [fact[0].upper() + fact[1:].rstrip(".。।") + stop for fact in facts] if len(facts) > 1 else [sentence]
    )


def _clauses(text: str, masked: str) -> list[str]:
    if re.search(r"[\u3040-\u30ff]", masked):
        return _japanese(text, masked)
    if re.search(r"[\u4e00-\u9fff]", masked):
        return _chinese(text, masked)
    for grammar in _GRAMMARS:
        if halves := _european(text, masked, grammar):
            return [halves[0], *_clauses(halves[1], ENCLOSED.sub(lambda m: "_" * len(m.group()), halves[1]))]
    return [text]


def _european(text: str, masked: str, grammar: _Grammar) -> tuple[str, str] | None:
    verb = re.search(rf" (?:{grammar.finite}) ", masked)
    if not verb or re.search(rf"\b(?:{grammar.embedding})\b", masked, re.IGNORECASE):
        return None
    for joint in re.finditer(grammar.joint, masked):
        left, right = masked[: joint.start()], masked[joint.end() :]
        if (
            "," in left
            or len(left[verb.end() :].split()) < 1 + (not joint.group().startswith(",")) - left[-1:].isupper()
        ):
            continue
        subject = text[: verb.start()]
        if subject.partition(" ")[0].lower() in _NO_SUBJECT:
            return None
        if re.match(rf"(?:{grammar.subject}) (?:[^\s,]+ ){{0,3}}(?:{grammar.finite}) ", right):
            return text[: joint.start()], text[joint.end() :]
        if re.match(rf"(?:{grammar.finite}) ", right):
            return text[: joint.start()], f"{subject} {text[joint.end() :]}"
    return None


def _chinese(text: str, masked: str) -> list[str]:
    """A clause that opens with a verb takes the first one's subject; one that opens with 它 has its own."""
    subject = re.match(rf"([^，、]{{1,20}}?){_CHINESE_VERB}", masked)
    if not subject or _CHINESE_EMBEDDING.search(masked):
        return [text]
    facts, start, prefix = [], 0, ""
    for joint in re.finditer(
        rf"，(?:并且?|而且?|但是?|也|同时)?(?=(?P<verb>{_CHINESE_VERB})|[它他她])", masked
    ):
        facts.append(prefix + text[start : joint.start()])
        start, prefix = joint.end(), text[: subject.end(1)] if joint["verb"] else ""
        if "，" in facts[-1]:
            return [text]
    return [*facts, prefix + text[start:]]


def _japanese(text: str, masked: str) -> list[str]:
    """Close a clause that ends in であり、 or ですが、 and repeat its topic before the next."""
    topic = re.match(r"[^、は]{1,20}は、?", masked)
    joint = re.search(r"(?:(?<=にあ)り|(?<=であ)り|(?<=です|ます|した)が)、(?=.{4})", masked)
    if not topic or not joint or joint.start() < topic.end() or _JAPANESE_EMBEDDING.search(masked):
        return [text]
    ending = (
        ("った" if re.search("(?:であった|だった|でした)。?$", masked) else "る")
        if joint.group()[0] == "り"
        else ""
    )
    has_topic = "は" in masked[joint.end() :]
    return [text[: joint.start()] + ending, ("" if has_topic else text[: topic.end()]) + text[joint.end() :]]
