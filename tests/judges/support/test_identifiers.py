import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragjury.judges.support.identifiers import unfound_identifiers

GUIDE = (
    "Create a client with a timeout:\n```python\nfrom acme import Client\n"
    "client = Client(api_key=key, timeout_s=30)\n```\n"
    "To delete everything, call `client.delete_all()`. To read one record, call `client.fetch(record_id)`. "
    "The retries parameter is optional. Run `acme sync --dry-run -v`, after `pip install acme-sdk`. "
    "Set MAX_ROWS to limit it. See https://docs.acme.io/guide/setup/ or write to Help@acme.io."
)


@pytest.mark.parametrize(
    "claim",
    [
        "Call `client.delete_all()`.",
        "Call client.fetch(order_id) to read one.",
        "```python\nc = Client(api_key=k, timeout_s=5, retries=2)\nrow = c.fetch(7)\nprint(row)\n```",
        "my_store = Client(api_key='abc_def')\nfor item_id in ids: my_store.fetch(item_id)",
        '```python\nimport os\nclient = Client(api_key=os.environ.get("ACME_KEY"))  # see set_up\n```',
        "```python\ndef load_one(item_id):\n    return client.fetch(item_id).strip()\n```",
        "Run acme sync --dry-run first.",
        "Run `acme sync -v` after `pip install acme-sdk`.",
        "Set `MAX_ROWS`, and pass `YOUR_API_KEY` or `None`.",
        "See https://docs.acme.io/guide/setup.",
        "See [the guide](http://DOCS.acme.io/guide/setup), or docs.acme.io/guide/setup/.",
        "The documentation is at https://docs.acme.io.",
        "详见https://docs.acme.io/guide/setup。",
        "Write to help@acme.io.",
        'Call client.fetch("https://example.com/a") or client.fetch("jo@example.com").',
        "The U.S. firm, e.g. its Node.js team, lost item(s) -- and more--much more (n=30, p=0.05).",
        "It sells the iPhone(2007) and/or eBooks on Amazon.com.Then it stopped.",
        "",
    ],
)
def test_what_the_sources_have_or_the_claim_brings_itself_is_not_held_against_it(claim):
    assert unfound_identifiers(claim, ["Nothing here.", GUIDE]) == []


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("Call `client.delete()`.", "client.delete"),
        ("Call client.delete to clear it.", "client.delete"),
        ("Call `client.Fetch(7)`.", "client.Fetch"),
        ("Call client.purge_record(record_id).", "client.purge_record"),
        ("Call `client.update(7)`.", "client.update"),
        ("Call reset() first.", "reset"),
        ("```python\nclient = Client(api_key=key, request_deadline=30)\n```", "request_deadline"),
        ("client = Client(api_key=key, timeout=30)", "timeout"),
        ("```python\nc = Client(api_key=key)\nc.wipe()\n```", "c.wipe"),
        ("```python\nfrom acme import Session\n```", "Session"),
        ("Pass `deadline` to it.", "deadline"),
        ("Run acme sync --dry first.", "--dry"),
        ("Run `acme sync -q`.", "-q"),
        ("Run `acme push`.", "push"),
        ("Run `pip install acme-client`.", "acme-client"),
        ("Set MAX_ROW=5.", "MAX_ROW"),
        ("See https://docs.acme.io/guide.", "https://docs.acme.io/guide"),
        ("See (https://docs.acme.io/guide/setup-2).", "https://docs.acme.io/guide/setup-2"),
        ("See https://docs.acme.io/Guide/setup.", "https://docs.acme.io/Guide/setup"),
        ("See www.acme.io for more.", "www.acme.io"),
        ("See https://example.com/help.", "https://example.com/help"),
        ("Write to support@acme.io.", "support@acme.io"),
    ],
)
def test_a_name_must_match_exactly(claim, missing):
    assert unfound_identifiers(claim, [GUIDE]) == [missing]


@pytest.mark.parametrize(
    "around",
    [
        "詳細は{}をご覧ください。",
        "{}를 참조하세요",
        "ดูที่{}เพื่ออ่านต่อ",
        "Подробнее на «{}».",
        "Siehe „{}“…",
        "Use {}—it lists every fee.",
        "Use\u00a0{}\u00a0now.",
        "Use __{}__ or _{}_.",
        "**{}**을",
    ],
)
@pytest.mark.parametrize("address", ["https://acme.com/{}", "acme.com/{}", "{}@acme.com"])
def test_an_address_ends_where_the_text_around_it_goes_on(around, address):
    right, wrong = address.format("help"), address.format("sales")
    assert unfound_identifiers(around.replace("{}", right), [f"See {right} first."]) == []
    assert unfound_identifiers(f"See {right} first.", [around.replace("{}", right)]) == []
    assert unfound_identifiers(around.replace("{}", wrong), [f"See {right} first."]) == [wrong]


def test_a_link_may_have_letters_of_other_alphabets():
    page = "https://ru.wikipedia.org/wiki/"
    assert unfound_identifiers(f"{page}Москва, {page}Омск", [f"«{page}Москва»"]) == [f"{page}Омск"]


@pytest.mark.parametrize(
    "text",
    [
        '<a href="https://acme.com/a?x=1&amp;copy=2">Help</a>',
        "&lt;https://acme.com/a?x=1&#38;copy=2&gt;",
        r'{"url": "https:\/\/acme.com\/a?x=1&copy=2"}',
        r'{"text": "See\nhttps://acme.com/a?x=1\u0026copy=2\nfor more."}',
    ],
)
def test_a_link_is_found_under_the_escapes_of_html_and_json(text):
    link = "https://acme.com/a?x=1&copy="
    assert unfound_identifiers(f"See {link}2, not {link}3.", [text]) == [f"{link}3"]


def test_the_keys_of_an_answer_are_its_own_where_the_sources_have_no_code():
    assert unfound_identifiers('{"warranty_years": 2}', ["The warranty lasts 2 years."]) == []


PIECES = "`~```~\n~ ~a~client~.~(~)~=~_~--~x_y~http://~a.io~/~@~'~\"~import ~def ~,~é~#"


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split("~")), max_size=12).map("".join))
def test_whatever_is_reported_is_in_the_claim(claim):
    assert all(name in claim for name in unfound_identifiers(claim, [GUIDE]))
