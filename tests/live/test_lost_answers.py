"""A run that loses answers never rises in History."""

import random

from ragjury import Service
from tests.fakes import OverlapJudge
from tests.live.rag import FACTS, QUESTIONS, TOWNS
from tests.servers import error

RIGHT = {"answer": FACTS[0], "sources": [FACTS[0]]}
WAYS = {
    "wrong": RIGHT | {"answer": "The moon is purple."},
    "missing": error(400),
    "empty": RIGHT | {"answer": ""},
    "refused": RIGHT | {"answer": "I don't know."},
    "unjudged": RIGHT | {"answer": "The mill is broken."},
    "sourceless": {"answer": FACTS[0]},
}


def collect(project, service, spoilt):
    """Run eight questions, of which those about the towns in `spoilt` go wrong in those ways."""
    service.script = lambda question, usual: next(
        (WAYS[way] for town, way in spoilt.items() if town in question), RIGHT
    )
    project.live.run(QUESTIONS[:8], "prod", Service(service.url), new=True, retries=0)


def plotted(project):
    project.score("faithfulness", judge=OverlapJudge(fail_on="broken"))
    return [score.value for score in project.live.history().scores]


def test_empty_answers_lower_a_run_and_lead_its_history(project, service):
    collect(project, service, {TOWNS[0]: "wrong"})
    collect(project, service, dict.fromkeys(TOWNS[:5], "empty"))
    assert plotted(project) == [7 / 8, 3 / 8]
    change = project.live.history().comparison
    assert change.headline == "prod@2 lost 5 of 8 queries against prod@1 on Faithfulness"
    assert "5 with an empty answer" in change.losses and TOWNS[0] in change.losses


def test_making_answers_worse_never_raises_a_run(project, service):
    rng, ways = random.Random(0), [way for way in WAYS if way != "wrong"]
    towns = rng.sample(TOWNS[:8], 6)
    spoilt = dict.fromkeys(towns[:5], "wrong")
    collect(project, service, spoilt)
    for town, way in zip(towns, [*rng.sample(ways, 5), rng.choice(list(WAYS))], strict=True):
        spoilt[town] = way
        collect(project, service, spoilt)
    values = plotted(project)
    assert len(values) == 7 and values == sorted(values, reverse=True) and values[-1] < values[0]


def test_a_run_with_no_answer_at_all_leads_its_history(project, service):
    collect(project, service, {})
    collect(project, service, dict.fromkeys(TOWNS[:8], "missing"))
    assert plotted(project) == [1]
    (compared,) = project.compare("prod@1", "prod@2")
    assert compared.headline == project.live.history().comparison.headline
    assert compared.headline.startswith("prod@2 lost 8 of 8 queries")
