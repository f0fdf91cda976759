"""The inbox, the new kinds of column and the layout on a phone, in a real browser."""

import itertools
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.serve.clerks import box, button, click_word, drop, open_document, press, saved, visit
from tests.serve.desks import LocalDesk, invoice_result, model_of, page_of, put
from tests.serve.every_kind import every_kind_model, every_kind_result
from tests.serve.receivers import Receiver
from tests.serve.servers import invoice
from wukong_reader.results import Reason
from wukong_reader.serve import download

pytestmark = pytest.mark.slow


def test_every_kind_of_column_is_shown_with_its_reasons_and_corrected(page, tmp_path):
    model = every_kind_model(tmp_path)
    with LocalDesk(tmp_path, model) as desk:
        document = open_document(page, desk, desk.put(every_kind_result(model)), first="Customer")
        field = page.locator(".field").filter
        expect(field(has=box(page, "Supplier"))).to_contain_text("Number: 70012 · City: Bonn")
        expect(field(has=box(page, "Net"))).to_contain_text("adds up to 108.00")
        expect(field(has=box(page, "Tax"))).to_contain_text("The rule net + tax = total fails")
        expect(page.locator("#reason")).to_contain_text("matches no one row of its lookup file")

        page.keyboard.type("birch works\nt\n")
        expect(field(has=box(page, "Customer"))).to_contain_text("Number: 70013")
        expect(box(page, "Signers")).to_be_focused()
        expect(page.locator("#sheet .mark")).to_have_count(2)
        button(page, "Remove Alder Works").click()
        button(page, "Next page").click()
        click_word(page, document, "Cedar", 2)
        click_word(page, document, "Works", 2)
        press(page, "Enter")
        expect(box(page, "Currency")).to_have_value("EUR")
        expect(page.locator("#reason")).to_contain_text("No words on the page are marked for it")
        press(page, "Enter")
        box(page, "Quantity, row 1").click()
        expect(page.locator("#reason")).to_contain_text("may be 1000 or 1")
        button(page, "1.000 → 1 ").click()
        box(page, "Price, row 2").click()
        expect(page.locator("#reason")).to_contain_text("fails in row 2")
        box(page, "Account, row 1").focus()
        button(page, "4600").click()
        box(page, "Account, row 2").focus()
        press(page, "Alt+2")

        after = saved(page, desk, document)

    fields = after["correction"]["fields"]
    assert [fields[name]["value"] for name in ("customer", "category", "currency")] == ["Birch Works", "travel", "EUR"]
    assert [(part["value"], part["page"]) for part in fields["signers"]["parts"]] == [
        ("Birch Works", 1),
        ("Cedar Works", 2),
    ]
    rows = [(row["quantity"]["value"], row["account"]["value"]) for row in after["values"]["items"]]
    assert rows == [("1", "4600"), ("2", "4600")]


def test_a_refusal_stays_on_every_screen_and_a_repeat_within_a_drop_is_reported(page, tmp_path):
    with LocalDesk(tmp_path, reads=True, max_upload=0.005) as desk:
        visit(page, desk)
        drop(page, {"large.pdf": invoice(9000)})
        expect(page.locator("#upload-status")).to_have_text("Finished 1 file, and 1 failed")
        drop(page, {"a.pdf": invoice(), "b.pdf": invoice()})

        expect(page.locator("#upload-problems")).to_contain_text("It was here already")
        button(page, "Start checking").click()
        expect(box(page, "Supplier")).to_be_focused()
        expect(page.get_by_text("Is over the limit of 0.005 MB")).to_be_visible()
        page.goto(f"{desk.url}/#/failed")
        page.reload()
        expect(page.locator("#rows")).to_contain_text("large.pdfIs over the limit of 0.005 MB")


def test_the_inbox_searches_every_state_shows_its_work_and_keeps_an_earlier_models_things(page, tmp_path, monkeypatch):
    with LocalDesk(tmp_path, audit=1) as desk:
        desk.correct(desk.put(invoice_result(accepted=True), "checked.pdf"), done=True).raise_for_status()
        for number in range(51):
            desk.store.refuse(f"{number}.pdf", 1, "is too large")
        visit(page, desk)
        expect(page.locator("#audit-advice")).to_contain_text("cannot tell yet")
    released = threading.Event()
    table = download.table
    monkeypatch.setattr(download, "table", lambda *arguments: released.wait(30) and table(*arguments))
    model = model_of({"total": "amount"}, digest="another")

    with Receiver(itertools.repeat(True)) as receiver, LocalDesk(tmp_path, model, webhook=receiver.url) as desk:
        put(desk.inbox, invoice_result("Alder Works", accepted=True), "stuck.pdf")
        visit(page, desk)
        expect(page.locator("#outbox")).to_contain_text("stuck.pdf: the receiver answered 500")
        expect(page.locator("#audit")).to_contain_text("Earlier model 1Fields: 90% promised, 100% measured, likely 26%")
        with page.expect_download():
            button(page, "Line items CSV").click()
            expect(page.locator("#preparing")).to_be_visible()
            released.set()
        expect(page.locator("#preparing")).to_be_hidden()

        box(page, "Search").fill("muller")
        expect(page.locator("#rows a")).to_have_text(["checked.pdf"])

        box(page, "Search").fill("")
        page.get_by_role("link", name="Failed").click()
        expect(page.locator("#rows tr")).to_have_count(50)
        button(page, "Next").click()
        expect(page.locator("#rows tr")).to_have_count(1)
        page.on("dialog", lambda dialog: dialog.accept())
        button(page, "Delete 0.pdf").click()
        expect(page.locator("#rows tr")).to_have_count(50)


def test_like_notices_are_one_and_a_phone_cuts_off_no_name_or_button(page, tmp_path):
    name = "Scanned invoice from the third floor's copier, March 2024.pdf"
    pages = [page_of("Words", number=number) for number in range(1, 13)]
    reasons = [Reason("unfamiliar", number, "unlike the training data") for number in (*range(1, 10), 12)]
    cut_off = """selector => [...document.querySelectorAll(selector)].filter((element) => element.offsetParent).filter(
        (element) => element.getBoundingClientRect().right > innerWidth || element.scrollWidth > element.clientWidth + 1
    ).map((element) => element.textContent)"""
    page.set_viewport_size({"width": 360, "height": 740})
    with LocalDesk(tmp_path) as desk:
        desk.put(replace(invoice_result(), pages=pages, reasons=reasons), name)
        visit(page, desk)
        expect(page.locator("#rows a")).to_have_text(name)
        assert page.evaluate(cut_off, "#inbox :is(button, td, h1, h2)") == []

        page.locator("#rows a").click()

        expect(page.locator("#notices p")).to_have_text(
            ["Pages 1–9, 12 are unlike the documents that the model learned from."]
        )
        assert page.evaluate(cut_off, "#review :is(.bar button, #name, #helper button, .tools button)") == []
