"""The encoder's scores for a document's words. Only the windows that hold a likely candidate are encoded."""

from collections.abc import Sequence

import numpy as np

from wukong_reader.extraction.evidence.encoder import Interest
from wukong_reader.networks.tasks.base import PageOutputs

MAX_WINDOWS = 5  # for the fields of one document; tables may need every window
MIN_INTEREST = 0.02


def word_logits(outputs: Sequence[PageOutputs], slots: int, interest: Interest) -> np.ndarray:
    """Return [W + 1, 3 * slots], with NaN for the words that were not encoded. The last row is for "none"."""
    logits = np.full((len(interest.fields) + 1, 3 * slots), np.nan, np.float32)
    places = [(page, index) for page, read in enumerate(outputs) for index in range(len(read.rows))]
    if not places:
        return logits
    starts = interest.page_starts
    first_words = []
    for page, index in places:
        tokenised = outputs[page].tokenised
        first_words.append(starts[page] + tokenised.word_of[tokenised.windows[index].owned.start])
    nones = []
    for chosen in _chosen_windows(first_words, interest):
        page, index = places[chosen]
        tokenised = outputs[page].tokenised
        row = outputs[page].rows[index]["span_logits"]
        window = tokenised.windows[index]
        tokens = np.array(window.seen)[tokenised.starts_word[window.seen.start : window.seen.stop]]
        words = starts[page] + tokenised.word_of[tokens]
        # A word that two windows see takes its scores from the one that owns it.
        taken = np.isnan(logits[words, 0]) | ((tokens >= window.owned.start) & (tokens < window.owned.stop))
        logits[words[taken]] = row[window.first + tokens[taken] - window.seen.start]
        nones.append(row[0])
    logits[-1] = np.min(nones, 0)
    return logits


def _chosen_windows(first_words: Sequence[int], interest: Interest) -> list[int]:
    window_of = (np.searchsorted(first_words, np.arange(len(interest.fields)), "right") - 1).clip(0)
    of_fields = np.bincount(window_of, interest.fields, len(first_words))
    ranked = np.argsort(-of_fields, kind="stable")[:MAX_WINDOWS]
    likely = ranked[of_fields[ranked] > MIN_INTEREST]
    return sorted({int(ranked[0]), *likely.tolist(), *window_of[interest.rows].tolist()})
