"""Putting the XML's values into a result, in the place of those that the model has read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wukong_reader.extraction.checks import CHECKS, checked
from wukong_reader.extraction.confidence import UNTESTED
from wukong_reader.extraction.e_invoices.columns import Column, field_columns, item_columns
from wukong_reader.extraction.e_invoices.comparing import Comparer, Outcome
from wukong_reader.extraction.e_invoices.fields import compare_fields
from wukong_reader.extraction.e_invoices.items import compare_items
from wukong_reader.extraction.e_invoices.printed import Printed
from wukong_reader.extraction.extractor import Extractor
from wukong_reader.extraction.scored import Scored
from wukong_reader.extraction.several_documents import SEVERAL_DOCUMENTS
from wukong_reader.page import FieldValue
from wukong_reader.results import MAX_CANDIDATES, Reason, Result


def with_xml_values(result: Result, extractor: Extractor, scored: Scored) -> Result:
    """Return the result of an e-invoice with its XML's values. Those that need no check are accepted already."""
    invoice = result.e_invoice
    if invoice is None:
        return result
    fields = field_columns(extractor)
    items = item_columns(extractor)
    if not fields and not items:
        return result
    comparer = Comparer(invoice, Printed(result.pages, invoice, extractor.slots.locale), result.is_only_xml)
    # The checks are made again, on the new values.
    outdated = (*CHECKS, SEVERAL_DOCUMENTS) if result.is_only_xml else CHECKS
    result = replace(result, reasons=[reason for reason in result.reasons if reason.code not in outdated])
    result = _with_fields(result, compare_fields(comparer, fields, result.fields, scored))
    if items and (invoice.lines or result.is_only_xml):
        table, columns = items
        names = [column.name for spec in extractor.schema.tables if spec.name == table for column in spec.columns]
        result = _with_items(result, comparer, table, columns, names)
    return checked(result, extractor.schema)


def _with_fields(result: Result, outcomes: Mapping[str, Outcome]) -> Result:
    fields = dict(result.fields)
    candidates = dict(result.candidates)
    reasons = [reason for reason in result.reasons if reason.field not in outcomes]
    for name, outcome in outcomes.items():
        candidates[name] = _other_values(outcome.value, [fields[name], *candidates[name]])
        fields[name] = outcome.value
        reasons += _reasons(outcome, name, name)
    return replace(result, fields=fields, candidates=candidates, reasons=reasons)


def _with_items(
    result: Result, comparer: Comparer, table: str, columns: Sequence[Column], names: Sequence[str]
) -> Result:
    """`names` are those of all the table's columns."""
    readings = result.tables[table]
    compared, completeness = compare_items(comparer, columns, readings)
    rows = []
    row_candidates = []
    reasons = [reason for reason in result.reasons if reason.field != table]
    for number, (outcomes, read) in enumerate(compared, 1):
        cells = dict.fromkeys(names, FieldValue(confidence=UNTESTED))
        candidates: dict[str, Sequence[FieldValue]] = dict.fromkeys(names, ())
        if read is not None:
            cells.update(readings[read])
            candidates.update(result.row_candidates[table][read])
        for name, outcome in outcomes.items():
            candidates[name] = _other_values(outcome.value, [cells[name], *candidates[name]])
            cells[name] = outcome.value
            reasons += _reasons(outcome, table, f"{name} in row {number} of {table}")
        rows.append(cells)
        row_candidates.append(candidates)
    return replace(
        result,
        tables={**result.tables, table: rows},
        row_candidates={**result.row_candidates, table: row_candidates},
        more_rows={**result.more_rows, table: completeness.value},
        reasons=[*reasons, *_reasons(completeness, table, f"the table {table}")],
    )


def _other_values(given: FieldValue, readings: Sequence[FieldValue]) -> Sequence[FieldValue]:
    """The page's own value comes first, so that a person can take it with one key."""
    return [reading for reading in readings if reading.value not in (None, given.value)][:MAX_CANDIDATES]


def _reasons(outcome: Outcome, field: str, what: str) -> list[Reason]:
    if outcome.doubt is None:
        return []
    return [Reason(outcome.doubt.code, outcome.value.page or 1, f"{what} {outcome.doubt.message}", field)]
