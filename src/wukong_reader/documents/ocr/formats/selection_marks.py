"""Putting the check boxes that a service reports apart from its text among a page's words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from wukong_reader.documents.ocr.formats.raw_page import Outline, Span
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box, area, overlap

TICKED, UNTICKED = "☑", "☐"
# What a service reads when it takes the mark for text as well. Any other word inside a mark was circled, and stays.
_MARK_AS_TEXT = {*"xX✓✔✗✘☐☑☒□■", "[x]", "[X]", "[]", ":selected:", ":unselected:"}
# A mark joins the line of a word that is at most this many of its heights away.
_MAX_GAP = 2


def selection_mark(state: str, outline: Outline) -> Span:
    return Span(TICKED if state.lower() == "selected" else UNTICKED, outline)


def with_marks(words: Sequence[Word], marks: Sequence[Word]) -> list[Word]:
    """Return an upright page's words with each mark at its place in the reading order, and the lines renumbered."""
    merged = [word for word in words if not _repeats_a_mark(word, marks)]
    for number, mark in enumerate(marks, 1):
        index, line = _place(mark.box, merged)
        merged.insert(index, replace(mark, line=-number if line is None else line))
    lines = groupby(merged, key=lambda word: word.line)
    return [replace(word, line=line) for line, (_, members) in enumerate(lines) for word in members]


def _repeats_a_mark(word: Word, marks: Sequence[Word]) -> bool:
    return word.text in _MARK_AS_TEXT and any(overlap(word.box, mark.box) > area(word.box) / 2 for mark in marks)


def _place(mark: Box, words: Sequence[Word]) -> tuple[int, int | None]:
    """Return the mark's index among the words, and the line that it joins, if any."""
    middle = (mark[1] + mark[3]) / 2
    gaps = {
        index: max(word.box[0] - mark[2], mark[0] - word.box[2])
        for index, word in enumerate(words)
        if word.box[1] <= middle <= word.box[3]
    }
    if not gaps:
        return next((index for index, word in enumerate(words) if word.box[1] > middle), len(words)), None
    index = min(gaps, key=gaps.__getitem__)
    x0, y0, x1, y1 = words[index].box
    joins = gaps[index] <= _MAX_GAP * max(y1 - y0, mark[3] - mark[1])
    return index + (mark[0] + mark[2] > x0 + x1), words[index].line if joins else None
