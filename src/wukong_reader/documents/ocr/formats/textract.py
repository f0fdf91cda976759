"""Parsing Amazon Textract's JSON: a flat list of blocks, placed in fractions of a page whose size is not given."""

import re
from collections import defaultdict
from typing import Any

from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    RawPage,
    Span,
    engine_warning,
    is_finite,
    pairs,
    rectangle,
    rotation_of,
)
from wukong_reader.documents.ocr.formats.selection_marks import selection_mark
from wukong_reader.documents.ocr.formats.syntax import load_json
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(
    rb'[\[{].*?"(?:[Bb]lock_?[Tt]ype"\s*:\s*"(?:PAGE|LINE|WORD)"'
    rb'|DocumentMetadata"\s*:\s*\{\s*"Pages"|JobStatus"\s*:\s*"(?:FAILED|IN_PROGRESS)")',
    re.DOTALL,
)


def parse(file: File) -> list[RawPage]:
    content = load_json(file)
    responses = content if isinstance(content, list) else [content]
    blocks = _blocks(file, responses)
    words = {block["id"]: block for block in blocks if block["blocktype"] == "WORD"}
    in_lines = {id for block in blocks if block["blocktype"] == "LINE" for id in _children(block)}
    raw_pages: dict[int, RawPage] = defaultdict(lambda: RawPage(size=(1, 1), unit="fraction"))
    pages_seen = 0
    for block in blocks:
        kind = block["blocktype"]
        pages_seen += kind == "PAGE"
        raw_page = raw_pages[block.get("page") or max(pages_seen, 1)]
        if kind == "LINE":
            members = [_span(words[id]) for id in _children(block) if id in words]
            raw_page.lines.append(members or [_span(block)])
        elif kind == "WORD" and not in_lines:
            raw_page.ungrouped.append(_span(block))
        elif kind == "WORD" and block["id"] not in in_lines:
            raw_page.lines.append([_span(block)])
        elif kind == "SELECTION_ELEMENT":
            raw_page.marks.append(selection_mark(block["selectionstatus"], _outline(block)))
    # A job that partly succeeded names the pages that it could not read, in each of its responses.
    warnings = [warning for response in responses for warning in response.get("warnings") or []]
    for page, code in {(page, warning.get("errorcode")): None for warning in warnings for page in warning["pages"]}:
        raw_pages[page].warnings.append(engine_warning("Textract", code))
    for raw_page in raw_pages.values():
        raw_page.rotation = rotation_of(word for line in [*raw_page.lines, raw_page.ungrouped] for word in line)
    return [raw_pages[number] for number in sorted(raw_pages)]


def _blocks(file: File, responses: list[Any]) -> list[Any]:
    """Return the blocks of one response, of the list of a long job's responses, or of a bare list of blocks."""
    if "blocktype" in responses[0]:
        return responses
    last = responses[-1]
    if last.get("jobstatus") in ("FAILED", "IN_PROGRESS"):
        raise InputError(file, f"is from a Textract job that is {last['jobstatus']} {last.get('statusmessage', '')}")
    if last.get("nexttoken"):
        raise InputError(file, "is only a part of a Textract result (it has a NextToken); save all parts as one list")
    blocks = []
    for response in responses:
        parts = response.get("expensedocuments") or response.get("identitydocuments") or [response]
        # Each response to a call for one image calls that image page 1.
        renumber = len(responses) > 1 and "jobstatus" not in response and response["documentmetadata"]["pages"] == 1
        blocks += [block | {"page": None} if renumber else block for part in parts for block in part["blocks"]]
    return blocks


def _children(block: Any) -> list[str]:
    return [
        id for relation in block.get("relationships") or [] if relation["type"] == "CHILD" for id in relation["ids"]
    ]


def _span(block: Any) -> Span:
    return Span(block["text"], _outline(block), is_line=block["blocktype"] == "LINE")


def _outline(block: Any) -> Outline:
    geometry = block.get("geometry") or {}
    outline = pairs(geometry.get("polygon") or [])
    if box := geometry.get("boundingbox"):
        upright = rectangle(box["left"], box["top"], box["width"], box["height"])
        # The polygon is preferred, but a damaged box is kept so that it is reported.
        outline = outline if outline and is_finite(upright) else upright
    return outline
