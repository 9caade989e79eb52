"""What the stored runs show, and taking them out of the project."""

import json

from ragjury.formats.output_files import Output
from ragjury.qa import run_import
from ragjury.qa.question_lists import Kind, QuestionPage, RunReply, question_page, run_reply
from ragjury.qa.report import ChoiceReport, choice_report
from ragjury.records import InputError
from ragjury.records.choices import Attempt
from ragjury.scoring.project_folder import PathLike, ProjectFolder
from ragjury.store import qa_questions as questions
from ragjury.store import qa_replies


class Reading:
    def __init__(self, folder: ProjectFolder) -> None:
        self._folder = folder

    def report(self, baseline: str | None = None) -> ChoiceReport:
        """The runs' accuracies, each beside `baseline` or else its model's chain of thought."""
        with self._folder.database.read() as transaction:
            return choice_report(transaction, baseline)

    def questions(
        self,
        run: str,
        kind: Kind,
        *,
        baseline: str | None = None,
        set: str | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> QuestionPage:
        """The questions that a run got "right" or "wrong", left "unparsed" or "failed" on.

        Against the run `baseline`, also those that it "fixed", and those that are now "broken".
        """
        with self._folder.database.read() as transaction:
            return question_page(transaction, run, baseline, kind, set, slice(offset, offset + limit))

    def reply(self, run: str, set: str, id: str) -> RunReply:
        """What a run made of one question, with the snippets that it was shown."""
        with self._folder.database.read() as transaction:
            return run_reply(transaction, run, (set, id))

    def export(self, file: PathLike, *, overwrite: bool = False) -> int:
        """Write every run's replies as JSON Lines that `score_choices` reads. Return how many."""
        output, lines = Output(file, "an export of replies", overwrite), []
        with self._folder.database.read() as transaction:
            keys = [key for own in questions.answers(transaction).values() for key in own]
            for run in qa_replies.runs(transaction):
                own = qa_replies.load(transaction, run)
                shown = qa_replies.snippets(
                    transaction, (key for one in own.values() for key in one.snippets)
                )
                for key in (key for key in keys if key in own):
                    row = {"run": run, "set": key[0], "id": key[1]} | _fields(own[key])
                    row["snippets"] = [shown[snippet].id for snippet in own[key].snippets]
                    lines.append(json.dumps(row, ensure_ascii=False) + "\n")
        output.write("".join(lines))
        return len(lines)

    def remove(self, run: str) -> None:
        """Drop a run's replies, and its system's answers."""
        with self._folder.database.write() as transaction:
            if run not in qa_replies.runs(transaction):
                raise InputError(f'{self._folder.path} has no run "{run}".')
            run_import.drop(transaction, run)


def _fields(attempt: Attempt) -> dict[str, object]:
    if attempt.failure is not None:
        return {"reply": None, "error": attempt.failure}
    told: dict[str, object] = {"reply": attempt.reply, "choice": attempt.choice.letter}
    if attempt.second:
        told |= {"reply": attempt.second, "first_reply": attempt.reply}
    return told | {
        "retrieved": attempt.retrieved,
        "gold_position": attempt.gold_position,
        "steps": attempt.steps,
    }
