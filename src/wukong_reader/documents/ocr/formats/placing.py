"""Converting a `RawPage`, in an OCR file's coordinates, to a `Page` in the document's coordinates."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from wukong_reader.documents.ocr.formats.raw_page import Outline, RawPage, Span, bounds, corners, is_finite, part_of
from wukong_reader.documents.ocr.formats.selection_marks import with_marks
from wukong_reader.documents.words.assemble import assemble_page, clamp_box
from wukong_reader.documents.words.direction import rotation_of
from wukong_reader.documents.words.reordering import in_reading_order
from wukong_reader.documents.words.split_line import line_words, runs_downwards
from wukong_reader.errors import InputError
from wukong_reader.page import Page, Word
from wukong_reader.page.geometry import Box, area, turn
from wukong_reader.system import limits

log = logging.getLogger(__name__)

# A page whose coordinates are only fractions gets this width and height.
NOMINAL_SIDE = 1000
# Rounding and a scanner's margin change a page's shape by less; A4 and Letter differ by 9%.
SHAPE_TOLERANCE = 0.03
# A quadrilateral that fills less of its box than this counts as tilted.
MIN_UPRIGHT_FILL = 0.85


def place(file: object, raw_page: RawPage, frame: Page | None, *, number: int, text_source: str) -> Page:
    """Return `frame`, a document's page, with the raw page's words scaled onto it.

    Without a frame, the page has the raw page's own size.
    """
    number = frame.number if frame else number
    if frame and _is_sideways(raw_page, frame):
        raw_page = _turn_upright(file, place(file, raw_page, None, number=number, text_source=text_source))
    lines = [
        kept
        for line in [*raw_page.lines, raw_page.ungrouped, raw_page.marks]
        if (kept := [span for span in line if span.text.strip()])
    ]
    spans = [span for line in lines for span in line]
    _check(file, number, raw_page, spans)
    if frame is None:
        frame = _frame_of_raw_page(raw_page, spans, number)
        source_size = raw_page.size or (frame.width / raw_page.scale, frame.height / raw_page.scale)
    else:
        source_size = _source_size(file, raw_page, spans, frame)
    if tilted := sum(_is_tilted(span.outline) for span in spans):
        log.warning("%s: page %d: made upright boxes of %d tilted quadrilaterals", file, number, tilted)

    x_scale, y_scale = frame.width / source_size[0], frame.height / source_size[1]
    words = [
        Word(text, _scaled(box, x_scale, y_scale), line)
        for line, members in enumerate(lines)
        for span in members
        for text, box in _words(span, raw_page, source_size)
    ]
    page = assemble_page(
        file,
        words,
        number=number,
        width=frame.width,
        height=frame.height,
        unit=frame.unit,
        text_source=text_source,
        load_image=frame.load_image,
    )
    warnings = tuple(
        replace(warning, box=warning.box and clamp_box(_scaled(warning.box, x_scale, y_scale), page.width, page.height))
        for warning in raw_page.warnings
    )
    warnings = tuple(dict.fromkeys([*frame.warnings, *warnings]))
    reason = None if words else "the OCR file has no words for it"
    page = replace(page, rotation=raw_page.rotation, empty_reason=reason, warnings=warnings)
    if raw_page.ungrouped:
        return in_reading_order(page, ())[0]
    return _with_marks_in_order(page, len(raw_page.marks)) if raw_page.marks else page


def _with_marks_in_order(page: Page, count: int) -> Page:
    """Move the page's last `count` words, which are selection marks, to their places among the others."""
    upright = page.upright()
    shown = {turned.box: word.box for turned, word in zip(upright.words, page.words, strict=True)}
    words = with_marks(upright.words[:-count], upright.words[-count:])
    return replace(page, words=tuple(replace(word, box=shown[word.box]) for word in words))


def _is_sideways(raw_page: RawPage, frame: Page) -> bool:
    if not raw_page.size or raw_page.unit == "fraction":
        return False
    width, height = raw_page.size
    return same_shape(height, width, frame) and not same_shape(width, height, frame)


def _turn_upright(file: object, page: Page) -> RawPage:
    """Turn a page whose OCR ran sideways, as it does in engines that ignore a photo's orientation tag.

    The direction of the text tells which turn they missed.
    """
    rotation = page.rotation or rotation_of(page.words)
    if page.words and rotation not in (90, 270):
        cause = "was read sideways to the way that it is shown; run the OCR on the page as shown"
        raise InputError(file, f"page {page.number} {cause}")
    log.warning("%s: page %d: turned the boxes, since the page was read sideways", file, page.number)
    page = replace(page, rotation=rotation or 90).upright()
    lines = groupby(page.words, key=lambda word: word.line)
    spans = [[Span(word.text, corners(*word.box)) for word in words] for _, words in lines]
    return RawPage(lines=spans, size=(page.width, page.height), warnings=list(page.warnings))


def _check(file: object, number: int, raw_page: RawPage, spans: Sequence[Span]) -> None:
    limits.check_count(
        file, f"page {number}", sum(len(span.text) for span in spans), "characters", limits.MAX_PAGE_CHARACTERS
    )
    limits.check_count(
        file, f"page {number}", sum(len(span.text.split()) for span in spans), "words", limits.MAX_PAGE_WORDS
    )
    if raw_page.size and not all(0 < side < math.inf for side in raw_page.size):
        consequence = f", so the word {spans[0].text!r} has no place on it" if spans else ""
        raise InputError(file, f"page {number} measures {raw_page.size[0]:g} x {raw_page.size[1]:g}{consequence}")
    for span in spans:
        if not span.outline:
            raise InputError(file, f"page {number}: the word {span.text!r} has no coordinates")
        if not is_finite(span.outline):
            raise InputError(file, f"page {number}: the word {span.text!r} has a coordinate that is not a number")


def _frame_of_raw_page(raw_page: RawPage, spans: Sequence[Span], number: int) -> Page:
    if raw_page.unit == "fraction":
        return Page(number, NOMINAL_SIDE, NOMINAL_SIDE, "px", "", ())
    if raw_page.size:
        width, height = raw_page.size
    else:
        points = [(1.0, 1.0), *(point for span in spans for point in span.outline)]
        width, height = _turned_size(bounds(points)[2:], raw_page.rotation if raw_page.straightened else 0)
    return Page(number, width * raw_page.scale, height * raw_page.scale, raw_page.unit, "", ())


def _source_size(file: object, raw_page: RawPage, spans: Sequence[Span], frame: Page) -> tuple[float, float]:
    """Return the frame's width and height in the raw page's coordinates."""
    shown = f"{frame.width:g} x {frame.height:g} {frame.unit}"
    if raw_page.size:
        width, height = raw_page.size
        if raw_page.unit != "fraction" and not same_shape(width, height, frame):
            cause = "the OCR was made from another image"
            raise InputError(file, f"page {frame.number} is {width:g} x {height:g} here, but {shown} as shown: {cause}")
        return raw_page.size
    if spans and raw_page.unit != frame.unit:
        raise InputError(file, f"states no page size, so it fits only the image it was made from, not one of {shown}")
    size = frame.width / raw_page.scale, frame.height / raw_page.scale
    width, height = _turned_size(size, raw_page.rotation if raw_page.straightened else 0)
    outside = sum(x > width or y > height for x, y, _, _ in (bounds(span.outline) for span in spans))
    if outside > max(1, len(spans) / 5):
        cause = f"{outside} of {len(spans)} boxes lie outside its {shown}: the OCR was made from another image"
        raise InputError(file, f"page {frame.number}: {cause}")
    return size


def same_shape(width: float, height: float, frame: Page) -> bool:
    return math.isclose(width * frame.height, height * frame.width, rel_tol=SHAPE_TOLERANCE)


def _turned_size(size: Sequence[float], degrees: int) -> tuple[float, float]:
    return (size[1], size[0]) if degrees % 180 else (size[0], size[1])


def _words(span: Span, raw_page: RawPage, size: tuple[float, float]) -> list[tuple[str, Box]]:
    """Return the span's words and their boxes. A line is turned upright to be split, and its words are turned back."""
    # JSON can spell half a surrogate pair, which no tokenizer or terminal takes.
    text = span.text.strip().encode(errors="replace").decode()
    if not (span.is_line or raw_page.straightened):
        return [(text, _word_box(span.outline))]
    outline = span.outline
    if not raw_page.straightened:
        outline = [turn((x, y, x, y), raw_page.rotation, *size)[:2] for x, y in outline]
    upright_size = _turned_size(size, raw_page.rotation)
    if runs_downwards(text, bounds(outline)):
        upright = [(word.text, word.box) for word in line_words(text, bounds(outline), 0)]
    else:
        # Following the line's tilt keeps the words' boxes from growing tall.
        upright = [(word.text, bounds(part_of(outline, word.box))) for word in line_words(text, (0, 0, 1, 1), 0)]
    return [(word, turn(box, -raw_page.rotation, *upright_size)) for word, box in upright]


def _word_box(outline: Outline) -> Box:
    """Return the outline's box.

    A plain rectangle keeps its corners, so that a reversed one is counted when repaired.
    """
    if len(outline) == 4 and outline[0][1] == outline[1][1] and outline[1][0] == outline[2][0]:
        (x0, y0), _, (x1, y1), last = outline
        if last == (x0, y1) and (x1 < x0) != (y1 < y0):  # both reversed is upside-down text, not a fault
            return x0, y0, x1, y1
    return bounds(outline)


def _is_tilted(outline: Outline) -> bool:
    if len(outline) != 4:
        return False
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = outline
    return abs((cx - ax) * (dy - by) - (dx - bx) * (cy - ay)) / 2 < MIN_UPRIGHT_FILL * area(bounds(outline))


def _scaled(box: Box, x_scale: float, y_scale: float) -> Box:
    """Scale a box, and round it: 100.00000000000001 on a page 100 wide must not count as off the page."""
    x0, y0, x1, y1 = box
    return round(x0 * x_scale, 3), round(y0 * y_scale, 3), round(x1 * x_scale, 3), round(y1 * y_scale, 3)
