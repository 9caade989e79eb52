"""Answers whose true labels are known, and an annotator who knows them."""

import uuid

COLOURS = ("red", "blue", "green", "pink")


def gate_rows(count, wording="is"):
    """The judge accepts the first three colours of each gate, and people only the first two."""
    return [
        {
            "query_id": f"q{n}",
            "answer": " ".join(f"Gate {n} {wording} {colour}." for colour in COLOURS),
            "claims": [f"Gate {n} {wording} {colour}" for colour in COLOURS],
            "reference": f"Gate {n} is and was red and blue. Nothing is green.",
            "reference_claims": [f"Gate {n} red", f"Gate {n} blue", f"Gate {n} tall"],
            "sources": [{"id": "a", "text": f"Gate {n} is and was red."}, {"id": "b", "text": "Blue it is."}],
        }
        for n in range(count)
    ]


def truth(claim):
    return "supported" if claim.endswith(("red", "blue")) else "unsupported"


def event(task, choice, **extras):
    return {"event_id": uuid.uuid4().hex, "check_id": task.check_id, "choice": choice, **extras}


def annotate(project, name="ann", count=10_000, opinion=truth, session=None):
    """Label up to `count` checks from the queue, and return their tasks."""
    batch = project.labels.take(name, session, count=count)
    events = [event(task, opinion(task.claim), seconds=2) for task in batch.tasks]
    assert project.labels.submit(name, batch.session, events).rejected == {}
    return batch.tasks


def score_of(project, metric="info_p", system="sys"):
    (found,) = [row for row in project.report(metric).systems if (row.system, row.metric) == (system, metric)]
    return found


def check_ids(project, query_id, metric="info_p", system="sys"):
    return [found.findings[metric].check_id for found in project.inspect(system, query_id).claims]
