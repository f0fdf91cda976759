"""Where each token finds the words and textlines around it, for the line network."""

import numpy as np

from wukong_reader.networks.batching.builder import TokenisedPage

# A token's steps lead to its word's first token; to the words before and after; to the lines on its left, on its right,
# above and below; and to the lines before and after. Saved models depend on this order.
WORD_STEPS, LINE_STEPS = 2, 6
NOWHERE = 1 << 20  # This step leaves every row.


def neighbour_steps(page: TokenisedPage) -> np.ndarray:
    """Return the steps [T, 9] from each token to its neighbours' first tokens. A step is the same in any window."""
    lines, words = page.tokens["lines"], np.cumsum(page.starts_word) - 1
    word_starts = np.append(np.flatnonzero(page.starts_word), NOWHERE)  # Word -1 also indexes the last.
    numbers, firsts = np.unique(lines, return_index=True)
    line_starts = np.full(lines.max(initial=0) + 2, NOWHERE)  # Lines count from 1.
    line_starts[numbers] = firsts
    other_lines = np.column_stack([page.tokens["neighbours"], lines - 1, lines + 1])
    targets = np.hstack([word_starts[words[:, None] + [0, -1, 1]], line_starts[other_lines]])
    return (targets - np.arange(len(lines))[:, None]).astype(np.int32)
