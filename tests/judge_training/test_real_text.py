"""Training examples from real text: the split, changed details and translations."""

import gzip
import json
from collections import Counter
from dataclasses import replace

import pytest

from judge_training.changed_details import KINDS, Seed, changes
from judge_training.examples import Example
from judge_training.excerpts import excerpt, windows
from judge_training.labelled import SETS, is_held_out, without_markers
from judge_training.swaps import Swap, negation_swaps
from judge_training.translation import translate
from judge_training.translators import is_sound

FACT = "The probe was built by Contoso in 2021 with 14 cameras."
OTHERS = [
    "Its rival came from Fabrikam.",
    "Storms delayed every launch that winter.",
    "Nobody expected rain.",
]
RELATED = ["Engineers praised their quiet cooling pumps.", "Funding arrived through several private donors."]


def write_set(data, name, rows):
    (data / "labelled").mkdir()
    lines = "".join(json.dumps({"lang": "en", "label": 1} | row) + "\n" for row in rows)
    (data / "labelled" / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))


@pytest.fixture(scope="module")
def made():
    example = Example(FACT, (" ".join([FACT, *OTHERS]),), 1.0, "set", "", bearing=(FACT,))
    return list(changes([Seed(replace(example, document=str(i)), RELATED) for i in range(400)]))


@pytest.mark.parametrize(
    ("claim", "plain"),
    [
        ("1. Light the coals (Passage 1).", "Light the coals."),
        ("* It opened in 1889 [1, 2][4].", "It opened in 1889."),
        ("1.5 litres (about a third) remain.", "1.5 litres (about a third) remain."),
    ],
)
def test_markers_and_bullets_are_no_part_of_a_claim(claim, plain):
    assert without_markers(claim) == plain


def test_lead_ins_are_left_out_and_conflicts_are_contradictions(tmp_path):
    types = [["Evident Conflict"], ["Subtle Baseless Info"], []]
    rows = [{"doc_id": "d", "claim": "c", "evidence": ["e"], "types": own} for own in types]
    write_set(tmp_path, "ragtruth_qa", [*rows, rows[0] | {"lead_in": True}])
    assert [example.contradicted for example in SETS["ragtruth_qa"].load(tmp_path)] == [True, False, None]


def test_documents_that_share_a_text_are_on_one_side(tmp_path):
    rows = [{"doc_id": f"d{i}", "claim": f"c{i}", "evidence": [f"e{i // 2}"]} for i in range(2000)]
    write_set(tmp_path, "factcg_doc", rows)
    sides = [is_held_out(example) for example in SETS["factcg_doc"].load(tmp_path)]
    assert sides[::2] == sides[1::2]
    assert 0.25 < sum(sides) / len(sides) < 0.35


def test_a_changes_label_follows_from_its_evidence(made):
    assert {change.kind for change in made} == set(KINDS)
    for change in made:
        for example in (change.supported, change.unsupported):
            evidence = " ".join(example.evidence).lower()
            is_stated = all(part.rstrip(".") in evidence for part in example.claim.lower().split(", and "))
            assert example.support == is_stated
            assert all(piece.lower() in evidence for piece in example.bearing)
        assert change.unsupported.contradicted == (change.kind not in ("addition", "removal"))


def test_neither_the_claim_nor_the_evidence_alone_gives_the_label_away(made):
    examples = [example for change in made for example in (change.supported, change.unsupported)]
    for is_unchanged in (lambda e: e.claim == FACT, lambda e: FACT in " ".join(e.evidence)):
        counts = Counter(example.support for example in examples if is_unchanged(example))
        assert 0.4 < counts[1] / counts.total() < 0.6


@pytest.mark.parametrize(
    ("swap", "text", "changed"),
    [
        (Swap("14", "20"), "14 of 20, not 140, 1.14 or 14,000.", "20 of 14, not 140, 1.14 or 14,000."),
        (Swap("Ann", "Bo"), "Ann met Anna.", "Bo met Anna."),
        (Swap("30", "45"), "人口约30万", "人口约45万"),
    ],
)
def test_a_swap_changes_whole_details_only(swap, text, changed):
    assert swap.apply(text) == changed


@pytest.mark.parametrize(
    ("language", "claim", "denial"),
    [
        ("en", "It is not open.", "It is open."),
        ("de", "Das ist ein Turm.", "Das ist kein Turm."),
        ("fr", "La tour est haute.", "La tour n'est pas haute."),
        ("zh", "北京是首都。", "北京不是首都。"),
    ],
)
def test_negations(language, claim, denial):
    assert [swap.apply(claim) for swap in negation_swaps(claim, language)] == [denial]


def test_long_texts_are_cut_between_sentences():
    text = " ".join([*OTHERS, FACT, *RELATED])
    assert " ".join(windows(text, 100)) == text
    assert max(map(len, windows(text, 100))) <= 100
    assert excerpt("Contoso built a probe.", [text], 80) == (f"{OTHERS[-1]} {FACT}",)


@pytest.mark.parametrize(
    ("translation", "sound"),
    [
        ("Es kostete 1.200,50 Euro im Jahr 2020.", True),
        ("Es kostete 1.200,50 Euro im letzten Jahr.", False),
        ("1.200,50, 2020", False),
    ],
)
def test_a_translation_keeps_its_numbers_and_length(translation, sound):
    assert is_sound("It cost 1,200.50 euros in the year 2020.", translation) == sound


def test_a_translation_names_its_languages_and_may_lose_only_sentences_that_do_not_matter():
    claim = "Contoso built the probe."
    known = {claim: "Behauptung.", FACT: "Tatsache."}
    examples = [Example(claim, (f"{OTHERS[2]} {FACT}",), 1.0, "set", str(i)) for i in range(400)]
    results = [translate(example, "de", known) for example in examples]
    counts = Counter((e.claim, e.language, e.evidence, e.evidence_language) for e in results)
    assert 320 < counts.pop(("Behauptung.", "de", ("Tatsache.",), "")) < 360
    assert set(counts) == {
        (claim, "en", ("Tatsache.",), "de"),
        ("Behauptung.", "de", examples[0].evidence, "en"),
    }
    kept = filter(None, (translate(e, "de", {claim: "Behauptung.", OTHERS[2]: "Regen."}) for e in examples))
    assert {example.evidence for example in kept} == {examples[0].evidence}
