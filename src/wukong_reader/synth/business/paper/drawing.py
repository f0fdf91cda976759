"""Drawing sheets as a PDF with a text layer."""

from collections.abc import Sequence
from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from wukong_reader.synth.business.paper.blocks import Shape
from wukong_reader.synth.business.paper.fonts import CHINESE, font_for
from wukong_reader.synth.business.paper.sheets import PrintedWord, Sheet

# The Chinese font is not embedded. Where it is not installed either, reading takes its punctuation for hidden text.
_NARROW_PUNCTUATION = str.maketrans("：，。、（）；！？【】", ":,.,();!?[]")


def draw_pdf(sheets: Sequence[Sheet]) -> bytes:
    content = BytesIO()
    canvas = Canvas(content, invariant=True)
    for sheet in sheets:
        canvas.setPageSize((sheet.width, sheet.height))
        canvas.setLineWidth(0.5)
        canvas.setStrokeColor("#555555")
        for shape in sheet.shapes:
            _draw_shape(canvas, shape, sheet.height)
        for word in sheet.words:
            _draw_word(canvas, word, sheet.height)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def _draw_shape(canvas: Canvas, shape: Shape, page_height: float) -> None:
    left, top, right, bottom = shape.box
    is_filled = bool(shape.fill)
    if is_filled:
        canvas.setFillColor(shape.fill)
    canvas.rect(left, page_height - bottom, right - left, bottom - top, stroke=not is_filled, fill=is_filled)


def _draw_word(canvas: Canvas, word: PrintedWord, page_height: float) -> None:
    left, top, _, bottom = word.box
    pen = word.pen
    ascent, descent = pen.extent
    # The box tells the size, since the word's block may have been shrunk.
    size = (bottom - top) / (ascent + descent)
    characters = word.text.translate(_NARROW_PUNCTUATION)
    font = font_for(characters, pen.family, pen.is_bold)
    text = canvas.beginText(left, page_height - top - ascent * size)
    text.setFont(font, size)
    text.setHorizScale(100 * pen.stretch)
    text.setFillColor(pen.colour)
    text.textOut(characters if font == CHINESE else f"{characters} ")
    # The scale would otherwise hold for the next word too.
    text.setHorizScale(100)
    canvas.drawText(text)
