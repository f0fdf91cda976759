"""A training document's labels, as the candidates that spell them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.slots import TableSlots
from wukong_reader.page import Document, Row
from wukong_reader.schema.matching import Match, Matcher
from wukong_reader.schema.placing import match_labels
from wukong_reader.settings import Schema


@dataclass(frozen=True)
class TableLabels:
    """The `rows` whose anchor was found, and for each the `spans` of its cells that were found, by slot.

    `anchors` are the members of the anchor's set that mark them. It is None if too many rows are missing to say.
    """

    rows: Sequence[Row]
    spans: Sequence[Mapping[int, int]]
    anchors: np.ndarray | None


@dataclass(frozen=True)
class Labels:
    """`fields` has the right members of each slot's set, and an empty array means "none".

    `parts` has the same for each value of a field of several.
    What is not labelled, or was not found, is left out. `found` counts the labels that were, by their slot's full name.
    """

    fields: Mapping[int, np.ndarray]
    parts: Mapping[int, Sequence[np.ndarray]]
    tables: Mapping[str, TableLabels]
    found: Counter[str]


def find_labels(candidates: Candidates, document: Document, schema: Schema) -> Labels:
    slots = candidates.slots
    matches = match_labels(Matcher(candidates.reader), document, schema)
    found = Counter(name for name, of_parts in matches.parts.items() if any(of_parts))
    fields = {}
    parts = {}
    for slot in slots.fields:
        name = slots.all[slot].name
        if name in matches.parts:
            of_parts = [_members(candidates, slot, (match.span for match in places)) for places in matches.parts[name]]
            right = np.unique(np.concatenate(of_parts))
            if len(right) or not document.fields[name].text:
                fields[slot] = right
                parts[slot] = [members for members in of_parts if len(members)]
    tables = {}
    for table in slots.tables:
        if table.name in document.tables:
            matched = matches.tables[table.name]
            tables[table.name] = _table_labels(candidates, table, document.tables[table.name], matched)
            found.update(f"{table.name}.{name}" for row in matched for name in row)
    return Labels(fields, parts, tables, found)


def _table_labels(
    candidates: Candidates, table: TableSlots, rows: Sequence[Row], matched: Sequence[Mapping[str, Match]]
) -> TableLabels:
    slot_of = {candidates.slots.all[slot].name: slot for slot in table.columns}
    found_rows = []
    found_spans = []
    for row, matches in zip(rows, matched, strict=True):
        spans = {slot_of[name]: match.span for name, match in matches.items()}
        if table.anchor in spans:
            found_rows.append(row)
            found_spans.append(spans)
    anchors = _members(candidates, table.anchor, (spans[table.anchor] for spans in found_spans))
    # Where most rows were not found, the document would teach that rows are not rows.
    return TableLabels(found_rows, found_spans, anchors if 2 * len(found_rows) >= len(rows) else None)


def _members(candidates: Candidates, slot: int, spans: Iterable[int]) -> np.ndarray:
    return np.flatnonzero(np.isin(candidates.sets[slot].spans, list(spans)))
