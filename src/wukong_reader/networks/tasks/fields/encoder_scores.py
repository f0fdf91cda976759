"""The encoder's scores for a document's words. Only the windows that hold a likely candidate are encoded."""

from collections.abc import Sequence

import numpy as np

from wukong_reader.metrics.probabilities import sigmoid, softmax
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.fields.candidates import Candidates

MAX_WINDOWS = 5  # for the fields of one document; line items may need every window
MIN_INTEREST, MIN_ROW_INTEREST = 0.02, 0.01


def word_logits(candidates: Candidates, scores: Sequence[np.ndarray], outputs: Sequence[PageOutputs]) -> np.ndarray:
    """Return [W + 1, 3 * slots], with NaN for the words that were not encoded. The last row is for "none"."""
    starts, slots = candidates.spans.page_starts, candidates.slots
    places = [(page, index) for page, read in enumerate(outputs) for index in range(len(read.rows))]
    logits = np.full((starts[-1] + 1, 3 * len(slots.all)), np.nan, np.float32)
    if not places:
        return logits
    owned = [outputs[page].tokenised.windows[index].owned for page, index in places]
    firsts = [
        starts[page] + outputs[page].tokenised.word_of[it.start] for (page, _), it in zip(places, owned, strict=True)
    ]
    interest, with_rows = np.zeros(len(places)), np.zeros(len(places), bool)
    for slot in (*slots.fields, *([] if slots.anchor is None else [slots.anchor])):
        spans = candidates.pools[slot].spans
        window = (np.searchsorted(firsts, candidates.first_word[spans], "right") - 1).clip(0)
        if slot == slots.anchor:
            with_rows[window[sigmoid(scores[slot]) > MIN_ROW_INTEREST]] = True
        elif len(spans):
            interest += np.bincount(window, softmax(scores[slot]), len(places))
    ranked = np.argsort(-interest, kind="stable")[:MAX_WINDOWS]
    chosen = sorted(
        {*ranked[interest[ranked] > MIN_INTEREST].tolist(), int(ranked[0]), *np.flatnonzero(with_rows).tolist()}
    )

    nones = []
    for page, index in (places[it] for it in chosen):
        tokenised, row = outputs[page].tokenised, outputs[page].rows[index]["span_logits"]
        window = tokenised.windows[index]
        tokens = np.array(window.seen)[tokenised.starts_word[window.seen.start : window.seen.stop]]
        words = starts[page] + tokenised.word_of[tokens]
        # A word that two windows see takes its scores from the one that owns it.
        taken = np.isnan(logits[words, 0]) | ((tokens >= window.owned.start) & (tokens < window.owned.stop))
        logits[words[taken]] = row[window.first + tokens[taken] - window.seen.start]
        nones.append(row[0])
    logits[-1] = np.min(nones, 0)
    return logits
