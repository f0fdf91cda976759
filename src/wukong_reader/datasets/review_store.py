"""Reading the checked documents of a store that `wukong serve` keeps. The server may be running."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from wukong_reader.datasets import jsonl
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.errors import InputError
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Json, pages_json
from wukong_reader.store.documents import Store, is_store
from wukong_reader.store.rows import NoSuchDocumentError

log = logging.getLogger(__name__)

GIVES = {"values", "entities", "classes"}


def splits(root: Path) -> list[str]:
    return ["all"] if is_store(root) else []


def listing(root: Path, split: str) -> list[Listed]:
    listed = []
    audited = 0
    for summary, review, _ in Store(root).each("done"):
        assert review
        label = review.label.value if review.label else None
        contents = Contents(label, has_values=review.current.has_values, pages=summary.pages)
        listed.append(Listed(_name(root, summary.id, summary.name), checked_document, (root, summary.id), contents))
        audited += summary.audit
    if not listed:
        raise InputError(root, "has no document that is done; check some on the page of `wukong serve`")
    log.info(
        "%s: %d checked documents, of which %d are a random sample and can test a precision", root, len(listed), audited
    )
    return listed


def _name(root: Path, id: int, name: str) -> str:
    return f"{root}/{id}-{name}"


def checked_document(root: Path, id: int) -> Document:
    """The words are those that the person saw, so no OCR is run again."""
    store = Store(root)
    try:
        summary, review, _ = store.fetch(id, with_pages=True)
        path = store.file(id)
    except NoSuchDocumentError:
        raise InputError(root, f"document {id} has just been deleted") from None
    assert review
    tables = {table: [_labels(row) for row in rows] for table, rows in review.current.tables.items()}
    line = {
        "pages": pages_json(review.result)["pages"],
        "label": review.label.value if review.label else None,
        "fields": _labels(review.current.fields) | tables,
    }
    name = _name(root, id, summary.name)
    document = jsonl.document_of(name, path if path.exists() else None, line)
    # A person has seen the fields, even those of a document that was not drawn for an audit.
    fields = {field: replace(label, accepted=True) for field, label in document.fields.items()}
    return replace(document, file=name, fields=fields, selected=not summary.audit)


def _labels(values: Mapping[str, FieldValue]) -> Json:
    return {name: {"value": found.value, "text": found.text} for name, found in values.items()}
