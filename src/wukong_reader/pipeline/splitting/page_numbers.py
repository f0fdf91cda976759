"""The number that a page prints for itself."""

import re
from collections.abc import Sequence
from typing import NamedTuple

MARGIN_ROWS = 2  # A number with no word beside it counts only this near the top or the bottom.

_PAGE = r"(?:page|pg|seite|blatt|p[aá]g(?:ina)?|blad(?:zijde)?|side|sida|sivu|strona|strana|oldal|sayfa|стр(?:аница)?)"
_OF = r"(?:/|of|von|sur|de|di|van|av|af|z|ze|из)"
_NAMED = re.compile(
    rf"(?<!\w){_PAGE}\.? ?(?:no\.?|nr\.?|n°|#)? ?:? ?(\d{{1,3}})(?: ?{_OF} ?(\d{{1,3}}))?(?![\d/]|[.,]\d)"
)
_CHINESE = re.compile(r"第 ?(\d{1,3}) ?[页頁](?:\W{0,3}共 ?(\d{1,3}) ?[页頁])?")
_ALONE = re.compile(rf"[-–—(\[]? ?(\d{{1,2}})(?: ?{_OF} ?(\d{{1,2}}))? ?[-–—)\].]?")
_REFERENCE = re.compile(r"\b(?:on|see|to|from|at|auf|siehe|von|voir|en|la|op|zie) $")


class PageNumber(NamedTuple):
    """`total` is the document's number of pages, if that is printed. A `bare` number may be something else."""

    number: int
    total: int | None
    bare: bool


def printed_number(rows: Sequence[Sequence[str]]) -> PageNumber | None:
    """`rows` has the texts of the lines that are level with each other, from the top of the page down."""
    texts = [" ".join(row).casefold() for row in rows]
    named = []
    for text in texts:
        for found in (*_NAMED.finditer(text), *_CHINESE.finditer(text)):
            if not _REFERENCE.search(text, 0, found.start()):
                named.append(_number(found, bare=False))
    alone = []
    for row in (*rows[: -MARGIN_ROWS - 1 : -1], *rows[:1]):
        for line in row:
            found_alone = _ALONE.fullmatch(line.casefold())
            # Among other cells of a row, a number is more likely a quantity.
            if found_alone and (found_alone[2] or len(row) == 1):
                alone.append(_number(found_alone, bare=not found_alone[2]))
    possible = [number for number in (*named, *alone) if 0 < number.number <= (number.total or number.number)]
    return min(possible, key=lambda number: number.total is None, default=None)


def _number(found: re.Match[str], bare: bool) -> PageNumber:
    return PageNumber(int(found[1]), int(found[2]) if found[2] else None, bare)
