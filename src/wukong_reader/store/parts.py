"""The documents of one file: adding those that were cut out of it, and replacing those that a person cuts again."""

import json
import sqlite3
from collections.abc import Sequence
from datetime import datetime

from wukong_reader.store import changes, files, history, outbox, rows
from wukong_reader.store.database import Database, timestamp
from wukong_reader.store.history import Predecessor
from wukong_reader.store.records import Correction, Replaced, Summary

PageNumbers = Sequence[int]


class FileDocument(Summary):
    """A document among those of its file. It `is_checked` if a person has finished it, or has begun to."""

    is_checked: bool


class Parts:
    """A new document has no reading yet, so record that in the same transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def beside(self, id: int) -> list[FileDocument]:
        """Return all the documents of a document's file, in the order of their pages."""
        with self._database.reading() as db:
            db.execute("SAVEPOINT one_view")  # A cut between two queries would give a mixture.
            of_file = rows.of_file(db, files.checksum_of(rows.narrow(db, id)))
            parts = [FileDocument(**row, is_checked=_is_checked(db, row["id"])) for row in of_file]
            db.execute("RELEASE one_view")
        return sorted(parts, key=lambda part: part.page_numbers)

    def divide(self, id: int, parts: Sequence[PageNumbers]) -> list[int]:
        """Return an id for each part of a file that has just been read. The first keeps that of the upload."""
        with self._database.writing() as db:
            row = rows.narrow(db, id)
            ids = [id]
            for numbers in parts[1:]:
                ids.append(_insert_part(db, row, numbers))
                history.inherit(db, ids[-1], id)
            _mark_parts(db, ids, parts, has_others=False)
        return ids

    def replace(self, old: Sequence[FileDocument], parts: Sequence[PageNumbers], person: str | None) -> list[int]:
        """Put new documents in the place of the `old`, and return their ids.

        No id is used again, so nobody can take other pages, or another schema, for those that they had fetched.
        """
        with self._database.writing() as db:
            row = rows.narrow(db, old[0].id)
            has_others = len(rows.of_file(db, files.checksum_of(row))) > len(old)
            for part in old:  # Its successor may need its key.
                db.execute("UPDATE documents SET sha256 = sha256 || '-old' WHERE id = ?", [part.id])
            ids = [_insert_part(db, row, numbers) for numbers in parts]
            successors: dict[int, list[int]] = {part.id: [] for part in old}
            for id, numbers in zip(ids, parts, strict=True):
                replaced = [part for part in old if not set(numbers).isdisjoint(part.page_numbers)]
                history.inherit(db, id, replaced[0].id)
                history.add_cut(db, id, list(map(_predecessor, replaced)), person)
                for part in replaced:
                    successors[part.id].append(id)
            for id, replaced_by in successors.items():
                _retire(db, id, replaced_by)
            _mark_parts(db, ids, parts, has_others)
        return ids

    def replaced_since(self, moment: datetime) -> list[Replaced]:
        """Return only those whose values another program may have."""
        query = "SELECT * FROM replaced WHERE was_released AND changed >= ? ORDER BY document"
        with self._database.reading() as db:
            return [rows.replaced_of(row) for row in db.execute(query, [timestamp(moment)])]

    def exist(self) -> bool:
        """Return whether any document is only a part of its file."""
        with self._database.reading() as db:
            return bool(db.execute("SELECT 1 FROM documents WHERE is_part").fetchone())


def _is_checked(db: sqlite3.Connection, id: int) -> bool:
    row = db.execute("SELECT correction FROM current WHERE document = ?", [id]).fetchone()
    return bool(row and row[0]) and Correction(**json.loads(row[0])) != Correction()


def _predecessor(part: FileDocument) -> Predecessor:
    return Predecessor(id=part.id, page_numbers=part.page_numbers, type=part.type, was_checked=part.is_checked)


def _insert_part(db: sqlite3.Connection, of_file: sqlite3.Row, numbers: PageNumbers) -> int:
    shared = ("suffix", "name", "ocr", "added", "questions")
    key = files.key_of_part(files.checksum_of(of_file), numbers[0])
    insert = f"INSERT INTO documents (sha256, {', '.join(shared)}) VALUES (?{', ?' * len(shared)})"
    return db.execute(insert, [key, *(of_file[column] for column in shared)]).lastrowid or 0


def _mark_parts(db: sqlite3.Connection, ids: Sequence[int], parts: Sequence[PageNumbers], has_others: bool) -> None:
    if has_others or len(parts) > 1 or min(parts[0], default=1) > 1:
        db.executemany("UPDATE documents SET is_part = 1 WHERE id = ?", [(id,) for id in ids])


def _retire(db: sqlite3.Connection, id: int, replaced_by: list[int]) -> None:
    insert = """INSERT INTO replaced (document, revision, type, was_released, changed, replaced_by)
        SELECT id, revision + 1, type, was_released, ?, ? FROM documents WHERE id = ?"""
    db.execute(insert, [timestamp(), json.dumps(replaced_by), id])
    outbox.put_replacement(db, id)
    changes.remove(db, id)
