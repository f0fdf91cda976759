"""Reading the checked documents of a store that `wukong serve` keeps. The server may be running."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wukong_reader.datasets import jsonl
from wukong_reader.documents.file_kinds import kind_of
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.documents.load import wordless_pages
from wukong_reader.errors import InputError
from wukong_reader.extraction.accepting import NEW_SENDER
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Json, pages_json
from wukong_reader.store.documents import Store, is_store
from wukong_reader.store.files import TYPES
from wukong_reader.store.numbering import from_one
from wukong_reader.store.records import NO_TYPE
from wukong_reader.store.rows import NoSuchDocumentError

log = logging.getLogger(__name__)

GIVES = {"values", "entities", "classes"}


def splits(root: Path) -> list[str]:
    return ["all"] if is_store(_store_and_type(root)[0]) else []


def _store_and_type(root: Path) -> tuple[Path, str | None]:
    """`STORE/types/NAME` stands for the documents of one type."""
    folder = root.resolve()
    if folder.parent.name == TYPES and not is_store(root):
        return folder.parent.parent, folder.name
    return root, None


def listing(root: Path, split: str) -> list[Listed]:
    folder, wanted = _store_and_type(root)
    listed = []
    types = set()
    audited = 0
    for summary, review, _ in Store(folder).each("done"):
        assert review
        if review.model == NO_TYPE or wanted not in (None, summary.type):
            continue
        types.add(summary.type)
        label = review.label.value if review.label else None
        contents = Contents(label, has_values=review.current.has_values, pages=summary.pages)
        listed.append(Listed(_name(folder, summary.id, summary.name), checked_document, (folder, summary.id), contents))
        audited += summary.audit
    if len(names := sorted(filter(None, types))) > 1:
        remedy = f"name one, as in {root / TYPES / names[0]}"
        raise InputError(root, f"has checked documents of the types {', '.join(names)}; {remedy}")
    if not listed:
        raise InputError(root, "has no document that is done; check some on the page of `wukong serve`")
    log.info(
        "%s: %d checked documents, of which %d are a random sample and can test a precision", root, len(listed), audited
    )
    return listed


def _name(root: Path, id: int, name: str) -> str:
    return f"{root}/{id}-{name}"


def checked_document(root: Path, id: int, tests_new_senders: bool = False) -> Document:
    """The words are those that the person saw, so no OCR is run again.

    A new sender's document is checked in full whatever was read in it, so it too can be a fair test of a precision.
    A score would be lowered by so many of those, so it counts only with `tests_new_senders`.
    """
    store = Store(root)
    try:
        summary, review, _ = store.fetch(id, with_pages=True)
        path = store.file(id)
    except NoSuchDocumentError:
        raise InputError(root, f"document {id} has just been deleted") from None
    assert review
    tables = {table: [_labels(row) for row in rows] for table, rows in review.current.tables.items()}
    line = {
        "pages": pages_json(from_one(review.result))["pages"],
        "label": review.label.value if review.label else None,
        "fields": _labels(review.current.fields) | tables,
    }
    name = _name(root, id, summary.name)
    document = jsonl.document_of(name, None, line)
    if path.exists() and kind_of(path) != "ocr":
        document = _with_images(document, path, summary.page_numbers)
    # A person has seen the fields, even those of a document that was not drawn for an audit.
    fields = {field: replace(label, accepted=True) for field, label in document.fields.items()}
    is_new = any(reason.code == NEW_SENDER for reason in review.result.reasons)
    return replace(document, file=name, fields=fields, selected=not (summary.audit or (is_new and tests_new_senders)))


def _with_images(document: Document, path: Path, numbers: Sequence[int]) -> Document:
    """`numbers` are those that the document's pages have in the file."""
    images = {page.number: page.load_image for page in wordless_pages(path)}
    pages = [replace(page, load_image=images.get(number)) for page, number in zip(document.pages, numbers, strict=True)]
    return replace(document, pages=pages)


def _labels(values: Mapping[str, FieldValue]) -> Json:
    return {name: {"value": found.value, "text": found.text} for name, found in values.items()}
