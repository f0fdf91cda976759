"""The labels of one field, or of one column of the line items, over all documents."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.conventions import COMMON_LOCALES, CONVENTIONS, MAX_SAMPLE, Kind, PrintedValues, readings
from wukong_reader.schema.parsing import PLAIN_DECIMAL, comparable, parse_value

# People and databases write these where a document has no date or amount.
PLACEHOLDERS = frozenset({"-", "--", "–", "—", "n/a", "#n/a", "n.a.", "na", "null", "none", "nan", "nat"})

_CANONICAL = {"date": re.compile(r"\d{4}-\d\d-\d\d"), "amount": PLAIN_DECIMAL}
# Spreadsheets and databases export a date with a time of day.
_TIME = re.compile(r"(?:T|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M|Z|UTC|[+-]\d\d:?\d\d)?$", re.IGNORECASE)
_DAY_COUNT = re.compile("[2-5][0-9]{4}")
_DAY_ZERO = date(1899, 12, 30)
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[eE][+-][0-9]{1,2}")
_POINT_ZERO = re.compile(r"[0-9]{4,}\.0")


def name_key(name: str) -> str:
    """Return a key that is the same for "Unit Price" and "unit_price"."""
    return "_".join(name.casefold().split())


def is_certain(label: FieldValue, kind: Kind) -> bool:
    """Return whether the label has a value of this kind already, so that no convention bears on it."""
    return label.value is not None and bool(_CANONICAL[kind].fullmatch(label.value))


def keyed_text(label: FieldValue, kind: Kind) -> str:
    """Return the label's text, without what a spreadsheet or a database did to it."""
    text = (label.value or label.text or "").strip()
    if kind == "date":
        return str(_DAY_ZERO + timedelta(int(text))) if is_day_count(label) else _TIME.sub("", text)
    return f"{Decimal(text):f}" if _EXPONENT.fullmatch(text) else without_point_zero(text)


def is_day_count(label: FieldValue) -> bool:
    """Return whether the label may be an Excel date that lost its format, as 43864 is 3 February 2020."""
    return bool(_DAY_COUNT.fullmatch(label.value or label.text or ""))


def without_point_zero(text: str) -> str:
    """pandas writes the identifier 950658 as 950658.0 if its column has an empty cell."""
    return text.removesuffix(".0") if _POINT_ZERO.fullmatch(text) else text


def locale_for(text: str, kind: Kind, locale: str) -> str:
    """Return `locale`, or another that knows the text's words. A table need not be in its documents' language."""
    return next((other for other in (locale, *COMMON_LOCALES) if parse_value(text, kind, other)), locale)


def label_readings(label: FieldValue, kind: Kind, locale: str) -> Mapping[str, str]:
    text = keyed_text(label, kind)
    if is_certain(label, kind):
        return dict.fromkeys(CONVENTIONS[kind], comparable(text, kind))
    return readings(text, kind, locale_for(text, kind, locale))


@dataclass
class LabelColumn:
    """`labels` holds those that are not empty, each with what its document prints."""

    name: str
    labels: list[tuple[FieldValue, PrintedValues]] = field(default_factory=list)

    def votes(self, kind: Kind, locale: str) -> Counter[str]:
        """Count the labels that obey each convention."""
        return Counter(convention for label, _ in self.labels for convention in label_readings(label, kind, locale))

    def found(self, kind: Kind, locale: str) -> Counter[str]:
        """Count the labels that each convention finds on their pages, if those are printed as `locale` says."""
        return Counter(
            convention
            for label, printed in self.sample()
            for convention, value in label_readings(label, kind, locale).items()
            if value in printed.values(kind, locale)
        )

    def sample(self) -> list[tuple[FieldValue, PrintedValues]]:
        """Return the labels of at most `MAX_SAMPLE` documents, from all parts of the set."""
        documents = list(dict.fromkeys(printed for _, printed in self.labels))
        chosen = set(documents[:: len(documents) // (MAX_SAMPLE + 1) + 1])
        return [(label, printed) for label, printed in self.labels if printed in chosen]


def label_columns(documents: Sequence[Document]) -> tuple[dict[str, LabelColumn], dict[str, LabelColumn]]:
    """Return the columns of the fields and those of the line items, each by its `name_key`."""
    fields: dict[str, LabelColumn] = {}
    cells: dict[str, LabelColumn] = {}
    for document in documents:
        printed = PrintedValues(document)
        for columns, rows in ((fields, [document.fields]), (cells, document.items or ())):
            for name, label in (pair for row in rows for pair in row.items()):
                column = columns.setdefault(name_key(name), LabelColumn(name))
                if (text := (label.value or label.text or "").strip()) and text.casefold() not in PLACEHOLDERS:
                    column.labels.append((label, printed))
    return fields, cells
