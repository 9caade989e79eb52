"""The test runs that DeepEval saves, such as `.deepeval/.latest_test_run.json`."""

import re
from collections.abc import Iterator
from typing import Any

# An unnamed case is called `test_case_3`, or under pytest `test_rag[golden3]`: its place, and no id.
NUMBERED_NAME = re.compile(r"test_case_\d+$|\[[A-Za-z_]+\d+\]$")
_CASES = ("testCases", "conversationalTestCases")


def run_rows(document: dict[str, Any]) -> list[Any] | None:
    """A row for each test case, and for each reply in a conversation. None for any other document."""
    if document.keys() == {"testRunLink"}:
        raise ValueError(
            "DeepEval uploaded this run, and kept only its link. Give .latest_run_full.json instead."
        )
    run = document.get("testRunData", document)
    if not isinstance(run, dict) or not all(isinstance(run.get(name), list) for name in _CASES):
        return None
    cases, conversations = (run[name] for name in _CASES)
    if not all(isinstance(case, dict) for case in cases + conversations):
        raise ValueError("each of DeepEval's test cases must be a JSON object.")
    # DeepEval leaves out what is null, and a trace is no column to slice by.
    rows = [{"actualOutput": ""} | case | {"trace": None} for case in cases]
    return rows + [row for conversation in conversations for row in _replies(conversation)]


def _replies(conversation: dict[str, Any]) -> Iterator[dict[str, Any]]:
    turns = conversation.get("turns")
    if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
        raise ValueError(f'the conversation "{conversation.get("name")}" needs "turns", a list of objects.')
    said = [{"role": turn.get("role"), "content": turn.get("content")} for turn in turns]
    for number, turn in enumerate(turns):
        if turn.get("role") == "assistant" and number and said[number - 1]["role"] == "user":
            yield {
                "input": said[number - 1]["content"],
                "actualOutput": turn.get("content") or "",
                "retrievalContext": turn.get("retrievalContext"),
                "history": said[: number - 1],
                # Its name may only number it, and change from run to run.
                "group": next(str(one["content"]) for one in said if one["role"] == "user"),
            }
