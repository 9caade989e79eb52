"""What the model is asked. Documents come first, so that prompts with more of them begin alike."""

import re
from collections.abc import Sequence

from ragjury.models.llm.chat import Message
from ragjury.records.choices import Question
from ragjury.records.snippets import Snippet
from ragjury.retrieval.prompt_context import DOCUMENT_RULE, numbered

# Part of every run's signature. Raise it with any change here, so that old and new replies never mix.
VERSION = 1

Step = tuple[str, str]

_EXPERT = Message("system", f"You are an expert in the subject of the question. {DOCUMENT_RULE}")
_CHOOSE = 'Commit to one option. End with a line that has "Answer:" and its letter.'
_QUERY = re.compile(
    r"^[^A-Za-z\n]{0,8}(?:search |follow-up )?query(?: \d+)?[*_ ]{0,4}[:：](.+)", re.IGNORECASE | re.MULTILINE
)
_NO_QUERY = re.compile(
    r"(?:n/?a|none|nothing|no (?:more|further|new)\b.*)?(?: needed| required)?\W*", re.IGNORECASE
)
_QUESTION_LINE = re.compile(r"^[ \t*•\d.)-]{0,8}(\S.{8,}[?？])\W*$", re.MULTILINE)

WHICH = Message("user", "Which one option do you choose? Reply with its letter alone.")


def choose(question: Question, snippets: Sequence[Snippet] = (), steps: Sequence[Step] = ()) -> list[Message]:
    options = "".join(f"{letter}. {text}\n" for letter, text in question.options.items())
    cite = " Cite the documents that you rely on by number, as in [1]." if snippets else ""
    cite = " Keep the numbers in brackets that the findings cite." if steps else cite
    text = f"Question: {question.text}\n\nOptions:\n{options}\nReason step by step.{cite} {_CHOOSE}"
    return [_EXPERT, Message("user", numbered(snippets) + _findings(steps) + text)]


def propose(question: str, steps: Sequence[Step], most: int) -> list[Message]:
    """The options are not shown, so that they cannot reach the retriever by way of a query."""
    text = (
        f"Question: {question}\n\nDo not answer it yet. Say briefly what is still unknown. Then write up to "
        f'{most} new search queries that would settle it, each on a line that begins with "Query:". '
        "Each must make sense alone. Write none if nothing is lacking."
    )
    return [_EXPERT, Message("user", _findings(steps) + text)]


def look_up(query: str, snippets: Sequence[Snippet]) -> list[Message]:
    text = (
        f"Question: {query}\n\nAnswer in a few sentences from the documents, and cite them by number, as in "
        "[1]. If they do not tell, say so."
    )
    return [_EXPERT, Message("user", numbered(snippets) + text)]


def read_queries(reply: str) -> list[str]:
    """A model that does not keep to the form may still have listed its questions."""
    found = (query.strip(" \t\r*\"'“”") for query in _QUERY.findall(reply) or _QUESTION_LINE.findall(reply))
    return list(dict.fromkeys(query for query in found if not _NO_QUERY.fullmatch(query)))


def _findings(steps: Sequence[Step]) -> str:
    told = "".join(f"Query: {query}\nFinding: {' '.join(answer.split())}\n" for query, answer in steps)
    return f"Searches so far:\n{told}\n" if steps else ""
