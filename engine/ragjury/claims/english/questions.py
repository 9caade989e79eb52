"""Putting a short answer into its question: "Who built it?" and "Ada" make "Ada built it"."""

from dataclasses import replace

from ragjury.claims.english.lexicon import BE, DO, HAVE, MODALS, inflect, verb_lemma, verb_tags
from ragjury.claims.english.syntax import at, find, has_tag, has_word, noun_phrase_end, skip_adverbs
from ragjury.claims.english.tagging import FINITE, NOUNS, tag_sentence
from ragjury.claims.english.tokens import Tokens, spell, token
from ragjury.text.english_words import usual_tag, words

_AUXILIARIES = BE | HAVE | DO | MODALS
_TIME_NOUNS = words("year month century decade day date")
_DIMENSIONS = words("tall high long wide deep old thick")
_QUESTION_WORDS = words("what which who whom whose when where why how")
_TO_ASKER = {"i": "you", "my": "your", "me": "you", "am": "are"}
_LONGEST_SUBJECT = 8
_NOT = token("not", "RB")


def polar_statement(question: str, affirmed: bool) -> Tokens | None:
    """Return what "yes" or "no" asserts, or None if the question cannot be turned round safely."""
    tokens = _tag(question)
    if at(tokens, 0).word not in _AUXILIARIES or has_word(tokens, {"or", "not"}) or "n't" in tokens[0].word:
        return None
    turned = _uninverted(tokens, negated=not affirmed)
    if turned is None or not is_polar(question):
        return None
    said = _to_asker((*turned[0], *turned[1]))
    return tuple(token("some", t.tag) if affirmed and t.word == "any" else t for t in said)


def is_polar(question: str) -> bool:
    """Does this ask for a yes or a no? "Can you tell me ...?" is a request, and its "yes" a courtesy."""
    tokens = _tag(question)
    is_request = at(tokens, 1).word == "you" and has_word(tokens, {"me", "know", "help", "explain"})
    return at(tokens, 0).word not in _QUESTION_WORDS and not is_request


def subject_of(question: str) -> Tokens:
    """Return "the Team plan" for "What does the Team plan cost?", or nothing if the subject is in doubt."""
    tokens = _tag(question)
    body = tokens[find(tokens, FINITE) :]
    if at(body, 0).word not in _AUXILIARIES or at(body, 1).tag not in NOUNS | {"DT", "POS", "JJ"}:
        return ()
    asks_what = at(tokens, 0).word in _QUESTION_WORDS - {"why"} and len(tokens) - len(body) <= 2
    turned = _uninverted(body, negated=False, may_end=asks_what)
    subject = turned[0] if turned else ()
    # In "which port does the admin console use" the object has gone ahead, so the verb is last.
    has_gap = at(tokens, 0).word in ("what", "which") or at(tokens, 1).word in ("much", "many")
    if (
        has_gap
        and body[0].word in DO
        and "VB" in verb_tags(body[-1].word)
        and not has_tag(body, {"IN", "TO"})
    ):
        subject = tag_sentence(f"{spell(body[1:-1])} {'are' if body[0].word == 'do' else 'is'} here")[:-2]
    is_plain = len(subject) <= _LONGEST_SUBJECT and not has_tag(
        subject, {"CC", "PRP", "SUB", "THAT", "WH", "TO"}
    )
    return _to_asker(subject) if is_plain and at(subject, len(subject) - 1).tag in NOUNS else ()


def with_object(question: str, reply: Tokens) -> Tokens:
    """After "Can I return opened software?", "you can return it" means the software."""
    asked = _tag(question)
    verbs = [verb_lemma(t.word) for t in asked]
    for index, item in enumerate(reply):
        verb = at(reply, index - 1)
        if item.word in ("it", "them") and verb.tag[:2] == "VB" and verb_lemma(verb.word) in verbs[1:]:
            rest = asked[verbs.index(verb_lemma(verb.word), 1) + 1 :]
            noun = rest[: find(rest, {"IN", "TO", "SUB", "RB", ",", "CC"})]
            if verb.word not in _AUXILIARIES and noun and noun[-1].tag in NOUNS and noun[0].tag != "PRP":
                return reply[:index] + _to_asker(noun) + reply[index + 1 :]
    return reply


def _to_asker(tokens: Tokens) -> Tokens:
    return tuple(token(_TO_ASKER[t.word], t.tag) if t.word in _TO_ASKER else t for t in tokens)


def statement(question: str, answer: Tokens) -> Tokens | None:
    """Return the question with the answer in place of its "who", "when" or "how many", or None."""
    tokens = _tag(question)
    preposition = tokens[:1] if at(tokens, 0).tag == "IN" else ()
    tokens = tokens[len(preposition) :]
    verb = find(tokens, FINITE)
    asked, body = tokens[:verb], tokens[verb:]
    if (
        not asked
        or len(body) < 2
        or not answer
        or has_tag(tokens, {",", ":"})
        or has_word(tokens, {"or", "i", "you"})
    ):
        return None
    wh, second = asked[0].word, at(asked, 1).word
    if wh == "how" and second == "many":
        return None if preposition else _counted(asked[2:], body, answer)
    if (
        wh == "how"
        and second in _DIMENSIONS
        and len(asked) == 2
        and body[0].word in BE
        and has_tag(answer, {"CD"})
    ):
        measure = answer if answer[-1].word == second or answer[-1].tag == "CD" else (*answer, asked[1])
        return (*body[1:], body[0], *measure) if not has_tag(body[1:], {"SUB", "VBN"} | FINITE) else None
    if wh in ("when", "where") or (wh in ("what", "which") and (preposition or second in _TIME_NOUNS)):
        turned = _uninverted(body, negated=False, may_end=True)
        link = (
            () if answer[0].tag in ("IN", "RB") or answer[-1].word == "ago" else preposition or _link(answer)
        )
        is_open = turned and at(turned[1], len(turned[1]) - 1).tag in ("IN", "TO")
        return (*turned[0], *turned[1], *(() if is_open else link), *answer) if turned else None
    if wh not in ("who", "what", "which") or preposition or answer[0].tag in ("IN", "SUB"):
        return None
    if body[0].word in BE and len(asked) == 1 and body[1].tag in NOUNS | {"DT", "POS"}:
        stranded = body[-1].tag in ("IN", "TO", "VBN")
        turned = _uninverted(body, negated=False) if stranded else (body[1:], body[:1])
        return (*turned[0], *turned[1], *answer) if turned else None
    if body[0].word in DO | MODALS and body[1].tag not in ("VB", "RB"):
        turned = _uninverted(body, negated=False)
        ends_open = (
            turned and (turned[1][-1].tag in FINITE | {"IN", "TO", "VB"}) and turned[1][-1].word not in DO
        )
        return (*turned[0], *turned[1], *answer) if turned and ends_open else None
    is_inverted = body[0].word in BE and len(asked) > 1 and body[1].tag in NOUNS
    # "What share of staff left?" asks for a share of the staff.
    whole = (
        asked[2:]
        if at(asked, 2).word == "of" and has_tag(answer, {"CD"}) and not has_word(answer, {"of"})
        else ()
    )
    return None if is_inverted or body[-1].tag in ("IN", "TO") else (*answer, *whole, *body)


def _tag(question: str) -> Tokens:
    text = question.strip().rstrip("?")
    for short in ("What", "Who", "Where", "what", "who", "where"):
        text = text.replace(f"{short}'s ", f"{short} is ").replace(f"{short}’s ", f"{short} is ")
    tokens = tag_sentence(text)
    if at(tokens, 0).word in _AUXILIARIES:
        tokens = (token(tokens[0].word, usual_tag(tokens[0].word) or "MD"), *tokens[1:])
    return tokens


def _counted(noun: Tokens, body: Tokens, answer: Tokens) -> Tokens | None:
    if not has_tag(answer, {"CD"}) or not noun:
        return None
    amount = answer if answer[-1].tag != "CD" and answer[-1].word == noun[-1].word else None
    amount = amount or ((*answer, *noun) if answer[-1].tag == "CD" else None)
    if amount is None:
        return None
    if body[0].word in BE and (body[1].word == "there" or body[1].tag == "IN"):
        return (token("there", "EX"), body[0], *amount, *body[1 + (body[1].word == "there") :])
    if body[0].word in _AUXILIARIES and body[1].tag in NOUNS | {"DT", "POS", "PRP"}:
        turned = _uninverted(body, negated=False)
        if turned is None:
            return None
        verbs = max(i + 1 for i, t in enumerate(turned[1][:3]) if t.tag in FINITE | {"VB", "VBN"})
        return (*turned[0], *turned[1][:verbs], *amount, *turned[1][verbs:])
    return (*amount, *body)


def _link(answer: Tokens) -> Tokens:
    parts = answer[0].text.replace(",", "").split()
    names_day = (
        answer[0].tag == "DATE"
        and len(parts) > 1
        and any(p[0].isdigit() and len(p.rstrip("stndrh")) < 3 for p in parts)
    )
    return (token("at" if ":" in answer[0].text else "on" if names_day else "in", "IN"),)


def _uninverted(tokens: Tokens, negated: bool, may_end: bool = False) -> tuple[Tokens, Tokens] | None:
    """Return the subject and predicate of "did the mill burn": "the mill", "burned"."""
    auxiliary, body = tokens[0], tokens[1:]
    end = _end_of_subject(auxiliary.word, body, may_end) if auxiliary.word in _AUXILIARIES else None
    if not end:
        return None
    subject, rest = body[:end], body[end:]
    if auxiliary.word in DO and not negated:
        verb = skip_adverbs(rest, 0)
        form = inflect(at(rest, verb).word, auxiliary.tag)
        return (subject, (*rest[:verb], token(form, auxiliary.tag), *rest[verb + 1 :])) if form else None
    if negated and auxiliary.word == "can":
        return subject, (token("cannot", "MD"), *rest)
    return subject, (replace(auxiliary, glued=False), *([_NOT] if negated else []), *rest)


def _end_of_subject(auxiliary: str, body: Tokens, may_end: bool) -> int | None:
    if at(body, 0).tag in ("PRP", "EX") or at(body, 0).word == "there":
        return (
            1
            if len(body) > 1 and (auxiliary not in DO or at(body, skip_adverbs(body, 1)).word.isalpha())
            else None
        )
    form = "VB" if auxiliary in DO | MODALS else "VBN"
    verbs = [
        i
        for i in range(1, len(body))
        if body[i].text.islower()
        and form in verb_tags(body[i].word)
        and body[i - 1].tag not in ("DT", "POS", "IN", "TO")
        if form == "VB"
        or ((at(body, i + 1).tag not in ("NN", "NNS") or auxiliary in HAVE) and body[i].tag[:2] != "NN")
    ]
    likely = [i for i in verbs if (usual_tag(body[i].word) or "")[:2] == "VB"]
    # Of "the plan cost", the last word is the verb, since "does" needs one.
    if form == "VB" and not likely and verbs and at(body, verbs[-1] + 1).tag not in ("NN", "NNS"):
        likely = verbs[-1:] if verbs == list(range(verbs[0], verbs[-1] + 1)) else []
    if likely or len(verbs) == 1:
        verb = (likely or verbs)[0]
        if not has_tag(body[1:verb], {"WH", "THAT", "SUB"}) and (
            form == "VB" or not has_word(body[1:verb], {"a", "an"})
        ):
            return verb - (body[verb - 1].tag == "RB")
    if auxiliary not in BE:
        return None
    if may_end:
        return len(body)
    end = noun_phrase_end(body, 0)
    while end and at(body, end).word == "of":
        end = noun_phrase_end(body, end + 1) if noun_phrase_end(body, end + 1) > end + 1 else 0
    return end if 0 < end < len(body) else None
