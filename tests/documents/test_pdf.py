import pickle

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics

from tests.documents.pdf_samples import edited, only_page
from tests.documents.samples import SCAN_WORDS, ink_outside_boxes, scan, texts, write_pdf
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError
from wukong_reader.system import limits

INVOICE = [("Invoice", 0), ("number:", 0), ("4711", 1), ("Total", 2), ("due:", 2), ("9.00", 3)]


def invoice(canvas):
    """Drawn in another order than it is read."""
    canvas.drawString(250, 200, "9.00")
    canvas.drawString(250, 240, "4711")
    canvas.drawString(60, 200, "Total due:")
    canvas.drawString(60, 240, "Invoice number:")


def scanned(canvas):
    canvas.drawImage(ImageReader(scan()[0]), 0, 100, 400, 167)


def blank(canvas):
    pass


def test_words_lines_and_boxes_of_a_text_layer(tmp_path):
    page = only_page(write_pdf(tmp_path / "a.pdf", invoice))
    assert (page.width, page.height, page.unit, page.text_source, page.rotation) == (400, 300, "pt", "pdf", 0)
    assert [(word.text, word.line) for word in page.words] == INVOICE
    right = 250 + pdfmetrics.stringWidth("4711", "Helvetica", 12)
    assert page.words[2].box == pytest.approx((250, 60 - 11, right, 60 + 3), abs=2)
    assert ink_outside_boxes(pickle.loads(pickle.dumps(page))) is None


@pytest.mark.parametrize("crop", [None, (40, 150, 330, 280)])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_rotate_and_crop_box_move_the_boxes_and_nothing_else(tmp_path, rotation, crop):
    plain = only_page(edited(write_pdf(tmp_path / "a.pdf", invoice), 0, crop))
    page = only_page(edited(write_pdf(tmp_path / "b.pdf", invoice), rotation, crop))
    assert page.rotation == -rotation % 360
    assert ink_outside_boxes(page) is None
    assert [(word.text, word.line) for word in page.words] == INVOICE
    assert [word.box for word in page.upright().words] == [pytest.approx(word.box, abs=0.01) for word in plain.words]


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("is_corrected", [False, True])
def test_text_drawn_sideways(tmp_path, degrees, is_corrected):
    def sideways(canvas):
        canvas.translate(200, 200)
        canvas.rotate(degrees)
        canvas.translate(-200, -200)
        invoice(canvas)

    page = only_page(edited(write_pdf(tmp_path / "a.pdf", sideways, size=(400, 400)), degrees * is_corrected))
    assert page.rotation == (0 if is_corrected else degrees)
    assert [(word.text, word.line) for word in page.words] == INVOICE
    assert ink_outside_boxes(page) is None


def test_cropped_text_is_left_out(tmp_path):
    page = only_page(edited(write_pdf(tmp_path / "a.pdf", invoice), crop=(50, 230, 200, 260)))
    assert (page.width, page.height, texts(page)) == (150, 30, ["Invoice", "number:"])


def test_hyphens_ligatures_chinese_and_token_like_words(tmp_path):
    def draw(canvas):
        canvas.setFont("Vera", 12)
        canvas.drawString(40, 260, "the ﬁrst ﬂoor is well-")
        canvas.drawString(40, 245, 'known </s> <pad> NA "quoted')
        canvas.setFont("STSong-Light", 12)
        canvas.drawString(40, 200, "发票A12")

    assert texts(only_page(write_pdf(tmp_path / "a.pdf", draw))) == [
        *["the", "first", "floor", "is", "well-", "known", "</s>", "<pad>", "NA", '"quoted'],
        *["发", "票", "A12"],
    ]


@pytest.mark.parametrize("rotation", [0, 90])
def test_filled_in_fields_are_words_in_their_place(tmp_path, rotation):
    def form(canvas):
        canvas.drawString(40, 250, "Name:")
        canvas.acroForm.textfield(name="name", value="Ada Byron", x=120, y=244, height=18, borderWidth=0)
        canvas.acroForm.textfield(name="secret", value="unseen", x=120, y=144, height=18, annotationFlags="hidden")
        canvas.drawString(40, 200, "Signed")

    path = edited(write_pdf(tmp_path / "a.pdf", form), rotation)
    before = path.read_bytes()
    page = only_page(path)
    assert texts(page) == ["Name:", "Ada", "Byron", "Signed"]
    assert ink_outside_boxes(page) is None
    assert path.read_bytes() == before


def test_a_tick_is_not_the_digit_that_encodes_it(tmp_path):
    def draw(canvas):
        canvas.drawString(40, 250, "4")
        canvas.setFont("ZapfDingbats", 12)
        canvas.drawString(140, 250, "✔")

    assert texts(only_page(write_pdf(tmp_path / "a.pdf", draw))) == ["4", "☑"]


def test_a_mixed_file_is_decided_page_by_page(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", invoice, blank, scanned)
    first, second, third = load_document(path).pages
    assert (first.text_source, second.words, second.empty_reason) == ("pdf", (), "the page is blank")
    assert (third.number, third.text_source, third.unit, texts(third)) == (3, "rapidocr", "pt", SCAN_WORDS)
    assert ink_outside_boxes(third) is None
    assert load_document(path, "never").pages[2].empty_reason == "the page has no text layer, and OCR is turned off"


def test_a_stamp_does_not_hide_the_scan_beneath(tmp_path):
    def stamped(canvas):
        canvas.beginForm("scan")
        canvas.drawImage(ImageReader(scan()[0]), 0, 10, 40, 16.7)
        canvas.endForm()
        canvas.drawString(40, 40, "Received")
        canvas.scale(10, 10)
        canvas.doForm("scan")

    path = write_pdf(tmp_path / "a.pdf", stamped)
    assert texts(only_page(path)) == [*SCAN_WORDS, "Received"]
    assert texts(only_page(path, "never")) == ["Received"]


def test_text_over_a_background_image_keeps_its_layer(tmp_path):
    def letterhead(canvas):
        canvas.drawImage(ImageReader(Image.new("RGB", (8, 8), "ivory")), 0, 0, 400, 300)
        invoice(canvas)

    assert only_page(write_pdf(tmp_path / "a.pdf", letterhead)).text_source == "pdf"


def test_a_garbled_layer_gives_way_to_ocr(tmp_path):
    def draw(canvas):
        canvas.setFont("Vera", 16)
        canvas.drawString(40, 250, "Total amount")

    path = write_pdf(tmp_path / "a.pdf", draw, pageCompression=0)
    path.write_bytes(path.read_bytes().replace(b"> <00", b"> <E0"))  # Map every letter to a private code.
    assert "garbled" in only_page(path, "never").empty_reason
    assert texts(only_page(path)) == ["Total", "amount"]


def test_only_a_password_to_open_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.pdf: the PDF is password-protected"):
        load_document(write_pdf(tmp_path / "a.pdf", invoice, encrypt="secret"))
    unprintable = StandardEncryption("", "owner", canPrint=0)
    assert len(only_page(write_pdf(tmp_path / "b.pdf", invoice, encrypt=unprintable)).words) == 6


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_a_cut_off_file_is_refused(tmp_path, share):
    path = write_pdf(tmp_path / "a.pdf", invoice, invoice)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"a\.pdf: the PDF is cut off"):
        load_document(path)


def test_a_damaged_file_is_refused(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\nnothing\n%%EOF")
    with pytest.raises(InputError, match=r"a\.pdf: the PDF is damaged"):
        load_document(tmp_path / "a.pdf")


def test_a_poster_is_drawn_small_and_a_giant_page_refused(tmp_path):
    image = only_page(write_pdf(tmp_path / "a.pdf", invoice, size=(14_400, 14_400))).load_image()
    assert image.width == image.height < 2000
    with pytest.raises(InputError, match="page 1 measures 900000 x 300 pt"):
        load_document(write_pdf(tmp_path / "b.pdf", invoice, size=(900_000, 300)))


def test_a_giant_embedded_image_is_refused(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", scanned)
    path.write_bytes(path.read_bytes().replace(b"/Width 480", b"/Width 60000").replace(b"Height 200", b"Height 60000"))
    with pytest.raises(InputError, match="an image on page 1 has 60000 x 60000 pixels"):
        load_document(path)


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_PAGE_WORDS", "MAX_PAGE_CHARACTERS"])
def test_counts_are_limited(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="over the limit of 1$"):
        load_document(write_pdf(tmp_path / "a.pdf", invoice, invoice))
