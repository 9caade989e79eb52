"""Answers, a judge and steps that the GUI's tests share."""

import threading

from tests.fakes import OverlapJudge

HOSTILE = "<img src=x onerror=window.ran=1> ${6*7} {{x}} ![](http://a.invalid/) C:\\users &amp; </script>"
PATIENCE_S = 60

_SOURCES = [
    {"id": "history", "text": "🗼🗼 Work began early. The tower opened in 1889. Crowds came."},
    {"id": "facts", "text": "The tower is made of iron. The lift holds 50 people."},
]
_QUERIES = {
    "opening": ("When did the tower open?", "The tower opened in 1889. The tower is made of iron."),
    "lift": ("How big is the lift?", "The lift holds 50 people."),
}


def row(system, query_id, answer):
    query, reference = _QUERIES[query_id]
    given = {"query": query, "reference": reference, "sources": _SOURCES}
    return {"system": system, "query_id": query_id, "answer": answer, **given}


TOWER = [
    row("careful", "opening", "The tower opened in 1889 [1]. The tower is made of iron [2]."),
    row("careful", "lift", "The lift holds 50 people [2]."),
    row("sloppy", "opening", "The tower opened in 1889 [1]. The tower is made of wood [7]."),
    row("sloppy", "lift", "I don't know."),
]


def numbered(system, queries, right):
    """A system's answers to `queries` queries, of which the first `right` agree with the reference."""
    return [
        {
            "system": system,
            "query_id": f"q{number:02}",
            "query": f"What colour is door {number:02}?",
            "answer": f"Door {number} is {'red' if number < right else 'blue'}.",
            "reference": f"Door {number} is red.",
        }
        for number in range(queries)
    ]


class HeldJudge(OverlapJudge):
    """Waits before each batch until `allow` or `release` lets it go on."""

    def __init__(self):
        super().__init__()
        self.waiting = threading.Event()
        self._batches = threading.Semaphore(0)

    def allow(self, batches):
        self._batches.release(batches)

    def release(self):
        self.allow(10_000)

    def judge(self, checks):
        self.waiting.set()
        self._batches.acquire()
        return super().judge(checks)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def marks(scope):
    """The symbols that Plotly has drawn for the data, without those of the legend."""
    return scope.get_by_role("figure").locator(".scatterlayer .point")


def go_to(page, title):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=title).click()


def drop_file(page, name, text):
    """A file that is dragged onto the page."""
    make = (
        "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d; }"
    )
    page.dispatch_event("#main", "drop", {"dataTransfer": page.evaluate_handle(make, [name, text])})


def add_files(page, *paths):
    page.locator("input[type=file]").set_input_files(paths)
