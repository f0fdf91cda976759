"""Writing the keyed-in values of a folder's documents as values.csv and items.csv."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from wukong_reader.atomic import replacing
from wukong_reader.page import Document, FieldValue
from wukong_reader.synth.keying import COLUMNS

_VALUES, _ITEMS = "values.csv", "items.csv"


def write_tables(folder: Path, documents: Sequence[Document]) -> None:
    # values.csv makes the folder a data set, so it comes last.
    _write(folder / _ITEMS, COLUMNS, ((it.file, row) for it in documents for row in it.items or ()))
    _write(folder / _VALUES, documents[0].fields, ((it.file, it.fields) for it in documents))


def remove_tables(folder: Path) -> None:
    for name in (_VALUES, _ITEMS):
        (folder / name).unlink(missing_ok=True)


def _write(path: Path, names: Iterable[str], rows: Iterable[tuple[str, Mapping[str, FieldValue]]]) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, ["file", *names], lineterminator="\n")
        writer.writeheader()
        for file, row in rows:
            writer.writerow({"file": Path(file).name} | {name: cell.text for name, cell in row.items()})
