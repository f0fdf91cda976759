"""A model's result with a person's correction laid over it. The values that the two make are never stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from wukong_reader.page import FieldValue
from wukong_reader.results import Result
from wukong_reader.results.restoring import value_from_json
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.store.records import Cell, Cells, Correction, ModelRecord, Row, State

_PREVIEW_LENGTH = 200


@dataclass(frozen=True)
class Review:
    """`result` is what the model read, and never changes. In an `audit`, none of its values is taken on trust."""

    model: ModelRecord
    result: Result
    audit: bool
    correction: Correction = field(default_factory=Correction)

    @cached_property
    def current(self) -> Result:
        """The result as it stands. A value is `accepted` if nobody needs to check it any more."""
        tables = self.model.tables
        return replace(
            self.result,
            fields=self._merged(self.model.fields, self.result.fields, self.correction.fields),
            tables={table.name: self._merged_rows(table) for table in tables},
            more_rows={
                table.name: self._judged(self.result.more_rows.get(table.name, FieldValue())) for table in tables
            },
            row_candidates={},  # They go by the model's rows, which a correction may have moved.
        )

    @property
    def label(self) -> FieldValue | None:
        """The class as it stands, if the model has classes. It is checked as any other value is."""
        if not self.model.classes:
            return None
        if name := self.correction.label:
            return FieldValue(name, name, accepted=True)
        name = self.result.label.name if self.result.label else None
        return self._judged(FieldValue(name, name, accepted=self.result.verdict == "accept"))

    @property
    def state(self) -> State:
        if self.correction.done:
            return "done"
        # An accepted document that someone has begun to change must not be forgotten half done.
        needs_a_person = self.audit or self.correction != Correction() or self.result.verdict != "accept"
        return "review" if needs_a_person else "accepted"

    @property
    def values(self) -> list[FieldValue]:
        """The class, the fields and the cells of every table, as they stand."""
        cells = [cell for rows in self.current.tables.values() for row in rows for cell in row.values()]
        return [*self._main_values, *cells]

    @property
    def to_check(self) -> int:
        return sum(not value.accepted for value in [*self.values, *self.current.more_rows.values()])

    @property
    def preview(self) -> str:
        return " · ".join(found.value for found in self._main_values if found.value)[:_PREVIEW_LENGTH]

    def rows(self, table: str) -> list[Row]:
        """Return the correction's rows of a table, or else one with no changes for each of the model's."""
        rows = self.correction.rows_by_table.get(table)
        return [Row(row=index) for index in range(len(self.result.tables.get(table, ())))] if rows is None else rows

    @property
    def _main_values(self) -> list[FieldValue]:
        return [*filter(None, [self.label]), *self.current.fields.values()]

    def _merged_rows(self, table: TableSpec) -> list[dict[str, FieldValue]]:
        found = self.result.tables.get(table.name, ())
        return [
            self._merged(table.columns, {} if row.row is None else found[row.row], row.cells)
            for row in self.rows(table.name)
        ]

    def _merged(
        self, specs: Sequence[FieldSpec], found: Mapping[str, FieldValue], checked: Cells
    ) -> dict[str, FieldValue]:
        values = {}
        for spec in specs:
            if isinstance(cell := checked.get(spec.name), Cell):
                values[spec.name] = value_from_json(cell.model_dump() | {"accepted": True})
            else:
                # A row that a person has added is empty wherever they left it so.
                values[spec.name] = self._judged(found[spec.name]) if spec.name in found else FieldValue(accepted=True)
        return values

    def _judged(self, found: FieldValue) -> FieldValue:
        return replace(found, accepted=self.correction.done or (found.accepted and not self.audit))
