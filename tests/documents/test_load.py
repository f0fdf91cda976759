import os
import subprocess
import sys

import pytest

from tests.documents.samples import SCAN_WORDS, scan, texts, write_pdf, write_tsv
from wukong_reader.documents.load import load_document
from wukong_reader.documents.words.direction import rotation_of
from wukong_reader.errors import InputError
from wukong_reader.page import Word
from wukong_reader.page.geometry import turn
from wukong_reader.system import limits

WORDS = [(text, (10 + 60 * n, 20, 60 + 60 * n, 40)) for n, text in enumerate(["my", "own", "supplied", "words"])]
SUPPLIED = [text for text, _ in WORDS]


@pytest.fixture
def form(tmp_path):
    scan()[0].save(tmp_path / "form.png")
    return tmp_path / "form.png"


def words_of(path, ocr="auto"):
    return texts(load_document(path, ocr).pages[0])


@pytest.mark.parametrize("name", ["form.tsv", "form.TSV", "form.png.tsv", "form.ocr.tsv"])
@pytest.mark.parametrize("ocr", ["auto", "never"])
def test_ocr_beside_the_page_comes_first(form, name, ocr):
    write_tsv(form.with_name(name), WORDS)
    page = load_document(form, ocr).pages[0]
    assert [(word.text, word.box) for word in page.words] == WORDS
    assert page.load_image().size == (480, 200)


def test_other_files_beside_the_page_do_not_count(form):
    form.with_suffix(".json").write_text('{"total": "9.00"}')
    form.with_suffix(".xml").write_text("<invoice/>")
    write_tsv(form.with_name("form.2.tsv"), WORDS)
    assert words_of(form) == SCAN_WORDS
    assert load_document(form, "never").pages[0].empty_reason == "the page is an image, and OCR is turned off"


def test_several_ocr_files_are_named_and_one_can_be_chosen(form):
    chosen = write_tsv(form.with_suffix(".tsv"), WORDS)
    form.with_name("form.alto.xml").write_text('<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#"></alto>')
    with pytest.raises(InputError, match=r"form\.png: .*\(form\.alto\.xml, form\.tsv\).*--ocr"):
        load_document(form)
    assert words_of(form, chosen) == words_of(form, str(chosen)) == words_of(chosen) == SUPPLIED


def test_a_folder_of_ocr_files_is_matched_by_stem(form, tmp_path):
    (folder := tmp_path / "ocr").mkdir()
    with pytest.raises(InputError, match="no OCR file with the stem 'form'"):
        load_document(form, folder)
    write_tsv(folder / "form.tsv", WORDS)
    assert words_of(form, folder) == SUPPLIED
    with pytest.raises(InputError, match="nevr: no such OCR file"):
        load_document(form, "nevr")


def test_a_folder_is_listed_once_until_it_changes(form, monkeypatch):
    listings, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: listings.append(folder) or listdir(folder))
    os.utime(form.parent, (0, 0))
    assert words_of(form, "never") == words_of(form, "never") == []
    assert listings.count(form.parent) == 1
    write_tsv(form.with_suffix(".tsv"), WORDS)
    assert words_of(form, "never") == SUPPLIED


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_supplied_ocr_of_a_sideways_page_is_turned(tmp_path, rotation):
    lying = [(text, turn(box, -rotation, 300, 300)) for text, box in WORDS]
    page = load_document(write_tsv(tmp_path / "a.tsv", lying, (300, 300))).pages[0]
    assert [(word.text, word.box) for word in page.upright().words] == WORDS


@pytest.mark.parametrize(("text", "step"), [("שלום", (-50, 0)), ("縦書き", (0, 50))])
def test_other_writing_directions_are_not_rotations(text, step):
    corners = [(500 + n * step[0], 500 + n * step[1]) for n in range(6)]
    assert rotation_of([Word(text, (x, y, x + 40, y + 40), 0) for x, y in corners]) == 0


@pytest.mark.parametrize("name", ["扫描 件.PDF", "misnamed.png", "no suffix"])
def test_content_decides_the_format(tmp_path, name):
    assert words_of(write_pdf(tmp_path / name, lambda canvas: canvas.drawString(9, 9, "Total"))) == ["Total"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.png", None, "no such file"),
        ("empty.pdf", b"", "the file is empty"),
        ("letter.docx", b"PK\x03\x04", "not an image in a known format"),
        ("page.pdf", b"<html>Not found</html>", "is not a PDF"),
        ("labels.json", b"{}", "OCR formats"),
    ],
)
def test_each_failure_is_one_line_with_file_and_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"^.*{name}: .*{cause}.*$"):
        load_document(tmp_path / name)


@pytest.mark.parametrize(("name", "limit"), [("a.pdf", limits.MAX_FILE_BYTES), ("a.json", limits.MAX_OCR_FILE_BYTES)])
def test_a_giant_file_is_refused_unread(tmp_path, name, limit):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(InputError, match=f"bytes, over the limit of {limit:,}"):
        load_document(tmp_path / name)


def test_a_born_digital_pdf_loads_no_ocr_engine(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", lambda canvas: canvas.drawString(9, 9, "Total"))
    script = (
        "import sys; from wukong_reader.documents.load import load_document; load_document(sys.argv[1]);"
        "print({'rapidocr', 'onnxruntime', 'mindspore'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("name", "rotation", "phrase"),
    [
        ("libreoffice-form.pdf", 0, "First Name Alice"),
        ("multicolumn.pdf", 0, "two columns filled with Lorem Ipsum text."),
        ("nics-background-checks-2015-11-rotated.pdf", 270, "Alabama 18,870 23,022"),
        ("jptest2.pdf", 0, "光 学 文 字 認 識"),
        ("phototest-rotated-R.png", 270, "12 point text to test the ocr code"),
    ],
)
def test_real_files(real_data, name, rotation, phrase):
    page = load_document(real_data / "files" / name).pages[0]
    assert page.rotation == rotation
    assert phrase in " ".join(texts(page))
