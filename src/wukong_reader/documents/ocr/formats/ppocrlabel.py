"""Parsing PPOCRLabel's Label.txt and PaddleOCR's system_results.txt.

Each line holds an image's path, a tab and a JSON list of its boxes.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from wukong_reader.documents.ocr.formats.raw_page import RawPage, Span, corners, pairs
from wukong_reader.documents.ocr.formats.syntax import load_lines
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(rb'(?:[^\t\n]{1,1000}\t\[\]\s+)*+[^\t\n]{1,1000}\t\[\s*\{[^\n]{0,2000}?"transcription"\s*:')

# These placeholders mark a box that is illegible or not yet transcribed.
NO_TEXT = ("###", "TEMPORARY", "待识别")


def parse(file: File) -> list[RawPage]:
    return [RawPage(lines=[[span(item)] for item in items], image=image) for image, items in entries(file).items()]


def entries(file: File) -> dict[str, list[Any]]:
    """Return each image's boxes. As in PPOCRLabel, a later line replaces an earlier one for the same image."""
    return dict(_entries(file))


def span(item: Any) -> Span:
    text = item["transcription"]
    outline = pairs(item["points"]) if "points" in item or "bbox" not in item else corners(*item["bbox"])
    return Span("" if text in NO_TEXT else text, outline, is_line=True)


def _entries(file: File) -> Iterator[tuple[str, list[Any]]]:
    for number, line in enumerate(load_lines(file), 1):
        if not line.strip():
            continue
        image, _, listed = line.partition("\t")
        try:
            items = json.loads(listed)
        except json.JSONDecodeError as error:
            raise InputError(file, f"line {number} is not an image, a tab and a JSON list: {error.msg}") from error
        if not isinstance(items, list):
            raise InputError(file, f"line {number} has no list of boxes after its tab")
        yield image.strip().lstrip("\ufeff"), items
