"""The shapes and the checksums of IBANs and VAT ids, which python-stdnum knows."""

import re
from functools import lru_cache

from stdnum import iban
from stdnum.util import get_cc_module

# These countries' ids have a checksum. The first are those that print their country in front.
_PREFIXED = [
    "AT",
    "BE",
    "BG",
    "CH",
    "CY",
    "CZ",
    "DE",
    "DK",
    "EE",
    "EL",
    "ES",
    "FI",
    "FR",
    "GB",
    "HR",
    "HU",
    "IE",
    "IT",
    "LT",
    "LU",
    "LV",
    "MT",
    "NL",
    "NO",
    "PL",
    "PT",
    "RO",
    "SE",
    "SI",
    "SK",
    "XI",
]
VAT_COUNTRIES = (
    *_PREFIXED,
    *["AR", "AU", "BR", "CA", "CL", "CN", "CO", "GR", "IL", "IN", "JP", "KR", "NZ", "RU", "TR"],
)
_OTHER_CODES = {"EL": "GR", "XI": "GB"}

IBAN_SHAPE = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{11,30}")
VAT_SHAPE = re.compile(rf"(?:{'|'.join(_PREFIXED)})?(?=(?:[A-Z]*\d){{6}})(?![A-Z]{{3}})[A-Z\d]{{8,18}}")
_LIKE_DIGITS = str.maketrans("OQDILZSB", "00011258")


def compact(text: str) -> str:
    return "".join(filter(str.isalnum, text)).upper()


@lru_cache(1 << 12)
def is_iban(value: str) -> bool:
    # Some countries' own checks know every bank, and would refuse a new one.
    return bool(IBAN_SHAPE.fullmatch(value)) and iban.is_valid(value, check_country=False)


def mended_iban(value: str) -> str | None:
    """Return the IBAN in which OCR has read some digits as letters, if that is all that is wrong with it."""
    for bank_letters in (0, 4):
        kept = slice(4, 4 + bank_letters)
        mended = (
            value[:2] + value[2:4].translate(_LIKE_DIGITS) + value[kept] + value[kept.stop :].translate(_LIKE_DIGITS)
        )
        if is_iban(mended):
            return mended
    return None


@lru_cache(1 << 12)
def is_vat_id(value: str, country: str) -> bool:
    """`country` is that of an id which does not name its own, or else empty."""
    if value[:2] in _PREFIXED and not value.isdigit():
        country = value[:2]
    elif country not in VAT_COUNTRIES:
        return False
    module = get_cc_module(_OTHER_CODES.get(country, country), "vat")
    # Most countries' modules take the prefix, and Switzerland's needs a suffix that is often left out.
    forms = (value, value.removeprefix(country), f"{value}MWST")
    return module is not None and any(module.is_valid(form) for form in forms)
