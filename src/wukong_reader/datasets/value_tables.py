"""Reading documents with a table of their values, and perhaps others, such as one of their line items.

The root is a folder with values.csv or values.xlsx, a folder of splits that are such folders, or a table itself.
"""

import logging
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from wukong_reader.datasets.checked import MARK_ROWS, is_checked, report_marks
from wukong_reader.datasets.document_lookup import DocumentLookup
from wukong_reader.datasets.folders import SPLIT_NAMES, SPLITS, files_in, split_folders, subfolders
from wukong_reader.datasets.grids import BrokenCell
from wukong_reader.datasets.identifiers import with_whole_identifiers
from wukong_reader.datasets.review_columns import without_review
from wukong_reader.datasets.table_lookup import read_tables
from wukong_reader.datasets.tables import TABLE_SUFFIXES, Row, Table
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError
from wukong_reader.page import ITEMS, CsvStyle, Document, FieldValue
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.table_names import VALUES

log = logging.getLogger(__name__)

GIVES = {"values", "entities"}
MAX_NAMED = 20  # faulty rows in one message

_TOTALS = ("total", "totals", "grand_total", "sum", "summe", "gesamt", "合计", "总计")
_CONTENTS = Contents(has_values=True)

Rows = list[dict[str, FieldValue]]


def recognise(root: Path) -> bool:
    """JSON Lines that are named after splits come first, since they hold more kinds of label.

    Any other JSON Lines file beside a table is likely what `read` printed.
    """
    return bool(splits(root)) and not _named(root, SPLITS, (".jsonl",))


def splits(root: Path) -> list[str]:
    return list(_tables(root))


def listing(root: Path, split: str, wanted: Collection[str] = ()) -> list[Listed]:
    """`wanted` are the tables that the schema names."""
    path, *others = _tables(root)[split]
    if others:
        raise InputError(path.parent, f"has both {path.name} and {others[0].name}; remove one")
    lookup = DocumentLookup(path.parent, self_contained=root.is_dir())
    values, tables = read_tables(path, wanted, lookup.has)
    if not values.rows and split != "val":  # Training needs no documents to validate on.
        raise InputError(values.source, "has no rows below its header")
    values, marks = without_review(values)
    values = _without_margins(values, lookup)
    tables = {name: _without_margins(table, lookup) for name, table in tables.items()}
    files, value_faults = _find_documents(values, lookup, once=True)
    faults = {values.source: value_faults}
    owners = {}
    for name, table in tables.items():
        owners[name], faults[table.source] = _find_documents(table, lookup, once=False)
    if any(faults.values()):
        raise _faulty_rows(faults)

    rows_of: dict[Path, dict[str, Rows]] = {file.resolve(): {name: [] for name in tables} for file in files}
    for name, table in tables.items():
        for owner, row in zip(owners[name], table.rows, strict=True):
            if owner.resolve() in rows_of and any(cell.text for cell in row.cells.values()):
                rows_of[owner.resolve()][name].append(row.cells)
    known = set(lookup.files if root.is_dir() else ()).union(*owners.values())
    _log_left_out(values, known, rows_of)
    report_marks(values.source, [marks.get(row.number) for row in values.rows], MARK_ROWS)
    listed = []
    for file, row in zip(files, values.rows, strict=True):
        document = _document(file, row, rows_of[file.resolve()], values.csv_style)
        if not is_checked(marks.get(row.number)):
            document = replace(document, read=_unchecked, arguments=(document,))
        listed.append(document)
    return listed


def _document(file: Path, row: Row, tables: Mapping[str, Rows], style: CsvStyle | None) -> Listed:
    # A packed set stores a hash of these arguments, so the line items keep their place and other tables follow.
    others = [(name, rows) for name, rows in tables.items() if name != ITEMS]
    arguments = (file, row.cells, tables.get(ITEMS), *others)
    return Listed(str(file), partial(_with_values, style), arguments, _CONTENTS, finds_words=True)


def _unchecked(listed: Listed) -> Document:
    return replace(listed.load(), selected=True)


def _with_values(
    style: CsvStyle | None, file: Path, fields: Mapping[str, FieldValue], items: Rows | None, *others: tuple[str, Rows]
) -> Document:
    tables = {} if items is None else {ITEMS: items}
    document = replace(load_document(file), fields=fields, tables=tables | dict(others), csv_style=style)
    return with_whole_identifiers(document)


def _tables(root: Path) -> dict[str, list[Path]]:
    """Return each split's tables of values, of which there should be one."""
    if root.is_file():
        return {"all": [root]} if root.suffix.lower() in TABLE_SUFFIXES else {}
    folders = split_folders(it for it in subfolders(root) if it.name.lower() in SPLIT_NAMES and _named(it, (VALUES,)))
    found = {split: _named(folder, (VALUES,)) for split, folder in folders.items()}
    return found or ({"all": tables} if (tables := _named(root, (VALUES,))) else {})


def _named(folder: Path, stems: Iterable[str], suffixes: Iterable[str] = TABLE_SUFFIXES) -> list[Path]:
    return [path for path in files_in(folder, *suffixes) if path.stem.lower() in stems]


def _without_margins(table: Table, lookup: DocumentLookup) -> Table:
    """Return the table without a row of units under its header, or a row of totals at its foot."""
    rows = list(table.rows)
    if rows and not rows[0].file and not re.search(r"\d", "".join(it.text or "" for it in rows[0].cells.values())):
        log.warning("%s, row %d: skipped, since it names no file", table.source, rows.pop(0).number)
    if rows and name_key(rows[-1].file).rstrip(":") in _TOTALS and not lookup.find(rows[-1].file):
        log.warning("%s, row %d: skipped, since it holds totals", table.source, rows.pop().number)
    return replace(table, rows=rows)


def _find_documents(table: Table, lookup: DocumentLookup, once: bool) -> tuple[list[Path], list[str]]:
    """Return each row's file, and what is wrong with any row. With `once`, a file may have only one row."""
    files, faults = [], []
    first_rows: dict[Path, int] = {}
    for row in table.rows:
        found = lookup.find(row.file) if row.file else []
        if broken := [f"{name!r} has {cell.text}" for name, cell in row.cells.items() if isinstance(cell, BrokenCell)]:
            faults.append(f"row {row.number}: {' and '.join(broken)}, so type the value, or empty the cell")
        elif not found:
            faults.append(f"row {row.number}: " + (f"there is no file {row.file!r}" if row.file else "names no file"))
        elif len(found) > 1:
            faults.append(f"row {row.number}: {row.file!r} could be {found[0]} or {found[1]}")
        elif once and (first := first_rows.setdefault(found[0].resolve(), row.number)) != row.number:
            faults.append(f"row {row.number}: {row.file!r} is in row {first} already")
        files += found[:1]
    return files, faults


def _faulty_rows(faults: Mapping[str, list[str]]) -> InputError:
    """Return one error for the faults of all tables, which are given by their source."""
    (source, cause), *others = ((source, _listed(found)) for source, found in faults.items() if found)
    return InputError(source, ". ".join([cause, *(": ".join(other) for other in others)]))


def _listed(faults: list[str]) -> str:
    """Past `MAX_NAMED` faults only the rows' numbers follow, so that a table in the wrong folder fills no screen."""
    numbers = [fault.partition(":")[0].removeprefix("row ") for fault in faults[MAX_NAMED:]]
    more = f"; and {len(numbers)} more, in rows {', '.join(numbers[:200])}{'...' * (len(numbers) > 200)}"
    return "; ".join(faults[:MAX_NAMED]) + more * bool(numbers)


def _log_left_out(values: Table, known: set[Path], listed: Collection[Path]) -> None:
    if left_out := sorted({file.resolve() for file in known} - set(listed)):
        log.warning("%s: left out %d documents with no row, such as %s", values.source, len(left_out), left_out[0].name)
