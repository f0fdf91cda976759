"""Adding, finding, changing and deleting a store's documents. Any thread may call any method."""

import hashlib
import json
import os
import re
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self

from wukong_reader.errors import InputError
from wukong_reader.store import database
from wukong_reader.store.database import DATABASE, connected, transaction
from wukong_reader.store.records import Audit, Correction, ModelRecord, Reading, State, Stored, Summary, Values
from wukong_reader.system.atomic import temporary_path
from wukong_reader.system.outputs.folders import contents, exclusive

_SUFFIX = re.compile(r"\.[a-z0-9]{1,5}")
_WHOLE = """SELECT documents.*, facts, reading, correction, "values" FROM documents
    LEFT JOIN models ON model = models.id LEFT JOIN readings ON readings.document = documents.id
    LEFT JOIN current ON current.document = documents.id"""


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
    """A worker's reading of a file. `pages` is their compressed JSON, and `text` their words, for searches."""

    reading: Reading
    pages: bytes
    page_count: int
    text: str


def is_store(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


class Store:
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
        with transaction(self.folder) as db:
            db.execute("INSERT OR IGNORE INTO models (facts) VALUES (?)", [facts := model.model_dump_json()])
            return int(db.execute("SELECT id FROM models WHERE facts = ?", [facts]).fetchone()[0])

    def unread(self, count: int) -> list[Unread]:
        with connected(self.folder) as db:
            rows = db.execute("SELECT * FROM documents WHERE state = 'queued' ORDER BY id LIMIT ?", [count])
            return [Unread(row["id"], row["name"], row["ocr"], self._path(row)) for row in rows]

    def record_failure(self, id: int, cause: str) -> None:
        with transaction(self.folder) as db:
            db.execute("UPDATE documents SET state = 'failed', error = ? WHERE id = ?", [_encodable(cause), id])

    def record_reading(self, id: int, model: int, read: Read, values: Values, state: State, audit: bool) -> None:
        """A document that was deleted meanwhile stays deleted."""
        with transaction(self.folder) as db:
            changes = [model, read.page_count, audit, id]
            if db.execute("UPDATE documents SET model = ?, pages = ?, audit = ? WHERE id = ?", changes).rowcount:
                db.execute("INSERT INTO readings VALUES (?, ?)", [id, json.dumps(read.reading.model_dump())])
                db.execute("INSERT INTO pages VALUES (?, ?)", [id, read.pages])
                db.execute("UPDATE texts SET body = ? WHERE document = ?", [_encodable(read.text).casefold(), id])
                _update(db, _row(db, id), state, values, None)

    def correct(
        self, id: int, revision: int, correction: Correction, values: Values, state: State, tally: Mapping[str, Audit]
    ) -> None:
        """Replace the correction, unless the document has changed since `revision`. `tally` is for the audit."""
        with transaction(self.folder) as db:
            row = _row(db, id)
            if row["revision"] != revision:
                raise StaleRevisionError
            _update(db, row, state, values, correction)
            _retally(db, row, tally)

    def fetch(self, id: int, with_pages: bool = False) -> Stored:
        with connected(self.folder) as db:
            row = db.execute(f"{_WHOLE} WHERE documents.id = ?", [id]).fetchone()
            if row is None:
                raise NoSuchDocumentError(id)
            stored = _stored(row)
            pages = db.execute("SELECT pages FROM pages WHERE document = ?", [id]).fetchone() if with_pages else None
        if stored.reading and pages:
            stored.reading.result["pages"] = json.loads(zlib.decompress(pages[0]))
        return stored

    def each(self, state: State | None = None) -> Iterator[Stored]:
        """Yield the documents without their pages, from the oldest, as they all were at one moment."""
        with connected(self.folder) as db:
            yield from map(_stored, db.execute(f"{_WHOLE} WHERE ? IN (state, '') ORDER BY documents.id", [state or ""]))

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
            return [ModelRecord.model_validate_json(facts) for (facts,) in db.execute(query)]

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


def _stored(row: sqlite3.Row) -> Stored:
    parts = {"model": "facts", "reading": "reading", "correction": "correction", "values": "values"}
    return Stored(**dict(row) | {name: json.loads(row[column] or "null") for name, column in parts.items()})


def _update(
    db: sqlite3.Connection, row: sqlite3.Row, state: State, values: Values, correction: Correction | None
) -> None:
    changes = [state, values.to_check, _encodable(values.preview), row["id"]]
    db.execute(
        "UPDATE documents SET state = ?, to_check = ?, preview = ?, revision = revision + 1 WHERE id = ?", changes
    )
    stored = [json.dumps(it.model_dump()) if it else None for it in (values, correction)]
    db.execute("REPLACE INTO current VALUES (?, ?, ?)", [row["id"], *stored])
    head = " ".join([row["name"], *(it.value for it in values.cells if it.value)])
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
