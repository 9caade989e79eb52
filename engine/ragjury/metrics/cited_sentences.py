"""The sentences that need a citation, and what each cites. ALCE and ARGUE are means over these."""

from dataclasses import dataclass, replace

from ragjury.judges.word_overlap import terms
from ragjury.metrics.case import Account, Case, Term
from ragjury.records import Claim, Sentence, Source


@dataclass(frozen=True)
class CitingSentence:
    """`support` asks whether the `cited` sources back it together. `dangling` citations name no source."""

    text: str
    cited: tuple[Source, ...]
    dangling: tuple[str, ...]
    support: Term


def citing_sentences(case: Case) -> list[CitingSentence]:
    """The sentences that make a claim: a heading or a greeting needs no citation."""
    prediction = case.prediction
    listed = {source.id for source in case.answer.sources or ()}
    found = []
    for sentence, claims in _stating(prediction):
        cited = tuple(case.cited(sentence.citations, [sentence]))
        dangling = tuple(id for id in sentence.citations if id not in listed)
        if dangling or not cited:
            support = Term(None, "dangling" if dangling else "uncited")
        else:
            support = prediction.term(_asked(prediction, sentence, claims), cited, "together", "no_sources")
        found.append(CitingSentence(sentence.text, cited, dangling, replace(support, about=sentence.text)))
    return found


def _stating(account: Account) -> list[tuple[Sentence, list[Claim]]]:
    """Each sentence with its claims, and with the citations of its list's lead-in or of its claims alone."""
    sentences = account.sentences
    if account.claims and not any(c.sentences or c.citations for c in account.claims):
        return [(sentence, [Claim(sentence.text, (index,))]) for index, sentence in enumerate(sentences)]
    stated: dict[int, tuple[Sentence, list[Claim]]] = {}
    for claim in account.claims:
        leads = [i for i in claim.sentences[1:] if sentences[i].text.endswith((":", "："))]
        own = [i for i in claim.sentences if i not in leads]
        lent = tuple(id for id in claim.citations if all(id not in sentences[i].citations for i in own))
        times = tuple(span for i in leads for span in sentences[i].ranges)
        for index in own:
            sentence, claims = stated.get(index, (sentences[index], []))
            citations = tuple(dict.fromkeys(sentence.citations + lent))
            ranges = tuple(dict.fromkeys(sentence.ranges + times))
            stated[index] = replace(sentence, citations=citations, ranges=ranges), [*claims, claim]
    loose = [(Sentence(c.text, c.citations), [c]) for c in account.claims if not c.sentences]
    return [stated[index] for index in sorted(stated)] + loose


def _asked(account: Account, sentence: Sentence, claims: list[Claim]) -> Claim:
    """A lone claim that says all of its sentence stands for it: it names its subject, and CiteP asks it."""
    if len(claims) == 1 and terms(sentence.text).keys() <= terms(claims[0].text).keys():
        return claims[0]
    place = tuple(i for i in claims[0].sentences if account.sentences[i].text == sentence.text)
    return Claim(account.restate([sentence]), place)
