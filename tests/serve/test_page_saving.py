"""The review screen under slow, hanging and failing saves, double clicks and other people's changes."""

import threading
import time
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.serve.clerks import box, button, click_word, open_document, press, saved
from tests.serve.desks import LocalDesk, invoice_result
from wukong_reader.page import Word

pytestmark = pytest.mark.slow


@pytest.fixture
def desk(tmp_path):
    with LocalDesk(tmp_path) as desk:
        yield desk


def around_saves(desk, before=lambda: None, after=lambda: None):
    correct = desk.inbox.correct

    def wrapped(*arguments):
        before()
        stored = correct(*arguments)
        after()
        return stored

    desk.inbox.correct = wrapped


def amounts(document):
    return [row["amount"]["value"] for row in document["values"]["items"]]


def test_values_typed_at_speed_are_saved_whole_and_in_order_behind_slow_saves(page, desk):
    document = open_document(page, desk, desk.put())
    released = threading.Event()
    around_saves(desk, before=lambda: (released.wait(30), time.sleep(0.3)))

    page.keyboard.type("Alder Works\nB-12\n")
    expect(box(page, "Date")).to_be_focused()
    expect(page.locator("#saved")).to_have_text("Saving…")
    released.set()
    page.keyboard.type("2/3/24\n187.00\n\n11.50\n\n12.50\n", delay=25)

    after = saved(page, desk, document)
    assert list(desk.values(document).values()) == ["Alder Works", "B-12", "2024-03-02", "187.00"]
    assert amounts(after) == ["11.50", "12.50", "20.00"]


def test_a_refused_value_takes_no_keys_holds_up_no_other_and_stops_the_finish(page, desk):
    document = open_document(page, desk, desk.put())
    around_saves(desk, before=lambda: time.sleep(0.1))

    page.keyboard.type("\n\n31/02/2024\n18")
    expect(page.locator("#message")).to_contain_text("Date is not saved")
    page.keyboard.type("7.00")
    press(page, "Control+Enter")

    expect(box(page, "Date")).to_be_focused()
    expect(page.locator("#problem")).to_contain_text("is not a date")
    expect(page.locator("#saved")).to_have_text("Not saved")
    assert desk.fetch(1)["state"] == "review" and list(desk.values(document).values())[2:] == ["2024-03-01", "187.00"]
    press(page, "Escape")
    expect(box(page, "Date")).to_have_value("2024-03-01")
    saved(page, desk, document)


def test_a_save_whose_answer_hangs_is_sent_again_and_is_no_conflict(page, desk):
    document = open_document(page, desk, desk.put())
    hangs = [threading.Event()]
    released = hangs[0]
    around_saves(desk, after=lambda: hangs and hangs.pop().wait(60))

    page.keyboard.type("Alder Works\nB-12\n")

    expect(page.locator("#unsaved")).to_contain_text("The server does not answer")
    saved(page, desk, document)
    released.set()
    assert list(desk.values(document).values())[:2] == ["Alder Works", "B-12"]
    expect(page.locator("#conflict")).to_be_hidden()


def test_a_document_whose_saves_fail_is_not_left_nor_called_done(page, desk):
    document = open_document(page, desk, desk.put())
    desk.put(name="next.pdf")
    page.route("**/correction", lambda route: route.fulfill(status=507, json={"error": "the disk is full"}))

    page.keyboard.type("Alder Works")
    press(page, "Control+Enter")

    expect(page.locator("#message")).to_have_text("This document is not saved yet. The disk is full")
    expect(page.locator("#name")).to_have_text("invoice.pdf")
    page.unroute("**/correction")
    assert saved(page, desk, document)["state"] == "review" and desk.values(document)["supplier"] == "Alder Works"


def test_a_double_click_acts_once_and_early_keys_reach_no_later_document(page, desk):
    document = open_document(page, desk, desk.put())
    for name in ("second.pdf", "third.pdf"):
        desk.put(name=name)

    button(page, "There is none").dblclick()
    button(page, "Remove row 1").dblclick()
    after = saved(page, desk, document)
    assert list(after["correction"]["fields"]) == ["supplier"] and amounts(after) == ["30.00", "20.00"]

    button(page, "Confirm all and finish").dblclick(delay=150)
    expect(page.locator("#name")).to_have_text("second.pdf")
    expect(page.locator("#finish")).to_be_enabled()
    assert desk.overview()["counts"]["done"] == 1

    around_saves(desk, before=lambda: time.sleep(0.4))
    press(page, "Control+Enter", "Control+Enter")
    page.keyboard.type("187.00 and a long value after it\n", delay=40)
    expect(page.locator("#name")).to_have_text("third.pdf")
    expect(page.locator("#message")).to_contain_text("was not taken")
    assert desk.fetch(3)["correction"] is None and box(page, "Supplier").input_value() == "Müller & Sohn GmbH"


def test_words_are_picked_on_another_page_and_under_a_watermark_and_typing_drops_the_old_place(page, desk):
    result = invoice_result()
    second = replace(result.pages[1], words=(*result.pages[1].words, Word("DRAFT", (10, 10, 580, 800), 1)))
    document = open_document(page, desk, desk.put(replace(result, pages=[result.pages[0], second])))

    page.keyboard.type("Alder Works\n\n\n")
    button(page, "Next page").click()
    button(page, "Zoom in").click()
    click_word(page, document, "187.00", 2)
    expect(page.locator("#saved")).to_have_text("Enter saves it")
    press(page, "Enter")
    button(page, "Add a row").click()
    button(page, "No row is missing").click()

    after = saved(page, desk, document)
    fields = after["correction"]["fields"]
    assert (fields["total"]["value"], fields["total"]["page"], fields["supplier"]["box"]) == ("187.00", 2, None)
    assert len(desk.table(table="items")) == 3
    page.reload()
    expect(button(page, "No row is missing")).to_have_class("cell checked")
    assert after["values"]["tables_to_check"] == []


def test_a_conflict_stops_everything_until_its_warning_is_closed(page, desk):
    document = open_document(page, desk, desk.put())
    desk.put(name="next.pdf")
    desk.correct(document, fields={"supplier": "Theirs"}).raise_for_status()

    page.keyboard.type("Mine\n")
    press(page, "Control+Enter")
    expect(page.locator("#conflict")).to_contain_text("Supplier: Mine")
    page.wait_for_timeout(800)
    press(page, "Enter", "Control+Enter")

    expect(page.locator("#conflict")).to_be_visible()
    button(page, "Show it as it is now").click()
    expect(box(page, "Supplier")).to_have_value("Theirs")
    assert desk.fetch(1)["state"] == "review" and "is done" not in page.locator("#message").inner_text()


def test_a_stale_tab_does_not_call_a_document_done_that_was_opened_again(page, desk):
    document = open_document(page, desk, desk.correct(desk.put(), done=True).json())
    desk.correct(document, done=False).raise_for_status()

    button(page, "Finish").click()

    expect(page.locator("#conflict")).to_be_visible()
    assert desk.fetch(1)["state"] == "review" and page.locator("#message").inner_text() == ""


def test_undo_works_after_the_last_document_and_across_documents_and_says_what_it_did(page, desk):
    open_document(page, desk, desk.put(name="a.pdf"))
    page.keyboard.type("Alder Works\n")
    press(page, "Control+Enter")
    expect(page.get_by_text("Nothing needs review.")).to_be_visible()

    press(page, "Control+z")
    expect(page.locator("#message")).to_have_text("Undid finishing a.pdf, which is open again.")
    assert saved(page, desk, {"id": 1})["state"] == "review"

    desk.put(name="b.pdf")
    # Coming back to a document and changing it must not make its earlier steps look like someone else's.
    for id, name in ((2, "b.pdf"), (1, "a.pdf"), (2, "b.pdf")):
        page.evaluate("id => { location.hash = `#/documents/${id}`; }", id)
        expect(page.locator("#name")).to_have_text(name)
        if id == 1:
            expect(box(page, "Invoice number")).to_be_focused()
            page.keyboard.type("B-12\n")
    expect(box(page, "Supplier")).to_be_focused()
    press(page, "Control+z")
    expect(page.locator("#message")).to_have_text("Undid the change to Invoice number in a.pdf.")
    expect(box(page, "Invoice number")).to_be_focused()
    press(page, "Control+z")
    expect(page.locator("#message")).to_have_text("Undid the change to Supplier.")
    assert saved(page, desk, {"id": 1})["correction"]["fields"] == {}


def test_a_number_that_makes_a_duplicate_stops_the_finish_and_links_to_the_first(page, desk):
    desk.put(invoice_result(number="A5-1000", accepted=True), "first.pdf")
    open_document(page, desk, desk.put())

    page.keyboard.type("\nA5-1000")
    press(page, "Control+Enter")

    expect(page.locator("#duplicate").get_by_role("link", name="first.pdf")).to_have_attribute("href", "#/documents/1")
    assert saved(page, desk, {"id": 2})["state"] == "review"
    button(page, "History").click()
    expect(page.locator("#events")).to_contain_text("→ A5-1000")
    button(page, "Close").click()
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Delete this one").click()
    expect(page.get_by_text("Nothing needs review.")).to_be_visible()
    assert desk.found("") == [1]
