"""How judges answer ARES's criteria."""

from pathlib import Path

import pytest

from ragjury import InputError
from ragjury.judges import load_judge
from ragjury.judges.classifier import ClassifierJudge
from ragjury.judges.compound import resolve
from ragjury.judges.faithfulness import all_hold
from ragjury.judges.llm.few_shot import shown as shown_examples
from ragjury.media import frames_and_ocr
from ragjury.records import CRITERIA, Source, Triple, Verdict
from ragjury.records.criteria import criterion_check
from tests.judges.recordings import SeeingJudge, said, shown, source
from tests.judges.scripted import QuotingClassifier, TopicEmbedder
from tests.servers import serve  # noqa: F401

CONTEXT, FAITHFUL, RELEVANT = CRITERIA
ROW = {"query": "Is the door red?", "answer": "The door is red.", "sources": ["The door is red."]}
EXAMPLE = {
    "Query": "Who rang?",
    "Document": "Zoe rang.",
    "Answer": "Zoe",
    "Context_Relevance_Label": "[[Yes]]",
}


def whole(answer, *passages):
    return criterion_check(FAITHFUL, "What is there?", answer, [Source.from_text("", p) for p in passages])


def test_length_alone_does_not_make_an_answer_unfaithful():
    assert all_hold([0.7]) == pytest.approx(0.7)
    assert all_hold([0.9] * 40) > 0.5 > all_hold([0.9, 0.9, 0.02])
    assert all_hold([0.9] * 9 + [0.1]) < all_hold([0.9] * 10)


def test_an_unfaithful_answer_names_its_weakest_claim():
    judge = ClassifierJudge(QuotingClassifier(), TopicEmbedder())
    answer = "The door is red. The roof is flat."
    yes, no = judge.judge(
        [whole(answer, "The door is red.", "The roof is flat."), whole(answer, answer[:16])]
    )
    assert yes.supported and {s.text for s in yes.segments} == {"The door is red.", "The roof is flat."}
    assert no.supported is False and "1 of 2. Least supported: “The roof is flat.”" in no.detail


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({"door": 0.9, "roof": 0.9}, ("ok", True)),
        ({"door": 0.9, "roof": None}, ("failed", None)),
        ({"door": None, "roof": 0.01}, ("ok", False)),
    ],
)
def test_sources_add_up_and_a_failure_is_no_verdict(chances, expected):
    def answer(parts):
        found = {part.id: chances[part.claim.split()[1]] for part in parts if part.rule == "together"}
        return [Verdict(id, "ok", p > 0.5, p) if p else Verdict(id, "failed") for id, p in found.items()]

    (verdict,) = resolve([whole("The door is red. The roof is flat.", "a", "b")], answer)
    assert (verdict.status, verdict.supported) == expected


def test_media_are_heard_as_a_whole_and_then_seen_claim_by_claim(monkeypatch):
    monkeypatch.setattr(frames_and_ocr, "frame_file", lambda media, segment: Path(segment.text))
    clip = source(said(1, 2, "The dog barks."), shown(3, 4, "the cat is black"))
    answers = ("The dog barks.", "The dog barks. The cat is black.", "The dog barks. The cat is white.")
    checks = [criterion_check(FAITHFUL, "Who?", answer, [clip]) for answer in answers]
    checks.append(criterion_check(CONTEXT, "Which dog barks?", "", [clip]))
    verdicts = SeeingJudge().judge_any_evidence(checks)
    assert [v.modalities for v in verdicts] == [("speech",), ("speech", "frame"), (), ("speech",)]
    assert (verdicts[0].segments[0].start, verdicts[2].supported) == (1, False)


def test_examples_are_balanced_and_never_cut():
    examples = [Triple(f"Q{n}?", "Text.", labels={CONTEXT: n < 20}) for n in range(22)]
    lines = shown_examples(
        CONTEXT, [Triple("Long?", "word " * 2000, labels={CONTEXT: True}), *examples], 3000
    )
    assert ['"unsupported"' in line for line in lines] == [False, True, False, True, *[False] * 4]
    assert not any("Long?" in line for line in lines)


def test_an_llm_is_shown_the_examples_that_the_project_remembers(project, load, serve):  # noqa: F811
    server = serve()
    metrics = ["faithfulness", CONTEXT, RELEVANT]

    def run(**options):
        del server.calls[:]
        report = project.score(metrics, judge=server.spec, **options)
        return report.systems[0].signature, [call.text("system") for call in server.calls]

    load(ROW)
    plain, prompts = run()
    assert sorted("The museum opens" in prompt for prompt in prompts) == [False, True, True]
    taught, prompts = run(examples=[EXAMPLE])
    # The claim keeps its verdict, and a criterion that the file does not label keeps our examples.
    assert sorted(("Zoe rang." in p, "The museum opens" in p) for p in prompts) == [
        (False, True),
        (True, False),
    ]
    assert "|examples:" in taught and run() == (taught, [])
    with pytest.raises(InputError, match="no example has a label"):
        run(examples=[EXAMPLE | {"Context_Relevance_Label": ""}])
    assert run() == (taught, [])
    assert run(examples="default") == (plain, [])


@pytest.mark.model
def test_the_real_models_tell_an_answer_from_a_near_miss():
    judge = load_judge()
    query = "Who designed the Orsa bridge?"
    passage = "The Orsa bridge opened in 1932. It was designed by Ida Marsh. Tolls were lifted in 1970."
    cases = {
        (CONTEXT, query, passage, ""): True,
        (CONTEXT, query, "The Lenn tunnel runs under the river, and is closed to bicycles.", ""): False,
        (CONTEXT, "Wer hat die Orsa-Brücke entworfen?", passage, ""): True,
        (RELEVANT, query, passage, "Ida Marsh"): True,
        (
            RELEVANT,
            query,
            passage,
            "Tolls were lifted in 1970, after a long campaign by local drivers.",
        ): False,
        (RELEVANT, query, passage, "Yes."): False,
        (RELEVANT, "Is the Orsa bridge old?", passage, "Yes."): True,
        (RELEVANT, query, passage, "I don't know."): False,
    }
    verdicts = judge.judge([Triple(*triple).check(criterion) for criterion, *triple in cases])
    assert dict(zip(cases, (verdict.supported for verdict in verdicts), strict=True)) == cases
