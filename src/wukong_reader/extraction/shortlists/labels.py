"""Which options of a training document's short lists are right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.labels import Labels, TableLabels
from wukong_reader.extraction.shortlists.shortlist import Shortlist
from wukong_reader.extraction.slots import TableSlots
from wukong_reader.metrics.value_match import is_right
from wukong_reader.page import Document, FieldValue

LONG_TEXT = 20  # characters; a longer text that OCR has misread a little is still the one to choose


class Labelled(NamedTuple):
    shortlist: Shortlist
    is_right: np.ndarray


def labelled_fields(
    candidates: Candidates, document: Document, labels: Labels, lists: Sequence[Shortlist]
) -> list[Labelled]:
    labelled = []
    for shortlist in lists:
        if label := document.fields.get(candidates.slots.all[shortlist.slot].name):
            if label.parts:
                labelled.append(Labelled(shortlist, _among_parts(candidates, shortlist, label.parts)))
                continue
            placed = []
            # A name that is listed must come in that spelling, so no text that is nearly right will do.
            is_listed = any(option.value.value == label.value for option in shortlist.options)
            if len(label.text or "") > LONG_TEXT and shortlist.slot in labels.fields and not is_listed:
                placed = candidates.sets[shortlist.slot].spans[labels.fields[shortlist.slot]].tolist()
            labelled.append(Labelled(shortlist, _right(candidates, shortlist, label, placed)))
    return labelled


def labelled_anchors(
    candidates: Candidates, table: TableSlots, labels: TableLabels | None, lists: Sequence[Shortlist]
) -> list[Labelled]:
    if labels is None or labels.anchors is None:
        return []
    rows = _rows_at(candidates, table, labels, [shortlist.options[0].member for shortlist in lists])
    return [Labelled(shortlist, np.array([row is not None])) for shortlist, row in zip(lists, rows, strict=True)]


def labelled_cells(
    candidates: Candidates,
    table: TableSlots,
    labels: TableLabels | None,
    anchors: Sequence[int],
    lists: Sequence[Sequence[Shortlist]],
) -> list[Labelled]:
    """The `lists` are made around the predicted `anchors`, as they will be in use."""
    if labels is None:
        return []
    labelled = []
    for of_row, row in zip(lists, _rows_at(candidates, table, labels, anchors), strict=True):
        if row is None:
            continue
        for shortlist in of_row:
            if label := labels.rows[row].get(candidates.slots.all[shortlist.slot].name):
                placed = [labels.spans[row][shortlist.slot]] if shortlist.slot in labels.spans[row] else []
                labelled.append(Labelled(shortlist, _right(candidates, shortlist, label, placed)))
    return labelled


def _among_parts(candidates: Candidates, shortlist: Shortlist, parts: Sequence[FieldValue]) -> np.ndarray:
    """ "None" is right if the list has none of a label's several values."""
    right = np.any([_right(candidates, shortlist, part, ()) for part in parts], 0)
    right[-1] = not right.any()
    return right


def _right(candidates: Candidates, shortlist: Shortlist, label: FieldValue, placed: Sequence[int]) -> np.ndarray:
    """Free text is also right if it is that of a span where the label was `placed`."""
    found = candidates.sets[shortlist.slot]
    kind = candidates.slots.all[shortlist.slot].kind
    right = np.array([is_right(label, option.value, kind, False) for option in shortlist.options])
    if kind.is_free_text and placed:
        keys = set(found.key[np.isin(found.spans, placed)].tolist())
        members = [option.member for option in shortlist.options[:-1]]
        right[:-1] |= np.array([member >= 0 and found.key[member] in keys for member in members], bool)
    return right


def _rows_at(
    candidates: Candidates, table: TableSlots, labels: TableLabels, members: Sequence[int]
) -> list[int | None]:
    """Return which of the document's found rows has its anchor at each member's place."""
    row_of: dict[int, int] = {}
    for row, spans in enumerate(labels.spans):
        row_of |= dict.fromkeys(candidates.spans.words_of(spans[table.anchor]).tolist(), row)
    rows = []
    for member in members:
        words = candidates.spans.words_of(candidates.sets[table.anchor].spans[member]).tolist()
        rows.append(next((row_of[word] for word in words if word in row_of), None))
    return rows
