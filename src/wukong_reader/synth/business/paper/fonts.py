"""Fonts that need nothing from the system, and their metrics.

The PDF standard's fonts lack Polish letters and some signs, so those come from the DejaVu files in matplotlib.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from wukong_reader.page.spacing import UNSPACED

CHINESE = "STSong-Light"
# Each family has a regular and a bold font.
_FAMILIES = {
    "sans": ("Helvetica", "Helvetica-Bold"),
    "serif": ("Times-Roman", "Times-Bold"),
    "mono": ("Courier", "Courier-Bold"),
    "full sans": ("DejaVuSans", "DejaVuSans-Bold"),
    "full serif": ("DejaVuSerif", "DejaVuSerif-Bold"),
    "full mono": ("DejaVuSansMono", "DejaVuSansMono-Bold"),
}
# These are the parts of a font's size that a word's box takes above and below the baseline, as a PDF is read.
_EXTENTS = {"sans": (0.95, 0.22), "serif": (0.88, 0.25), "mono": (0.8, 0.25)}
_OTHER_EXTENT = (0.76, 0.24)


@dataclass(frozen=True, slots=True)
class Pen:
    """`stretch` widens or narrows the letters, and `leading` is a line's height in font sizes."""

    family: str
    size: float
    is_bold: bool = False
    stretch: float = 1.0
    leading: float = 1.25
    colour: str = "#111111"

    @property
    def extent(self) -> tuple[float, float]:
        return _EXTENTS.get(self.family, _OTHER_EXTENT)

    @property
    def line_height(self) -> float:
        return self.size * max(self.leading, sum(self.extent))

    def width(self, word: str) -> float:
        return _unit_width(word, self.family, self.is_bold) * self.size * self.stretch


def font_for(word: str, family: str, is_bold: bool) -> str:
    """Return the name of a registered font that has all of the word's characters."""
    if UNSPACED.search(word):
        return _registered(CHINESE)
    if family in _EXTENTS and len(word.encode("cp1252", "ignore")) < len(word):
        family = f"full {family}"
    return _registered(_FAMILIES[family][is_bold])


@lru_cache(maxsize=50_000)
def _unit_width(word: str, family: str, is_bold: bool) -> float:
    return stringWidth(word, font_for(word, family, is_bold), 1)


@cache
def _registered(font: str) -> str:
    if font == CHINESE:
        registerFont(UnicodeCIDFont(font))
    elif font.startswith("DejaVu"):
        registerFont(TTFont(font, str(files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{font}.ttf")))
    return font
