"""Adding, finding, changing and deleting a store's documents. Any thread may call any method."""

import hashlib
import json
import logging
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self

from wukong_reader.errors import InputError
from wukong_reader.results import Result
from wukong_reader.results.record import Record
from wukong_reader.store import database, files, history, outbox, rows, search
from wukong_reader.store.database import DATABASE, FORMAT_VERSION, Database, encodable, timestamp
from wukong_reader.store.history import Event
from wukong_reader.store.learning import Learning, put_signature
from wukong_reader.store.models import Models
from wukong_reader.store.outbox import Outbox
from wukong_reader.store.records import Correction, State, Summary
from wukong_reader.store.remains import Remains
from wukong_reader.store.review import Review
from wukong_reader.store.rows import StoredDocument
from wukong_reader.store.upgrading import upgrade
from wukong_reader.store.versions import Versions
from wukong_reader.system.outputs.folders import contents, exclusive

log = logging.getLogger(__name__)

_SUFFIX = re.compile(r"\.[a-z0-9]{1,5}")
_BATCH = 50


class StaleRevisionError(Exception):
    pass


class Unread(NamedTuple):
    id: int
    name: str
    ocr: str
    path: Path
    questions: list[str]


class Read(NamedTuple):
    """A worker's reading of a file. `text` has its words, for searches.

    `signature` tells which documents are of its layout, and `lessons` names the checked ones that it was read by.
    """

    record: Record
    page_count: int
    text: str
    signature: bytes
    lessons: str = ""

    def result(self, with_pages: bool = False) -> Result:
        return rows.result_of(self.record if with_pages else Record(self.record.head))


def is_store(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


class Store:
    """A store of an earlier release can be read as it is. Only `serving` upgrades it, since that holds the lock."""

    def __init__(self, folder: Path) -> None:
        database.check(folder)
        self.folder = folder
        self.database = Database(folder)
        self.models = Models(self.database)
        self.outbox = Outbox(self.database)
        self.remains = Remains(self.database)
        self.learning = Learning(self.database)
        self.versions = Versions(self.database)

    @classmethod
    @contextmanager
    def serving(cls, folder: Path) -> Iterator[Self]:
        """Hold a store for one server. An empty or absent folder becomes a new one."""
        with exclusive(folder):
            if not is_store(folder):
                if contents(folder):
                    raise InputError(folder, "is not empty, and is not a store; name another --store")
                database.create(folder)
            if (version := database.check(folder)) < FORMAT_VERSION:
                log.info("%s: upgrading the store; earlier releases will no longer open it", folder)
                upgrade(folder, version)
            store = cls(folder)
            (folder / files.FILES).mkdir(mode=0o700, exist_ok=True)
            files.sync(folder)
            # The last connection to close would fold the log into the database, each time.
            try:
                with store.database.reading() as idle:
                    idle.execute("SELECT 1 FROM counts").fetchall()
                    store.remains.sweep()
                    yield store
            except sqlite3.DatabaseError as error:
                raise InputError(folder / DATABASE, f"cannot be used: {error}") from error

    def add(
        self, name: str, content: bytes, ocr: str, person: str | None = None, questions: Sequence[str] = ()
    ) -> tuple[Summary, bool]:
        """Return the document once it is on disk, and whether it is new.

        One that had failed is queued again. One that waits to be read also gets these `questions`.
        """
        digest = hashlib.sha256(content).hexdigest()
        with self.database.noting_faults(), files.drafted(self.folder, content) as draft, self.database.turn:
            new_path = None
            try:
                with self.database.writing() as db:
                    known = db.execute("SELECT * FROM documents WHERE sha256 = ?", [digest]).fetchone()
                    id = known["id"] if known else _insert(db, digest, name, ocr, person)
                    if not known or known["state"] in ("queued", "failed"):
                        _queue(db, id, ocr, questions)
                    row = rows.narrow(db, id)
                    path = files.path_of(self.folder, row)
                    new_path = None if known else path
                    files.move(draft, path)
            except BaseException:
                if new_path:
                    new_path.unlink(missing_ok=True)
                raise
        return Summary(**row), known is None

    def refuse(self, name: str, size: int, cause: str, person: str | None = None) -> Summary:
        """List a file that was not taken in as failed, so that it is not forgotten. It has no content."""
        # No file has this checksum, and the same refusal twice is one entry.
        digest = "no" + hashlib.sha256(encodable(f"{size} {name}").encode()).hexdigest()
        with self.database.writing() as db:
            known = db.execute("SELECT id FROM documents WHERE sha256 = ?", [digest]).fetchone()
            id = known["id"] if known else _insert(db, digest, name, "auto", person)
            _fail(db, id, cause)
            return Summary(**rows.narrow(db, id))

    def delete(self, id: int) -> None:
        """Nothing changes unless the database takes the deletion. What is then left is listed among the `remains`."""
        with self.database.writing() as db:
            row = rows.narrow(db, id)
            search.remove(db, id)
            db.execute("DELETE FROM documents WHERE id = ?", [id])
            db.execute("INSERT INTO remains (sha256, suffix) VALUES (?, ?)", [row["sha256"], row["suffix"]])
        with suppress(sqlite3.OperationalError, OSError):  # The document is gone, and the rest is tried again.
            self.remains.sweep()

    def unread(self, count: int) -> list[Unread]:
        with self.database.reading() as db:
            queued = db.execute("SELECT * FROM documents WHERE state = 'queued' ORDER BY id LIMIT ?", [count])
            return [self._unread(row) for row in queued]

    def record_failure(self, id: int, cause: str) -> None:
        with self.database.writing() as db:
            _fail(db, id, cause)

    def record_reading(self, id: int, model: int, read: Read, review: Review, questions: Sequence[str] = ()) -> None:
        """A document that was deleted meanwhile stays deleted, and one that has got more `questions` stays queued."""
        update = "UPDATE documents SET model = ?, pages = ?, audit = ? WHERE id = ? AND questions = ?"
        with self.database.writing() as db:
            if db.execute(update, [model, read.page_count, review.audit, id, json.dumps(list(questions))]).rowcount:
                db.execute("INSERT INTO readings VALUES (?, ?)", [id, read.record.head])
                db.execute("INSERT INTO pages VALUES (?, ?)", [id, read.record.pages])
                search.put(db, id, "body", [read.text])
                put_signature(db, id, read.signature, read.lessons)
                history.add(db, id, "read")
                _revise(db, rows.narrow(db, id), review)

    def replace_reading(self, id: int, revision: int, model: int, read: Read, review: Review) -> None:
        """Keep a new reading of the same pages, unless the document has changed since `revision` or has gone."""
        update = "UPDATE documents SET model = ?, audit = ? WHERE id = ? AND revision = ?"
        with self.database.writing() as db:
            if db.execute(update, [model, review.audit, id, revision]).rowcount:
                db.execute("UPDATE readings SET reading = ? WHERE document = ?", [read.record.head, id])
                db.execute("UPDATE pages SET pages = ? WHERE document = ?", [read.record.pages, id])
                put_signature(db, id, read.signature, read.lessons)
                history.add(db, id, "read")
                _revise(db, rows.narrow(db, id), review)

    def record_answers(self, id: int, asked: Result, person: str | None = None) -> None:
        """Add the answers to further questions. Nobody has checked those, so a finished document is opened again."""
        with self.database.writing() as db:
            row = rows.whole(db, id)
            before = rows.stored(row).review
            assert before
            result = _with_answers(before.result, asked)
            correction = before.correction.model_copy(update={"done": False})
            db.execute("UPDATE readings SET reading = ? WHERE document = ?", [Record.of(result).head, id])
            db.execute("UPDATE current SET correction = ? WHERE document = ?", [_dumped(correction), id])
            history.add(db, id, "asked", person)
            _revise(db, row, replace(before, result=result, correction=correction))

    def correct(
        self, id: int, revision: int, review: Review, person: str | None = None, key: str | None = None
    ) -> StoredDocument:
        """Replace the correction, unless the document has changed since `revision`. `key` names this change."""
        with self.database.writing() as db:
            row = rows.narrow(db, id)
            if row["revision"] != revision:
                raise StaleRevisionError
            earlier = db.execute("SELECT correction FROM current WHERE document = ?", [id]).fetchone()
            before = replace(review, correction=Correction(**json.loads(earlier and earlier[0] or "{}")))
            db.execute("REPLACE INTO current VALUES (?, ?)", [id, _dumped(review.correction)])
            history.add_correction(db, id, before, review, person)
            _revise(db, row, review, key)
            return StoredDocument(Summary(**rows.narrow(db, id)), review, is_corrected=True)

    def fetch(self, id: int, with_pages: bool = False) -> StoredDocument:
        with self.database.reading() as db:
            row = rows.whole(db, id, with_pages)
        return rows.stored(row)

    def made_by(self, id: int, key: str) -> StoredDocument | None:
        """Return the document if its latest change is the one with this key."""
        with self.database.reading() as db:
            row = rows.whole(db, id)
        return rows.stored(row) if row["change_key"] == key else None

    def summary(self, id: int) -> Summary:
        with self.database.reading() as db:
            return Summary(**rows.narrow(db, id))

    def each(
        self, state: State | None = None, since: datetime | None = None, with_pages: bool = False
    ) -> Iterator[StoredDocument]:
        """Yield the documents from the oldest, or only those that have changed `since` some time.

        They are fetched a few at a time, so a slow caller holds up no deletion.
        """
        tests = "documents.id > :after AND :state IN (state, '')" + (" AND changed >= :since" if since else "")
        query = f"{rows.WHOLE} WHERE {tests} ORDER BY documents.id LIMIT {_BATCH}"
        arguments = {"after": 0, "state": state or "", "since": since and timestamp(since), "with_pages": with_pages}
        while True:
            with self.database.reading() as db:
                batch = db.execute(query, arguments).fetchall()
            if not batch:
                return
            yield from map(rows.stored, batch)
            arguments["after"] = batch[-1]["id"]

    def now(self) -> str:
        """Return a time such that every earlier change can be read, and every later one counts as `since` it."""
        with self.database.turn:
            return timestamp()

    def file(self, id: int) -> Path:
        with self.database.reading() as db:
            return files.path_of(self.folder, rows.narrow(db, id))

    def history(self, id: int) -> list[Event]:
        with self.database.reading() as db:
            rows.narrow(db, id)
            return history.of_document(db, id)

    def listed(
        self, state: State | None, words: str = "", after: int | None = None, limit: int = 50, newest: bool = False
    ) -> list[Summary]:
        """Return the documents `after` an id that have each of the `words` in their name, values or text."""
        tests: list[tuple[str, list[Any]]] = search.conditions(words)
        if state:
            tests.append(("state = ?", [state]))
        if after is not None:
            tests.append(("id < ?" if newest else "id > ?", [after]))
        where = " AND ".join(test for test, _ in tests) or "1"
        query = f"{rows.NARROW} WHERE {where} ORDER BY id {'DESC' if newest else 'ASC'} LIMIT ?"
        arguments = [argument for _, of_test in tests for argument in of_test]
        with self.database.reading() as db:
            return [Summary(**row) for row in db.execute(query, [*arguments, limit])]

    def counts(self) -> dict[str, int]:
        with self.database.reading() as db:
            return dict(db.execute("SELECT state, documents FROM counts").fetchall())

    def _unread(self, row: sqlite3.Row) -> Unread:
        return Unread(row["id"], row["name"], row["ocr"], files.path_of(self.folder, row), json.loads(row["questions"]))


def _insert(db: sqlite3.Connection, digest: str, name: str, ocr: str, person: str | None) -> int:
    suffix = PurePath(name).suffix.lower()
    added = datetime.now(UTC).isoformat(timespec="seconds")
    row = [digest, suffix if _SUFFIX.fullmatch(suffix) else "", name, ocr, added, timestamp()]
    insert = "INSERT INTO documents (sha256, suffix, name, ocr, added, changed) VALUES (?, ?, ?, ?, ?, ?)"
    id = db.execute(insert, row).lastrowid or 0
    search.put(db, id, "head", [name])
    history.add(db, id, "added", person)
    return id


def _queue(db: sqlite3.Connection, id: int, ocr: str, questions: Sequence[str]) -> None:
    row = rows.narrow(db, id)
    if row["state"] == "queued":
        ocr = row["ocr"]  # It may be in a worker's hands already.
    asked = list(dict.fromkeys([*json.loads(row["questions"]), *questions]))
    update = "UPDATE documents SET state = 'queued', error = NULL, ocr = ?, questions = ?, changed = ? WHERE id = ?"
    db.execute(update, [ocr, json.dumps(asked), timestamp(), id])


def _fail(db: sqlite3.Connection, id: int, cause: str) -> None:
    update = "UPDATE documents SET state = 'failed', error = ?, changed = ? WHERE id = ?"
    if db.execute(update, [encodable(cause), timestamp(), id]).rowcount:
        history.add(db, id, "failed")


def _revise(db: sqlite3.Connection, row: sqlite3.Row, review: Review, key: str | None = None) -> None:
    """Every change of a document's values ends here."""
    revision = row["revision"] + 1
    update = "UPDATE documents SET revision = ?, changed = ?, change_key = ? WHERE id = ?"
    db.execute(update, [revision, timestamp(), key, row["id"]])
    rows.derive(db, row, review)
    outbox.put(db, row["id"], revision, review.state)


def _with_answers(result: Result, asked: Result) -> Result:
    known = {answer.question for answer in result.answers}
    answers = [*result.answers, *(answer for answer in asked.answers if answer.question not in known)]
    verdict = result.verdict if known and asked.verdict == "accept" else asked.verdict
    return replace(
        result, answers=answers, verdict=verdict, reasons=[*dict.fromkeys([*result.reasons, *asked.reasons])]
    )


def _dumped(correction: Correction) -> str:
    return json.dumps(correction.model_dump())
