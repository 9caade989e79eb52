"""Rules that part whole clauses, and the verb phrases of one subject."""

from ragjury.claims.english.lexicon import COMPLETE_ALONE, INTRANSITIVE, lemmas, verb_lemma, verb_tags
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    Part,
    at,
    find,
    find_clause,
    has_open_list,
    has_tag,
    has_word,
    is_negative,
    is_ranked,
    noun_phrase_end,
    skip_adverbs,
)
from ragjury.claims.english.tagging import FINITE
from ragjury.claims.english.tokens import Tokens, tidy
from ragjury.text.english_words import usual_tag, words

_JOINING = words("and but yet")
_CONTRASTING = words("although though whereas while") | {"even though"}
_LINKING = words("because after when as since before so")
_SUPPOSING = words("if unless otherwise whether") | {"even if", "as long as", "provided that"}
REPORTING = words(
    """add announce argue believe claim conclude confirm demonstrate estimate explain find indicate mean note
    predict report reveal say show state suggest think warn write allege"""
)
_FIRST_ONLY = words("after following despite initially originally previously formerly earlier")


def split_semicolons(clause: Clause) -> list[Part] | None:
    """ "A; B" and "A: B", where both are clauses."""
    tokens = clause.tokens
    index = find(tokens, {":"}, clause.verb_end)
    right = tokens[index + 1 + (at(tokens, index + 1).tag == "CC") :]
    second = find_clause(right)
    if not second or not _is_whole_subject(second) or has_word(right[:2], _SUPPOSING):
        return None
    is_insertion = tokens[index].word != ";" and has_tag(right, {":"})
    announces = tokens[index].word != ";" and (
        clause.main_verb in REPORTING or index - clause.verb_end < 3 or has_tag(tokens[:index], {"CD"})
    )
    return None if is_insertion or announces else [Part(tokens[:index]), Part(right)]


def split_coordinated_clauses(clause: Clause) -> list[Part] | None:
    """ "A, and B", "A but B", "A, while B"."""
    tokens = clause.tokens
    for index in range(clause.verb_end, len(tokens)):
        item, after_comma = tokens[index], tokens[index - 1].tag == ","
        contrasts = item.word in _CONTRASTING and (after_comma or item.word != "while")
        if not (item.word in _JOINING or contrasts):
            continue
        right = find_clause(tidy(tokens[index + 1 :]))
        if (
            not right
            or not _is_whole_subject(right)
            or _has_scope(clause, index, after_comma and item.word != "and")
        ):
            continue
        if item.word == "and" and (_ends_list(clause, index, right) or _may_open_with_verb(clause, right)):
            continue
        if item.word == "and" and not right.front and has_word(right.rest, _SUPPOSING - {"whether"}):
            continue
        # Of "A, B, and C", the part "A, B" is no sentence unless it can be parted too.
        inner = tidy(tokens[clause.verb_end : index])
        if has_tag(inner, FINITE) and has_tag(inner, {","}) and not has_tag(inner, OPENERS | {"CC"}):
            left = find_clause(tidy(tokens[:index]))
            if not (left and _split_clause_series(left)):
                return None
        if after_comma or contrasts or _is_clear_subject(clause, index, right):
            return [Part(tokens[:index]), Part(_shared_front(clause, right.tokens) + right.tokens)]
    return _split_clause_series(clause)


def _ends_list(clause: Clause, index: int, right: Clause) -> bool:
    """In "it risks debt, stress, and time spent in court" the participle only looks like a verb."""
    is_bare = right.subject[0].tag in ("JJ", "NN", "NNS")
    is_series = has_open_list(tidy(clause.tokens[clause.verb_end : index]))
    is_reported = right.subject[0].word == "that" and has_tag(clause.rest[:1], {"THAT"})
    is_modified = is_bare or has_tag(right.subject[1:], {"PRP"})
    # "..., and later office visits for the results" has a noun where its verb seems to be.
    is_noun = is_bare and right.subject[0].text.islower() and usual_tag(right.finite.word) in ("NN", "NNS")
    return is_reported or is_noun or (is_series and is_modified)


def _may_open_with_verb(clause: Clause, right: Clause) -> bool:
    """ "They train staff and ensure rules are met" has one subject, and so has "... and form long rods"."""
    first = right.tokens[0]
    takes_base_form = clause.finite.tag in ("VBP", "MD") or has_tag(clause.rest, {"VB"})
    is_quoted = first.text[0] in '"“'
    return is_quoted or (takes_base_form and first.text.islower() and "VB" in verb_tags(first.word))


def _split_clause_series(clause: Clause) -> list[Part] | None:
    """The comma of "A, B", left over from "A, B, and C"."""
    tokens = clause.tokens
    index = find(tokens, {","}, clause.verb_end)
    right = find_clause(tokens[index + 1 :])
    if (
        not right
        or right.front
        or has_tag(right.subject, OPENERS | {",", "VBG"})
        or right.main_verb in REPORTING
    ):
        return None
    is_example = has_word(tokens[clause.verb_end : index], {"such as", "including"})
    if is_example or has_tag(right.subject[1:], {"PRP"}) or right.subject[-1].tag in ("IN", "TO"):
        return None
    if _has_scope(clause, index, firm=False) or right.is_past != clause.is_past:
        return None
    is_partitive = at(right.subject, 1).word == "of"
    if right.subject[0].tag not in ("DT", "POS", "PRP") and not is_partitive and len(right.subject) > 1:
        return None
    return [Part(tokens[:index]), Part(_shared_front(clause, right.tokens) + right.tokens)]


def split_fronted_clause(clause: Clause) -> list[Part] | None:
    """ "Although A, B" states both. "Because A, B" states both and their link."""
    front, main = tidy(clause.front), clause.tokens[clause.subject_start :]
    if front and front[0].word == "by" and has_word(front[:3], {"time"}):
        inner, links = find_clause(front[3:]), True
    else:
        inner, links = find_clause(front[1:]), at(front, 0).word in _LINKING
    if inner and front[0].word in _CONTRASTING:
        return [Part(inner.tokens), Part(main)]
    if inner and links and inner.is_past and clause.is_past and not is_negative(main):
        # The link is stated again only where that is short enough to be one detail.
        link = [Part(clause.tokens, final=True)] if front[0].word == "because" or len(main) < 12 else []
        return [Part(inner.tokens), Part(main), *link]
    return None


def split_linked_clause(clause: Clause) -> list[Part] | None:
    """ "A because B" states A, and the link. A present-tense "when" is a condition, and stays."""
    tokens = clause.tokens
    for index in range(clause.verb_end + (clause.main_verb not in COMPLETE_ALONE), len(tokens)):
        word = tokens[index].word
        inner = find_clause(tokens[index + 1 :]) if word in _LINKING | {"while"} else None
        if not inner or inner.front or has_tag(inner.subject, {",", "TO"}):
            continue
        left = tidy(tokens[:index])
        if is_negative(left) or _has_scope(clause, index, firm=False) or left[-1].tag in ("RB", "CC", "VBN"):
            return None
        if (
            len(clause.subject) == 1
            and clause.subject[0].word in ("this", "that")
            and index == clause.verb_end
        ):
            return None
        explains = word == "because" or (word in ("as", "since", "so") and tokens[index - 1].tag == ",")
        if not explains and not (clause.is_past and inner.is_past and not is_ranked(left) and word != "so"):
            return None
        # A pronoun cannot leave the sentence that says what it means.
        stands_alone = inner.subject[0].tag not in ("PRP", "POS") or inner.subject[0].word == "you"
        if word == "when" and tokens[index - 1].tag == "," and not has_tag(inner.rest, FINITE):
            is_dated = left[-1].tag == "DATE" and left[-2].word in ("in", "on")
            return [Part(left), Part(((*left[-2:], tokens[index - 1]) if is_dated else ()) + inner.tokens)]
        if word in ("as", "while", "so") and stands_alone and (explains or not has_word(left, {"as"})):
            return [Part(left), Part(inner.tokens)]
        return [Part(left), Part(tokens, final=True)]
    return None


def split_verb_phrases(clause: Clause) -> list[Part] | None:
    """ "She wrote novels, taught French and was elected mayor"."""
    tokens = clause.tokens
    if is_negative(clause.subject) or has_word(clause.subject, {"only"}):
        return None
    for index in range(clause.verb_end, len(tokens)):
        verb = skip_adverbs(tokens, index + 1)
        if tokens[index].tag not in (",", "CC") or at(tokens, verb).tag not in FINITE:
            continue
        left, right = tidy(tokens[:index]), tokens[index + 1 :]
        if tokens[index].word in ("or", "nor") or has_word(right, _SUPPOSING):
            return None
        is_in_noun = left[-1].tag == "JJ" and not clause.is_copular
        if tokens[index].tag == "," and (is_in_noun or not _series_goes_on(tokens, verb)):
            return None
        if _has_scope(clause, index, firm=False):
            return None
        # In "it tracks visits, sales, and bounce rates" a noun only looks like a verb.
        is_doubtful = tokens[verb].tag in ("VBP", "VBZ") or tokens[verb].tag != clause.finite.tag
        if is_doubtful and has_open_list(left[clause.verb_end :]):
            return None
        if _may_be_adjective(tokens, verb) or (tokens[verb].tag == "VBP" and not clause.has_plural_subject):
            return None
        # A bare verb may share what follows the next one: "designed and built the bridge".
        in_inner_clause = has_word(left[clause.verb_end :], _LINKING - {"as"}) and "VBD" in verb_tags(
            left[-1].word
        )
        ends_open = (
            left[-1].tag in ("IN", "TO")
            or (len(left) == clause.verb_end and not clause.is_passive)
            or in_inner_clause
        )
        if ends_open and not (verb_lemma(left[-1].word) in INTRANSITIVE and tokens[index - 1].tag == ","):
            continue
        return [Part(left), Part(_shared_front(clause, right) + clause.subject + clause.hedges + right)]
    return None


def _may_be_adjective(tokens: Tokens, index: int) -> bool:
    """ "They praise the staff and prompt service", "It is bitter and overcooked"."""
    word = tokens[index].word
    if (
        tokens[index - 2].tag == "JJ"
        and "VBN" in verb_tags(word)
        and at(tokens, index + 1).tag in ("END", ",")
    ):
        return True
    is_adjective = "ADJ" in lemmas(word) or usual_tag(word) == "JJ"
    is_participle = usual_tag(word) == "VBN" and tokens[index - 2].tag == "NNS"
    return (is_adjective or is_participle) and at(tokens, index + 1).tag in ("NN", "NNS")


def _series_goes_on(tokens: Tokens, start: int) -> bool:
    joins = (i for i in range(start, len(tokens)) if tokens[i].word in _JOINING)
    return any(at(tokens, skip_adverbs(tokens, i + 1)).tag in FINITE for i in joins)


def _has_scope(clause: Clause, index: int, firm: bool) -> bool:
    """Might what follows `index` belong to an inner clause? A `firm` break closes relative clauses."""
    inner = clause.tokens[clause.verb_end : index]
    if has_word(inner, _SUPPOSING | {"either"}) or (clause.main_verb in REPORTING and has_tag(inner, FINITE)):
        return not firm
    if has_tag(inner, {"WH"}) and not has_tag(inner, FINITE) and has_word(inner, {"where"}):
        return True
    if has_tag(inner, OPENERS | FINITE | {":"}):
        after_comma = clause.tokens[index - 1].tag == "," and clause.tokens[index].tag != ","
        starts_anew = at(clause.tokens, skip_adverbs(clause.tokens, index + 1)).tag not in FINITE
        return not (after_comma and (firm or starts_anew)) or has_tag(inner, {":"})
    return False


def _is_clear_subject(clause: Clause, index: int, right: Clause) -> bool:
    """Without a comma, "and" may join two nouns of which the second happens to precede a verb."""
    before = clause.tokens[index - 1]
    if has_tag(right.subject, OPENERS | {",", "CC", "TO"}) or before.tag == "JJ" == right.tokens[0].tag:
        return False
    if right.front:
        return before.tag == "JJ"
    # In "they can test ideas and rework old plans" the bare word is a verb.
    is_bare = right.subject[0].tag[:2] in ("NN", "JJ") and right.subject[0].text.islower()
    if is_bare and has_tag(clause.tokens[clause.finite_index : index], {"VB", "VBG"}):
        return False
    if right.subject[0].tag in ("PRP", "EX"):
        return True
    is_simple = noun_phrase_end(right.subject, 0) == len(right.subject) or right.subject[0].tag in (
        "DT",
        "POS",
    )
    inner = clause.tokens[clause.verb_end : index]
    return (
        is_simple
        and not has_word(inner, _LINKING | {"between", "until"})
        and (bool(inner) or clause.is_passive)
    )


def _shared_front(clause: Clause, second: Tokens) -> Tokens:
    """A frame such as "In mice," holds for both halves. A past event's time holds for the first alone."""
    is_time = has_tag(clause.front, {"DATE"}) or has_word(clause.front[:1], _FIRST_ONLY)
    own_front = at(second, 0).tag == "IN"
    return () if own_front or (is_time and (clause.is_past or has_tag(second, {"DATE"}))) else clause.front


def _is_whole_subject(clause: Clause) -> bool:
    """Commas in a subject come in pairs, around an insertion. A lone one shows a list of something else."""
    commas = sum(t.tag == "," for t in clause.subject)
    return commas == 0 or (commas > 1 and clause.subject[-1].tag == ",")
