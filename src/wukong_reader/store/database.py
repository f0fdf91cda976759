"""The store's database: its tables, its format version, and connections to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 2
DATABASE = "store.sqlite"
_APPLICATION_ID = int.from_bytes(b"WKRS")
_SECONDS_TO_WAIT = 60

# A list reads only the narrow rows of `documents`. Triggers keep `counts`, so that an inbox opens as fast at any size.
# A `reading` and its `pages` are the two parts of a result's `Record`.
_TABLES = """
CREATE TABLE models (id INTEGER PRIMARY KEY, facts TEXT NOT NULL UNIQUE);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT NOT NULL UNIQUE,
    suffix TEXT NOT NULL,
    name TEXT NOT NULL,
    ocr TEXT NOT NULL,
    added TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    revision INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    model INTEGER REFERENCES models,
    pages INTEGER NOT NULL DEFAULT 0,
    to_check INTEGER NOT NULL DEFAULT 0,
    preview TEXT NOT NULL DEFAULT '',
    audit INTEGER NOT NULL DEFAULT 0,
    tally TEXT
);
CREATE INDEX by_state ON documents (state, id);
CREATE TABLE readings (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, reading BLOB NOT NULL);
CREATE TABLE pages (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, pages BLOB NOT NULL);
CREATE TABLE current (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, correction TEXT);
CREATE TABLE texts (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, head TEXT, body TEXT);
CREATE TABLE counts (state TEXT PRIMARY KEY, documents INTEGER NOT NULL);
INSERT INTO counts VALUES ('queued', 0), ('review', 0), ('accepted', 0), ('done', 0), ('failed', 0);
CREATE TRIGGER count_added AFTER INSERT ON documents BEGIN
    UPDATE counts SET documents = documents + 1 WHERE state = new.state;
END;
CREATE TRIGGER count_deleted AFTER DELETE ON documents BEGIN
    UPDATE counts SET documents = documents - 1 WHERE state = old.state;
END;
CREATE TRIGGER count_moved AFTER UPDATE OF state ON documents BEGIN
    UPDATE counts SET documents = documents + (state = new.state) - (state = old.state);
END;
CREATE TABLE audits (
    model INTEGER, part TEXT, documents INTEGER NOT NULL, accepted INTEGER NOT NULL, "right" INTEGER NOT NULL,
    PRIMARY KEY (model, part)
);
"""


def create(folder: Path) -> None:
    """The file appears whole, so a store that exists has all its tables."""
    with replacing(folder / DATABASE) as temporary, closing(sqlite3.connect(temporary)) as database:
        temporary.chmod(0o600)
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        database.executescript(f"PRAGMA journal_mode = OFF; {marks} {_TABLES} PRAGMA journal_mode = WAL;")


def check(folder: Path) -> int:
    """Refuse what is not a store that this release can read, and return its format version."""
    path = folder / DATABASE
    try:
        with connected(folder) as database:
            application = database.execute("PRAGMA application_id").fetchone()[0]
            version: int = database.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.Error as error:
        raise InputError(path, f"cannot be opened as a store: {error}") from error
    if application != _APPLICATION_ID:
        raise InputError(path, "is another program's database")
    check_version(path, version, FORMAT_VERSION)
    return version


@contextmanager
def connected(folder: Path) -> Iterator[sqlite3.Connection]:
    """Each use has a connection of its own, so a long search or download holds up nobody."""
    address = f"{(folder / DATABASE).absolute().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, _SECONDS_TO_WAIT, isolation_level=None, uri=True)) as database:
        database.row_factory = sqlite3.Row
        # What is acknowledged must survive a power cut, and what is deleted must not linger in free pages.
        database.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;")
        yield database


@contextmanager
def transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    """Writers take turns. If the block raises, nothing of it is kept."""
    with connected(folder) as database:
        database.execute("BEGIN IMMEDIATE")
        yield database
        database.execute("COMMIT")
