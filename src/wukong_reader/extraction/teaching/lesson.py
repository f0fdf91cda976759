"""What one checked document shows: where it prints each value, in which conventions, and whose it is."""

from collections.abc import Collection
from functools import cached_property

from wukong_reader.extraction.teaching.sheet import Sheet
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.conventions import Notation
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.names import looks_like_a_name
from wukong_reader.schema.placing import match_labels
from wukong_reader.settings import Schema

MAX_PLACES = 6


class Lesson:
    """`name` is how a reason calls the `checked` document. The model misread the fields and tables in `mended`."""

    def __init__(self, name: str, checked: Document, mended: Collection[str], schema: Schema) -> None:
        self.name = name
        self.checked = checked
        self.mended = mended
        self.schema = schema
        self.sheet = Sheet(checked.pages, schema.locale)
        self.matches = match_labels(self.sheet.matcher, checked, schema)

    def places(self, field: str) -> list[int]:
        """Return the spans that print a field's value."""
        return [match.span for part in self.matches.parts.get(field, ()) for match in part][:MAX_PLACES]

    def in_own_conventions(self, kind: ValueKind, text: str, value: str) -> str:
        """Return the value of a text as this sender means it. `value` is the one that its own document suggests."""
        by_convention = kind.notation.values_by_convention(text) if kind.notation else None
        if not (kind.notation and by_convention and value in by_convention.values()):
            return value
        followed = self._conventions.get(kind.notation, ())
        values = {by_convention[convention] for convention in followed if convention in by_convention}
        return values.pop() if len(values) == 1 else value

    def is_of_sender(self, sheet: Sheet) -> bool:
        """Say whether another document of this layout is of this sender too, and not only of the same software or form.

        Its ids and web addresses must mostly be there, and so must the first of its names that is printed.
        """
        own_clues = self.sheet.clues
        if own_clues and 2 * len(own_clues & sheet.clues) <= len(own_clues):
            return False
        for field in self.schema.fields:
            label = self.checked.fields.get(field.name, FieldValue())
            kind = kind_of(field)
            if kind.is_free_text and looks_like_a_name(label.value or "") and self.places(field.name):
                return bool(sheet.matcher.find(label, kind))
        return True

    @cached_property
    def _conventions(self) -> dict[Notation, set[str]]:
        """The conventions under which every checked value is what its text says."""
        followed: dict[Notation, set[str]] = {}
        for field in self.schema.fields:
            notation = kind_of(field).notation
            for span in self.places(field.name) if notation else ():
                assert notation
                wanted = notation.comparable(self.checked.fields[field.name].value or "")
                readings = notation.readings(self.sheet.spans.text_of(span), self.sheet.reader.conventions.locale)
                if fitting := {convention for convention, value in readings.items() if value == wanted}:
                    followed[notation] = followed.get(notation, fitting) & fitting
        return followed
