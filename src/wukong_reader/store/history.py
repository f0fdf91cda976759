"""What has happened to each document, and who did it."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal

from pydantic import BaseModel

from wukong_reader.page import FieldValue
from wukong_reader.store.database import timestamp
from wukong_reader.store.review import Review

Action = Literal["added", "read", "failed", "asked", "corrected", "finished", "reopened", "delivered", "cut"]
_Row = tuple[tuple[str, str | None], ...]


class ValueChange(BaseModel):
    """A field's change, or a cell's in a `row` of a `table`, counted from 1. A row that came or went has no `name`."""

    name: str | None
    before: str | None
    after: str | None
    table: str | None = None
    row: int | None = None


class Predecessor(BaseModel):
    """A document that a cut has replaced. If it `was_checked`, even in part, that work was dropped."""

    id: int
    page_numbers: list[int]
    type: str | None
    was_checked: bool


class Event(BaseModel):
    """`person` is a name from `--tokens`. What happened before stores kept a history has no time.

    Only a `cut`, which is a person's change of a file's documents or their types, has `replaced` some.
    """

    at: str | None
    action: Action
    person: str | None = None
    changes: list[ValueChange] = []
    replaced: list[Predecessor] = []


def add(db: sqlite3.Connection, id: int, action: Action, person: str | None = None) -> None:
    _insert(db, id, Event(at=timestamp(), action=action, person=person))


def inherit(db: sqlite3.Connection, id: int, earlier: int) -> None:
    """Give a new document of a file what an `earlier` one knows of that file: who added it, and who has cut it."""
    for event in of_document(db, earlier):
        if event.action in ("added", "cut"):
            _insert(db, id, event)


def add_cut(db: sqlite3.Connection, id: int, replaced: list[Predecessor], person: str | None) -> None:
    _insert(db, id, Event(at=timestamp(), action="cut", person=person, replaced=replaced))


def add_correction(db: sqlite3.Connection, id: int, before: Review, after: Review, person: str | None) -> None:
    for event in _events(before, after, timestamp(), person):
        _insert(db, id, event)


def add_past(db: sqlite3.Connection, id: int, added: str, review: Review | None) -> None:
    """Write down what an earlier release's store shows of a document's past."""
    _insert(db, id, Event(at=added, action="added"))
    if review:
        for event in _events(Review(review.model, review.result, review.audit), review, None, None):
            _insert(db, id, event)


def of_document(db: sqlite3.Connection, id: int) -> list[Event]:
    rows = db.execute("SELECT event FROM history WHERE document = ? ORDER BY id", [id])
    return [Event(**json.loads(event)) for (event,) in rows]


def _insert(db: sqlite3.Connection, id: int, event: Event) -> None:
    db.execute("INSERT INTO history (document, event) VALUES (?, ?)", [id, json.dumps(event.model_dump())])


def _events(before: Review, after: Review, at: str | None, person: str | None) -> Iterator[Event]:
    changes = list(_value_changes(_main_values(before), _main_values(after)))
    for table, rows in after.current.tables.items():
        changes += _table_changes(table, list(map(_row, before.current.tables[table])), list(map(_row, rows)))
    if changes:
        yield Event(at=at, action="corrected", person=person, changes=changes)
    if before.correction.done != after.correction.done:
        yield Event(at=at, action="finished" if after.correction.done else "reopened", person=person)


def _main_values(review: Review) -> _Row:
    label = {"class": review.label} if review.label else {}
    return _row(label) + _row(review.current.fields) + _row(review.answers)


def _row(values: Mapping[str, FieldValue]) -> _Row:
    return tuple((name, found.value) for name, found in values.items())


def _value_changes(
    before: _Row, after: _Row, table: str | None = None, row: int | None = None
) -> Iterator[ValueChange]:
    for (name, old), (_, new) in zip(before, after, strict=True):
        if old != new:
            yield ValueChange(name=name, before=old, after=new, table=table, row=row)


def _table_changes(table: str, before: Sequence[_Row], after: Sequence[_Row]) -> Iterator[ValueChange]:
    """Rows are matched by their values, so that removing one does not look like a change to all below it."""
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            continue
        for old, new in zip_longest(range(old_start, old_end), range(new_start, new_end)):
            if new is None:
                yield ValueChange(name=None, before=_joined(before[old]), after=None, table=table, row=old + 1)
            elif old is None:
                yield ValueChange(name=None, before=None, after=_joined(after[new]), table=table, row=new + 1)
            else:
                yield from _value_changes(before[old], after[new], table, new + 1)


def _joined(row: _Row) -> str:
    return " · ".join(value for _, value in row if value)
