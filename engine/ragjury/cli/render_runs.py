"""A try, a run and a history on the terminal."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from ragjury.cli.console import console, plain, print_json, say
from ragjury.cli.layout import span, table
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.live.collection_run import CollectedRun, Trial
    from ragjury.live.question_drafts import DraftQuestion
    from ragjury.live.run_history import History
    from ragjury.live.run_summary import RunSummary

_LAST_RUNS = 5


def _trial_json(trial: "Trial") -> dict[str, Any]:
    answer = trial.answer
    sources = answer.sources and [{"id": s.id, "text": s.text, "problem": s.problem} for s in answer.sources]
    told = {key: value for key, value in vars(trial).items() if key != "answer"}
    return {
        "query": answer.query,
        "answer": answer.text,
        "sources": sources,
        "citations": answer.citations,
    } | told


def show_trial(trial: "Trial", as_json: bool) -> None:
    if as_json:
        return print_json(_trial_json(trial))
    answer, at = trial.answer, {name: f', at "{path}"' for name, path in trial.paths.items() if path != "@"}
    say(f"Question: {answer.query}")
    say(f"Answer{at.get('answer', '')}:", "bold")
    say(answer.text)
    if answer.sources is not None:
        say(f"{count(len(answer.sources), 'source')}{at.get('sources', '')}:", "bold")
    for number, source in enumerate(answer.sources or (), 1):
        content = source.problem or shorten(source.text, 100) or (source.media.kind if source.media else "")
        say(f"  [{number}] {source.id}{' (cited)' * (source.id in answer.citations)}: {content}")
    say(f"It took {trial.seconds:.2f} s{_tokens(trial)}. Nothing was stored.")
    for note in trial.notes:
        say(f"Note: {note}", "yellow")


def show_drafts(file: Path, drafted: Sequence["DraftQuestion"], as_json: bool) -> None:
    if as_json:
        return print_json({"file": str(file), "questions": list(map(vars, drafted))})
    rows = table("Question", "Reference", "Document")
    for one in drafted:
        rows.add_row(*map(plain, (one.question, one.reference, one.origin)))
    console().print(rows)
    say(f"A model wrote these {count(len(drafted), 'question')} and their references. Some will be wrong.")
    say(f"Review {shlex.quote(str(file))}, then run this again with that file as QUESTIONS.", "bold")


def show_collected(result: "CollectedRun", project: Path) -> None:
    run = result.run
    resumed = f" It had {result.before:,} already." if result.before else ""
    say(f"{run.system} has answered {run.answered:,} of {count(run.questions, 'question')}.{resumed}", "bold")
    if run.answered:
        say(f"Median {run.median_seconds:.2f} s, 95% within {run.p95_seconds:.2f} s{_tokens(run)}.")
    for failures in run.failures:
        say(failures.message, "yellow")
    for note in result.notes:
        say(f"Note: {note}", "yellow")
    if run.answered < run.questions:
        say("Questions without an answer are not scored. For an unchanged system, --resume asks them.")
    if run.answered:
        say(f"Next: ragjury score --project {shlex.quote(str(project))}", "dim")


def show_history(history: "History") -> None:
    if change := history.comparison:
        say(f"{change.headline}.", "bold")
        say(" ".join(filter(None, (change.losses, change.detail))))
    runs = table(
        "Run", "Started, UTC", "Answered", "Failed", "Median", "95% within", "Tokens", "Labels", "Note"
    )
    for run in history.runs:
        times = (
            "" if seconds is None else f"{seconds:.2f} s" for seconds in (run.median_seconds, run.p95_seconds)
        )
        tokens = (run.input_tokens or 0) + (run.output_tokens or 0)
        figures = (
            f"{run.answered:,} of {run.questions:,}",
            f"{run.failed:,}",
            *times,
            f"{tokens:,}" if tokens else "",
        )
        runs.add_row(
            plain(run.system),
            run.started[:16].replace("T", " "),
            *figures,
            f"{run.labelled:,}",
            plain(run.note),
        )
    console().print(runs)
    cells = {
        (s.metric, s.system): f"{s.value:.3f} ({span(s.low, s.high)}), {s.basis}"
        + (f", at least: {s.lost:,} lost" if s.value != s.answered_value else "")
        for s in history.scores
    }
    shown = [run.system for run in history.runs[-_LAST_RUNS:]]
    scores = table("Metric", *shown)
    for metric in dict.fromkeys(metric for metric, _ in cells):
        scores.add_row(metric, *(cells.get((metric, system), "") for system in shown))
    if cells:
        console().print(scores)
    say(
        "For what got better and worse: ragjury report --baseline RUN --system RUN"
        if cells
        else "No run is scored yet.",
        "dim",
    )


def _tokens(counted: "Trial | RunSummary") -> str:
    told = ((counted.input_tokens, "tokens in"), (counted.output_tokens, "tokens out"))
    return "".join(f", {number:,} {what}" for number, what in told if number is not None)
