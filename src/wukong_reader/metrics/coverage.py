"""How many of a data set's values are found in their documents. A model cannot learn from the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wukong_reader.metrics.value_match import has_value
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.placing import Place, place_labels
from wukong_reader.settings import Schema

MIN_PLACED = 0.7  # With a smaller share found, the cause is likely in the column and not in single documents.


@dataclass(frozen=True)
class PlacedLabel:
    """A label with a value, and its best place. A cell has a `name` like "items.amount", and a `row` from 1."""

    name: str
    label: FieldValue
    place: Place | None
    row: int | None = None
    is_chosen: bool = False

    @property
    def is_missing(self) -> bool:
        """A choice need not be printed."""
        return self.place is None and not self.is_chosen


@dataclass(frozen=True)
class PlacedLabels:
    """`shown` is the document with no other labels than its values, each with its page and box if it was found."""

    shown: Document
    labels: Sequence[PlacedLabel]


def placed_labels(document: Document, schema: Schema) -> PlacedLabels:
    """Find a document's typed labels on its pages."""
    placement = place_labels(document, schema)
    best = {name: max(places, key=lambda place: place.exact) for name, places in placement.fields.items() if places}
    labels = [
        PlacedLabel(name, part, max(places, key=lambda place: place.exact, default=None))
        for name, label in document.fields.items()
        for part, places in zip(label.parts or [label], placement.parts[name], strict=True)
    ]
    tables = {}
    for table, rows in document.tables.items():
        placed_rows = list(zip(rows, placement.tables[table], strict=True))
        for number, (row, places) in enumerate(placed_rows, 1):
            labels += [PlacedLabel(f"{table}.{name}", label, places.get(name), number) for name, label in row.items()]
        tables[table] = [_at(row, places) for row, places in placed_rows]
    shown = Document(file=document.file, pages=document.pages, fields=_at(document.fields, best), tables=tables)
    chosen = {name for name, spec in schema.slots if kind_of(spec).is_chosen}
    return PlacedLabels(shown, [replace(one, is_chosen=one.name in chosen) for one in labels if has_value(one.label)])


def coverage(documents: Sequence[PlacedLabels], schema: Schema) -> dict[str, dict[str, Any]]:
    """Count each field's and column's values that are `given`, those `placed`, and of those the `exact` matches."""
    counts = {}
    for name, spec in schema.slots:
        places = [one.place for document in documents for one in document.labels if one.name == name]
        found = [place.exact for place in places if place]
        counts[name] = {"type": spec.type, "given": len(places), "placed": len(found), "exact": sum(found)}
    return counts


def values_not_found(documents: Sequence[PlacedLabels]) -> list[dict[str, Any]]:
    return [
        {"file": document.shown.file, "field": one.name, "text": one.label.text} | ({"row": one.row} if one.row else {})
        for document in documents
        for one in document.labels
        if one.is_missing
    ]


def coverage_warnings(documents: Sequence[PlacedLabels], schema: Schema) -> list[str]:
    """Say what to do about a field that is often not found, and about labels that are not of their field's type."""
    kinds = {name: kind_of(spec) for name, spec in schema.slots}
    counts = {name: count for name, count in coverage(documents, schema).items() if not kinds[name].is_chosen}
    warnings = []
    scarce = [name for name, count in counts.items() if count["placed"] < MIN_PLACED * count["given"]]
    if len(scarce) > 1 and len(scarce) == sum(count["given"] > 0 for count in counts.values()):
        warnings.append(
            "every field is often not found. Check that each row names its own file, "
            "and that `wukong pages FILE` shows the documents' words"
        )
    else:
        warnings += [
            f"{name}: only {counts[name]['placed']} of {counts[name]['given']} values are found, and the model "
            f"can only learn what is printed. {kinds[name].advice_if_not_found(schema.locale)}"
            for name in scarce
        ]
    for name, kind in kinds.items():
        if unparsed := [
            f"{one.label.text!r} for {document.shown.file}"
            for document in documents
            for one in document.labels
            if one.name == name and not kind.is_parsed(one.label.value or "")
        ]:
            warnings.append(
                f"{name}: {len(unparsed)} value(s) are not of the type {kind.name} and count as text, such as "
                f"{unparsed[0]}. Correct them, or give the field another type with --schema"
            )
    return warnings


def _at(labels: Mapping[str, FieldValue], places: Mapping[str, Place]) -> dict[str, FieldValue]:
    return {
        name: replace(label, text=it.text, page=it.page, box=it.box, confidence=None)
        if (it := places.get(name))
        else FieldValue(label.value, label.text)
        for name, label in labels.items()
    }
