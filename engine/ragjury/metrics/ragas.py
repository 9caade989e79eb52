"""RAGAS: does the answer keep to its sources and to the query, and do the sources bear on the query?"""

from collections.abc import Sequence

from ragjury.judges.user_turns import with_user
from ragjury.metrics.case import Case, Term
from ragjury.metrics.metric import Metric
from ragjury.records import Check, Source

_OPENING = 200


def _claims(case: Case) -> list[Term]:
    """s(c, D) for each claim c of the answer, where D is the retrieved sources and what the user said.

    Under the rule `any`, it is the maximum of s(c, d) over the retrieved sources d.
    """
    answer, prediction, rule = case.answer, case.prediction, case.faithfulness
    terms = []
    for claim in prediction.claims:
        sources: Sequence[Source] = answer.sources or ()
        if rule == "together":
            sources = with_user(claim.text, answer.query, answer.history, sources)
        terms.append(prediction.term(claim, sources, rule, "no_sources"))
    return terms


def _answer(case: Case) -> list[Term]:
    """One term: does the answer address the query? A refusal does not."""
    if not case.prediction.claims:
        return [Term(None, "no_claims", about=case.answer.query)]
    answer = Source.from_text("answer", case.prediction.text)
    return [Term(_relevance("answer_relevance", case, answer), about=case.answer.query)]


def _sources(case: Case) -> list[Term]:
    """For each retrieved source: does it help to answer the query?"""
    terms = []
    for source in case.answer.sources or ():
        opening = " ".join(source.text[:_OPENING].split()) + "…" * (len(source.text) > _OPENING)
        about = f"[{source.id}] {opening}".strip()
        if source.has_content:
            terms.append(Term(_relevance("source_relevance", case, source), about=about))
        else:
            terms.append(Term(None, "missing_source" if source.problem else "blank_source", about=about))
    return terms or [Term(None, "no_sources", about=case.answer.query)]


def _relevance(kind: str, case: Case, text: Source) -> Check:
    return Check.of(kind, case.answer.query, [text], "together", "\n".join(case.earlier_turns))


FAITHFULNESS = Metric(
    name="faithfulness",
    title="Faithfulness",
    question="What share of the answer's claims do the retrieved sources support?",
    over="prediction",
    needs=("sources",),
    terms=_claims,
    family="RAGAS",
)
ANSWER_RELEVANCY = Metric(
    name="answer_relevancy",
    title="Answer relevancy",
    question="Does the answer address what was asked, whether or not it is right?",
    over="answer",
    needs=("query",),
    terms=_answer,
    kind="answer_relevance",
    family="RAGAS",
)
CONTEXT_RELEVANCY = Metric(
    name="context_relevancy",
    title="Context relevancy",
    question="What share of the retrieved sources helps to answer the query?",
    over="passages",
    needs=("query", "sources"),
    terms=_sources,
    kind="source_relevance",
    family="RAGAS",
    of_retriever=True,
)
