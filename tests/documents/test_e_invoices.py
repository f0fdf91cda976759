"""Loading e-invoices: their values, their plain pages, and their faults."""

import json
import pickle

import numpy as np
import pytest

from tests.datasets.loading import loaded
from tests.documents.e_invoice_samples import FIELDS, ITEMS, changed, cii, hybrid, ubl, ubl_credit_note
from wukong_reader import InputError
from wukong_reader.datasets import jsonl
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.e_invoices import drawing
from wukong_reader.documents.load import load_document, wordless_pages
from wukong_reader.results import pages_json
from wukong_reader.results.record import Record
from wukong_reader.system import limits

COLUMNS = ("description", "quantity", "unit_price", "amount")


def stated(content):
    invoice = load_document(content.encode() if isinstance(content, str) else content).e_invoice
    fields = {term: values[0] for term, values in invoice.fields.items() if term in FIELDS}
    return fields, [[line[term][0] for term in COLUMNS] for line in invoice.lines]


@pytest.mark.parametrize(
    "content",
    [
        ubl(),
        cii(),
        ubl().encode("utf-8-sig"),
        changed(cii(), "UTF-8", "UTF-16").encode("utf-16"),
        changed(cii(), "UTF-8", "ISO-8859-1").encode("latin-1"),
        "\r\n" + changed(ubl(), "?>", f"?><!--{'licence ' * 900}-->"),
        changed(ubl(), "?>", "?><StandardBusinessDocument><ID>7</ID>") + "</StandardBusinessDocument>",
        changed(cii(), ">380<", ">389<"),
        hybrid(cii()),
        hybrid({"timesheet.xml": "<hours/>", "Rechnung 17.XML": ubl(), "terms.txt": "none"}),
    ],
    ids=["ubl", "cii", "bom", "utf-16", "latin-1", "comment", "envelope", "self-billed", "factur-x", "other-name"],
)
def test_the_values_are_read(content):
    assert stated(content) == (FIELDS, ITEMS)


@pytest.mark.parametrize("xml", [ubl_credit_note(), changed(cii(), ">380<", ">381<")], ids=["ubl", "cii"])
def test_a_credit_note_has_negative_amounts(xml):
    fields, items = stated(xml)

    assert fields == FIELDS | {"net": "-250.00", "tax": "-47.50", "total": "-297.50"}
    assert items == [[*row[:3], f"-{row[3]}"] for row in ITEMS]


def test_a_price_of_many_pieces_is_divided_and_a_line_that_sums_others_is_left_out():
    per_hundred = changed(ubl(), "35.00</b:PriceAmount>", "3500</b:PriceAmount><b:BaseQuantity>100</b:BaseQuantity>")
    group = "<a:AssociatedDocumentLineDocument><a:LineStatusReasonCode>GROUP</a:LineStatusReasonCode>"
    product = "<a:SpecifiedTradeProduct><a:Name>Sum"
    grouped = changed(
        cii([["Sum", "1", "250.00", "250.00"], *ITEMS]), product, f"{group}</a:AssociatedDocumentLineDocument>{product}"
    )

    assert stated(per_hundred)[1] == stated(grouped)[1] == ITEMS


@pytest.mark.parametrize("has_fonts", [True, False])
def test_the_plain_pages_have_ink_in_each_words_box_and_nowhere_else(tmp_path, monkeypatch, has_fonts):
    if not has_fonts:
        monkeypatch.setattr(drawing, "_system_font", lambda: None)
    items = [[f"Brett {number} " + "lang und breit " * (number % 5), "1", "2.00", "2.00"] for number in range(60)]
    (file := tmp_path / "no-suffix").write_text(ubl(items), encoding="utf-8")

    pages = load_document(file, ocr="always").pages
    words = [word.text for page in pages for word in page.words]

    assert [word for word in words if word.isdigit() and word != "1"] == [str(n) for n in range(60) if n != 1]
    assert [page.words[0].text for page in pages] == ["Invoice", "Description"] and words[-1] == "197.50"
    for page, frame in zip(pages, wordless_pages(file), strict=True):
        ink = np.array(frame.load_image().convert("L")) < 128
        boxes = [np.round(np.array(word.box) * ink.shape[1] / page.width).astype(int) for word in page.words]
        assert all(ink[top:bottom, left:right].any() for left, top, right, bottom in boxes)
        for left, top, right, bottom in boxes:
            ink[top - 2 : bottom + 2, left - 4 : right + 4] = False
        assert not ink.any()


@pytest.mark.parametrize("content", [ubl_credit_note().encode(), hybrid(cii())], ids=["xml", "pdf"])
def test_the_xml_goes_with_the_pages_to_a_worker_and_into_a_record(content):
    document = load_document(content)

    assert document.e_invoice.fields["iban"] == [FIELDS["iban"]]
    assert pickle.loads(pickle.dumps(document)).e_invoice == document.e_invoice
    assert Record.of(document).restore().e_invoice == document.e_invoice


FAULTS = {
    "cut": (cii()[:-90], "is damaged or cut off"),
    "entity": (changed(cii(), "?>", '?><!DOCTYPE x [<!ENTITY e "1">]>'), "declares XML entities"),
    "empty": ('<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"/>', "neither a number nor"),
    "two": (f"<Batch>{ubl().partition('?>')[2] * 2}</Batch>", "holds 2 invoices"),
    "long": (changed(ubl(), "Holzwurm", "x" * 10_001), "its supplier has 10,001 characters"),
    "unknown": ("<FatturaElettronica/>", "UBL or CII"),
}


@pytest.mark.parametrize(("xml", "cause"), FAULTS.values(), ids=FAULTS)
def test_bad_xml_is_an_error_alone_and_a_warning_in_a_pdf(xml, cause):
    with pytest.raises(InputError, match=rf"bill\.xml: .*{cause}"):
        load_document(xml.encode(), name="bill.xml")
    [page] = load_document(hybrid(xml)).pages
    [warning] = page.warnings

    assert page.e_invoice is None and "297,50" in [word.text for word in page.words]
    assert warning.code == "unreadable_xml" and "factur-x.xml: " in warning.message and cause in warning.message


@pytest.mark.parametrize(
    ("limit", "unit"), [("MAX_XML_BYTES", "bytes"), ("MAX_XML_TAGS", "tags"), ("MAX_INVOICE_LINES", "lines")]
)
def test_the_limits_hold_alone_and_in_a_pdf(monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 1)

    with pytest.raises(InputError, match=f"{unit}, over the limit of 1"):
        load_document(cii().encode())
    assert f"{unit}, over the limit of 1" in load_document(hybrid(cii())).pages[0].warnings[0].message


def test_other_attachments_are_no_e_invoice_and_two_that_differ_are_not_chosen_from():
    [plain] = load_document(hybrid({"timesheet.xml": "<hours"})).pages
    [torn] = load_document(hybrid({"a.xml": cii(), "b.xml": changed(cii(), "297.50", "1.00")})).pages

    assert plain.e_invoice is None and not plain.warnings
    assert torn.e_invoice is None and "b.xml: is a second e-invoice" in torn.warnings[0].message


def test_a_folders_e_invoices_are_documents_even_beside_a_pdf_of_their_name(tmp_path):
    (tmp_path / "a.pdf").write_bytes(hybrid({}))
    for name in ("a.xml", "b.xml"):
        (tmp_path / name).write_text(ubl(), encoding="utf-8")

    assert [path.name for path in find_files([tmp_path])] == ["a.pdf", "a.xml", "b.xml"]
    assert not load_document(tmp_path / "a.pdf").pages[0].warnings


def test_what_was_printed_of_an_e_invoice_is_a_data_set_with_its_images(tmp_path):
    (tmp_path / "a.xml").write_text(ubl(), encoding="utf-8")
    (tmp_path / "train.jsonl").write_text(json.dumps(pages_json(load_document(tmp_path / "a.xml"))), encoding="utf-8")

    [document] = loaded(jsonl, tmp_path / "train.jsonl", "all")

    assert document.pages[0].load_image().width > 1000
