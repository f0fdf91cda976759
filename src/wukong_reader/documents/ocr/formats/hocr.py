"""Parsing hOCR: HTML whose classes name pages, lines and words, with their boxes in `title`."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    RawPage,
    Span,
    corners,
    most_common_rotation,
    nearest_quarter_turn,
    number,
    pairs,
    split_into_lines,
)
from wukong_reader.documents.ocr.formats.syntax import NO_ENTITIES
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(rb"""<.*?\bclass\s*=\s*["']?[\w -]{0,80}\bocr_page\b""", re.DOTALL)

LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat", "ocr_pageno"}
BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block"}
WORDS = {"ocrx_word", "ocr_word"}
# Ids under which Tesseract lists the readings that it rejected.
ALTERNATIVES = ("lstm_choices", "timestep", "symbol", "choice")


class _TreeBuilder(HTMLParser):
    """Builds an element tree from hOCR, which need not be well-formed XML. It never fetches the DOCTYPE's address."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("document")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in ("br", "hr", "img", "link", "meta", "wbr"):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag == tag:
                del self.open[depth:]
                return

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "text").text = data


def parse(file: File) -> list[RawPage]:
    text = file.read_text(encoding="utf-8-sig")
    if "<!ENTITY" in text:
        raise InputError(file, NO_ENTITIES)
    tree = _TreeBuilder()
    try:
        tree.feed(text)
        tree.close()
    except AssertionError as error:  # how html.parser refuses a broken declaration
        raise InputError(file, f"is damaged: {error}") from error
    if any("ocr_page" in _classes(element) for element in tree.open):
        raise InputError(file, "is cut off in the middle of a page")
    return [_raw_page(page) for page in _innermost(tree.open[0], {"ocr_page"})]


def _raw_page(page: Element) -> RawPage:
    box = _outline(page)
    raw_page = RawPage(size=box[2] if len(box) == 4 else None)
    lines = list(_innermost(page, LINES))
    if not lines:
        raw_page.ungrouped = [_word(word) for word in _innermost(page, WORDS)]
        if not raw_page.ungrouped:  # Every level below the page is optional.
            blocks = _innermost(page, BLOCKS)
            raw_page.lines = [[row] for block in blocks for row in split_into_lines(_text(block), _outline(block))]
        return raw_page
    members = {line: list(_innermost(line, WORDS)) for line in lines}
    in_lines = {word for words in members.values() for word in words}
    for element in page.iter():
        if element in members:
            words = [_word(word) for word in members[element]]
            raw_page.lines.append(words or [Span(_text(element), _outline(element), is_line=True)])
        elif _classes(element) & WORDS and element not in in_lines:
            raw_page.lines.append([_word(element)])
    # The angle is anticlockwise, so the same turn clockwise undoes it.
    angles = {line: nearest_quarter_turn(next(iter(_property(line, "textangle")), 0)) for line in lines}
    raw_page.rotation = most_common_rotation(angles[line] for line in lines for _ in members[line] or [line])
    return raw_page


def _word(word: Element) -> Span:
    text = _text(word)
    # With a box for each character, the white space between them is only the file's indentation.
    has_character_boxes = any("ocrx_cinfo" in _classes(child) for child in word)
    return Span("".join(text.split()) if has_character_boxes else " ".join(text.split()), _outline(word))


def _text(element: Element) -> str:
    if element.tag == "del" or element.get("id", "").startswith(ALTERNATIVES):
        return ""
    if "alternatives" in _classes(element):  # The white space between them is only indentation.
        return "".join(_text(child) for child in element if child.tag != "text")
    # A drop capital may be an image, and a soft hyphen marks one that is printed at the end of a line.
    return (element.text or element.get("alt", "")).replace("\xad", "-") + "".join(map(_text, element))


def _innermost(parent: Element, classes: set[str]) -> Iterator[Element]:
    """Yield the innermost elements that have one of the classes.

    They can nest: a header or caption is a line in Tesseract's files, but a block of lines in the specification.
    """
    for child in parent:
        inner = list(_innermost(child, classes))
        yield from inner or ([child] if _classes(child) & classes else [])


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _property(element: Element, name: str) -> list[str]:
    unquoted = re.sub(r'"[^"]*"', "", element.get("title", ""))
    return next((words[1:] for part in unquoted.split(";") if (words := part.split())[:1] == [name]), [])


def _outline(element: Element) -> Outline:
    values = _property(element, "bbox")
    return corners(*map(number, values)) if len(values) == 4 else pairs(_property(element, "poly"))
