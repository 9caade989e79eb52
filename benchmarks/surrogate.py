"""How well the surrogate judge places systems that it was not trained on, beside answer length alone.

    python -m benchmarks.surrogate [llmfao] [crowdrag25] [--work DIR] [--queries N] [--nli M] [--reranker M]

The ratings come from all of people's votes. Features are kept in --work, so a second run measures none.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import arena_data
from ragjury import Project
from ragjury.arena.surrogate.results import LanguageSurrogate, LeftOut

REFERENCE = "GPT 4"
LANGUAGE = ["target_language", "english_language"]
_WINNERS = {1.0: "left", 0.0: "right", 0.5: "tie"}
_FOLDS = 6


def llmfao(project: Project, _: argparse.Namespace) -> None:
    """There are no sources. GPT-4's replies are the references, so it is neither learned from nor counted."""
    _fill(project, arena_data.llmfao(), reference=REFERENCE)
    names = [*LANGUAGE, "answer_rougeL", "answer_bleu"]
    project.arena.features(names=names)
    _measure(project, names, [REFERENCE])


def crowdrag25(project: Project, options: argparse.Namespace) -> None:
    """There are sources and citations, but no references and no judgments of relevance."""
    _fill(project, arena_data.crowdrag25())
    names = [*LANGUAGE, "support_entailment", "support_neutral", "reranker_score"]
    table = project.arena.features(
        names=names, queries=options.queries, nli=options.nli, reranker=options.reranker
    )
    if table.problems:
        raise SystemExit("\n".join(table.problems))
    _measure(project, names, [])


def _fill(project: Project, contest: arena_data.Contest, reference: str | None = None) -> None:
    rows = [row | {"language": "en"} for row in contest.answers]
    project.import_files(rows, citation_base=0, reference_system=reference)
    votes = [
        {"left": vote.first, "right": vote.second, "winner": _WINNERS[vote.share], "query_id": vote.query_id}
        for vote in contest.people
        if vote.share is not None
    ]
    project.arena.import_votes(votes, judge=False, language="en", name="people", replace=True)


def _measure(project: Project, names: list[str], apart: list[str]) -> None:
    def train(features: list[str], without: list[str]) -> LanguageSurrogate:
        return project.arena.train_surrogate(features=features, hold_out=[*apart, *without]).languages[0]

    found = train(names, [])
    print(f"  {found.systems} systems, {found.queries} queries; {project.arena.measured().signature}")
    print("  importance:", ", ".join(f"{name} {share:.2f}" for name, share in found.importances.items()))
    print(f"  {'':<24}{'pair out':>9}{'one out':>9}{'R2':>7}{'error':>7}{'in sample':>11}")
    _row("forest", found.left_out, found.in_sample_tau)
    _row("length alone", found.length_baseline)
    both = train([*names, "answer_length"], [])
    _row("forest with length", both.left_out, both.in_sample_tau)

    truth = {row.system: row.actual for row in found.placements if row.actual is not None}
    systems, held = sorted(truth), []
    for fold in range(_FOLDS):
        new = systems[fold::_FOLDS]
        held += [row for row in train(names, new).placements if row.system in new]
    covered = sum(row.low <= truth[row.system] <= row.high for row in held)
    error = np.sqrt(np.mean([(row.rating - truth[row.system]) ** 2 for row in held]))
    print(
        f"  placed as new, in {_FOLDS} folds: error {error:.2f}; {covered} of {len(held)} intervals cover, "
        f"at a median width of {np.median([row.high - row.low for row in held]):.2f}; "
        f"{sum(bool(row.outside) for row in held)} outside the training range"
    )


def _row(title: str, left_out: LeftOut, in_sample: float | None = None) -> None:
    figures = f"{left_out.tau:>9.2f}{left_out.one_out_tau:>9.2f}{left_out.r2:>7.2f}{left_out.error:>7.2f}"
    print(f"  {title:<24}{figures}{'' if in_sample is None else f'{in_sample:>11.2f}'}")


def main() -> None:
    sets = {"llmfao": llmfao, "crowdrag25": crowdrag25}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"of {', '.join(sets)}; by default, both")
    parser.add_argument("--work", type=Path, help="a folder that keeps the projects")
    parser.add_argument("--queries", type=int, default=12, help="of CrowdRAG-25's 65")
    parser.add_argument("--nli", default="cross-encoder/nli-MiniLM2-L6-H768")
    parser.add_argument("--reranker", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(sets):
        parser.error(f"there is no set {min(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets or sets:
            print(name)
            sets[name](Project((options.work or Path(scratch)) / name), options)


if __name__ == "__main__":
    main()
