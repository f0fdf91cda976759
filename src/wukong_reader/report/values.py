"""How a document's field values and line items are listed, and drawn on its pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from wukong_reader.page import Document, FieldValue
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


@dataclass(frozen=True)
class RowView:
    """A line item, with a cell for each column. It is listed beside the first page that has one of its cells."""

    number: int
    cells: Sequence[ValueView]

    @property
    def page(self) -> int:
        return min((cell.found.page for cell in self.cells if cell.found.page), default=1)


@dataclass(frozen=True)
class Values:
    fields: Sequence[ValueView]
    rows: Sequence[RowView]
    more_items: ValueView | None

    def __iter__(self) -> Iterator[ValueView]:
        yield from self.fields
        yield from (cell for row in self.rows for cell in row.cells)

    def listed_on(self, page: int) -> "Values":
        """Return what is listed beside a page. The first page stands for a value that has no place."""
        fields = [view for view in self.fields if (view.found.page or 1) == page]
        last = max((row.page for row in self.rows), default=1)
        return Values(fields, [row for row in self.rows if row.page == page], self.more_items if page == last else None)

    def drawn_on(self, page: int) -> list[ValueView]:
        return [view for view in self if view.found.page == page and view.found.box]


def document_values(document: Document) -> Values:
    fields = [ValueView(f"value-{index}", *named) for index, named in enumerate(document.fields.items())]
    columns = list(dict.fromkeys(name for row in document.items or () for name in row))
    rows = [
        RowView(n, [ValueView(f"cell-{n}-{at}", name, row.get(name, FieldValue())) for at, name in enumerate(columns)])
        for n, row in enumerate(document.items or (), 1)
    ]
    more = document.more_items if isinstance(document, Result) else None
    return Values(fields, rows, ValueView("more-items", "", more) if more else None)
