"""Reading a store at format version 1, and bringing it to version 2.

It kept the printed result, with the candidates of its one table beside it, and a copy of the corrected values.
"""

import json
import sqlite3
import zlib

from wukong_reader.page import ITEMS
from wukong_reader.results.record import Record
from wukong_reader.results.restoring import from_json
from wukong_reader.store.records import read_model

# SQLite can drop a column only since 3.35.
_WITHOUT_VALUES = (
    "ALTER TABLE current RENAME TO earlier",
    "CREATE TABLE current (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, correction TEXT)",
    "INSERT INTO current SELECT document, correction FROM earlier",
    "DROP TABLE earlier",
)


def upgraded_record(reading: str, pages: bytes | None) -> Record:
    stored = json.loads(reading)
    described = stored["result"] | {"candidates": stored["candidates"]}
    if pages:
        described["pages"] = json.loads(zlib.decompress(pages))
    if isinstance(described["fields"].get(ITEMS), list):
        described["row_candidates"] = {ITEMS: stored["item_candidates"]}
        described["more_rows"] = {ITEMS: {"accepted": stored["rows_accepted"]}}
    return Record.of(from_json(described))


def upgrade_document(db: sqlite3.Connection, id: int) -> None:
    query = "SELECT reading, pages FROM readings JOIN pages USING (document) WHERE document = ?"
    if stored := db.execute(query, [id]).fetchone():
        record = upgraded_record(*stored)
        db.execute("UPDATE readings SET reading = ? WHERE document = ?", [record.head, id])
        db.execute("UPDATE pages SET pages = ? WHERE document = ?", [record.pages, id])


def upgrade_tables(db: sqlite3.Connection) -> None:
    for id, facts in db.execute("SELECT id, facts FROM models").fetchall():
        db.execute("UPDATE models SET facts = ? WHERE id = ?", [read_model(facts).model_dump_json(), id])
    for statement in _WITHOUT_VALUES:
        db.execute(statement)
