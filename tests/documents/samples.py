"""Small documents whose words and places are known, because the tests draw them."""

from pathlib import Path

import reportlab
from PIL import Image, ImageDraw, ImageFont, ImageOps
from reportlab.pdfgen.canvas import Canvas

FONT = str(Path(reportlab.__file__).parent / "fonts" / "Vera.ttf")
SCAN_LINES = ("Invoice number 4711", "Payment within thirty days", "Total amount 98.50")
SCAN_WORDS = " ".join(SCAN_LINES).split()
TSV_HEADER = "level page_num block_num par_num line_num word_num left top width height conf text"


def scan(lines=SCAN_LINES, size=(480, 200)):
    """An image of the lines, and the box of each word's ink."""
    image = Image.new("RGB", size, "white")
    draw, font, boxes = ImageDraw.Draw(image), ImageFont.truetype(FONT, 24), []
    for row, line in enumerate(lines):
        x = 30
        for word in line.split():
            draw.text((x, 25 + 50 * row), word, "black", font)
            boxes.append(draw.textbbox((x, 25 + 50 * row), word, font))
            x += font.getlength(word + " ")
    return image, boxes


def write_pdf(path, *pages, size=(400, 300), **options):
    """Each page is a function that draws on the canvas."""
    canvas = Canvas(str(path), pagesize=size, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return path


def write_tsv(path, words, size=(480, 200)):
    """Tesseract's table for one line of (text, box)."""
    rows = [TSV_HEADER.split(), [1, 1, 0, 0, 0, 0, 0, 0, *size, -1, ""]]
    rows += [[5, 1, 1, 1, 1, n, x0, y0, x1 - x0, y1 - y0, 95, text] for n, (text, (x0, y0, x1, y1)) in enumerate(words)]
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def texts(page):
    return [word.text for word in page.words]


def ink_outside_boxes(page):
    """The bounds of whatever is drawn on the page's image but covered by no word, or None."""
    image = page.load_image()
    draw, scale = ImageDraw.Draw(image), image.width / page.width
    for x0, y0, x1, y1 in (word.box for word in page.words):
        draw.rectangle([(x0 - 1) * scale, (y0 - 1) * scale, (x1 + 1) * scale, (y1 + 1) * scale], fill="white")
    return ImageOps.invert(image.convert("L")).point(lambda value: 255 * (value > 128)).getbbox()
