"""The places where a reply in prose says what its answer is, the likeliest to be its conclusion first."""

import re
from collections.abc import Iterator

_NOUN = r"(?:answer(?:\ choice)?|choice|option|response)"
_BEST = r"(?:correct|right|best|final|closest|most\ (?:likely|appropriate|accurate|suitable))"
_IS = r"(?:is|would\ be|should\ be|must\ be)\b:?"
# A match ends where the option is named.
_STATEMENT = re.compile(
    rf"""(?P<label>(?:\banswer(?:\ choice)?|\b{_BEST}\ {_NOUN}|^[^\w\n]{{0,8}}choice
                      |antwort|réponse|respuesta|答案)
                   [*_\ ]{{0,8}}(?:[:：=]|\ [-–—]\ )
                   |^\#{{1,6}}\ ?(?:final\ )?answer\ {{0,8}}\n|<answer>|\\boxed(?=\{{))
       | (?:\banswer(?:\ choice)?|\b{_BEST}\ {_NOUN}|\bmy\ choice)
         (?:\ (?:here|to\ (?:the|this|your)\ question))?\ {_IS}
       | \bI(?:['’]ll|['’]d|\ would|\ will)?\ (?:choose|pick|select|go\ with)\b:?
       | \b(?:wait|actually|correction)\b[^\n]{{0,60}}?\bit(?:['’]s|\ {_IS})
       | 答案是
       | (?:\b(?:option|choice)\ |(?:^|[.,:]\ |\b(?:so|thus|therefore|that)\ )\*{{0,2}})
         (?=\(?(?-i:[A-Z])\)?\*{{0,2}}\ is\ (?:the\ )?{_BEST}(?:\ {_NOUN}|\ one)?\ ?(?:[.,]|because|$))
       | (?P<loose>\b{_BEST}(?:\ \w{{1,20}}){{1,5}}?\ {_IS})""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# What stands just before a statement that does not give the writer's own choice.
_DISOWNED = re.compile(
    r"""(?:\b(?:if|whether|unless|suppose|doubt|might\ (?:think|say)
          |(?:not|\w+n['’]t)\ (?:think|believe|sure))
          (?:\ that)?(?:\ the)?(?:\ correct)?
        |\b(?:incorrect|wrong|tempting|false|neither|nor|alternative|another|other|next|second|least\ \w+)
        |\b(?-i:[A-Z])\ (?:or|and))[\ -]\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_CONDITION = re.compile(r"\b(?:if|unless|otherwise|assuming|had|in that case)\b[^.\n]*\Z", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"\b(?:wait|actually|correction|on reflection|mistake|reconsider)", re.IGNORECASE
)
_MORE_BULLETS = re.compile(r"\n[ \t]*[-*•] +(?=\(?[A-Z]\b)")


def statements(text: str) -> Iterator[str]:
    """What follows each, to the end of its line. Of one rank, the last comes first.

    "Answer:" outranks "the answer is", unless the writer thinks again after it. Lowest are a statement under
    a condition, and one such as "the best next step is".
    """
    ranked = []
    doubts = [match.start() for match in _SECOND_THOUGHT.finditer(text)]
    for match in _STATEMENT.finditer(text):
        before = text[max(0, match.start() - 160) : match.start()]
        if not _DISOWNED.search(before[-40:]):
            rank = 2 if match["label"] else 0 if match["loose"] or _CONDITION.search(before) else 1
            thoughts = sum(at <= match.start() for at in doubts) if rank else -1
            ranked.append((thoughts, rank, match.end()))
    for _, _, end in sorted(ranked, reverse=True):
        said = text[end : end + 2000].lstrip(" \t\r\n_:")
        said = said.removeprefix("**").lstrip() if re.match(r"\*\*\s", said) else said
        yield (_MORE_BULLETS.sub(", ", said) if said[:2] in ("- ", "* ", "• ") else said).partition("\n")[0]


def is_label(line: str) -> bool:
    """Whether a line is no more than "Answer: B" and its like."""
    match = _STATEMENT.search(line)
    return bool(
        match
        and match["label"]
        and not re.search(r"\w{3}", line[: match.start()].lower().replace("final", ""))
    )
