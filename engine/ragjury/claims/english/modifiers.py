"""Rules that turn a modifier into a sentence: relative clauses, appositives and participles."""

from ragjury.claims.english.clauses import REPORTING
from ragjury.claims.english.lexicon import (
    ARTICLES,
    BE,
    BUILDINGS,
    HAVE,
    LANDMARKS,
    is_place,
    is_role,
    verb_lemma,
)
from ragjury.claims.english.participles import (
    NOT_PARTICIPLES,
    OF_THE_EVENT,
    finite_participles,
    split_absolute,
    split_participle,
)
from ragjury.claims.english.syntax import (
    OPENERS,
    Clause,
    Part,
    at,
    be,
    definite,
    find,
    find_clause,
    has_open_list,
    has_tag,
    has_word,
    is_negative,
    is_plural,
    is_ranked,
    noun_phrase_end,
    noun_phrase_start,
    skip_adverbs,
)
from ragjury.claims.english.tagging import FINITE, NAMING, NOUNS
from ragjury.claims.english.tokens import Tokens, spell, tidy, token
from ragjury.text.english_words import words

_LASTING = words("known called located situated based composed made used positioned characterized surrounded")
_HABITUAL = words("typically usually often commonly generally sometimes")
_FORMER = words("previously formerly originally once")
_PAST_EVENTS = words(
    """born founded built established released launched created published written directed developed
    introduced invented discovered constructed completed opened signed enacted issued formed elected"""
)
_QUANTITIES = words("type kind form sort variety number series set group range class piece")
_DESCRIBING = words("standing measuring spanning covering weighing featuring")
_NO_ROLE = words("result consequence example rule whole matter child teenager boy girl reminder precaution")
_SINGLING_OUT = words("particularly especially notably primarily mainly mostly")
_INFLICTING = words("cause inflict")
_OWNING = words("feature include contain house carry")
_EMPTY_KINDS = words("thing term word way person process one method technique")
_WISHING = words("want need seek require propose plan expect look ask call demand promise")


def split_subject_modifier(clause: Clause) -> list[Part] | None:
    """ "The mill, which burned in May, ...", "The mill, a ruin, ...", "The mill, built in 1800, ..."."""
    subject = tidy(clause.subject)
    comma = find(subject, {","})
    head, inserted = subject[:comma], subject[comma + 1 :]
    if not inserted or at(clause.tokens, clause.verb_start - 1).tag != "," or head[-1].tag not in NOUNS:
        return None
    main = clause.front + head + clause.tokens[clause.verb_start :]
    opening = inserted[skip_adverbs(inserted, 0) % len(inserted)]
    is_name = inserted[-1].tag == "NNP" and all(
        t.tag == "NNP" or t.word in ("the", "of", "on") for t in inserted
    )
    plural = clause.has_plural_subject
    if opening.word in ("which", "who"):
        predicate = inserted[1:] if at(inserted, skip_adverbs(inserted, 1)).tag in FINITE else None
    elif opening.tag == "VBN":
        is_habit = inserted[0].word in _HABITUAL and not clause.is_past
        is_over = inserted[0].word in _FORMER or (_is_past_participle(opening.word, clause) and not is_habit)
        predicate = (be(is_over, plural), *inserted)
    elif opening.tag == "VBG" and opening.word not in NOT_PARTICIPLES:
        predicate = finite_participles(clause, inserted, plural)
    elif _is_description(inserted) or (is_name and head[-1].tag in ("NN", "NNS")):
        predicate = (be(clause.is_past and not _is_landmark(inserted), plural), *inserted)
    else:
        return None
    if (
        not predicate
        or is_negative(head)
        or (has_tag(head, {"CC"}) and not is_plural(inserted) and opening.tag != "VBN")
    ):
        return None
    # After "the mayor of Lyon", a modifier might mean either noun.
    if head[-1].tag == "NNP" and noun_phrase_end(head, 0) < len(head):
        return [Part(main), Part(clause.tokens, final=True)]
    return [Part(main), Part((definite(head) if head[0].word in ARTICLES else head) + predicate)]


def split_fronted_modifier(clause: Clause) -> list[Part] | None:
    """ "Built in 1800, the mill ...", "As the oldest mill, it ...", "Using sails, the mill ..."."""
    front, plural = tidy(clause.front), clause.has_plural_subject
    opening = at(front, skip_adverbs(front, 0))
    if len(front) < 2 or has_tag(front, FINITE) or is_negative(clause.subject):
        return None
    # "Parted from Ana, Ben's mood sank" describes Ben.
    if clause.subject[0].word in ("there", "i", "we", "you") or has_tag(clause.subject, {"POS", ","}):
        return None
    predicate: Tokens | None = None
    if opening.tag == "VBN" and opening.word not in words("given compared based taken combined put provided"):
        predicate = (be(_is_past_participle(opening.word, clause), plural), *front)
    elif opening.word == "as" and front[1].word in ARTICLES and not has_word(front[:4], _NO_ROLE):
        # "As a beginner, it is wise to ..." describes the reader.
        is_dangling = (
            clause.subject[0].word == "it" and has_tag(clause.rest[:4], {"TO", "THAT"}) and clause.is_copular
        )
        predicate = (
            None
            if is_dangling or (plural and not clause.is_past)
            else (be(clause.is_past, plural), *front[1:])
        )
    elif opening.tag == "VBG" and (opening.word in _DESCRIBING or (clause.is_past and not clause.is_passive)):
        predicate = finite_participles(clause, front, plural) if opening.word not in NOT_PARTICIPLES else None
    if not predicate:
        return None
    return [Part(clause.subject + predicate), Part(clause.tokens[clause.subject_start :])]


def split_trailing_modifier(clause: Clause) -> list[Part] | None:
    """The first modifier that a comma sets off after the verb, with all that follows it."""
    tokens = clause.tokens
    # In "it was, by all accounts, built in May" the verb is not over at the comma.
    if at(clause.rest, 0).tag == "," and clause.verbs[-1].word in BE | HAVE:
        return None
    for comma in range(clause.verb_end, len(tokens) - 2):
        if tokens[comma].tag != ",":
            continue
        main, tail = tokens[:comma], tokens[comma + 1 :]
        if has_tag(main[clause.verb_end :], {"SUB", ":"}) or has_word(tail, {"respectively"}):
            return None
        if clause.main_verb in REPORTING and has_tag(main[clause.verb_end :], FINITE):
            return None
        if _resumes_clause(tail):
            return None
        opening = tail[skip_adverbs(tail, 0) % len(tail)]
        if opening.tag == "VBG" and opening.word not in NOT_PARTICIPLES:
            parts = split_participle(clause, main, tail)
        elif tail[0].word in _SINGLING_OUT and opening.tag == "IN" and not is_negative(main):
            parts = [Part(main), _singled_out(clause, main, tail)]
        elif opening.word == "with":
            parts = split_absolute(clause, main, tail)
        elif opening.tag in ("WH", "VBN") or (_is_description(tail) and main[-1].tag in ("NNP", "PLACE")):
            parts = _about_last_noun(clause, main, tail)
        else:
            continue
        if parts:
            return parts
    return None


def split_defining_modifier(clause: Clause) -> list[Part] | None:
    """ "It is a mill that grinds corn", "It is a mill built in 1800", "They sold a mill that had burned"."""
    tokens, start = clause.tokens, skip_adverbs(clause.tokens, clause.verb_end)
    if not clause.is_copular:
        start = noun_phrase_start(tokens, find(tokens, {"THAT", "WH", "VBN"}, start))
    if at(tokens, start).word not in ("a", "an") or start < clause.verb_end or clause.subject[0].tag == "EX":
        return None
    if tokens[start - 1].tag == "," or has_tag(tokens[clause.verb_end : start], {"CC"}):
        return None
    end = noun_phrase_end(tokens, start)
    while clause.is_copular and at(tokens, end).word == "of" and tokens[end - 1].word in _QUANTITIES:
        end = noun_phrase_end(tokens, end + 1)
    main, tail = tokens[:end], tokens[end:]
    if end == start or len(tail) < 3 or is_negative(main) or has_tag(main[clause.verb_end :], {"TO", "SUB"}):
        return None
    plural = clause.is_copular and clause.has_plural_subject
    opening = tail[skip_adverbs(tail, 0) % len(tail)]
    predicate: Tokens | None = None
    if opening.word in ("that", "which", "who") and at(tail, skip_adverbs(tail, 1)).tag in FINITE:
        predicate = tail[1:] if at(tail, skip_adverbs(tail, 1)).tag != "VBP" else None
    elif opening.tag == "VBN":
        predicate = (be(_is_past_participle(opening.word, clause), plural), *tail)
    elif opening.tag == "VBG":
        predicate = finite_participles(clause, tail, plural)
    if not predicate:
        return None
    if clause.is_copular:
        # "X is a thing that ..." says nothing without its second half.
        is_empty = end - start == 2 and has_word(main[-1:], _EMPTY_KINDS)
        return None if is_empty else [Part(main), Part(clause.subject + predicate)]
    # "She wanted a boat that floats" does not say that there is one.
    exists = has_word(clause.verbs, _OWNING) or (clause.is_past and not has_word(clause.verbs, _WISHING))
    if not exists or clause.finite.tag == "MD" or is_ranked(main):
        return None
    return [Part(main), Part(definite(main[start:]) + predicate)]


def _singled_out(clause: Clause, main: Tokens, tail: Tokens) -> Part:
    """In "caused damage, mainly in Kent" the place is the damage's; after "sold cars" it is the sale's."""
    effect = main[clause.verb_end :]
    is_effect = clause.main_verb in _INFLICTING and clause.is_past and not clause.is_passive
    is_place_phrase = at(tail, 1).word in ("in", "on", "along", "across") and not has_tag(tail, FINITE)
    if is_effect and is_place_phrase and effect and noun_phrase_end(effect, 0) == len(effect):
        bare = effect[effect[0].word in ARTICLES :]
        if not has_tag(bare, {"CD", "DT", "POS"}):
            return Part((token("the", "DT"), *bare, be(True, is_plural(bare)), *tail), final=True)
    return Part(clause.tokens, final=True)


def _happened_there(clause: Clause, main: Tokens, inner: Clause) -> Tokens:
    """A "where" clause with its place. A past event is still true without one; "taxes are high" is not."""
    dated = len(main) - 2 * (main[-1].tag == "DATE" and main[-2].word in ("in", "on"))
    noun = _last_noun(clause, main[:dated], favours_names=True) if dated > clause.verb_end else ()
    if (
        noun
        and noun[-1].tag in ("NNP", "PLACE")
        and at(main, dated - len(noun) - 1).word in ("in", "at", "to")
    ):
        is_area = noun[-1].tag == "PLACE" or is_place(spell(noun))
        is_site = noun[-1].word in BUILDINGS or main[dated - len(noun) - 1].word == "at"
        preposition = token("at" if is_site and not is_area else "in", "IN")
        return (preposition, *noun, token(",", ","), *inner.tokens)
    is_event = clause.is_past and inner.is_past and not inner.is_copular
    return inner.tokens if is_event and not (is_negative(inner.tokens) or is_ranked(inner.tokens)) else ()


def _about_last_noun(clause: Clause, main: Tokens, tail: Tokens) -> list[Part] | None:
    """A relative clause, participle or appositive. If its noun is in doubt, the sentence stays with it."""
    opening = tail[skip_adverbs(tail, 0) % len(tail)]
    if opening.tag != "WH" and (has_open_list(main[clause.verb_end :]) or _continues_list(tail)):
        return None
    close = find(tail, {","})
    resumes = at(tail, close + 1).tag in ("IN", "TO") and at(tail, close + 1).word not in (
        "including",
        "such as",
    )
    if resumes and _is_description(tail[:close]) and has_tag(tail[close:], FINITE):
        return None
    after = tail[close + 1 :] if resumes and not has_tag(tail[close:], FINITE) else ()
    tail = tail[:close] if after else tail
    noun = _last_noun(clause, main, opening.word != "which")
    verb = at(tail, skip_adverbs(tail, 1))
    statement: Tokens = ()
    if opening.word in ("which", "who") and verb.tag in FINITE:
        following = at(tail, skip_adverbs(tail, skip_adverbs(tail, 1) + 1))
        lemma = verb_lemma(following.word if verb.tag == "MD" or following.tag == "VBN" else verb.word)
        is_gloss = lemma == "mean" and following.text.startswith(('"', "“"))
        of_event = opening.word == "which" and lemma in OF_THE_EVENT and not is_gloss
        if of_event and verb.tag != "VBP" and following.tag != "VBN":
            return [Part(main + after), Part(clause.tokens, final=True)]
        # After "it can pass to a new buyer", "which" may mean the passing.
        is_object = len(main) - len(noun) == clause.verb_end
        is_marked = is_object or opening.word == "who" or verb.tag == "VBP" or has_tag(noun, {"NNP", "PLACE"})
        is_inserted = opening.word == "which" and at(main, len(main) - len(noun) - 1).tag == ","
        is_own = at(noun, 0).word in ("its", "their")
        if noun and is_marked and not (is_inserted or is_own) and _agrees(noun, verb.word, verb.tag):
            statement = (definite(noun) if clause.is_past or noun[0].tag == "DT" else noun) + tail[1:]
        elif not noun and (verb.tag == "VBP" or verb.word == "were"):
            statement = (plural := _only_plural(clause, main)) and plural + tail[1:]
    elif opening.word == "where" and (inner := find_clause(tail[1:])):
        statement = _happened_there(clause, main, inner)
    elif opening.word == "located" and clause.is_copular:
        statement = (*clause.subject, clause.finite, *tail)
    elif (
        noun
        and opening.tag != "WH"
        and (opening.word in NAMING | {"known", "located"} or opening.tag != "VBN")
    ):
        past = clause.is_past and opening.word not in _LASTING and not _is_landmark(tail)
        # In "it ended slavery in Brazil, a goal of many" the description is of the event.
        of_event = opening.tag == "DT" and at(main, len(main) - len(noun) - 1).tag == "IN"
        if not of_event or _is_landmark(tail) or is_role(at(tail, noun_phrase_end(tail, 0) - 1).word):
            statement = (*definite(noun), be(past, is_plural(noun)), *tail)
    return [Part(main + after), Part(statement) if statement else Part(clause.tokens, final=True)]


def _last_noun(clause: Clause, main: Tokens, favours_names: bool) -> Tokens:
    """Return the noun phrase that ends `main`, or nothing if a modifier might mean an earlier one.

    "Who" and appositives go to a name that is no place, as in "a film by Ana Ruiz, a painter".
    """
    start = noun_phrase_start(main, len(main))
    if at(main, start - 1).word == "of" and at(main, start - 2).tag == "NNP" == main[-1].tag:
        start = noun_phrase_start(main, start - 1)
    start = max(start, clause.verb_end)
    earlier, link, noun = at(main, start - 2), at(main, start - 1), main[start:]
    if not noun or noun[-1].tag not in ("NN", "NNS", "NNP", "PLACE") or link.tag == "CC" or is_negative(noun):
        return ()
    if link.tag not in ("IN", "TO") or start - 2 < clause.verb_end or earlier.tag in (",", "RB", "RP", "VB"):
        return noun
    is_name = noun[-1].tag == "NNP" and not is_place(spell(noun)) and not clause.is_copular
    return noun if is_name and favours_names and link.word != "in" else ()


def _only_plural(clause: Clause, main: Tokens) -> Tokens:
    """Return the closing noun phrase if no other after the verb could take a plural verb."""
    start = max(noun_phrase_start(main, len(main)), clause.verb_end)
    has_rival = has_tag(main[clause.verb_end : start], {"NNS", "CC", ","})
    return definite(main[start:]) if main[-1].tag == "NNS" and not has_rival and main[start:] else ()


def _agrees(noun: Tokens, verb: str, tag: str) -> bool:
    if tag in ("VBZ", "VBP") or verb in ("was", "were"):
        return is_plural(noun) == (tag == "VBP" or verb == "were")
    return True


def _is_description(tokens: Tokens) -> bool:
    """Is this "a ruin", "the oldest mill" or "one of the mills", and not a clause?"""
    opens = tokens[0].word in ARTICLES or (tokens[0].word == "one" and at(tokens, 1).word == "of")
    end = find(tokens, OPENERS)
    is_name = tokens[0].word == "the" and at(tokens, noun_phrase_end(tokens, 0) - 1).tag == "NNP"
    return opens and not has_tag(tokens[:end], FINITE) and (not is_name or is_ranked(tokens))


def _continues_list(tail: Tokens) -> bool:
    joint = find(tail, {"CC"})
    is_series = any(t.tag == "CC" and at(tail, i - 1).tag == "," for i, t in enumerate(tail))
    return is_series or at(tail, joint + 1).word in ARTICLES


def _is_past_participle(word: str, clause: Clause) -> bool:
    if word in _LASTING:
        return clause.is_past and word not in ("located", "situated", "known")
    return clause.is_past or word in _PAST_EVENTS


def _resumes_clause(tail: Tokens) -> bool:
    """Is the modifier closed by a comma, after which an earlier clause or list goes on?"""
    after = at(tail, find(tail, {","}) + 1)
    return after.tag in FINITE or (after.tag == "CC" and tail[0].tag == "WH")


def _is_landmark(description: Tokens) -> bool:
    """A town or a bridge is still one, whatever the tense of the story."""
    return at(description, noun_phrase_end(description, 0) - 1).word in LANDMARKS
