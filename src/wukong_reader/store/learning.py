"""What the server's learning asks of a store's documents: which are checked, which wait, and how alike they are."""

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from pydantic import BaseModel

from wukong_reader.store.database import Database

_UNTOUCHED = "state = 'review' AND NOT EXISTS (SELECT 1 FROM current WHERE current.document = documents.id)"


class Signed(NamedTuple):
    """A document with its first page's `signature`. An earlier release has stored none.

    `lessons` names the checked documents that it was read by.
    """

    id: int
    revision: int
    model: int
    signature: bytes | None
    lessons: str


class Stretch(BaseModel):
    """Some documents in a row, up to the `last`. Of their `values`, this many needed no check."""

    last: int
    added: str
    documents: int
    values: int
    unchecked: int


def put_signature(db: sqlite3.Connection, id: int, signature: bytes, lessons: str) -> None:
    """A document that has just been deleted gets none."""
    db.execute("REPLACE INTO signatures SELECT id, ?, ? FROM documents WHERE id = ?", [signature, lessons, id])


class Learning:
    def __init__(self, database: Database) -> None:
        self._database = database

    def teachers(self, count: int) -> list[Signed]:
        """Return the latest finished documents that a model has misread."""
        return self._signed("state = 'done' AND was_misread ORDER BY id DESC LIMIT ?", [count])

    def untouched(self, id: int | None = None) -> list[Signed]:
        """Return the documents that wait for a person and have no correction, or only one of them."""
        return self._signed(f"{_UNTOUCHED} {'AND id = ?' if id else 'ORDER BY id'}", [id] if id else [])

    def sign(self, id: int, signature: bytes, lessons: str) -> None:
        with self._database.writing() as db:
            put_signature(db, id, signature, lessons)

    def checked(self, count: int) -> list[int]:
        """Return the ids of the latest finished documents, from the oldest."""
        with self._database.reading() as db:
            rows = db.execute("SELECT id FROM documents WHERE state = 'done' ORDER BY id DESC LIMIT ?", [count])
            return sorted(id for (id,) in rows)

    def checked_since(self, moment: str) -> int:
        with self._database.reading() as db:
            query = "SELECT count(*) FROM documents WHERE state = 'done' AND changed >= ?"
            return int(db.execute(query, [moment]).fetchone()[0])

    def first_read_by(self, model: int) -> int:
        with self._database.reading() as db:
            return db.execute("SELECT min(id) FROM documents WHERE model = ?", [model]).fetchone()[0] or 0

    def deleted(self, ids: Collection[int]) -> set[int]:
        with self._database.reading() as db:
            return {id for id in ids if not db.execute("SELECT 1 FROM documents WHERE id = ?", [id]).fetchone()}

    def stretches(self, count: int, min_documents: int) -> list[Stretch]:
        """Divide the documents that have values into at most `count` equal stretches."""
        query = """SELECT max(id) AS last, max(added) AS added, count(*) AS documents, sum(values_read) AS "values",
            sum(values_accepted) AS unchecked FROM (
                SELECT id, added, values_read, values_accepted, ntile(?) OVER (ORDER BY id) AS part
                FROM documents WHERE values_read
            ) GROUP BY part ORDER BY part"""
        with self._database.reading() as db:
            total = db.execute("SELECT count(*) FROM documents WHERE values_read").fetchone()[0]
            parts = max(min(count, total // min_documents), 1)
            return [Stretch(**row) for row in db.execute(query, [parts])]

    def _signed(self, where: str, arguments: list[int]) -> list[Signed]:
        query = f"""SELECT id, revision, model, signature, coalesce(lessons, '') FROM documents
            LEFT JOIN signatures ON signatures.document = id WHERE {where}"""
        with self._database.reading() as db:
            return [Signed(*row) for row in db.execute(query, arguments)]
