"""What a page's text layer leaves for OCR to settle."""

from collections.abc import Sequence
from typing import NamedTuple

from wukong_reader.page.geometry import Box


class Doubts(NamedTuple):
    """Boxes are on the page as displayed. A page with no words is in doubt as a whole, and needs none of these.

    `areas` may hold text that the layer lacks, and `rows` are the lines of such ink, each with its number of letters.
    `unreadable` are the words with a character that has no meaning. `unproven` are those whose text may not be what
    the page shows, as in a scan's OCR layer. Both index the page's words, of which the first `body` run upright.
    """

    areas: Sequence[Box] = ()
    rows: Sequence[tuple[Box, int]] = ()
    unreadable: Sequence[int] = ()
    unproven: Sequence[int] = ()
    body: int = 0
