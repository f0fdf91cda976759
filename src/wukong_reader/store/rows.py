"""Turning a document's rows into a `StoredDocument`, and keeping the rows that are derived from its values."""

import json
import sqlite3
from typing import NamedTuple

from wukong_reader.results import Result
from wukong_reader.results.record import Record
from wukong_reader.store import files, identifiers, search, tallies, version_1
from wukong_reader.store.database import encodable
from wukong_reader.store.records import Correction, Replaced, Summary, read_model
from wukong_reader.store.review import Review

NARROW = "SELECT *, model AS model_id FROM documents"
WHOLE = """SELECT documents.*, model AS model_id, facts, reading, correction, pages.pages AS record_pages FROM documents
    LEFT JOIN models ON model = models.id LEFT JOIN readings ON readings.document = documents.id
    LEFT JOIN current ON current.document = documents.id
    LEFT JOIN pages ON pages.document = documents.id AND :with_pages"""


class NoSuchDocumentError(LookupError):
    pass


class ReplacedError(NoSuchDocumentError):
    def __init__(self, replaced: Replaced) -> None:
        super().__init__(replaced.id)
        self.replaced = replaced


class StoredDocument(NamedTuple):
    """A document that has not been read has no `review`. It `is_corrected` once anybody has saved a correction."""

    summary: Summary
    review: Review | None = None
    is_corrected: bool = False


def narrow(db: sqlite3.Connection, id: int) -> sqlite3.Row:
    if (row := db.execute(f"{NARROW} WHERE id = ?", [id]).fetchone()) is None:
        raise _absence(db, id)
    return row


def whole(db: sqlite3.Connection, id: int, with_pages: bool = False) -> sqlite3.Row:
    row = db.execute(f"{WHOLE} WHERE documents.id = :id", {"id": id, "with_pages": with_pages}).fetchone()
    if row is None:
        raise _absence(db, id)
    return row


def of_file(db: sqlite3.Connection, checksum: str) -> list[sqlite3.Row]:
    return db.execute(f"{NARROW} WHERE {files.is_of_file('?1')} ORDER BY id", [checksum]).fetchall()


def _absence(db: sqlite3.Connection, id: int) -> NoSuchDocumentError:
    """Training reads the store of an earlier release as it is, and that lacks the table."""
    has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'replaced'").fetchone()
    row = has_table and db.execute("SELECT * FROM replaced WHERE document = ?", [id]).fetchone()
    return ReplacedError(replaced_of(row)) if row else NoSuchDocumentError(id)


def replaced_of(row: sqlite3.Row) -> Replaced:
    return Replaced(**{**row, "id": row["document"], "replaced_by": json.loads(row["replaced_by"])})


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
    model = read_model(row["facts"])
    first_page = min(summary.page_numbers, default=1)
    review = Review(model, result_of(record), summary.audit, correction, summary.duplicate_of, first_page)
    return StoredDocument(summary, review, is_corrected=row["correction"] is not None)


def derive(db: sqlite3.Connection, row: sqlite3.Row, review: Review) -> None:
    """Keep what lists, searches, the audit, learning and the search for duplicates need of a document's values."""
    id = row["id"]
    changes = [review.state, review.to_check, encodable(review.preview), review.duplicate_of, id]
    db.execute("UPDATE documents SET state = ?, to_check = ?, preview = ?, duplicate_of = ? WHERE id = ?", changes)
    if review.state != "review":  # From now on another program may have its values.
        db.execute("UPDATE documents SET was_released = 1 WHERE id = ?", [id])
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
