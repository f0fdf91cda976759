"""Reading documents with a table of their values, and perhaps one of their line items.

The root is a folder with values.csv or values.xlsx, a folder of splits that are such folders, or a table itself.
"""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wukong_reader.datasets.document_lookup import DocumentLookup
from wukong_reader.datasets.folders import SPLIT_NAMES, SPLITS, files_in, split_folders, subfolders
from wukong_reader.datasets.tables import TABLE_SUFFIXES, Row, Table, read_csv, read_workbook
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import ITEMS
from wukong_reader.schema.label_columns import name_key

log = logging.getLogger(__name__)

GIVES = {"values", "entities"}
VALUES = "values"
MAX_NAMED = 20  # faulty rows in one message

_REVIEW_COLUMNS = ("verdict", "to_check", "reasons")  # `read --table` adds these.
_TOTALS = ("total", "totals", "grand_total", "sum", "summe", "gesamt", "合计", "总计")


def recognise(root: Path) -> bool:
    """JSON Lines that are named after splits come first, since they hold more kinds of label.

    Any other JSON Lines file beside a table is likely what `read` printed.
    """
    return bool(splits(root)) and not _named(root, SPLITS, (".jsonl",))


def splits(root: Path) -> list[str]:
    return list(_tables(root))


def listing(root: Path, split: str) -> list[Listed]:
    path, *others = _tables(root)[split]
    if others:
        raise InputError(path.parent, f"has both {path.name} and {others[0].name}; remove one")
    values, items = _read_tables(path)
    values = _without_review(values)
    lookup = DocumentLookup(path.parent, self_contained=root.is_dir())
    values, items = _without_margins(values, lookup), items and _without_margins(items, lookup)
    files, faults = _find_documents(values, lookup, once=True)
    owners, item_faults = _find_documents(items, lookup, once=False) if items else ([], [])
    if faults or item_faults:
        raise _faulty_rows(values, faults, items, item_faults)

    rows_of: dict[Path, list[Row]] = {file.resolve(): [] for file in files}
    for owner, row in zip(owners, items.rows if items else (), strict=True):
        if any(cell.text for cell in row.cells.values()):
            rows_of.get(owner.resolve(), []).append(row)
    _log_left_out(values, {*owners, *(lookup.files if root.is_dir() else ())}, rows_of)
    listed, contents = [], Contents(has_values=True)
    for file, row in zip(files, values.rows, strict=True):
        cells = [item.cells for item in rows_of[file.resolve()]] if items else None
        listed.append(Listed(str(file), _with_values, (file, row.cells, cells), contents, finds_words=True))
    return listed


def _with_values(
    file: Path, fields: Mapping[str, FieldValue], items: Sequence[Mapping[str, FieldValue]] | None
) -> Document:
    return replace(load_document(file), fields=fields, items=items)


def _tables(root: Path) -> dict[str, list[Path]]:
    """Return each split's tables of values, of which there should be one."""
    if root.is_file():
        return {"all": [root]} if root.suffix.lower() in TABLE_SUFFIXES else {}
    folders = split_folders(it for it in subfolders(root) if it.name.lower() in SPLIT_NAMES and _named(it, (VALUES,)))
    found = {split: _named(folder, (VALUES,)) for split, folder in folders.items()}
    return found or ({"all": tables} if (tables := _named(root, (VALUES,))) else {})


def _named(folder: Path, stems: Iterable[str], suffixes: Iterable[str] = TABLE_SUFFIXES) -> list[Path]:
    return [path for path in files_in(folder, *suffixes) if path.stem.lower() in stems]


def _read_tables(path: Path) -> tuple[Table, Table | None]:
    sheets = _sheets(path)
    found = [sheets.pop(ITEMS)] if ITEMS in sheets else []
    if not sheets:
        raise InputError(path, f"has only the sheet {ITEMS}, and none with a row for each file")
    stem = path.stem.lower()
    for other in _named(path.parent, [f"{stem}-{ITEMS}", *[ITEMS] * (stem == VALUES)]):
        found.append(_chosen(_sheets(other), ITEMS))
    if len(found) > 1:
        raise InputError(path, f"has line items in both {found[0].source} and {found[1].source}; remove one")
    items = _without(found[0], (f"{_notes_prefix(found[0], 'to_check') or ''}to_check",)) if found else None
    return _chosen(sheets, VALUES), items


def _sheets(path: Path) -> dict[str, Table]:
    return {"": read_csv(path)} if path.suffix.lower() == ".csv" else read_workbook(path)


def _chosen(sheets: dict[str, Table], name: str) -> Table:
    first, *others = sheets.values()
    if others and name not in sheets:
        log.warning("%s: read, and not the other sheets; call a sheet %r to choose it", first.source, name)
    return sheets.get(name, first)


def _without_review(table: Table) -> Table:
    """Return a table that `read` wrote without its notes for the reviewer, and without the files it failed on."""
    if (prefix := _notes_prefix(table, "verdict", "to_check")) is None:
        return table
    verdict = next(name for name in table.columns if name_key(name) == f"{prefix}verdict")
    bare, kept = _without(table, tuple(prefix + name for name in _REVIEW_COLUMNS)), []
    for whole, row in zip(table.rows, bare.rows, strict=True):
        if whole.cells[verdict].text == "error" and not any(cell.text for cell in row.cells.values()):
            log.warning("%s, row %d: skipped, since %s could not be read", table.source, row.number, row.file)
        else:
            kept.append(row)
    return replace(bare, rows=kept)


def _notes_prefix(table: Table, *notes: str) -> str | None:
    """Return the underscores that `read` put before its notes to keep them apart from fields. None without notes."""
    keys = set(map(name_key, table.columns))
    prefixes = (key.removesuffix(notes[0]) for key in keys if key.lstrip("_") == notes[0])
    return max((prefix for prefix in prefixes if all(prefix + note in keys for note in notes)), default=None)


def _without_margins(table: Table, lookup: DocumentLookup) -> Table:
    """Return the table without a row of units under its header, or a row of totals at its foot."""
    rows = list(table.rows)
    if rows and not rows[0].file and not re.search(r"\d", "".join(it.text or "" for it in rows[0].cells.values())):
        log.warning("%s, row %d: skipped, since it names no file", table.source, rows.pop(0).number)
    if rows and name_key(rows[-1].file).rstrip(":") in _TOTALS and not lookup.find(rows[-1].file):
        log.warning("%s, row %d: skipped, since it holds totals", table.source, rows.pop().number)
    return replace(table, rows=rows)


def _without(table: Table, keys: tuple[str, ...]) -> Table:
    columns = [name for name in table.columns if name_key(name) not in keys]
    rows = [replace(row, cells={name: row.cells[name] for name in columns}) for row in table.rows]
    return Table(table.source, columns, rows)


def _find_documents(table: Table, lookup: DocumentLookup, once: bool) -> tuple[list[Path], list[str]]:
    """Return each row's file, and what is wrong with any row. With `once`, a file may have only one row."""
    files, faults = [], []
    first_rows: dict[Path, int] = {}
    for row in table.rows:
        found = lookup.find(row.file) if row.file else []
        if not found:
            faults.append(f"row {row.number}: " + (f"there is no file {row.file!r}" if row.file else "names no file"))
        elif len(found) > 1:
            faults.append(f"row {row.number}: {row.file!r} could be {found[0]} or {found[1]}")
        elif once and (first := first_rows.setdefault(found[0].resolve(), row.number)) != row.number:
            faults.append(f"row {row.number}: {row.file!r} is in row {first} already")
        files += found[:1]
    return files, faults


def _faulty_rows(values: Table, faults: list[str], items: Table | None, item_faults: list[str]) -> InputError:
    (source, cause), *others = (
        (table.source, _listed(found)) for table, found in ((values, faults), (items, item_faults)) if table and found
    )
    return InputError(source, ". ".join([cause, *(": ".join(other) for other in others)]))


def _listed(faults: list[str]) -> str:
    """Past `MAX_NAMED` faults only the rows' numbers follow, so that a table in the wrong folder fills no screen."""
    numbers = [fault.partition(":")[0].removeprefix("row ") for fault in faults[MAX_NAMED:]]
    more = f"; and {len(numbers)} more, in rows {', '.join(numbers[:200])}{'...' * (len(numbers) > 200)}"
    return "; ".join(faults[:MAX_NAMED]) + more * bool(numbers)


def _log_left_out(values: Table, known: set[Path], listed: dict[Path, list[Row]]) -> None:
    if left_out := sorted({file.resolve() for file in known} - listed.keys()):
        log.warning("%s: left out %d documents with no row, such as %s", values.source, len(left_out), left_out[0].name)
