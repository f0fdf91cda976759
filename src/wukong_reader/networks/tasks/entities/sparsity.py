"""Weighting the loss where few words have a label, since a tagger then does well by labelling none."""

import logging
from collections.abc import Sequence

from wukong_reader.page import Document

log = logging.getLogger(__name__)

SPARSE_SHARE = 0.1  # Data with this share of labelled words, or more, is not weighted.
WEIGHTED_SHARE = 0.2  # In sparse data, the labelled words get this share of the loss.
MAX_WEIGHT = 100.0


def labelled_word_weight(documents: Sequence[Document]) -> float:
    """Return the weight of a word that has a label, where any other word has 1."""
    words = sum(len(page.words) for document in documents for page in document.pages)
    labelled = sum(len(entity.words) for document in documents for entity in document.entities)
    if not 0 < labelled < SPARSE_SHARE * words:
        return 1.0
    weight = min(round(WEIGHTED_SHARE / (1 - WEIGHTED_SHARE) * (words - labelled) / labelled, 1), MAX_WEIGHT)
    log.info(
        "only %.1f%% of the words have a label, so each counts %g times (entities.weight)",
        100 * labelled / words,
        weight,
    )
    return weight
