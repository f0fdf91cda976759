"""What a packed data set has besides a corpus's pages: an index of its documents, and their labels as JSON."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any, NamedTuple

from wukong_reader.datasets.corpus.manifest import INDEX, JOB, MANIFEST, Job, Labelled, Manifest, damaged, unreadable
from wukong_reader.documents.listed import Contents
from wukong_reader.errors import ModelError
from wukong_reader.page import (
    ITEMS,
    CocoIds,
    CsvStyle,
    Document,
    Entity,
    FieldValue,
    GoldAnswer,
    Label,
    Link,
    Page,
    Region,
)


class Entry(NamedTuple):
    """A line of the index. Its pages follow those of the line before. A file that failed has an `error` and none."""

    split: str
    file: str
    contents: Contents
    error: str | None

    def to_json(self) -> str:
        return json.dumps([self.split, self.file, astuple(self.contents), self.error])


def is_labelled_corpus(path: Path) -> bool:
    """Return whether `pack --data` has written to this folder, even if it has not finished."""
    for kind, name in ((Manifest, MANIFEST), (Job, JOB)):
        with suppress(ModelError):
            return kind.load(path / name).labelled is not None
    return False


def labels_of(path: Path) -> Labelled:
    labelled = Manifest.of_finished(path).labelled
    if labelled is None:
        raise ModelError(f"{path}: has no labels; `wukong pack --data` keeps them")
    return labelled


def read_index(folder: Path) -> Iterator[Entry]:
    path = folder / INDEX
    try:
        with path.open("rb") as lines:
            if hashlib.file_digest(lines, "sha256").hexdigest() != Manifest.of_finished(folder).index_digest:
                raise damaged(path, "it does not match its checksum")
            lines.seek(0)
            for split, file, contents, error in map(json.loads, lines):
                yield Entry(split, file, Contents(*map(_frozen, contents)), error)
    except OSError as error:
        raise unreadable(path, error) from error


def encode_labels(document: Document) -> dict[str, Any]:
    """Return all of a document but its pages. The attributes' names are the stored keys."""
    return asdict(replace(document, pages=()))


def decode_labels(stored: dict[str, Any], pages: Sequence[Page]) -> Document:
    def built(kind: Any, described: dict[str, Any] | None) -> Any:
        return described and kind(**{key: _frozen(value) for key, value in described.items()})

    def values(cells: dict[str, Any]) -> dict[str, FieldValue]:
        return {name: built(FieldValue, cell) for name, cell in cells.items()}

    return Document(
        file=stored["file"],
        pages=pages,
        label=built(Label, stored["label"]),
        entities=[built(Entity, it) for it in stored["entities"]],
        links=[built(Link, it) for it in stored["links"]],
        regions=[built(Region, it) for it in stored["regions"]],
        answers=[built(GoldAnswer, it) for it in stored["answers"]],
        fields=values(stored["fields"]),
        tables={name: [values(row) for row in rows] for name, rows in _tables(stored).items()},
        verbatim=stored["verbatim"],
        coco_ids=built(CocoIds, stored["coco_ids"]),
        selected=stored.get("selected", False),
        csv_style=built(CsvStyle, stored.get("csv_style")),
    )


def _tables(stored: dict[str, Any]) -> dict[str, Any]:
    if "tables" in stored:
        return stored["tables"]
    # Version 2 had only the line items.
    return {} if stored["items"] is None else {ITEMS: stored["items"]}


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
