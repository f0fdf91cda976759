"""What the store holds beside a document's result. The attributes' names are stored keys, and also those of the API."""

import json
from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PositiveInt, computed_field

from wukong_reader.page import ITEMS, CsvStyle
from wukong_reader.settings import FieldSettings, FieldSpec, TableSpec
from wukong_reader.settings.fields import with_columns_as_table
from wukong_reader.system.limits import MAX_PAGES

State = Literal["queued", "review", "accepted", "done", "failed"]
MAX_TEXT_LENGTH = 10_000
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
MAX_ROWS = 10_000
MAX_PARTS = 100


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
    rules: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def columns(self) -> list[FieldSpec]:
        """The columns of the table `items`."""
        return [column for table in self.tables if table.name == ITEMS for column in table.columns]

    @property
    def has_values(self) -> bool:
        return bool(self.fields or self.tables)

    def as_schema(self) -> FieldSettings:
        """Return the schema by which the model read."""
        return FieldSettings(
            locale=self.locale,
            fields=tuple(self.fields),
            tables=tuple(self.tables),
            rules=tuple(self.rules),
            **asdict(self.csv_style),
        )


@lru_cache(64)
def read_model(facts: str) -> ModelRecord:
    """All the documents of a model share the record, so it must not be changed."""
    return ModelRecord(**with_columns_as_table(json.loads(facts)))


class Part(BaseModel):
    """A value that a person has checked, in the form that a result's values have.

    `text` is as the document prints it, and with no `value` it is parsed. With neither, the document has no such value.
    `lookup` has the further cells of a name's row in its lookup file. The server fills it in, whatever is given.
    """

    model_config = ConfigDict(extra="forbid")

    value: Text | None = None
    text: Text | None = None
    page: Annotated[PositiveInt, Field(le=MAX_PAGES)] | None = None
    box: Annotated[list[FiniteFloat], Field(min_length=4, max_length=4)] | None = None
    lookup: dict[str, str] | None = None


class Cell(Part):
    """The checked value of a field or of a table's cell.

    Several values come in one text, with semicolons between them. `parts` may then give each one's place.
    """

    parts: Annotated[list[Part], Field(max_length=MAX_PARTS)] | None = None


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
    `complete_tables` are those that a person has found to lack no row. `answers` go by their questions.
    """

    model_config = ConfigDict(extra="forbid")

    fields: Cells = {}
    items: Rows | None = None
    tables: dict[str, Rows] = {}
    complete_tables: list[str] = []
    answers: Cells = {}
    label: Text | None = None
    done: bool = False

    @property
    def rows_by_table(self) -> dict[str, list[Row]]:
        return self.tables if self.items is None else self.tables | {ITEMS: self.items}


class Summary(BaseModel):
    """`audit` says that the document was drawn at random, to have every value checked.

    `changed` is when its state or its values last did. `duplicate_of` is a document with the same sender and number.
    """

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
    changed: str | None = None
    model_id: int | None = None
    duplicate_of: int | None = None

    model_config = ConfigDict(protected_namespaces=())
