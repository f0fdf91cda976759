"""Bringing a store of an earlier release to today's format."""

import sqlite3
import zlib
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.store import history, rows, search, version_1
from wukong_reader.store.database import DATABASE, FORMAT_VERSION, SINCE_VERSION_3, timestamp, transaction


def upgrade(folder: Path, version: int) -> None:
    """It is one transaction, so a kill or an error leaves the store as it was."""
    part = "its list of models"
    try:
        with transaction(folder) as db:
            if version == 1:
                version_1.upgrade_tables(db)
            _upgrade_tables(db)
            for (id,) in db.execute("SELECT id FROM documents ORDER BY id").fetchall():
                part = f"document {id}"
                if version == 1:
                    version_1.upgrade_document(db, id)
                _upgrade_document(db, id)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    except (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError) as error:
        cause = error if isinstance(error, sqlite3.Error) else f"{part} is damaged"
        raise InputError(folder / DATABASE, f"cannot be upgraded, and is unchanged: {cause}") from error


def _upgrade_tables(db: sqlite3.Connection) -> None:
    """The audit is counted again from the corrections. Its old column stays empty, as SQLite drops one only since 3.35.

    Nothing says when a document last changed, so each counts as changed now, and no export `since` earlier misses it.
    """
    for statement in SINCE_VERSION_3:
        db.execute(statement)
    db.execute("DROP TABLE audits")
    db.execute("UPDATE documents SET tally = NULL, changed = ?", [timestamp()])


def _upgrade_document(db: sqlite3.Connection, id: int) -> None:
    row = rows.whole(db, id)
    review = rows.stored(row).review
    (text,) = db.execute("SELECT body FROM texts WHERE document = ?", [id]).fetchone()
    db.execute("DELETE FROM texts WHERE document = ?", [id])
    if review:
        rows.derive(db, row, review)
    else:
        search.put(db, id, "head", [row["name"]])
    search.put(db, id, "body", [text])
    history.add_past(db, id, row["added"], review)
