"""Giving the pages of a result other numbers, wherever it names one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from wukong_reader.page import FieldValue, Row
from wukong_reader.results import Candidates, Result

OnPage = TypeVar("OnPage")


def renumbered(result: Result, numbers: Mapping[int, int]) -> Result:
    """`numbers` has the new number for each old one. The `pages` themselves are left to the caller."""

    def moved(found: OnPage) -> OnPage:
        item: Any = found
        if isinstance(item, FieldValue) and item.parts:
            item = replace(item, parts=each_moved(item.parts))
        return replace(item, page=numbers.get(item.page))

    def each_moved(items: Sequence[OnPage]) -> tuple[OnPage, ...]:
        return tuple(map(moved, items))

    def row_moved(row: Row) -> Row:
        return {name: moved(value) for name, value in row.items()}

    def candidates_moved(candidates: Candidates) -> Candidates:
        return {name: each_moved(values) for name, values in candidates.items()}

    return replace(
        result,
        reasons=each_moved(result.reasons),
        familiarity={numbers[number]: found for number, found in result.familiarity.items()},
        entities=each_moved(result.entities),
        regions=each_moved(result.regions),
        answers=each_moved(result.answers),
        fields=row_moved(result.fields),
        tables={table: tuple(map(row_moved, rows)) for table, rows in result.tables.items()},
        more_rows=row_moved(result.more_rows),
        candidates=candidates_moved(result.candidates),
        row_candidates={table: tuple(map(candidates_moved, rows)) for table, rows in result.row_candidates.items()},
    )
