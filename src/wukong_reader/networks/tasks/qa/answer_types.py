"""What an English question says of its answer's type, and how a field's name becomes a question."""

import re

from wukong_reader.settings import FieldSpec, ValueType

# Each is matched against the end of the question's subject, so "the date of the order" is a date and "the total weight"
# is no amount.
_SUBJECTS: dict[ValueType, re.Pattern[str]] = {
    "date": re.compile(r"^when\b|\b(date|deadline)$"),
    "amount": re.compile(r"^how much\b|\b((sub)?total|amount|price|cost|balance|fee|tax)( due| paid| payable)?$"),
    "number": re.compile(r"^how many\b|\bquantity$"),
}
_AFTER_SUBJECT = re.compile(r" (of|for|on|in|at) .*|\W+$")


def expected_type(question: str) -> ValueType:
    subject = _AFTER_SUBJECT.sub("", " ".join(question.casefold().split()))
    return next((type for type, pattern in _SUBJECTS.items() if pattern.search(subject)), "text")


def question_for(field: FieldSpec) -> str:
    """Both `invoice_number` and `InvoiceNumber` are asked for as "What is the invoice number?"."""
    if field.question:
        return field.question
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", field.name).split()
    return f"What is the {' '.join(it if it.isupper() else it.lower() for it in words)}?"
