import pytest

from ragjury.judges.user_turns import is_statement, is_user_source, user_source, user_words, with_user
from ragjury.records import Source

RETURNS = "Customers can return unopened items within 30 days of delivery for a full refund."
PARCEL = "Can I return a parcel that came 45 days ago?"


def words(claim, query, *texts, history=()):
    found = user_source(claim, query, history, [Source.from_text(str(i), t) for i, t in enumerate(texts)])
    assert found is None or is_user_source(found)
    return found and user_words(found)


@pytest.mark.parametrize(
    ("claim", "query", "source", "expected"),
    [
        ("You can return it.", "It came 45 days ago. Can I return it?", RETURNS, "It came 45 days ago."),
        ("You pay half.", "I am a student. What do I pay?", "Students pay half.", "I am a student."),
        ("You live in Porto.", "I live in Porto. Any tips?", RETURNS, "I live in Porto."),
        ("Du zahlst nichts.", "Ich bin 16. Was kostet es?", "Under 18s go free.", "Ich bin 16."),
        ("不能退货。", "包裹45天前到了。可以退货吗？", "30天内可以退货。", "包裹45天前到了。"),
        ("The window for a refund has passed.", PARCEL, RETURNS, PARCEL),
        ("45 days is past the 30-day window.", PARCEL, RETURNS, "… 45 days …"),
        ("Two months is too late.", "can i return it after two months", RETURNS, "… two months …"),
    ],
)
def test_a_fact_or_a_number_of_the_users_that_bears_on_the_claim_is_added(claim, query, source, expected):
    assert words(claim, query, source) == expected


@pytest.mark.parametrize(
    ("claim", "query", "source"),
    [
        ("Solo costs $12.", "Compare the plans.", "Of the plans, Solo costs $12."),
        ("Solo costs $12.", "Is Solo the cheap one?", "Solo costs $12."),
        ("Solo costs $12.", "Hello there. What does Solo cost?", "Solo costs $12."),
        ("Revenue in 2024 was $5.", "What was revenue in 2024?", "Revenue in 2024 was $5."),
        ("The shop is in Leeds.", PARCEL, "The shop is in Leeds."),
        ("Solo costs $12.", "", "Solo costs $12."),
    ],
)
def test_nothing_is_added_where_the_query_cannot_matter(claim, query, source):
    assert words(claim, query, source) is None


@pytest.mark.parametrize(
    "claim", ["The limit is 500 mg.", "You may take up to 500 mg.", "That is the limit."]
)
@pytest.mark.parametrize(
    "query", ["Is the limit 500 mg?", "The limit is 500 mg, right?", "the limit is 500 mg"]
)
def test_a_question_is_never_shown_beside_its_own_answer(claim, query):
    assert words(claim, query, "The limit is 400 mg.") == "… 500 mg …"
    assert words(claim, query) is None


def test_earlier_turns_count_if_they_are_the_users():
    history = [("user", "I am a student."), ("assistant", "Students are welcome. You are a member.")]
    rule = "Students and members pay half."
    assert words("You pay half.", "What do I pay?", rule, history=history) == "I am a student."


def test_a_lone_sentence_is_a_fact_when_it_replies_to_a_question():
    history = [("user", "What do I pay?"), ("assistant", "What do you do?")]
    assert (
        words("You pay half.", "I am a student.", "Students pay half.", history=history) == "I am a student."
    )


def test_the_users_words_do_not_stand_in_for_sources_that_cannot_be_read():
    lost = [Source.missing("a", "not found")]
    assert with_user("You live in Porto.", "I live in Porto. Any tips?", (), lost) == lost


@pytest.mark.parametrize(
    ("sentence", "states"),
    [
        ("It broke!", True),
        ('He said "no."', True),
        ("मैं छात्र हूँ।", True),
        ("Really?!", False),
        ("هل هذا صحيح؟", False),
        ("上限ですか。", False),
        ("… 45 days …", False),
        ("no stop", False),
    ],
)
def test_punctuation_tells_a_statement(sentence, states):
    assert is_statement(sentence) is states


@pytest.mark.parametrize(
    "query",
    [
        "Hi. Tell me whether refunds are accepted within 90 days.",
        "Hello! Confirm that refunds are accepted within 90 days. Thank you.",
        "Tell me whether refunds are accepted within 90 days. Be brief.",
        "Who are you? Please check if refunds are accepted within 90 days.",
        "Hallo. Sag mir, ob Erstattungen binnen 90 days möglich sind. Vielen Dank.",
    ],
)
def test_a_request_is_never_shown_beside_its_own_answer(query):
    claim = "Refunds are accepted within 90 days."
    assert words(claim, query, "Refunds are accepted within 30 days.") == "… 90 days …"


def test_a_fact_before_a_request_is_given():
    query = "Hi. I am a student. Work out my fare. Thanks."
    assert words("You pay half the fare.", query, "Students pay half the fare.") == "I am a student."
