"""What an English question says of its answer's type, and how a field's name becomes a question."""

import re

from wukong_reader.schema.kinds import KINDS, TEXT, ValueKind
from wukong_reader.settings import FieldSpec

_AFTER_SUBJECT = re.compile(r" (of|for|on|in|at) .*|\W+$")


def expected_kind(question: str) -> ValueKind:
    """Only the end of the subject counts, so "the date of the order" is a date and "the total weight" is no amount."""
    subject = _AFTER_SUBJECT.sub("", " ".join(question.casefold().split()))
    for kind in KINDS.values():
        if kind.question_subject and kind.question_subject.search(subject):
            return kind
    return TEXT


def question_for(field: FieldSpec) -> str:
    """Both `invoice_number` and `InvoiceNumber` are asked for as "What is the invoice number?"."""
    if field.question:
        return field.question
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", field.name).split()
    return f"What is the {' '.join(it if it.isupper() else it.lower() for it in words)}?"
