"""What the tests of the page share."""

from playwright.sync_api import expect


def link_to(folder, text):
    return "#branch=" + next(b["id"] for b in folder.branches() if b["text"] == text)


def clipboard(page):
    expect(page.locator("#notice")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
