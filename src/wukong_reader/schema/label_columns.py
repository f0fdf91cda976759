"""The labels of one field, or of one column of a table, over all documents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from wukong_reader.page import Document, FieldValue, Row
from wukong_reader.schema.conventions import MAX_SAMPLE, Notation, PrintedValues

# People and databases write these where a document has no date or amount.
PLACEHOLDERS = frozenset({"-", "--", "–", "—", "n/a", "#n/a", "n.a.", "na", "null", "none", "nan", "nat"})
MIN_READABLE = 0.6  # The share of labels that must parse is low, since labels that were copied from OCR are noisy.

_POINT_ZERO = re.compile(r"[0-9]{4,}\.0")


def name_key(name: str) -> str:
    """Return a key that is the same for "Unit Price" and "unit_price"."""
    return "_".join(name.casefold().split())


def without_point_zero(text: str) -> str:
    """pandas writes the identifier 950658 as 950658.0 if its column has an empty cell."""
    return text.removesuffix(".0") if _POINT_ZERO.fullmatch(text) else text


@dataclass
class LabelColumn:
    """`labels` holds those that are not empty, each with what its document prints."""

    name: str
    labels: list[tuple[FieldValue, PrintedValues]] = field(default_factory=list)

    def readable_labels(self, notation: Notation, locale: str) -> list[FieldValue]:
        """Return the labels that are written in a notation, or none if too few are for the column to be."""
        readable = [label for label, _ in self.labels if notation.label_readings(label, locale)]
        return readable if len(readable) >= MIN_READABLE * len(self.labels) else []

    def votes(self, notation: Notation, locale: str) -> Counter[str]:
        """Count the labels that obey each convention."""
        return Counter(convention for label, _ in self.labels for convention in notation.label_readings(label, locale))

    def found(self, notation: Notation, locale: str) -> Counter[str]:
        """Count the labels that each convention finds on their pages, if those are printed as `locale` says."""
        return Counter(
            convention
            for label, printed in self.sample()
            for convention, value in notation.label_readings(label, locale).items()
            if value in printed.values(notation, locale)
        )

    def sample(self) -> list[tuple[FieldValue, PrintedValues]]:
        """Return the labels of at most `MAX_SAMPLE` documents, which are the same in whatever order they came."""
        documents = sorted(dict.fromkeys(printed for _, printed in self.labels), key=lambda printed: printed.text)
        chosen = set(documents[:: len(documents) // (MAX_SAMPLE + 1) + 1])
        return [(label, printed) for label, printed in self.labels if printed in chosen]


@dataclass
class LabelTable:
    """The columns of a table, or those of the fields, each under its `name_key`."""

    name: str = ""
    columns: dict[str, LabelColumn] = field(default_factory=dict)

    def add(self, row: Row, printed: PrintedValues) -> None:
        for name, label in row.items():
            column = self.columns.setdefault(name_key(name), LabelColumn(name))
            text = (label.value or label.text or "").strip()
            if text and text.casefold() not in PLACEHOLDERS:
                column.labels.append((label, printed))

    def column(self, name: str) -> LabelColumn:
        """Return the column with this name however it is spelled, or else an empty one."""
        return self.columns.get(name_key(name), LabelColumn(name))


def label_tables(documents: Sequence[Document]) -> tuple[LabelTable, dict[str, LabelTable]]:
    """Return the labels of the fields, and those of each table under its `name_key`."""
    fields = LabelTable()
    tables: dict[str, LabelTable] = {}
    for document in documents:
        printed = PrintedValues(document)
        fields.add(document.fields, printed)
        for name, rows in document.tables.items():
            table = tables.setdefault(name_key(name), LabelTable(name))
            for row in rows:
                table.add(row, printed)
    return fields, tables
