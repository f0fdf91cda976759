"""Settling the doubts about a PDF page's text layer: by OCR of the areas in doubt, or else with warnings."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from wukong_reader.documents.box_arrays import centred_in, padded, shared_area, sides
from wukong_reader.documents.doubts import Doubts
from wukong_reader.documents.ocr.builtin import recognise_page
from wukong_reader.documents.ocr.decoration import is_decoration
from wukong_reader.documents.ocr.scan import Scan, boxes_of
from wukong_reader.documents.ocr.ticks import with_ticks
from wukong_reader.documents.pdf.characters import is_unreadable
from wukong_reader.documents.warned_areas import area_warnings
from wukong_reader.documents.words.assemble import clamp_box
from wukong_reader.documents.words.textlines import arrange, chain_lines
from wukong_reader.page import Page, PageWarning, Word
from wukong_reader.page.geometry import Box, turn, union
from wukong_reader.page.spacing import is_unspaced

_SAMPLED_LINES = 12
_MAX_SAMPLED_WORDS = 6
_MIN_AGREEMENT = 0.85
# A row of ink with fewer letters is likely part of a drawing, and more so if OCR has found nothing in it.
_MIN_UNREAD_LETTERS = 5
_MIN_MISSED_LETTERS = 10
# OCR may enlarge an image with a shorter side than this, which would only cost time.
_MIN_CANVAS_SIDE = 736
_MARGIN_PIXELS = 6
_MIN_WORD_HEIGHT = 0.35  # This is a share of the usual height.


def warn_of_doubts(page: Page, doubts: Doubts) -> Page:
    """Return the page with a warning for each doubt that only OCR could settle."""
    unproven = [page.words[index] for index in doubts.unproven]
    is_junk = sum(_looks_like_junk(word.text) for word in unproven) > (1 - _MIN_AGREEMENT) * len(unproven)
    unreadable = [page.words[index] for index in doubts.unreadable]
    unread = [box for box, letters in doubts.rows if letters >= _MIN_UNREAD_LETTERS]
    return _warned(page, unread, unreadable, unproven if is_junk else [])


def read_doubts(file: object, page: Page, doubts: Doubts) -> Page:
    """Return the page with the words that OCR finds where its text layer is silent, unreadable or wrong."""
    if page.load_image is None:
        return page
    image, areas, dropped = page.load_image(), list(doubts.areas), set(doubts.unreadable)
    unproven = [page.words[index] for index in doubts.unproven]
    if unproven and not _is_confirmed(file, page, image, unproven):
        if _is_foreign(unproven):  # The OCR could not do better.
            page = _warned(page, [], [], unproven)
        else:
            areas, dropped = [(0, 0, page.width, page.height)], dropped | set(doubts.unproven)
    lines = {page.words[index].line for index in doubts.unreadable}
    areas += [_with_margin(word.box) for word in page.words if word.line in lines]
    if not areas:
        return _with_scanned_ticks(page, image) if unproven else page
    read = _recognise_areas(file, page, image, areas)
    boxes = boxes_of(read.words)
    lost = [i for i in doubts.unreadable if not shared_area(boxes, np.array(page.words[i].box)).any()]
    lost = _without_slivers(lost, page, read, set(doubts.unproven))
    dropped -= set(lost)
    kept = boxes_of(word for index, word in enumerate(page.words) if index not in dropped)
    added = [word for word in read.words if not _is_known(np.array(word.box), kept)]
    missed = [
        box
        for box, letters in doubts.rows
        if letters >= _MIN_MISSED_LETTERS and not shared_area(boxes, np.array(box)).any()
    ]
    if missed:
        missed = _without_decoration(missed, page, image)
    # Where the layer's own word stays, it does not matter how OCR read it.
    warnings = [warning for warning in read.warnings if not _is_about_known_word(warning, kept)]
    merged = _merged(page, doubts.body, dropped, replace(read, words=tuple(added)))
    merged = replace(merged, warnings=(*page.warnings, *warnings))
    if set(doubts.unproven) - dropped:
        merged = _with_scanned_ticks(merged, image)
    return _warned(merged, missed, [page.words[index] for index in lost], [])


def _without_slivers(indices: list[int], page: Page, read: Page, unproven: set[int]) -> list[int]:
    """Leave out the flat words of junk that an OCR layer has where its scan has a rule or a speck."""
    if not indices:
        return indices
    measure = read if read.words else page  # A layer of junk may even run the wrong way.
    least = _MIN_WORD_HEIGHT * np.median(sides(boxes_of(measure.upright().words))[:, 1])
    heights = sides(boxes_of(replace(page, rotation=measure.rotation).upright().words))[:, 1]
    return [index for index in indices if index not in unproven or heights[index] >= least]


def _is_about_known_word(warning: PageWarning, kept: np.ndarray) -> bool:
    return warning.code == "doubtful_letters" and _is_known(np.array(warning.box), kept)


def _without_decoration(rows: list[Box], page: Page, image: Image.Image) -> list[Box]:
    scan = Scan(image, page.rotation)
    return [row for row in rows if not is_decoration(scan, _on_scan(_with_margin(row), page, scan))]


def _with_scanned_ticks(page: Page, image: Image.Image) -> Page:
    """Add the tick boxes of a scan to the words of its OCR layer."""
    scan = Scan(image, page.rotation)
    words = [replace(word, box=_on_scan(word.box, page, scan)) for word in page.words]
    shown = {on_scan.box: word.box for on_scan, word in zip(words, page.words, strict=True)}

    def displayed(box: Box) -> Box:
        x0, y0, x1, y1 = turn(scan.in_fractions(box), -page.rotation, 1, 1)
        return x0 * page.width, y0 * page.height, x1 * page.width, y1 * page.height

    ticked = (replace(word, box=shown.get(word.box) or displayed(word.box)) for word in with_ticks(scan, words))
    return replace(page, words=tuple(ticked))


def _on_scan(box: Box, page: Page, scan: Scan) -> Box:
    x0, y0, x1, y1 = box
    fractions = x0 / page.width, y0 / page.height, x1 / page.width, y1 / page.height
    return scan.in_pixels(turn(fractions, page.rotation, 1, 1))


def _warned(page: Page, unread: list[Box], unreadable: list[Word], junk: list[Word]) -> Page:
    found = [
        ("unread_area", "part of the page looks like text but was not read", unread),
        ("unreadable_characters", "some characters have no meaning in the text layer", [w.box for w in unreadable]),
        ("doubtful_text_layer", "the text layer may not say what the page shows", [word.box for word in junk]),
    ]
    warnings = [warning for code, message, boxes in found for warning in area_warnings(code, message, boxes)]
    return replace(page, warnings=(*page.warnings, *warnings))


def _looks_like_junk(text: str) -> bool:
    return any(symbol in text.strip("!;") for symbol in "!;<>\\^`{|}~") or any(map(is_unreadable, text))


def _is_confirmed(file: object, page: Page, image: Image.Image, words: list[Word]) -> bool:
    """Return whether OCR of a few lines agrees with the words. Half of them are chosen for their figures."""
    lines = defaultdict(list)
    for word in words:
        lines[word.line].append(word)
    pieces = [
        line[i : i + _MAX_SAMPLED_WORDS] for line in lines.values() for i in range(0, len(line), _MAX_SAMPLED_WORDS)
    ]
    figures = _spread([piece for piece in pieces if any(_is_figure(word.text) for word in piece)], _SAMPLED_LINES // 2)
    sample = figures + _spread([piece for piece in pieces if piece not in figures], _SAMPLED_LINES - len(figures))
    areas = [_with_margin(union(word.box for word in piece)) for piece in sample]
    read = _recognise_areas(file, page, image, areas, is_sample=True)
    if _is_foreign(words) and read.warnings:  # The page does show a script that the OCR lacks.
        return True
    seen = _plain("".join(word.text for word in read.words))
    claimed = [word.text for piece in sample for word in piece if _plain(word.text)]
    wrong = [text for text in claimed if not _is_among(text, seen) or _looks_like_junk(text)]
    return len(wrong) <= (1 - _MIN_AGREEMENT) * len(claimed) and not any(map(_is_figure, wrong))


def _is_among(text: str, seen: str) -> bool:
    bare = _plain(text.encode("ascii", "ignore").decode())  # The OCR may drop a letter with an accent.
    return _plain(text) in seen or (2 * len(bare) > len(text) and bare in seen)


def _spread(pieces: list[list[Word]], count: int) -> list[list[Word]]:
    return [pieces[round(place)] for place in np.linspace(0, len(pieces) - 1, min(count, len(pieces)))]


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= max(2, len(_plain(text)) / 2)


def _is_foreign(words: list[Word]) -> bool:
    """Return whether many of the words are in a script that the OCR lacks."""
    others = [word for word in words if max(_plain(word.text), default="") >= "\u0370" and not is_unspaced(word.text)]
    return len(others) > len(words) / 3


def _plain(text: str) -> str:
    """Leave out the case, accents and punctuation, in which two good readings may differ."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _recognise_areas(file: object, page: Page, image: Image.Image, areas: list[Box], is_sample: bool = False) -> Page:
    """Return the page with OCR's words and warnings for the areas alone.

    The rows of pixels between the areas are cut out, since OCR's time grows with the size of its image.
    """
    alone, is_kept = Image.new("RGB", image.size, "white"), np.zeros(image.height, bool)
    for box in {_pixels(area, page, image) for area in areas}:
        alone.paste(image.crop(box), box[:2])
        is_kept[max(box[1] - _MARGIN_PIXELS, 0) : box[3] + _MARGIN_PIXELS] = True
    left, _, right, _ = _pixels(union(areas), page, image)
    rows, scale = np.flatnonzero(is_kept), page.width / image.width
    canvas = Image.new("RGB", (max(right - left, _MIN_CANVAS_SIDE), max(len(rows), _MIN_CANVAS_SIDE)), "white")
    canvas.paste(Image.fromarray(np.asarray(alone)[rows, left : max(right, left + 1)]))
    read = recognise_page(file, Page(page.number, *canvas.size, "px", "none", (), load_image=lambda: canvas), is_sample)

    def placed(box: Box) -> Box:
        middle = min(int(box[1] + box[3]) // 2, len(rows) - 1)
        x0, y0, x1, y1 = ((np.array(box) + (left, rows[middle] - middle) * 2) * scale).tolist()
        return clamp_box((x0, y0, x1, y1), page.width, page.height)

    words = tuple(replace(word, box=placed(word.box)) for word in read.words)
    warnings = tuple(replace(warning, box=warning.box and placed(warning.box)) for warning in read.warnings)
    return replace(read, words=words, warnings=warnings)


def _pixels(box: Box, page: Page, image: Image.Image) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = (round(side * image.width / page.width) for side in clamp_box(box, page.width, page.height))
    return x0, y0, x1, y1


def _with_margin(box: Box) -> Box:
    corners = np.array(box)
    width, height = sides(corners)
    margins = (0.6 * height, 0.15 * height) if width > 0.4 * height else (0.15 * width, 0.6 * width)
    x0, y0, x1, y1 = padded(corners, *margins).tolist()
    return x0, y0, x1, y1


def _is_known(box: np.ndarray, kept: np.ndarray) -> bool:
    """Return whether the layer already has the word in this box. A far larger word, such as a stamp, is another."""
    alike = kept[sides(kept).min(axis=1) < 2.5 * sides(box).min()]
    return bool(shared_area(alike, box).sum() > 0.3 * sides(box).prod() or centred_in(box, alike).any())


def _merged(page: Page, body: int, dropped: set[int], read: Page) -> Page:
    """Return the page with the words of `read` in place of the dropped ones. The larger source gives the rotation."""
    if not read.words and not dropped:
        return page
    upright, rest = (
        [page.words[index] for index in part if index not in dropped]
        for part in (range(body), range(body, len(page.words)))
    )
    main = read if len(read.words) > len(upright) + len(rest) else page
    groups: list[Sequence[Word]] = [read.words, upright] if main is read else [upright, read.words]
    if read.rotation == page.rotation and upright:
        words = [*upright, *read.words]
        turned = [replace(word, box=turn(word.box, page.rotation, page.width, page.height)) for word in words]
        groups = [[replace(words[index], line=line) for index, line in arrange(turned)]]
    joined = tuple(chain_lines([*groups, rest]))
    reason = None if joined else "OCR found no text"
    return replace(page, words=joined, rotation=main.rotation, text_source=main.text_source, empty_reason=reason)
