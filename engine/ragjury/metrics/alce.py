"""ALCE: does the answer state the reference's claims, and are its citations sufficient and needed?"""

from dataclasses import replace

from ragjury.judges.compound import citation_check
from ragjury.metrics.case import Case, Term
from ragjury.metrics.cited_sentences import CitingSentence, citing_sentences
from ragjury.metrics.info import INFO_R
from ragjury.metrics.metric import Metric
from ragjury.records import Source


def _claims(case: Case) -> list[Term]:
    """s(r, answer) for each claim r of the reference: InfoR with no weights."""
    return [replace(term, weight=1.0) for term in INFO_R.terms(case)]


def _sentences(case: Case) -> list[Term]:
    """s(sentence, the sources that it cites together) for each sentence."""
    return [sentence.support for sentence in citing_sentences(case)]


def _citations(case: Case) -> list[Term]:
    """s(sentence, D) and (s(sentence, d) or not s(sentence, D without d)), for each d of a sentence's D."""
    sentences = citing_sentences(case)
    terms = []
    for sentence in sentences:
        terms += [replace(_citation(sentence, d), about=f"[{d.id}] {sentence.text}") for d in sentence.cited]
        terms += [Term(None, "dangling", about=f"[{id}] {sentence.text}") for id in sentence.dangling]
    return terms or [Term(None, "uncited", about=sentence.text) for sentence in sentences[:1]]


def _citation(sentence: CitingSentence, cited: Source) -> Term:
    if sentence.support.check is None:
        return sentence.support
    if any(source.problem for source in sentence.cited):
        return Term(None, "missing_source")
    if not cited.has_content:
        return Term(None, "blank_source")
    return Term(citation_check(sentence.support.check, cited))


CLAIM_RECALL = Metric(
    name="alce_claim_recall",
    title="Claim recall",
    question="What share of the reference's claims does the answer state, each counting the same?",
    over="reference",
    needs=("reference",),
    terms=_claims,
    family="ALCE",
)
CITATION_RECALL = Metric(
    name="alce_citation_recall",
    title="Citation recall",
    question="What share of the answer's sentences do the sources that they cite support, read together?",
    over="sentences",
    needs=("citations", "sources"),
    terms=_sentences,
    family="ALCE",
)
CITATION_PRECISION = Metric(
    name="alce_citation_precision",
    title="Citation precision",
    question="What share of the answer's citations helps to support its sentence?",
    over="citations",
    needs=("citations", "sources"),
    terms=_citations,
    kind="citation",
    family="ALCE",
)
