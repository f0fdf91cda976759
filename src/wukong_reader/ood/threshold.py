"""The score that every page of a file must reach."""

import math

import numpy as np

from wukong_reader.ood.conformal import conformal_threshold

_TAIL_SHARE, _MIN_TAIL = 0.1, 10


def pages_needed(keep: float) -> int:
    return math.ceil(round(keep / (1 - keep), 9))


def file_threshold(held_out: np.ndarray, keep: float, scores: np.ndarray) -> float:
    """Return the threshold for a file whose pages have these scores, by Simes' test.

    k of its n pages are unfamiliar if they all miss the threshold for n / k pages. So a long file is caught by many
    doubtful pages too, though none of them would be enough alone.
    """
    lowest = np.sort(scores[scores < page_threshold(held_out, keep, 1)])
    for count in range(len(lowest), 1, -1):
        threshold = page_threshold(held_out, keep, len(scores) / count)
        if lowest[count - 1] < threshold:
            return threshold
    return page_threshold(held_out, keep, max(len(scores), 1))


def page_threshold(held_out: np.ndarray, keep: float, pages: float) -> float:
    """Return the threshold that accepts the share `keep` of familiar files with this many pages.

    Each page gets an equal part of the share that may be lost, which is Bonferroni's correction.
    n held-out scores say nothing of probabilities below 1 / (n + 1). Past that, their lowest are taken to fall off
    exponentially, or no long file could ever go to review.
    """
    lost = (1 - keep) / pages
    page_keep = round(1 - lost, 12)
    if len(held_out) >= pages_needed(page_keep):
        return conformal_threshold(held_out, page_keep)
    tail = np.sort(held_out)[: 1 + max(_MIN_TAIL, int(_TAIL_SHARE * len(held_out)))]
    fall = (tail[-1] - tail).sum() / max(len(tail) - 1, 1)
    return float(tail[0] + fall * math.log((len(held_out) + 1) * lost))
