"""Replies from the rows of a table, such as one file of JSON Lines."""

from ragjury.formats.answers.import_notes import quoted
from ragjury.formats.files import stem
from ragjury.formats.qa.question_rows import IDS, SETS, cells_of, first_text
from ragjury.formats.qa.replies import QuestionFinder, Replies, first_reply
from ragjury.formats.tables.headers import fold
from ragjury.formats.tables.reader import Table, path_of, read_table

# Folded names, the likeliest first.
_REPLIES = (
    *(
        "reply",
        "prediction",
        "response",
        "output",
        "completion",
        "replies",
        "predictions",
        "pred",
        "predicted",
    ),
    *("predictedanswer", "modelanswer", "modeloutput", "modelresponse", "generation", "answerchoice"),
)
# Beside other columns, one of these may well hold the right answer, or the question.
_LAST_RESORT = ("choice", "text", "answer")
_RUNS = ("run", "system", "model")


def table_replies(table: Table, finder: QuestionFinder, notes: list[str]) -> dict[str, Replies]:
    """A row with an `error` and no reply, or a null one, is a failed request.

    A later row may make up for it.
    """
    entries = read_table(table, notes, (*IDS, *SETS, *_REPLIES))
    columns = {fold(key) for entry in entries for key in entry.value}
    others = columns - {*IDS, *SETS, *_RUNS, "error"}
    alone = [name for name in _LAST_RESORT if others == {name}] if others else ["error"]
    column = next((name for name in (*_REPLIES, *alone) if name in columns), None)
    if column is None:
        raise entries[0].error(
            f"no column is clearly the model's. The columns are {quoted(entries[0].value)}. "
            'Call the one with its replies "reply".'
        )
    default = stem(path) if (path := path_of(table)) else "replies"
    runs: dict[str, Replies] = {}
    for entry in entries:
        cells = cells_of(entry)
        if not (id := first_text(cells, IDS) or entry.key):
            raise entry.error(
                f'a reply needs the "id" of its question. The columns are {quoted(entry.value)}.'
            )
        if not (key := finder.find(first_text(cells, SETS) or None, id, entry.place)):
            finder.strays.append(f'"{id}" ({entry.place})')
            continue
        name = first_text(cells, _RUNS) or default
        run = runs.setdefault(name, Replies())
        given = next((cell for key, cell in entry.value.items() if fold(key) == column != "error"), None)
        if given is None or (not given and "error" in cells):
            if key not in run.texts:
                run.failures[key] = str(cells.get("error", "The row has no reply."))
        elif key in run.texts:
            raise entry.error(
                f'the run "{name}" already has a reply to "{id}". Keep one, or name another "run".'
            )
        else:
            reply = first_reply(cells.get(column, given))
            run.texts[key] = str(given) if reply is None else reply
            run.failures.pop(key, None)
    return runs
