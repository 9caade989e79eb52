"""QA: does retrieval help a model with multiple-choice questions, and where does it not?"""

from typing import Any

from ragjury.qa.question_lists import QuestionKind, RunReply
from ragjury.qa.report import ChoiceReport
from ragjury.records.choices import Question
from ragjury.records.remedies import restated
from ragjury_gui.pages import judges, page_files, qa_runs
from ragjury_gui.pages.page import Page
from ragjury_gui.workspace import Workspace

_PAGE_SIZE = 40
_GROUNDING = "faithfulness"


def qa(
    workspace: Workspace,
    view: str = "",
    run: str = "",
    set: str = "",
    kind: QuestionKind | None = None,
    page: int = 1,
    question: str = "",
) -> dict[str, Any]:
    """`question` is a set and an id, joined by a slash."""
    report = workspace.once("qa", lambda project: project.qa.report())
    name = view if view in ("runs", "questions", "new") else "runs" if report.runs or report.recall else "new"
    own_run = workspace.last_task() in qa_runs.TASKS
    last = judges.last_run(workspace) if own_run else {"spent": None, "notes": []}
    set = set if set in report.sets else ""
    if name == "runs":
        shown = report.to_dict() | {"headline": report.headline(set) if set else report.headline()}
    elif name == "questions":
        shown = _browser(workspace, report, run, set, kind, max(page, 1), question)
    else:
        shown = qa_runs.describe(workspace, report)
    files = page_files.listing(workspace)
    return {"name": name, "set": set, "last_run": own_run, **last, "files": files, "shown": shown}


def remove_run(workspace: Workspace, run: str) -> None:
    workspace.require_idle()
    workspace.project.qa.remove(run)


def _browser(
    workspace: Workspace,
    report: ChoiceReport,
    run: str,
    set: str,
    kind: QuestionKind | None,
    page: int,
    question: str,
) -> dict[str, Any]:
    """With no such run, it is the last that has a baseline. With no kind, it is the first that has any."""
    if not report.setups:
        return {"setups": ()}
    usual = next((facts for facts in reversed(report.setups) if facts.baseline), report.setups[0])
    facts = next((facts for facts in report.setups if facts.run == run), usual)
    options: dict[str, Any] = {"baseline": facts.baseline, "set": set or None}
    counts = workspace.project.qa.questions(facts.run, "right", **options, limit=0).counts
    kind = kind or next((name for name, number in counts.items() if number), "right")
    pages = max(1, -(-counts[kind] // _PAGE_SIZE))
    offset = (min(page, pages) - 1) * _PAGE_SIZE
    listed = workspace.project.qa.questions(
        facts.run, kind, **options, offset=offset, limit=_PAGE_SIZE
    ).questions
    chosen = next((one for one in listed if "/".join(one.key) == question), listed[0] if listed else None)
    runs = [name for name in (facts.run, facts.baseline) if name]
    return {
        "setups": report.setups,
        "sets": report.sets,
        "run": facts.run,
        "kind": kind,
        "counts": counts,
        "page": min(page, pages),
        "pages": pages,
        "questions": [{"set": one.set, "id": one.id, "text": one.text[:200]} for one in listed],
        "question": chosen,
        "replies": [_reply(workspace, name, chosen) for name in runs] if chosen else [],
    }


def _reply(workspace: Workspace, run: str, question: Question) -> dict[str, Any]:
    reply: RunReply = workspace.project.qa.reply(run, *question.key)
    grounding = None
    if reply.query_id and reply.snippets:
        scores = workspace.project.inspect(run, reply.query_id).scores
        grounding = next((score for score in scores if score.metric == _GROUNDING), None)
    return vars(reply) | {"grounding": grounding, "failure": reply.failure and restated(reply.failure)}


PAGE = Page("qa", "QA", (qa, remove_run, *qa_runs.FUNCTIONS, *page_files.FUNCTIONS))
