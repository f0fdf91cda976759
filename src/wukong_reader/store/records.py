"""What the store holds about a document. The attributes' names are stored keys, and also those of the API."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PositiveInt

from wukong_reader.settings import FieldSpec
from wukong_reader.system.limits import MAX_PAGES

State = Literal["queued", "review", "accepted", "done", "failed"]
Text = Annotated[str, Field(max_length=10_000)]
MAX_ROWS = 10_000
_PREVIEW_LENGTH = 200


class ModelRecord(BaseModel):
    """The model that read a document. `precision` is what it promises for `values` and `cells`, if it accepts any."""

    digest: str
    task: str
    locale: str
    fields: list[FieldSpec]
    columns: list[FieldSpec]
    classes: list[str]
    precision: dict[str, float]


class Reading(BaseModel):
    """What the model made of a document. `result` is what `wukong read` prints, and is stored without its pages.

    `candidates` and `item_candidates` are its next likeliest values. `rows_accepted` says that no row is missing.
    """

    result: dict[str, Any]
    candidates: dict[str, list[dict[str, Any]]]
    item_candidates: list[dict[str, list[dict[str, Any]]]]
    rows_accepted: bool


class Cell(BaseModel):
    """A value that a person has checked. `text` is as the document prints it, and with no `value` it is parsed.

    With neither, the document has no such value.
    """

    model_config = ConfigDict(extra="forbid")

    value: Text | None = None
    text: Text | None = None
    page: Annotated[PositiveInt, Field(le=MAX_PAGES)] | None = None
    box: Annotated[list[FiniteFloat], Field(min_length=4, max_length=4)] | None = None


class Row(BaseModel):
    """A line item. `row` counts the model's rows from 0, and is null for a new one. Other cells stay the model's."""

    model_config = ConfigDict(extra="forbid")

    row: Annotated[int, Field(ge=0, lt=MAX_ROWS)] | None = None
    cells: dict[str, Cell | Text | None] = {}


class Correction(BaseModel):
    """All that people have checked or changed in a document. What it leaves out stays the model's.

    A string is short for a cell with that `text`, and null for one with no value.
    """

    model_config = ConfigDict(extra="forbid")

    fields: dict[str, Cell | Text | None] = {}
    items: Annotated[list[Row], Field(max_length=MAX_ROWS)] | None = None
    label: Text | None = None
    done: bool = False


class Value(BaseModel):
    value: str | None
    text: str | None
    to_check: bool


class Values(BaseModel):
    """The model's values with the correction applied."""

    fields: dict[str, Value]
    items: list[dict[str, Value]] | None
    rows_to_check: bool
    label: Value | None

    @property
    def main(self) -> list[Value]:
        return [*filter(None, [self.label]), *self.fields.values()]

    @property
    def cells(self) -> list[Value]:
        return [*self.main, *(cell for row in self.items or () for cell in row.values())]

    @property
    def to_check(self) -> int:
        return sum(cell.to_check for cell in self.cells) + self.rows_to_check

    @property
    def preview(self) -> str:
        return " · ".join(it.value for it in self.main if it.value)[:_PREVIEW_LENGTH]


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


class Stored(Summary):
    """A document that has not been read has no `model`, `reading` or `values`."""

    model: ModelRecord | None = None
    reading: Reading | None = None
    correction: Correction | None = None
    values: Values | None = None


class Audit(BaseModel):
    """Of the values that the model `accepted` in these audited `documents`, this many were `right`."""

    documents: int = 0
    accepted: int = 0
    right: int = 0
