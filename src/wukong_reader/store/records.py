"""What the store holds beside a document's result. The attributes' names are stored keys, and also those of the API."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PositiveInt, computed_field

from wukong_reader.page import ITEMS, CsvStyle
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.settings.fields import with_columns_as_table
from wukong_reader.system.limits import MAX_PAGES

State = Literal["queued", "review", "accepted", "done", "failed"]
Text = Annotated[str, Field(max_length=10_000)]
MAX_ROWS = 10_000


class ModelRecord(BaseModel):
    """The model that read a document. `precision` is what it promises for `values` and `cells`, if it accepts any."""

    digest: str
    task: str
    locale: str
    fields: list[FieldSpec]
    tables: list[TableSpec]
    classes: list[str]
    precision: dict[str, float]
    csv_style: CsvStyle = CsvStyle()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def columns(self) -> list[FieldSpec]:
        """The columns of the table `items`."""
        return [column for table in self.tables if table.name == ITEMS for column in table.columns]


def read_model(facts: str) -> ModelRecord:
    return ModelRecord(**with_columns_as_table(json.loads(facts)))


class Cell(BaseModel):
    """A value that a person has checked, in the form that a result's values have.

    `text` is as the document prints it, and with no `value` it is parsed. With neither, the document has no such value.
    """

    model_config = ConfigDict(extra="forbid")

    value: Text | None = None
    text: Text | None = None
    page: Annotated[PositiveInt, Field(le=MAX_PAGES)] | None = None
    box: Annotated[list[FiniteFloat], Field(min_length=4, max_length=4)] | None = None


Cells = dict[str, Cell | Text | None]


class Row(BaseModel):
    """A table's row. `row` counts the model's rows from 0, and is null for a new one. Other cells stay the model's."""

    model_config = ConfigDict(extra="forbid")

    row: Annotated[int, Field(ge=0, lt=MAX_ROWS)] | None = None
    cells: Cells = {}


Rows = Annotated[list[Row], Field(max_length=MAX_ROWS)]


class Correction(BaseModel):
    """All that people have checked or changed in a document. What it leaves out stays the model's.

    A string is short for a cell with that `text`, and null for one with no value.
    `tables` has rows by their table's name. Those of the table `items` may be given there too, but are kept in `items`.
    """

    model_config = ConfigDict(extra="forbid")

    fields: Cells = {}
    items: Rows | None = None
    tables: dict[str, Rows] = {}
    label: Text | None = None
    done: bool = False

    @property
    def rows_by_table(self) -> dict[str, list[Row]]:
        return self.tables if self.items is None else self.tables | {ITEMS: self.items}


class Summary(BaseModel):
    """`audit` says that the document was drawn at random, to have every value checked."""

    id: int
    name: str
    added: str
    state: State
    revision: int
    error: str | None
    pages: int
    to_check: int
    preview: str
    audit: bool


class Audit(BaseModel):
    """Of the values that the model `accepted` in these audited `documents`, this many were `right`."""

    documents: int = 0
    accepted: int = 0
    right: int = 0
