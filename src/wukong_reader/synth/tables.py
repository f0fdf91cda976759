"""Writing the keyed-in values of a folder's documents as values.csv and items.csv."""

import csv
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from wukong_reader.page import Document, FieldValue
from wukong_reader.synth.keying import COLUMNS
from wukong_reader.system.atomic import replacing
from wukong_reader.system.outputs.ownership import check_replaceable

_VALUES, _ITEMS = "values.csv", "items.csv"
# The labels start with a page of ours, or are a table with no rows.
_SYNTHETIC = re.compile(rb'(?:file,[\w,]+\n|\{"schema": \d+, "file": "\w+/)(?:[a-z]+-\d{4,}\.(?:pdf|png|jpg)[,"]|\Z)')


def write_tables(folder: Path, documents: Sequence[Document]) -> None:
    # values.csv makes the folder a data set, so it comes last.
    _write(folder / _ITEMS, COLUMNS, ((it.file, row) for it in documents for row in it.items or ()))
    _write(folder / _VALUES, documents[0].fields, ((it.file, it.fields) for it in documents))


def remove_labels(folder: Path, splits: Collection[str], json_lines: bool) -> None:
    """Remove an earlier run's labels, which would describe the wrong files if this run were cut short.

    Labels that are the user's own are refused, before anything is removed.
    """
    paths = [folder / split / name for split in splits for name in (_VALUES, _ITEMS)]
    paths += [folder / f"{split}.jsonl" for split in splits if json_lines]
    for path in paths:
        check_replaceable(path, _SYNTHETIC)
    for path in paths:
        path.unlink(missing_ok=True)


def _write(path: Path, names: Iterable[str], rows: Iterable[tuple[str, Mapping[str, FieldValue]]]) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, ["file", *names], lineterminator="\n")
        writer.writeheader()
        for file, row in rows:
            writer.writerow({"file": Path(file).name} | {name: cell.text for name, cell in row.items()})
