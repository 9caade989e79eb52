"""Kills an import, a scoring run or an annotator at twenty random moments, and checks the project after each.

It is a program of its own, since only a process with no threads can be forked safely, and only a fork is
quick enough to do this often. Each check runs in a fork too.
"""

import os
import random
import signal
import sys
import time
import traceback
from itertools import count
from pathlib import Path

from ragjury import Project
from ragjury.store import labels
from tests.fakes import OverlapJudge

FOLDER, RECEIPTS = Path(sys.argv[1]) / "project", Path(sys.argv[1]) / "receipts"
KILLS, BATCH = 20, 60


def rows(name):
    said = (f"Gate {name}-{number} is open." for number in range(BATCH))
    return [
        {"system": name, "query": text, "answer": text, "claims": [text], "sources": [text]} for text in said
    ]


def importing(project, begun):
    for number in count():
        begun()
        project.import_files(rows(f"{os.getpid()}-{number}"))


def scoring(project, begun):
    for number in count():
        judge = OverlapJudge(f"{os.getpid()}-{number}")
        project.score(["faithfulness"], judge=judge, progress=lambda _: begun())


def labelling(project, begun):
    session = project.labels.sessions()[0].session
    tasks = project.labels.take("ann", session.id, count=20).tasks
    with RECEIPTS.open("a", buffering=1) as receipts:
        for number in count():
            begun()
            event = {"event_id": f"{os.getpid()}-{number}", "check_id": tasks[number % len(tasks)].check_id}
            project.labels.submit("ann", session.id, [event | {"choice": "supported"}])
            receipts.write(f"{event['event_id']}\n")


def prepare(project, begun):
    project.import_files([row for number in range(3) for row in rows(str(number))], system="first")
    project.score(["faithfulness"], judge=OverlapJudge())
    project.labels.start_session("faithfulness", ["first"], labels=3 * BATCH, overlap=0)


def check(project, begun):
    assert all(size % BATCH == 0 for size in project.overview().systems.values()), "half an import"
    project.report(["faithfulness"])
    acknowledged = set(RECEIPTS.read_text().split())
    with project.folder.database.read() as transaction:
        assert labels.by_event(transaction, acknowledged).keys() == acknowledged, "a label is lost"


def fork(work):
    """Return the child's id once it has begun its work, or ended."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        os.read(reading, 1)
        return child
    try:
        work(Project(FOLDER), lambda: os.write(writing, b"."))
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


RECEIPTS.touch()
assert os.waitpid(fork(prepare), 0)[1] == 0
chance = random.Random(0)
for number in range(KILLS):
    victim = fork((labelling, importing, scoring)[number % 3])
    time.sleep(chance.uniform(0, 0.4))
    os.kill(victim, signal.SIGKILL)
    assert os.waitpid(victim, 0)[1] == signal.SIGKILL, "it ended before it was killed"
    assert os.waitpid(fork(check), 0)[1] == 0
print(len(RECEIPTS.read_text().split()))
