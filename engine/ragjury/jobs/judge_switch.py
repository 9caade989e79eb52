"""When a project's results move to another model."""

from ragjury.store import Transaction, checks


def takes_over(*, works: bool, failed: bool, at_stake: bool) -> bool:
    """A model takes over once it has given a result, so one that cannot work hides nothing.

    One that has only failed takes over where no earlier results are at stake, so that its failures show.
    """
    return works or (failed and not at_stake)


def adopt_judge(transaction: Transaction, setting: str, signature: str, failed: bool = False) -> None:
    """Name the judge in the setting, if its stored verdicts show that it takes over."""
    earlier = transaction.setting(setting) or ""
    if earlier != signature:
        works, at_stake = (checks.count_answered(transaction, rater) > 0 for rater in (signature, earlier))
        if takes_over(works=works, failed=failed, at_stake=at_stake):
            transaction.set_setting(setting, signature)
