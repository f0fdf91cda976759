"""Marking the values of a result that need no check."""

from collections.abc import Mapping
from dataclasses import replace

from wukong_reader.extraction.acceptance import FIELDS, Acceptance, cells_of
from wukong_reader.extraction.risk_control import Certificate
from wukong_reader.extraction.several_documents import SEVERAL_DOCUMENTS
from wukong_reader.extraction.unread_areas import UnreadAreas
from wukong_reader.page import ITEMS, FieldValue, Row
from wukong_reader.results import Reason, Result

NEW_SENDER = "new_sender"
_NOT_TESTED = "its sender or its layout is new to the model, which has not been shown to read such documents well"


def is_settled(result: Result) -> bool:
    """Return whether a prediction has values, and an e-invoice's XML has vouched for them all."""
    cells = [cell for rows in result.tables.values() for row in rows for cell in row.values()]
    values = [*result.fields.values(), *cells, *result.more_rows.values()]
    return bool(values) and all(value.accepted for value in values)


def accept_values(result: Result, acceptance: Acceptance | None) -> Result:
    """Mark the values that reach their threshold, and give a reason for review for the others.

    A value that an e-invoice's XML has vouched for is accepted already, and stays so.
    """
    if (not result.fields and not result.more_rows) or is_settled(result):
        return result
    certificates = acceptance.certificates if acceptance else {}
    if acceptance and acceptance.is_new_sender(result):
        certificates = acceptance.for_new_senders
        if all(certificate.threshold is None for certificate in certificates.values()):
            result = replace(result, reasons=[*result.reasons, Reason(NEW_SENDER, 1, _NOT_TESTED)])
    if any(reason.code == SEVERAL_DOCUMENTS for reason in result.reasons):
        certificates = {}
    marker = _Marker(result, certificates)
    return marker.with_tables(marker.with_fields(result))


def withheld(result: Result) -> Result:
    """Return the result with no value accepted."""

    def unaccepted(row: Row) -> Row:
        return {name: replace(value, accepted=False) for name, value in row.items()}

    tables = {name: list(map(unaccepted, rows)) for name, rows in result.tables.items()}
    result = replace(result, fields=unaccepted(result.fields), tables=tables, more_rows=unaccepted(result.more_rows))
    reasons = [reason for reason in result.reasons if reason.code != "uncertain_field"]
    return accept_values(replace(result, verdict="review", reasons=reasons), None)


class _Marker:
    """The promise holds only for pages like the tested ones. So a page with a reason of its own has no value accepted,
    and neither is it then certain that the document lacks a value.
    """

    def __init__(self, result: Result, certificates: Mapping[str, Certificate]) -> None:
        self._certificates = certificates
        self._doubtful_pages = {reason.page for reason in result.reasons if reason.field is None}
        self._doubtful_fields = {reason.field for reason in result.reasons}
        self._unread = UnreadAreas(result.pages)

    def with_fields(self, result: Result) -> Result:
        fields = {}
        reasons = list(result.reasons)
        for name, value in result.fields.items():
            has_reason = name in self._doubtful_fields
            fields[name] = self._marked(value, FIELDS, has_reason or self._unread.could_change(value))
            if not fields[name].accepted and not has_reason:
                message = f"check {name}" if value.value is not None else f"check that there is no {name}"
                reasons.append(Reason("uncertain_field", value.page or 1, message, name))
        return replace(result, fields=fields, reasons=reasons)

    def with_tables(self, result: Result) -> Result:
        tables = dict(result.tables)
        more_rows = {}
        reasons = list(result.reasons)
        for table, more in result.more_rows.items():
            part = cells_of(table)
            tables[table] = [
                {
                    name: self._marked(cell, part, self._unread.could_change_cell(cell, row))
                    for name, cell in row.items()
                }
                for row in tables[table]
            ]
            more_rows[table] = self._marked(more, part, self._unread.could_hide_a_row(tables[table]))
            if doubtful := [cell for row in tables[table] for cell in row.values() if not cell.accepted]:
                page = next((cell.page for cell in doubtful if cell.page), 1)
                rows = "the line items" if table == ITEMS else table
                reasons.append(Reason("uncertain_field", page, f"check {len(doubtful)} cell(s) of {rows}", table))
            if not more_rows[table].accepted:
                one_row = "line item" if table == ITEMS else f"row of {table}"
                reasons.append(Reason("uncertain_field", 1, f"check that no {one_row} is missing", table))
        return replace(result, tables=tables, more_rows=more_rows, reasons=reasons)

    def _marked(self, value: FieldValue, part: str, is_doubted: bool) -> FieldValue:
        if value.accepted:
            return value
        threshold = self._certificates[part].threshold if part in self._certificates else None
        is_sure = threshold is not None and (value.confidence or 0) >= threshold
        is_on_doubtful_page = value.page in self._doubtful_pages if value.page else bool(self._doubtful_pages)
        return replace(value, accepted=is_sure and not is_doubted and not is_on_doubtful_page)
