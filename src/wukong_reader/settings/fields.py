"""The schema, and the settings of the task that fills it."""

from typing import Annotated

from pydantic import Field, PositiveInt

from wukong_reader.settings.section import Section


class FieldSpec(Section):
    """A field, or a column of the line items.

    `type` names a kind in `schema.kinds`. `sum_of` names the column whose cells add up to the field.
    """

    name: str
    type: str = "text"
    sum_of: str | None = None
    question: str | None = None


class Schema(Section):
    """What to read from each document. `locale` says how the documents print 03/04/20 and 1.234.

    Training infers whatever is left out here from the labels.
    """

    locale: str | None = None
    fields: tuple[FieldSpec, ...] = ()
    columns: tuple[FieldSpec, ...] = ()


class FieldSettings(Schema):
    precision: Annotated[float, Field(gt=0, lt=1)] = 0.95
    encoder: bool = True
    windows: PositiveInt | None = None  # of one document in a training step; the documents' lengths decide it
