"""The tag that each word of a sentence would have if its neighbours were unknown."""

import re
from dataclasses import replace

from ragjury.claims.english.lexicon import MODALS, lemmas, verb_tags
from ragjury.claims.english.tokens import MONTH, Token, Tokens
from ragjury.text.english_words import usual_tag

_CLOSED = {
    word: tag
    for tag, group in {
        "CC": "and|or|but|nor|yet|as well as",
        "SUB": "although|though|even though|whereas|while|because|if|even if|unless|when|whenever|whether"
        "|so that"
        "|as long as|provided that|how|why|what",
        "WH": "which|who|whom|whose|where",
        "THAT": "that|as if|as though",
        "RP": "into account|into consideration",
        "TO": "to|in order to",
        "POS": "its|his|her|their|our|your|my",
        "IN": "such as|due to|because of|according to|along with|together with|rather than|instead of"
        "|prior to"
        "|in collaboration with|in addition to|as part of|thanks to|followed by|including|via|like|near"
        "|despite|per",
        "RB": "on the other hand|for example|for instance|in turn|not only|at least|more than|less than"
        "|up to|not|also|then|later|often|only|even|still|so|well",
        "DT": "both|each|either|neither|all|some|many|several|any",
        "MD": "|".join(MODALS),
        "VBZ": "is|has|does|isn't|hasn't|doesn't",
        "VBP": "am|are|have|do|aren't|haven't|don't",
        "VBD": "was|were|had|did|wasn't|weren't|hadn't|didn't",
        ",": ",",
        ":": ";|:|—|--|–|-",
    }.items()
    for word in group.split("|")
}
_COARSE = {
    "NNPS": "NNP",
    "JJR": "JJ",
    "JJS": "JJ",
    "RBR": "RB",
    "RBS": "RB",
    "PDT": "DT",
    "FW": "NN",
    "UH": "NN",
}
_SUFFIXES = {
    "RB": ("ly",),
    "VBN": ("ed",),
    "VBG": ("ing",),
    "JJ": ("ous", "al", "ic", "ive", "ble"),
    "NN": ("ss", "is", "us"),
    "NNS": ("s",),
}


def with_usual_tags(tokens: Tokens) -> list[Token]:
    """Tag each token by its spelling. A first word that is no name is put in lower case."""
    tokens = (_uncapitalised(tokens), *tokens[1:])
    return [t if t.tag else replace(t, tag=_tag_alone(t)) for t in tokens]


def is_function_word(word: str) -> bool:
    """Is this a word whose tag no context changes?"""
    return word in _CLOSED


def _uncapitalised(tokens: Tokens) -> Token:
    first, second = tokens[0], (*tokens, Token("", ""))[1]
    spelling = first.text.split(" ")[0]
    stem = first.word.removesuffix("'s")
    tag = _CLOSED.get(stem) or usual_tag(stem) or ("NN" if lemmas(stem) else None)
    if (
        tag is None
        and re.search(r"(?:ic|ous|ive|ing|ed|ly|-[a-z]+)$", stem)
        and usual_tag(second.word) in ("NN", "NNS")
    ):
        tag = "VBG"
    if first.tag or not tag or spelling == "I" or spelling[1:] != spelling[1:].lower():
        return first
    in_name = second.text[:1].isupper() and second.tag != "DATE"
    is_subject = tag[:2] in ("VB", "JJ") and (usual_tag(second.word) or "")[:2] in ("VB", "RB", "MD")
    is_name = usual_tag(stem.capitalize()) == "NNP" and (
        not lemmas(stem) or tag in ("MD", "NN") or is_subject
    )
    if stem not in _CLOSED and (
        (is_name and "VBG" not in verb_tags(stem)) or (tag[:2] in ("NN", "JJ", "FW", "UH") and in_name)
    ):
        return first
    return replace(first, text=first.text[0].lower() + first.text[1:])


def _tag_alone(item: Token) -> str:
    word = item.word
    if re.search(r"\w(?:'s|s')$", word):
        return "POS"
    if re.fullmatch(r"(?:mid-)?(?:1\d|20)\d\d(?:s|[-–]\d{2,4})?", word) or re.fullmatch(MONTH, item.text):
        return "DATE"
    if item.text[0].isupper():
        return "PRP" if word == "i" else "NNP"
    if word in _CLOSED:
        return _CLOSED[word]
    if re.match(r"[^\w\s]{0,2}\d", word):
        return "JJ" if re.search(r"-[a-z]|\d(?:st|nd|rd|th)$", word) else "CD"
    tag = usual_tag(word)
    if tag is None and re.fullmatch(r"(?:re|co|de)-[a-z]+ed", word):
        return "VBN"
    if tag is None and "-" in word:
        return "NNS" if usual_tag(word.rsplit("-")[-1]) == "NNS" else "JJ"
    if tag is None or tag.startswith("NNP"):
        if lemmas(word).keys() == {"VERB"}:
            return min(verb_tags(word), default="VB")
        return next((tag for tag, suffixes in _SUFFIXES.items() if word.endswith(suffixes)), "NN")
    return _COARSE.get(tag, tag)
