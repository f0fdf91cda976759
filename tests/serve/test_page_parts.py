"""Splitting, joining and changing types on the page, and an e-invoice's two values."""

from dataclasses import replace

from playwright.sync_api import expect

from tests.documents.containers import mail
from tests.pipeline.papers import order, recipe
from tests.serve.clerks import box, button, downloaded, drop, open_document, press, saved, visit
from tests.serve.desks import LocalDesk, found_on, invoice_result
from tests.serve.mixed_inbox import BATCH, MixedDesk, all_read, outline, pdf
from wukong_reader.results import Reason


def open_pages(page):
    press(page, "Alt+KeyP")
    expect(page.locator("#strip .sheet:focus img")).to_be_visible()


def test_a_clerk_splits_joins_and_changes_a_type_by_keyboard(page, tmp_path, models):
    with MixedDesk(tmp_path, models, audit=1) as desk:
        visit(page, desk)
        drop(page, {"mail.eml": bytes(mail(("<b>.pdf", pdf(*BATCH)), ("empty.pdf", b"")))})
        expect(page.locator("#upload-problems")).to_contain_text("mail.eml/empty.pdf: The file is empty")
        page.get_by_role("link", name="mail.eml/<b>.pdf, pages 4–5").click()
        expect(page.locator("#page-number")).to_have_text("Page 5 (2 of 2)")
        expect(page.locator("#sheet .mark")).to_have_count(1)
        press(page, "PageUp")
        expect(page.locator("#page-number")).to_have_text("Page 4 (1 of 2)")

        open_pages(page)
        press(page, "ArrowLeft", "Space", "ArrowLeft", "Space", "End", "ArrowLeft", "Digit1")
        expect(page.locator("#pages-status")).to_have_text("5 documents, of which 3 will be read again.")
        press(page, "Enter")

        expect(page.locator("#message")).to_contain_text("read again")
        expect(box(page, "Court")).to_be_focused()
        wanted = [([1], "orders"), ([2, 3], "orders"), ([4, 5], "leases"), ([6], "leases"), ([7], "orders")]
        assert outline(desk.file(all_read(desk)[-1])) == wanted
        press(page, "Escape")
        box(page, "The CSV file to download").select_option("Leases")
        assert [row["pages"] for row in downloaded(page, "CSV")] == ["4 to 5", "6"]


def test_a_clerk_gives_a_type_is_warned_of_others_work_and_is_told_of_others_cuts(page, tmp_path, models):
    with MixedDesk(tmp_path, models, audit=1) as desk:
        unknown, colleagues = desk.add_batch(recipe(), order(100))
        visit(page, desk, f"documents/{unknown['id']}")
        expect(button(page, "Give it a type")).to_be_focused()
        press(page, "Enter")
        box(page, "Type of page 1").select_option(index=1)
        button(page, "Join page 2").click()
        desk.correct(colleagues, done=True).raise_for_status()
        button(page, "Apply").click()
        expect(page.locator("#pages-problem")).to_contain_text("Someone else has changed")

        press(page, "Space", "Digit2")
        expect(page.locator("#pages-warning")).to_contain_text("page 2 has been finished, and that work will be lost")
        page.once("dialog", lambda dialog: dialog.dismiss())
        press(page, "Enter")
        assert desk.fetch(colleagues["id"])["state"] == "done"
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Enter")
        expect(page.locator("#type")).to_have_text("Orders")
        expect(box(page, "Number")).to_be_focused()

        desk.cut(all_read(desk), {"pages": [1], "type": "leases"}, {"pages": [2]}).raise_for_status()
        box(page, "Number").fill("B7")
        press(page, "Shift+Enter")
        expect(page.locator("#conflict")).to_contain_text("changed its pages or its type")
        expect(page.locator("#conflict-lost")).to_contain_text("Number: B7")
        button(page, "Show it as it is now").click()
        expect(page.locator("#name")).to_have_text("batch.pdf, page 1")


def test_where_the_xml_and_the_page_differ_the_box_has_what_is_kept_and_both_are_offered(page, tmp_path):
    result = invoice_result(accepted=True)
    on_page = found_on(result.pages, "100.00", accepted=False)
    reason = Reason("differs_from_xml", 1, "total is 110.00 in the XML, and 100.00 on the page", "total")
    fields = result.fields | {"total": replace(on_page, value="110.00")}
    result = replace(result, verdict="review", fields=fields, candidates={"total": [on_page]}, reasons=[reason])
    with LocalDesk(tmp_path) as desk:
        document = open_document(page, desk, desk.put(result), "Total")

        expect(box(page, "Total")).to_have_value("110.00")
        expect(page.locator("#choices .candidate")).to_have_text(["110.00in the XMLAlt 1", "100.00on the pageAlt 2"])
        press(page, "Alt+Digit2")
        assert saved(page, desk, document)["values"]["fields"]["total"]["value"] == "100.00"
