"""The orders in which a value may run from one textline into another.

Reading order is not enough: it puts a row's amounts, or the next column, between the lines of a wrapped description.
"""

from collections.abc import Sequence

import numpy as np

from wukong_reader.documents.words.page_layout import ABOVE, BELOW, NO_LINE, PageLayout

MAX_WRAP_GAP = 4  # in line heights


def line_runs(layout: PageLayout, texts: Sequence[str]) -> list[list[list[int]]]:
    """Return three orders, each as runs of line numbers: as read, as read without lines of figures, and in columns."""
    lines = list(range(len(texts)))
    worded = [line for line in lines if 2 * sum(map(str.isalpha, texts[line])) > max(len(texts[line]), 2)]
    return [[lines], [worded], _columns(layout)]


def _columns(layout: PageLayout) -> list[list[int]]:
    """Chain the lines that are each other's nearest below and above."""
    below, above = layout.neighbours[:, BELOW], layout.neighbours[:, ABOVE]
    heights = layout.line_boxes[:, 3] - layout.line_boxes[:, 1]
    linked = (below != NO_LINE) & (above[below] == np.arange(len(below)))
    linked &= layout.gaps[:, BELOW] < MAX_WRAP_GAP * heights
    runs = []
    for line in sorted(set(range(len(below))) - set(below[linked].tolist())):
        runs.append(run := [line])
        while linked[run[-1]]:
            run.append(int(below[run[-1]]))
    return [run for run in runs if len(run) > 1]
