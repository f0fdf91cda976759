"""How a document's field values and tables are listed, and drawn on its pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wukong_reader.page import ITEMS, Document, FieldValue, Row
from wukong_reader.results import Result

Status = Literal["accepted", "to check", "found", "not found", "empty"]


@dataclass(frozen=True)
class ValueView:
    """`id` ties a value's box to its place in a list."""

    id: str
    name: str
    found: FieldValue

    @property
    def status(self) -> Status:
        """A prediction is accepted or to check. A label has no confidence, and is found on a page or not."""
        if self.found.confidence is not None:
            return "accepted" if self.found.accepted else "to check"
        return "found" if self.found.page else "not found" if self.found.text else "empty"

    @property
    def doubtful(self) -> bool:
        return self.status in ("to check", "not found")

    @property
    def parts(self) -> list["ValueView"]:
        """Each of several values has a box of its own, and the status of them all."""
        whole = self.found
        parts = [replace(part, confidence=whole.confidence, accepted=whole.accepted) for part in whole.parts or ()]
        return [replace(self, found=part) for part in parts] or [self]


@dataclass(frozen=True)
class RowView:
    """A table's row, with a cell for each column. It is listed beside the first page that has one of its cells."""

    number: int
    cells: Sequence[ValueView]

    def page(self, first_page: int) -> int:
        return min((cell.found.page for cell in self.cells if cell.found.page), default=first_page)


@dataclass(frozen=True)
class TableView:
    """`more_rows` is the prediction that no row is missing. It is listed after the last row."""

    name: str
    rows: Sequence[RowView]
    more_rows: ValueView | None
    is_empty: bool

    @property
    def is_items(self) -> bool:
        return self.name == ITEMS

    def listed_on(self, page: int, first_page: int) -> "TableView":
        last_page = max((row.page(first_page) for row in self.rows), default=first_page)
        rows = [row for row in self.rows if row.page(first_page) == page]
        return replace(self, rows=rows, more_rows=self.more_rows if page == last_page else None)


@dataclass(frozen=True)
class Values:
    fields: Sequence[ValueView]
    tables: Sequence[TableView]
    first_page: int

    @property
    def rows(self) -> list[RowView]:
        return [row for table in self.tables for row in table.rows]

    def __iter__(self) -> Iterator[ValueView]:
        yield from self.fields
        yield from (cell for row in self.rows for cell in row.cells)

    def listed_on(self, page: int) -> "Values":
        """Return what is listed beside a page. The first page stands for a value that has no place."""
        fields = [view for view in self.fields if (view.found.page or self.first_page) == page]
        return replace(self, fields=fields, tables=[table.listed_on(page, self.first_page) for table in self.tables])

    def drawn_on(self, page: int) -> list[ValueView]:
        views = [part for view in self for part in view.parts]
        return [view for view in views if view.found.page == page and view.found.box]


def document_values(document: Document) -> Values:
    fields = [ValueView(f"value-{index}", *named) for index, named in enumerate(document.fields.items())]
    more_rows = document.more_rows if isinstance(document, Result) else {}
    tables = []
    rows_before = 0
    for name, rows in document.tables.items():
        more = ValueView("more-rows", "", more_rows[name]) if name in more_rows else None
        tables.append(TableView(name, _row_views(rows, rows_before), more, is_empty=not rows))
        rows_before += len(rows)
    return Values(fields, tables, document.pages[0].number if document.pages else 1)


def _row_views(rows: Sequence[Row], rows_before: int) -> list[RowView]:
    """The ids count on from the `rows_before` in earlier tables, so that each is unique in its document."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    views = []
    for number, row in enumerate(rows, 1):
        cells = [
            ValueView(f"cell-{rows_before + number}-{index}", name, row.get(name, FieldValue()))
            for index, name in enumerate(columns)
        ]
        views.append(RowView(number, cells))
    return views
