"""Says what an LLM is about to be sent, and afterwards what it took."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ragjury.cli.console import print_json, say
from ragjury.records.wording import count

if TYPE_CHECKING:
    from ragjury.jobs.usage import RunEstimate, Usage, UsageRecord

_CAUSES_SHOWN = 5


@contextmanager
def shown_receipt() -> Iterator["UsageRecord"]:
    """The count is shown after an error or Ctrl-C too, since those tokens were paid for."""
    from ragjury.jobs.usage import UsageRecord

    receipt = UsageRecord(show_forecast)
    try:
        yield receipt
    finally:
        if receipt.used is not None:
            say(f"Used: {_tokens(receipt.used)}.", stderr=True)


def show_estimate(forecast: "RunEstimate", as_json: bool) -> None:
    """What `--estimate` prints."""
    if as_json:
        print_json({"estimate": forecast.to_dict()})
    else:
        show_forecast(forecast, stderr=False)


def show_forecast(forecast: "RunEstimate", stderr: bool = True) -> None:
    texts = f" and {count(forecast.texts, 'text')} to split" if forecast.texts else ""
    cost = f"about {_tokens(forecast.usage)}" if forecast.usage.requests else "no tokens"
    say(f"Estimate: {count(forecast.checks, 'check')} to judge{texts}; {cost}.", stderr=stderr)
    for note in forecast.notes:
        say(note, stderr=stderr)
    show_endpoints(forecast, stderr)


def foretell_prompts(forecast: "RunEstimate", stderr: bool = True) -> None:
    """For a run that has a model write, where `checks` counts its prompts."""
    usage = forecast.usage
    cost = f"about {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    say(f"Estimate: prompts to send, {forecast.checks:,}; {cost}.", stderr=stderr)
    for note in forecast.notes:
        say(note, "yellow", stderr=stderr)
    show_endpoints(forecast, stderr)


def show_failures(failures: Mapping[str, int]) -> None:
    """`failures` counts them by cause, the commonest first."""
    if failures:
        say(f"Failed, and not scored: {sum(failures.values()):,}. The next run tries them again.", "yellow")
    for cause, number in list(failures.items())[:_CAUSES_SHOWN]:
        say(f"  {number:,}: {cause}", "dim")


def show_endpoints(forecast: "RunEstimate", stderr: bool) -> None:
    for endpoint in forecast.endpoints:
        key = f"the key in {endpoint.variable}" if endpoint.has_key else "no key"
        say(f"Text goes to {endpoint.address}, with {key}.", stderr=stderr)


def spending(receipt: "UsageRecord") -> dict[str, Any]:
    """The keys that a run with an LLM adds to its JSON."""
    if receipt.expected is None or receipt.used is None:
        return {}
    return {
        "estimate": receipt.expected.to_dict(),
        "usage": asdict(receipt.used),
        "excerpted": receipt.excerpted,
    }


def _tokens(usage: "Usage") -> str:
    requests = count(usage.requests, "request")
    return f"{requests}, {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
