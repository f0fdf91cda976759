"""Parsing ALTO, versions 1 to 4: pages of `TextLine` elements, each made of `String` elements."""

import re
from dataclasses import replace
from typing import Literal
from xml.etree.ElementTree import Element

from wukong_reader.errors import InputError
from wukong_reader.memory_file import File
from wukong_reader.ocr.formats.raw_page import (
    Outline,
    RawPage,
    Span,
    most_common_rotation,
    nearest_quarter_turn,
    number,
    pairs,
    rectangle,
)
from wukong_reader.ocr.formats.syntax import load_xml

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
    return [
        RawPage(
            lines=[_line(line) for line in page.iter("TextLine")],
            size=(number(page.get("WIDTH")), number(page.get("HEIGHT"))) if "WIDTH" in page.attrib else None,
            unit=unit,
            scale=scale,
            # ROTATION is anticlockwise, so the same turn clockwise undoes it.
            rotation=most_common_rotation(
                nearest_quarter_turn(block.get("ROTATION"))
                for block in page.iter("TextBlock")
                for _ in block.iter("String")
            ),
        )
        for page in root.iter("Page")
    ]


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
