"""Parsing Azure's JSON.

In Form Recognizer 2.x and Read, lines hold their words. Document Intelligence lists lines and words separately.
"""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import Any

from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    RawPage,
    Span,
    engine_warning,
    nearest_quarter_turn,
    number,
    pairs,
    rotation_of,
)
from wukong_reader.documents.ocr.formats.selection_marks import selection_mark
from wukong_reader.documents.ocr.formats.syntax import load_json
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(
    rb'\{.*?"(?:(?:analyze_?[Rr]esult|read_?[Rr]esults?|recognitionResults)"\s*:\s*[\[{]|lastUpdatedDateTime"\s*:)'
    rb'|\{(?=.*?"api_?[Vv]ersion"\s*:)(?=.*?"model_?[Ii]d"\s*:)',
    re.DOTALL,
)


def parse(file: File) -> list[RawPage]:
    response = load_json(file)
    if (status := response.get("status") or "succeeded").lower() != "succeeded":
        cause = (response.get("error") or {}).get("message", "")
        raise InputError(file, f"is from an Azure analysis whose status is {status!r} {cause}")
    result = response.get("analyzeresult") or response
    if "blocks" in result.get("readresult", {}):  # Image Analysis 4
        lines = [line for block in result["readresult"]["blocks"] for line in block["lines"]]
        raw_page = _raw_page(result["metadata"] | {"lines": lines})
        raw_page.rotation = rotation_of(word for line in raw_page.lines for word in line)
        return [raw_page]
    pages = result.get("readresults") or result.get("recognitionresults") or result["pages"]
    if "readresults" in result and not any("lines" in page for page in pages):
        raise InputError(file, "holds no text; analyse the document again with includeTextDetails=true")
    if any(page.get("width") is None for page in pages):
        raise InputError(file, "has a page with no size or boxes, as Word, Excel and HTML files give; analyse a PDF")
    # Version 2 calls them errors. Neither version says which page they concern.
    reports = [*(result.get("warnings") or []), *(result.get("errors") or [])]
    warnings = [engine_warning("Azure", report["message"]) for report in reports]
    return [replace(_raw_page(page), warnings=warnings) for page in pages]


def _raw_page(page: Any) -> RawPage:
    in_inches = page.get("unit") == "inch"
    lines = page.get("lines") or []
    raw_page = RawPage(
        size=(number(page["width"]), number(page["height"])),
        marks=[selection_mark(mark["state"], _outline(mark)) for mark in page.get("selectionmarks") or []],
        unit="pt" if in_inches else "px",
        scale=72 if in_inches else 1,
        # The angle is how far the text is turned clockwise.
        rotation=-nearest_quarter_turn(page.get("angle", page.get("clockwiseorientation"))) % 360,
    )
    if not page.get("words"):
        raw_page.lines = [[_span(word) for word in line.get("words") or []] or [_span(line, True)] for line in lines]
    elif lines:
        raw_page.lines = _group_by_offset(page["words"], lines)
    else:
        raw_page.ungrouped = [_span(word) for word in page["words"]]
    return raw_page


def _group_by_offset(words: list[Any], lines: list[Any]) -> list[list[Span]]:
    """Group words by the line whose span covers their offset in the text. A word outside all spans is its own line."""
    ranges = sorted(
        (span["offset"], span["offset"] + span["length"], index)
        for index, line in enumerate(lines)
        for span in line["spans"]
    )
    starts = [start for start, _, _ in ranges]
    grouped: dict[int, list[Span]] = {}
    for position, word in enumerate(words):
        offset = word["span"]["offset"]
        found = bisect_right(starts, offset) - 1
        line = ranges[found][2] if found >= 0 and offset < ranges[found][1] else len(lines) + position
        grouped.setdefault(line, []).append(_span(word))
    return list(grouped.values())


def _span(item: Any, is_line: bool = False) -> Span:
    return Span(item["content"] if "content" in item else item["text"], _outline(item), is_line)


def _outline(item: Any) -> Outline:
    return pairs(item.get("polygon") or item.get("boundingbox") or item.get("boundingpolygon") or [])
