"""The documents that are still to be delivered. It holds none of their text, which is fetched for each attempt.

The news that a document was replaced waits in the table `replaced`, since it must outlast that document.
"""

import sqlite3
import time
from typing import NamedTuple

from pydantic import BaseModel

from wukong_reader.store import history
from wukong_reader.store.database import Database, encodable
from wukong_reader.store.records import State

_MAX_SHOWN = 20
_WAITING = """(SELECT document, revision, attempts, due, error FROM outbox
    UNION ALL SELECT document, revision, attempts, due, error FROM replaced WHERE due IS NOT NULL)"""
_TABLES = ("outbox", "replaced")


class Delivery(NamedTuple):
    document: int
    revision: int
    attempts: int


class Failure(BaseModel):
    id: int
    name: str
    attempts: int
    error: str


class Undelivered(BaseModel):
    """Of the documents that are `waiting`, some have `failed` at least once. `failures` has the oldest of those."""

    waiting: int
    failed: int
    failures: list[Failure]


def put(db: sqlite3.Connection, id: int, revision: int, state: State) -> None:
    """This shares a transaction with the document's change, so no kill can come between the two."""
    db.execute("DELETE FROM outbox WHERE document = ?", [id])
    if state in ("accepted", "done") and _is_open(db):
        db.execute("INSERT INTO outbox (document, revision, due) VALUES (?, ?, ?)", [id, revision, time.time()])


def put_replacement(db: sqlite3.Connection, id: int) -> None:
    """The receiver may have any document that was ever released, even if no answer of its has said so."""
    if _is_open(db):
        db.execute("UPDATE replaced SET due = ? WHERE document = ? AND was_released", [time.time(), id])


def _is_open(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM marks WHERE name = 'outbox'").fetchone())


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self) -> None:
        """From now on the store collects what is accepted or finished, even under a server that has no webhook."""
        with self._database.writing() as db:
            db.execute("INSERT OR IGNORE INTO marks (name) VALUES ('outbox')")
        self.retry_now()

    def retry_now(self) -> None:
        with self._database.writing() as db:
            for table in _TABLES:
                db.execute(f"UPDATE {table} SET due = ?1 WHERE due > ?1", [time.time()])

    def due(self, count: int) -> list[Delivery]:
        query = f"SELECT document, revision, attempts FROM {_WAITING} WHERE due <= ? ORDER BY due LIMIT ?"
        with self._database.reading() as db:
            return [Delivery(*row) for row in db.execute(query, [time.time(), count])]

    def record_success(self, delivery: Delivery) -> None:
        """If the document has changed meanwhile, its new revision stays."""
        with self._database.writing() as db:
            sent = [delivery.document, delivery.revision]
            db.execute("DELETE FROM outbox WHERE document = ? AND revision = ?", sent)
            db.execute("UPDATE replaced SET due = NULL WHERE document = ? AND revision = ?", sent)
            if db.execute("SELECT 1 FROM documents WHERE id = ?", [delivery.document]).fetchone():
                history.add(db, delivery.document, "delivered")

    def record_failure(self, delivery: Delivery, cause: str, seconds_to_wait: float) -> None:
        changes = "attempts = attempts + 1, due = ?, error = ? WHERE document = ? AND revision = ?"
        arguments = [time.time() + seconds_to_wait, encodable(cause), delivery.document, delivery.revision]
        with self._database.writing() as db:
            for table in _TABLES:
                db.execute(f"UPDATE {table} SET {changes}", arguments)

    def undelivered(self) -> Undelivered:
        query = f"""SELECT document AS id, coalesce(name, 'The replacement of document ' || document) AS name,
            attempts, waiting.error FROM {_WAITING} AS waiting LEFT JOIN documents ON id = document
            WHERE attempts > 0 ORDER BY document LIMIT ?"""
        with self._database.reading() as db:
            counts = db.execute(f"SELECT count(*) AS waiting, count(error) AS failed FROM {_WAITING}").fetchone()
            return Undelivered(**counts, failures=[Failure(**row) for row in db.execute(query, [_MAX_SHOWN])])
