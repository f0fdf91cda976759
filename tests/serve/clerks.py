"""What a person does on the page."""

from playwright.sync_api import expect

from tests.serve.servers import rows_of


def visit(page, server, place=""):
    """Sign in by the link that the server prints, and go to a place of the page."""
    page.goto(f"{server.url}/#token={server.token}")
    expect(page.locator("#waiting")).not_to_be_empty()
    assert server.token not in page.url
    if place:
        page.evaluate("place => { location.hash = place; }", f"#/{place}")


def open_document(page, server, document, first="Supplier"):
    visit(page, server, f"documents/{document['id']}")
    expect(box(page, first)).to_be_focused()
    return document


def box(page, label):
    return page.get_by_label(label, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, server, document):
    expect(page.locator("#saved")).to_have_text("Saved")
    return server.fetch(document["id"])


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    return rows_of(download.value.path().read_bytes())


def click_word(page, document, text, number=1):
    """Click where the word is, whatever lies over it."""
    words = [word["text"] for word in document["reading"]["result"]["pages"][number - 1]["words"]]
    word = page.locator(f"[data-word='{words.index(text)}']")
    word.scroll_into_view_if_needed()
    place = word.bounding_box()
    page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)


def drop(page, files):
    listed = [{"name": name, "mimeType": "application/pdf", "buffer": content} for name, content in files.items()]
    page.locator("#files").set_input_files(listed)
