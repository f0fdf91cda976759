"""Choosing the few windows of a long document that are worth reading for a question, by the words that they share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wukong_reader.networks.batching.builder import TokenisedPage
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.qa.question_marks import stems, subject_stems
from wukong_reader.page import Page

MAX_WINDOWS = 4


class ReadWindow(NamedTuple):
    """A window of the document's page at `page_index`, with its start and end logits [L, 2]."""

    page_index: int
    tokenised: TokenisedPage
    window: Window
    logits: np.ndarray


def skim(pages: Sequence[Page], outputs: Sequence[PageOutputs], question: str, number: int) -> list[ReadWindow]:
    """Run the best windows for the document's question of that `number`. No other page is even tokenised for it."""
    wanted = sorted(subject_stems(question))
    readable = [index for index, read in enumerate(outputs) if read.asked]
    found = {index: _occurrences(pages[index], wanted) for index in readable}
    windows, counts = [], []
    for index in (readable[it] for it in best_passages([found[it].sum(0) for it in readable])):
        asked = outputs[index].asked[number]
        for row, window in enumerate(asked.tokenised.windows):
            first, last = asked.tokenised.word_of[[window.seen[0], window.seen[-1]]]
            windows.append((index, asked, row))
            counts.append(found[index][first : last + 1].sum(0))
    return [
        ReadWindow(index, asked.tokenised, asked.tokenised.windows[row], asked.rows[row]["end_logits"])
        for index, asked, row in (windows[it] for it in best_passages(counts))
    ]


def best_passages(counts: Sequence[np.ndarray]) -> list[int]:
    """Rank passages by BM25, from how often each has each of the question's words. Returns the best ones, in order.

    The first is always kept, as a document states its main facts there, often under other words or under none.
    """
    if len(counts) <= MAX_WINDOWS:
        return list(range(len(counts)))
    table = np.array(counts, float)  # [passages, words]
    rarity = np.log((len(table) + 1) / ((table > 0).sum(0) + 0.5))
    scores = (table / (table + 0.5)) @ rarity
    scores[0] = np.inf
    return sorted(np.argsort(-scores, kind="stable")[:MAX_WINDOWS].tolist())


def _occurrences(page: Page, wanted: Sequence[str]) -> np.ndarray:
    """Return which of the page's words hold each stem, [W, stems]."""
    held = [stems(word.text) for word in page.words]
    return np.array([[stem in word for stem in wanted] for word in held], bool).reshape(len(held), len(wanted))
