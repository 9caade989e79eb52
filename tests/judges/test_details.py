import pytest

from ragjury.judges.details import adds_negation, unstated_names
from ragjury.judges.numbers import unstated_numbers
from ragjury.judges.terms import terms


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("It has 10 offices.", "It has ten offices."),
        ("It has twenty-five offices.", "It has 25 offices."),
        ("It has 250 offices.", "It has two hundred and fifty offices."),
        ("It has 2,500 offices.", "It has two thousand five hundred offices."),
        ("It flew on 25 December 2021.", "It flew on December 25th, 2021."),
        ("It flew on Dec. 25, 2021.", "Launch: 2021-12-25."),
        ("It flew on 2021-12-25.", "It flew on 25 December 2021."),
        ("It flew on 25 December 2021.", "Der Start war am 25.12.2021."),
        ("It flew on 25 December 2021.", "它于2021年12月25日发射。"),
        ("它于2021年12月25日发射。", "It flew on 25 December 2021."),
        ("It cost $2,500,000.", "It cost 2.5 million dollars."),
        ("It cost $10 billion.", "It cost $10bn."),
        ("It cost $3.50.", "Der Preis ist 3,5 Dollar."),
        ("It has 12000 seats.", "Le stade a 12 000 places."),
        ("It has 1,243 staff.", "Die Firma hat 1.243 Mitarbeiter."),
        ("It has 30,000 seats.", "它有三万个座位。"),
        ("Der Ausweis kostet 24 Euro.", "Der Ausweis kostet vierundzwanzig Euro."),
        ("It has 25 rooms.", "В доме двадцать пять комнат, он построен в 1900 году."),
        ("More than 1,200 work there.", "It employs 1,243 people."),
        ("About 1,200 work there.", "It employs 1,243 people."),
        ("It earned 8.8 million.", "It earned 8.83 million."),
        ("It earned 2 million.", "It earned between 2 and 3 million."),
        ("It closes at 9 pm.", "It closes at 21:00."),
        ("It closes at 21:00.", "It closes at 9 p.m."),
        ("Backups are kept for 14 days.", "Backups are kept for two weeks."),
        ("The warranty lasts 1 year.", "The warranty lasts a year."),
        ("50% agreed.", "Half agreed."),
        ("It opened in the 1880s.", "It opened in 1889."),
        ("It opened in the 19th century.", "It opened in 1889."),
        ("The war lasted from 1914 to 1918.", "The war (1914–18) was long."),
        ("It is one of the tallest, and may march on.", "It is among the tallest."),
        ("It emits CO2.", "It emits carbon dioxide."),
        ("It is 330 m tall.", "它高３３０米。"),
    ],
)
def test_a_number_in_another_form_is_stated(claim, passage):
    assert unstated_numbers(claim, passage) == []


@pytest.mark.parametrize(
    ("claim", "passage", "missing"),
    [
        ("It opened in 1898.", "It opened in 1889.", "1898"),
        ("It opened in 1890.", "It opened in 1889.", "1890"),
        ("It has eleven offices.", "It has 10 offices.", "eleven"),
        ("It has 25 offices.", "It has twenty offices and five shops.", "25"),
        ("It flew on 26 December 2021.", "It flew on December 25, 2021.", "26"),
        ("It flew on 25 November 2021.", "It flew on December 25, 2021.", "November"),
        ("It cost $2.5 million.", "It cost $2.5 billion.", "2.5 million"),
        ("It cost $2.5 million.", "It cost $25 million.", "2.5 million"),
        ("It is 300 m tall.", "It is 304 m tall.", "300"),
        ("Over 500 firefighters came.", "Over 400 firefighters came.", "500"),
        ("Over 500 firefighters came.", "420 firefighters came.", "500"),
        ("It needs Python 3.12.1.", "It needs Python 3.11.1.", "12"),
        ("The A380 flew.", "The A350 flew.", "380"),
        ("海拔是3676米。", "海拔3776米。", "3676"),
    ],
)
def test_a_different_number_is_not(claim, passage, missing):
    assert unstated_numbers(claim, passage) == [missing]


def test_an_enormous_numeral_is_survived():
    assert unstated_numbers("It is " + "9" * 5000, "It is 7.") == ["9" * 5000]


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
