"""Fine-tuning, on a tiny model that reads a letter a token, and once on a real one."""

import json
import shutil
from itertools import pairwise
from pathlib import Path
from threading import Event

import pytest
from typer.testing import CliRunner

from ragjury import Project
from ragjury.cli.commands import app
from ragjury.judges import load_judge
from ragjury.judges.trained.criterion_model import CriterionModel
from ragjury.models import Embedder, find_checkpoint
from ragjury.models.devices import import_torch
from ragjury.records import CRITERIA, InputError, ModelError, StoreError, Triple
from ragjury.training.fine_tune import network, run, settings, split
from ragjury.training.fine_tune.trainer import rate_at
from tests.fakes import write_jsonl
from tests.judges.scripted import TopicEmbedder
from tests.models.tiny import save_classifier

QUICK = {"criteria": "context_relevance", "learning_rate": 0.02, "batch": 8, "epochs": 2}


def table(documents=20, start=0):
    """A row is right, on every criterion, if it is about zzzz."""
    return [
        {"Query": f"q{n}{word}", "Document": f"{word} {n}", "Answer": f"It is {word}.", "document_index": n}
        | {f"{criterion}_label": int(word == "zzzz") for criterion in CRITERIA}
        for n in range(start, start + documents)
        for word in ("zzzz", "oooo")
    ]


def weights(project, criterion="context_relevance"):
    return (project.path / "training/judges" / criterion / "model.safetensors").read_bytes()


def stop_at(step, criterion="context_relevance"):
    cancel = Event()

    def on_loss(loss):
        if (loss.criterion, loss.step) == (criterion, step):
            cancel.set()

    return {"cancel": cancel, "on_loss": on_loss}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """Threads only slow so small a model down."""
    torch = import_torch()
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield str(save_classifier(tmp_path_factory.mktemp("base") / "tiny", initializer_range=0.1))
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, base):
    project, seen = Project(tmp_path_factory.mktemp("unbroken")), []
    return project, project.training.fit(table(), base=base, on_loss=seen.append, **QUICK), seen


@pytest.fixture
def trained(unbroken, tmp_path):
    """A moved copy of a project that has a judge."""
    return Project(shutil.copytree(unbroken[0].path, tmp_path / "moved"))


@pytest.fixture(autouse=True)
def no_embedder(request, monkeypatch):
    if not request.node.get_closest_marker("model"):
        monkeypatch.setattr(Embedder, "_infer", TopicEmbedder()._infer)


def test_it_learns_and_reports_every_step(unbroken):
    _, result, seen = unbroken
    (judge,) = result.judges
    assert judge.after.loss < judge.before.loss and judge.after.balanced_accuracy == 1
    assert list(judge.losses) == seen and [loss.step for loss in seen] == list(range(9))
    assert [loss.step for loss in seen if loss.held_out] == [0, 2, 4, 6, 8]
    assert judge.sizes.training == (16, 16) and judge.sizes.held_out == (4, 4)
    assert result.unfinished is None


def test_the_rate_rises_and_then_falls_almost_to_nothing():
    rates = [rate_at(step, 200, 1.0) for step in range(1, 201)]
    assert rates[0] == 0.05 and rates[19] == 1 and 0 < rates[-1] < 0.01
    assert all(a < b for a, b in pairwise(rates[:20])) and all(a > b for a, b in pairwise(rates[19:]))


def test_the_folder_is_plain_hugging_face_and_names_no_path(unbroken, base):
    from transformers import pipeline

    project, result, _ = unbroken
    folder = result.judges[0].folder
    said = pipeline("text-classification", model=str(folder))({"text": "q77zzzz", "text_pair": "zzzz 77"})
    (verdict,) = load_judge(str(folder)).judge([Triple("q77zzzz", "zzzz 77").check("context_relevance")])
    assert said["label"] == "yes" and verdict.probability == pytest.approx(said["score"], abs=1e-5)
    assert [segment.text for segment in verdict.segments] == ["zzzz 77"]
    assert "16 examples of yes and 16 of no" in (folder / "README.md").read_text(encoding="utf-8")
    for file in folder.iterdir():
        assert not any(str(Path(path).parent).encode() in file.read_bytes() for path in (base, project.path))


def test_a_moved_project_lists_its_judge_under_the_same_signature(unbroken, trained):
    folder = str(trained.training.trained().folder)
    assert folder in [row.judge for row in trained.judges.compare().judges]
    assert load_judge(folder).signature == load_judge(str(unbroken[1].folder)).signature


def test_new_weights_give_no_verdict_under_the_old_signature(trained, base):
    loaded = load_judge(str(trained.training.trained().folder))
    trained.training.fit(table(), base=base, seed=1, **QUICK | {"epochs": 1})
    with pytest.raises(ModelError, match="has changed since it was loaded"):
        loaded.judge([Triple("q77zzzz", "zzzz 77").check("context_relevance")])


def test_labels_that_trained_the_judge_do_not_calibrate_it_silently(trained, tmp_path):
    def notes():
        return [note for note in trained.report("context_relevance").notes if "trained the judge" in note]

    def label(rows, system):
        file = write_jsonl(tmp_path / f"{system}.jsonl", [{k: row[k] for k in list(row)[:3]} for row in rows])
        trained.import_files(file)
        trained.score("context_relevance", judge=str(folder))
        labels = [{k: row[k] for k in (*list(row)[:3], "context_relevance_label")} for row in rows[:12]]
        file = write_jsonl(tmp_path / "labels.jsonl", labels)
        trained.labels.import_files(file, system=system, annotator="ann", random_sample=True)

    folder = trained.training.trained().folder
    label(table(10, 50), "new")
    assert trained.report("context_relevance").systems[0].basis == "calibrated" and not notes()
    label(table(10), "old")
    shutil.rmtree(folder)
    (note,) = notes()
    assert "context_relevance rests on 12 labels" in note


def test_the_starting_weights_win_if_training_only_hurts(trained, base):
    before = load_judge(str(trained.training.trained().folder)).signature
    opposite = [row | {"context_relevance_label": 1 - row["context_relevance_label"]} for row in table(4, 18)]
    result = trained.training.fit(table(), base=base, held_out=opposite, **QUICK | {"epochs": 9})
    (judge,) = result.judges
    assert judge.best_step == 0 and judge.sizes.left_out == 4
    assert sum(bool(loss.held_out) for loss in judge.losses) == 4
    assert "must not also calibrate" in result.notes[0] and "starting weights" in result.notes[-1]
    start = network.build(find_checkpoint(base), "context_relevance", True).state_dict()
    kept = CriterionModel(find_checkpoint(str(judge.folder)))._load().state_dict()
    assert all(kept[name].equal(values) for name, values in start.items())
    assert load_judge(str(result.folder)).signature != before


@pytest.mark.parametrize("labels", [("LABEL_0",), ("entailment", "not_entailment")])
def test_a_head_keeps_its_log_odds(tmp_path, labels):
    import torch

    model = CriterionModel(find_checkpoint(str(save_classifier(tmp_path, labels))))
    inputs = {name: torch.tensor([ids]) for name, ids in model.encode(("abc", "de")).items()}
    no, yes = network.build(model.checkpoint, "context_relevance", False).eval()(**inputs).logits[0].tolist()
    assert yes - no == pytest.approx(model.read([("abc", "de")])[0].support, abs=1e-4)


def test_a_cancelled_run_publishes_nothing_and_resumes_to_the_same_weights(unbroken, project, base):
    options = QUICK | {"criteria": None, "base": base}
    left = project.training.fit(table(), **options, **stop_at(3)).unfinished
    assert not left.running and [loss.step for loss in left.losses] == [0, 1, 2, 3]
    halfway = project.training.fit(table(), **options, **stop_at(1, "answer_relevance"))
    assert halfway.judges == () and halfway.unfinished.done == CRITERIA[:2]
    seen = []
    result = project.training.resume_fit(on_loss=lambda _: seen.append(project.training.trained().unfinished))
    assert seen[0].running and seen[0].losses[-1].step == 2
    assert tuple(judge.criterion for judge in result.judges) == CRITERIA
    assert weights(project) == weights(unbroken[0])
    with pytest.raises(InputError, match="no unfinished training"):
        project.training.resume_fit()


def test_other_settings_drop_a_stopped_run_only_when_asked(project, base):
    project.training.fit(table(), base=base, **QUICK, **stop_at(3))
    with pytest.raises(InputError, match="--overwrite"):
        project.training.fit(table(), base=base, seed=1, **QUICK)
    assert project.training.trained().unfinished.losses[-1].step == 3
    (judge,) = project.training.fit(table(), base=base, seed=1, overwrite=True, **QUICK).judges
    assert judge.settings.seed == 1


def test_training_again_says_so_first_and_keeps_the_judge_that_it_replaces(trained, base):
    previous, said = trained.path / "training/previous/context_relevance/model.safetensors", []
    for seed in (1, 2):
        before = weights(trained)
        trained.training.fit(table(), base=base, seed=seed, announce=said.append, **QUICK | {"epochs": 1})
        assert previous.read_bytes() == before != weights(trained)
    assert ["deleted" in note for note in said] == [False, True] and "training/previous" in said[0]


def test_a_second_run_is_refused_while_one_is_going_on(project, base, monkeypatch):
    monkeypatch.setattr("ragjury.training.fine_tune.files._LOCK_WAIT", 0)
    with pytest.raises(StoreError, match="already being trained"):
        project.training.fit(table(), base=base, on_loss=lambda _: project.training.resume_fit(), **QUICK)


@pytest.mark.parametrize(("size", "file"), [(2_000, "examples.json"), (20_000, "context_relevance")])
def test_a_full_disk_leaves_the_previous_judge(trained, base, size, file):
    resource = pytest.importorskip("resource")
    before, limits = weights(trained), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(StoreError, match=f"Cannot write .*{file}: File too large"):
            trained.training.fit(table(), base=base, seed=1, **QUICK)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert weights(trained) == before and not list(trained.path.rglob(".draft-*"))


def test_what_a_kill_leaves_resumes_to_the_same_weights(trained, base, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "SAVE_EVERY", 0)
    before, killed = weights(trained), Project(tmp_path / "killed")

    def on_loss(loss):
        if loss.step == 2:
            monkeypatch.setattr(run.Trainer, "save", lambda self, file: shutil.copy(checkpoint, file))
        if loss.step == 6:
            shutil.copytree(trained.path, killed.path)

    checkpoint = trained.path / "training/run/context_relevance.safetensors"
    trained.training.fit(table(), base=base, seed=1, on_loss=on_loss, **QUICK)
    run_left = killed.training.trained().unfinished
    assert weights(killed) == before and not run_left.running and run_left.losses[-1].step == 6
    monkeypatch.setattr(run, "SAVE_EVERY", 30)
    seen = []
    (judge,) = killed.training.resume_fit(on_loss=seen.append).judges
    assert seen[0].step <= 3 and [loss.step for loss in judge.losses] == list(range(9))
    assert before != weights(killed) == weights(trained)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (table()[::2], {}, "All 20 examples of context_relevance are labelled yes"),
        (table(4), {}, "too few examples of context_relevance: 4 of yes and 4 of no"),
        ([row | {"document_index": row["document_index"] % 2} for row in table()], {}, "from 2 documents"),
        ([{"Query": "q", "Document": "d"}], {}, "No example has a label"),
        (table(), {"held_out": table(1, 50)}, "fewer than 2 labels each"),
        (table(), {"held_out": table()}, "held-out file's documents are left out"),
        (table(), {"criteria": "fluency"}, '"fluency" is not a criterion'),
        (table(), {"epochs": 0}, "number of epochs"),
        (table(), {"learning_rate": float("nan")}, "learning rate"),
        (None, {}, "no synthetic examples"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(trained, base, rows, options, message):
    before = trained.training.trained()
    with pytest.raises(InputError, match=message):
        trained.training.fit(rows, base=base, **QUICK | options)
    assert trained.training.trained() == before


def test_newer_files_are_refused_and_damaged_ones_are_named(trained):
    folder = trained.training.trained().judges[0].folder
    for name in ("config.json", "training.json"):
        (folder / name).write_text((folder / name).read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(ModelError, match="newer ragjury"):
        load_judge(str(folder))
    with pytest.raises(StoreError, match="newer ragjury"):
        trained.training.trained()
    (folder / "training.json").write_text("{")
    assert "cannot be read" in trained.training.trained().notes[0]


@pytest.mark.parametrize("block", [4, 200])
def test_no_document_is_on_both_sides_however_negatives_tie_them(block):
    triples = []
    for n in range(200):
        other = n - n % block + (n + 1) % block
        triples += [Triple(f"q {n}", f"p {m}", labels={"context_relevance": m == n}) for m in (n, other)]
    made = split.by_document(split.rows_of(triples), "context_relevance", 0)
    training, held_out = (
        {text[2:] for triple in side for text in (triple.query, triple.passage)}
        for side in (made.training, made.held_out)
    )
    assert not training & held_out and 42 <= len(made.held_out) <= 78
    assert (made.left_out == 0) == (block == 4)


def test_a_gpu_gets_the_papers_settings(monkeypatch, base):
    monkeypatch.setattr(settings, "choose_device", lambda: "cuda")
    named = []
    monkeypatch.setattr(settings, "find_checkpoint", lambda name: named.append(name) or find_checkpoint(base))
    _, own = settings.settle("answer_relevance", settings.TrainOptions())
    assert named == ["microsoft/deberta-v3-large"]
    assert (own.learning_rate, own.batch, own.evaluations, own.patience) == (5e-6, 32, 1, 3)


@pytest.mark.model
def test_a_real_model_is_trained_and_scores_from_the_command_line(tmp_path):
    lands = ["Peru", "Mali", "Cuba", "Iran", "Laos", "Chad", "Oman", "Fiji", "Togo", "Iraq", "Italy", "Kenya"]
    rows = [
        {"Query": f"What grows in {land}?", "Document": text, "Context_Relevance_Label": label}
        for land in lands
        for text, label in ((f"Farmers in {land} grow rice.", 1), (f"{land} has a flag.", 0))
    ]
    answers = [
        {"query": "What grows in Chile?", "answer": "Grapes.", "sources": [{"id": "a", "text": text}]}
        | {"system": system}
        for system, text in (("good", "Farmers in Chile grow grapes."), ("bad", "Spain has a king."))
    ]

    def ragjury(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--project", str(tmp_path / "p"), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout), result.stderr

    made, shown = ragjury("train", "judges", write_jsonl(tmp_path / "rows.jsonl", rows), "--batch", 8)
    (judge,) = made["judges"]
    assert judge["after"]["loss"] < judge["before"]["loss"] and "held-out loss" in shown
    assert ragjury("train", "judges", "--status")[0]["judges"] == made["judges"]
    file = write_jsonl(tmp_path / "answers.jsonl", answers)
    scores, _ = ragjury("score", file, "--metrics", "context_relevance", "--judge", made["folder"])
    assert {row["system"]: round(row["value"]) for row in scores["systems"]} == {"good": 1, "bad": 0}
    assert "trained-1" in scores["systems"][0]["signature"]
