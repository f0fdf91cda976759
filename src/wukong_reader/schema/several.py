"""Fields of several values, which a table's cell separates with semicolons."""

from wukong_reader.page import SEVERAL_MARK, FieldValue
from wukong_reader.schema.label_columns import LabelColumn

MIN_WITH_MARK = 0.1  # of the labels
MIN_APART = 0.5  # of those with a mark, whose documents do not print them in one piece


def parts_of(value: FieldValue) -> list[FieldValue]:
    """Return each of the different values in a label, a correction or a prediction."""
    if value.parts is not None:
        return list(value.parts)
    texts = (text.strip() for text in (value.value or value.text or "").split(SEVERAL_MARK.strip()))
    return [FieldValue(value.value and text, text) for text in dict.fromkeys(texts) if text]


def column_of_parts(column: LabelColumn) -> LabelColumn:
    return LabelColumn(column.name, [(part, printed) for label, printed in column.labels for part in parts_of(label)])


def has_several(column: LabelColumn) -> bool:
    """A semicolon that the document prints too, as in an address or a clause, is a part of one text."""
    marked = [(label, printed) for label, printed in column.labels if len(parts_of(label)) > 1]
    if not marked or len(marked) < MIN_WITH_MARK * len(column.labels):
        return False
    apart = sum("".join((label.text or "").split()) not in printed.text.replace(" ", "") for label, printed in marked)
    return apart >= MIN_APART * len(marked)
