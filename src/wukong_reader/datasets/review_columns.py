"""Telling the columns that `read --table` adds for the reviewer from the user's fields, which may have their names."""

import logging
from dataclasses import replace

from wukong_reader.datasets.checked import is_tick
from wukong_reader.datasets.tables import Table
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.table_names import CHECKED, NOTES, is_lookup_heading

log = logging.getLogger(__name__)

DOCUMENT_ID = "wukong_id"  # A server's download has it in every sheet, since two documents may have one name.
QUEUED = "queued"
_UNREAD = {"error": "could not be read", QUEUED: "had not been read yet"}
_VERDICTS = {"accept", "review", "uncalibrated", *_UNREAD}


def without_review(table: Table) -> tuple[Table, dict[int, str]]:
    """Return the table without those columns, and without the files that `read` failed on.

    The second part has each row's mark by its number. It is empty for a table that a person keyed.
    """
    table = table.without([name_key(name) for name in table.columns if is_lookup_heading(name)])
    prefix = _prefix(table)
    if prefix is None:
        return table, {}
    checked = _column_of_marks(table, prefix)
    marks = _texts(table, checked)
    verdicts = _texts(table, f"{prefix}verdict")
    bare = table.without([checked, *(prefix + name for name in ("verdict", NOTES, "reasons"))])
    kept = []
    for row in bare.rows:
        cause = _UNREAD.get(verdicts.get(row.number, ""))
        if cause and not any(cell.text for cell in row.cells.values()):
            log.warning("%s, row %d: skipped, since %s %s", table.source, row.number, row.file, cause)
        else:
            kept.append(row)
    return replace(bare, rows=kept), {row.number: marks.get(row.number, "") for row in kept}


def _prefix(table: Table) -> str | None:
    """Return the underscores before the added columns' names, or None if there are none. Some may have been deleted."""
    for notes in (("verdict", NOTES), (NOTES, "reasons"), (NOTES, CHECKED)):
        if (prefix := table.notes_prefix(*notes)) is not None:
            return prefix
    if (prefix := table.notes_prefix("verdict")) is not None:
        verdicts = set(_texts(table, f"{prefix}verdict").values()) - {""}
        if verdicts and verdicts <= _VERDICTS:
            return prefix
    if (prefix := table.notes_prefix(CHECKED)) is not None:
        # A field would say something else than yes, or say it in every row.
        marks = _texts(table, prefix + CHECKED).values()
        if not all(marks) and all(is_tick(mark) for mark in marks if mark):
            return prefix
    return None


def _column_of_marks(table: Table, prefix: str) -> str:
    """Return its key. An earlier release wrote no such column, so one of that name may be a field there."""
    key = max(prefix, table.notes_prefix(CHECKED) or "") + CHECKED
    doubted = {name_key(name) for notes in _texts(table, prefix + NOTES).values() for name in notes.split(",")}
    return f"_{key}" if key in doubted else key


def _texts(table: Table, key: str) -> dict[int, str]:
    """Return a column's texts by their rows' numbers, or nothing if the table lacks it."""
    names = [name for name in table.columns if name_key(name) == key]
    return {row.number: row.cells[name].text or "" for name in names for row in table.rows}
