"""Locating fields that are known only as text among a page's words, so that they can be training targets."""

import re
from collections.abc import Iterator, Mapping

from rapidfuzz.distance import Indel

from wukong_reader.page import Entity, Page

MIN_SIMILARITY = 0.8
NUMBER = re.compile(r"\d+(?:[.,/-]\w+)*")
# Amounts repeat on a receipt. The words of a row tell the total from the cash paid or a line item.
ROW_HINTS = (
    (re.compile(r"TOTAL|AMOUNT|AMT|DUE|NETT?\b|PAYABLE"), 2),
    (re.compile(r"ROUND|GRAND|INCL|FINAL|NETT?\b|DUE|PAYABLE"), 1),
    (re.compile(r"SUB|EXCL|QTY|CASH|CHANGE|PAID|TENDER|SUMMARY"), -2),
)


def align_fields(page: Page, fields: Mapping[str, str]) -> list[Entity]:
    """Return an entity for each field that the page holds, exactly or nearly. Longer fields take their words first."""
    spans: dict[str, range] = {}
    for name, value in sorted(fields.items(), key=lambda field: -len(field[1])):
        taken = {index for span in spans.values() for index in span}
        matches = [(score, span) for score, span in _matches(page, value) if taken.isdisjoint(span)]
        if name == "total":
            matches = [(_total_hint(page, span[0]) + score, span) for score, span in matches]
        if matches:
            spans[name] = max(matches, key=lambda match: match[0])[1]
    ordered = sorted(spans.items(), key=lambda field: field[1][0])
    return [Entity.from_words(number, name, page, span) for number, (name, span) in enumerate(ordered)]


def _matches(page: Page, value: str) -> Iterator[tuple[float, range]]:
    """Yield the runs of words that resemble the value, ignoring spaces. A short value's digits must all be right."""
    wanted = "".join(value.split())
    numbers = NUMBER.findall(wanted) if len(wanted) <= 12 else None
    for start, first in enumerate(page.words):
        if numbers and not (NUMBER.search(first.text) or wanted.startswith(first.text)):
            continue
        text = ""
        for end in range(start, len(page.words)):
            text += page.words[end].text
            if len(text) > 1.5 * len(wanted) + 4:
                break
            similarity = Indel.normalized_similarity(text, wanted)
            if NUMBER.findall(text) == numbers if numbers else similarity >= MIN_SIMILARITY:
                yield similarity, range(start, end + 1)


def _total_hint(page: Page, index: int) -> float:
    left, top, _, bottom = page.words[index].box
    row = " ".join(w.text for w in page.words if w.box[0] < left and top <= (w.box[1] + w.box[3]) / 2 <= bottom)
    return sum(weight for pattern, weight in ROW_HINTS if pattern.search(row.upper()))
