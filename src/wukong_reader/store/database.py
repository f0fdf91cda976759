"""The store's database: its tables, its format version, and connections to it."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 3
DATABASE = "store.sqlite"
_APPLICATION_ID = int.from_bytes(b"WKRS")
_SECONDS_TO_WAIT = 60
_SECONDS_FOR_READERS = 0.25  # Writers wait while the log is emptied, so that gives up early.
_PROBE_BYTES = 2**20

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
    audit INTEGER NOT NULL DEFAULT 0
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
"""
# A new store and an upgraded one both get these. Whatever is about a document goes when the document does.
_OF_DOCUMENT = "document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE"
SINCE_VERSION_3 = (
    "ALTER TABLE documents ADD COLUMN changed TEXT",
    "ALTER TABLE documents ADD COLUMN change_key TEXT",
    "ALTER TABLE documents ADD COLUMN duplicate_of INTEGER",
    "ALTER TABLE documents ADD COLUMN questions TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE documents ADD COLUMN was_misread INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE documents ADD COLUMN values_read INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE documents ADD COLUMN values_accepted INTEGER NOT NULL DEFAULT 0",
    f"CREATE TABLE signatures ({_OF_DOCUMENT} PRIMARY KEY, signature BLOB NOT NULL, lessons TEXT NOT NULL)",
    "CREATE TABLE versions (id INTEGER PRIMARY KEY, given INTEGER NOT NULL, folder TEXT, facts TEXT NOT NULL)",
    "CREATE INDEX by_model ON documents (model)",
    "CREATE VIRTUAL TABLE search USING fts5 (pieces, content = '', detail = none, tokenize = ascii)",
    f"""CREATE TABLE tallies ({_OF_DOCUMENT}, model INTEGER NOT NULL, part TEXT NOT NULL, "table" TEXT NOT NULL,
        likely INTEGER NOT NULL, accepted INTEGER NOT NULL, "right" INTEGER NOT NULL)""",
    "CREATE INDEX tallies_by_document ON tallies (document)",
    f"CREATE TABLE history (id INTEGER PRIMARY KEY, {_OF_DOCUMENT}, event TEXT NOT NULL)",
    "CREATE INDEX history_by_document ON history (document)",
    f"CREATE TABLE identifiers ({_OF_DOCUMENT}, field TEXT NOT NULL, key BLOB NOT NULL, PRIMARY KEY (document, field))",
    "CREATE INDEX identifiers_by_key ON identifiers (key, field, document)",
    f"""CREATE TABLE outbox ({_OF_DOCUMENT} PRIMARY KEY, revision INTEGER NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0, due REAL NOT NULL, error TEXT)""",
    "CREATE INDEX outbox_by_due ON outbox (due)",
    "CREATE TABLE watched (key BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE remains (id INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL, suffix TEXT NOT NULL)",
    "CREATE TABLE marks (name TEXT PRIMARY KEY, content BLOB)",
)


class Database:
    """A server's way to its database. `fault` says why a write has failed, until `probe` succeeds.

    Before 3.51.3, SQLite can lose a write that races a checkpoint on another connection. Any commit may make a
    checkpoint, so writes and checkpoints all take one `turn`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fault: str | None = None
        self.turn = threading.RLock()
        self.written_at = time.monotonic()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Keep the block short. While it lasts, the log cannot be emptied of deleted text."""
        with connected(self.folder) as database:
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.turn, self.noting_faults(), transaction(self.folder) as database:
            yield database
            self.written_at = time.monotonic()

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            self.fault = f"the store cannot be written to: {getattr(error, 'strerror', None) or error}"
            raise

    def probe(self) -> None:
        """Find out whether the disk has room again. A small write could fit into the space that the log has already."""
        with self.writing() as database:
            database.execute("REPLACE INTO marks VALUES ('probe', zeroblob(?))", [_PROBE_BYTES])
        with self.writing() as database:
            database.execute("DELETE FROM marks WHERE name = 'probe'")
        self.fault = None

    def empty_log(self) -> bool:
        """Fold the write-ahead log into the database. Return False if a reader still needs it."""
        with self.turn, self.noting_faults(), connected(self.folder, _SECONDS_FOR_READERS) as database:
            is_busy = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return not is_busy


def timestamp(moment: datetime | None = None) -> str:
    """Return a moment, or else the present, in a form that sorts as text. One with no zone is in UTC."""
    moment = moment or datetime.now(UTC)
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="microseconds") + "Z"


def encodable(text: str) -> str:
    """An OCR file's words may hold lone surrogates, which SQLite refuses."""
    return text.encode(errors="replace").decode()


def create(folder: Path) -> None:
    """The file appears whole, so a store that exists has all its tables."""
    with replacing(folder / DATABASE) as temporary, closing(sqlite3.connect(temporary)) as database:
        temporary.chmod(0o600)
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        tables = _TABLES + ";".join(SINCE_VERSION_3)
        try:
            database.executescript(f"PRAGMA journal_mode = OFF; {marks} {tables}; PRAGMA journal_mode = WAL;")
        except sqlite3.Error as error:
            raise InputError(folder, f"cannot be made a store: {error}") from error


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
def connected(folder: Path, seconds_to_wait: float = _SECONDS_TO_WAIT) -> Iterator[sqlite3.Connection]:
    """Each use has a connection of its own, so a long search or download holds up nobody."""
    address = f"{(folder / DATABASE).absolute().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, seconds_to_wait, isolation_level=None, uri=True)) as database:
        database.row_factory = sqlite3.Row
        # What is acknowledged must survive a power cut, and what is deleted must not linger in free pages.
        database.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;")
        yield database


@contextmanager
def transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    """If the block raises, nothing of it is kept."""
    with connected(folder) as database:
        database.execute("BEGIN IMMEDIATE")
        yield database
        database.execute("COMMIT")
