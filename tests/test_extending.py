"""A metric, a judge over another judge and a job each take one new file, and at most one line of a registry.

Each section below is what that file would hold.
"""

from dataclasses import replace
from threading import Event

import pytest

from ragjury import jobs
from ragjury.jobs.usage import RunEstimate, UsageRecord, destinations
from ragjury.judges import Usage, load_chat, loading
from ragjury.judges.base import DelegatingJudge
from ragjury.metrics import ALL_METRICS, METRICS, Metric
from ragjury.models.llm.chat import Message
from ragjury.records import Cancelled, digest
from ragjury.records.batches import batches
from ragjury.store import answers, derivations
from tests.servers import ChatServer

ROWS = [
    {
        "query_id": f"q{n}",
        "query": f"What is door {n} like?",
        "answer": f"Door {n} is red. Door {n} is very old.",
        "sources": [{"id": "a", "text": f"Door {n} is red."}, {"id": "b", "text": f"Door {n} is old."}],
    }
    for n in range(4)
]


# A metric.


def _by_first_source(case):
    prediction, first = case.prediction, case.answer.sources[:1]
    return [prediction.term(claim, first, "any", "no_sources") for claim in prediction.claims]


TOP_SOURCE = Metric(
    name="top_source",
    title="Top source",
    question="What share of the answer's claims does the first source support?",
    over="prediction",
    needs=("sources",),
    terms=_by_first_source,
)


def test_a_new_metric_is_estimated_scored_and_labelled(project, load, judge, monkeypatch):
    # Its line in metrics/registry.py puts it in both.
    for registry in (METRICS, ALL_METRICS):
        monkeypatch.setitem(registry, TOP_SOURCE.name, TOP_SOURCE)
    load(*ROWS)
    assert project.estimate("top_source", judge=judge).checks == 8
    (score,) = (row for row in project.score(judge=judge).systems if row.metric == "top_source")
    assert (score.value, score.scored, score.basis) == (0.5, 8, "judge")

    session = project.labels.start_session("top_source", labels=8, overlap=0)
    tasks = project.labels.take("ada", session.id).tasks
    events = [{"event_id": t.check_id, "check_id": t.check_id, "choice": "supported"} for t in tasks]
    project.labels.submit("ada", session.id, events)
    (score,) = project.report("top_source").systems
    assert (score.value, score.basis) == (1, "human")


# A judge over another judge.


class LenientJudge(DelegatingJudge):
    """Says yes wherever its base gives a claim one chance in four."""

    @property
    def signature(self):
        return f"lenient-1|{self.base.signature}"

    def decide(self, checks, ask):
        verdicts = ask(self.base, checks)
        return [replace(v, supported=v.probability >= 0.25) if v.status == "ok" else v for v in verdicts]


def load_lenient(spec, load):
    prefix, _, base = spec.partition(":")
    return LenientJudge(load(base)) if prefix == "lenient" else None


@pytest.fixture
def lenient(monkeypatch):
    """Its line in judges/loading.py."""
    monkeypatch.setattr(loading, "LOADERS", [*loading.LOADERS, load_lenient])


def test_a_judge_over_another_is_loaded_by_its_spec_and_reuses_stored_verdicts(project, load, judge, lenient):
    loading.LOADERS.append(lambda spec, _: judge if spec == "overlap" else None)
    load(*ROWS)
    assert project.score("info_p_collection", judge="overlap").systems[0].value == 0.5
    asked = len(judge.asked)

    assert project.estimate("info_p_collection", judge="lenient:overlap").checks == 0
    assert project.score("info_p_collection", judge="lenient:overlap").systems[0].value == 1
    assert (len(judge.asked), project.overview().judge) == (asked, "lenient:overlap")


def test_a_judge_over_an_llm_is_estimated_and_counted_as_that_is(project, load, lenient):
    load(*ROWS)
    record = UsageRecord()
    with ChatServer() as server:
        project.score("info_p_collection", judge=f"lenient:{server.spec}", receipt=record)
        assert [endpoint.address for endpoint in record.expected.endpoints] == [server.url]
        assert record.expected.checks == 8 and record.used.requests == len(server.calls) > 0
        assert project.estimate("info_p_collection", judge=server.spec).checks == 0


# A job. It needs no registry: a workflow runs it.


class TitleJob(jobs.Job):
    """Has an LLM write a title for each query that has none."""

    stage = "Writing titles"

    def __init__(self, database, chat):
        self.model = self.chat = chat
        with database.read() as transaction:
            queries = {digest("title", own.query): own.query for own in answers.headings(transaction)}
            known = derivations.load(transaction, queries)
        self._todo = [(key, query) for key, query in queries.items() if key not in known]

    def __len__(self):
        return len(self._todo)

    def pending(self):
        return batches(self._todo, 2)

    def cost(self, batch):
        return Usage(requests=len(batch))

    @staticmethod
    def work(model, batch):
        return ((key, model.complete([Message("user", query)]).text) for key, query in batch)

    def save(self, transaction, outputs):
        derivations.save(transaction, {key: (self.chat.name, title) for key, title in outputs})


def write_titles(folder, spec, progress=None, cancel=None, record=None):
    job = TitleJob(folder.database, load_chat(spec))
    with jobs.monitor(progress, cancel, record) as watch:
        watch.will_use([job], lambda: RunEstimate(len(job), jobs.estimate(job), destinations([job])))
        jobs.run(job, folder.database, watch)


def test_a_new_job_is_estimated_counted_cancelled_and_resumed(project, load):
    load(*ROWS)
    cancel, record, steps = Event(), UsageRecord(), []
    with ChatServer() as server:
        server.script = lambda call: (call.number == 3 and cancel.set()) or "A door."
        with pytest.raises(Cancelled):
            write_titles(project.folder, server.spec, cancel=cancel, record=record)
        assert (record.expected.usage.requests, record.used.requests) == (4, 3)

        write_titles(project.folder, server.spec, steps.append)
        assert len(server.calls) == 4
    assert [(step.stage, step.done, step.total) for step in steps] == [
        ("Writing titles", n, 1) for n in (0, 1)
    ]
