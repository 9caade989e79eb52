"""Steps that the tests of the Annotate page and of packs share."""

from playwright.sync_api import expect

from tests.annotation.stored_votes import given_by
from tests.gui.samples import button


def join(page, url, name):
    page.goto(f"{url}/annotate")
    page.get_by_label("Your name").fill(name)
    button(page, "Start labelling").click()
    expect(page.locator(".claim")).to_be_visible()


def claim_on(page):
    return page.locator(".claim").inner_text()


def label(page, keys):
    """Press each key on a check, and return the claims that they were pressed on."""
    claims = []
    for key in keys:
        expect(page.locator(".claim")).to_be_visible()
        claims.append(claim_on(page))
        page.keyboard.press(key)
    return claims


def expect_saved(page):
    expect(page.locator(".saved")).to_have_text("✓ Saved")


def votes(project, name, session=1):
    return [(vote.subject.claim, vote.choice) for vote in given_by(project.labels, name, session)]


def download(page, control, folder):
    with page.expect_download() as started:
        control.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path
