"""Every page, in the order of the navigation."""

from dataclasses import replace

from ragjury_gui.pages import annotate, arena, ask, calibrate, data, inspect, judges, qa, results, run, train
from ragjury_gui.pages.page import Page

_DATA = replace(data.PAGE, functions=(*data.PAGE.functions, *judges.FOR_DATA))
PAGES = (
    _DATA,
    *(page.PAGE for page in (run, results, inspect, annotate, calibrate, arena, ask, qa, judges, train)),
)

__all__ = ["PAGES", "Page"]
