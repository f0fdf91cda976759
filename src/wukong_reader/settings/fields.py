"""The schema, and the settings of the task that fills it."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from wukong_reader.page import ITEMS, CsvStyle, Document
from wukong_reader.settings.section import Section


class NormalForm(Section):
    """How a text is keyed, where that is not as it is printed.

    `digits` writes "three (3)" as 3. `without` has the characters that are left out. Each of `words` is a printed word
    in lower case with no marks, and its keyed spelling. `case` is for the other words.
    """

    digits: bool = False
    without: str = ""
    words: tuple[tuple[str, str], ...] = ()
    case: Literal["title", "upper", "lower"] | None = None


class FieldSpec(Section):
    """A field, or a column of a table.

    `type` names a kind in `schema.kinds`. `sum_of` names the column whose cells add up to the field, as
    TABLE.COLUMN. A column of the line items needs no table's name. `of` has the options of a choice. A field may
    have `several` values. A text may be `keyed` in a normal form, and a name may have the path of a `lookup` file.
    """

    name: str
    type: str = "text"
    sum_of: str | None = None
    question: str | None = None
    of: tuple[str, ...] = ()
    several: bool = False
    keyed: NormalForm | None = None
    lookup: str | None = None


class TableSpec(Section):
    """A table, of which a document has any number of rows. The one called `items` holds the line items."""

    name: str
    columns: tuple[FieldSpec, ...]


class Schema(Section):
    """What to read from each document. `locale` says how the documents print 03/04/20 and 1.234.

    Training infers whatever is left out here from the labels.
    """

    locale: str | None = None
    fields: tuple[FieldSpec, ...] = ()
    tables: tuple[TableSpec, ...] = ()
    rules: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[FieldSpec, ...]:
        """The columns of the line items."""
        return next((table.columns for table in self.tables if table.name == ITEMS), ())

    @property
    def table_names(self) -> list[str]:
        return [table.name for table in self.tables]

    @property
    def slots(self) -> list[tuple[str, FieldSpec]]:
        """Each field with its name, and then each table's columns with names of the form TABLE.COLUMN."""
        fields = [(field.name, field) for field in self.fields]
        columns = [(f"{table.name}.{column.name}", column) for table in self.tables for column in table.columns]
        return fields + columns

    @property
    def slot_names(self) -> list[str]:
        return [name for name, _ in self.slots]

    def summed(self, field: FieldSpec) -> tuple[str, str] | None:
        """Return the table and the column whose cells add up to a field, if the schema has them."""
        # Names may have dots in them, so `sum_of` is compared whole and is never split.
        if field.sum_of is not None and any(column.name == field.sum_of for column in self.columns):
            return ITEMS, field.sum_of
        for table in self.tables:
            for column in table.columns:
                if field.sum_of == f"{table.name}.{column.name}":
                    return table.name, column.name
        return None


class FieldSettings(Schema):
    precision: Annotated[float, Field(gt=0, lt=1)] = 0.95
    encoder: bool = False  # Naming a network with --model turns it on.
    pretrained: bool = True  # Start from wukong-invoice, for the columns that are among its fields.
    windows: PositiveInt | None = None  # of one document in a training step; the documents' lengths decide it
    # These are for the CSV files that the model writes. Training takes them from the user's own.
    separator: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = None
    decimal_mark: Literal[".", ","] | None = None

    @property
    def csv_style(self) -> CsvStyle:
        return CsvStyle(self.separator or CsvStyle.separator, self.decimal_mark or CsvStyle.decimal_mark)

    def with_style_of(self, documents: Iterable[Document]) -> Self:
        """Take what is not set from the CSV files in which most of the documents were keyed."""
        styles = Counter(document.csv_style for document in documents if document.csv_style)
        if not styles:
            return self
        style = max(styles, key=styles.__getitem__)
        chosen = {
            "separator": self.separator or style.separator,
            "decimal_mark": self.decimal_mark or style.decimal_mark,
        }
        return self.model_copy(update=chosen)

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        return with_columns_as_table(stored) if isinstance(stored, dict) else stored


class GeneratedSettings(Section):
    """How many generated documents each part of `wukong-invoice` learns from."""

    for_encoder: PositiveInt = 30_000
    for_linear: PositiveInt = 6000
    for_ranker: PositiveInt = 2000


def with_columns_as_table(stored: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Migrate settings from when the line items were the only table. `prefix` starts the keys of flat settings."""
    if f"{prefix}columns" not in stored or f"{prefix}tables" in stored:
        return stored
    migrated = dict(stored)
    columns = migrated.pop(f"{prefix}columns")
    migrated[f"{prefix}tables"] = [{"name": ITEMS, "columns": columns}] if columns else []
    return migrated
