import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.documents.ocr.test_builtin import recognised
from tests.documents.samples import FONT, SCAN_LINES, SCAN_WORDS, texts
from wukong_reader.documents.ocr.detector import choose_scale

SMALL_PRINT = "Registered office in Leeds, company number 40213"


def poster(small_print="", ink="black", paper="white"):
    image = Image.new("RGB", (2400, 1200), paper)
    draw = ImageDraw.Draw(image)
    draw.multiline_text((900, 400), "\n".join(SCAN_LINES), ink, ImageFont.truetype(FONT, 64), spacing=40)
    draw.text((900, 800), small_print, ink, ImageFont.truetype(FONT, 12))
    return image


@pytest.mark.parametrize("colours", [("black", "white"), ("white", "navy")])
def test_a_page_is_reduced_unless_it_has_small_print(colours):
    assert choose_scale(np.asarray(poster("", *colours))) < 0.5
    assert choose_scale(np.asarray(poster(SMALL_PRINT, *colours))) > 0.7


def test_small_print_on_a_large_page_is_read_and_placed():
    page = recognised(poster(SMALL_PRINT))
    assert texts(page) == [*SCAN_WORDS, *SMALL_PRINT.split()]
    assert page.words[len(SCAN_WORDS)].box[:2] == pytest.approx((900, 800), abs=5)


def test_a_thumbnail_is_enlarged():
    assert choose_scale(np.asarray(poster().reduce(6))) > 1.2
