"""Applying the rules to one English sentence until none of them fits."""

from collections.abc import Callable

from ragjury.claims.english import adjuncts, asides, clauses, lists, modifiers, parallels, participles
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    Part,
    at,
    find_clause,
    has_tag,
    has_word,
    is_negative,
)
from ragjury.claims.english.tagging import FINITE
from ragjury.claims.english.tokens import Tokens, spell, tidy, token
from ragjury.text.english_words import words

# Widest first, so that each rule meets a sentence that the earlier ones have made simpler.
_RULES: tuple[Callable[[Clause], list[Part] | None], ...] = (
    clauses.split_semicolons,
    asides.split_aside,
    clauses.split_fronted_clause,
    modifiers.split_subject_modifier,
    clauses.split_coordinated_clauses,
    modifiers.split_fronted_modifier,
    clauses.split_verb_phrases,
    modifiers.split_trailing_modifier,
    modifiers.split_defining_modifier,
    clauses.split_linked_clause,
    participles.split_sequence,
    participles.split_paired_participles,
    lists.split_colon_list,
    parallels.split_parallels,
    adjuncts.split_location,
    adjuncts.split_adjuncts,
    lists.split_examples,
    lists.split_predicate_list,
    lists.split_subject_list,
)
_CONNECTIVES = words(
    """however additionally also furthermore moreover therefore thus hence meanwhile nevertheless nonetheless
    overall finally lastly firstly secondly thirdly consequently similarly likewise notably importantly indeed
    conversely besides instead and but so yet interestingly unfortunately fortunately specifically"""
) | {"on the other hand", "for example", "for instance", "in turn"}
_CONDITIONS = words("if unless when whenever once assuming") | {"according to", "even if", "as long as"}
_POINTING_BACK = words("it them latter such these")
_MOST_TOKENS = 150
_MOST_FACTS = 24
_DEEPEST = 10
# An instruction is split as if it began with these words.
_ADVICE = (token("you", "PRP"), token("should", "MD"))
_BEFORE_LIST = words("are were include includes included including") | {"such as"}


def split_sentence(tokens: Tokens) -> list[Tokens]:
    """Return the facts of a tagged sentence. Where they would be too many, fewer rounds of rules are run."""
    if len(tokens) > _MOST_TOKENS or _is_left_open(spell(tokens)):
        return [tokens]
    if at(tokens, 0).tag == "VB" and not find_clause(tokens):
        if has_tag(tokens, {",", ":"}):
            return [tokens]
        facts = split_sentence(_ADVICE + tokens)
        return [fact[len(_ADVICE) :] if fact[: len(_ADVICE)] == _ADVICE else fact for fact in facts]
    parts = [Part(_plain(tokens))]
    for _ in range(_DEEPEST):
        finer = [piece for part in parts for piece in _split_once(part)]
        if len(finer) > _MOST_FACTS and len(parts) > 1:
            break
        parts = finer
    return list(dict.fromkeys(part.tokens for part in parts))


def _is_left_open(text: str) -> bool:
    """A quotation or a bracket that runs on into another sentence hides where its clauses end."""
    return text.count('"') % 2 == 1 or any(text.count(a) != text.count(b) for a, b in ("()", "“”"))


def _split_once(part: Part) -> list[Part]:
    clause = None if part.final else find_clause(part.tokens)
    if clause is None or has_word(part.tokens, {"not only"}) or _is_misread(clause):
        return [Part(part.tokens, final=True)]
    for rule in (_split_within_frame, *_RULES):
        if pieces := rule(clause):
            if not _is_worth_making(clause, pieces):
                break
            return [Part(_plain(piece.tokens), piece.final) for piece in pieces]
    return [Part(part.tokens, final=True)]


def _is_worth_making(clause: Clause, pieces: list[Part]) -> bool:
    """A piece must not lose what its "it" or "such" means. Only an event is stated alone and in full."""
    if any(piece.tokens == clause.tokens for piece in pieces):
        return clause.is_past or has_tag(pieces[0].tokens[clause.verb_end :], {"DATE", "CD", "PLACE"})
    cut = [piece.tokens for piece in pieces[1:] if piece.tokens[-len(clause.rest) :] != clause.rest]
    return all(_pointers(tokens) <= _pointers(pieces[0].tokens) for tokens in cut)


def _pointers(tokens: Tokens) -> set[str]:
    """Return the words that point back at something, other than a subject that a name can replace."""
    clause = find_clause(tokens)
    subject, rest = (clause.subject, clause.rest) if clause else ((), tokens)
    is_advice = tokens[: len(_ADVICE)] == _ADVICE
    found = {t.word for t in rest} & (_POINTING_BACK | ({"their", "its"} if is_advice else set()))
    return found | ({at(subject, 0).word} & {"this", "that", "none"} if len(subject) == 1 else set())


def _is_misread(clause: Clause) -> bool:
    """A lone comma never parts a subject from its verb: "Click Save, select Exit" has no subject."""
    subject = clause.subject
    # "South Bay Deli, at 5 Elm St, Leeds, sells tea" opens with a name, not with an adverb.
    if clause.front and clause.front[0].tag == "RB" and at(clause.front, 1).tag == "NNP":
        return True
    is_lone = subject[-1].tag == "," and not has_tag(subject[:-1], {",", "PLACE", "DATE"} | OPENERS)
    return is_lone and not any(t.text.endswith(('"', "”")) for t in subject)


def _split_within_frame(clause: Clause) -> list[Part] | None:
    """A condition, an attribution or "she said that" is repeated before every fact that it governs."""
    tokens = clause.tokens
    if (credit := _trailing_credit(clause)) < len(tokens):
        return [Part(fact + tokens[credit:], final=True) for fact in split_sentence(tokens[:credit])]
    that = clause.verb_end + (at(tokens, clause.verb_end).tag == "THAT")
    if has_word(clause.front, _CONDITIONS) and not (clause.is_past and tokens[0].word in ("when", "once")):
        start = clause.subject_start
    elif _reports(clause, that):
        if is_negative(tokens[:that]):
            return [Part(tokens, final=True)]
        if any(t.tag == "," and at(tokens, i + 1).word == "but" for i, t in enumerate(tokens)):
            return clauses.split_coordinated_clauses(clause) or [Part(tokens, final=True)]
        start = that
    else:
        return None
    return [Part(tokens[:start] + fact, final=True) for fact in split_sentence(tokens[start:])]


def _plain(tokens: Tokens) -> Tokens:
    """Drop the words that only tie a sentence to its neighbours, and read "not only A but B" as "A and B"."""
    tokens = tidy(tokens)
    while (
        len(tokens) > 3 and tokens[0].word in _CONNECTIVES and (tokens[1].tag == "," or tokens[0].tag == "CC")
    ):
        tokens = tidy(tokens[1:])
    tokens = tuple(
        t for i, t in enumerate(tokens) if t.word != ":" or at(tokens, i - 1).word not in _BEFORE_LIST
    )
    spelled = [t.word for t in tokens]
    for index in range(1, len(tokens) - 2):
        if spelled[index] == spelled[index + 2] == "," and spelled[index + 1] in _CONNECTIVES:
            return _plain(tokens[:index] + tokens[index + 3 :])
    if "not only" in spelled[1:] and "but" in spelled[spelled.index("not only", 1) :]:
        first = spelled.index("not only", 1)
        second = spelled.index("but", first)
        rest = tokens[second + 1 + (at(tokens, second + 1).word == "also") :]
        return (*tokens[:first], *tokens[first + 1 : second], token("and", "CC"), *rest)
    return tokens


def _reports(clause: Clause, start: int) -> bool:
    """Is what follows from `start` something that the subject said, found or believes?"""
    reported = find_clause(clause.tokens[start:]) if clause.main_verb in clauses.REPORTING else None
    if reported is None or has_tag(clause.subject, {","}):
        return False
    return start > clause.verb_end or not has_tag(reported.tokens[: reported.verb_start], {"IN", ",", "CC"})


def _trailing_credit(clause: Clause) -> int:
    """Return where a closing ", according to her" or ", she said" starts, or the sentence's length."""
    tokens = clause.tokens
    comma = max((i for i in range(clause.verb_end, len(tokens)) if tokens[i].tag == ","), default=len(tokens))
    tail = tokens[comma + 1 :]
    is_report = has_word(tail[-1:], clauses.REPORTING) and tail[-1].tag in FINITE and tail[0].tag != "CC"
    return comma if is_report or at(tail, 0).word == "according to" else len(tokens)
