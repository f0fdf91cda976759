"""Parsing what `wukong pages` prints: a JSON object for each file, on one line or spread out."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Literal

from pydantic import BaseModel, FiniteFloat, ValidationError

from wukong_reader.documents.ocr.formats.raw_page import RawPage, Span, corners
from wukong_reader.errors import InputError
from wukong_reader.page import PageWarning
from wukong_reader.page.geometry import Box
from wukong_reader.results import SCHEMA
from wukong_reader.system.memory_file import File

# An editor or `jq -S` may have put the keys in another order.
SIGNATURE = re.compile(
    rb'\{\s*"(?:schema|file|pages|error)"\s*:(?=.*?"pages"\s*:\s*\[\s*\{|\s*\[\s*\{).*?"text_source"\s*:', re.DOTALL
)
_SPACE = re.compile(r"\s*")


class _Word(BaseModel):
    text: str
    box: Box
    line: int


class _Warning(BaseModel):
    code: str
    message: str
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None


class _Page(BaseModel):
    width: float
    height: float
    unit: Literal["px", "pt"]
    rotation: Literal[0, 90, 180, 270]
    words: list[_Word]
    warnings: list[_Warning] = []
    empty_reason: str | None = None


def parse(file: File) -> list[RawPage]:
    documents = {}
    for printed in _objects(file.read_bytes()):
        if printed.get("schema", SCHEMA) != SCHEMA:
            raise InputError(file, f"has schema {printed['schema']!r}, and this version reads schema {SCHEMA}")
        if "error" not in printed:
            documents[printed.get("file")] = printed["pages"]
    # The OCR of a single file still fits after that file is renamed.
    return [
        _raw_page(file, number, page, name if len(documents) > 1 else None)
        for name, pages in documents.items()
        for number, page in enumerate(pages, 1)
    ]


def _objects(content: bytes) -> Iterator[Any]:
    text, end = content.decode(json.detect_encoding(content)).rstrip(), 0
    while end < len(text) and (space := _SPACE.match(text, end)):
        printed, end = json.JSONDecoder().raw_decode(text, space.end())
        yield printed


def _raw_page(file: File, number: int, printed: Any, image: str | None) -> RawPage:
    try:
        page = _Page.model_validate(printed)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(file, f"page {number}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    return RawPage(
        lines=[
            [Span(word.text, corners(*word.box)) for word in words]
            for _, words in groupby(page.words, key=lambda word: word.line)
        ],
        size=(page.width, page.height),
        unit=page.unit,
        rotation=page.rotation,
        states_rotation=True,
        image=image,
        warnings=[PageWarning(warning.code, warning.message, warning.box) for warning in page.warnings],
        empty_reason=page.empty_reason,
    )
