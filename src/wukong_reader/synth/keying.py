"""Keying in a drawn document's values as a person would: ISO dates, and numbers with no symbol or grouping."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wukong_reader.page import ITEMS, Document, FieldValue
from wukong_reader.synth.canvas import Record
from wukong_reader.synth.topics import TOPICS
from wukong_reader.synth.wording import date_spellings

COLUMNS = {"description": "text", "quantity": "count", "unit_price": "money", "amount": "money"}


def with_values(document: Document, record: Record, fields: Mapping[str, Sequence[str]]) -> Document:
    """Return the document with its line items, and for each field the value of the first of its topics to be drawn."""

    def value_of(topics: Sequence[str]) -> FieldValue:
        topic = next((topic for topic in topics if topic in record.values), "")
        return _keyed(record.values.get(topic), TOPICS[topic].value if topic in TOPICS else "text")

    items = [{name: _keyed(row.get(name), kind) for name, kind in COLUMNS.items()} for row in record.items]
    return replace(document, fields={name: value_of(topics) for name, topics in fields.items()}, tables={ITEMS: items})


def _keyed(printed: str | None, kind: str) -> FieldValue:
    if printed is None:
        return FieldValue()
    if kind == "date":
        return FieldValue(text=_day(printed).isoformat())
    return FieldValue(text=re.sub(r"[^\d.]", "", printed) if kind == "money" else printed)


def _day(printed: str) -> datetime.date:
    """Find the day by spelling those of its year, so that the labels owe nothing to the parser that they will test."""
    year = max(map(int, re.findall(r"\d+", printed)))
    days = (datetime.date(year, 1, 1) + datetime.timedelta(number) for number in range(366))
    return next(day for day in days if printed in date_spellings(day))
