"""Which option a phrase names: by its letter, by its text, or by both."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

# In place of a letter, for a phrase that names more than one option.
SEVERAL = "several"

_LONGEST = 2000
# Emphasis, LaTeX, tags, a model's end token, citations and emoji.
_MARKUP = re.compile(
    r"[*`$]|\\(?:text|mathbf|textbf|boxed)(?=\{)|</?(?:answer|b|s|strong)>|<\|\w+\|>|(?<!\w)_{1,3}|_{1,3}(?!\w)"
    r"|(?<=[^\s:])\s?\[\d{1,3}(?:, ?\d{1,3})*\]|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]"
)
_BOLD_LETTER = re.compile(r"\*\*([A-Z])\*\*(?= [A-Z])")
_FILLER = re.compile(
    r"""(?:[\s"'“‘>#,]|-\ |(?:definitely|clearly|probably|(?:most\ )?likely|therefore|thus|so|actually|indeed
        |(?:the\ )?(?:option|choice|letter))\b:?)*""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE = re.compile(r"""[(\[{]*([A-Za-z])[)\]}.。!"'”’\s]*""")
# "A" is also an article and "B cells" are cells, so a letter must be set off from the words after it.
_LED = re.compile(
    r"""[(\[{]+([A-Za-z])[)\]}]+[.:]?|([A-Za-z])\)|([A-Z])(?:[.:](?![A-Za-z]\.)|(?=[,;/&>"。，]|\s+[-–—(&/>]
        |\s+(?:and|or|because|since|as|which
        |is\ (?:the\ )?(?:correct|right|best|final|closest|most|answer))\b))""",
    re.VERBOSE,
)
_JOIN = r"(?:[\s,;/&>+.()]|\band\b|\bor\b){0,6}"
_ANOTHER = re.compile(
    rf"{_JOIN}(?:[,;/&>+]|\band\b|\bor\b){_JOIN}(?:(?:maybe|possibly|perhaps|also) )?"
    r"(?:[Oo]ption )?\(?([A-Z])(?=[.):,/>]|\s(?:and|or|&|are|both)\s|\W{0,8}$)"
)
_DISMISSED = re.compile(r"\s*(?:is|are|seems|would be) (?:not|wrong|incorrect|false|unlikely|tempting)\b")
_RULED_OUT = re.compile(
    r"\b(?:not|wrong|incorrect|false|than|unlike|whereas|while|because|since)\b|n['’]t", re.I
)
_SET_OFF = re.compile(r"""\s*(?:$|[,;:!(\[}"”。，]|\.(?!\d)|\s[-–—]\s|(?<=\s)(?:because|since|which|as)\s)""")
_IN_BRACKETS = re.compile(r"\((?:[Oo]ption |[Cc]hoice )([A-Z])\)|\(([A-Z])\)\W{0,8}$")
_OPTIONS_HEADING = re.compile(r"^[^\w\n]{0,8}(?:options|choices)[^\w\n]{0,8}$", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r"[^\W_]+(?:\.\d+)?|(?<!\w)[-−](?=\d)|[<>=≤≥+↑↓]")
_EVERY = re.compile(
    r"(none|all)(?: of (?:the )?(?:above|these|them|options|choices|mentioned)(?: options)?)?"
)


def named_option(phrase: str, options: Mapping[str, str]) -> str | None:
    """The letter of the option that the phrase is or begins with, `SEVERAL`, or None."""
    whole = _MARKUP.sub("", _BOLD_LETTER.sub(r"\1)", phrase[:_LONGEST])).strip()
    filler = _FILLER.match(whole)
    phrase = whole[filler.end() if filler else 0 :]
    if (bare := _BARE.fullmatch(phrase)) and bare[1].upper() in options:
        return bare[1].upper()
    led = _LED.match(phrase)
    letter = led[led.lastindex or 0].upper() if led else phrase[:1].upper()
    rest = phrase[led.end() if led else 1 :]
    if letter in options and (led or rest[:1] in (" ", ".")) and _plain(rest) == _plain(options[letter]):
        return letter
    if same := _having(whole, options) or _having(phrase, options):
        return same
    if led and letter in options and not _is_genus(phrase, letter, options):
        return _after_letter(letter, rest, options)
    return None if led and letter not in options else _by_text(phrase, options)


def lone_option(text: str, options: Mapping[str, str], cut_off: bool) -> str | None:
    """The option that a reply begins or ends with, with no words to announce it.

    A list of them names none.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip(" `")]
    whole = [_whole_line(line, options) for line in lines]
    if len(set(filter(None, whole))) > 1:
        return SEVERAL if all(whole) else None
    # A reply that echoes the prompt may break off after the first option.
    if not lines or _OPTIONS_HEADING.search(text):
        return None
    if whole[-1] and not (cut_off and len(lines) > 1):
        return whole[-1]
    first = named_option(lines[0], options)
    # A reply may go through the options one by one.
    others = {named_option(line, options) for line in lines[1:] if _LED.match(line.lstrip("*- "))} - {
        None,
        first,
    }
    said = f" {_plain(text)} "
    long = (letter for letter, words in options.items() if len(words) > len("maybe") and letter != first)
    torn = not whole[0] and any(f" {_plain(options[letter])} " in said for letter in long)
    return None if others or torn else first


def _whole_line(line: str, options: Mapping[str, str]) -> str | None:
    letter = named_option(line, options)
    if letter is None or letter not in options:
        return None
    said, text = _plain(line).removeprefix("option "), _plain(options[letter])
    return letter if said in (letter.lower(), text, f"{letter.lower()} {text}") else None


def _after_letter(letter: str, rest: str, options: Mapping[str, str]) -> str | None:
    """Words after a letter may repeat its option, roughly, or explain it. They may also name another."""
    own = _skip(rest, options[letter])
    if own is None and (_having(rest, options) or _by_text(rest.lstrip(), options) not in (None, letter)):
        return SEVERAL
    rest = rest if own is None else own
    if _DISMISSED.match(rest):
        return None
    if (another := _ANOTHER.match(rest)) and another[1] in options.keys() - {letter}:
        return letter if _RULED_OUT.search(rest.partition(". ")[0]) else SEVERAL
    for other in options.keys() - {letter}:
        for match in re.finditer(rf"(?<![\w-]){other}[.):]", rest):
            if _skip(rest[match.end() :], options[other]) is not None and not _RULED_OUT.search(rest):
                return SEVERAL
    return SEVERAL if own is not None and _goes_on(letter, rest, options) else letter


def _by_text(phrase: str, options: Mapping[str, str]) -> str | None:
    bare = re.sub(r"^(?:the|an?) ", "", phrase, flags=re.IGNORECASE)
    for letter in sorted(options, key=lambda letter: -len(options[letter])):
        rest = _skip(phrase, options[letter])
        rest = _skip(bare, options[letter]) if rest is None else rest
        if rest is not None and _goes_on(letter, rest, options):
            return SEVERAL
        if rest is not None and _SET_OFF.match(rest):
            marked = _IN_BRACKETS.match(rest.strip())
            return SEVERAL if marked and (marked[1] or marked[2]) != letter else letter
    sentence = phrase.partition(". ")[0]
    marks = [match[1] or match[2] for match in _IN_BRACKETS.finditer(sentence)]
    alone = len(marks) == 1 and len(re.findall(r"\((?:\w+ )?[A-Z]\)", sentence)) == 1
    return marks[0] if alone and marks[0] in options and not _RULED_OUT.search(sentence) else None


def _goes_on(letter: str, rest: str, options: Mapping[str, str]) -> bool:
    """Whether what follows one option's text is a list that holds another's."""
    if not (joint := re.match(r"\s*(?:[,;/&]\s*(?:and |or )?|and |or )", rest)):
        return False
    after = (_skip(rest[joint.end() :], text) for other, text in options.items() if other != letter)
    return any(left is not None and re.match(r"\s*(?:$|[.,;/&]|and |or )", left) for left in after)


def _is_genus(phrase: str, letter: str, options: Mapping[str, str]) -> bool:
    """In "C. difficile", the letter is no option's if the word belongs to another."""
    species = re.match(r"[A-Z]\. ?([a-z]{4,})", phrase)
    if not species or species[1] in options[letter].lower():
        return False
    return any(re.search(rf"\b{letter}[a-z]*\.? ?{species[1]}", text) for text in options.values())


def _having(phrase: str, options: Mapping[str, str]) -> str | None:
    """The option whose text this is. "None" and "None of the above" are one."""
    said = _plain(phrase)
    found = [letter for letter, text in options.items() if said and _plain(text) == said]
    if not found and (every := _EVERY.fullmatch(said)):
        kinds = {letter: _EVERY.fullmatch(_plain(text)) for letter, text in options.items()}
        found = [letter for letter, kind in kinds.items() if kind and kind[1] == every[1]]
    if len(found) > 1:
        exact = [letter for letter in found if options[letter].strip() == phrase.strip()]
        return exact[0] if len(exact) == 1 else SEVERAL
    return found[0] if found else None


def _skip(phrase: str, text: str) -> str | None:
    """What follows `text` in a phrase that begins with its words."""
    phrase, wanted = unicodedata.normalize("NFKC", phrase), _plain(text).split()
    words = _WORD.finditer(phrase)
    end = 0
    for word in wanted:
        if not (found := next(words, None)) or found[0].casefold() != word:
            return None
        end = found.end()
    return phrase[end:].lstrip(")%") if wanted else None


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", text))).casefold()
