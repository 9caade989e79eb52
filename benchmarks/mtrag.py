"""IBM's mt-rag-benchmark: three systems' answers to turns of conversations, with people's ratings."""

from pathlib import Path
from statistics import mean
from typing import Any

from judge_training.files import read_json


def answers(data: Path) -> list[dict[str, Any]]:
    """`rated` holds the mean of people's ratings, and the stored scores. A group is a conversation."""
    whole = read_json(data / "mtrag/human_eval.json")
    documents = {document["document_id"]: document["text"] for document in whole["documents"]}
    tasks = {task["task_id"]: task for task in whole["tasks"]}
    rows = []
    for evaluation in whole["evaluations"]:
        task = tasks[evaluation["task_id"]]
        *earlier, last = task["input"]
        rows.append(
            {
                "system": evaluation["model_id"],
                "query_id": task["task_id"],
                "group": task["task_id"].partition("<::>")[0],
                "collection": task["Collection"],
                "query": last["text"],
                "history": [
                    {"role": "user" if turn["speaker"] == "user" else "assistant", "text": turn["text"]}
                    for turn in earlier
                ],
                "answer": evaluation["model_response"],
                "reference": task["targets"][0]["text"],
                "sources": [documents[context["document_id"]] for context in task["contexts"]],
                "rated": {
                    name: mean(float(vote["value"]) for vote in votes.values())
                    for name, votes in evaluation["annotations"].items()
                    if votes
                },
            }
        )
    return rows
