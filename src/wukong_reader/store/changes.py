"""The changes to one document's rows, each within a transaction that its caller holds."""

import json
import re
import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import NamedTuple

from wukong_reader.results import Result
from wukong_reader.results.record import Record
from wukong_reader.store import files, history, outbox, rows, search
from wukong_reader.store.database import encodable, timestamp
from wukong_reader.store.learning import put_signature
from wukong_reader.store.review import Review

_SUFFIX = re.compile(r"\.[a-z0-9]{1,5}")


class Read(NamedTuple):
    """A worker's reading of a document. `text` has its words, for searches.

    `signature` tells which documents are of its layout, and `lessons` names the checked ones that it was read by.
    """

    record: Record
    page_numbers: list[int]
    type: str | None
    text: str
    signature: bytes
    lessons: str = ""

    @property
    def page_count(self) -> int:
        return len(self.page_numbers)

    def result(self, with_pages: bool = False) -> Result:
        return rows.result_of(self.record if with_pages else Record(self.record.head))


def insert(db: sqlite3.Connection, digest: str, name: str, ocr: str, person: str | None) -> int:
    suffix = PurePath(name).suffix.lower()
    added = datetime.now(UTC).isoformat(timespec="seconds")
    row = [digest, suffix if _SUFFIX.fullmatch(suffix) else "", name, ocr, added, timestamp()]
    insert = "INSERT INTO documents (sha256, suffix, name, ocr, added, changed) VALUES (?, ?, ?, ?, ?, ?)"
    id = db.execute(insert, row).lastrowid or 0
    search.put(db, id, "head", [name])
    history.add(db, id, "added", person)
    return id


def queue(db: sqlite3.Connection, id: int, ocr: str, questions: Sequence[str]) -> None:
    row = rows.narrow(db, id)
    if row["state"] == "queued":
        ocr = row["ocr"]  # It may be in a worker's hands already.
    asked = list(dict.fromkeys([*json.loads(row["questions"]), *questions]))
    update = "UPDATE documents SET state = 'queued', error = NULL, ocr = ?, questions = ?, changed = ? WHERE id = ?"
    db.execute(update, [ocr, json.dumps(asked), timestamp(), id])


def fail(db: sqlite3.Connection, id: int, cause: str) -> None:
    update = "UPDATE documents SET state = 'failed', error = ?, changed = ? WHERE id = ?"
    if db.execute(update, [encodable(cause), timestamp(), id]).rowcount:
        history.add(db, id, "failed")


def revise(db: sqlite3.Connection, row: sqlite3.Row, review: Review, key: str | None = None) -> None:
    """Every change of a document's values ends here."""
    revision = row["revision"] + 1
    update = "UPDATE documents SET revision = ?, changed = ?, change_key = ? WHERE id = ?"
    db.execute(update, [revision, timestamp(), key, row["id"]])
    rows.derive(db, row, review)
    outbox.put(db, row["id"], revision, review.state)


def put_reading(db: sqlite3.Connection, id: int, model: int, read: Read, review: Review) -> None:
    update = "UPDATE documents SET model = ?, type = ?, pages = ?, page_numbers = ?, audit = ? WHERE id = ?"
    db.execute(update, [model, read.type, read.page_count, json.dumps(read.page_numbers), review.audit, id])
    db.execute("REPLACE INTO readings VALUES (?, ?)", [id, read.record.head])
    db.execute("REPLACE INTO pages VALUES (?, ?)", [id, read.record.pages])
    search.put(db, id, "body", [read.text])
    put_signature(db, id, read.signature, read.lessons)
    history.add(db, id, "read")
    revise(db, rows.narrow(db, id), review)


def remove(db: sqlite3.Connection, id: int) -> None:
    """What the document leaves is listed among the `remains`."""
    row = rows.narrow(db, id)
    search.remove(db, id)
    db.execute("DELETE FROM documents WHERE id = ?", [id])
    db.execute("INSERT INTO remains (sha256, suffix) VALUES (?, ?)", [files.checksum_of(row), row["suffix"]])
