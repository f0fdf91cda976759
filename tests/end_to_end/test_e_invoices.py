"""E-invoices through the shipped model, a user's own, and one of an earlier release."""

import json
from dataclasses import replace

import pytest

from tests.commands import printed_by, wukong
from tests.documents.e_invoice_samples import FIELDS, ITEMS, PAGE, changed, cii, hybrid, ubl, ubl_credit_note
from tests.serve.servers import FIELDS_MODEL, Server, wait_until
from wukong_reader import Reader, calibrate, train
from wukong_reader.extraction import boosting
from wukong_reader.extraction.acceptance import Outcomes
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.extraction.extractor import Extractor
from wukong_reader.page import FieldValue

CREDIT = changed(cii(), ">380<", ">381<")
NEGATIVE = {"net": "-250.00", "tax": "-47.50", "total": "-297.50"}


@pytest.fixture(scope="module")
def reader():
    return Reader.load("wukong-invoice")


def values(result):
    return {name: found.value for name, found in result.fields.items()}


def rows(result):
    return [[cell.value for cell in row.values()] for row in result.items]


def to_check(result):
    cells = {(index, name): cell for index, row in enumerate(result.items or ()) for name, cell in row.items()}
    return {key for key, found in (result.fields | cells | result.more_rows).items() if not found.accepted}


def messages(result, code):
    return [reason.message for reason in result.reasons if reason.code == code]


def page_with(replacements):
    return [(replacements.get(text, text), left, top) for text, left, top in PAGE]


def misread(monkeypatch, **readings):
    """Have the model be sure of these values, whatever its weights."""
    own_result = Extractor.result

    def result(*arguments):
        found = own_result(*arguments)
        sure = {name: FieldValue(value, value, 1, (1, 1, 9, 9), 0.99) for name, value in readings.items()}
        return replace(found, fields=found.fields | sure)

    monkeypatch.setattr(Extractor, "result", result)


@pytest.mark.parametrize("content", [ubl().encode(), cii().encode(), hybrid(cii())], ids=["ubl", "cii", "pdf"])
def test_a_model_with_no_thresholds_accepts_all_that_the_xml_gives(reader, content):
    result = reader.read(content)

    assert (values(result), rows(result)) == (FIELDS, ITEMS)
    assert (result.verdict, result.reasons, to_check(result)) == ("accept", [], set())
    for found in [*result.fields.values(), *(cell for row in result.items for cell in row.values())]:
        inside = [word.text for word in result.pages[0].words if found.box[1] <= word.box[1] < found.box[3]]
        assert found.text in " ".join(inside)


@pytest.mark.parametrize("printed", ["4,4444", "4.4444"])
def test_a_price_with_four_decimals_is_confirmed(reader, printed):
    xml = changed(ubl(), ">35.00<", ">4.4444<")

    assert reader.read(hybrid(xml, page_with({"35,00": printed}))).verdict == "accept"


def test_a_credit_note_has_the_pages_sign_or_else_a_minus(reader):
    minus = {text: f"-{text}" for text in ("140,00", "110,00", "250,00 €", "47,50 €", "297,50 €")}
    negative_rows = [[*row[:3], f"-{row[3]}"] for row in ITEMS]

    alone = reader.read(ubl_credit_note().encode())
    signed = reader.read(hybrid(CREDIT, page_with(minus)))
    unsigned = reader.read(hybrid(CREDIT))
    invoice = reader.read(hybrid(changed(cii(), ">380<", ">389<"), page_with(minus)))

    assert (values(alone), rows(alone)) == (values(signed), rows(signed)) == (FIELDS | NEGATIVE, negative_rows)
    assert (values(unsigned), rows(unsigned)) == (FIELDS, ITEMS)
    assert alone.verdict == signed.verdict == unsigned.verdict == "accept"
    assert values(invoice) == FIELDS and {"net", "tax", "total"} <= to_check(invoice)


def test_a_value_that_differs_is_shown_both_ways_and_the_others_are_accepted(reader):
    xml = changed(cii(), FIELDS["iban"], "DE02120300000000202051", ">110.00<", ">111.00<")

    result = reader.read(hybrid(xml))

    assert messages(result, "differs_from_xml") == [
        "iban is DE02120300000000202051 in the XML, and DE89370400440532013000 on the page",
        "amount in row 2 of items is 111.00 in the XML, and 110.00 on the page",
    ]
    assert result.verdict == "review" and to_check(result) == {"iban", (1, "amount")}
    assert result.fields["iban"].value == "DE02120300000000202051"
    assert result.candidates["iban"][0].value == FIELDS["iban"]
    assert result.item_candidates[1]["amount"][0].value == "110.00"


def test_a_cell_is_not_confirmed_by_another_row_and_a_row_that_the_xml_lacks_is_missed(reader):
    swapped = reader.read(hybrid(cii([[*ITEMS[0][:1], "2", *ITEMS[0][2:]], [*ITEMS[1][:1], "4", *ITEMS[1][2:]]])))
    short = reader.read(hybrid(cii(ITEMS[:1])))

    assert to_check(swapped) == {(0, "quantity"), (1, "quantity")}
    assert rows(short) == ITEMS[:1] and to_check(short) == {"items"}
    assert "1 more on the page" in messages(short, "differs_from_xml")[0]


@pytest.mark.parametrize(
    ("change", "readings", "differs"),
    [
        (("20240318", "20240304"), {"due_date": "2024-03-18"}, "due_date"),
        (("Tischlerei Brandl GmbH", "Hotel Seeblick KG"), {name: FIELDS[name] for name in FIELDS}, "supplier"),
        ((), {"total": "197.50", "customer": "Uferweg 9"}, None),
    ],
    ids=["under another key", "as another field", "amount due"],
)
def test_a_value_that_is_printed_somewhere_against_a_sure_reading(reader, monkeypatch, change, readings, differs):
    misread(monkeypatch, **readings)

    result = reader.read(hybrid(changed(cii(), *change)))

    assert [reason.field for reason in result.reasons if reason.code == "differs_from_xml"] == [differs] * bool(differs)
    assert to_check(result) == {differs} - {None}


def test_the_taxes_of_two_rates_confirm_their_sum(reader, monkeypatch):
    misread(monkeypatch, tax="26.60")
    page = [*page_with({"47,50 €": "26,60 €"}), ("MwSt. 7 %", 360, 368), ("20,90 €", 507, 368)]

    assert reader.read(hybrid(cii(), page)).verdict == "accept"
    assert to_check(reader.read(hybrid(cii(), page[:-1]))) == {"tax"}


def test_a_pdf_is_read_from_its_page_for_what_its_xml_lacks_or_if_that_is_broken(reader):
    minimal = reader.read(hybrid(changed(cii([]), "20240318", "")))
    broken = reader.read(hybrid(cii()[:-90]))
    blank = reader.read(hybrid(cii(), []))

    assert (values(minimal), rows(minimal)) == (FIELDS, ITEMS)
    assert {key for key in to_check(minimal) if isinstance(key, str)} == {"due_date", "items"}
    assert broken.fields["total"].value == "297.50" and messages(broken, "unreadable_xml")
    assert values(blank) == FIELDS and messages(blank, "not_on_page")
    assert len(to_check(broken)) == len(to_check(blank)) == 12 + 8 + 1


@pytest.mark.parametrize(
    ("xml", "code", "withheld"),
    [
        (changed(ubl(), "0130 00", "0130 01"), "invalid_value", {"iban"}),
        (changed(ubl(), "2024-03-04", "04.03.2024"), "invalid_value", {"date"}),
        (changed(ubl(), ">140.00<", ">1,400<"), "invalid_value", {(0, "amount")}),
        (changed(ubl(), ">297.50<", ">298.50<"), "rule_failed", {"net", "tax", "total"}),
        (changed(ubl(), ">297.50<", "><"), "uncertain_field", {"total"}),
        (
            changed(ubl(), "<b:DueDate>", "<b:DueDate>2024-04-01</b:DueDate><b:DueDate>"),
            "ambiguous_value",
            {"due_date"},
        ),
        (changed(cii([]), ">380<", ">381<", ">2", ">-2", ">-20", ">20", ">47", ">-47"), "ambiguous_value", {*NEGATIVE}),
    ],
    ids=["checksum", "date", "amount", "rule", "no total", "two due dates", "negative credit note"],
)
def test_what_withholds_a_value_of_a_file_that_is_only_xml(reader, xml, code, withheld):
    result = reader.read(xml.encode())

    assert result.verdict == "review" and messages(result, code) and to_check(result) == withheld


def test_a_schema_picks_fields_and_its_lookup_file_spells_the_names(tmp_path):
    (tmp_path / "firms.csv").write_text("supplier,account\nHOLZWURM,70001\nOther Ltd,70002\n")
    (tmp_path / "few.yaml").write_text("fields: {supplier: {lookup: firms.csv}, total: , items: {columns: {amount: }}}")
    reader = Reader.load("wukong-invoice", schema=tmp_path / "few.yaml")

    listed = reader.read(changed(ubl(), "0130 00", "0130 01").encode())
    unlisted = reader.read(cii().encode())

    assert (values(listed), rows(listed)) == ({"supplier": "HOLZWURM", "total": "297.50"}, [["140.00"], ["110.00"]])
    assert listed.verdict == "accept" and listed.fields["supplier"].lookup == {"account": "70001"}
    assert to_check(unlisted) == {"supplier"} and messages(unlisted, "not_in_lookup")


def test_a_users_columns_are_matched_by_their_values_and_keep_their_spelling(tmp_path, monkeypatch):
    monkeypatch.setattr(boosting, "ROUNDS", 15)
    monkeypatch.setattr(linear_fitting, "MIN_UPDATES", 0)
    lines = ["file,Lieferant,Beleg,Brutto,total,Strasse"]
    for number in range(6):
        page = page_with({"Rechnungsnummer: 2024-0317": f"Rechnungsnummer: RE-77{number}1"})
        page.append(("www.tischlerei-brandl.de", 40, 58))
        (tmp_path / f"{number}.pdf").write_bytes(hybrid({}, page))
        lines.append(f"{number}.pdf,TISCHLEREI Brandl,RE-77{number}1,297.50,250.00,Uferweg 9")
    (tmp_path / "values.csv").write_text("\n".join(lines))

    result = Reader.load(train("fields", data=tmp_path / "values.csv", out=tmp_path / "model")).read(ubl().encode())

    assert list(values(result).values())[:4] == ["TISCHLEREI Brandl", "2024-0317", "297.50", "250.00"]
    assert to_check(result) == {"Strasse"}


def test_a_model_of_an_earlier_release_goes_by_its_columns_names():
    # This model has learned that the line items add up to the total.
    result = Reader.load(FIELDS_MODEL).read(ubl([["Regal", "1", "297.50", "297.50"]]).encode())
    shared = {name: (found.value, found.accepted) for name, found in result.fields.items() if name in FIELDS}

    assert shared == {"date": ("2024-03-04", True), "total": ("297.50", True)}


def test_thresholds_are_tested_on_what_the_page_says(tmp_path, monkeypatch):
    (tmp_path / "a.pdf").write_bytes(hybrid(changed(cii(), "297.50", "1.00")))
    (tmp_path / "values.csv").write_text("file,total\na.pdf,1.00\n")
    tested = []
    outcomes_of = Outcomes.of
    monkeypatch.setattr(Outcomes, "of", lambda pairs, *more: tested.extend(pairs) or outcomes_of(pairs, *more))

    calibrate("wukong-invoice", data=tmp_path / "values.csv", out=tmp_path / "tested")

    assert {result.fields["total"].value for _, result in tested} == {"297.50"}


def test_workers_a_report_and_a_resumed_run(tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "a.pdf").write_bytes(hybrid(cii()))
    (inbox / "b.xml").write_text(changed(ubl(), "Montage", "&lt;script&gt;Montage"), encoding="utf-8")
    command = ["read", "wukong-invoice", inbox, "--out", tmp_path / "out.jsonl", "--report", tmp_path / "report"]

    wukong(*command, "--workers", 2)
    first = (tmp_path / "out.jsonl").read_text(encoding="utf-8")
    printed_by(*command, "--resume")
    report = (tmp_path / "report/index.html").read_text(encoding="utf-8")

    assert (tmp_path / "out.jsonl").read_text(encoding="utf-8") == first
    assert [json.loads(line)["verdict"] for line in first.splitlines()] == ["accept", "accept"]
    assert report.count("data:image/jpeg") == 2 and "&lt;script&gt;Montage" in report


def test_the_server_keeps_an_xml_file_and_draws_its_page(tmp_path):
    with Server(tmp_path, "--store", tmp_path / "store", "--audit", 0, model="wukong-invoice") as server:
        id = server.upload(ubl().encode(), "bill.xml").json()["id"]
        wait_until(lambda: server.fetch(id)["state"] != "queued")
        stored = server.fetch(id)
        image = server.client.get(f"/v1/documents/{id}/pages/1/image")

    assert stored["state"] == "accepted" and image.headers["content-type"] == "image/jpeg"


LIEFERANT = "Lieferant GmbH|Kunden AG Mitte|471102"
EINFACH = ["Trennblätter A4|20|9.90|198.00", "Joghurt Banane|50|5.50|275.00"]
BEI_SPIEL = "496.00|75.04|571.04|EUR|DE88200800000970375700|DE136695976"
# These were copied from each sample's XML. A star stands for a value that the XML does not give.
SAMPLES = {
    "Avoir_FR_type381_BASIC.pdf": [
        "Au bon moulin|Ma jolie boutique|AV-2017-0005|PO445|2017-11-16|2017-11-16|-218.48|-14.99|-233.47|EUR|*|"
        "FR11999999998",
        "Nougat de l'Abbaye 250g|5|4.10|-20.48",
        "Huile d'olive à l'ancienne|10|19.80|-198.00",
    ],
    "EN16931_Einfach.*.xml": [f"{LIEFERANT}||2018-03-05||473.00|56.87|529.87|EUR||DE123456789", *EINFACH],
    "EN16931_Gutschrift.*.xml": [f"{LIEFERANT}||2018-03-05||473.00|56.87|529.87|EUR||DE123456789", *EINFACH],
    "EN16931_Rabatte.*.xml": [
        f"{LIEFERANT}|2013-471331|2018-06-05||193.77|21.30|215.07|EUR||DE123456789",
        "Kunstrasen grün 3m breit|3|3.3333|10.00",
        "Schweinesteak|5|5.50|27.50",
        "Mineralwasser Medium 12 x 1,0l PET|20|5.49|109.80",
        "Pfand|20|2.77|55.40",
    ],
    "Facture_FR_MINIMUM.pdf": [
        "Au bon moulin|Ma jolie boutique|FA-2017-0010|PO445|2017-11-13|*|624.90|46.25|671.15|EUR|*|FR11999999998"
    ],
    "Mustang*_502.pdf": [
        f"Bei Spiel GmbH|Theodor Est|RE-20140703/502|*|2014-07-03|2014-07-24|{BEI_SPIEL}",
        "Künstlerische Gestaltung (Stunde)|1|160.00|171.20",
        "Luftballon|400|0.79|376.04",
        "Heiße Luft pro Liter|200|0.10|23.80",
    ],
    "Mustang*_withBOM.pdf": [
        f"Bei Spiel GmbH|Theodor Est|RE-20201121/508|*|2020-11-21|2020-12-12|{BEI_SPIEL}",
        "Design (hours)|1|160.00|160.00",
        "Ballons|400|0.79|316.00",
        "Hot air „heiße Luft“ (litres)|800|0.025|20.00",
    ],
    "ZUGFeRD_1p0_COMFORT_Einfach.pdf": [
        f"{LIEFERANT}|*|2013-03-05|2013-04-04|473.00|56.87|529.87|EUR|DE08700901001234567890|DE123456789",
        *EINFACH,
    ],
    "ubl-tc434-creditnote1.xml": [
        "My Supplier Company|My Customer Company|018304 / 28865||2019-09-23||-100.11|0.00|-100.11|EUR|"
        "BE91000000143476|BE0000000196",
        "Exonération du versement du PP|1|100.11|-100.11",
    ],
}
# The pages of these samples do contradict their XML. The VAT id DE123456789 of others is made up.
CONTRADICTED = {
    "Avoir_FR_type381_BASIC.pdf": {(0, "unit_price")},
    "Mustang*_502.pdf": {(row, "amount") for row in range(3)},
    "Mustang*_withBOM.pdf": {"invoice_number", "date", "due_date"},
}


@pytest.mark.parametrize("pattern", SAMPLES)
def test_the_real_samples(reader, real_data, pattern):
    header, *lines = [line.split("|") for line in SAMPLES[pattern]]
    fields = {name: value or None for name, value in zip(FIELDS, header, strict=True) if value != "*"}
    withheld = CONTRADICTED.get(pattern, set()) | ({"vat_id"} if fields["vat_id"] == "DE123456789" else set())
    files = sorted((real_data / "e-invoices").glob(pattern))

    assert files
    for result in map(reader.read, files):
        assert fields.items() <= values(result).items() and (not lines or rows(result) == lines)
        assert {key for key in to_check(result) if key in fields or (lines and key not in FIELDS)} == withheld
