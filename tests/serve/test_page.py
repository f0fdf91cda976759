"""The page, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.serve import clerks
from tests.serve.clerks import downloaded, open_document, press, visit
from tests.serve.servers import STORED, Server, invoice
from tests.serve.two_tables import write_store

pytestmark = pytest.mark.slow
TOKEN = "a-token-of-some-length"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, "--store", tmp_path / "store", "--audit", 1) as server:
        yield server


def saved(page, server, document):
    return clerks.saved(page, server, document)["values"]


def test_corrections_by_keyboard_outlast_a_restart_and_reach_the_table(page, tmp_path):
    arguments, odd_name = ("--store", tmp_path / "store", "--audit", 1), "<img src=x onerror=alert(1)>.pdf"
    files = {"first.pdf": invoice(), odd_name: invoice(1), "cut.pdf": invoice()[:900]}
    with Server(tmp_path, *arguments, token=TOKEN) as server:
        page.goto(server.url)
        page.get_by_label("Token", exact=True).fill(TOKEN)
        press(page, "Enter")
        expect(page.get_by_text("There are no documents yet")).to_be_visible()
        for name, content in files.items():
            page.locator("#files").set_input_files({"name": name, "mimeType": "application/pdf", "buffer": content})
            expect(page.locator("#list, #upload-problems").get_by_text(name, exact=True)).to_be_visible()
        expect(page.locator("#upload-problems")).to_contain_text("cut.pdf: The PDF is cut off")
        assert page.locator("#list img").count() == 0

        page.get_by_role("button", name="Start checking").press("Enter")
        expect(page.get_by_label("Date")).to_be_focused()
        expect(page.locator("#sheet image")).to_be_attached()
        page.keyboard.type("31/02/2021\n")
        expect(page.locator("#fields")).to_contain_text("is not a date")
        press(page, "ArrowUp")
        page.keyboard.type("03/02/2021\n")
        expect(page.get_by_label("Total")).to_be_focused()
        press(page, "Enter")
        expect(page.get_by_label("Quantity, row 1")).to_be_focused()
        page.keyboard.type("24\n")
        expect(page.get_by_label("Amount, row 1")).to_be_focused()
        press(page, "ArrowDown", "Alt+r", "Alt+a")
        expect(page.get_by_label("Quantity, row 3")).to_be_focused()
        page.keyboard.type("7\n")
        expect(page.get_by_label("Amount, row 3")).to_be_focused()
        page.keyboard.type("1,000.50")
        press(page, "Control+Enter")
        expect(page.locator("#name")).to_have_text(odd_name)
        port = server.port

    with Server(tmp_path, *arguments, token=TOKEN, port=port):
        press(page, "Escape")
        expect(page.locator("#audit")).to_contain_text(
            "Fields: 80% promised, 50% measured, likely 7% to 93% (1 of 2 right"
        )
        values, items = downloaded(page, "CSV"), downloaded(page, "Line items CSV")

    assert [(it["file"], it["verdict"], it["date"]) for it in values] == [
        ("first.pdf", "accept", "2021-02-03"),
        (odd_name, "review", "2020-01-24"),
        ("cut.pdf", "error", ""),
    ]
    rows = [(it["quantity"], it["amount"]) for it in items if it["file"] == "first.pdf"]
    assert rows == [("24", "885.04"), ("2", "163.74"), ("7", "1000.50"), ("23", "1979.84")]


def test_a_value_comes_from_a_candidate_from_the_page_or_is_none_and_each_is_undone(page, server):
    document = open_document(page, server, server.add(invoice()), first="Date")
    words = [word["text"] for word in document["reading"]["result"]["pages"][0]["words"]]
    other = document["reading"]["candidates"]["total"][0]["value"]

    press(page, "Alt+0", "Alt+1")
    expect(page.get_by_label("Quantity, row 1")).to_be_focused()
    assert [it["value"] for it in saved(page, server, document)["fields"].values()] == [None, other]

    press(page, "Control+z")
    expect(page.get_by_label("Total")).to_have_value("3,152.90")
    page.locator(f"[data-word='{words.index('124.28')}']").click()
    press(page, "Enter")
    expect(page.get_by_label("Quantity, row 1")).to_be_focused()
    assert saved(page, server, document)["fields"]["total"]["value"] == "124.28"

    press(page, "Alt+w", "ArrowDown", "Enter")  # It goes from 23 to the 2 under it.
    expect(page.get_by_label("Amount, row 1")).to_be_focused()
    assert saved(page, server, document)["items"][0]["quantity"]["value"] == "2"

    press(page, "Control+z", "Control+z", "Control+z")
    expect(page.get_by_label("Date")).to_have_value("2020-01-24")
    assert saved(page, server, document) == document["values"]


def test_a_class_is_corrected_and_finishing_is_undone(page, tmp_path):
    with Server(tmp_path, "--store", tmp_path / "store", "--audit", 1, model=STORED / "version-2/classifier") as server:
        first, _ = server.add(invoice(), "a.pdf"), server.add(invoice(1), "b.pdf")
        other = next(it for it in first["model"]["classes"] if it != first["values"]["label"]["value"])
        open_document(page, server, first, first="Class")

        page.keyboard.type(other)
        press(page, "Enter")
        expect(page.locator("#finish")).to_be_focused()
        press(page, "Enter")
        expect(page.locator("#name")).to_have_text("b.pdf")
        assert [(it["file"], it["class"]) for it in server.table(state="done")] == [("a.pdf", other)]

        press(page, "Control+z")
        expect(page.locator("#name")).to_have_text("a.pdf")
        expect(page.locator("#state")).to_have_text("To review")


def test_a_second_table_is_checked_corrected_and_downloaded(page, tmp_path):
    with Server(tmp_path, "--store", write_store(tmp_path / "store", audits=[False])) as server:
        taxes = page.get_by_role("region", name="Taxes")
        visit(page, server, "documents/1")
        expect(page.get_by_label("Amount, row 2 of Taxes")).to_be_focused()
        expect(page.locator("#state")).to_have_text("2 to check")

        press(page, "Alt+1")
        expect(taxes.get_by_role("button", name="No row is missing")).to_be_focused()
        expect(page.locator("#helper-title")).to_have_text("Is a row of Taxes missing?")
        press(page, "Alt+a")
        expect(page.get_by_label("Rate, row 3 of Taxes")).to_be_focused()
        page.keyboard.type("17.5\n")
        expect(page.get_by_label("Amount, row 3 of Taxes")).to_be_focused()
        page.keyboard.type("3\n")
        expect(taxes.get_by_role("button", name="No row is missing")).to_be_focused()
        page.get_by_label("Remove row 1 of Taxes").click()
        expect(page.get_by_label("Rate, row 1 of Taxes")).to_have_value("5")
        press(page, "ArrowDown")
        expect(page.get_by_label("Rate, row 2 of Taxes")).to_be_focused()
        taxes.get_by_role("button", name="No row is missing").click()
        expect(page.locator("#finish")).to_be_focused()
        press(page, "Enter")

        tax_rows = downloaded(page, "Taxes CSV")
        item_rows = downloaded(page, "Line items CSV")

    assert [(row["rate"], row["amount"], row["to_check (taxes)"]) for row in tax_rows] == [
        ("5", "5.00", ""),
        ("17.5", "3.00", ""),
    ]
    assert [(row["description"], row["amount"]) for row in item_rows] == [("Bolts", "100.00")]
