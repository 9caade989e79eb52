"""ARGUE: does the answer settle the questions that matter, and does each citation back its sentence?"""

from dataclasses import replace

from ragjury.metrics.case import Case, Term
from ragjury.metrics.cited_sentences import CitingSentence, citing_sentences
from ragjury.metrics.metric import Metric
from ragjury.records import Check, Nugget, Source


def _nuggets(case: Case) -> list[Term]:
    """For each nugget: does the answer reply to its question with one of its answers?"""
    return [_nugget(case, nugget) if nugget else Term(None, "failed") for nugget in case.nuggets]


def _nugget(case: Case, nugget: Nugget) -> Term:
    answers = [" ".join(answer.split()) for answer in nugget.answers if answer.strip()]
    about = f"{nugget.question} {' / '.join(answers)}".strip()
    if not case.prediction.claims:
        return Term(None, "no_claims", about=about)
    # A nugget that lists no answer is a fact in its own words.
    wanted, question = ("\n".join(answers), nugget.question) if answers else (nugget.question, "")
    evidence = [Source.from_text("answer", case.prediction.text)]
    return Term(Check.of("nugget", wanted, evidence, "together", question), about=about)


def _sentences(case: Case) -> list[Term]:
    """The minimum of s(sentence, d) over the sources d that it cites, for each sentence."""
    return [replace(_by_each(sentence), about=sentence.text) for sentence in citing_sentences(case)]


def _by_each(sentence: CitingSentence) -> Term:
    check = sentence.support.check
    if check is None:
        return sentence.support
    if not all(source.has_content or source.problem for source in sentence.cited):
        return Term(None, "blank_source")
    if any(source.problem for source in sentence.cited):
        return Term(None, "missing_source")
    return Term(Check.of("each_source", check.claim, check.evidence, "together", check.context))


NUGGET_COVERAGE = Metric(
    name="argue_nugget_coverage",
    title="Nugget coverage",
    question="What share of the key questions about the topic does the answer settle correctly?",
    over="nuggets",
    needs=("nuggets",),
    terms=_nuggets,
    kind="nugget",
    family="ARGUE",
)
SENTENCE_SUPPORT = Metric(
    name="argue_sentence_support",
    title="Sentence support",
    question="What share of the answer's sentences does every source that they cite support alone?",
    over="sentences",
    needs=("citations", "sources"),
    terms=_sentences,
    kind="each_source",
    family="ARGUE",
)
