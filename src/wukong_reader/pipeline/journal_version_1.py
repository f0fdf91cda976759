"""Reading a journal at format version 1, whose records named classes and their attributes."""

import json
from dataclasses import is_dataclass, replace
from typing import Any

from wukong_reader import page, results
from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.page import ITEMS, Page, Word
from wukong_reader.results import Json
from wukong_reader.results.record import Record, decompressed_lines
from wukong_reader.settings.fields import Schema, with_columns_as_table

_CLASSES: Json = {name: member for name, member in (vars(page) | vars(results)).items() if is_dataclass(member)}


def upgraded_job(job: Json) -> Json:
    if "--schema" not in job:
        return job
    schema = Schema(**with_columns_as_table(job["--schema"]))
    return job | {"--schema": schema.model_dump(mode="json", exclude_defaults=True)}


def upgraded_entry(facts: Json, data: bytes) -> tuple[Json, bytes]:
    """Return the entry as it is written now. The printed line stays as it was, and so does its digest."""
    if "file" not in facts:
        return facts, data
    line = data[: facts["line"]]
    parts = (json.loads(part, object_hook=_built) for part in decompressed_lines(data[len(line) :]))
    pageless = next(parts)
    record = Record.of(replace(pageless, pages=keep_pages(_page(*part) for part in parts)))
    return facts | {"head": len(record.head)}, line + record.head + record.pages


def _page(wordless: Page, has_image: bool, words: list[Any]) -> Page:
    # A record notes only whether a page has an image, so any function will do for it.
    load_image: Any = object if has_image else None
    return replace(wordless, words=tuple(Word(text, box, line) for text, box, line in words), load_image=load_image)


def _built(described: Json) -> Any:
    if "class" not in described:
        return dict(described["pairs"])
    name = described.pop("class")
    # There was only one table, and each of these attributes had its part for that.
    for old, new in (("items", "tables"), ("more_items", "more_rows"), ("item_candidates", "row_candidates")):
        if (part := described.pop(old, None)) is not None:
            described[new] = {ITEMS: part}
    if "tables" not in described:
        described.pop("row_candidates", None)
    return _CLASSES[name](**described)
