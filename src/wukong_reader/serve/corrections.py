"""Checking a person's correction, and giving each of its texts a value."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from wukong_reader.errors import SettingsError
from wukong_reader.page import ITEMS, SEVERAL_MARK, FieldValue, Page
from wukong_reader.results import Candidates
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.name_list import NameList
from wukong_reader.schema.several import parts_of
from wukong_reader.serve.errors import Place, WrongValueError
from wukong_reader.settings import FieldSpec
from wukong_reader.store.records import MAX_PARTS, MAX_TEXT_LENGTH, Cell, Cells, Correction, Part, Row
from wukong_reader.store.review import Review

Values = Mapping[str, FieldValue]


class CorrectionParser:
    """Fits corrections to one document. What does not fit raises a `SettingsError`.

    `pages` and `lookups` are slow to get, so they are called only if a value needs them.
    """

    def __init__(
        self,
        review: Review,
        last_page: int,
        pages: Callable[[], Sequence[Page]] = tuple,
        lookups: Callable[[], Mapping[str, NameList]] = dict,
    ) -> None:
        self._review = review
        self._model = review.model
        self._result = review.result
        self._last_page = last_page
        self._pages = pages
        self._lookups = lookups

    def parse(self, given: Correction) -> Correction:
        """Return the correction with a whole `Cell` for each value."""
        classes = self._model.classes
        if given.label is not None and given.label not in classes:
            raise SettingsError(f"label: {given.label!r} is not one of the classes: {', '.join(classes) or 'none'}")
        if given.items is not None and ITEMS in given.tables:
            raise SettingsError("items: is given in `tables` too")
        for table in given.complete_tables:
            self._columns(table)
        tables = {name: self._rows(name, rows) for name, rows in given.rows_by_table.items()}
        items = tables.pop(ITEMS, None)
        answers = self._review.found_answers
        return Correction(
            fields=self._cells(given.fields, self._model.fields, self._result.fields, self._field_offers()),
            items=items,
            tables=tables,
            complete_tables=list(dict.fromkeys(given.complete_tables)),
            answers=self._cells(given.answers, [FieldSpec(name=question) for question in answers], answers, {}),
            label=given.label,
            done=given.done,
        )

    def _field_offers(self) -> Candidates:
        """A name that was saved before keeps its row of the lookup file, even if that has moved since."""
        offers = {name: list(others) for name, others in self._result.candidates.items()}
        for spec in self._model.fields:
            if spec.lookup and spec.name in self._review.correction.fields:
                offers.setdefault(spec.name, []).append(self._review.current.fields[spec.name])
        return offers

    def _columns(self, table: str) -> Sequence[FieldSpec]:
        columns = {spec.name: spec.columns for spec in self._model.tables}
        if table not in columns:
            raise SettingsError(f"{table!r} is not one of the model's tables: {', '.join(columns) or 'it has none'}")
        return columns[table]

    def _rows(self, table: str, given: Sequence[Row]) -> list[Row]:
        columns = self._columns(table)
        found = dict(enumerate(self._result.tables.get(table, ())))
        candidates = dict(enumerate(self._result.row_candidates.get(table, ())))
        kept = [row.row for row in given if row.row is not None]
        if len(set(kept)) < len(kept) or any(index not in found for index in kept):
            raise SettingsError(f"{table}: each `row` must be another one of the model's {len(found)}, counted from 0")
        rows = []
        for position, row in enumerate(given):
            index = -1 if row.row is None else row.row
            cells = self._cells(row.cells, columns, found.get(index, {}), candidates.get(index, {}), table, position)
            rows.append(Row(row=row.row, cells=cells))
        return rows

    def _cells(
        self,
        given: Cells,
        specs: Sequence[FieldSpec],
        found: Values,
        candidates: Candidates,
        table: str | None = None,
        row: int | None = None,
    ) -> Cells:
        known = {spec.name: spec for spec in specs}
        cells: Cells = {}
        for name, cell in given.items():
            if name not in known:
                raise SettingsError(f"{name!r} is not one of the model's names: {', '.join(known) or 'it has none'}")
            offered = [found.get(name, FieldValue()), *candidates.get(name, ())]
            try:
                cells[name] = self._cell(cell if isinstance(cell, Cell) else Cell(text=cell), known[name], offered)
            except SettingsError as error:
                raise WrongValueError(str(error), Place(name=name, table=table, row=row)) from error
        return cells

    def _cell(self, given: Cell, spec: FieldSpec, offered: Sequence[FieldValue]) -> Cell:
        if not spec.several:
            return Cell(**dict(self._part(given, spec, offered)))
        offered_parts = [part for offer in offered for part in offer.parts or ()]
        parsed = (self._part(part, spec, offered_parts) for part in _given_parts(given))
        parts = list({part.value: part for part in parsed if part.value}.values())
        if not parts:
            return Cell(parts=[])
        value = SEVERAL_MARK.join(part.value or "" for part in parts)
        text = SEVERAL_MARK.join(part.text or "" for part in parts)
        if len(parts) > MAX_PARTS or max(len(value), len(text)) > MAX_TEXT_LENGTH:
            raise SettingsError(f"{spec.name}: may have {MAX_PARTS} values, and {MAX_TEXT_LENGTH:,} characters in all")
        return Cell(value=value, text=text, page=parts[0].page, box=parts[0].box, parts=parts)

    def _part(self, given: Part, spec: FieldSpec, offered: Sequence[FieldValue]) -> Part:
        text = _tidied(given.text)
        value = _tidied(given.value)
        if value is None and text is None:
            return Part()
        if given.page is not None and not self._review.first_page <= given.page <= self._last_page:
            raise SettingsError(f"{spec.name}: there is no page {given.page}")
        kind = kind_of(spec)
        value = value or self._value_of(text or "", spec, offered, is_picked=given.box is not None)
        same = [offer for offer in offered if offer.value == value]
        # The model offers a garbled figure as its text, and a person may confirm that.
        if value is None or not (kind.is_valid(value) or same):
            raise SettingsError(f"{spec.name}: {value or text!r} is not {kind.description}")
        part = Part(value=value, text=text or value, page=given.page, box=given.box)
        # A typed value has no place of its own, but the model may have found it somewhere.
        if part.box is None and (placed := next((offer for offer in same if offer.box), None)):
            part.page = placed.page
            part.box = list(placed.box or ())
        if spec.lookup:
            known_rows = (dict(offer.lookup) for offer in same if offer.lookup is not None)
            part.lookup = next(known_rows, None) or self._listed(value, spec)[1]
        return part

    def _value_of(self, text: str, spec: FieldSpec, offered: Sequence[FieldValue], is_picked: bool) -> str | None:
        """Words picked on the page get the value that the model would give them. Typed text stays as it is."""
        kind = kind_of(spec)
        offered_value = next((offer.value for offer in offered if offer.value and offer.text == text), None)
        if not kind.is_free_text:
            return offered_value if is_picked and kind.is_chosen and offered_value else self._parsed(text, kind)
        if is_picked:
            text = offered_value or kind.as_keyed(text)
        return self._listed(text, spec)[0] if spec.lookup else kind.parse(text, self._model.locale)

    def _parsed(self, text: str, kind: ValueKind) -> str | None:
        """A printed text, such as 03/04/21, follows the document's own conventions where those are sure."""
        value = kind.parse(text, self._model.locale)
        if value is not None and not (kind.notation and kind.notation.contested(text, self._model.locale)):
            return value
        readings = self._conventions.readings(kind, text) if text in self._conventions.text else []
        return readings[0] if len(readings) == 1 else value

    def _listed(self, name: str, spec: FieldSpec) -> tuple[str, dict[str, str] | None]:
        """Return a name as its lookup file spells it, with the further cells of its row if it has one."""
        names = self._name_lists.get(spec.name)
        if names is None or (row := names.match(name)) is None:
            return name, None
        return names.names[row], names.cells_of(row)

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions(self._pages(), self._model.locale)

    @cached_property
    def _name_lists(self) -> Mapping[str, NameList]:
        return self._lookups()


def _given_parts(given: Cell) -> list[Part]:
    """The `parts` count only if they spell the cell, since a program may change the text and send the rest back."""
    text = _tidied(given.text)
    value = _tidied(given.value)
    if given.parts is not None:
        texts = _tidied(SEVERAL_MARK.join(part.text or part.value or "" for part in given.parts))
        values = _tidied(SEVERAL_MARK.join(part.value or "" for part in given.parts))
        if text in (None, texts) and value in (None, values):
            return given.parts
    return [Part(value=part.value, text=part.text) for part in parts_of(FieldValue(value, text))]


def _tidied(text: str | None) -> str | None:
    return " ".join((text or "").split()) or None
