"""What every job gets from the runner, shown on a job that is declared here and nowhere else."""

import threading
from dataclasses import dataclass

import pytest

from ragjury import jobs
from ragjury.judges import Usage, load_chat
from ragjury.models.cancellation import cancelled_by
from ragjury.models.llm.chat import Message
from ragjury.records import Cancelled, ModelError
from ragjury.records.batches import batches
from ragjury.store import Database, known_judges
from tests.servers import error, serve  # noqa: F401

WORDS = [f"word{number}" for number in range(6)]


class EchoJob(jobs.Job):
    """Has an LLM reply to each word that has no reply yet."""

    stage, account = "Echoing", "echo"

    def __init__(self, database, chat):
        self.model = self.chat = chat
        with database.read() as transaction:
            self.words = [word for word in WORDS if not transaction.setting(word)]

    def __len__(self):
        return len(self.words)

    def pending(self):
        return batches(self.words, 4)

    def cost(self, batch):
        return Usage(requests=len(batch))

    @staticmethod
    def work(model, batch):
        return model.as_completed(lambda word: (word, model.complete([Message("user", word)]).text), batch)

    def save(self, transaction, outputs):
        for word, reply in outputs:
            transaction.set_setting(word, reply)


@dataclass
class Bench:
    database: Database
    server: object

    def job(self):
        return EchoJob(self.database, load_chat(self.server.spec))

    def requests(self):
        with self.database.read() as transaction:
            return known_judges.costs(transaction)["echo"].requests


@pytest.fixture
def bench(tmp_path, serve, monkeypatch):  # noqa: F811
    monkeypatch.setenv("RAGJURY_LLM_CONCURRENCY", "1")
    return Bench(Database.create(tmp_path), serve(lambda call: "An echo."))


def test_a_job_is_estimated_shown_counted_and_not_done_twice(bench):
    assert (jobs.estimate(bench.job()).requests, bench.server.calls) == (6, [])
    steps = []
    jobs.run(bench.job(), bench.database, steps.append)
    assert {(step.stage, step.total) for step in steps} == {("Echoing", 6)}
    assert [steps[0].done, steps[-1].done] == [0, 6]
    assert (len(bench.job()), bench.requests()) == (0, 6)


def test_what_came_before_an_error_is_saved_with_its_tokens(bench):
    bench.server.script = lambda call: error(401) if call.number == 3 else "An echo."
    with pytest.raises(ModelError):
        jobs.run(bench.job(), bench.database, lambda _: None)
    assert (len(bench.job()), bench.requests()) == (4, 3)


def test_cancelling_does_not_wait_for_an_endpoint_that_hangs(bench):
    cancel, released = threading.Event(), threading.Event()

    def hang_on_the_third(call):
        if call.number == 3:
            cancel.set()
            released.wait()
        return "An echo."

    bench.server.script = hang_on_the_third
    try:
        with cancelled_by(cancel), pytest.raises(Cancelled):
            jobs.run(bench.job(), bench.database, lambda _: None)
    finally:
        released.set()
    assert (len(bench.job()), len(bench.server.calls)) == (4, 3)
