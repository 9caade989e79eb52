"""A result's conclusion in words, which the command line and the pages only lay out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Headline:
    """In `title` and `detail`, {0} stands for the first of the `names`, and so on.

    The names are the user's text, kept apart so that a page can isolate them or show them by their titles.
    `kind` tells a front end which next step to offer.
    """

    title: str
    detail: str = ""
    names: tuple[str, ...] = ()
    kind: str = ""

    def lines(self) -> tuple[str, str]:
        """The title as a sentence, and the detail, with the names filled in."""
        return f"{self.title.removesuffix('.')}.".format(*self.names), self.detail.format(*self.names)

    def __str__(self) -> str:
        return " ".join(self.lines()).strip()


def decimal(value: float) -> str:
    return f"{value:z.2f}"


def span(low: float, high: float, signed: bool = False) -> str:
    """An interval. The end of a gap's that stops just short of 0 must not read as 0."""

    def end(value: float, short_of_zero: bool) -> str:
        if signed and short_of_zero and abs(value) < 0.005:
            return f"{max(value, 0.001) if value > 0 else min(value, -0.001):+.3f}"
        return f"{'+' if signed and value >= 0.005 else ''}{decimal(value)}"

    return f"{end(low, low > 0)} to {end(high, high < 0)}"
