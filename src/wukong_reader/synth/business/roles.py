"""The parts that a word can play in a document."""

FIELDS = (
    "supplier",
    "customer",
    "invoice_number",
    "order_number",
    "date",
    "due_date",
    "net",
    "tax",
    "total",
    "currency",
    "iban",
    "vat_id",
)
COLUMNS = ("description", "quantity", "unit_price", "amount")
VALUE_ROLES = (*FIELDS, *(f"items.{column}" for column in COLUMNS))
_OTHER_ROLES = (
    "title",
    "supplier_alias",  # This is the supplier's name in another form than its label, as in a logo.
    "supplier_address",
    "supplier_web",
    "customer_address",
    "other_name",
    "other_date",
    "other_amount",
    "paid_amount",  # This is cash given, a card payment or a prepayment. It often equals the total.
    "other_id",
    "other_key",
    "item_detail",
    "item_other",
)
ROLES = ("", *VALUE_ROLES, *(f"{role}.key" for role in VALUE_ROLES), *_OTHER_ROLES)


def key_role(role: str) -> str:
    """Return the role of the key or heading of a value that has this role."""
    return f"{role}.key" if role in VALUE_ROLES else "other_key"


def _rank(role: str) -> int:
    if not role:
        return 0
    if role.endswith("key"):
        return 1
    if role == "currency":
        return 2
    return 4 if role in VALUE_ROLES else 3


# A word that is glued together from several parts, such as "Nr.123" or "$5.00", takes the role of highest rank.
RANKS = {role: _rank(role) for role in ROLES}
