import json
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest

from ragjury import InputError, Project
from ragjury.annotation.battles.battle_draw import UNIFORM_SHARE, doubts, draw
from ragjury.annotation.exchange.offline_pack import for_widget
from ragjury.records import Vote
from tests.annotation.contest import GRADES, better, contest_rows, grade_of, vote, worse
from tests.annotation.recordings import film
from tests.annotation.stored_votes import given_by
from tests.annotation.world import annotate, event, gate_rows
from tests.fakes import write_jsonl


@pytest.fixture
def contest(project, load):
    """Three systems on ten queries, never scored."""
    load(*contest_rows(10))
    return project


def exported(project, path, **options):
    project.labels.export(path, **options)
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def progress(project):
    status = project.labels.sessions()[-1]
    return status.checks, status.labelled, status.overlap, status.overlapped


def test_blind_votes_rank_a_project_that_was_never_scored(contest):
    contest.labels.start_session("arena", labels=24, overlap=0.25)
    assert progress(contest) == (24, 0, 6, 0)
    batch = contest.labels.take("ann", count=5)
    assert (len(batch.tasks), batch.free) == (5, 19)
    assert "sys-" not in json.dumps(for_widget(batch))
    receipt = contest.labels.submit("ann", 1, [event(task, better(task)) for task in batch.tasks])
    assert "sys-" not in json.dumps(asdict(receipt))
    assert len(vote(contest)) == 19
    assert len(vote(contest, "bo")) == 6
    assert progress(contest) == (24, 24, 6, 6)
    assert [row.system for row in contest.arena.rank().ratings] == list(GRADES)


def test_the_side_is_random_stable_and_recorded(contest, tmp_path):
    contest.labels.start_session("arena", overlap=1)

    def sides(name):
        tasks = contest.labels.take(name, count=30).tasks
        contest.labels.take(name, count=0)
        return {task.check_id: task.ballot.left for task in tasks}

    ann, again, bo = sides("Ann"), sides("ann "), sides("Bo")
    assert ann == again
    assert 5 < sum(ann[id] == bo[id] for id in ann) < 25
    assert 5 < sum(shown.side == "first" for shown in ann.values()) < 25
    vote(contest, "Ann", opinion=lambda task: task.ballot.left.side)
    rows = exported(contest, tmp_path / "votes.jsonl")
    assert len(rows) == 30
    for row in rows:
        assert row["label"] == row["shown_left"] == ann[row["check_id"]].side
        assert GRADES[row["system" if row["shown_left"] == "first" else "rival"]] == grade_of(
            ann[row["check_id"]]
        )


def test_a_recorded_chance_is_how_often_the_battle_is_drawn():
    pool = {("a", "b"): ["1", "2"], ("a", "c"): ["2", "3", "4"], ("b", "c"): ["5"]}
    doubt = {("a", "b"): 0.6, ("a", "c"): 0.1, ("b", "c"): 0.0}
    rng = np.random.default_rng(0)
    runs = [tuple(draw(pool, doubt, 2, rng).items()) for _ in range(3000)]
    for ((_, first), (_, second)), times in Counter(runs).items():
        assert times / 3000 == pytest.approx(first.chance * second.chance, abs=0.02)
        assert (first.pool, second.pool) == (5, 4)
    assert dict(run[0] for run in runs)["5"].chance == pytest.approx(UNIFORM_SHARE / 5)
    assert sorted(draw(pool, doubt, 9, rng)) == list("12345")


def test_doubt_is_for_close_and_new_systems_and_a_judge_cannot_end_it():
    pairs = close, clear, new = [("a", "b"), ("a", "c"), ("a", "new")]
    cast = [("a", "b", 1.0), ("a", "b", 0.0), *[("a", "c", 1.0)] * 2]
    people = doubts([Vote(*one) for one in cast * 20], pairs)
    assert people[new] > people[close] > 100 * people[clear]
    judge = doubts([Vote(*one, human=False) for one in cast * 2000] + [Vote("a", "b", None)], pairs)
    assert judge[close] > people[close] > judge[clear] > people[clear]


def test_the_queue_turns_to_the_pair_whose_order_is_unsure(project, load, tmp_path):
    load(*contest_rows(60, {"one": 50, "twin": 51, "poor": 1}))
    project.labels.start_session("arena", labels=70, overlap=0, seed=1)

    def opinion(task):
        return "tie" if min(grade_of(task.ballot.left), grade_of(task.ballot.right)) > 1 else better(task)

    vote(project, count=40, opinion=opinion)
    vote(project, opinion=opinion)
    lifts = {True: [], False: []}
    for row in exported(project, tmp_path / "votes.jsonl")[40:]:
        (place,) = row["draws"]
        lifts[row["label"] == "tie"].append(place["chance"] * place["among"])
    assert len(lifts[True]) > len(lifts[False])
    assert min(lifts[True]) > 1.5
    assert 0.999 * UNIFORM_SHARE < min(lifts[False]) <= max(lifts[False]) < 0.6


@pytest.mark.parametrize(("systems", "grades"), [(None, {1, 2, 3, 9}), (["sys-alpha", "sys-beta"], {2, 3})])
def test_a_later_system_joins_a_session_that_names_none(contest, load, systems, grades):
    contest.labels.start_session("arena", systems, labels=30, seed=0)
    vote(contest, count=4)
    load(*contest_rows(10, {"late": 9}), name="late")
    shown = [side for task in vote(contest) for side in (task.ballot.left, task.ballot.right)]
    assert set(map(grade_of, shown)) == grades
    assert progress(contest)[:2] == ((10, 10) if systems else (30, 30))


def test_identical_answers_reach_nobody_and_their_shared_battle_is_asked_once(project, load):
    rows = [{"query": "Why?", "answer": text, "system": name} for name, text in ("ax", "bx", "cy")]
    load(*rows)
    with pytest.raises(InputError, match="identical answers"):
        project.labels.start_session("arena", ["a", "b"])
    project.labels.start_session("arena", reveal=True)
    (task,) = project.labels.take("ann").tasks
    (names,) = project.labels.submit("ann", 1, [event(task, "tie")]).revealed.values()
    assert sorted(names.values()) == [["a", "b"], ["c"]]
    with pytest.raises(InputError, match="Every battle has a vote"):
        project.labels.start_session("arena")


def test_a_vote_that_was_answered_with_names_is_final(contest):
    contest.labels.start_session("arena", reveal=True)
    batch = contest.labels.take("ann", count=2)
    assert "sys-" not in json.dumps(for_widget(batch))
    task, unseen = batch.tasks
    cast = event(task, better(task))
    for _ in range(2):  # A receipt can get lost.
        names = contest.labels.submit("ann", 1, [cast]).revealed[task.check_id]
        assert GRADES[names[task.ballot.left.side][0]] == grade_of(task.ballot.left)
    changes = [event(task, None), event(task, "tie")]
    receipt = contest.labels.submit("ann", 1, changes)
    assert list(receipt.rejected) == [change["event_id"] for change in changes]
    for no_vote in (event(unseen, None), event(unseen, "left"), cast | {"check_id": unseen.check_id}):
        assert contest.labels.submit("ann", 1, [no_vote]).revealed == {}
    assert [label.choice for label in given_by(contest.labels, "ann", 1)] == [cast["choice"]]


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_an_export_gives_another_project_the_same_votes_and_chances(contest, tmp_path, ending):
    contest.labels.start_session("arena", labels=12, overlap=0.5)
    vote(contest)
    contest.labels.adjudicate(vote(contest, "bo", opinion=lambda _: "both_bad")[0].check_id, "tie")
    one, two = tmp_path / f"one.{ending}", tmp_path / f"two.{ending}"
    assert contest.labels.export(one) == 19
    other = Project(tmp_path / "other")
    other.import_files(write_jsonl(tmp_path / "again.jsonl", contest_rows(10)[::-1]))
    done = other.labels.import_files(one)
    assert (done.stored, done.notes, other.labels.import_files(one).stored) == (19, (), 0)
    other.labels.export(two)
    assert one.read_bytes() == two.read_bytes()
    assert other.arena.rank().matchups == contest.arena.rank().matchups


def test_votes_have_agreement_and_disputes_and_leave_the_scores_alone(contest, load, judge, tmp_path):
    load(*gate_rows(10))
    contest.score("info_p", judge=judge)
    contest.labels.start_session("info_p", "sys", labels=12)
    annotate(contest)
    before = contest.report()
    contest.labels.start_session("arena", list(GRADES), overlap=1)
    vote(contest)
    vote(contest, "bo", count=8)
    (task,) = vote(contest, "bo", 1, worse)
    report = contest.labels.agreement()
    (battles,) = [row for row in report.kinds if row.kind == "battle"]
    assert (battles.overlap, battles.pairs[0].same) == (9, 8 / 9)
    assert [dispute.check_id for dispute in report.disputes] == [task.check_id]
    assert contest.report() == before
    own = exported(contest, tmp_path / "beta.jsonl", system="sys-beta")
    assert len({row["check_id"] for row in own}) == 20

    changed = [row | {"answer": "No."} for row in contest_rows(10, {"sys-beta": 2})]
    assert f"that this replaces: {len(own)}." in " ".join(load(*changed, replace=True).notes)
    assert not any("no scored answer" in note for note in contest.report().notes)


def test_a_pack_names_no_system_and_its_battles_are_held(contest, tmp_path):
    contest.labels.start_session("arena", overlap=0, reveal=True)
    assert contest.labels.pack(tmp_path / "pack.html", "bo").checks == 20
    assert "sys-" not in (tmp_path / "pack.html").read_text("utf-8")
    assert (len(vote(contest)), contest.labels.packs()) == (10, {"bo": 20})
    with pytest.raises(InputError, match="not written for Label Studio"):
        contest.labels.pack(tmp_path / "tasks.json")


def test_only_a_voter_who_holds_a_battle_may_see_its_media(project, load, tmp_path):
    rows = [{"query": "When?", "system": name, "answer": f"{name} [1]."} for name in "ab"]
    load(rows[0] | {"sources": [film(tmp_path)]}, rows[1])
    project.labels.start_session("arena", overlap=0)
    batch = project.labels.take("ann")
    (digest,) = batch.tasks[0].evidence
    assert "secret-name" not in json.dumps(for_widget(batch))
    assert (project.labels.may_see("ann", digest), project.labels.may_see("bo", digest)) == (True, False)


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        ("arena", {"systems": ["sys-beta", "sys-beta"]}, "takes two systems"),
        ("arena", {"systems": ["sys-beta", "nobody"]}, 'no system "nobody"'),
        ("arena", {"systems": ["sys-beta", "apart"]}, "answered the same query"),
        ("arena", {"labels": 0}, "at least 1 battle"),
        ("quality", {"reveal": True}, "Only an arena session"),
    ],
)
def test_a_session_that_cannot_be_is_refused(contest, load, metric, options, message):
    load({"query": "Something else?", "answer": "Yes."}, name="apart")
    with pytest.raises(InputError, match=message):
        contest.labels.start_session(metric, **options)
    assert contest.labels.sessions() == ()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"label": "left"}, "no label for this check. Use first, second"),
        ({"shown_left": "A"}, "shown_left"),
        ({"check_id": "", "rival": "sys-beta"}, "arena import"),
    ],
)
def test_a_vote_that_is_unclear_imports_nothing(contest, tmp_path, cells, message):
    contest.labels.start_session("arena")
    row = {"check_id": contest.labels.take("ann").tasks[0].check_id, "label": "first"} | cells
    with pytest.raises(InputError, match=f"line 1.*{message}"):
        contest.labels.import_files(write_jsonl(tmp_path / "votes.jsonl", [row]))
    assert contest.labels.agreement().annotators == ()
