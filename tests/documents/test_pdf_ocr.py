import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps
from reportlab.graphics.barcode.code128 import Code128
from reportlab.graphics.barcode.qr import QrCode

from tests.documents.pdf_samples import HELVETICA, draw_outlines, drawn, only_page, paste, said, stream, written
from tests.documents.samples import FONT, SCAN_LINES, SCAN_WORDS, ink_outside_boxes, scan, texts, write_pdf, write_tsv
from wukong_reader.documents.doubts import Doubts
from wukong_reader.documents.pdf import ocr as pdf_ocr
from wukong_reader.documents.pdf.ocr import read_doubts
from wukong_reader.page import Page, Word

SCANNED = " ".join(SCAN_LINES)
A4 = (595, 842)


def small_scan(canvas):
    paste(canvas, scan()[0], 60, 500, 0.35)


def white_on_black(canvas):
    paste(canvas, ImageOps.invert(scan()[0]), 60, 500)


def tilted_scan(canvas):
    paste(canvas, scan()[0].rotate(3, Image.BICUBIC, fillcolor="white").point(lambda value: 90 + value / 2), 60, 500)


def outlines(canvas):
    for row, line in enumerate(SCAN_LINES):
        draw_outlines(canvas, 60, 700 - 150 * row, line, 9 + 5 * row)


@pytest.mark.parametrize(
    ("unread", "rotation"), [(small_scan, 0), (white_on_black, 90), (tilted_scan, 0), (outlines, 0)]
)
def test_text_that_the_layer_lacks_is_read_or_warned_of(tmp_path, unread, rotation):
    def draw(canvas):
        canvas.drawString(60, 780, "Expense claim")
        unread(canvas)
        canvas.drawString(60, 100, "Page 1")

    page = drawn(tmp_path, draw, size=A4, rotation=rotation)
    assert said(page) == f"Expense claim {SCANNED} Page 1"
    assert unread not in (small_scan, outlines) or ink_outside_boxes(page) is None
    warned = drawn(tmp_path, draw, size=A4, rotation=rotation, ocr="never")
    areas = 3 if unread is outlines else 1  # The outlined lines lie far apart.
    assert said(warned) == "Expense claim Page 1" + " !unread_area" * areas


@pytest.mark.parametrize("is_image", [False, True])
def test_one_drawn_figure_joins_its_typed_line(tmp_path, is_image):
    def draw(canvas):
        canvas.drawString(60, 780, "Total due")
        if is_image:
            paste(canvas, scan(["742.60"])[0].crop((26, 22, 120, 56)), 114, 776)
        else:
            draw_outlines(canvas, 116, 780, "742.60", 11)

    page = drawn(tmp_path, draw, size=A4)
    assert (said(page), {word.line for word in page.words}) == ("Total due 742.60", {0})


def logo(canvas):
    image = Image.new("RGB", (300, 100), "white")
    ImageDraw.Draw(image).ellipse((5, 5, 95, 95), "teal")
    ImageDraw.Draw(image).text((105, 25), "Acme", "navy", ImageFont.truetype(FONT, 48))
    paste(canvas, image, 400, 760)


def chart(canvas):
    canvas.grid(range(60, 400, 40), range(200, 400, 40))
    for step in range(20):
        canvas.rect(60 + 12 * step, 450, 8, 10 + step * 7 % 30, fill=1)
        canvas.circle(60 + 9 * step, 600 + step % 3, 3)
    for step in range(12):
        canvas.circle(470 + step % 2 * 70.3, 60 + 57.7 * step, 18 + step, stroke=0, fill=1)
    canvas.setDash(4, 3)
    canvas.line(60, 700, 500, 700)


def barcodes(canvas):
    Code128("4711-0815-42", barHeight=25, barWidth=1).drawOn(canvas, 60, 500)
    QrCode("https://example.com/4711").drawOn(canvas, 300, 400)


def photo(canvas):
    pixels = np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8)
    paste(canvas, Image.fromarray(pixels).resize((600, 450), Image.BICUBIC), 60, 300)


@pytest.mark.parametrize("picture", [logo, chart, barcodes, photo])
def test_a_picture_adds_neither_words_nor_a_warning(tmp_path, monkeypatch, picture):
    def draw(canvas):
        canvas.drawString(60, 780, "Total 742.60")
        picture(canvas)

    if picture in (logo, chart):
        monkeypatch.delattr(pdf_ocr, "recognise_page")
    assert [said(drawn(tmp_path, draw, size=A4, ocr=ocr)) for ocr in ("auto", "never")] == ["Total 742.60"] * 2


def searchable(words, is_under=False):
    """A scan with an OCR layer of these words, which is either invisible or under the image."""
    image, boxes = scan()

    def draw(canvas):
        canvas.setFont("Vera", 12)
        if not is_under:
            paste(canvas, image, 0, 200)
        for word, box in zip(words, boxes, strict=False):
            canvas.drawString(box[0] / 2, 276 - 25 * (box[1] // 50), word, mode=0 if is_under else 3)
        if is_under:
            paste(canvas, image, 0, 200)

    return draw


@pytest.mark.parametrize(("is_under", "rotation"), [(False, 0), (True, 0), (False, 270)])
def test_a_true_ocr_layer_stays(tmp_path, is_under, rotation):
    words = [word.replace("Invoice", "invoice") for word in SCAN_WORDS]
    for ocr in "auto", "never":
        page = drawn(tmp_path, searchable(words, is_under), ocr=ocr, rotation=rotation)
        assert (said(page), page.text_source) == (" ".join(words), "pdf")


@pytest.mark.parametrize(
    "layer",
    [
        "|nv.,c; nurnb;r 4?!1 P@yrn;nt w|th!n th|r+y d;y5 7.t,| arn.un+ 9B;S0",
        "Lnvolce rumbar 4711 Pavmenl wilhln lhlrly davs Tolal arnounl 98.50",
        SCANNED.replace("98.50", "93.50"),
        "Invoice number 4711",
    ],
)
def test_a_false_or_partial_ocr_layer_gives_way(tmp_path, layer):
    assert said(drawn(tmp_path, searchable(layer.split()))) == SCANNED


def test_a_faint_scan_keeps_its_layer_or_is_read(tmp_path):
    def stamped(canvas):
        paste(canvas, scan()[0].point(lambda value: 220 + value * 35 // 255), 0, 200)
        canvas.drawString(9, 190, "Received")

    def with_layer(canvas):
        stamped(canvas)
        canvas.drawString(15, 276, "Invoice", mode=3)

    assert said(drawn(tmp_path, stamped, crop=(0, 180, 240, 300))) == f"{SCANNED} Received"
    assert said(drawn(tmp_path, with_layer, ocr="never")) == "Invoice Received"


def test_a_junk_layer_gets_a_warning_without_ocr(tmp_path):
    page = drawn(tmp_path, searchable(["|nv.,c;", "nurnb;r", "4?!1", "P@yrn;nt", "w|th!n"]), ocr="never")
    assert "!doubtful_text_layer" in said(page)


def mapped(folder, characters, ocr="auto"):
    """A typed page whose font says that its characters are others."""
    pairs = " ".join(f"<{ord(shown):02x}> <{ord(claimed):04x}>" for shown, claimed in characters.items())
    table = (
        f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(characters)} beginbfchar {pairs} endbfchar"
    )
    content = "BT/F 12 Tf 20 TL 40 250 Td" + "".join(f"({line})'" for line in SCAN_LINES) + " ET"
    return written(folder, content, stream(f"{table} endcmap"), font=f"{HELVETICA}/ToUnicode 5 0 R", ocr=ocr)


@pytest.mark.parametrize(
    "characters",
    [
        {digit: chr(0xE000 + int(digit)) for digit in "0123456789"},
        {"8": "\ufffd"},
        {letter: chr(ord(letter) + 3) for letter in "abcdefghijklmnopqrstuvw"},
        {letter: chr(ord(letter) + 0x80) for letter in "abcdefghijklmnopqrstuvwxyz"},
        dict(zip("0123456789", "1234567890", strict=True)),
    ],
)
def test_a_font_that_misnames_its_characters_is_read_by_ocr(tmp_path, characters):
    assert said(mapped(tmp_path, characters)) == SCANNED


def test_unreadable_characters_get_a_warning_without_ocr(tmp_path):
    page = mapped(tmp_path, {"8": "\ue008"}, "never")
    assert [(warning.code, warning.box) for warning in page.warnings] == [("unreadable_characters", page.words[-1].box)]


def test_ocr_always_passes_over_the_text_layer_and_the_ocr_file(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", lambda canvas: canvas.drawString(40, 250, "Total amount"))
    write_tsv(tmp_path / "a.tsv", [("Supplied", (30, 30, 90, 50))], size=(400, 300))
    assert said(only_page(path)) == "Supplied"
    page = only_page(path, "always")
    assert (said(page), page.text_source) == ("Total amount", "rapidocr")


def test_the_awkward_files_are_read_as_they_show():
    folder = Path(os.environ.get("WUKONG_TEST_DATA", "absent"), "awkward")
    if not folder.is_dir():
        pytest.skip("WUKONG_TEST_DATA has no folder awkward")
    cases = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    for name in [name for name in cases if name.endswith(".pdf")]:
        case, page = cases[name], only_page(folder / name)
        words = texts(page)
        assert set(case["must_contain"]) <= set(words) and not set(case["must_not_contain"]) & set(words), name
        assert all(words.count(word) == 1 for word in case.get("exactly_once", ())), name
        assert case.get("in_one_run", "") in " ".join(words), name
        assert "mark_before" not in case or words[words.index(case["mark_before"]) - 1] == "☑", name
        assert {warning.code for warning in page.warnings} <= {"missing_font"}, name


def test_junk_over_a_scans_rule_is_no_warning():
    words = (Word("Total", (10, 10, 60, 22), 0), Word("9.00", (70, 10, 99, 22), 0), Word("\ufffd", (10, 40, 99, 42), 1))
    blank = Image.new("RGB", (200, 200), "white")
    page = Page(1, 100, 100, "pt", "pdf", words, load_image=blank.copy)
    assert said(read_doubts("a.pdf", page, Doubts(unreadable=[2], unproven=[2], body=3))) == "Total 9.00"
    assert "!unreadable_characters" in said(read_doubts("a.pdf", page, Doubts(unreadable=[2], body=3)))
