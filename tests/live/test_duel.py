import time

import pytest

from ragjury import InputError, Service
from ragjury.arena.leaderboard.vote_selection import sort_votes
from ragjury.judges import load_judge
from ragjury.judges.llm.endpoint_consent import Destination
from ragjury.records import Vote
from tests.live.rag import FACTS, QUESTIONS
from tests.servers import STALL, error

QUESTION = QUESTIONS[0]["question"]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def services(project, start_service):
    honest, liar = start_service(), start_service()
    liar.script = lambda question, usual: usual | {"data": {"answer": "The mill is purple [1]."}}
    project.live.define("honest", Service(honest.url))
    project.live.define("liar", Service(liar.url))
    return honest, liar


def test_names_and_marks_wait_for_the_vote_which_joins_the_arena(project, services, judge):
    duel = project.live.asker(judge).ask(QUESTION, "honest", "liar")
    until(lambda: len(judge.asked) == 2)
    assert [(corner.name, corner.claims) for corner in duel.corners] == [(None, None)] * 2
    choice = "first" if "1800" in duel.corners[0].text else "second"
    duel.vote(choice)
    duel.vote(choice)
    with pytest.raises(InputError, match="has had its vote"):
        duel.vote("tie")
    until(lambda: all(corner.marked for corner in duel.corners))
    claims = {corner.name: corner.claims[0] for corner in duel.corners}
    assert (claims["honest"].supported, claims["liar"].supported) == (True, False)
    assert [(number, segment.text) for number, segment in claims["honest"].evidence] == [(1, FACTS[0])]

    assert not project.overview().systems
    assert [(row.system, row.wins) for row in project.arena.rank().ratings] == [("honest", 1), ("liar", 0)]
    project.live.run(QUESTIONS[:1], "honest")
    project.live.run(None, "honest")
    assert [row.system for row in project.arena.rank().ratings] == ["honest@1", "liar"]


def test_a_failure_is_no_loss_and_a_skip_no_vote(project, services, judge):
    asker, sides = project.live.asker(judge), set()
    while len(sides) < 2:
        duel = asker.ask(QUESTION, "honest", "liar")
        until(lambda duel=duel: all(corner.answer for corner in duel.corners))
        duel.vote("skip")
        sides.add(duel.corners[0].name)
    services[1].script = lambda *_: error(500, "Down.")
    duel = asker.ask(QUESTION, "honest", "liar")
    until(lambda: any(corner.marked for corner in duel.corners))
    assert "HTTP 500: Down" in {corner.name: corner.error for corner in duel.corners}["liar"]
    with pytest.raises(InputError, match="takes both answers"):
        duel.vote("first")
    services[1].script = lambda *_: STALL
    duel = asker.ask(QUESTION, "honest", "liar")
    duel.cancel()
    assert {corner.name: corner.error for corner in duel.corners}["liar"] == "It was stopped."
    assert project.live.typed_votes() == []


def test_a_judge_that_hangs_does_not_hold_up_the_next_question(project, services, serve):
    server = serve(lambda call: STALL if call.number == 1 else None)
    asker = project.live.asker(load_judge(server.spec))
    Destination.in_spec(server.spec).allow()
    asker.ask(QUESTION, "honest", "liar")
    until(lambda: server.calls)
    duel = asker.ask(QUESTION, "honest", "liar")
    until(lambda: all(corner.answer for corner in duel.corners))
    duel.vote("skip")
    until(lambda: all(corner.marked for corner in duel.corners))
    assert {c.name: c.claims[0].supported for c in duel.corners} == {"honest": True, "liar": False}


def voted(project, judge):
    duel = project.live.asker(judge).ask(QUESTION, "honest", "liar")
    until(lambda: all(corner.answer for corner in duel.corners))
    duel.vote("first" if "1800" in duel.corners[0].text else "second")
    return duel


def winners(project):
    return {row.system: row.wins for row in project.arena.rank("human").ratings if row.wins}


def test_votes_stay_with_a_run_that_is_removed(project, services, judge):
    for _ in range(2):
        project.live.run(QUESTIONS[:1], "honest")
    voted(project, judge)
    project.remove_system("honest@2")
    assert winners(project) == {"honest@2": 1}
    assert project.live.run(None, "honest").run.system == "honest@3"
    assert winners(project) == {"honest@2": 1}


def test_votes_on_other_settings_of_one_name_are_not_pooled(project, services, judge):
    voted(project, judge)
    project.live.define("honest", Service(services[0].url, headers={"X-Variant": "b"}))
    voted(project, judge)
    assert winners(project) == {"honest (earlier settings 1)": 1, "honest": 1}


def test_a_vote_can_be_taken_back_but_not_cast_again(project, services, judge):
    voted(project, judge)
    duel = voted(project, judge)
    duel.undo()
    assert winners(project) == {"honest": 1}
    with pytest.raises(InputError, match="has had its vote"):
        duel.vote("tie")


def test_a_typed_vote_never_calibrates_even_beside_complete_votes():
    judged, browsed = Vote("a", "b", 1.0, "q", human=False), Vote("a", "b", 1.0, "q", drawn=False)
    typed = Vote("a", "b", 0.0, "typed", drawn=False, typed=True)
    ballots = sort_votes([judged, browsed, typed], None, None)
    assert (ballots.people, ballots.drawn) == ([browsed, typed], [browsed])
