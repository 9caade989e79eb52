import json
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import kendalltau
from typer.testing import CliRunner

from ragjury import Project
from ragjury.arena.surrogate import forest, leave_one_out, model_file, rating_predictor
from ragjury.arena.surrogate.system_features import LENGTH, Measures
from ragjury.cli import app
from ragjury.records import InputError
from tests.bench_files import outputs, prompt

MAKERS = {"answer_bleu": "overlap", "fluency_score": "small model", LENGTH: "characters"}
RATINGS = {f"s{n:02}": n / 4 - 1.5 for n in range(12)}
CITATIONS = "citation_Recall@10,citation_MAP@10"


@pytest.fixture(autouse=True)
def fewer_trees(monkeypatch):
    monkeypatch.setattr(leave_one_out, "TREES", 150)


def values(bleu, fluency=3.0, length=100, queries=range(10)):
    means = {"answer_bleu": bleu, "fluency_score": fluency, LENGTH: length}
    return {name: {str(query): mean for query in queries} for name, mean in means.items()}


def field():
    """BLEU follows the ratings. Fluency and length do not."""
    noise = np.random.default_rng(0).uniform(1, 5, (len(RATINGS), 2))
    return {name: values(n / 20, noise[n, 0], 100 * noise[n, 1]) for n, name in enumerate(RATINGS)}


@pytest.fixture(scope="module")
def model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(leave_one_out, "TREES", 300)
        return rating_predictor.train("en", Measures(MAKERS, field()), RATINGS, "human")


def place(model, own, makers=MAKERS, name="new"):
    found = rating_predictor.describe(model, [Measures(makers, {name: own})])
    return next((row for row in found.placements if row.system == name), found.warnings[-1:])


def test_saved_trees_predict_as_scikit_learn_does():
    random = np.random.default_rng(1)
    features, ratings = random.normal(size=(19, 11)), random.normal(size=19)
    grown = forest.grow(features, ratings, seed=3)
    trees = [forest.Tree.model_validate_json(tree.model_dump_json()) for tree in forest.trees_of(grown)]
    # A hair above a threshold, single and double precision part ways.
    edges = [np.full(11, np.nextafter(tree.threshold[0], np.inf)) for tree in trees]
    rows = np.vstack([features, 3 * random.normal(size=(50, 11)), *edges])
    assert [forest.predict(trees, row) for row in rows] == pytest.approx(grown.predict(rows), abs=1e-12)


def test_one_large_forest_stands_in_for_refits(monkeypatch):
    monkeypatch.setattr(leave_one_out, "TREES", 600)
    random = np.random.default_rng(2)
    features = random.normal(size=(8, 2))
    ratings = features[:, 0] + 0.5 * random.normal(size=8)

    def without(*left):
        rest = np.delete(np.arange(8), left)
        return forest.grow(features[rest], ratings[rest], 0, trees=30).predict(features[list(left)])

    found, alone = leave_one_out.of_forest(features, ratings, seed=0)
    pairs = [
        np.sign(np.diff(without(i, j)) * (ratings[j] - ratings[i])) for i, j in combinations(range(8), 2)
    ]
    assert alone == pytest.approx([without(i)[0] for i in range(8)], abs=0.35 * ratings.std())
    assert found.tau == pytest.approx(np.mean(pairs), abs=0.15)
    assert found.one_out_tau == pytest.approx(kendalltau(alone, ratings).statistic)


def test_meaningless_features_score_zero_by_pairs_and_far_less_one_at_a_time():
    random = np.random.default_rng(3)
    lines = [leave_one_out.of_line(random.uniform(9, 99, 6), random.normal(size=6)) for _ in range(500)]
    assert abs(np.mean([line.tau for line in lines])) < 0.06
    assert np.mean([line.one_out_tau for line in lines]) < -0.25
    blind, _ = leave_one_out.of_forest(np.ones((6, 2)), np.arange(6.0), seed=0)
    assert (blind.tau, blind.one_out_tau < -0.5, blind.r2 < 0) == (0, True, True)


def test_the_line_is_least_squares_without_the_system():
    lengths, ratings = np.array([10.0, 50, 80, 200, 900]), np.array([-1.0, 0.3, -0.2, 0.4, 0.5])
    x = np.log1p(lengths)
    alone = [np.polyval(np.polyfit(np.delete(x, i), np.delete(ratings, i), 1), x[i]) for i in range(5)]
    found = leave_one_out.of_line(lengths, ratings)
    assert (found.tau, found.error) == pytest.approx((0.8, np.sqrt(np.mean((alone - ratings) ** 2))))


def test_the_forest_finds_the_telling_feature_and_places_a_new_system(model):
    found = rating_predictor.describe(model, [])
    assert list(found.importances) == ["answer_bleu", "fluency_score"]
    assert found.in_sample_tau >= found.left_out.tau > max(0.7, found.length_baseline.tau)
    new = place(model, values(6.5 / 20))
    assert new.low < RATINGS["s06"] < RATINGS["s07"] < new.high
    assert (new.rank in (5, 6, 7), new.trained, new.warnings) == (True, False, ())
    assert new.rank_low < new.rank < new.rank_high


def test_a_placement_warns_of_what_the_forest_never_saw(model):
    beyond = place(model, values(0.9))
    assert beyond.outside == ("answer_bleu",) and beyond.rating <= max(RATINGS.values())
    assert "0.9, against 0 to 0.55" in beyond.warnings[0]
    assert "large model" in place(model, values(0.3), MAKERS | {"fluency_score": "large model"}).warnings[0]
    assert "only 20% of the training queries" in place(model, values(0.3, queries=range(8, 30))).warnings[0]
    assert "of this name" in place(model, values(0.3), name="s00").warnings[0]
    assert "cannot be placed without fluency_score" in place(model, {"answer_bleu": {"0": 0.3}})[0]


def test_other_queries_and_failures_do_not_move_a_mean(model):
    own = values(0.3)
    del own["answer_bleu"]["0"]
    own["answer_bleu"] |= {"extra": 0.0, "more": 0.0}
    assert place(model, own).rating == place(model, values(0.3)).rating


@pytest.mark.parametrize(
    ("systems", "ratings", "names", "message"),
    [
        (dict(list(field().items())[:4]), RATINGS, None, "at least 5 systems .* not 4"),
        (field(), dict.fromkeys(RATINGS, 0.0), None, "same rating"),
        (dict.fromkeys(RATINGS, values(0.1)), RATINGS, None, "no feature differs"),
        (field(), RATINGS, ["reranker_score"], "reranker_score has no value for 12 systems"),
    ],
)
def test_what_cannot_be_learned_is_refused(systems, ratings, names, message):
    with pytest.raises(InputError, match=message):
        rating_predictor.train("en", Measures(MAKERS, systems), ratings, "human", names)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("left", 0, "neither a leaf nor a fork"),
        ("right", 10**6, "neither a leaf nor a fork"),
        ("feature", 2, "feature that is not listed"),
        ("threshold", float("nan"), "finite number"),
        ("value", 1e308, "not ratings"),
    ],
)
def test_a_damaged_file_is_refused(model, tmp_path, key, value, message):
    saved = model_file.Surrogate.of([model], []).model_dump()
    saved["models"][0]["trees"][0][key][0] = value
    (tmp_path / "s.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=rf"s\.json holds no sound surrogate .*{message}"):
        model_file.read(tmp_path / "s.json")


def test_a_newer_file_is_told_from_a_damaged_one(tmp_path):
    (tmp_path / "s.json").write_text('{"format": "ragjury surrogate 2"}')
    with pytest.raises(InputError, match="written by a newer ragjury"):
        model_file.read(tmp_path / "s.json")


def contest(project, skills, language="English"):
    """A system of skill N cites the relevant passage on N of eight queries."""
    ids = [f"{language}{n}" for n in range(8)]
    replies = [
        outputs(id, **{name: f"So [{'12#0' if n < skill else '7#3'}]." for name, skill in skills.items()})
        | {"fluency_score": {name: 1 + skill / 2 for name, skill in skills.items()}}
        for n, id in enumerate(ids)
    ]
    project.import_files([prompt(id, f"What is {id}?", language=language) for id in ids], replies)
    project.arena.features(names=CITATIONS)


def vote(project, skills, code):
    votes = [
        {
            "query_id": f"v{n}",
            "model_A": one,
            "model_B": other,
            "verdict": "AB"[n >= 4 + skills[one] - skills[other]],
        }
        for one, other in combinations(skills, 2)
        for n in range(8)
    ]
    project.arena.import_votes(votes, language=code, name=code)


def test_a_surrogate_is_trained_per_language_kept_and_carried_to_another_project(project, tmp_path):
    skills = {"a": 1, "b": 2, "c": 3, "d": 5, "e": 6, "f": 7}
    for language in ("English", "German", "Thai"):
        contest(project, skills | {"unvoted": 4}, language)
    vote(project, skills, "en")
    vote(project, {name: -skill for name, skill in skills.items()}, "de")
    assert project.arena.surrogate() is None
    report = project.arena.train_surrogate()
    assert report == Project(project.path).arena.surrogate()
    assert "No surrogate for th" in report.notes[0]
    german, english = ({row.system: row for row in found.placements} for found in report.languages)
    assert english["b"].actual < english["unvoted"].rating < english["e"].actual
    assert german["b"].actual > german["unvoted"].rating > german["e"].actual

    project.arena.export_surrogate(tmp_path / "s.json")
    with pytest.raises(InputError, match="--overwrite"):
        project.arena.export_surrogate(project.path / "project.duckdb")
    project.arena.export_surrogate(tmp_path / "s.json")
    assert "What is" not in (tmp_path / "s.json").read_text()
    other = Project(tmp_path / "other")
    contest(other, {"twin": 4, "best": 8})
    placed = {
        row.system: row for row in other.arena.load_surrogate(tmp_path / "s.json").languages[1].placements
    }
    assert (placed["twin"].rating, placed["twin"].warnings) == (english["unvoted"].rating, ())
    assert placed["best"].outside == tuple(CITATIONS.split(","))


def test_the_command_trains_once_and_then_places(project):
    def run(*flags):
        return CliRunner().invoke(app, ["arena", "surrogate", "--project", str(project.path), *flags])

    skills = {"a": 1, "b": 2, "c": 3, "d": 5, "e": 6, "[red]f": 7}
    contest(project, skills)
    refused = run()
    assert (refused.exit_code, "at least 5 systems" in refused.stderr) == (2, True)
    vote(project, skills, "en")
    shown = run("--published", "--hold-out", "[red]f").stdout
    assert "! [red]f: It lies outside the training range (fluency_score is 4.5, against 1.5 to 4)" in shown
    (found,) = json.loads(run("--json").stdout)["languages"]
    assert (found["systems"], found["importances"]) == (5, {"fluency_score": 1.0})
    assert 'no system "g"' in run("--hold-out", "g").stderr


def test_a_replaced_or_removed_training_system_is_not_shown_as_current(model):
    assert "as it was in training" in place(model, {}, name="s03").warnings[0]
    rest = {name: own for name, own in field().items() if name != "s03"}
    assert '1 system ("s03")' in rating_predictor.describe(model, [Measures(MAKERS, rest)]).warnings[-1]
    assert rating_predictor.describe(model, [Measures(MAKERS, field())]).warnings == tuple(model.warnings)


def test_training_tells_of_pooled_judges_and_of_the_reference_system(project):
    skills = {"a": 1, "b": 2, "c": 3, "d": 5, "e": 6, "f": 7}
    replies = outputs(**{name: "It opened. " * skill for name, skill in skills.items()})
    replies["answer_bleu"] = {name: skill / 7 for name, skill in skills.items()}
    project.import_files([prompt()], [replies], reference_system="f")
    vote(project, skills, "en")
    alone = project.arena.train_surrogate(published=True)
    assert len(alone.notes) == 1 and 'of "f" are the references' in alone.notes[0]
    project.arena.judge()
    (note,) = project.arena.train_surrogate(published=True, hold_out="f").notes
    assert 'pool the judges "local", "table"' in note
    flags = ["--project", str(project.path), "--published", "--judge", "table"]
    assert CliRunner().invoke(app, ["arena", "surrogate", *flags]).exit_code == 0
    assert project.arena.surrogate() == alone


def test_a_projects_only_language_learns_nothing_from_anothers_votes(project):
    skills = {"a": 1, "b": 2, "c": 3, "d": 5, "e": 6, "f": 7}
    contest(project, skills)
    vote(project, skills, "en")
    before = project.arena.train_surrogate()
    vote(project, {name: -skill for name, skill in skills.items()}, "de")
    assert project.arena.train_surrogate() == before
