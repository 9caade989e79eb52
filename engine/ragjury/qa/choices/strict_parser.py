"""Finds where a reply states its choice, as a person would. What states none is unparsed, never a guess."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from ragjury.qa.choices.answer_phrases import is_label, statements
from ragjury.qa.choices.option_matcher import SEVERAL, lone_option, named_option
from ragjury.records.choices import ChosenOption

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
_NEXT_QUESTION = re.compile(r"\n[^\w\n]{0,8}(?:Question(?: \d+)?|Q)[*_ ]{0,4}:")
_ERROR = re.compile(
    r"""\W{0,8}(?:(?:\w{1,30}\.){0,4}\w{0,40}(?:Error|Exception)(?::|\ code|\ communicating|"\s*:|\W{0,8}$)
        |Traceback\b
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
        |(?:more|additional|further)\ (?:information|context))|^\W{0,8}(?:n/?a|none|unknown|null)\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_DECLINES = re.compile(r"\bI(?: can(?:not|['’]t)| do(?: not|n['’]t) know|(?: am|['’]m) (?:unable|sorry))\b")
_ENDING = 300


def read_choice(reply: str, options: Mapping[str, str], cut_off: bool = False) -> ChosenOption:
    """A JSON field decides if there is one; else a statement of the answer; else a bare option.

    The last line of a reply that was `cut_off` may be the first of a list, and is no choice.
    """
    said, _, rest = reply[reply.rfind(_USUAL_FIELD) + len(_USUAL_FIELD) :].partition('"')
    if (
        rest.strip() == "}"
        and _USUAL_FIELD in reply
        and "\\" not in said
        and not _PLACEHOLDER.fullmatch(said)
    ):
        if said[:1] in options and said[1:] in ("", f". {options[said[0]]}"):
            return ChosenOption(said[0])
        return _in_field(said, options)
    text = _THINKING.sub("", reply).strip()
    if not reply.strip() or _ERROR.match(text):
        return ChosenOption(None, "error")
    if (value := _field(text)) is not None:
        return _in_field(value, options)
    # A small model may go on to make up the next question, and answer that too.
    own = _NEXT_QUESTION.split(text)[0]
    return _choice(
        _in_prose(own, options, cut_off) or (_in_prose(text, options, cut_off) if own != text else None), text
    )


def reasoning_of(reply: str) -> str:
    """The reply's reasons, without its thinking, their JSON, or a last line that gives the choice."""
    text = _THINKING.sub("", reply).strip()
    if field := _REASONING.search(text):
        with suppress(ValueError):
            value = json.loads(field[1], strict=False)
            return value.strip() if isinstance(value, str) else "\n".join(map(str, value))
        return field[1][1:-1].strip()
    before, _, last = text.rpartition("\n")
    if is_label(last):
        return before.strip()
    return "" if _FIELD.match(text.lstrip("{ \n")) else text


def _in_field(value: str, options: Mapping[str, str]) -> ChosenOption:
    return _choice(named_option(value, options) or _stated(value, options), value)


def _field(text: str) -> str | None:
    """Of the fields that are nested least, the last."""
    found = [
        (text.count("}", 0, field.start()) - text.count("{", 0, field.start()), field.start(), value)
        for field in _FIELD.finditer(text)
        if not _PLACEHOLDER.fullmatch(value := _unquoted(field["value"]))
    ]
    return max(found)[2] if found else None


def _in_prose(text: str, options: Mapping[str, str], cut_off: bool) -> str | None:
    if (stated := _stated(text, options)) is not None:
        return stated
    return None if _DECLINES.search(text[:100]) else lone_option(text, options, cut_off)


def _stated(text: str, options: Mapping[str, str]) -> str | None:
    """The option of the last statement that names one. It is "" if a later one declines to."""
    for said in statements(text):
        if named := named_option(said, options):
            return named
        if _REFUSAL.search(said[:40]):
            return ""
    return None


def _choice(named: str | None, text: str) -> ChosenOption:
    if named:
        return ChosenOption(None, "several") if named == SEVERAL else ChosenOption(named)
    return ChosenOption(None, "refused" if _REFUSAL.search(text[-_ENDING:]) else "unclear")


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
