"""Locating a gold answer among a page's words, from its box and text."""

from itertools import combinations_with_replacement

from rapidfuzz.fuzz import ratio

from wukong_reader.page import Answer, Page
from wukong_reader.page.geometry import iou, union
from wukong_reader.page.spacing import join_words


def answer_words(answer: Answer, page: Page) -> range | None:
    """Return the range of words that forms the answer.

    The range is empty for "no answer". The result is None if the answer is secret or not in the words. The box of an
    answer that wraps holds other words too, so the text helps to choose among the runs within it.
    """
    if answer.text is None:
        return range(0) if getattr(answer, "known", True) else None
    if answer.box is None:
        return None
    wanted, box = answer.text.casefold(), answer.box
    inside = [
        index
        for index, (x0, y0, x1, y1) in enumerate(word.box for word in page.words)
        if box[0] <= (x0 + x1) / 2 <= box[2] and box[1] <= (y0 + y1) / 2 <= box[3]
    ]

    def fit(run: range) -> float:
        members = page.words[run.start : run.stop]
        likeness = ratio(join_words(word.text for word in members).casefold(), wanted) / 100
        return likeness + iou(union(word.box for word in members), box)

    runs = (range(first, last + 1) for first, last in combinations_with_replacement(inside, 2))
    return max((run for run in runs if len(run) <= len(wanted)), key=fit, default=None)
