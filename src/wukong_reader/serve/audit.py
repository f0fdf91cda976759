"""A model's audit: how often the values that it accepted were right, beside what it promised."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal

from pydantic import BaseModel

from wukong_reader.extraction.acceptance import ROWS_COUNTED, cells_of
from wukong_reader.extraction.risk_control import CONFIDENCE
from wukong_reader.store.records import ModelRecord
from wukong_reader.store.tallies import Tally

MIN_TO_BREAK = 5  # documents. With fewer the interval is too narrow, and one bad scan would stop all acceptance.
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Audit(BaseModel):
    """Of the values that the model `accepted` in these audited `documents`, this many were `right`.

    `measured` is their share, with a long table counting for no more than in the test of precision. The true share is
    between `low` and `high`, with a confidence of 90%. The `promise` is open while that interval holds it.
    """

    documents: int
    accepted: int
    right: int
    measured: float
    low: float
    high: float
    promise: Literal["kept", "open", "broken"] | None


def audits(model: ModelRecord, tallies: Sequence[Tally]) -> dict[str, Audit]:
    """Return the audit of each part, under the name that it has in the model's `precision`."""
    most_values = {"values": len(model.fields), "classes": 1}
    most_values |= {cells_of(table.name): ROWS_COUNTED * len(table.columns) for table in model.tables}
    parts = defaultdict(list)
    for tally in tallies:
        parts[cells_of(tally.table) if tally.part == "cells" else tally.part].append(tally)
    return {part: _audit(own, most_values.get(part, 1), model.precision.get(part)) for part, own in parts.items()}


def _audit(tallies: Sequence[Tally], most_values: int, promised: float | None) -> Audit:
    accepted = 0.0
    right = 0.0
    squares = 0.0
    for tally in tallies:
        weight = most_values / max(tally.likely, most_values)
        accepted += tally.documents * weight * tally.accepted
        right += tally.documents * weight * tally.right
        squares += tally.documents * (weight * tally.accepted) ** 2
    measured = right / accepted
    # A document's errors come together, so the sample's size is Kish's effective number of documents.
    low, high = _wilson_interval(measured, accepted**2 / squares)
    documents = sum(tally.documents for tally in tallies)
    return Audit(
        documents=documents,
        accepted=sum(tally.documents * tally.accepted for tally in tallies),
        right=sum(tally.documents * tally.right for tally in tallies),
        measured=measured,
        low=low,
        high=high,
        promise=None if promised is None else _promise(promised, low, high, documents),
    )


def _promise(promised: float, low: float, high: float, documents: int) -> Literal["kept", "open", "broken"]:
    if low >= promised:
        return "kept"
    return "broken" if high < promised and documents >= MIN_TO_BREAK else "open"


def _wilson_interval(share: float, size: float) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * size)
    spread = _Z * math.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
    scale = 1 + _Z**2 / size
    return max((centre - spread) / scale, 0.0), min((centre + spread) / scale, 1.0)
