"""Drawing the image of a plain page. Lengths are in points."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

WIDTH = 595
HEIGHT = 842
FONT_SIZE = 9
CHARACTER_WIDTH = 0.6 * FONT_SIZE

_PIXELS_A_POINT = 2.5
# Pillow looks for these among the system's fonts.
_FONTS = ("DejaVuSansMono.ttf", "LiberationMono-Regular.ttf", "NotoSansMono-Regular.ttf", "Menlo.ttc", "consola.ttf")
_UNACCENTED = str.maketrans("ßłŁøØđĐ", "slLoOdD")


class Text(NamedTuple):
    text: str
    left: float
    top: float
    is_bold: bool


def draw_page(texts: Sequence[Text]) -> Image.Image:
    image = Image.new("RGB", (round(WIDTH * _PIXELS_A_POINT), round(HEIGHT * _PIXELS_A_POINT)), "white")
    canvas = ImageDraw.Draw(image)
    system_font = _system_font()
    font = system_font or ImageFont.load_default(FONT_SIZE * _PIXELS_A_POINT)
    for text in texts:
        baseline = round((text.top + FONT_SIZE - 0.5) * _PIXELS_A_POINT)
        for index, character in enumerate(text.text):
            middle = (text.left + (index + 0.5) * CHARACTER_WIDTH) * _PIXELS_A_POINT
            shown = character if system_font else _unaccented(character)
            for shift in range(1 + text.is_bold):
                canvas.text((middle + shift, baseline), shown, "black", font, anchor="ms")
    return image


@cache
def _system_font() -> ImageFont.FreeTypeFont | None:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, FONT_SIZE * _PIXELS_A_POINT)
    return None


def _unaccented(character: str) -> str:
    """Pillow's own font has little more than ASCII, and a letter without its accent is better than an empty box."""
    return unicodedata.normalize("NFD", character)[0].translate(_UNACCENTED)
