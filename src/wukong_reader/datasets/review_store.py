"""Reading the checked documents of a store that `wukong serve` keeps. The server may be running."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from wukong_reader.datasets import jsonl
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.results import ITEMS
from wukong_reader.store.documents import NoSuchDocumentError, Store, is_store
from wukong_reader.store.records import Value

log = logging.getLogger(__name__)

GIVES = {"values", "entities", "classes"}


def splits(root: Path) -> list[str]:
    return ["all"] if is_store(root) else []


def listing(root: Path, split: str) -> list[Listed]:
    store, listed, audited = Store(root), [], 0
    for it in store.each("done"):
        assert it.values
        contents = Contents(
            it.values.label.value if it.values.label else None, has_values=bool(it.values.fields), pages=it.pages
        )
        listed.append(Listed(_name(root, it.id, it.name), _read, (root, it.id), contents))
        audited += it.audit
    if not listed:
        raise InputError(root, "has no document that is done; check some on the page of `wukong serve`")
    log.info(
        "%s: %d checked documents, of which %d are a random sample and can test a precision", root, len(listed), audited
    )
    return listed


def _name(root: Path, id: int, name: str) -> str:
    return f"{root}/{id}-{name}"


def _read(root: Path, id: int) -> Document:
    """The words are those that the person saw, so no OCR is run again."""
    store = Store(root)
    try:
        stored, path = store.fetch(id, with_pages=True), store.file(id)
    except NoSuchDocumentError:
        raise InputError(root, f"document {id} has just been deleted") from None
    assert stored.reading and stored.values
    values, name = stored.values, _name(root, id, stored.name)
    fields: dict[str, Any] = _labels(values.fields)
    fields |= {} if values.items is None else {ITEMS: [_labels(row) for row in values.items]}
    record = {"pages": stored.reading.result["pages"], "label": values.label and values.label.value, "fields": fields}
    document = jsonl.document_of(name, path if path.exists() else None, record)
    return replace(document, file=name, selected=not stored.audit)


def _labels(values: dict[str, Value]) -> dict[str, Any]:
    return {name: {"value": it.value, "text": it.text} for name, it in values.items()}
