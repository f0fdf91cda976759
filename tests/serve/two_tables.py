"""A store whose documents have two tables. Their results are made by hand, so that each value's state is known."""

from dataclasses import replace

from tests.serve.servers import INVOICE, invoice
from wukong_reader.documents.load import load_document
from wukong_reader.page import FieldValue
from wukong_reader.results import Reason, Result
from wukong_reader.serve import jobs
from wukong_reader.serve.inbox import Inbox
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.store.documents import Store
from wukong_reader.store.records import ModelRecord

AMOUNT = FieldSpec(name="amount", type="amount")
MODEL = ModelRecord(
    digest="by hand",
    task="fields",
    locale="en_GB",
    fields=[FieldSpec(name="total", type="amount")],
    tables=[
        TableSpec(name="items", columns=(FieldSpec(name="description"), AMOUNT)),
        TableSpec(name="taxes", columns=(FieldSpec(name="rate", type="number"), AMOUNT)),
    ],
    classes=[],
    precision={"values": 0.9, "cells": 0.9},
)


def sure(value):
    return FieldValue(value, value, 1, (40.123, 60, 90, 72), 0.987654, accepted=True)


def doubtful(value):
    return replace(sure(value), confidence=0.4, accepted=False)


def two_table_result():
    """All is accepted but the second tax's amount, and that no tax is missing."""
    return Result(
        file=INVOICE.name,
        pages=load_document(INVOICE).pages,
        verdict="review",
        reasons=(Reason("uncertain_field", 1, "check the taxes", "taxes"),),
        fields={"total": sure("130.00")},
        tables={
            "items": ({"description": sure("Bolts"), "amount": sure("100.00")},),
            "taxes": ({"rate": sure("20"), "amount": sure("20.00")}, {"rate": sure("5"), "amount": doubtful("50.00")}),
        },
        more_rows={"items": FieldValue(confidence=0.99, accepted=True), "taxes": FieldValue(confidence=0.6)},
        candidates={"total": (doubtful("100.00"),)},
        row_candidates={"items": ({},), "taxes": ({}, {"amount": (doubtful("5.00"), doubtful("5.O0"))})},
    )


def write_store(folder, audits):
    """Add a document for each of `audits`, which says whether it is one. They are called 1.pdf, 2.pdf and so on."""
    read = jobs.for_store(two_table_result())
    with Store.serving(folder) as store:
        for number, audit in enumerate(audits, 1):
            summary, _ = store.add(f"{number}.pdf", invoice(number), "auto")
            Inbox(store, None, MODEL, (), audit).record(summary.id, read)
    return folder
