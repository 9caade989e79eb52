"""Rules that give an -ing phrase a subject and a tense."""

from ragjury.claims.english.lexicon import ARTICLES, verb_lemma
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    Part,
    at,
    be,
    definite,
    find,
    has_open_list,
    has_tag,
    has_word,
    is_negative,
    is_plural,
    is_ranked,
    noun_phrase_end,
    skip_adverbs,
    skip_adverbs_back,
)
from ragjury.claims.english.tagging import FINITE, NOUNS
from ragjury.claims.english.tokens import Tokens, tidy, token
from ragjury.text.english_words import words

OF_THE_EVENT = words(
    """allow enable mean make mark indicate suggest highlight prompt force ensure demonstrate reflect give
    help lead result cause leave bring raise underscore signal promote enhance foster contribute increase
    reduce improve create show prevent affect culminate"""
)
_CAUSING = words("cause lead result leave bring")
NOT_PARTICIPLES = words(
    """depending regarding concerning considering assuming excluding ranging starting beginning being having
    given comprising"""
)
_SPANS = words("second minute hour day week month year decade moment")
_MAKING = words(
    """assemble bear build compose construct create design develop direct edit engineer fund maintain make
    manage manufacture mix operate own perform produce publish raise record test write"""
)
_CUT_SHORT = words("die stop fail resign leave quit end collapse crash retire withdraw sink hesitate wait")


def split_participle(clause: Clause, main: Tokens, tail: Tokens) -> list[Part] | None:
    """ ", causing a flood" is said of the subject. One that is said of the whole event stays with it."""
    rest = main[clause.verb_end :]
    is_list = any(t.word.endswith("ing") and t.tag != "IN" for t in rest) and any(
        t.tag == "CC" and at(tail, i + 1).tag in ("VBG", "NN") for i, t in enumerate(tail)
    )
    follows_gerund = any(t.tag == "VBG" and at(rest, i - 1).tag == "IN" for i, t in enumerate(rest))
    is_list = is_list or (follows_gerund and has_tag(tail, {","}))
    verb = skip_adverbs(tail, 0)
    close = find(tail, {","})
    # In "on cost, operating hours, and size" the -ing word opens a noun.
    is_list = is_list or (close <= 3 < len(tail) and main[-1].tag in NOUNS and has_tag(tail[close:], {"CC"}))
    is_noun = at(tail, verb + 1).tag in (",", "CC", "END") or (has_tag(tail, {"CC"}) and has_open_list(rest))
    # "A daily, streaming service".
    is_noun = is_noun or (
        main[-1].tag in ("JJ", "VB") and at(tail, verb + 1).tag == "NN" and not clause.is_copular
    )
    is_example = has_word(main[clause.verb_start :], {"include", "including", "such as", "like"})
    if is_list or is_noun or (is_example and has_tag(tail, {"CC"})):
        return None
    if has_tag(tail[: find(tail, OPENERS)], FINITE) and tail[verb].word != "meaning":
        return None
    lemma = verb_lemma(tail[verb].word)
    # After "told them to wait," the participle may be said of them.
    other_subject = has_tag(rest, FINITE) or (has_tag(rest[2:], {"VB"}) and lemma not in OF_THE_EVENT)
    acts = not (clause.is_copular or clause.is_passive or clause.has_plural_subject)
    of_event = lemma in OF_THE_EVENT and not (lemma in _CAUSING and acts and clause.subject[-1].tag != "PRP")
    of_event = of_event or clause.is_copular or (clause.is_passive and at(tail, verb + 1).tag != "IN")
    # "It reached 300 m, making it the tallest".
    names_rank = lemma == "make" and at(tail, verb + 1).word == "it" and at(tail, verb + 2).word == "the"
    if names_rank and is_ranked(tail[:7]) and clause.is_past and not has_tag(tail[:7], {"TO"}):
        return [Part(main), Part((*definite(clause.subject), be(True, False), *tail[verb + 2 :]))]
    is_event = clause.is_past or (len(clause.verbs) == 1 and not has_tag(tail, {","}))
    if of_event or other_subject or is_negative(main) or not is_event or clause.subject[0].tag == "EX":
        return [Part(main), Part(clause.tokens, final=True)]
    predicate = finite_participles(clause, tail, clause.has_plural_subject)
    if not predicate:
        return None
    subject = (
        definite(clause.subject) if clause.is_past and clause.subject[0].word in ARTICLES else clause.subject
    )
    return [Part(main), Part(subject + clause.hedges + predicate)]


def split_absolute(clause: Clause, main: Tokens, tail: Tokens) -> list[Part] | None:
    """ ", with winds reaching gale force" is a clause without a tense."""
    if tail[0].word != "with" or is_negative(main) or has_tag(tail, FINITE):
        return None
    verb = find(tail, {"VBG", "VBN", ",", "TO"})
    start = max(1, skip_adverbs_back(tail, verb))
    subject = tail[1:start]
    is_plain = bool(subject) and noun_phrase_end(subject, 0) == len(subject) and clause.is_past
    if is_plain and not has_tag(tail[verb + 1 :], {"VBG", "VBN"}):
        if at(tail, verb).tag == "VBG" and (
            said := finite_participles(clause, tail[start:], is_plural(subject))
        ):
            return [Part(main), Part(subject + said)]
        if at(tail, verb).tag == "VBN" and at(tail, verb + 1).word in ("in", "at", "to", "across"):
            return [Part(main), Part((*subject, be(True, is_plural(subject)), *tail[start:]))]
    return [Part(main), Part(clause.tokens, final=True)]


def finite_participles(clause: Clause, phrase: Tokens, plural: bool) -> Tokens | None:
    """Give "causing X and leading to Y" the clause's tense."""
    result: Tokens = ()
    nested = False
    for index, item in enumerate(phrase):
        previous = at(phrase, skip_adverbs_back(phrase, index) - 1)
        if item.tag == "VBG" and (previous.tag == "END" or (previous.word == "and" and not nested)):
            verb = clause.conjugate(item.word, plural)
            if not verb:
                return None
            result += verb
        else:
            nested = nested or item.tag == "VBG"
            result += () if item.word in ("thereby", "thus") else (item,)
    return result


def split_sequence(clause: Clause) -> list[Part] | None:
    """ "It cut costs by closing a plant" tells of two events. After "after", their order is a fact too."""
    tokens = clause.tokens
    starts = (
        i
        for i, t in enumerate(tokens)
        if t.word in ("after", "before", "while", "by") and at(tokens, i + 1).tag == "VBG"
    )
    start = next(starts, None)
    if start is None or clause.is_passive or is_negative(tokens) or has_tag(clause.rest, FINITE):
        return None
    link = tokens[start].word
    if not clause.is_past or clause.is_copular:
        return None
    # After "told them to pay" the -ing phrase may be said of them; "it works by ..." is half a sentence.
    if has_tag(tokens[clause.verb_end : start], {"VB", "VBN"}) or (link == "by" and start == clause.verb_end):
        return None
    if start == 0 and clause.front:
        main, phrase = tokens[clause.subject_start :], tidy(clause.front)[1:]
    elif (
        start >= clause.verb_end
        and tokens[start - 1].tag not in ("CC", "RB")
        and tokens[start - 1].word.removesuffix("s") not in _SPANS
    ):
        main, phrase = tokens[:start], tokens[start + 1 :]
    else:
        return None
    predicate = finite_participles(clause, phrase, clause.has_plural_subject)
    if not predicate or phrase[0].word == "having" or is_ranked(main):
        return None
    if clause.subject[0].word == "this" and len(clause.subject) == 1:
        return None
    if link != "after" and has_word(main, _CUT_SHORT):
        return None
    event = Part(clause.subject + clause.hedges + predicate)
    if link == "by":
        return [Part(main), event]
    has_details = has_tag(phrase, {"DATE", "PLACE", "NNP"})
    return [Part(main), *[event] * has_details, Part(tokens, final=True)]


def split_paired_participles(clause: Clause) -> list[Part] | None:
    """ "It was designed and built in Kent". Only steps of one making are sure to share what follows."""
    rest = clause.rest
    if not clause.is_passive or at(rest, 0).word != "and" or at(rest, 2).word not in ("by", "at", "in"):
        return None
    if not {clause.main_verb, verb_lemma(rest[1].word)} <= _MAKING or is_negative(clause.tokens):
        return None
    stem = clause.tokens[: clause.verb_end - 1]
    return [Part((*stem, token(verb.text, "VBN"), *rest[2:])) for verb in (clause.verbs[-1], rest[1])]
