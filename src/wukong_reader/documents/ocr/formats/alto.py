"""Parsing ALTO, versions 1 to 4: pages of `TextLine` elements, each made of `String` elements."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal
from xml.etree.ElementTree import Element

from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    RawPage,
    Span,
    most_common_rotation,
    nearest_quarter_turn,
    number,
    pairs,
    rectangle,
)
from wukong_reader.documents.ocr.formats.syntax import load_xml
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(rb"(?=<).{0,8000}?<(\w+:)?alto[\s>]", re.DOTALL)

UNITS: dict[str, tuple[Literal["px", "pt"], float]] = {
    "pixel": ("px", 1),
    "mm10": ("pt", 72 / 254),
    "inch1200": ("pt", 72 / 1200),
}


def parse(file: File) -> list[RawPage]:
    root = load_xml(file)
    name = (root.findtext(".//MeasurementUnit") or "pixel").strip()
    if name not in UNITS:
        raise InputError(file, f"has the MeasurementUnit {name!r}, which is none of {', '.join(UNITS)}")
    unit, scale = UNITS[name]
    listed = [id for member in root.iterfind("ReadingOrder//*") for id in member.get("REF", "").split()]
    return [
        RawPage(
            lines=[_line(line) for line in _ordered_lines(page, listed or _chained_blocks(page))],
            size=_size(page),
            unit=unit,
            scale=scale,
            # ROTATION is anticlockwise, so the same turn clockwise undoes it.
            rotation=most_common_rotation(
                nearest_quarter_turn(block.get("ROTATION", page.get("ROTATION")))
                for block in page.iter("TextBlock")
                for _ in block.iter("String")
            ),
        )
        for page in root.iter("Page")
    ]


def _size(page: Element) -> tuple[float, float] | None:
    width, height = page.get("WIDTH"), page.get("HEIGHT")
    return None if width is None or height is None else (number(width), number(height))


def _chained_blocks(page: Element) -> list[str]:
    """Return the blocks' ids in the order of their IDNEXT, or none if no block has one."""
    following = {block.get("ID", ""): block.get("IDNEXT") for block in page.iter() if block.tag.endswith("Block")}
    later = set(following.values())
    chained = []
    for start in [id for id in following if id not in later] if any(later) else []:
        id: str | None = start
        while id is not None and id in following:
            chained.append(id)
            id = following.pop(id)
    return chained


def _ordered_lines(page: Element, order: list[str]) -> list[Element]:
    """Return the lines, each ranked by its own id, its first listed word's or its block's. Unlisted ones come last."""
    ranks = {id: rank for rank, id in enumerate(dict.fromkeys(order))}

    def ranked(parent: Element, inherited: int) -> Iterator[tuple[int, Element]]:
        for child in parent:
            rank = ranks.get(child.get("ID", ""), inherited)
            if child.tag == "TextLine":
                yield min((ranks[id] for word in child if (id := word.get("ID", "")) in ranks), default=rank), child
            else:
                yield from ranked(child, rank)

    return [line for _, line in sorted(ranked(page, len(ranks)), key=lambda pair: pair[0])]


def _line(line: Element) -> list[Span]:
    words: list[Span] = []
    for child in line:
        if child.tag == "String":
            words.append(Span(child.attrib["CONTENT"], _outline(child)))
        elif child.tag == "HYP" and words:
            words[-1] = replace(words[-1], text=words[-1].text + child.get("CONTENT", "-"))
    if not all(word.outline for word in words):
        return [Span(" ".join(word.text for word in words), _outline(line), is_line=True)]
    # Line recognisers put a whole line in one String.
    return [replace(words[0], is_line=True)] if len(words) == 1 and " " in words[0].text else words


def _outline(element: Element) -> Outline:
    values = [element.get(name) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT")]
    if None not in values:
        return rectangle(*values)
    polygon = element.find("Shape/Polygon")
    return [] if polygon is None else pairs(polygon.attrib["POINTS"].replace(",", " ").split())
