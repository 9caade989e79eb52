import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.judges.numbers import work_out
from ragjury.records import Segment
from ragjury.text.statements import Statement, TableCell


def prose(*texts):
    return [Statement(text, Segment(f"s{i}", text, 0, len(text))) for i, text in enumerate(texts)]


def table(heading, columns, rows):
    return [
        Statement(
            f"{row}, {column}: {value}.", Segment("t", value, 0, 1), heading, TableCell(0, row, column, value)
        )
        for row, values in rows.items()
        for column, value in zip(columns, values.split("|"), strict=True)
    ]


RESULTS = table(
    "Harlow Tools (USD millions).",
    ["2024", "2023"],
    {
        "Revenue": "500|400",
        "Cost of revenue": "305|250",
        "Net income": "55|36",
        "Inventories": "74|81",
        "Other result": "12|(8)",
        "Assets": "2050|1900",
        "Tax rate": "21.0%|23.5%",
        "Earnings per share": "1.85|1.20",
    },
)
OFFICES = table("", ["Staff", "Floor area (m²)"], {"Leeds": "58|900", "Porto": "23|410", "Oslo": "33|650"})
QUARTERS = table("", ["Q1 2024", "Q2 2024"], {"North": "1200|1500", "South": "2000|1900", "West": "800|950"})
UMSATZ = table("Ergebnis der Firma in Mio. Euro.", ["2023", "2024"], {"Umsatz": "1.200|1.500"})
SHOURU = table("单位：万元", ["2023年", "2024年"], {"营业收入": "8000|12000"})
PLANS = prose(
    "The Solo plan costs $12 a month and includes 5 GB of storage.",
    "The Team plan costs $30 a month and includes 50 GB of storage.",
)
REPORT = prose(
    "Revenue was $400 million in 2023 and $500 million in 2024.",
    "Net income rose to $55 million from $36 million.",
)
RETURNS = prose(
    "Customers can return unopened items within 30 days of delivery for a full refund.",
    "Refunds reach the original card within 5 business days.",
)


@pytest.mark.parametrize(
    ("claim", "evidence", "rewritten"),
    [
        ("Sales were $1.2B.", "Sales were $1,200 million.", "Sales were $1.2B."),
        ("Sales were 1.2 billion.", "销售额为12亿。", "销售额为1.2 billion。"),
        ("Sales were €1,200m.", "Der Umsatz war 1,2 Mrd. Euro.", "Der Umsatz war €1,200m."),
        ("Sales were 2.5 million.", "Sales were 25 lakh.", "Sales were 2.5 million."),
        ("Sales were $3 billion.", "Satış 3 milyar dolar oldu.", "Satış $3 billion oldu."),
        ("It earned 8.8 million.", "It earned 8.83 million.", "It earned 8.8 million."),
        ("It has more than 1,200 staff.", "It has 1,243 staff.", "It has more than 1,200 staff."),
        ("Keep it 14 days.", "Keep it for two weeks.", "Keep it for 14 days."),
        ("It lasts 12 months.", "It lasts a year.", "It lasts 12 months."),
        ("Wait 30 minutes.", "Wait half an hour.", "Wait 30 minutes."),
        (
            "It lasts 24 months.",
            "Гарантия действует в течение двух лет.",
            "Гарантия действует в течение 24 months.",
        ),
        ("保修期为24个月。", "保修期为两年。", "保修期为24个月。"),
        ("It is 6.2 miles.", "It is 10 km.", "It is 6.2 miles."),
        ("It boils at 212°F.", "It boils at 100 °C.", "It boils at 212°F."),
        ("It froze at 14°F.", "It froze at -10°C.", "It froze at 14°F."),
        ("It holds 2048 MB.", "It holds 2 GB.", "It holds 2048 MB."),
        ("Add 0.5 kg.", "Add 500 g.", "Add 0.5 kg."),
        ("Open 5 pm to 10 pm.", "Tuesday: 17:0-22:0.", "Tuesday: 5 pm-10 pm."),
        ("It shuts at 17:30.", "It shuts at 5:30 p.m. daily.", "It shuts at 17:30 daily."),
        ("It shuts at 5 pm.", "Es schließt um 17 Uhr.", "Es schließt um 5 pm."),
        ("It shuts at 17:00.", "下午5点关门。", "17:00关门。"),
        ("Sales rose in FY24.", "Sales rose in fiscal 2024.", "Sales rose in FY24."),
        ("Sales rose in Q2.", "Sales rose in the second quarter.", "Sales rose in the Q2."),
        ("It flew on Dec. 25, 2021.", "Launch: 2021-12-25.", "Launch: Dec. 25, 2021."),
        (
            "It flew on 25 December 2021.",
            "Der Start war am 25.12.2021.",
            "Der Start war am 25 December 2021.",
        ),
        ("它于2021年12月25日发射。", "It flew on 25 December 2021.", "It flew on 2021年12月25日."),
        ("It has 325 rooms.", "فيه ٣٢٥ غرفة.", "فيه 325 غرفة."),
        ("It has 21 rooms.", "इसमें इक्कीस कमरे हैं।", "इसमें 21 कमरे हैं।"),
        ("It has 95 rooms.", "Il a quatre-vingt-quinze chambres.", "Il a 95 chambres."),
        ("Es kostet 24 Euro.", "Es kostet vierundzwanzig Euro.", "Es kostet 24 Euro."),
        ("It has 25 rooms.", "Dom ma dwadzieścia pięć pokoi.", "Dom ma 25 pokoi."),
        ("50% of them agreed.", "Half of them agreed.", "50% of them agreed."),
        ("增长了25%。", "增长了百分之二十五。", "增长了25%。"),
    ],
)
def test_another_spelling_is_rewritten_as_the_claim_has_it(claim, evidence, rewritten):
    statements = prose(evidence)
    working = work_out(claim, statements)
    assert [(step.text, step.statements) for step in working.steps] == [(rewritten, tuple(statements))]
    assert working.unfound == ()


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It has 250 offices.", "It has 250 offices."),
        ("3. Water the plant, as passage 2 says [14].", "Water the two plants within 1 day."),
        ("It is rated 4.5 out of 5.", "It is rated 4.5."),
        ("It sells three fruits.", "It sells apples, pears and plums."),
        ("It is one of the tallest, and may march on.", "It is among the tallest."),
        ("It emits CO2 in its first phase.", "It emits carbon dioxide."),
        ("It opened in the 1880s, in the 19th century.", "It opened in 1889."),
        ("It ended on June 5, 2020.", "In 2020 it ran from June 3 to 5."),
        ("It opens at 9 am.", "It is open from 9 to 5."),
        ("Revenue was $500 million.", "Revenue 400 500 (in millions)"),
        ("It needs Python 3.11.", "It needs Python 3.11.1."),
        ("They won 3:1.", "They won by 3 goals to 1."),
        ("The team grew and sold more.", "The team has 40 people and 12 shops."),
    ],
)
def test_what_is_given_or_asserts_no_number_needs_no_step(claim, evidence):
    working = work_out(claim, prose(evidence))
    assert (working.steps, working.unfound, working.wrong) == ((), (), "")


@pytest.mark.parametrize(
    ("claim", "evidence", "unfound"),
    [
        ("It opened in 1890.", prose("It opened in 1889."), "1890"),
        ("It has eleven offices.", prose("It has 10 offices."), "eleven"),
        ("It flew on 25 November 2021.", prose("It flew on December 25, 2021."), "25 November 2021"),
        ("It cost $2.5 million.", prose("It cost $2.5 billion."), "$2.5 million"),
        ("It is 300 m tall.", prose("It is 304 m tall."), "300 m"),
        ("It is 10 miles.", prose("It is 10 km."), "10 miles"),
        ("Over 500 firefighters came.", prose("Over 400 firefighters came."), "500"),
        ("It needs Python 3.12.1.", prose("It needs Python 3.11.1."), "3.12.1"),
        ("The A380 flew.", prose("The A350 flew."), "380"),
        ("海拔是3676米。", prose("海拔3776米。"), "3676米"),
        ("It shuts at 9 pm.", prose("Sunday: 9:0-14:0."), "9 pm"),
        ("Earnings were $1.05 a share.", prose("Earnings were $1.04 a share, or $1.07 adjusted."), "$1.05"),
        ("Revenue in 2024 was $500 billion.", RESULTS, "$500 billion"),
        ("Revenue in 2024 was $500.", RESULTS, "$500"),
        ("Revenue grew 20% from 2023 to 2024.", RESULTS, "20%"),
        ("Net income grew 25% from 2023 to 2024.", RESULTS, "25%"),
        ("Revenue grew 22% from 2023 to 2024.", RESULTS, "22%"),
        ("Revenue growth = (500 - 400) / 500 = 20%", RESULTS, "20%"),
        ("Net income grew by 25%.", REPORT, "25%"),
        ("Team costs 60% more than Solo.", PLANS, "60%"),
        ("Leeds and Oslo have 81 staff.", OFFICES, "81"),
    ],
)
def test_a_wrong_number_is_unfound_and_gets_no_step(claim, evidence, unfound):
    working = work_out(claim, evidence)
    assert working.unfound == (unfound,)
    assert not any(unfound in step.text for step in working.steps)


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ("Revenue in 2024 was $0.5B.", RESULTS, "500 × 1,000,000 = $0.5B"),
        ("Assets in 2024 were $2.05 billion.", RESULTS, "2050 × 1,000,000 = $2.05 billion"),
        ("Revenue grew by 25% from 2023 to 2024.", RESULTS, "(500 − 400) / 400 = 25%"),
        ("Cost of revenue grew by 22% in 2024.", RESULTS, "(305 − 250) / 250 = 22%"),
        ("Inventories fell 8.6%.", RESULTS, "(74 − 81) / 81 ≈ −8.6%"),
        ("Revenue was 20% lower in 2023 than in 2024.", RESULTS, "(400 − 500) / 500 = −20%"),
        ("Revenue rose by $100 million.", RESULTS, "500 − 400 = $100 million"),
        ("The other result improved by $20 million.", RESULTS, "12 − (−8) = $20 million"),
        ("Revenue in both years came to $900 million.", RESULTS, "500 + 400 = $900 million"),
        ("Net income was 11% of revenue in 2024.", RESULTS, "55 / 500 = 11%"),
        ("Cost of revenue was 61% of revenue in 2024.", RESULTS, "305 / 500 = 61%"),
        ("The tax rate fell 250 basis points.", RESULTS, "21.0% − 23.5% = −250 basis points"),
        ("The offices have 114 staff.", OFFICES, "58 + 23 + 33 = 114"),
        ("They average 38 staff.", OFFICES, "(58 + 23 + 33) / 3 = 38"),
        ("Leeds has 51% of all staff.", OFFICES, "58 / (58 + 23 + 33) ≈ 51%"),
        ("Leeds has 25 more staff than Oslo.", OFFICES, "58 − 33 = 25"),
        ("Der Umsatz stieg um 25 Prozent.", UMSATZ, "(1.500 − 1.200) / 1.200 = 25 Prozent"),
        ("Der Umsatz lag 2024 bei 1,5 Milliarden Euro.", UMSATZ, "1.500 × 1,000,000 = 1,5 Milliarden Euro"),
        ("2024年营业收入为1.2亿元。", SHOURU, "12000 × 10,000 = 1.2亿元"),
        ("营业收入增长了50%。", SHOURU, "(12000 − 8000) / 8000 = 50%"),
        ("Net income rose by 53%.", REPORT, "($55 million − $36 million) / $36 million ≈ 53%"),
        ("Team costs $18 more than Solo.", PLANS, "$30 − $12 = $18"),
        ("Team has ten times the storage of Solo.", PLANS, "50 GB / 5 GB = ten"),
        ("Team costs $360 for 12 months.", PLANS, "12 × $30 = $360"),
        ("Solo comes to $144 a year.", PLANS, "12 × $12 = $144"),
        ("The discount is $16.", prose("The coat costs $80, and the discount is 20%."), "20% × $80 = $16"),
        ("58% of staff do not commute.", prose("42% of staff commute."), "100% − 42% = 58%"),
        (
            "The war lasted four years.",
            prose("The war began in 1914 and ended in 1918."),
            "1918 − 1914 = four years",
        ),
        (
            "She died aged 66.",
            prose("She was born on 7 November 1867 and died on 4 July 1934."),
            "4 July 1934 − 7 November 1867 = 66 years",
        ),
        (
            "The trial took 17 days.",
            prose("The trial began on March 3.", "The trial ended on March 20."),
            "March 20 − March 3 = 17 days",
        ),
        ("It is open for 8 hours.", prose("It is open from 9:00 to 17:00."), "17:00 − 9:00 = 8 hours"),
        (
            "The lease ends in 2026.",
            prose("The lease began in 2021 and runs for five years."),
            "2021 + five years = 2026",
        ),
        ("Gross profit in 2024 was $195 million.", RESULTS, "500 − 305 = $195 million"),
        ("North sold 300 more in Q2.", QUARTERS, "1500 − 1200 = 300"),
        ("South fell 5% in the second quarter.", QUARTERS, "(1900 − 2000) / 2000 = −5%"),
        ("North and West sold 2000 in Q1.", QUARTERS, "1200 + 800 = 2000"),
        (
            "80 patients were ill.",
            prose("Of the patients, 50 had nausea and 30 had headaches."),
            "50 + 30 = 80",
        ),
        (
            "It is due by April 2, 2024.",
            prose("It was sent on March 3, 2024, and is due in 30 days."),
            "March 3, 2024 + 30 days = April 2, 2024",
        ),
        (
            "Die Stadt wuchs um 25 %.",
            prose("It had 12,000 people in 2010 and 15,000 in 2020."),
            "(15,000 − 12,000) / 12,000 = 25 %",
        ),
    ],
)
def test_a_number_that_follows_by_one_step(claim, evidence, reason):
    working = work_out(claim, evidence)
    assert [step.reason for step in working.steps][:1] == [reason]
    assert working.unfound == ()


@pytest.mark.parametrize("claim", ["Revenue rose by 25%.", "Revenue fell by 25%."])
def test_a_step_names_the_true_direction_and_its_cells(claim):
    (step,) = work_out(claim, RESULTS).steps
    assert step.text == 'From "Revenue, 2023: 400" to "Revenue, 2024: 500" is an increase of 25%.'
    assert step.statements == (RESULTS[1], RESULTS[0])


def test_what_is_per_share_is_not_in_millions():
    assert work_out("Earnings per share were $1.85 in 2024.", RESULTS).unfound == ()


@pytest.mark.parametrize(
    ("claim", "evidence", "query", "reason"),
    [
        ("Revenue fell.", RESULTS, "", "500 > 400"),
        ("Inventories rose in 2024.", RESULTS, "", "74 < 81"),
        ("Revenue declined in 2024.", REPORT, "", "$500 million > $400 million"),
        ("Der Umsatz ist gesunken.", UMSATZ, "", "1.500 > 1.200"),
        ("Porto has more staff than Oslo.", OFFICES, "", "33 > 23"),
        ("Oslo has the most staff.", OFFICES, "", "highest 58, lowest 23"),
        ("Team has more storage than Solo.", PLANS, "", "50 GB > 5 GB"),
        ("Yes, you can return it for a full refund.", RETURNS, "It came 45 days ago.", "45 days > 30 days"),
        ("45 days is past the 30-day return window.", RETURNS, "It came 45 days ago.", "45 days > 30 days"),
        ("You can return it.", RETURNS, "Can I return it after two weeks?", "two weeks < 30 days"),
        ("Three seats of Team cost $90.", PLANS, "What do 3 seats of Team cost?", "3 × $30 = $90"),
    ],
)
def test_comparisons_and_the_numbers_of_the_query(claim, evidence, query, reason):
    working = work_out(claim, evidence, query)
    assert [step.reason for step in working.steps] == [reason]
    assert working.unfound == ()


def test_the_query_alone_gives_no_number():
    assert work_out("The Team plan has 75 seats.", PLANS, "Does Team have 75 seats?").unfound == ("75",)


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        ("Growth = (500 - 400) / 400 = 25%", ""),
        ("($500 million − $400 million) ÷ $400 million × 100 = 100 / 400 x 100 = 25%", ""),
        ("That makes 3 seats × $12/month = $36 a month.", ""),
        ("So 55 / 36 ≈ 1.53 (rounded).", ""),
        ("1 hour + 30 minutes = 90 minutes", ""),
        ("$80 - 20% = $64", ""),
        ("Then x + 2 + 3 = 10.", ""),
        ("Scores of 90-100 = 4 points.", ""),
        ("10 / 0 = 5", ""),
        ("Growth = (500 - 400) / 400 = 30%", "(500 - 400) / 400 is 25%, not 30%."),
        ("Growth = (500 - 400) / 400 = 0.25%", "(500 - 400) / 400 is 25%, not 0.25%."),
        ("In all, 58 + 23 + 33 = 115 staff.", "58 + 23 + 33 is 114, not 115."),
        ("3 × $12 = $38", "3 × $12 is 36, not $38."),
    ],
)
def test_a_written_calculation_is_checked(claim, wrong):
    assert work_out(claim, RESULTS).wrong == wrong


def test_a_true_calculation_of_several_steps_yields_its_result():
    working = work_out("The margin is (500 - 305 - 55) / 500 = 28%.", RESULTS)
    assert working.unfound == ()
    assert working.steps[0].text == "(500 - 305 - 55) / 500 = 28%."


def test_a_wrong_number_seldom_finds_a_step_in_a_large_table():
    rng = random.Random(0)
    names = [f"{a}{b}ton" for a in ("Al", "Be", "Co", "Du", "El", "Fo") for b in "klmnprstvw"]
    rows = {name: "|".join(str(rng.randrange(100, 1000)) for _ in range(5)) for name in names}
    sales = table("", ["2020", "2021", "2022", "2023", "2024"], rows)
    claims = [f"{rng.choice(names)} grew by {rng.randrange(5, 80)}% in 2024." for _ in range(100)]
    assert sum(bool(work_out(claim, sales).steps) for claim in claims) <= 5


PIECES = (
    "0~1~25~500~2024~1e9~999999999999999999999~.~,~:~ ~ ~-~/~(~)~=~+~×~^~%~$~{~}~ million~ days~ years~ km~°F"
    "~ pm~ May ~FY~Q~ to ~ than ~about ~Revenue ~ average ~万~月~年~半~½~٣~İ~twenty"
)
SOUP = st.lists(st.sampled_from(PIECES.split("~")), max_size=14).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SOUP, SOUP, SOUP)
def test_any_text_is_worked_out(claim, evidence, query):
    statements = [*prose(evidence), *table(query, [evidence, "2024"], {"Revenue": f"{query}|{evidence}"})]
    working = work_out(claim, statements, query)
    assert len(working.steps) <= 4
    assert all(number in claim for number in working.unfound)
    assert all(set(step.statements) <= set(statements) for step in working.steps)
    assert work_out(claim, prose(claim)).unfound == ()


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        (
            "Sales rose 50% from $10 million to $12 million.",
            "From $10 million to $12 million is 20%, not 50%.",
        ),
        ("Sales fell from $12 to $9, which is a 50% drop.", "From $12 to $9 is 25%, not 50%."),
        ("The cost is $5 + $3, which is $9.", "$5 + $3 is 8, not $9."),
        ("It was $12 in 2022, which is more than the $15 in 2023.", "$12 is less than $15."),
        ("Sales rose 20% from $10 million to $12 million.", ""),
        ("Sales rose 24% from $10 million to $12 million.", ""),
        ("Sales rose 50% from $10 million to $12 million in constant currency.", ""),
        ("On average, sales grew 10% from $100 in 2010 to $259 in 2020.", ""),
        ("The rate rose 2% from 10% to 12%.", ""),
        ("The cost is $5 + $3, which is $8.", ""),
        ("The cost is $5 + $3, which is $9 with tax.", ""),
        ("For 2 people the cost is $5 + $3, which is $16.", ""),
        ("It was $12 in 2022, which is less than the $15 in 2023.", ""),
        ("Its rank was 3, which is higher than 5.", ""),
    ],
)
def test_a_step_in_words_is_checked_though_the_evidence_has_its_result(claim, wrong):
    assert work_out(claim, prose("The margin was 50%.") + prose("Wrap is $9.")).wrong == wrong


def test_a_wrong_step_that_the_evidence_takes_is_no_fault_of_the_claim():
    claim = "Sales rose 50% from $10 million to $12 million."
    assert work_out(claim, prose("Sales were $12 million, up 50% on $10 million.")).wrong == ""
