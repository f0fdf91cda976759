"""Text in a script that the built-in OCR lacks gets a warning, and its nonsense is left out."""

import pytest
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from tests.documents.ocr.test_builtin import recognised
from tests.documents.samples import SCAN_LINES, SCAN_WORDS, texts

FONT = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", 26)


def drawn(lines, ink="black", paper="white"):
    image = Image.new("RGB", (520, 20 + 50 * len(lines)), paper)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 20 + 50 * row), line, ink, FONT)
    return image


@pytest.mark.parametrize(
    "line", ["Договор поставки мебели", "Παράδοση στην αποθήκη", "תודה רבה על ההזמנה שלכם", "გმადლობთ შეკვეთისთვის"]
)
def test_one_foreign_line_is_boxed_and_the_others_are_read(line):
    page = recognised(drawn([*SCAN_LINES, line]))
    (warning,) = page.warnings
    assert warning.code == "unreadable_text"
    assert warning.box[:2] == pytest.approx((20, 170), abs=12)
    assert texts(page)[: len(SCAN_WORDS)] == SCAN_WORDS


def test_a_foreign_page_keeps_its_numbers_and_stays_upright():
    page = recognised(drawn(["Рахунок на оплату", "Дякуємо за покупку", "Всього до сплати 486.20"]))
    assert (page.rotation, texts(page), len(page.warnings)) == (0, ["486.20"], 1)


@pytest.mark.parametrize("colours", [("black", "white"), ("white", "navy")])
def test_accents_leaders_and_rules_are_no_warning(colours):
    page = recognised(drawn(["Rechnung für Müller", "Total .................. 9.00", "Name ________ Date"], *colours))
    assert page.warnings == () and "Müller" in texts(page)
