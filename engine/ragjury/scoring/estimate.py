"""The checks that a run would put to a judge. Nothing is asked, and nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace

from ragjury import jobs
from ragjury.judges import Judge, Usage
from ragjury.judges.base import CompoundJudge, in_order
from ragjury.judges.compound import compound_kinds
from ragjury.metrics import Case, Metric, lacking
from ragjury.metrics.ragas import FAITHFULNESS
from ragjury.records import Check, Nugget, Rule, Verdict
from ragjury.records.batches import ANSWERS, CHECKS, pages
from ragjury.scoring import attribution, nugget_job
from ragjury.scoring.claim_carry_over import upcoming
from ragjury.scoring.coverage import citing_systems
from ragjury.scoring.decompositions import accounts_of, drafts
from ragjury.store import Database, answers, checks, plans


class Foresight:
    """Adds up the `checks` that the judge has not answered, and the `usage` that they would take.

    Where the next checks hang on a verdict to come, that verdict is taken to be a yes.
    """

    def __init__(self, database: Database, judge: Judge) -> None:
        self._database, self._judge = database, judge
        self._seen: set[tuple[str, str]] = set()
        self._questioned: set[tuple[str, str]] = set()
        self.checks = 0
        self.usage = Usage()

    def add_stored(self, ids: Sequence[str]) -> None:
        for page in pages(ids, CHECKS):
            with self._database.read() as transaction:
                loaded = checks.load(transaction, page)
            self._ask(self._judge, [loaded[id] for id in page])

    def add_run(self, parts: Sequence[Metric], anew: bool, rule: Rule | None = None) -> None:
        """Texts that have no claims yet are split by the rules, whichever decomposer will do it.

        With a `rule`, faithfulness is built again under it.
        """
        asked = [part for part in parts if part.calibratable]
        kept = {part.name for part in asked if not (anew or (rule and part is FAITHFULNESS))}
        with self._database.read() as transaction:
            headings = answers.headings(transaction)
            settled = {key for key in plans.settled(transaction) if key[1] in kept}
            stored = checks.unjudged(transaction, self._judge.signature, kept)
            rule = rule or plans.faithfulness_rule(transaction) or "any"
        self.add_stored(stored)
        citing = citing_systems(headings)
        todo = {
            heading.id: [
                part
                for part in asked
                if (heading.id, part.name) not in settled
                and not lacking(part, heading.ingredients, heading.system in citing)
            ]
            for heading in headings
        }
        for page in pages([id for id, unbuilt in todo.items() if unbuilt], ANSWERS):
            cases = self._complete(self._cases(page, anew, rule), todo, anew)
            terms = (term for id, case in cases.items() for part in todo[id] for term in part.terms(case))
            self._ask(self._judge, [term.check for term in terms if term.check])

    def _cases(self, ids: Sequence[int], anew: bool, rule: Rule) -> dict[int, Case]:
        with self._database.read() as transaction:
            loaded = answers.load(transaction, ids)
            wanted = drafts(list(loaded.values()))
            known = upcoming(transaction, wanted, anew)
        return {
            id: Case(answer, *accounts_of(answer, known), faithfulness=rule) for id, answer in loaded.items()
        }

    def _complete(self, cases: dict[int, Case], todo: dict[int, list[Metric]], anew: bool) -> dict[int, Case]:
        """Supply what the judge would first derive: the references' sources, and their nuggets."""
        unattributed = {id: case for id, case in cases.items() if attribution.must_derive(case, todo[id])}
        frozen = (
            {} if anew else attribution.derive(self._database, None, [*unattributed.values()], _unwatched)
        )
        questions = [q for case in unattributed.values() for q in attribution.questions(case)]
        found = self._ask(self._judge, [question for question in questions if question.id not in frozen])
        sources = frozen | {verdict.check_id: ("", bool(verdict.supported)) for verdict in found}
        cases = cases | {id: attribution.attribute(case, sources)[0] for id, case in unattributed.items()}
        asking = {id: case for id, case in cases.items() if any(part.over == "nuggets" for part in todo[id])}
        for id, (given, _) in nugget_job.supply(self._database, None, asking, _unwatched).items():
            case = cases[id]
            cases[id] = replace(case, nuggets=case.answer.nuggets or self._nuggets(case, given, anew))
        return cases

    def _nuggets(self, case: Case, given: nugget_job.Nuggets, anew: bool) -> nugget_job.Nuggets:
        claims = [claim.text for claim in case.reference.claims]
        known = [None if anew else nugget for nugget in given]
        wanted = {(case.answer.query, claim) for claim, own in zip(claims, known, strict=True) if not own}
        if self._judge.chat:
            self.usage += jobs.estimate(
                nugget_job.NuggetJob(self._judge.chat, "", sorted(wanted - self._questioned))
            )
            self._questioned |= wanted
        return tuple(own or Nugget("", (claim,)) for claim, own in zip(claims, known, strict=True))

    def _ask(self, judge: Judge, asked: Sequence[Check]) -> list[Verdict]:
        """Count the checks that a model would be asked, and return each one's stored verdict, or a yes."""
        if not asked:
            return []
        distinct = {check.id: check for check in asked}
        with self._database.read() as transaction:
            todo = [distinct[id] for id in checks.unanswered(transaction, judge.signature, list(distinct))]
            found = list(checks.verdicts(transaction, judge.signature, distinct).values())
        kinds = compound_kinds(judge)
        plain = [check for check in todo if check.kind not in kinds]
        if judge.asks:
            found += judge.decide(plain, self._ask)
        else:
            new = [check for check in plain if (judge.signature, check.id) not in self._seen]
            self._seen.update((judge.signature, check.id) for check in new)
            self.checks += len(new)
            self.usage += judge.cost(new)
            found += [Verdict(check.id, "ok", True, 1.0) for check in plain]
        found += CompoundJudge(judge).decide([check for check in todo if check.kind in kinds], self._ask)
        return in_order(asked, found)


def _unwatched(_: object) -> None:
    """Without a judge, nothing takes long."""
