"""Which members of a training document's short lists are right."""

from collections.abc import Sequence

import numpy as np

from wukong_reader.metrics.value_match import is_right
from wukong_reader.networks.tasks.fields.linear import Example
from wukong_reader.networks.tasks.fields.shortlist import Shortlist
from wukong_reader.networks.tasks.fields.shortlists import Shortlists
from wukong_reader.page import Document, FieldValue

LONG_TEXT = 20  # characters; a longer text that OCR has misread a little is still the one to choose
Labelled = list[tuple[Shortlist, np.ndarray]]


def labelled_fields(document: Document, example: Example, lists: Shortlists) -> Labelled:
    labelled = []
    for listed in lists.fields:
        if label := document.fields.get(lists.slots.all[listed.slot].name):
            placed = lists.candidates.pools[listed.slot].spans[example.fields.get(listed.slot, [])]
            labelled.append((listed, _right(lists, listed, label, placed if len(label.text or "") > LONG_TEXT else ())))
    return labelled


def labelled_anchors(example: Example, lists: Shortlists) -> Labelled:
    if example.anchors is None:
        return []
    rows = _rows_at(example, [listed.members[0] for listed in lists.anchors])
    return [(listed, np.array([row is not None])) for listed, row in zip(lists.anchors, rows, strict=True)]


def labelled_cells(example: Example, lists: Shortlists, anchors: tuple[int, ...]) -> Labelled:
    """The lists are made around the predicted `anchors`, as they will be in use."""
    labelled = []
    for slot in lists.slots.cells:
        for listed, row in zip(lists.cells(slot, anchors), _rows_at(example, anchors), strict=True):
            if row is not None and (label := example.row_labels[row].get(lists.slots.all[slot].name)):
                placed = [example.rows[row][slot].span] if slot in example.rows[row] else []
                labelled.append((listed, _right(lists, listed, label, placed)))
    return labelled


def _right(lists: Shortlists, listed: Shortlist, label: FieldValue, placed: Sequence[int] | np.ndarray) -> np.ndarray:
    """A text is also right if it is that of a span where the label was `placed`."""
    pool = lists.candidates.pools[listed.slot]
    kind = lists.slots.all[listed.slot].kind
    right = np.array([is_right(label, lists.scored.value(listed.slot, it), kind, False) for it in listed.members])
    if kind.is_free_text:
        right[:-1] |= np.isin(pool.key[listed.members[:-1]], pool.key[np.isin(pool.spans, placed)])
    return right


def _rows_at(example: Example, members: Sequence[int]) -> list[int | None]:
    """Return which of the document's found rows has its anchor at each member's place."""
    spans, slot = example.candidates.spans, example.candidates.slots.anchor
    assert slot is not None
    row_of = {word: row for row, cells in enumerate(example.rows) for word in spans.words_of(cells[slot].span).tolist()}
    places = (spans.words_of(example.candidates.pools[slot].spans[it]).tolist() for it in members)
    return [next((row_of[word] for word in words if word in row_of), None) for words in places]
