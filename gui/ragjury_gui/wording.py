"""The engine's messages name command-line flags. On a page, they name its controls instead."""

import re

from ragjury import RagjuryError

_CONTROLS = {
    "with --system NAME": 'by filling in "System name"',
    "import it again with --replace": 'import it again on Data, with "Replace" ticked',
    "use --update instead of --replace": 'press "Update only these"',
    "Take this with --update": 'To take this, press "Update only these"',
    "with --update": 'by pressing "Update only these"',
    "name its encoding with --encoding.": "choose another encoding.",
    "with --replace": 'by ticking "Replace"',
    "Use --citation-base 1": 'Set "First source is" to [1]',
    "--references FILE": "a file of references",
    "or --topics FILE": "or a file of topics",
    "with --sources": "by adding its file, or a file of sources",
    "use --sources": "add the file itself",
    "no single match for it in the added files": "none of the added files matches it, or several do",
    " (--random-sample)": "",
    "import the file again with --random-sample": 'import it again with "Random sample" ticked',
    "--random-sample is for": '"Random sample" is for',
    "--sources": "the files themselves",
    "Add --rederive to split them again": 'To split them again, press "Score" on Judges',
    " Add --rederive to split them all again.": "",
    "Name another model, or a folder, with --nli.": 'Name another NLI model under "Measure features".',
    "Name another model, or a folder, with --reranker.": 'Name another reranker under "Measure features".',
    "Run ragjury arena features, or use --published for the values that came with MIRAGE-Bench's outputs.": (
        'Press "Measure features".'
    ),
    "Name one to count it alone.": 'Choose one under "Judge" to count it alone.',
    "add --replace.": 'import the file again with "Replace" ticked.',
    "with --language and --replace": 'with a column "language", and "Replace" ticked',
    "Name one with --judge.": "To learn from one alone, run: ragjury arena surrogate --judge NAME",
    "--hold-out leaves it out": "on the command line, ragjury arena surrogate --hold-out NAME leaves it out",
    "Run: ragjury arena features": 'Press "Measure features".',
    "with ragjury arena judge or ragjury arena import": "from the judge or from files",
    "`ragjury score` reads media": "scoring reads media",
    "Add --faithfulness together to go on, or --faithfulness any to keep": (
        'Press "Score again" on Data to go on, or to keep'
    ),
    "or use --decomposer rules": "or split claims with the built-in rules",
}
_NAME_IT = re.compile(r"name it with --(?:judge|decomposer) .*")


def reword(message: str) -> str:
    for flag, control in _CONTROLS.items():
        message = message.replace(flag, control)
    return _NAME_IT.sub('press "Score" beside the judge on Judges.', message)


def explain(error: Exception) -> str:
    if isinstance(error, RagjuryError):
        return reword(str(error))
    return f"Something went wrong ({type(error).__name__}). The terminal that runs ragjury has the details."
