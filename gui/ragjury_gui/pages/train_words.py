"""What training says, with the page's controls in place of flags, and no temporary folder."""

import re

from ragjury.records import CRITERIA
from ragjury_gui.pages.jobs import Voice

_CONTROLS = {
    " or bring some with `ragjury labels import`": " or import some there",
    ", bring some with `ragjury labels import`,": ", import some there,",
    "name a labelled file": "add a labelled file",
    "Make them with: ragjury train synthesize": 'Make them under "Make examples".',
    "score with --judge": "go to Judges",
    "with --column": 'under "More settings"',
    "--model": "writer",
    "Name an LLM": "Choose an LLM as the writer",
    "--labels": '"Labels for each system"',
    "--seeds": '"Repeats"',
    "--positives": '"Most positives"',
    "--size": '"Rows in each system"',
    "--held-out": '"Stop by these labels"',
    "--criteria": '"Criteria"',
    "--base": '"Base model"',
}
_CRITERION = re.compile(rf"(?<![\w/\\])(?:{'|'.join(CRITERIA)})(?![\w/\\]|\.\w)")
_VOICE = Voice(_CONTROLS, lambda message: _CRITERION.sub(lambda name: name[0].replace("_", " "), message))

plain, plainly, start_errand = _VOICE.plain, _VOICE.plainly, _VOICE.start_errand
