"""Parsing PAGE XML: regions in a stated reading order, with text on their words, their lines or themselves."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    RawPage,
    Span,
    most_common_rotation,
    nearest_quarter_turn,
    number,
    pairs,
    split_into_lines,
)
from wukong_reader.documents.ocr.formats.syntax import load_xml
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(rb"(?=<).{0,8000}?<(\w+:)?PcGts[\s>]", re.DOTALL)


def parse(file: File) -> list[RawPage]:
    return [
        RawPage(
            lines=[line for region in _regions(page) for line in _lines(region)],
            size=(number(page.attrib["imageWidth"]), number(page.attrib["imageHeight"])),
            rotation=_rotation(page),
        )
        for page in load_xml(file).iter("Page")
    ]


def _rotation(page: Element) -> int:
    """Return the page's own turn, or else the one that most of its lines have from their regions."""
    return nearest_quarter_turn(page.get("orientation")) or most_common_rotation(
        nearest_quarter_turn(number(region.get("orientation", 0)) + number(region.get("readingOrientation", 0)))
        for region in page.iter("TextRegion")
        for _ in region.findall("TextLine") or [region]
    )


def _regions(page: Element) -> list[Element]:
    """Return the regions in reading order. One that the order leaves out goes with its parent region, or else last."""
    listed = [name for order in page.findall("ReadingOrder") for name in _references(order)]
    ranks = {name: rank for rank, name in enumerate(listed)}

    def ranked(parent: Element, inherited: int) -> Iterator[tuple[int, Element]]:
        for child in parent:
            if child.tag.endswith("Region") or child.tag == "TableCell":
                rank = ranks.get(child.get("id", ""), inherited)
                yield rank, child
                yield from ranked(child, rank)

    return [region for _, region in sorted(ranked(page, len(listed)), key=lambda pair: pair[0])]


def _references(group: Element) -> Iterator[str]:
    for member in _by_index(list(group)):
        if "regionRef" in member.attrib:
            yield member.attrib["regionRef"]
        yield from _references(member)


def _lines(region: Element) -> Iterator[list[Span]]:
    levels = ("TextRegion", "TextLine", "Word", "Glyph")
    if not any(_text(part) for tag in levels for part in region.iterfind(f".//{tag}")):
        yield from ([row] for row in split_into_lines(_text(region), _outline(region)))
    for line in _by_index(region.findall("TextLine")):
        words = [
            Span(_text(word) or "".join(map(_text, word.findall("Glyph"))), _outline(word))
            for word in line.findall("Word")
        ]
        # Text is optional at every level, so the line may say more than its words do.
        spelled = sum(len(word.text) for word in words)
        if (words and all(word.text for word in words)) or spelled >= len("".join(_text(line).split())):
            yield words
        else:
            yield [Span(_text(line), _outline(line), is_line=True)]


def _text(element: Element) -> str:
    """Return the element's text. Of several transcriptions, the one with the lowest index is the main one."""
    readings = _by_index(element.findall("TextEquiv"))
    return (readings[0].findtext("Unicode") or readings[0].findtext("PlainText") or "").strip() if readings else ""


def _by_index(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: int(element.get("index", 0)))


def _outline(element: Element) -> Outline:
    coords = element.find("Coords")
    if coords is None:
        return []
    # Before 2013 each point was an element.
    return pairs(coords.get("points", "").replace(",", " ").split() or [point.attrib for point in coords])
