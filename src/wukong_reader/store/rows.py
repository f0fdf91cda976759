"""Turning a document's rows into a `StoredDocument`, and keeping the rows that are derived from its values."""

import json
import sqlite3
from typing import NamedTuple

from wukong_reader.results import Result
from wukong_reader.results.record import Record
from wukong_reader.store import identifiers, search, tallies, version_1
from wukong_reader.store.database import encodable
from wukong_reader.store.records import Correction, Summary, read_model
from wukong_reader.store.review import Review

NARROW = "SELECT *, model AS model_id FROM documents"
WHOLE = """SELECT documents.*, model AS model_id, facts, reading, correction, pages.pages AS record_pages FROM documents
    LEFT JOIN models ON model = models.id LEFT JOIN readings ON readings.document = documents.id
    LEFT JOIN current ON current.document = documents.id
    LEFT JOIN pages ON pages.document = documents.id AND :with_pages"""


class NoSuchDocumentError(LookupError):
    pass


class StoredDocument(NamedTuple):
    """A document that has not been read has no `review`. It `is_corrected` once anybody has saved a correction."""

    summary: Summary
    review: Review | None = None
    is_corrected: bool = False


def narrow(db: sqlite3.Connection, id: int) -> sqlite3.Row:
    if (row := db.execute(f"{NARROW} WHERE id = ?", [id]).fetchone()) is None:
        raise NoSuchDocumentError(id)
    return row


def whole(db: sqlite3.Connection, id: int, with_pages: bool = False) -> sqlite3.Row:
    row = db.execute(f"{WHOLE} WHERE documents.id = :id", {"id": id, "with_pages": with_pages}).fetchone()
    if row is None:
        raise NoSuchDocumentError(id)
    return row


def result_of(record: Record) -> Result:
    result = record.restore()
    assert isinstance(result, Result)
    return result


def stored(row: sqlite3.Row) -> StoredDocument:
    summary = Summary(**row)
    if row["reading"] is None:
        return StoredDocument(summary)
    if isinstance(row["reading"], str):
        record = version_1.upgraded_record(row["reading"], row["record_pages"])
    else:
        record = Record(row["reading"], row["record_pages"] or b"")
    correction = Correction(**json.loads(row["correction"] or "{}"))
    review = Review(read_model(row["facts"]), result_of(record), summary.audit, correction, summary.duplicate_of)
    return StoredDocument(summary, review, is_corrected=row["correction"] is not None)


def derive(db: sqlite3.Connection, row: sqlite3.Row, review: Review) -> None:
    """Keep what lists, searches, the audit, learning and the search for duplicates need of a document's values."""
    id = row["id"]
    changes = [review.state, review.to_check, encodable(review.preview), review.duplicate_of, id]
    db.execute("UPDATE documents SET state = ?, to_check = ?, preview = ?, duplicate_of = ? WHERE id = ?", changes)
    as_read = Review(review.model, review.result, review.audit).values
    counts = [bool(review.misread), len(as_read), sum(value.accepted for value in as_read), id]
    db.execute("UPDATE documents SET was_misread = ?, values_read = ?, values_accepted = ? WHERE id = ?", counts)
    texts = [row["name"]]
    for found in review.values:
        texts += [found.value or "", found.text or ""]
        texts += [cell for part in found.parts or [found] for cell in (part.lookup or {}).values()]
    search.put(db, id, "head", texts)
    identifiers.put(db, id, review)
    tallies.put(db, id, row["model"], review)
