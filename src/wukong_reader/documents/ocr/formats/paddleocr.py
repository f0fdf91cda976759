"""Parsing PaddleOCR's JSON results: the nested lists of 2.x and the objects of 3.x. Each box is a whole line."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from wukong_reader.documents.ocr.formats.raw_page import RawPage, Span, corners, nearest_quarter_turn, pairs
from wukong_reader.documents.ocr.formats.syntax import load_json
from wukong_reader.system.memory_file import File

log = logging.getLogger(__name__)

SIGNATURE = re.compile(
    rb'[\[{].*?"(?:rec_texts"\s*:\s*\[|text_region"\s*:\s*\[\s*\[)'
    rb'|(?:[\[\s,\]]|null){3,400}?(?:\[[^\[\]"{]{3,200}\][\s,]*){4,}\]\s*,\s*\[\s*"'  # [[x, y], ...], ["text"
    rb"|\[\s*(?:null|\[\s*\])\s*\]\s*\Z",  # a blank page
    re.DOTALL,
)

# The keys under which the library, its servers and its layout pipeline wrap a result.
WRAPPERS = ("res", "result", "results", "ocrresults", "layoutparsingresults", "prunedresult", "overallocrres")
# PaddleOCR 3 renders a PDF at two pixels a point.
POINTS_PER_PIXEL = 0.5


def parse(file: File) -> list[RawPage]:
    # A PDF's files are often joined in the order of their names, in which page 10 comes before page 2.
    return [raw_page for _, raw_page in sorted(_raw_pages(file, load_json(file), {}), key=lambda pair: pair[0])]


def _raw_pages(file: File, content: Any, outer: dict[str, Any]) -> Iterator[tuple[int, RawPage]]:
    """Yield each page with its index in its PDF, or 0."""
    if isinstance(content, dict):
        if "rectexts" in content:
            result = outer | {key: value for key, value in content.items() if value is not None}
            yield result.get("pageindex") or 0, _raw_page(file, result)
        else:
            wrapper = next((key for key in WRAPPERS if key in content), "rec_texts")
            yield from _raw_pages(file, content[wrapper], outer | content)
    elif not content or _is_line(content[0]):
        yield 0, RawPage(lines=[[_line(item)] for item in content or []])
    else:
        for page in content:
            yield from _raw_pages(file, page, outer)


def _is_line(item: Any) -> bool:
    match item:
        case [list(), [str(), *_]] | {"textregion": _}:
            return True
    return False


def _line(item: Any) -> Span:
    text, outline = (item["text"], item["textregion"]) if isinstance(item, dict) else (item[1][0], item[0])
    return Span(text, pairs(outline), is_line=True)


def _raw_page(file: File, result: dict[str, Any]) -> RawPage:
    texts = result["rectexts"]
    if "recpolys" not in result and "recboxes" in result:
        outlines = [corners(*box) for box in result["recboxes"]]
    else:
        outlines = [pairs(polygon) for polygon in result["recpolys" if "recpolys" in result else "dtpolys"]]
    if len(outlines) != len(texts):
        raise ValueError(f"it has {len(texts)} texts and {len(outlines)} boxes")
    raw_page = RawPage(
        lines=[[Span(text, outline, is_line=True)] for text, outline in zip(texts, outlines, strict=True)]
    )
    if str(result.get("inputpath")).lower().endswith(".pdf"):
        raw_page.unit, raw_page.scale = "pt", POINTS_PER_PIXEL
    prepared = result.get("docpreprocessorres") or {}
    # The page was turned anticlockwise by this angle before it was read; -1 means that it was not.
    raw_page.rotation, raw_page.straightened = -nearest_quarter_turn(prepared.get("angle")) % 360, True
    if (prepared.get("modelsettings") or {}).get("usedocunwarping"):
        log.warning("%s: boxes are for the unwarped image and may miss their words; set use_doc_unwarping=False", file)
    return raw_page
