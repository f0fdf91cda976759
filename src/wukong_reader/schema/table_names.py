"""What a table is called in a workbook, in a file's name and in a score."""

import re

from wukong_reader.page import ITEMS

VALUES = "values"  # This sheet has a row for each file.
NOTES = "to_check"
CHECKED = "checked"  # A person marks here the rows in which they have checked every value.
PAGES = "pages"  # It tells the documents of a split file apart.
MAX_SHEET_NAME = 31
# Excel saves an error in CSV as it shows it, in its own language: #REF!, #BEZUG!, #¡VALOR!. LibreOffice has Err:502.
EXCEL_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-ŽА-Я][A-ZÀ-ŽА-Я/0_. ]+[!?]|#(?:N/[ABDV]|NV|Н/Д|I/T|YOK)|#{3,}|Err:[57][0-9]{2}")

# A dot at the start would hide the file.
_FORBIDDEN = re.compile(r"""[][:*?/\\<>|"'\x00-\x1f]|^\.""")
_RESERVED = (VALUES, "history")  # Excel keeps the second for itself.
_LOOKUP_HEADING = re.compile(r".+ \(lookup: .*\)", re.IGNORECASE)
_NAMED_NOTES = re.compile(rf"_*{NOTES} \((.+)\)")


def sheet_name(table: str) -> str:
    """Return the table's name as far as Excel and all file systems allow it."""
    name = _FORBIDDEN.sub("_", table)[:MAX_SHEET_NAME]
    return f"{name}_" if name.casefold() in _RESERVED else name


def notes_heading(table: str) -> str:
    """Return the heading of the column in which `read --table` lists a row's doubtful cells.

    It names the table, so that training can tell this sheet from a user's others. The line items need no such mark.
    """
    return NOTES if table == ITEMS else f"{NOTES} ({table})"


def table_of_notes(heading: str) -> str | None:
    """Return the table that a `notes_heading` names, or None for any other heading."""
    named = _NAMED_NOTES.fullmatch(heading)
    return named[1] if named else None


def lookup_heading(field: str, column: str) -> str:
    """Return the heading under which `read --table` gives a further column of a field's lookup file."""
    return f"{field} (lookup: {column})"


def is_lookup_heading(heading: str) -> bool:
    return bool(_LOOKUP_HEADING.fullmatch(heading))


def short_name(table: str, column: str) -> str:
    """Return TABLE.COLUMN, or only the column's name for the line items."""
    return column if table == ITEMS else f"{table}.{column}"
