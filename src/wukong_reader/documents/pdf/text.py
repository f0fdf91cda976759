"""Reading the words that a PDF page shows from its text layer, and noting what only OCR can settle."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium

from wukong_reader.documents.box_arrays import centred_in, padded, sides
from wukong_reader.documents.doubts import Doubts
from wukong_reader.documents.pdf.characters import font_name, is_unreadable, read_upright
from wukong_reader.documents.pdf.fonts import in_suspect_font
from wukong_reader.documents.pdf.ink import Ink, sample, scale_of, shapes_of
from wukong_reader.documents.pdf.objects import list_objects, on_page, widen_empty
from wukong_reader.documents.pdf.ticks import add_ticks, drawn_boxes, spell_symbols
from wukong_reader.documents.pdf.unread import (
    areas_to_read,
    find_blobs,
    is_on_paper,
    possible_scans,
    text_rows,
    without_logos,
)
from wukong_reader.documents.pdf.visibility import is_invisible, lacks_glyph, measure_contrast
from wukong_reader.documents.pdf.words import read_words
from wukong_reader.documents.warned_areas import area_warnings
from wukong_reader.documents.words.assemble import clamp_box
from wukong_reader.documents.words.textlines import chain_lines
from wukong_reader.page import Page, PageWarning, Word
from wukong_reader.page.geometry import Box, turn
from wukong_reader.system import limits

_MAX_UNREADABLE_FRACTION = 0.3
_SYMBOL_FONT = re.compile("dings|dingbats|symbol|awesome|icon|barcode|code ?(39|128)", re.IGNORECASE)
_MIN_SCANNED_INK = 0.02
_MIN_FAINT_CONTRAST = 12
# If images cover over this fraction of a page with fewer words than this, it may be a faint scan with a stamp.
_SCAN_IMAGE_FRACTION = 0.4
_SPARSE_WORD_COUNT = 100


def read_text_layer(
    file: object, frame: Page, source: pdfium.PdfPage, fields: np.ndarray
) -> tuple[Page, Doubts | None]:
    """Return the page with the words that it shows, or with the reason why it has none. `fields` are its tick boxes."""
    shown = source.get_rotation()
    objects = list_objects(file, frame.number, source)
    widen_empty(objects.texts)
    characters = read_upright(file, frame.number, source)
    if (characters["text"] == " ").all() and not len(fields):
        return replace(frame, empty_reason="the page has no text layer"), Doubts()
    main, size = source.get_rotation(), np.array(source.get_size())
    images, paths = on_page(source, objects.images), on_page(source, objects.paths)
    characters, background = measure_contrast(source, objects.texts, characters)
    fields = np.hstack([on_page(source, fields[:, :4]), fields[:, 4:]])
    shapes = shapes_of(background, scale_of(source))

    def displayed(box: Iterable[float]) -> Box:
        x0, y0, x1, y1 = map(float, box)
        return clamp_box(turn((x0, y0, x1, y1), shown - main, *size.tolist()), frame.width, frame.height)

    spell_symbols(characters)
    unseen = np.flatnonzero((characters["contrast"] == 0) & (characters["text"] != " "))
    undrawn = unseen[lacks_glyph(characters[unseen]) & ~is_invisible(characters[unseen])]
    scanned = _over_scan(characters, np.setdiff1d(unseen, undrawn), images, shapes, background)
    unproven = characters["box"][np.union1d(scanned, in_suspect_font(characters))]
    characters["contrast"][np.union1d(undrawn, scanned)] = 255
    blobs, fills = find_blobs(shapes)
    is_left = _marked(padded(characters["box"][scanned], 2, 2), shapes).fraction(blobs) < 0.5
    squares = drawn_boxes(paths, images, blobs[is_left], shapes, background)
    is_left &= _marked(np.vstack([fields, squares])[:, :4], shapes).fraction(blobs) < 0.5
    rows = without_logos(text_rows(blobs[is_left], fills[is_left]), blobs, images, size)
    rows = rows[[is_on_paper(row[:4], shapes, background) for row in rows]]
    if len(scanned):  # The rest of a scan with an OCR layer has been read already.
        areas = areas_to_read(rows, blobs[:0], images[:0])
    else:
        areas = areas_to_read(rows, blobs[is_left], images) + possible_scans(blobs, images, size)

    groups = read_words(add_ticks(characters, fields, squares), shapes, *size.tolist())
    words = chain_lines(groups)
    limits.check_count(file, f"page {frame.number}", len(words), "words", limits.MAX_PAGE_WORDS)
    if not words or _is_garbled(words):
        reason = "the page's text layer is garbled" if words else "the page's text layer cannot be seen"
        return replace(frame, empty_reason=reason), Doubts()
    is_mostly_image = sides(images).prod(axis=1).sum() > _SCAN_IMAGE_FRACTION * size.prod()
    if is_mostly_image and len(words) < _SPARSE_WORD_COUNT and not len(scanned):
        areas += list(images)
    boxes = np.array([word.box for word in words])
    doubts = Doubts(
        areas=[*map(displayed, areas)],
        rows=[(displayed(row[:4]), int(row[4])) for row in rows],
        unreadable=_unreadable(words, characters),
        unproven=np.flatnonzero(_marked(unproven, shapes).fraction(boxes) > 0.6).tolist() if len(unproven) else (),
        body=len(groups[0]),
    )
    if shown != main:
        words = [Word(word.text, displayed(word.box), word.line) for word in words]
    missing = _missing_fonts(characters[undrawn])
    warnings = (*frame.warnings, *(replace(warning, box=warning.box and displayed(warning.box)) for warning in missing))
    page = replace(frame, words=tuple(words), rotation=(main - shown) % 360, text_source="pdf", warnings=warnings)
    return page, doubts if doubts.areas or doubts.unreadable or doubts.unproven else None


def _marked(boxes: np.ndarray, like: Ink) -> Ink:
    mask = np.zeros(like.mask.shape if len(boxes) else (1, 1), bool)
    for x0, y0, x1, y1 in like.pixels(boxes).tolist():
        mask[y0:y1, x0:x1] = True
    return Ink(mask, like.scale)


def _over_scan(
    characters: np.ndarray, unseen: np.ndarray, images: np.ndarray, shapes: Ink, grey: np.ndarray
) -> np.ndarray:
    """Return the unseen characters that may be an OCR layer: words over ink that are invisible or in an image."""
    if not len(unseen):
        return unseen
    owners, boxes = characters["owner"][unseen], characters["box"][unseen]
    words = np.append(0, (np.diff(unseen) > 1) | (owners[1:] != owners[:-1])).cumsum()
    is_on_ink = np.bincount(words, shapes.fraction(boxes)) > _MIN_SCANNED_INK * np.bincount(words)
    is_in_image = _marked(images, shapes).fraction(boxes) > 0.5
    is_on_faint_ink = np.bincount(words, np.ptp(sample(grey, boxes, shapes.scale), axis=1) > _MIN_FAINT_CONTRAST) > 0
    return unseen[
        np.where(is_invisible(characters[unseen]), (is_on_ink | is_on_faint_ink)[words], is_on_ink[words] & is_in_image)
    ]


def _missing_fonts(undrawn: np.ndarray) -> Iterator[PageWarning]:
    for font in dict.fromkeys(undrawn["font"].tolist()):
        message = f"the font {font_name(font)} is neither embedded nor installed, so its text cannot be checked"
        yield from area_warnings("missing_font", message, undrawn["box"][undrawn["font"] == font].tolist())


def _is_garbled(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    return not text.isascii() and sum(map(is_unreadable, text)) > _MAX_UNREADABLE_FRACTION * len(text)


def _unreadable(words: list[Word], characters: np.ndarray) -> list[int]:
    """Return the words that have a character with no meaning, other than the bullets and icons of a symbol font."""
    found = [i for i, word in enumerate(words) if not word.text.isascii() and any(map(is_unreadable, word.text))]
    if not found:
        return found
    fonts = [font for font in set(characters["font"].tolist()) if _SYMBOL_FONT.search(font_name(font))]
    symbols = characters["box"][np.isin(characters["font"], np.array(fonts, np.uint64))]
    return [index for index in found if not centred_in(symbols, np.array(words[index].box)).any()]
