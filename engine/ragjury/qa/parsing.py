"""Finds where a reply states its choice, as a person would. What states none is unparsed, never a guess."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ragjury.qa.naming import SEVERAL, lone_option, named_option
from ragjury.records.choices import Choice

_USUAL_FIELD = '"answer_choice": "'
_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.IGNORECASE | re.DOTALL)
_STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.|'(?=\w))*')"""
_FIELD = re.compile(
    rf"""(?:["'](?:(?:final|correct|selected)[_ ]?)?(?:answer(?:[_ ]?choice)?|choice)\\?["']|\banswer_choice)
         \**\s*:\s*(?P<value>{_STRING}|\[[^\]]*\]|\{{[^}}]*\}}|[^\n}}]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"\s*(?:Str\b.*|<[^>]*>|\.\.\.|LETTER)\s*")
_REASONING = re.compile(
    rf"""["'](?:step_by_step_thinking|reasoning|explanation)["']\s*:\s*({_STRING}|\[.*?"\s*\])""", re.DOTALL
)
_NOUN = r"(?:answer(?:\ choice)?|choice|option|response|diagnosis)"
_BEST = r"(?:correct|right|best|final|closest|most\ (?:likely|appropriate|accurate|suitable))"
# A match ends where the option is named.
_STATEMENT = re.compile(
    rf"""(?P<label>(?:\banswer(?:\ choice)?|\b{_BEST}\ {_NOUN}|^\W*choice|antwort|réponse|respuesta|答案)
                   [*_\ ]*(?:[:：=]|\ [-–—]\ )|^\#+\ *(?:final\ )?answer\ *\n|<answer>|\\boxed(?=\{{))
       | (?:\banswer(?:\ choice)?|\b{_BEST}\ {_NOUN}|\bmy\ choice)
         (?:\ (?:here|to\ (?:the|this|your)\ question))?\ (?:is|would\ be|should\ be|must\ be)\b:?
       | \bI(?:['’]ll|['’]d|\ would|\ will)?\ (?:choose|pick|select|go\ with)\b:?
       | 答案是
       | (?<![\w-])(?:(?:option|choice)\ )?
         (?=\(?(?-i:[A-Z])\)?\**\ is\ (?:the\ )?{_BEST}(?:\ {_NOUN}|\ one)?\s*(?:[.,]|because|$))""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# What stands before a statement that does not give the writer's own choice.
_DISOWNED = re.compile(
    r"""(?:\b(?:if|whether|unless|suppose|assuming|might\ (?:think|say)
          |(?:not|\w+n['’]t)\ (?:think|believe|sure))
          (?:\ that)?(?:\ the)?(?:\ correct)?
        |\b(?:incorrect|wrong|tempting|false|neither|nor)|\b(?-i:[A-Z])\ (?:or|and))\ \Z""",
    re.IGNORECASE | re.VERBOSE,
)
_NEXT_QUESTION = re.compile(r"\n\W*(?:Question(?: \d+)?|Q)\W*:")
_ERROR = re.compile(
    r"""\W*(?:(?:\w+\.)*\w*(?:Error|Exception)(?::|\ code|\ communicating|"\s*:|\W*$)|Traceback\b
        |HTTP\ ?[45]\d\d|[45]\d\d\ (?:Bad|Internal|Too\ Many|Service|Gateway|Unauthorized|Forbidden)
        |The\ response\ was\ filtered|Rate\ limit\b|Request\ timed\ out|Internal\ server\ error
        |This\ model's\ maximum\ context|Connection\ (?:aborted|reset|refused|error)|content'$)""",
    re.IGNORECASE | re.VERBOSE,
)
_REFUSAL = re.compile(
    r"""\b(?:can(?:not|\ not|['’]t)\ (?:be\ )?(?:\w+ly\ )?(?:answer|determin|provid|say|tell|help|assist|cho)
        |unable\ to|insufficient|incomplete|unclear|none\ of\ the|no\ (?:\w+\ )?answer|I['’]m\ sorry
        |not\ (?:available|provided|enough|sufficient|possible|applicable|clear)
        |(?:do|does)(?:\ not|n['’]t)\ (?:provide|contain|know|have)
        |(?:more|additional|further)\ (?:information|context))|^\W*(?:n/?a|none|unknown|null)\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDING = 300


def read_choice(reply: str, options: Mapping[str, str]) -> Choice:
    """A JSON field decides if there is one; else the last statement of an answer; else a bare option."""
    said, _, rest = reply[reply.rfind(_USUAL_FIELD) + len(_USUAL_FIELD) :].partition('"')
    if (
        rest.strip() == "}"
        and _USUAL_FIELD in reply
        and "\\" not in said
        and not _PLACEHOLDER.fullmatch(said)
    ):
        if said[:1] in options and said[1:] in ("", f". {options[said[0]]}"):
            return Choice(said[0])
        return _in_field(said, options)
    text = _THINKING.sub("", reply).strip()
    if not reply.strip() or _ERROR.match(text):
        return Choice(None, "error")
    values = (_unquoted(field["value"]) for field in reversed(list(_FIELD.finditer(text))))
    value = next((value for value in values if not _PLACEHOLDER.fullmatch(value)), None)
    if value is not None:
        return _in_field(value, options)
    # A small model may go on to make up the next question, and answer that too.
    own = _NEXT_QUESTION.split(text)[0]
    return _choice(_in_prose(own, options) or (_in_prose(text, options) if own != text else None), text)


def reasoning_of(reply: str) -> str:
    """The reply's reasons, without its thinking, their JSON, or a last line that gives the choice."""
    text = _THINKING.sub("", reply).strip()
    if field := _REASONING.search(text):
        with suppress(ValueError):
            value = json.loads(field[1], strict=False)
            return value.strip() if isinstance(value, str) else "\n".join(map(str, value))
        return field[1][1:-1].strip()
    before, _, last = text.rpartition("\n")
    label = _STATEMENT.search(last)
    if (
        label
        and label["label"]
        and not re.search(r"\w{3}", last[: label.start()].lower().replace("final", ""))
    ):
        return before.strip()
    return "" if _FIELD.match(text.lstrip("{ \n")) else text


def _in_field(value: str, options: Mapping[str, str]) -> Choice:
    return _choice(named_option(value, options) or _stated(value, options), value)


def _in_prose(text: str, options: Mapping[str, str]) -> str | None:
    stated = _stated(text, options)
    return lone_option(text, options) if stated is None else stated


def _stated(text: str, options: Mapping[str, str]) -> str | None:
    """The option of the last statement that names one. It is "" if a later one declines to."""
    for said in _statements(text):
        if named := named_option(said, options):
            return named
        if _REFUSAL.search(said[:40]):
            return ""
    return None


def _statements(text: str) -> Iterator[str]:
    for match in reversed(list(_STATEMENT.finditer(text))):
        if not _DISOWNED.search(text[max(0, match.start() - 40) : match.start()]):
            yield text[match.end() : match.end() + 2000].lstrip(" \t\r\n*_:").partition("\n")[0]


def _choice(named: str | None, text: str) -> Choice:
    if named:
        return Choice(None, "several") if named == SEVERAL else Choice(named)
    return Choice(None, "refused" if _REFUSAL.search(text[-_ENDING:]) else "unclear")


def _unquoted(value: str) -> str:
    value = value.strip().rstrip(",")
    if value[:1] in '"[{':
        with suppress(ValueError, RecursionError):
            read = json.loads(value, strict=False)
            if isinstance(read, dict):
                return ", ".join(
                    f"{key}. {text}" if len(key) == 1 else str(text) for key, text in read.items()
                )
            return ", ".join(map(str, read)) if isinstance(read, list) else str(read)
    return value.strip("\"'\\")
