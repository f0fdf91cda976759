"""What the XML of an electronic invoice states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

XML_SOURCE = "xml"  # This is the `text_source` of the pages that are drawn for a file that is only XML.
# The XML of a credit note has these the other way round.
SIGNED_TERMS = frozenset({"net", "tax", "tax_parts", "total", "amount_due", "amount"})

Terms = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class EInvoice:
    """The terms are named as the fields and columns of wukong-invoice are. One that the XML lacks is left out.

    A term may have several values, such as a legal name and a trading name, and the first is preferred.
    Dates are ISO dates and numbers are plain decimals, unless the XML has them in no valid form.
    The amounts of a credit note are negative. `texts` has all that the XML says outside its lines, as it is written.
    `is_sign_unsure` marks a credit note whose XML is itself negative, which may be a slip or a charge.
    """

    syntax: str
    fields: Terms
    lines: Sequence[Terms]
    texts: Sequence[str]
    is_credit_note: bool
    is_sign_unsure: bool


def negated(decimal: str) -> str:
    if decimal.startswith("-"):
        return decimal[1:]
    return f"-{decimal}" if decimal.strip("0.") else decimal
