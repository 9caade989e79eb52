"""Builds each answer's terms for the metrics that it allows and has none for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ragjury.judges import Judge
from ragjury.metrics import Case, Metric, Term, lacking
from ragjury.metrics.bertscore import BERTSCORE
from ragjury.models.token_encoder import Encoder
from ragjury.records import Progress, Watcher
from ragjury.records.batches import ANSWERS, pages
from ragjury.scoring import attribution, bertscore_job, nugget_job
from ragjury.scoring.coverage import citing_systems
from ragjury.scoring.decompositions import GIVEN, load_accounts, unchanged
from ragjury.store import Database, answers, plans
from ragjury.store.plans import Plan


def build_terms(
    database: Database,
    parts: Sequence[Metric],
    judge: Judge | None = None,
    watch: Watcher = lambda _: None,
    only: set[int] | None = None,
    encoder: Encoder | None = None,
) -> None:
    """For every answer, or `only` some. With no judge or encoder, terms that need one are left out."""
    with database.read() as transaction:
        headings = answers.headings(transaction)
        settled = plans.settled(transaction)
        rule = plans.faithfulness_rule(transaction) or "any"
    if encoder:
        settled = {key: by for key, by in settled.items() if key[1] != BERTSCORE.name or by == encoder.name}
    citing = citing_systems(headings)
    todo = {}
    for heading in headings:
        allowed = [part for part in parts if not lacking(part, heading.ingredients, heading.system in citing)]
        unbuilt = [part for part in allowed if (heading.id, part.name) not in settled]
        if unbuilt and (only is None or heading.id in only):
            todo[heading.id] = unbuilt
    done = 0
    for page in pages(list(todo), ANSWERS):
        watch(Progress("Splitting answers into claims", done, len(todo)))
        done += len(page)
        with database.read() as transaction:
            loaded = answers.load(transaction, page)
        accounts = load_accounts(database, list(loaded.values()), watch)
        cases = {id: Case(answer, *pair) for (id, answer), pair in zip(loaded.items(), accounts, strict=True)}
        open_cases = [case for id, case in cases.items() if attribution.must_derive(case, todo[id])]
        found = attribution.derive(database, judge, open_cases, watch)
        asking = {id: case for id, case in cases.items() if any(part.over == "nuggets" for part in todo[id])}
        supplied = nugget_job.supply(database, judge, asking, watch)
        compared = {id: case for id, case in cases.items() if BERTSCORE in todo[id]}
        backbone, values = bertscore_job.measure(database, encoder, compared, watch) if compared else ("", {})
        built = []
        for id, case in cases.items():
            given, maker = supplied.get(id, ((), ""))
            ready = replace(case, nuggets=given, bertscore=values.get(id), faithfulness=rule)
            built += _build(id, ready, todo[id], found, {"nuggets": maker, "text": backbone})
        with database.write() as transaction:
            # The judge may have taken minutes, and meanwhile someone may have edited a claim.
            current = unchanged(transaction, cases)
            sound = [
                pair for pair in built if pair[0].answer in current and (judge or not pair[0].provisional)
            ]
            plans.save(transaction, sound)


def _build(
    id: int, case: Case, parts: list[Metric], found: attribution.Attributions, makers: Mapping[str, str]
) -> list[tuple[Plan, list[Term]]]:
    """`makers` names what made the terms of the metrics that are not over the answer's own claims."""
    attributor, failed = GIVEN, False
    if attribution.must_derive(case, parts):
        case, judges, failed = attribution.attribute(case, found)
        attributor = "derived" + "".join(f" by {judge}" for judge in sorted(judges)[:1])
    built = []
    for part in parts:
        account = case.reference if part.over == "reference" else case.prediction
        terms = part.terms(case)
        attributed = "attribution" in part.needs
        plan = Plan(
            answer=id,
            metric=part.name,
            claims=len(case.prediction.claims),
            decomposer=part.method or makers.get(part.over, account.decomposer),
            attribution=attributor if attributed else "",
            provisional=(failed and attributed) or any(term.reason == "failed" for term in terms),
        )
        built.append((plan, terms))
    return built
