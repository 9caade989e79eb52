"""A few questions about made-up rivers, their corpus, and a model that can read but knows nothing."""

import re

from tests.fakes import write_jsonl

RIVERS = {"Arn": "north", "Bex": "south", "Cull": "south", "Dree": "north", "Esk": "south", "Fal": "south"}
OPTIONS = {"A": "north", "B": "south"}


def questions(set="rivers"):
    return [
        {"set": set, "id": name, "question": f"Which way does the river {name} flow?", "options": OPTIONS}
        | {"answer": way, "PMID": [number]}
        for number, (name, way) in enumerate(RIVERS.items())
    ]


def chunks():
    return [
        {"id": f"pubmed_{number}", "title": name, "content": f"The river {name} flows {way}.", "PMID": number}
        for number, (name, way) in enumerate(RIVERS.items())
    ]


def save_corpus(folder):
    return write_jsonl(folder / "atlas" / "chunk" / "part.jsonl", chunks()).parents[1]


def reader(call):
    """It believes the first document alone, and says north without one that names the river."""
    river = re.search(r"Question: .*river (\w+)", call.prompt)[1]
    if told := re.search(
        rf"(?:^\[1\] \".*|^Finding: )The river {river} flows (\w+)", call.prompt, re.MULTILINE
    ):
        return f"The river {river} flows {told[1]} [1].\nAnswer: {'A' if told[1] == 'north' else 'B'}"
    return "Most rivers that I know flow north.\nAnswer: A"
