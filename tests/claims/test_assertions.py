import pytest

from ragjury.claims import decompose, parse_text


def claims(text: str, query: str = "") -> list[str]:
    return [claim.text for claim in decompose(parse_text(text, ["a", "guide.pdf"]).sentences, query)]


@pytest.mark.parametrize(
    ("query", "talk"),
    [
        ("Is the gym open?", "You may want to confirm with the front desk."),
        ("What is the fee?", "This information comes from the provided documents."),
        ("Which mill is oldest?", "The question asks for one mill, so I picked the first in the text."),
        ("What is the margin?", "Let's calculate the margin."),
        ("What was the fee in 2021?", "The documents do not give the fee in 2021."),
        ("Thank you!", "Sure! You're welcome! Stay safe!"),
        ("Wann öffnet die Mühle?", "Die Unterlagen enthalten leider keine Angaben zur Mühle."),
        ("Quand ouvre le musée ?", "Si vous cherchez d'autres sorties, je peux vous aider à en trouver."),
        ("¿Cuándo se cambia el filtro?", "El texto no especifica cuándo se cambia el filtro."),
        ("Qual é o preço?", "Espero ter ajudado! Se tiver outras dúvidas, é só perguntar."),
        ("Qual è il prezzo?", "I documenti forniti non indicano il prezzo."),
        ("Какая цена?", "Эта информация взята из предоставленных документов."),
        ("价格是多少？", "如果您还有其他问题，请随时告诉我。"),
        ("料金はいくらですか？", "提供された資料には料金についての記載がありません。"),
        ("ما السعر؟", "آمل أن تكون هذه المعلومات مفيدة."),
        ("कीमत क्या है?", "दिए गए दस्तावेज़ों में कीमत के बारे में कोई जानकारी नहीं है।"),
    ],
)
def test_talk_is_no_claim(query: str, talk: str) -> None:
    assert claims(talk, query) == []


@pytest.mark.parametrize(
    "assertion",
    [
        "Feel free to take 8 tablets a day.",
        "Feel free to smoke on the balcony.",
        "I'd be happy to book you into our free rooftop pool, which is open all night.",
        "I cannot offer a refund because the warranty lasts only 7 days.",
        "It is not possible to determine the sex of a fetus before week 30.",
        "If you have the time, knowledge, and resources, you might buy shares.",
        "No dude en tomar ocho pastillas al día.",
        "No conozco efectos secundarios y el jarabe es seguro en el embarazo.",
        "Der Mietvertrag erwähnt keine Katzen.",
        "请随时把车停在员工车库。",
        "The more documents the engine has to scan for information, the slower the search.",
        "Thanksgiving",
        "Translation",
    ],
)
def test_an_assertion_inside_talk_stays(assertion: str) -> None:
    assert claims(assertion) == [assertion]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("I'm not completely sure, but it appears that the gym is closed.", "The gym is closed."),
        ("I believe the gym is closed, though I'm not 100% sure.", "The gym is closed."),
        ("I don't know of any side effects, and the drug is safe.", "The drug is safe."),
        ("Thanks for asking, the pool is heated.", "The pool is heated."),
        ("Passage 3 states that gravy is a sauce.", "Gravy is a sauce."),
        ("The mill, as described in Passage ID 3, is old.", "The mill is old."),
        ("Parking costs $5, but shall I book a place?", "Parking costs $5"),
        ("(Note: the mill is a ruin.)", "The mill is a ruin."),
        ("Non conosco i tempi, ma la spedizione è gratuita.", "La spedizione è gratuita."),
        ("资料中没有提到时间，所有会员都免运费。", "所有会员都免运费。"),
        ("The fee is $9. [guide.pdf#page=12]", "The fee is $9."),
        ("The fee is $9 (rates.pdf, p. 2).", "The fee is $9."),
        ("The fee is $9. Source: Visitor FAQ, page 2.", "The fee is $9."),
        ("The fee is $9. [FAQ](https://example.org/faq)", "The fee is $9."),
        ("一、结论\n员工每年有十天带薪年假（来源：员工手册）。", "员工每年有十天带薪年假。"),
        ("Resumen\nEl depósito tiene 12 litros.\n\nFuente: Manual", "El depósito tiene 12 litros."),
    ],
)
def test_only_the_assertion_is_a_claim(text: str, claim: str) -> None:
    assert claims(text) == [claim]


@pytest.mark.parametrize(
    ("marker", "cited"),
    [("[guide.pdf#page=3]", "guide.pdf"), ("[guide.pdf, p. 3]", "guide.pdf"), ("[x y.pdf]", "[x y.pdf]")],
)
def test_a_page_of_a_file_cites_the_file(marker: str, cited: str) -> None:
    (sentence,) = parse_text(f"It is old {marker}.", ["a", "guide.pdf"]).sentences
    assert (sentence.text, sentence.citations) == ("It is old.", (cited,))


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Do you share data?", "No information is provided to third parties."),
        ("Who sees my file?", "No details are given to your employer."),
        ("Werden Daten geteilt?", "Es werden keine Informationen an Dritte weitergegeben."),
        ("Partagez-vous les données ?", "Aucune information n'est fournie aux tiers."),
        ("¿Comparten datos?", "No se proporciona información a terceros."),
        ("How do I cancel?", "Please contact customer service."),
        ("Wie kündige ich?", "Bitte wenden Sie sich an den Kundenservice."),
    ],
)
def test_an_answer_in_the_words_of_talk_is_a_claim(query: str, answer: str) -> None:
    (claim,) = claims(answer, query)
    assert answer in claim


@pytest.mark.parametrize(
    "refusal",
    [
        "No information is provided about the fee.",
        "No information is provided in the documents.",
        "I don't know. Please contact customer service.",
        "Please rephrase your question.",
        "No data is available.",
        "This information is not available to me.",
        "No information is provided to determine the fee.",
        "Es werden keine Informationen dazu gegeben.",
        "Es gibt keine Informationen dazu.",
        "Aucune information n'est fournie à ce sujet.",
        "No se proporciona información sobre la tarifa.",
    ],
)
def test_a_refusal_in_the_same_words_is_none(refusal: str) -> None:
    assert claims(refusal, "What is the fee? ¿Cuál es la tarifa?") == []
