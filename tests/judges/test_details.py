import pytest

from ragjury.judges.details import adds_negation, unstated_names
from ragjury.judges.terms import terms


@pytest.mark.parametrize(
    ("claim", "evidence", "missing"),
    [
        ("It was led by Anna Berger.", "Berger led it.", []),
        ("It was built in Zurich.", "It was built in Zürich.", []),
        ("The JWST is in orbit.", "The James Webb Space Telescope is in orbit.", []),
        ("The European Space Agency helped.", "ESA helped.", []),
        ("It is in the United States.", "It is in the U.S. now.", []),
        ("Firefighters came in May.", "Crews came in May.", []),
        ("Der Ausweis ist billig.", "Die Karte ist billig.", []),
        ("It was bought by Fabrikam.", "It was bought by Contoso.", ["Fabrikam"]),
        ("Mark Carney won in Ottawa.", "Justin Trudeau won in Ottawa.", ["Mark Carney"]),
    ],
)
def test_names_that_the_evidence_lacks(claim, evidence, missing):
    assert unstated_names(claim, evidence, frozenset(terms(evidence))) == missing


def test_the_first_word_is_a_name_only_on_request():
    claim, evidence = "Fabrikam bought it.", "Contoso bought it."
    present = frozenset(terms(evidence))
    assert unstated_names(claim, evidence, present) == []
    assert unstated_names(claim, evidence, present, opening=True) == ["Fabrikam"]


@pytest.mark.parametrize(
    ("claim", "passage", "expected"),
    [
        ("It didn't open.", "It opened.", True),
        ("Es ist nicht offen.", "Es ist offen.", True),
        ("It did not open.", "It never opened.", False),
        ("It is not only tall.", "It is tall and old.", False),
        ("It opened.", "It opened.", False),
    ],
)
def test_added_negation(claim, passage, expected):
    assert adds_negation(claim, passage) is expected
