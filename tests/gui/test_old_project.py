"""A project that an earlier version scored, in the browser."""

from playwright.sync_api import expect

from tests.project.test_upgrade import default, old  # noqa: F401


def test_every_page_opens_and_scoring_asks_before_it_moves(old, serve, page):  # noqa: F811
    url = serve(judge=None)
    for name in ("results", "inspect", "annotate", "calibrate", "judges", "train", "arena", "data"):
        page.goto(f"{url}/{name}")
        expect(page.locator("main .card").first).to_be_visible()
        expect(page.locator(".notice.error")).to_have_count(0)
    expect(page.get_by_text("3 labels would stop counting")).to_be_visible()
    page.locator("#start-scoring").click()
    expect(page.get_by_text("every label goes on counting")).to_be_visible()
    page.get_by_label("Faithfulness reads").select_option("together")
    expect(page.get_by_text("That sets aside 3 labels")).to_be_visible()
    page.get_by_role("dialog").get_by_role("button", name="Start scoring").click()
    expect(page.get_by_text("the scores are now the new judge's")).to_be_visible()

    page.goto(f"{url}/inspect?query=parcel&metric=faithfulness&claim=1")
    expect(page.get_by_role("heading", name="The user", exact=True)).to_be_visible()
