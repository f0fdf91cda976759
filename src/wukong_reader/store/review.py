"""A model's result with a person's correction laid over it. The values that the two make are never stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from wukong_reader.page import Answer, FieldValue, Label
from wukong_reader.results import TAUGHT, Reason, Result
from wukong_reader.results.restoring import value_from_json
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.store.records import Cell, Cells, Correction, ModelRecord, Row, State

_PREVIEW_LENGTH = 200
_LEFT_EMPTY = FieldValue(confidence=1.0, accepted=True)

Values = dict[str, FieldValue]


@dataclass(frozen=True)
class Review:
    """`result` is what the model read. In an `audit`, none of its values is taken on trust.

    `duplicate_of` is the id of a document with the same sender and number, which may have been deleted since.
    """

    model: ModelRecord
    result: Result
    audit: bool
    correction: Correction = field(default_factory=Correction)
    duplicate_of: int | None = None

    @cached_property
    def current(self) -> Result:
        """The result as it stands. A value is `accepted` if nobody needs to check it any more."""
        tables = self.model.tables
        return replace(
            self.result,
            fields=self._merged(self.model.fields, self.result.fields, self.correction.fields),
            tables={table.name: [values for _, values in self.merged_rows(table)] for table in tables},
            more_rows={table.name: self._more_rows(table.name) for table in tables},
            row_candidates={},  # They go by the model's rows, which a correction may have moved.
        )

    @property
    def outcome(self) -> Result:
        """The result as it leaves the store, with the verdict and the reasons that hold now."""
        label = self.label
        answers = self.answers.items()
        return replace(
            self.current,
            verdict="review" if self.state == "review" else "accept",
            reasons=self.reasons,
            label=Label(label.value, label.confidence) if label and label.value else None,
            answers=[Answer(asked, found.value, found.page, found.box, found.confidence) for asked, found in answers],
        )

    @property
    def reasons(self) -> list[Reason]:
        current = self.current
        settled = {name for name, value in current.fields.items() if value.accepted}
        for table, rows in current.tables.items():
            if current.more_rows[table].accepted and all(cell.accepted for row in rows for cell in row.values()):
                settled.add(table)
        reasons = [reason for reason in current.reasons if reason.field not in settled]
        if self.correction.done:
            reasons = [Reason("checked", 1, "checked by a person")]
        elif self.audit and not reasons:
            reasons = [Reason("audit", 1, "drawn at random for an audit")]
        if self.duplicate_of is not None:
            reasons.append(Reason("duplicate", 1, f"has the sender and the number of document {self.duplicate_of}"))
        return reasons

    @property
    def label(self) -> FieldValue | None:
        """The class as it stands, if the model has classes. It is checked as any other value is."""
        if not self.model.classes:
            return None
        if name := self.correction.label:
            return FieldValue(name, name, confidence=1.0, accepted=True)
        found = self.result.label
        name = found.name if found else None
        confidence = found.confidence if found else None
        return self._judged(FieldValue(name, name, confidence=confidence, accepted=self.result.verdict == "accept"))

    @property
    def found_answers(self) -> Values:
        """The model's answers, by their questions."""
        is_accepted = self.result.verdict == "accept"
        return {
            answer.question: FieldValue(
                answer.text, answer.text, answer.page, answer.box, answer.confidence, is_accepted
            )
            for answer in self.result.answers
        }

    @property
    def answers(self) -> Values:
        """The answers as they stand. Each is checked as a field of text is."""
        found = self.found_answers
        return self._merged([FieldSpec(name=question) for question in found], found, self.correction.answers)

    @property
    def state(self) -> State:
        if self.correction.done:
            return "done"
        # An accepted document that someone has begun to change must not be forgotten half done.
        is_begun = self.correction != Correction()
        needs_a_person = self.audit or is_begun or self.duplicate_of is not None or self.result.verdict != "accept"
        return "review" if needs_a_person else "accepted"

    @property
    def values(self) -> list[FieldValue]:
        """The class, the fields, the answers and the cells of every table, as they stand."""
        cells = [cell for rows in self.current.tables.values() for row in rows for cell in row.values()]
        return [*self._main_values, *cells]

    @property
    def misread(self) -> set[str]:
        """The fields and tables that are not as the model read them, by a person's hand or by an earlier lesson."""
        names = {reason.field for reason in self.result.reasons if reason.code == TAUGHT and reason.field}
        for name, found in self.current.fields.items():
            if found.value != self.result.fields.get(name, FieldValue()).value:
                names.add(name)
        for table, rows in self.current.tables.items():
            if _plain(rows) != _plain(self.result.tables.get(table, ())):
                names.add(table)
        return names

    @property
    def to_check(self) -> int:
        return sum(not value.accepted for value in [*self.values, *self.current.more_rows.values()])

    @property
    def preview(self) -> str:
        return " · ".join(found.value for found in self._main_values if found.value)[:_PREVIEW_LENGTH]

    def merged_rows(self, table: TableSpec) -> list[tuple[int | None, Values]]:
        """Return each row as it stands, after the index of the model's row that it comes from, if any.

        A row that a person has left with no value at all is no row.
        """
        found = self.result.tables.get(table.name, ())
        rows = self.correction.rows_by_table.get(table.name)
        if rows is None:
            rows = [Row(row=index) for index in range(len(found))]
        merged = []
        for row in rows:
            values = self._merged(table.columns, {} if row.row is None else found[row.row], row.cells)
            if any(cell.value is not None or not cell.accepted for cell in values.values()):
                merged.append((row.row, values))
        return merged

    @property
    def _main_values(self) -> list[FieldValue]:
        return [*filter(None, [self.label]), *self.current.fields.values(), *self.answers.values()]

    def _more_rows(self, table: str) -> FieldValue:
        if table in self.correction.complete_tables:
            return _LEFT_EMPTY
        return self._judged(self.result.more_rows.get(table, FieldValue()))

    def _merged(self, specs: Sequence[FieldSpec], found: Mapping[str, FieldValue], checked: Cells) -> Values:
        values = {}
        for spec in specs:
            if isinstance(cell := checked.get(spec.name), Cell):
                values[spec.name] = value_from_json(cell.model_dump() | {"confidence": 1.0, "accepted": True})
            else:
                # A row that a person has added is empty wherever they left it so.
                values[spec.name] = self._judged(found[spec.name]) if spec.name in found else _LEFT_EMPTY
        return values

    def _judged(self, found: FieldValue) -> FieldValue:
        return replace(found, accepted=self.correction.done or (found.accepted and not self.audit))


def _plain(rows: Sequence[Mapping[str, FieldValue]]) -> list[dict[str, str | None]]:
    return [{name: cell.value for name, cell in row.items()} for row in rows]
