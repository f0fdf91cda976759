"""An OCR file beside a page is used or warned of, and any other file is left alone."""

import json

import pytest

from tests.documents.samples import TSV_HEADER, texts, write_pdf, write_tsv
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError

WORD = {"text": "Total", "box": [1, 2, 3, 4]}


@pytest.fixture
def form(tmp_path):
    return write_pdf(tmp_path / "form.pdf", *[lambda canvas: canvas.drawString(9, 9, "Total")] * 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("form.json", '{"Blocks": [{"BlockType": "PAGE", "Geo'),
        ("form.json", '{"status": "succ'),
        ("form.json", '{"JobStatus": "FAILED"}'),
        ("form.json", json.dumps({"lines": [WORD | {"confidence": 0.9}]})),
        ("form.textract.json", '{"message": "Throttled"}'),
        ("form.xml", '<?xml version="1.0"?><al'),
        ("form.xml", '<document><text><charParams l="1" charConfidence="90">T</charParams></text></document>'),
        ("form.hocr", "<html></html>"),
        ("form.tsv", ""),
        ("form.tsv", "5\t1\t1\t1\t1\t1\t9\t9\t40\t12\t95\tTotal\n"),
        ("form.tsv", TSV_HEADER.replace(" ", "\t") + "\n5\t1\n"),
    ],
)
def test_ocr_that_cannot_be_parsed_is_a_warning_beside_a_page_and_an_error_when_named(form, name, content):
    form.with_name(name).write_text(content)
    pages = load_document(form).pages
    assert [texts(page) for page in pages] == [["Total"]] * 2
    assert [[warning.code for warning in page.warnings] for page in pages] == [["unreadable_ocr_file"]] * 2
    assert name in pages[0].warnings[0].message
    for named in (form.with_name(name), form.parent):
        with pytest.raises(InputError, match=name):
            load_document(form, named)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("form.json", json.dumps({"form": [{"label": "question", "words": [WORD]}]})),
        ("form.json", '{"total": "9.00"}\n{"total": "8.00"}\n'),
        ("form.json", ""),
        ("form.xml", "<annotation><object><name>table</name><bndbox><xmin>1</xmin></bndbox></object></annotation>"),
        ("form.txt", "1,2,3,2,3,4,1,4,Total\n"),
        ("form.txt", '{"total": "9.00"'),
        ("form.ocr.txt", "Total"),
        ("form.tsv", "total\t9.00\n"),
        ("form.html", "<p>Total<br>"),
    ],
)
def test_an_unrelated_file_of_the_same_stem_is_no_warning(form, name, content):
    form.with_name(name).write_text(content)
    assert load_document(form).pages[0].warnings == ()


def test_ocr_of_another_document_is_still_refused(form):
    write_tsv(form.with_suffix(".tsv"), [("Total", (1, 2, 3, 4))])
    with pytest.raises(InputError, match="holds 1 page"):
        load_document(form)
