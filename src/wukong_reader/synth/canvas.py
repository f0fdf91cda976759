"""Drawing a PDF page from the top down, while recording what each word is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from random import Random

from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from wukong_reader.page.geometry import Box
from wukong_reader.synth.templates import Template

INK = "#111111"
FOOTER_HEIGHT = 45  # Points left free for the footer.

_FACES = {
    "Helvetica": ("Helvetica", "Helvetica-Bold"),
    "Times": ("Times-Roman", "Times-Bold"),
    "Courier": ("Courier", "Courier-Bold"),
    "Vera": ("Vera", "VeraBd"),
}


@dataclass(frozen=True)
class Pen:
    font: str
    size: float
    colour: str

    def width(self, text: str) -> float:
        return stringWidth(text, self.font, self.size)


@dataclass
class Record:
    """The words and labels that were drawn. Each range indexes `words`, which holds a text and a point inside it.

    `values` holds the printed value of each topic, and `items` the printed cells of each line item, by column.
    """

    words: list[tuple[str, float, float]] = field(default_factory=list)
    entities: list[tuple[str, range]] = field(default_factory=list)
    links: list[tuple[int, int]] = field(default_factory=list)
    regions: list[tuple[str, range, Box | None]] = field(default_factory=list)
    questions: list[tuple[str, range | None]] = field(default_factory=list)
    topics: set[str] = field(default_factory=set)
    values: dict[str, str] = field(default_factory=dict)
    items: list[dict[str, str]] = field(default_factory=list)

    def entity(self, label: str, words: range) -> int:
        self.entities.append((label, words))
        return len(self.entities) - 1


class PageCanvas:
    """A page being drawn. Coordinates are points from the top left.

    Blocks start at `y`, between `left` and `right`, and move `y` down. `template_rng` makes the random choices that all
    pages of the template share, and `page_rng` those that belong to this page.
    """

    def __init__(self, template: Template, page_rng: Random, paper: tuple[int, int] | None = None) -> None:
        _register_fonts()
        self.template, self.style = template, template.style()
        self.template_rng, self.page_rng = Random(f"design {template.name}"), page_rng
        self.width, self.height = paper or self.style.paper
        self.narrow = self.width < 400
        self.size = self.style.size * (0.75 if self.narrow else 1)
        self.margin = self.style.margin * self.width / 612
        self.left, self.right, self.y = self.margin, self.width - self.margin, self.margin
        self.record = Record()
        self._file = BytesIO()
        # `invariant` leaves out the clock, so that a seed gives the same bytes every time.
        self.pdf_canvas = Canvas(self._file, pagesize=(self.width, self.height), invariant=True)
        self.pdf_canvas.setSubject(template.name)

    def pen(self, scale: float = 1, *, bold: bool = False, colour: str = INK) -> Pen:
        return Pen(_FACES[self.template.font][bold], round(self.size * scale, 1), colour)

    def line_height(self, pen: Pen) -> float:
        return pen.size * self.style.leading

    def skip(self, lines: float = 1) -> None:
        self.y += lines * self.size * self.style.leading

    def end_block(self) -> None:
        self.skip(1 if self.narrow else self.style.gap)

    def has_room(self, height: float = 0) -> bool:
        return self.y + height <= self.height - FOOTER_HEIGHT

    def write(self, text: str, x: float, top: float, pen: Pen, align: str = "left") -> range:
        """Draw one line whose left end, centre or right end is at `x`."""
        x -= pen.width(text) * {"left": 0, "centre": 0.5, "right": 1}[align]
        self.pdf_canvas.setFont(pen.font, pen.size)
        self.pdf_canvas.setFillColor(pen.colour)
        self.pdf_canvas.drawString(x, self.height - top - pen.size * 0.85, text)
        start, space = len(self.record.words), pen.width(" ")
        for word in text.split(" "):
            width = pen.width(word)
            self.record.words.append((word, x + width / 2, top + pen.size * 0.55))
            x += width + space
        return self.words_since(start)

    def write_lines(self, lines: list[str], x: float, top: float, pen: Pen, align: str = "left") -> range:
        start = len(self.record.words)
        for row, line in enumerate(lines):
            self.write(line, x, top + row * self.line_height(pen), pen, align)
        return self.words_since(start)

    def flow(self, text: str, pen: Pen, align: str = "left") -> range:
        """Wrap `text` to the column, draw it and move below it."""
        lines = wrap(text, pen, self.right - self.left)
        x = {"left": self.left, "centre": (self.left + self.right) / 2, "right": self.right}[align]
        words = self.write_lines(lines, x, self.y, pen, align)
        self.y += len(lines) * self.line_height(pen)
        return words

    def rule(self, x0: float, y0: float, x1: float, y1: float, colour: str = "#777777", weight: float = 0.6) -> None:
        self.pdf_canvas.setStrokeColor(colour)
        self.pdf_canvas.setLineWidth(weight)
        self.pdf_canvas.line(x0, self.height - y0, x1, self.height - y1)

    def rectangle(self, box: Box, fill: str | None = None) -> None:
        """Draw a filled rectangle or, without `fill`, its outline."""
        self.pdf_canvas.setFillColor(fill or INK)
        self.pdf_canvas.setStrokeColor("#777777")
        self.pdf_canvas.setLineWidth(0.6)
        x0, y0, x1, y1 = box
        self.pdf_canvas.rect(x0, self.height - y1, x1 - x0, y1 - y0, stroke=not fill, fill=bool(fill))

    def words_since(self, start: int) -> range:
        return range(start, len(self.record.words))

    @contextmanager
    def region(self, label: str) -> Iterator[None]:
        """Record what is drawn inside as a layout region.

        Tables and figures span the column; others fit their words.
        """
        start, top = len(self.record.words), self.y
        yield
        frame = (self.left, top, self.right, self.y) if label in ("table", "figure") else None
        self.record.regions.append((label, self.words_since(start), frame))

    @contextmanager
    def column(self, start: float, end: float) -> Iterator[None]:
        """Narrow the column to the part between two fractions of its width."""
        left, right = self.left, self.right
        self.left, self.right = left + start * (right - left), left + end * (right - left)
        yield
        self.left, self.right = left, right

    def pdf(self) -> bytes:
        self.pdf_canvas.save()
        return self._file.getvalue()


def wrap(text: str, pen: Pen, width: float) -> list[str]:
    lines: list[str] = []
    for part in text.split("\n"):
        line, *words = part.split(" ")
        for word in words:
            if pen.width(f"{line} {word}") > width:
                lines.append(line)
                line = word
            else:
                line += f" {word}"
        lines.append(line)
    return lines


@cache
def _register_fonts() -> None:
    """Register Vera, which ships with ReportLab. The other faces are PDF's standard fonts."""
    for name in _FACES["Vera"]:
        registerFont(TTFont(name, f"{name}.ttf"))
