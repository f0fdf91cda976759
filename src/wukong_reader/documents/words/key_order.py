"""Ordering textlines so that a value follows its key, which is all that a text model can see of a form's layout."""

from collections.abc import Sequence

from wukong_reader.documents.words.page_layout import BELOW, LEFT, NO_LINE, RIGHT, PageLayout
from wukong_reader.page import Word

MAX_WORDS = 5  # of a key, and of a value that only its digits mark as one
MAX_GAP = 2.5  # from a key down to its value, in the key's heights


def pair_lines(layout: PageLayout, words: Sequence[Word]) -> list[tuple[int, int]]:
    """Return each word's index and its new line number, in the new order. Only values move."""
    members = layout.line_words()
    value_of = _values(layout, [" ".join(words[word].text for word in line) for line in members])
    moved = set(value_of.values())
    order = [it for line in range(len(members)) if line not in moved for it in (line, value_of.get(line, NO_LINE))]
    return [(word, new) for new, line in enumerate(it for it in order if it != NO_LINE) for word in members[line]]


def _values(layout: PageLayout, texts: Sequence[str]) -> dict[int, int]:
    """Map each key's line to its value's: the one to its right, or else the one under it. No line is in two pairs."""
    heights = layout.line_boxes[:, 3] - layout.line_boxes[:, 1]
    value_of: dict[int, int] = {}
    paired: set[int] = set()
    for side in (RIGHT, BELOW):
        for key, value in enumerate(layout.neighbours[:, side].tolist()):
            if value == NO_LINE or {key, value} & paired or not _is_pair(texts[key], texts[value]):
                continue
            if (
                layout.neighbours[value, LEFT] == key
                if side == RIGHT
                else layout.gaps[key, side] < MAX_GAP * heights[key]
            ):
                value_of[key] = value
                paired |= {key, value}
    return value_of


def _is_pair(key: str, value: str) -> bool:
    is_key = len(key.split()) <= MAX_WORDS and sum(map(str.isalpha, key)) >= 2 and sum(map(str.isdigit, key)) <= 1
    if not is_key or ": " in key or ": " in f"{value} ":
        return False
    return sum(map(str.isdigit, value)) >= 2 and len(value.split()) <= MAX_WORDS
