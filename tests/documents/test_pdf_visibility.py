import numpy as np
import pytest
from PIL import Image

from tests.documents.pdf_samples import HELVETICA, drawn, paste, said, stream, written

LAYOUTS = [("Helvetica", 12, 0, None), ("Times-Italic", 7, 90, None), ("Vera", 22, 180, (20, 100, 390, 290))]


def covered(canvas, colour="white"):
    canvas.drawString(40, 200, "Cost 915.00")
    canvas.setFillColor(colour)
    canvas.rect(35, 192, 200, 30, stroke=0, fill=1)


def redacted(canvas):
    covered(canvas, "black")


def under_an_image(canvas):
    canvas.drawString(40, 200, "Cost 915.00")
    paste(canvas, Image.linear_gradient("L").resize((400, 70)), 35, 190)


def white_on_white(canvas):
    canvas.setFillColor("white")
    canvas.drawString(40, 200, "Cost 915.00")


def black_on_black(canvas):
    canvas.rect(35, 192, 200, 30, fill=1)
    canvas.drawString(40, 200, "Cost 915.00")


def transparent(canvas):
    canvas.setFillAlpha(0)
    canvas.drawString(40, 200, "Cost 915.00")


def unpainted(canvas):
    canvas.drawString(40, 200, "Cost 915.00", mode=3)


def outside_its_form(canvas):
    canvas.beginForm("cell", 0, 0, 30, 300)
    canvas.drawString(40, 200, "Cost 915.00")
    canvas.endForm()
    canvas.doForm("cell")


def white_over_other_text(canvas):
    canvas.setFillColor("white")
    canvas.drawString(41, 250, "Cost 915.00")


HIDINGS = [covered, redacted, under_an_image, white_on_white, black_on_black, transparent, unpainted]


@pytest.mark.parametrize(("font", "size", "rotation", "crop"), LAYOUTS)
@pytest.mark.parametrize("hide", [*HIDINGS, outside_its_form, white_over_other_text])
def test_text_that_cannot_be_seen_is_left_out(tmp_path, hide, font, size, rotation, crop):
    def draw(canvas):
        canvas.setFont(font, size)
        canvas.saveState()
        hide(canvas)
        canvas.restoreState()
        canvas.drawString(40, 250, "Total 742.60")

    assert said(drawn(tmp_path, draw, rotation=rotation, crop=crop)) == "Total 742.60"


@pytest.mark.parametrize(("font", "size", "rotation", "crop"), LAYOUTS)
@pytest.mark.parametrize("new", ["742.60", "915.80", "915.00", "1,915.00"])
@pytest.mark.parametrize("is_one_string", [False, True])
def test_a_correction_replaces_what_it_covers(tmp_path, new, is_one_string, font, size, rotation, crop):
    def draw(canvas):
        canvas.setFont(font, size)
        x = 40 + canvas.stringWidth("Total ")
        canvas.drawString(40, 200, "Total 915.00 due" if is_one_string else "Total")
        if not is_one_string:
            canvas.drawString(x, 200, "915.00")
        canvas.setFillColor("white")
        canvas.rect(x - 1, 192, 200, 30, stroke=0, fill=1)
        canvas.setFillColor("black")
        canvas.drawString(x, 200, new)

    assert said(drawn(tmp_path, draw, rotation=rotation, crop=crop)) == f"Total {new}"


@pytest.mark.parametrize(
    ("ink", "paper"), [("white", "navy"), ("#dddddd", "white"), ("yellow", "white"), ("#ff0000", "#008200")]
)
@pytest.mark.parametrize("size", [4, 30])
def test_text_of_any_colour_that_shows_is_kept(tmp_path, ink, paper, size):
    def draw(canvas):
        canvas.setFillColor(paper)
        canvas.rect(20, 180, 360, 60, stroke=0, fill=1)
        canvas.setFillColor(ink)
        canvas.setFont("Times-Roman", size)
        canvas.drawString(40, 200, "Sum: -1,742.60 = 'it' _ .")

    assert said(drawn(tmp_path, draw, size=(612, 792))) == "Sum: -1,742.60 = 'it' _ ."


def test_text_under_a_highlight_or_over_a_photo_is_kept(tmp_path):
    def draw(canvas):
        paste(canvas, Image.fromarray(np.random.default_rng(0).integers(120, 255, (9, 9, 3), np.uint8)), 0, 0, 45)
        canvas.drawString(40, 200, "Total 742.60")
        canvas.setFillColor("yellow", alpha=0.5)
        canvas.rect(35, 192, 200, 30, stroke=0, fill=1)

    assert said(drawn(tmp_path, draw, ocr="never")) == "Total 742.60"


def test_a_clip_cuts_a_cell_at_its_side_and_at_its_foot(tmp_path):
    cell = "q 38 192 66 20 re W n BT/F 12 Tf 40 200 Td(Glazed tiles reorder)Tj 0 -15 Td(Second Line)Tj ET Q"
    assert said(written(tmp_path, f"{cell} BT/F 12 Tf 104 200 Td(310.00)Tj ET")) == "Glazed tiles 310.00"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [("0 0 66 300 re W n", "", "12,345"), ("0 0 53 300 re W n", "", "12"), ("", "1 g 70 0 50 300 re f", "12,34")],
)
def test_only_a_word_that_a_clip_mostly_shows_is_kept_whole(tmp_path, before, after, expected):
    assert said(written(tmp_path, f"{before} BT/F 12 Tf 40 200 Td(12,345)Tj ET {after}")) == expected


def test_only_layers_that_are_on_are_read(tmp_path):
    page = written(
        tmp_path,
        "/OC/On BDC BT/F 12 Tf 40 200 Td(Summe 742.60)Tj ET EMC /OC/Off BDC BT/F 12 Tf 40 200 Td(Cost 3)Tj ET EMC/X Do",
        "<</Type/OCG/Name(German)>>",
        "<</Type/OCG/Name(Office)>>",
        stream("BT/F 12 Tf 40 100 Td(Margin)Tj ET", "/Subtype/Form/BBox[0 0 400 300]/OC 6 0 R"),
        resources="/Properties<</On 5 0 R/Off 6 0 R>>/XObject<</X 7 0 R>>",
        catalog="/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[6 0 R]>>>>",
    )
    assert said(page) == "Summe 742.60"


def test_a_page_whose_text_is_all_hidden_says_so(tmp_path):
    assert "cannot be seen" in drawn(tmp_path, covered, ocr="never").empty_reason


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("/Subtype/Stamp/AP<</N 5 0 R>>", "Order: 77104"),
        ("/Subtype/Watermark/AP<</N 5 0 R>>", "Order: 77104"),
        ("/Subtype/FreeText/Contents(77104)/DA(/F 12 Tf 0 g)", "Order: 77104"),
        ("/Subtype/FreeText/Contents(77104 B)/DA(0 0 1 rg /Helv 9 Tf)", "Order: 77104 B"),
        ("/Subtype/FreeText/Contents(77104)", "Order: 77104"),
        ("/Subtype/FreeText/Contents(Ren\xe9e \\(paid\\)\\r77104)/DA(/F 14 Tf)", "Order: Renée (paid) 77104"),
        ("/Subtype/FreeText/Contents<feff04180442043e0433043e00200037>/DA(/F 12 Tf)", "Order: Итого 7"),
        ("/Subtype/Stamp/AP<</N 5 0 R>>/F 2", "Order:"),
        ("/Subtype/Stamp/AP<</N 5 0 R>>/F 32", "Order:"),
        ("/Subtype/Text/Contents(77104)", "Order:"),
    ],
)
def test_annotations_are_read_as_they_show(tmp_path, entries, expected):
    look = stream(
        "BT/F 12 Tf 2 6 Td(77104)Tj ET", f"/Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F<<{HELVETICA}>>>>>>"
    )
    content, note = "BT/F 12 Tf 40 200 Td(Order:)Tj ET", f"<</Type/Annot/Rect[100 194 300 214]{entries}>>"
    assert said(written(tmp_path, content, look, note, page="/Annots[6 0 R]")) == expected


def test_an_annotation_can_cover_text(tmp_path):
    patch = "<</Type/Annot/Subtype/Square/Rect[68 194 300 214]/IC[1 1 1]/C[1 1 1]>>"
    assert said(written(tmp_path, "BT/F 12 Tf 40 200 Td(Total  915.00)Tj ET", patch, page="/Annots[5 0 R]")) == "Total"


@pytest.mark.parametrize("step", [1, 4])
def test_text_in_a_missing_font_is_kept(tmp_path, step):
    def draw(canvas):
        canvas.setFont("STSong-Light", 12)
        for start in range(0, 4, step):
            canvas.drawString(40 + 12 * start, 200, "一二合计"[start : start + step])

    page = drawn(tmp_path, draw)
    is_drawn = page.load_image().convert("L").getextrema()[0] < 128  # The machine may have a Chinese font.
    assert said(page) == "一 二 合 计" + ("" if is_drawn else " !missing_font")
    assert all("STSong-Light" in warning.message for warning in page.warnings)
