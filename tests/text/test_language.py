import json
import unicodedata

import pytest

from ragjury.text.language import chances, differ, guess_language, language_of
from ragjury.text.language_codes import LANGUAGES, language_code
from ragjury.text.sentences import sentence_spans
from ragjury.text.words import words
from tests.languages import SAMPLES


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *[(name, "en") for name in ("English", "en-US", " EN ", "eng", "English (UK)")],
        *[(name, "zh") for name in ("zh-CN", "zh_Hant", "Simplified Chinese", "中文")],
        *[("ger", "de"), ("Swahili", "sw"), ("Yorùbá", "yo"), ("pt-BR", "pt"), ("Malay", "ms")],
        *[(name, "") for name in ("", "unknown", "N/A", "all", "Python", "3")],
    ],
)
def test_names_of_languages_become_codes(name, code):
    assert language_code(name) == code


def test_a_column_decides_if_it_names_a_language():
    query = SAMPLES["de"].query
    assert language_of(query, {"language": "French"}) == language_of(query, {"lang": "fr-CA"}) == "fr"
    assert language_of(query, {"language": "unknown"}) == "de"
    assert language_of("", {}) == language_of("12 + 7?", {}) == ""


@pytest.mark.parametrize(
    "query",
    [
        *("hi", "Paris", "bitcoin", "Los Angeles population", "la liga standings", "Serum ferritin"),
        *("Gabriel García Márquez novels", "Who wrote Cien años de soledad?", "β blockers", "TNF α"),
        *("Tell me about 村上春樹", "Fix `der die das und ist nicht`", "lone \ud800 surrogate"),
    ],
)
def test_names_and_keywords_do_not_split_an_english_project(query):
    assert language_of(query, {}) == "en"


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("Wer schrieb Lord of the Rings?", "de"),
        ("quien gano el mundial de 2010", "es"),
        ("Apa itu DNA?", "id"),
        ("Nelson Mandela alizaliwa lini?", "sw"),
        ("Ta ni aare orile ede Ghana?", "yo"),
        ("Когда вышел Windows XP?", "ru"),
        ("Microsoft Office Excel Onlineとは", "ja"),
        ("WHO是什么组织？", "zh"),
        ("Onde fica a cidade mais antiga do Brasil?", "pt"),
    ],
)
def test_short_queries_in_other_languages(query, code):
    assert language_of(query, {}) == code


def test_yoruba_is_known_with_its_marks_in_any_form_and_without():
    text = f"{SAMPLES['yo'].first} {SAMPLES['yo'].second}"
    apart = unicodedata.normalize("NFD", text)
    bare = "".join(character for character in apart if not unicodedata.combining(character))
    assert min(chances(form)["yo"] for form in (text, apart, bare)) > 0.9
    assert words(apart, "yo") == words(text, "yo") != words(bare, "yo")


def test_chances_are_probabilities_and_need_words():
    assert sum(chances("Guten Morgen").values()) == pytest.approx(1)
    assert chances("") == chances("1889.") == {}
    assert SAMPLES.keys() == LANGUAGES.keys() and len(LANGUAGES) == 18


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "北京是中国的首都。", ["北京", "是", "中国", "的", "首都"]),
        ("ja", "東京は日本の首都、ＡＩの街。", ["東京", "は", "日本", "の", "首都", "ai", "の", "街"]),
        ("th", "แมวกินปลา๓ตัว", ["แมว", "กิน", "ปลา", "3", "ตัว"]),
        ("te", "పొడవైన నది.", ["పొడవైన", "నది"]),
        ("yo", "Orílẹ̀-èdè", ["orílẹ̀", "èdè"]),
        ("fa", "كتاب\u200cها ۱۲", ["کتابها", "12"]),
        ("ko", "😀 가장 \ud800긴", ["가장", "긴"]),
    ],
)
def test_words_in_each_script(language, text, expected):
    assert words(text, language) == expected


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ar", "الكتاب", "كتاب"),
        ("bn", "নদীগুলোর", "নদীতে"),
        ("de", "Flüsse", "Fluss"),
        ("en", "flowing", "flows"),
        ("es", "largas", "largo"),
        ("fi", "talossa", "talon"),
        ("fr", "fleuves", "fleuve"),
        ("hi", "लड़कों", "लड़का"),
        ("ru", "рекой", "реки"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, one, other):
    assert words(one, language) == words(other, language)
    assert words(one) != words(other)


def test_a_space_in_thai_does_not_always_end_a_sentence():
    first, second = SAMPLES["th"].first, SAMPLES["th"].second
    assert len(sentence_spans(f"{first} {second}")) == 2
    for joint in (" ซึ่ง", " และ", " 6,650 ", "เช่น "):
        assert len(sentence_spans(first + joint + second)) == 1


@pytest.mark.parametrize("language", ["de", "en", "fr"])
def test_real_queries(shared, language):
    lines = shared(f"memerag/{language}.jsonl").read_text(encoding="utf-8").splitlines()
    found = [language_of(json.loads(line)["query"], {}) for line in lines]
    assert found.count(language) >= 0.95 * len(found) > 0


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The fire damaged Notre-Dame de Paris.", "en"),
        ("The café opened in São Paulo.", "en"),
        ("Its Chinese name is 富士山, and it is the tallest mountain there.", "en"),
        ("Die Bibliothek ist montags geschlossen.", "de"),
        ("La tour a ouvert en 1889 et elle est haute.", "fr"),
        ("El museo abre los lunes.", "es"),
        ("Wieża została otwarta w 1889 roku.", "latin"),
        ("Башня открылась в 1889 году.", "cyrillic"),
        ("NASA发射了望远镜。", "zh"),
        ("富士山は日本で一番高い山です。", "ja"),
        ("NASA launched Webb.", None),
        ("1889", None),
        ("", None),
    ],
)
def test_guesses(text, language):
    assert guess_language(text) == language


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("en", "de", True), ("de", "de", False), (None, "de", False), ("zh", None, True), (None, None, False)],
)
def test_an_unknown_language_differs_only_from_another_script(first, second, expected):
    assert differ(first, second) is expected
