"""Every page, in the order of the navigation."""

from dataclasses import replace

from ragjury_gui.pages import annotate, arena, ask, calibrate, data, inspect, judges, qa, results, run, train
from ragjury_gui.pages.page import Page

# These start scoring, and so may have to show an LLM's estimate.
_DATA, _RUN, _ANNOTATE = (
    replace(page, functions=(*page.functions, *judges.FOR_DATA))
    for page in (data.PAGE, run.PAGE, annotate.PAGE)
)
# The stages of the work, each with its pages and what those are for.
STAGES = {
    "Get answers": {_DATA: "Import files and score them", _RUN: "Collect answers from a live system"},
    "Read the scores": {results.PAGE: "Which system is best?", inspect.PAGE: "Why did an answer score so?"},
    "Correct the judge": {
        _ANNOTATE: "Label a random sample",
        calibrate.PAGE: "How far can the judge be trusted?",
        judges.PAGE: "Which judge agrees best with your labels?",
        train.PAGE: "Make a judge from your labels or documents",
    },
    "Compare side by side": {arena.PAGE: "Rank systems by votes", ask.PAGE: "Put your own question to two"},
    "Run a benchmark": {qa.PAGE: "Multiple-choice sets, with and without retrieval"},
}
PAGES = tuple(page for pages in STAGES.values() for page in pages)

__all__ = ["PAGES", "STAGES", "Page"]
