import pytest

from ragjury.claims import split_facts

ENGLISH = {
    "Lyon is in France; Turin is in Italy.": ["Lyon is in France.", "Turin is in Italy."],
    "The roof leaks, but the walls are sound.": ["The roof leaks.", "The walls are sound."],
    "Although the mill is old, the wheel still turns.": ["The mill is old.", "The wheel still turns."],
    "Aspirin reduces fever and relieves pain.": ["Aspirin reduces fever.", "Aspirin relieves pain."],
    "The shop sells tea, rice, and salt.": [
        "The shop sells tea.",
        "The shop sells rice.",
        "The shop sells salt.",
    ],
    "The vaccine is safe and effective.": ["The vaccine is safe.", "The vaccine is effective."],
    "Ana is a poet and editor.": ["Ana is a poet.", "Ana is an editor."],
    "Oslo is the capital and largest city of Norway.": [
        "Oslo is the capital of Norway.",
        "Oslo is the largest city of Norway.",
    ],
    "The tax not only cut smoking but also raised money.": ["The tax cut smoking.", "The tax raised money."],
    "Tobacco and alcohol are banned.": ["Tobacco is banned.", "Alcohol is banned."],
    "The mill, which burned in 1900, is a ruin.": ["The mill is a ruin.", "The mill burned in 1900."],
    "Ana Ruiz, a chemist, won the prize.": ["Ana Ruiz won the prize.", "Ana Ruiz was a chemist."],
    "Built in 1820, the mill is a ruin.": ["The mill was built in 1820.", "The mill is a ruin."],
    "Arden is a company that makes pumps.": ["Arden is a company.", "Arden makes pumps."],
    "Arden is a fishing village in Wales.": ["Arden is a fishing village.", "Arden is in Wales."],
    "The storm hit the coast, destroying a pier.": [
        "The storm hit the coast.",
        "The storm destroyed a pier.",
    ],
    "The ferry sank near Malta on May 3, 1921.": [
        "The ferry sank near Malta.",
        "The ferry sank on May 3, 1921.",
    ],
    "Ruiz was born in Vigo, Spain in 1950.": ["Ruiz was born in Vigo, Spain.", "Ruiz was born in 1950."],
    "The shop sells tools, including saws and drills.": [
        "The shop sells tools.",
        "The shop sells tools, including saws.",
        "The shop sells tools, including drills.",
    ],
    "The fair closed because the river flooded.": [
        "The fair closed.",
        "The fair closed because the river flooded.",
    ],
    "I would first call the bank and cancel the card.": [
        "I would first call the bank.",
        "I would first cancel the card.",
    ],
    "It is a more and more useful and reliable tool.": [
        "It is a more and more useful tool.",
        "It is a more and more reliable tool.",
    ],
    "Open the valve and check the gauge.": ["Open the valve.", "Check the gauge."],
}
PARALLEL = {
    "She won the Arden Prize in Physics in 1903 and the Arden Prize in Chemistry in 1911.": [
        "She won the Arden Prize in Physics in 1903.",
        "She won the Arden Prize in Chemistry in 1911.",
    ],
    "Entry costs $5 for adults and $3 for children.": [
        "Entry costs $5 for adults.",
        "Entry costs $3 for children.",
    ],
    "Take 10 mg in the morning and 20 mg at night.": ["Take 10 mg in the morning.", "Take 20 mg at night."],
    "The toll was $4 in 2020, $5 in 2021, and $7 in 2022.": [
        "The toll was $4 in 2020.",
        "The toll was $5 in 2021.",
        "The toll was $7 in 2022.",
    ],
    "The firm opened offices in Paris in 2001 and in Rome in 2005.": [
        "The firm opened offices in Paris in 2001.",
        "The firm opened offices in Rome in 2005.",
    ],
    "The lake has a depth of 9 m and a width of 80 m.": [
        "The lake has a depth of 9 m.",
        "The lake has a width of 80 m.",
    ],
    "Arden was the largest mill in Kent and the first mill to use steam.": [
        "Arden was the largest mill in Kent.",
        "Arden was the first mill to use steam.",
    ],
    "The course builds stamina and confidence in the water.": [
        "The course builds stamina.",
        "The course builds confidence in the water.",
    ],
}
FINE = {
    "Ruiz moved to Paris in 1920, where she met Okafor.": [
        "Ruiz moved to Paris in 1920.",
        "In Paris, Ruiz met Okafor.",
    ],
    "The mill closed in 1950, when the river dried up.": [
        "The mill closed in 1950.",
        "In 1950, the river dried up.",
    ],
    "Ruiz retired in 1990 after winning three titles.": [
        "Ruiz retired in 1990.",
        "Ruiz retired in 1990 after winning three titles.",
    ],
    "Ruiz sold her shares before announcing the loss.": [
        "Ruiz sold her shares.",
        "Ruiz sold her shares before announcing the loss.",
    ],
    "The firm cut costs by closing two plants.": ["The firm cut costs.", "The firm closed two plants."],
    "The town was evacuated on Monday, following a gas leak.": [
        "The town was evacuated on Monday.",
        "The town was evacuated following a gas leak.",
    ],
    "The frost caused heavy damage, primarily in Kent.": [
        "The frost caused heavy damage.",
        "The heavy damage was primarily in Kent.",
    ],
    "Sales doubled, driven by exports.": ["Sales doubled.", "Sales doubled, driven by exports."],
    "The fair was large, with stalls placed in every street.": [
        "The fair was large.",
        "Stalls were placed in every street.",
    ],
    "It is the most useful and reliable pump.": [
        "It is the most useful pump.",
        "It is the most reliable pump.",
    ],
    "The pump was designed and assembled in Kent.": [
        "The pump was designed in Kent.",
        "The pump was assembled in Kent.",
    ],
    "Ruiz was jailed for stealing a van and released in 2010.": [
        "Ruiz was jailed for stealing a van.",
        "Ruiz was released in 2010.",
    ],
    "Topics include the rise of trade and banking, the fall of Rome, and the role of women in science.": [
        "Topics include the rise of trade and banking.",
        "Topics include the fall of Rome.",
        "Topics include the role of women in science.",
    ],
    "Ana Ruiz (born 3 May 1950) is a painter.": [
        "Ana Ruiz is a painter.",
        "Ana Ruiz was born on 3 May 1950.",
    ],
    "Ana Ruiz (1901-1980) was a painter.": [
        "Ana Ruiz was a painter.",
        "Ana Ruiz was born in 1901.",
        "Ana Ruiz died in 1980.",
    ],
    "The estate, usually managed by a lawyer, can sue.": [
        "The estate can sue.",
        "The estate is usually managed by a lawyer.",
    ],
    "The mill (built in 1820) is a ruin.": ["The mill is a ruin.", "The mill was built in 1820."],
    "Some fruits (such as apples and pears) contain pectin.": [
        "Some fruits, such as apples, contain pectin.",
        "Some fruits, such as pears, contain pectin.",
    ],
}
QUALIFIED = {
    "The drug may lower blood pressure and cause dizziness.": [
        "The drug may lower blood pressure.",
        "The drug may cause dizziness.",
    ],
    "The man allegedly robbed a bank and stole a car.": [
        "The man allegedly robbed a bank.",
        "The man allegedly stole a car.",
    ],
    "Police said the van was stolen and had no plates.": [
        "Police said the van was stolen.",
        "Police said the van had no plates.",
    ],
    "If it rains, the gate is shut and tickets are refunded.": [
        "If it rains, the gate is shut.",
        "If it rains, tickets are refunded.",
    ],
    "The inn opened in 1700 and closed in 1750, according to legend.": [
        "The inn opened in 1700, according to legend.",
        "The inn closed in 1750, according to legend.",
    ],
    "In mice, the drug slows growth and reduces pain.": [
        "In mice, the drug slows growth.",
        "In mice, the drug reduces pain.",
    ],
}
OTHER_LANGUAGES = {
    "Bonn liegt am Rhein und hat 330.000 Einwohner.": ["Bonn liegt am Rhein.", "Bonn hat 330.000 Einwohner."],
    "La tour est à Paris et elle mesure 330 mètres.": ["La tour est à Paris.", "Elle mesure 330 mètres."],
    "Ruiz nació en Vigo y murió en Madrid.": ["Ruiz nació en Vigo.", "Ruiz murió en Madrid."],
    "Мост построили в 1900 году; его закрыли через сорок лет.": [
        "Мост построили в 1900 году.",
        "Его закрыли через сорок лет.",
    ],
    "长城位于中国，是世界文化遗产。": ["长城位于中国。", "长城是世界文化遗产。"],
    "京都は古い都市であり、多くの寺で有名です。": ["京都は古い都市である。", "京都は多くの寺で有名です。"],
}


@pytest.mark.parametrize(
    ("sentence", "facts"), (ENGLISH | PARALLEL | FINE | QUALIFIED | OTHER_LANGUAGES).items()
)
def test_facts(sentence: str, facts: list[str]) -> None:
    assert split_facts(sentence) == facts


@pytest.mark.parametrize(
    "sentence",
    [
        "The bridge opened in 1932",
        "Guests have praised the quality of the tea and the value for money.",
        "The rods are made of protein and form long needles that can be seen.",
        "The tool tracks visits, sales, and bounce rates, which show what readers like.",
        "The pump cools the room, allowing staff to work.",
        "The firm bought the mill and sold it to a bank.",
        "The early signs and symptoms of flu include fever.",
        "The loan can pass to a new buyer, which can be useful if rates rise.",
        "Agents have experience reading and understanding reports.",
        "Swim near a lifeguard and follow their instructions.",
        "Customers praise the friendly staff and prompt service.",
        "Schools teach about faith, such as its role in art, law, and trade.",
        "They handle crime, including the investigation, preparation, and prosecution of cases.",
        "Land is sold in writing, whereas goods may not need such forms.",
        "Some patients recover, but this is rare.",
        "Wages and dividends are taxed differently.",
        'She said: "We saw a boat that had no lights.',
        "Ruiz built the bridge in 1932.",
        "The museum is neither large nor famous.",
        "The drug does not cause nausea and vomiting.",
        "The ferry did not sink near Malta in 1921.",
        "No one saw the thief and called the police.",
        "He failed to pay rent and taxes.",
        "The minister denied that he took money and lied.",
        "You can pay either by card or by cash.",
        "Either the pump failed or the valve stuck and the tank overflowed.",
        "The border runs between Spain and Portugal.",
        "Ana and Ben won gold and silver, respectively.",
        "Ana and Ben married in 2001.",
        "Ana Ruiz and Ben Okafor lifted the piano.",
        "Water consists of hydrogen and oxygen.",
        "Mixing bleach and ammonia releases toxic gas.",
        "It is dangerous to take the pills and drive a car.",
        "The gate is shut and tickets are refunded if it rains.",
        "The firm has 40 shops in Spain and Portugal.",
        "Ruiz was the first woman elected in Vigo in 1979.",
        "The trip takes 2 hours and 30 minutes.",
        "The flag is red and white.",
        "She visited Trinidad and Tobago.",
        "He founded the Food and Drug Administration.",
        "The fund owns oil and gas firms.",
        "Ruiz designed and built the bridge.",
        "The data is encrypted and stored in Ireland.",
        "Entry costs $5 for adults and $3 for children on Sundays.",
        "Doctors recommend rest, fluids, and aspirin for mild cases.",
        "Patients should avoid raw fish and eggs.",
        "You can return the item and get a refund within 30 days.",
        "You can enrol by filling in the form and paying the fee.",
        "The new model has a larger screen and a better camera than the old one.",
        "Drivers must be 18 or older and have a valid licence.",
        "Click Settings, select Account, and tap Delete.",
        "Sales fell in the second and third quarters.",
        "As a beginner, it is wise to hire a guide.",
        "The van was, by all accounts, towed to Kent.",
        "The navy joins exercises and wars, such as the war in Arden.",
        "The law allows the state to track and collect data on its citizens.",
        "As a tenant, the rules are simple.",
        "Ana made , and old mills.",
        "Fire damaged the northern and southern wings.",
        "She became Minister for Trade, Industry and Tourism.",
        "Clinics are required to record and report a list of events.",
        "Debt may lead to stress, lost sleep, and increased time spent in court.",
        "The Arden War (1901-1940) was a conflict.",
        "The World Health Organization (WHO) was founded in 1948.",
        'She said "we came, we saw and we left".',
        "Er sagt, dass Bonn klein ist und der Rhein breit ist.",
        "Il vend du thé et du riz.",
        "如果下雨，比赛是取消的，是可以退票的。",
        "Wo liegt Bonn? Am Rhein.",
        "I don't know.",
    ],
)
def test_a_sentence_that_is_atomic_or_unsafe_to_split_stays_whole(sentence: str) -> None:
    assert split_facts(sentence) == [sentence]


def test_blank_text_has_no_facts() -> None:
    assert split_facts(" \n") == []


@pytest.mark.parametrize(
    ("text", "query", "facts"),
    [
        ("2", "How many moons does Mars have?", ["Mars has 2 moons."]),
        ("It is in Tallinn.", "Where is the Glass Pavilion?", ["The Glass Pavilion is in Tallinn."]),
        ("However, the mill is old", "What about the mill?", ["However, the mill is old"]),
        ("I don't know.", "Where is the mill?", ["I don't know."]),
    ],
)
def test_a_query_completes_a_claim_that_leans_on_it(text: str, query: str, facts: list[str]) -> None:
    assert split_facts(text, query) == facts
