"""Turning the boxes that someone drew in a labelling tool into a page's words and entities."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wukong_reader.documents.ocr.formats.placing import place
from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    Point,
    RawPage,
    Span,
    bounds,
    corners,
    is_finite,
    split_into_lines,
)
from wukong_reader.documents.words.textlines import arrange
from wukong_reader.errors import InputError
from wukong_reader.page import Entity, Page, Word
from wukong_reader.page.geometry import Box, area, overlap, turn

# A box must cover more than this fraction of a word to take it.
MIN_COVERAGE = 0.5


@dataclass(frozen=True)
class DrawnBox:
    """A drawn box, in its page's coordinates. `text` is empty when nobody transcribed it."""

    outline: Outline
    label: str | None
    text: str


def label_page(
    file: object, page: Page, drawn_boxes: Mapping[Hashable, DrawnBox], text_source: str, first_id: int = 0
) -> tuple[Page, dict[Hashable, Entity]]:
    """Return the page with the drawn boxes' words, and an entity for each labelled box that has any.

    A box takes the words of the page's OCR that it covers, unless its transcription says otherwise.
    """
    for drawn in drawn_boxes.values():
        if not (drawn.outline and is_finite(drawn.outline)):
            raise InputError(file, f"the box of {drawn.text or drawn.label!r} has a coordinate that is not a number")
    boxes = {key: drawn.outline for key, drawn in drawn_boxes.items() if drawn.label or drawn.text}
    # The smallest box comes first and wins a word, so that a field inside a table keeps its words.
    shapes = [(key, boxes[key], bounds(boxes[key])) for key in sorted(boxes, key=lambda key: _area(boxes[key]))]
    owned = [(word, _owner(word.box, shapes)) for word in page.words]
    ocr_text = {key: "".join(word.text for word, owner in owned if owner == key) for key in boxes}
    transcribed = [
        key
        for key in boxes
        if drawn_boxes[key].text and "".join(drawn_boxes[key].text.split()) != "".join(ocr_text[key].split())
    ]

    given_order: Sequence[int] = range(len(owned))
    if transcribed:
        rows = [(key, row) for key in transcribed for row in _rows(drawn_boxes[key], page)]
        raw_page = RawPage(lines=[[row] for _, row in rows], size=(page.width, page.height), rotation=page.rotation)
        raw_page.warnings += page.warnings
        page = place(file, raw_page, page, number=page.number, text_source=text_source)
        owned = [pair for pair in owned if pair[1] not in transcribed] + [
            (word, rows[word.line][0]) for word in page.words
        ]
        # Lines that followed the drawn boxes would give the answer away, so geometry builds them.
        order = arrange(replace(page, words=tuple(word for word, _ in owned)).upright().words)
        owned = [(Word(owned[index][0].text, owned[index][0].box, line), owned[index][1]) for index, line in order]
        page = replace(page, words=tuple(word for word, _ in owned))
        given_order = [index for index, _ in order]

    entities: dict[Hashable, Entity] = {}
    for key, drawn in drawn_boxes.items():
        if drawn.label and (members := [index for index, (_, owner) in enumerate(owned) if owner == key]):
            if key in transcribed:  # Geometry would read a line that climbs steeply from its end.
                members.sort(key=given_order.__getitem__)
            entities[key] = Entity.from_words(first_id + len(entities), drawn.label, page, members)
    return page, entities


def _rows(drawn: DrawnBox, page: Page) -> list[Span]:
    """Split a transcription into its lines, which lie one under the other once the page is upright."""
    upright = [turn((x, y, x, y), page.rotation, page.width, page.height)[:2] for x, y in drawn.outline]
    size = (page.height, page.width) if page.rotation % 180 else (page.width, page.height)
    return [
        replace(row, outline=[turn((x, y, x, y), -page.rotation, *size)[:2] for x, y in row.outline])
        for row in split_into_lines(drawn.text, upright)
    ]


def _owner(word: Box, shapes: Sequence[tuple[Hashable, Outline, Box]]) -> Hashable | None:
    """Return the key of the first shape that covers the word.

    A tilted word's box sticks out of a shape that fits the word. So the box is compared with the shape's own upright
    box, and only its centre must lie in the shape.
    """
    centre, least = ((word[0] + word[2]) / 2, (word[1] + word[3]) / 2), MIN_COVERAGE * area(word)
    return next((key for key, outline, box in shapes if overlap(word, box) > least and _holds(outline, centre)), None)


def _holds(outline: Outline, point: Point) -> bool:
    """Return whether a ray from the point crosses an odd number of edges."""
    x, y = point
    crossings = (
        x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in _edges(outline) if (y0 > y) != (y1 > y)
    )
    return sum(crossing > x for crossing in crossings) % 2 == 1


def _area(outline: Outline) -> float:
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in _edges(outline))) / 2


def _edges(outline: Outline) -> Iterator[tuple[Point, Point]]:
    """Return a closed outline's edges. Two points stand for the rectangle that they span."""
    points = outline if len(outline) > 2 else corners(*bounds(outline))
    return pairwise([*points, points[0]])
