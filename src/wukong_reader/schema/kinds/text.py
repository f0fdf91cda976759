"""Free text, such as a name or an identifier."""

from dataclasses import replace

from wukong_reader.page import FieldValue
from wukong_reader.schema.kinds.base import ValueKind, label_text
from wukong_reader.schema.label_columns import LabelColumn, without_point_zero
from wukong_reader.schema.parsing import single_spaced


class TextKind(ValueKind):
    name = "text"
    is_free_text = True
    zero_shot_bonus = 0.0

    def parse(self, text: str, locale: str) -> str | None:
        return single_spaced(text) or None

    def is_parsed(self, value: str) -> bool:
        return True

    def suits(self, column: LabelColumn, locale: str) -> bool:
        """Every label is text, so a column is taken for text only when no other kind suits it."""
        return False

    def typed_label(self, label: FieldValue, locale: str) -> FieldValue:
        """A placeholder such as "N/A" is kept, because a document may print it."""
        text = label_text(label)
        return replace(label, value=without_point_zero(text)) if text else FieldValue()
