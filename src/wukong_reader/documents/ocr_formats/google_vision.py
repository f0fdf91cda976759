"""Google Cloud Vision: pages of paragraphs of words of symbols, where a symbol's break ends a line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wukong_reader.documents.ocr_formats.sheet import Sheet, Span, number, pairs, rotation_of
from wukong_reader.documents.ocr_formats.syntax import load_json
from wukong_reader.errors import InputError

SIGNATURE = re.compile(
    rb'[\[{].*?"(?:full_?[Tt]ext_?[Aa]nnotation|text_?[Aa]nnotations)"\s*:'
    rb'|\{\s*"responses"\s*:\s*\[\s*\{\s*(?:\}|"error"\s*:\s*\{\s*"code")',  # a blank page, or a failed call
    re.DOTALL,
)

# The client libraries save the break's number instead of its name.
LINE_ENDS = {"EOL_SURE_SPACE", "HYPHEN", "LINE_BREAK", 3, 4, 5}


def parse(path: Path) -> list[Sheet]:
    responses = list(_responses(path, load_json(path)))
    responses.sort(key=lambda response: (response.get("context") or {}).get("pagenumber", 0))
    sheets = []
    for response in responses:
        pages = (response.get("fulltextannotation") or {}).get("pages")
        for sheet in [_sheet(page) for page in pages] if pages else [_bare_sheet(response)]:
            sheet.rotation = rotation_of(word for line in [*sheet.lines, sheet.loose] for word in line)
            sheet.image = (response.get("context") or {}).get("uri")
            sheets.append(sheet)
    if len({sheet.image for sheet in sheets}) == 1:  # an upload's name need not be the local file's
        for sheet in sheets:
            sheet.image = None
    return sheets


def _responses(path: Path, content: Any) -> Iterator[Any]:
    """A batch wraps its responses once, and a batch of PDFs twice."""
    if isinstance(content, list):
        for member in content:
            yield from _responses(path, member)
    elif message := (content.get("error") or {}).get("message"):
        raise InputError(path, f"holds an error from Google Vision: {message}")
    elif "responses" in content:
        yield from _responses(path, content["responses"])
    else:
        yield content


def _sheet(page: Any) -> Sheet:
    width, height = number(page.get("width", 0)), number(page.get("height", 0))
    sheet = Sheet(size=(width, height))
    for paragraph in (paragraph for block in page.get("blocks", []) for paragraph in block.get("paragraphs", [])):
        sheet.lines.append([])
        for word in paragraph.get("words", []):
            box, symbols = word.get("boundingbox") or {}, word["symbols"]
            outline = pairs(box.get("vertices") or [])
            if not outline:  # a PDF's page, measured in points
                outline = [(x * width, y * height) for x, y in pairs(box.get("normalizedvertices") or [])]
                sheet.unit = "pt"
            sheet.lines[-1].append(Span("".join(symbol.get("text", "") for symbol in symbols), outline))
            if any(_ends_line(part) for part in [word, *symbols[-1:]]):
                sheet.lines.append([])
    return sheet


def _ends_line(part: Any) -> bool:
    return ((part.get("property") or {}).get("detectedbreak") or {}).get("type") in LINE_ENDS


def _bare_sheet(response: Any) -> Sheet:
    """`textAnnotations` alone: the whole text, then each word, with no lines and no page size."""
    words = (response.get("textannotations") or [])[1:]
    return Sheet(loose=[Span(word["description"], pairs(word["boundingpoly"]["vertices"])) for word in words])
