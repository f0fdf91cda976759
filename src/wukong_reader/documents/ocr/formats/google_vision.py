"""Parsing Google Cloud Vision's JSON: pages hold paragraphs, words and symbols, and a symbol's break ends a line."""

import re
from collections.abc import Iterator
from typing import Any

from wukong_reader.documents.ocr.formats.raw_page import RawPage, Span, engine_warning, number, pairs, rotation_of
from wukong_reader.documents.ocr.formats.syntax import load_json
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(
    rb'[\[{].*?"(?:full_?[Tt]ext_?[Aa]nnotation|text_?[Aa]nnotations)"\s*:'
    rb'|\{\s*"responses"\s*:\s*\[\s*\{\s*(?:\}|"error"\s*:\s*\{\s*"code")',  # a blank page, or a failed call
    re.DOTALL,
)

# The client libraries save the break's number instead of its name.
LINE_ENDS = {"EOL_SURE_SPACE", "HYPHEN", "LINE_BREAK", 3, 4, 5}
# This break stands for a printed hyphen, which the symbols leave out.
HYPHENS = {"HYPHEN", 4}


def parse(file: File) -> list[RawPage]:
    responses = list(_responses(file, load_json(file)))
    responses.sort(key=lambda response: (response.get("context") or {}).get("pagenumber", 0))
    raw_pages = []
    for response in responses:
        pages = (response.get("fulltextannotation") or {}).get("pages")
        for raw_page in [_raw_page(page) for page in pages] if pages else [_bare_raw_page(response)]:
            raw_page.rotation = rotation_of(word for line in [*raw_page.lines, raw_page.ungrouped] for word in line)
            raw_page.image = (response.get("context") or {}).get("uri")
            if message := _error(response):  # One page of a PDF may fail while the others are read.
                raw_page.warnings.append(engine_warning("Google Vision", message))
            raw_pages.append(raw_page)
    if len({raw_page.image for raw_page in raw_pages}) == 1:  # an upload's name need not be the local file's
        for raw_page in raw_pages:
            raw_page.image = None
    return raw_pages


def _responses(file: File, content: Any) -> Iterator[Any]:
    """Yield each single response. A batch wraps its responses once, and a batch of PDFs twice."""
    if isinstance(content, list):
        for member in content:
            yield from _responses(file, member)
    elif (message := _error(content)) and not (content.get("context") or {}).get("pagenumber"):
        raise InputError(file, f"holds an error from Google Vision: {message}")
    elif "responses" in content:
        yield from _responses(file, content["responses"])
    else:
        yield content


def _error(response: Any) -> str | None:
    return (response.get("error") or {}).get("message")


def _raw_page(page: Any) -> RawPage:
    width, height = number(page.get("width", 0)), number(page.get("height", 0))
    raw_page = RawPage(size=(width, height))
    for paragraph in (paragraph for block in page.get("blocks", []) for paragraph in block.get("paragraphs", [])):
        raw_page.lines.append([])
        for word in paragraph.get("words", []):
            box, symbols = word.get("boundingbox") or {}, word.get("symbols") or []
            outline = pairs(box.get("vertices") or [])
            if not outline:  # a PDF's page, measured in points
                outline = [(x * width, y * height) for x, y in pairs(box.get("normalizedvertices") or [])]
                raw_page.unit = "pt"
            text = "".join(symbol.get("text", "") for symbol in symbols)
            if _breaks([word, *symbols[:1]], before=True) & LINE_ENDS:
                raw_page.lines.append([])
            after = _breaks([word, *symbols[-1:]], before=False)
            raw_page.lines[-1].append(Span(text.removesuffix("-") + "-" if after & HYPHENS else text, outline))
            if after & LINE_ENDS:
                raw_page.lines.append([])
    return raw_page


def _breaks(parts: list[Any], before: bool) -> set[str | int]:
    """Return the types of the breaks that stand before these parts, or else after them."""
    found = ((part.get("property") or {}).get("detectedbreak") or {} for part in parts)
    return {it.get("type", "UNKNOWN") for it in found if bool(it.get("isprefix")) == before}


def _bare_raw_page(response: Any) -> RawPage:
    """Parse a response with only `textAnnotations`: the whole text, then each word, with no lines or page size."""
    words = (response.get("textannotations") or [])[1:]
    return RawPage(ungrouped=[Span(word["description"], pairs(word["boundingpoly"]["vertices"])) for word in words])
