"""Noticing that a file holds more than one document, whose values must not be mixed.

The pages of one document agree on its fields, or leave them out. A page starts another document if it has likely values
of its own for several fields, which the pages before it do not print, and lacks theirs.
"""

import numpy as np

from wukong_reader.extraction.evidence import Scores
from wukong_reader.results import Reason

SEVERAL_DOCUMENTS = "several_documents"
# "None" scores 0. A value on a later page loses a little for not being where the training documents had it.
MIN_LOGIT = -2.0
MIN_FIELDS = 2  # One may differ within a document, as a total does that is carried forward.


def several_documents(linear: Scores) -> list[Reason]:
    """Return a reason for the first page that starts another document, if there is one."""
    spans = linear.candidates.spans
    slots = linear.candidates.slots
    # A document may print several of these on different pages.
    fields = [slot for slot in slots.fields if not (slots.all[slot].spec.several or slots.all[slot].kind.is_chosen)]
    if len(spans.layouts) < 2 or not fields:
        return []
    conflicts = np.sum([_conflicts(linear, slot) for slot in fields], 0)
    starts = np.flatnonzero(conflicts >= (MIN_FIELDS if len(fields) > MIN_FIELDS else 1))
    return [starts_another(linear.candidates.document.pages[page].number) for page in starts[:1]]


def starts_another(page: int) -> Reason:
    return Reason(SEVERAL_DOCUMENTS, page, "another document seems to start here; split the file, and read its parts")


def _conflicts(linear: Scores, slot: int) -> np.ndarray:
    """Say of each page whether its best value for a field contradicts the best of the pages before it."""
    found = linear.candidates.sets[slot]
    logits = linear.logits[slot]
    bounds = np.searchsorted(found.spans, linear.candidates.spans.span_starts)
    conflicts = np.zeros(len(bounds) - 1, bool)
    leader = None
    for page in np.flatnonzero(np.diff(bounds)).tolist():
        start = bounds[page]
        end = bounds[page + 1]
        best = start + logits[start:end].argmax()
        if logits[best] <= MIN_LOGIT:
            continue
        if leader is not None and found.key[leader] not in found.key[start:end]:
            conflicts[page] = found.key[best] not in found.key[:start]
        if leader is None or logits[best] > logits[leader]:
            leader = best
    return conflicts
