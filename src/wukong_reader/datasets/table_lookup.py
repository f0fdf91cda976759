"""Finding the tables that belong to a table of values: among its sheets, and in the files beside it.

Folders and workbooks hold all sorts of other tables. So one counts only if it is the line items, if the schema names
it, or if it has the heading with which `read --table` marks its own.
"""

import logging
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from wukong_reader.datasets.folders import files_in
from wukong_reader.datasets.grids import IsDocument
from wukong_reader.datasets.review_columns import DOCUMENT_ID
from wukong_reader.datasets.tables import TABLE_SUFFIXES, Table, read_csv, read_workbook
from wukong_reader.errors import InputError
from wukong_reader.page import ITEMS
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.table_names import NOTES, VALUES, sheet_name, table_of_notes

log = logging.getLogger(__name__)

HEAD_BYTES = 2**14  # The headings are within this much of a file's start.


def read_tables(path: Path, wanted: Collection[str], is_document: IsDocument) -> tuple[Table, dict[str, Table]]:
    """Return the table with a row for each file, and the others by name. `wanted` are those that the schema names."""
    names = {name_key(sheet_name(name)): name for name in (*wanted, ITEMS)}
    sheets = _sheets(path, {VALUES, *names}, is_document)
    found = []
    for key in list(sheets):
        if name := names.get(key) or _marked_name(sheets[key], key):
            found.append((name, sheets.pop(key)))
    if not sheets:
        listed = " and ".join(name for name, _ in found)
        raise InputError(
            path, f"has only the sheet{'s' * (len(found) > 1)} {listed}, and none with a row for each file"
        )
    found += _beside(path, names, is_document)
    tables: dict[str, Table] = {}
    for name, table in found:
        if name in tables:
            what = "line items" if name == ITEMS else f"the table {name}"
            raise InputError(path, f"has {what} in both {tables[name].source} and {table.source}; remove one")
        tables[name] = _without_notes(table, name).without([DOCUMENT_ID])
    return _chosen(sheets, VALUES).without([DOCUMENT_ID]), tables


def _beside(path: Path, names: Mapping[str, str], is_document: IsDocument) -> Iterator[tuple[str, Table]]:
    """Yield the tables in files called NAME-TABLE, or beside `values` also just TABLE."""
    stem = path.stem.lower()
    for other in files_in(path.parent, *TABLE_SUFFIXES):
        other_stem = other.stem.lower()
        if other_stem == stem or not (stem == VALUES or other_stem.startswith(f"{stem}-")):
            continue
        key = name_key(other_stem.removeprefix(f"{stem}-"))
        if key in names:
            yield names[key], _chosen(_sheets(other, {VALUES, key}, is_document), key)
        elif _may_be_marked(other):
            try:
                table = read_csv(other, is_document)
            except InputError as error:
                log.warning("%s. It is left out, since no schema names it", error)
                continue
            if name := _marked_name(table, key):
                yield name, table


def _may_be_marked(path: Path) -> bool:
    """Look only at the first bytes, so that an unrelated file costs no time and causes no error."""
    if path.suffix.lower() != ".csv":
        return False
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return False
    # Without its zeros, ASCII text in UTF-16 is as in any other encoding.
    return f"{NOTES} (".encode() in head.replace(b"\0", b"")


def _marked_name(table: Table, key: str) -> str | None:
    """Return the name with which `read --table` marked a table. A copy under another name has none."""
    names = filter(None, map(table_of_notes, table.columns))
    return next((name for name in names if name_key(sheet_name(name)) == key), None)


def _without_notes(table: Table, name: str) -> Table:
    notes = [name_key(column) for column in table.columns if name_key(table_of_notes(column) or "") == name_key(name)]
    return table.without(notes or [(table.notes_prefix(NOTES) or "") + NOTES])


def _sheets(path: Path, expected: Collection[str], is_document: IsDocument) -> dict[str, Table]:
    if path.suffix.lower() == ".csv":
        return {"": read_csv(path, is_document)}
    return read_workbook(path, expected, is_document)


def _chosen(sheets: dict[str, Table], name: str) -> Table:
    first, *others = sheets.values()
    if others and name not in sheets:
        log.warning("%s: read, and not the other sheets; call a sheet %r to choose it", first.source, name)
    return sheets.get(name, first)
