"""What `check-data` found, as text for a person."""

import logging
from collections import Counter
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from wukong_reader.cli import streams
from wukong_reader.page import ITEMS

log = logging.getLogger(__name__)

MAX_NAMED = 3  # values of each field that were not found


def print_check(checked: dict[str, Any]) -> None:
    console = Console(file=streams.results(), markup=False, highlight=False, emoji=False)
    splits = ", ".join(f"{name} {count}" for name, count in checked["splits"].items() if name != "all")
    console.print(f"{checked['documents']} document(s) in the layout {checked['format']}{': ' * bool(splits)}{splits}")
    if checked["schema"]:
        console.print("\nThe schema. To change it, save it in a file and give that to --schema.\n")
        console.print(checked["schema"].rstrip(), soft_wrap=True)
        console.print("", _table("field", checked["fields"]))
        console.print("\nA value is placed if its document has it (exact), or has similar text.")
        console.print("A choice or a currency is learned whether or not it is printed.")
    if missing := checked["not_found"]:
        console.print(f"\n{len(missing)} value(s) not found (--json lists all, and --report draws them):")
        named: Counter[str] = Counter()
        for value in sorted(missing, key=lambda value: list(checked["fields"]).index(value["field"])):
            named[value["field"]] += 1
            if named[value["field"]] <= MAX_NAMED:
                noun = "item" if value["field"].startswith(f"{ITEMS}.") else "row"
                row = f", {noun} {value['row']}" if "row" in value else ""
                line = f"  {value['field']}: {value['text']!r} in {value['file']}{row}"
                console.print(_printable(line), soft_wrap=True)
    for kind, rows in checked["labels"].items():
        console.print("", _table(kind, rows))
    for warning in checked["warnings"]:
        log.warning("%s", _printable(warning))


def _printable(text: str) -> str:
    """File names are users' text, and no line break or terminal escape in them should take effect."""
    return "".join(it if it.isprintable() else repr(it)[1:-1] for it in text)


def _table(title: str, rows: dict[str, dict[str, Any]]) -> Table:
    first = next(iter(rows.values()))
    columns = (Column(name, justify="right" if isinstance(cell, int) else "left") for name, cell in first.items())
    table = Table(Column(title, overflow="fold"), *columns, box=None, pad_edge=False)
    for label, row in rows.items():
        # Labels that differ only in their spaces would look the same.
        shown = label if label.isprintable() and label == " ".join(label.split()) else repr(label)
        table.add_row(shown, *map(str, row.values()))
    return table
