"""Pages for the tests of what a PDF shows, drawn with ReportLab or written out as PDF operators."""

from pathlib import Path

import pypdfium2 as pdfium
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont as FontFile
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from tests.documents.samples import FONT, write_pdf
from wukong_reader.documents.load import load_document

pdfmetrics.registerFont(TTFont("Vera", FONT))
pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
HELVETICA = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"


def edited(path, rotation=0, crop=None):
    document = pdfium.PdfDocument(path.read_bytes())
    page = document[0]
    page.set_rotation(rotation)
    if crop:
        page.set_cropbox(*crop)
    document.save(path)
    return path


def only_page(path, ocr="auto"):
    (page,) = load_document(path, ocr).pages
    return page


def drawn(folder, draw, *, ocr="auto", rotation=0, crop=None, size=(400, 300)):
    return only_page(edited(write_pdf(folder / "drawn.pdf", draw, size=size), rotation, crop), ocr)


def written(folder, content, *objects, ocr="auto", font=HELVETICA, resources="", page="", catalog=""):
    """A page of the given operators, in which /F is the font. The other objects are numbered from 5."""
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R{page}"
        f"/Resources<</Font<</F<<{font}>>/H<<{HELVETICA}>>>>{resources}>>>>",
        stream(content),
        *objects,
    ]
    text = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(bodies, 1))
    path = Path(folder, "written.pdf")
    path.write_bytes(f"%PDF-1.7\n{text}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1"))
    return only_page(path, ocr)


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>stream\n{content}\nendstream"


def said(page):
    """The page's words, and then the code of each warning after a "!"."""
    return " ".join([*(word.text for word in page.words), *(f"!{warning.code}" for warning in page.warnings)])


def paste(canvas, image, x, y, scale=0.5):
    canvas.drawImage(ImageReader(image), x, y, image.width * scale, image.height * scale)


def draw_outlines(canvas, x, y, text, size):
    """Draw text as filled curves, as a design program exports it."""
    font, path = FontFile(FONT), canvas.beginPath()
    glyphs, scale = font.getGlyphSet(), size / font["head"].unitsPerEm

    class Pen(BasePen):
        def _moveTo(self, point):
            path.moveTo(*placed(point))

        def _lineTo(self, point):
            path.lineTo(*placed(point))

        def _curveToOne(self, *points):
            path.curveTo(*placed(*points))

    def placed(*points):
        return [value for across, up in points for value in (x + across * scale, y + up * scale)]

    for character in text:
        glyph = glyphs[font.getBestCmap()[ord(character)]]
        glyph.draw(Pen(glyphs))
        x += glyph.width * scale
    canvas.drawPath(path, stroke=0, fill=1)
