"""Adding, finding, changing and deleting a store's documents. Any thread may call any method."""

import hashlib
import json
import logging
import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self

from wukong_reader.errors import InputError
from wukong_reader.results import Result
from wukong_reader.results.record import Record
from wukong_reader.store import database, version_1
from wukong_reader.store.database import DATABASE, connected, transaction
from wukong_reader.store.records import Audit, Correction, ModelRecord, State, Summary, read_model
from wukong_reader.store.review import Review
from wukong_reader.system.atomic import temporary_path
from wukong_reader.system.outputs.folders import contents, exclusive

log = logging.getLogger(__name__)

_SUFFIX = re.compile(r"\.[a-z0-9]{1,5}")
_WHOLE = """SELECT documents.*, facts, reading, correction, pages.pages AS record_pages FROM documents
    LEFT JOIN models ON model = models.id LEFT JOIN readings ON readings.document = documents.id
    LEFT JOIN current ON current.document = documents.id
    LEFT JOIN pages ON pages.document = documents.id AND :with_pages"""


class NoSuchDocumentError(LookupError):
    pass


class StaleRevisionError(Exception):
    pass


class Unread(NamedTuple):
    id: int
    name: str
    ocr: str
    path: Path


class Read(NamedTuple):
    """A worker's reading of a file. `text` has its words, for searches."""

    record: Record
    page_count: int
    text: str

    def result(self) -> Result:
        """Return the result without its pages."""
        return _result(Record(self.record.head))


class StoredDocument(NamedTuple):
    """A document that has not been read has no `review`. It `is_corrected` once anybody has saved a correction."""

    summary: Summary
    review: Review | None = None
    is_corrected: bool = False


def is_store(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


class Store:
    """A store of an earlier release can be read as it is. Only `serving` upgrades it, since that holds the lock."""

    def __init__(self, folder: Path) -> None:
        database.check(folder)
        self.folder = folder

    @classmethod
    @contextmanager
    def serving(cls, folder: Path) -> Iterator[Self]:
        """Hold a store for one server. An empty or absent folder becomes a new one."""
        with exclusive(folder):
            if not is_store(folder):
                if contents(folder):
                    raise InputError(folder, "is not empty, and is not a store; name another --store")
                database.create(folder)
            if database.check(folder) == 1:
                log.info("%s: upgrading the store; earlier releases will no longer open it", folder)
                version_1.upgrade(folder)
            store = cls(folder)
            (folder / "files").mkdir(mode=0o700, exist_ok=True)
            _sync(folder)
            # The last connection to close would fold the log into the database, each time.
            with connected(folder) as idle:
                idle.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                yield store

    def add(self, name: str, content: bytes, ocr: str) -> tuple[Summary, bool]:
        """Return the document once it is on disk, and whether it is new. One that had failed is queued again."""
        digest, draft = hashlib.sha256(content).hexdigest(), temporary_path(self.folder)
        suffix = suffix if _SUFFIX.fullmatch(suffix := PurePath(name).suffix.lower()) else ""
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with transaction(self.folder) as db:
                known = db.execute("SELECT * FROM documents WHERE sha256 = ?", [digest]).fetchone()
                if known is None:
                    row = [digest, suffix, name, ocr, datetime.now(UTC).isoformat(timespec="seconds")]
                    id = db.execute(
                        "INSERT INTO documents (sha256, suffix, name, ocr, added) VALUES (?, ?, ?, ?, ?)", row
                    ).lastrowid
                    db.execute("INSERT INTO texts VALUES (?, ?, '')", [id, name.casefold()])
                elif known["state"] == "failed":
                    db.execute(
                        "UPDATE documents SET state = 'queued', error = NULL, ocr = ? WHERE id = ?", [ocr, known["id"]]
                    )
                found = db.execute("SELECT * FROM documents WHERE sha256 = ?", [digest]).fetchone()
                path = self._path(found)
                path.parent.mkdir(exist_ok=True)
                draft.replace(path)
                _sync(path.parent, path.parent.parent)
        finally:
            draft.unlink(missing_ok=True)
        return Summary(**found), known is None

    def delete(self, id: int) -> None:
        """The file goes first, so that a kill cannot leave one that no list shows."""
        with transaction(self.folder) as db:
            row = _row(db, id)
            self._path(row).unlink(missing_ok=True)
            _retally(db, row, None)
            db.execute("DELETE FROM documents WHERE id = ?", [id])
        with connected(self.folder) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still holds the text.

    def register(self, model: ModelRecord) -> int:
        """Models are compared as values and not as text, so that a new setting with a default costs none its audit."""
        with transaction(self.folder) as db:
            for id, facts in db.execute("SELECT id, facts FROM models").fetchall():
                if read_model(facts) == model:
                    return int(id)
            return int(db.execute("INSERT INTO models (facts) VALUES (?)", [model.model_dump_json()]).lastrowid or 0)

    def unread(self, count: int) -> list[Unread]:
        with connected(self.folder) as db:
            rows = db.execute("SELECT * FROM documents WHERE state = 'queued' ORDER BY id LIMIT ?", [count])
            return [Unread(row["id"], row["name"], row["ocr"], self._path(row)) for row in rows]

    def record_failure(self, id: int, cause: str) -> None:
        with transaction(self.folder) as db:
            db.execute("UPDATE documents SET state = 'failed', error = ? WHERE id = ?", [_encodable(cause), id])

    def record_reading(self, id: int, model: int, read: Read, review: Review) -> None:
        """A document that was deleted meanwhile stays deleted."""
        with transaction(self.folder) as db:
            changes = [model, read.page_count, review.audit, id]
            if db.execute("UPDATE documents SET model = ?, pages = ?, audit = ? WHERE id = ?", changes).rowcount:
                db.execute("INSERT INTO readings VALUES (?, ?)", [id, read.record.head])
                db.execute("INSERT INTO pages VALUES (?, ?)", [id, read.record.pages])
                db.execute("UPDATE texts SET body = ? WHERE document = ?", [_encodable(read.text).casefold(), id])
                _update(db, _row(db, id), review)

    def correct(self, id: int, revision: int, review: Review, tally: Mapping[str, Audit]) -> StoredDocument:
        """Replace the correction, unless the document has changed since `revision`. `tally` is for the audit."""
        with transaction(self.folder) as db:
            row = _row(db, id)
            if row["revision"] != revision:
                raise StaleRevisionError
            db.execute("REPLACE INTO current VALUES (?, ?)", [id, json.dumps(review.correction.model_dump())])
            _update(db, row, review)
            _retally(db, row, tally)
            return StoredDocument(Summary(**_row(db, id)), review, is_corrected=True)

    def fetch(self, id: int, with_pages: bool = False) -> StoredDocument:
        with connected(self.folder) as db:
            row = db.execute(f"{_WHOLE} WHERE documents.id = :id", {"id": id, "with_pages": with_pages}).fetchone()
        if row is None:
            raise NoSuchDocumentError(id)
        return _stored(row)

    def each(self, state: State | None = None) -> Iterator[StoredDocument]:
        """Yield the documents without their pages, from the oldest, as they all were at one moment."""
        query = f"{_WHOLE} WHERE :state IN (state, '') ORDER BY documents.id"
        with connected(self.folder) as db:
            yield from map(_stored, db.execute(query, {"state": state or "", "with_pages": False}))

    def file(self, id: int) -> Path:
        with connected(self.folder) as db:
            return self._path(_row(db, id))

    def listed(
        self, state: State | None, search: str = "", after: int | None = None, limit: int = 50, newest: bool = False
    ) -> list[Summary]:
        """Return the documents `after` an id that have each word of `search` in their name, values or text."""
        tests: list[tuple[str, Any]] = [("state = ?", state)] if state else []
        tests += [("id < ?" if newest else "id > ?", after)] if after is not None else []
        words = _encodable(search).casefold().split()
        tests += [("(SELECT instr(head || ' ' || body, ?) FROM texts WHERE document = id)", word) for word in words]
        where = " AND ".join(test for test, _ in tests) or "1"
        query = f"SELECT * FROM documents WHERE {where} ORDER BY id {'DESC' if newest else 'ASC'} LIMIT ?"
        with connected(self.folder) as db:
            return [Summary(**row) for row in db.execute(query, [*(value for _, value in tests), limit])]

    def counts(self) -> dict[str, int]:
        with connected(self.folder) as db:
            return dict(db.execute("SELECT state, documents FROM counts").fetchall())

    def models(self) -> list[ModelRecord]:
        """Return the models that have read any of the documents, from the newest."""
        query = "SELECT facts FROM models WHERE id IN (SELECT model FROM documents) ORDER BY id DESC"
        with connected(self.folder) as db:
            return [read_model(facts) for (facts,) in db.execute(query)]

    def audits(self, model: int) -> dict[str, Audit]:
        with connected(self.folder) as db:
            return {row["part"]: Audit(**row) for row in db.execute("SELECT * FROM audits WHERE model = ?", [model])}

    def _path(self, row: sqlite3.Row) -> Path:
        """A file's name on disk is its checksum, so nothing that a user has typed becomes a path."""
        return self.folder / "files" / row["sha256"][:2] / (row["sha256"] + row["suffix"])


def _row(db: sqlite3.Connection, id: int) -> sqlite3.Row:
    if (row := db.execute("SELECT * FROM documents WHERE id = ?", [id]).fetchone()) is None:
        raise NoSuchDocumentError(id)
    return row


def _result(record: Record) -> Result:
    result = record.restore()
    assert isinstance(result, Result)
    return result


def _stored(row: sqlite3.Row) -> StoredDocument:
    summary = Summary(**row)
    if row["reading"] is None:
        return StoredDocument(summary)
    if isinstance(row["reading"], str):
        record = version_1.upgraded_record(row["reading"], row["record_pages"])
    else:
        record = Record(row["reading"], row["record_pages"] or b"")
    correction = Correction(**json.loads(row["correction"] or "{}"))
    review = Review(read_model(row["facts"]), _result(record), summary.audit, correction)
    return StoredDocument(summary, review, is_corrected=row["correction"] is not None)


def _update(db: sqlite3.Connection, row: sqlite3.Row, review: Review) -> None:
    """Keep what lists and searches need to know of the values."""
    changes = [review.state, review.to_check, _encodable(review.preview), row["id"]]
    db.execute(
        "UPDATE documents SET state = ?, to_check = ?, preview = ?, revision = revision + 1 WHERE id = ?", changes
    )
    head = " ".join([row["name"], *(found.value for found in review.values if found.value)])
    db.execute("UPDATE texts SET head = ? WHERE document = ?", [_encodable(head).casefold(), row["id"]])


def _retally(db: sqlite3.Connection, row: sqlite3.Row, tally: Mapping[str, Audit] | None) -> None:
    """Take the document's earlier part out of its model's audit, and put the new one in."""
    new = {part: [it.documents, it.accepted, it.right] for part, it in (tally or {}).items()}
    for sign, parts in ((-1, json.loads(row["tally"] or "{}")), (1, new)):
        for part, numbers in parts.items():
            db.execute("INSERT OR IGNORE INTO audits VALUES (?, ?, 0, 0, 0)", [row["model"], part])
            db.execute(
                'UPDATE audits SET documents = documents + ?, accepted = accepted + ?, "right" = "right" + ? '
                "WHERE model = ? AND part = ?",
                [*(sign * number for number in numbers), row["model"], part],
            )
    db.execute("UPDATE documents SET tally = ? WHERE id = ?", [json.dumps(new), row["id"]])


def _encodable(text: str) -> str:
    """An OCR file's words may hold lone surrogates, which SQLite refuses."""
    return text.encode(errors="replace").decode()


def _sync(*folders: Path) -> None:
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
