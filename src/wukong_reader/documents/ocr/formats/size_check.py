"""Checking an OCR file's page and word counts in its raw bytes, since parsing an oversized file could take minutes."""

import re
from itertools import islice

from wukong_reader.errors import InputError
from wukong_reader.system import limits
from wukong_reader.system.memory_file import File

# Patterns that a format writes once a page and once a word. A dialect without them is checked after parsing.
MARKERS = {
    "wukong": (rb'"text_source"\s*:', rb'"line"\s*:'),
    "tesseract-tsv": (rb"\n1\t\d+\t0\t0\t0\t0\t", rb"\n5\t"),
    "alto": (rb"<(?:\w+:)?Page\s", rb"<(?:\w+:)?String\s"),
    "page-xml": (rb"<(?:\w+:)?Page\s", rb"<(?:\w+:)?Word[\s>]"),
    "hocr": (rb"""class=["']ocr_page["']""", rb"""class=["']ocrx_word["']"""),
    "textract": (rb'ype"\s*:\s*"PAGE"', rb'ype"\s*:\s*"WORD"'),
    "azure": (rb'"unit"\s*:', rb'"confidence"\s*:'),
    "google-vision": (rb'"blocks"\s*:', rb'"symbols"\s*:'),
}


def check_counts(file: File, format_name: str) -> None:
    """Refuse too many pages, or more words than that many pages may hold."""
    if format_name not in MARKERS:
        return
    content, (page_marker, word_marker) = file.read_bytes(), MARKERS[format_name]
    pages = _count(page_marker, content, limits.MAX_PAGES)
    if pages > limits.MAX_PAGES:
        raise InputError(file, f"the file has more pages than the limit of {limits.MAX_PAGES:,}")
    max_words = pages * limits.MAX_PAGE_WORDS
    if pages and _count(word_marker, content, max_words) > max_words:
        raise InputError(file, f"a page has more words than the limit of {limits.MAX_PAGE_WORDS:,}")


def _count(marker: bytes, content: bytes, limit: int) -> int:
    """Count the marker's matches, stopping at one over the limit."""
    return sum(1 for _ in islice(re.finditer(marker, content), limit + 1))
