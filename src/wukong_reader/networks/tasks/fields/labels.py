"""Turning labelled documents into what the models learn from: the slots, and each label's candidates."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wukong_reader.datasets.label_checks import MIN_EXAMPLES, label_counts
from wukong_reader.errors import SettingsError
from wukong_reader.metrics.coverage import MIN_PLACED
from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.linear import Example
from wukong_reader.networks.tasks.fields.rows import nearby_cells
from wukong_reader.networks.tasks.fields.slots import Slot, Slots
from wukong_reader.page import Document, LabelKind
from wukong_reader.results import ITEMS
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.matching import Match, Matcher
from wukong_reader.schema.placing import Placement, match_labels
from wukong_reader.schema.spans import MAX_LINES, MAX_WORDS
from wukong_reader.settings import Schema

log = logging.getLogger(__name__)

USUAL = 98  # This percentile of the labels' sizes sets a slot's limits, so that a stray label does not.


def report_placed(documents: Sequence[Document], placements: Sequence[Placement]) -> None:
    """Say how many labels were found in their documents, since the model can learn from no others."""
    given = label_counts(documents, LabelKind.VALUES)
    placed = Counter(name for it in placements for name, places in it.fields.items() if places)
    placed.update(f"{ITEMS}.{name}" for it in placements for row in it.tables.get(ITEMS, ()) for name in row)
    log.info("values found: %s", ", ".join(f"{name} {placed[name]} of {count}" for name, count in given.items()))
    advice = "`wukong check-data` shows which. The table must hold what is printed, in the row of the right file"
    if not placed:
        raise SettingsError(f"--data: none of its {given.total()} values is printed in its document. {advice}")
    for name, count in given.items():
        if placed[name] < MIN_PLACED * count:
            log.warning(
                "%s: %d of its %d values were not found in their documents. %s",
                name,
                count - placed[name],
                count,
                advice,
            )


def measure_slots(documents: Sequence[Document], placements: Sequence[Placement], schema: Schema) -> Slots:
    """Give each slot room for values half as long again as its labels, and choose the anchor column."""
    sizes: list[list[tuple[int, int]]] = [[] for _ in (*schema.fields, *schema.columns)]
    for document, placement in zip(documents, placements, strict=True):
        places = [placement.fields.get(field.name, [])[:1] for field in schema.fields]
        places += [[row[it.name] for row in placement.tables[ITEMS] if it.name in row] for it in schema.columns]
        for of_slot, found in zip(sizes, places, strict=True):
            lines = ({document.pages[it.page - 1].words[word].line for word in it.words} for it in found)
            of_slot += [(len(place.words), len(own)) for place, own in zip(found, lines, strict=True)]
    slots = []
    for spec, of_slot in zip((*schema.fields, *schema.columns), sizes, strict=True):
        words, lines = np.percentile(of_slot or [(1, 1)], USUAL, axis=0, method="higher").tolist()
        slots.append(
            Slot(spec.name, kind_named(spec.type), min(words * 3 // 2 + 5, MAX_WORDS), min(lines + 1, MAX_LINES))
        )
    filled = Counter({index: len(sizes[index]) for index in range(len(schema.fields), len(slots))})
    # A number marks a row better than a text that may wrap, so it wins unless it is often missing.
    anchor = max(filled, key=lambda it: (filled[it] * (0.8 if slots[it].kind.is_free_text else 1), it), default=None)
    labels = [[it.fields.get(field.name) for it in documents] for field in schema.fields]
    labels += [[row.get(column.name) for it in documents for row in it.items or ()] for column in schema.columns]
    empty = [sum(label is not None and not label.text for label in of_slot) for of_slot in labels]
    if anchor is not None:
        empty[anchor] = sum(it.items is not None and not it.items for it in documents)
    slots = [replace(slot, optional=count >= MIN_EXAMPLES) for slot, count in zip(slots, empty, strict=True)]
    return Slots(slots, len(schema.fields), anchor, schema.locale or "en_US")


def make_example(document: Document, schema: Schema, slots: Slots) -> Example:
    candidates = Candidates(document.pages, slots)
    found = match_labels(Matcher(candidates.spans, slots.locale), document, schema)

    def in_pool(slot: int, matches: Sequence[Match]) -> np.ndarray:
        return np.flatnonzero(np.isin(candidates.pools[slot].spans, [it.span for it in matches]))

    fields = {}
    for slot in slots.fields:
        name = slots.all[slot].name
        if name in found.fields and (len(right := in_pool(slot, found.fields[name])) or not document.fields[name].text):
            fields[slot] = right
    if slots.anchor is None or document.items is None:
        return Example(candidates, fields, None, {}, [], [])
    key = slots.all[slots.anchor].name
    rows = [(labels, row) for labels, row in zip(document.items, found.tables[ITEMS], strict=True) if key in row]
    cells: dict[int, list] = {slot: [] for slot in slots.cells}
    for slot, of_slot in cells.items():
        name = slots.all[slot].name
        nearby = nearby_cells(candidates, slot, np.array([row[key].span for _, row in rows], int))
        for near, (labels, row) in zip(nearby, rows, strict=True):
            right = np.flatnonzero(
                candidates.pools[slot].spans[near.members] == (row[name].span if name in row else -1)
            )
            if len(right) or (name in labels and not labels[name].text):
                of_slot.append((near, right))
    # Where most rows were not found, the document would teach that rows are not rows.
    anchors = (
        in_pool(slots.anchor, [row[key] for _, row in rows]) if 2 * len(rows) >= len(found.tables[ITEMS]) else None
    )
    columns = {slots.all[slot].name: slot for slot in (*slots.cells, slots.anchor)}
    return Example(
        candidates,
        fields,
        anchors,
        cells,
        [{columns[name]: it for name, it in row.items()} for _, row in rows],
        [labels for labels, _ in rows],
    )
