"""VAT ids and IBANs whose checksums hold."""

import string
from collections.abc import Callable
from importlib import import_module
from itertools import product
from random import Random

from stdnum import iban, luhn
from stdnum.es import ccc
from stdnum.no import kontonr

from wukong_reader.synth.business.content.inventor import from_pattern

_CHECK = "*"
# Each country has its module in python-stdnum, the pattern of its ids, and the characters that may be their checks.
_VAT_IDS = {
    "AT": ("uid", "U%######*", string.digits),
    "AU": ("abn", "%########**", string.digits),
    "BE": ("vat", "0%######**", string.digits),
    "BR": ("cnpj", "########0001**", string.digits),
    "CA": ("bn", "%#######*RT0001", string.digits),
    "CH": ("uid", "CHE%#######*", string.digits),
    "CN": ("uscc", "91%#0%0#MA^^^^^^^*", string.digits + string.ascii_uppercase),
    "CZ": ("dic", "2######*", string.digits),
    "DE": ("vat", "%#######*", string.digits),
    "DK": ("cvr", "%######*", string.digits),
    "EE": ("kmkr", "10######*", string.digits),
    "ES": ("cif", "B#######*", string.digits),
    "FI": ("alv", "%######*", string.digits),
    "GB": ("vat", "%######**", string.digits),
    "GR": ("vat", "%#######*", string.digits),
    "HR": ("oib", "%#########*", string.digits),
    "IE": ("vat", "%######*", string.ascii_uppercase),
    "IN": ("gstin", "2%AA?C?%###?1Z*", string.digits + string.ascii_uppercase),
    "IT": ("iva", "0######0%#*", string.digits),
    "MX": ("rfc", "???0#0%1#?#*", string.digits + "A"),
    "NL": ("btw", "8#######*B01", string.digits),
    "NO": ("orgnr", "9#######*", string.digits),
    "NZ": ("ird", "10######*", string.digits),
    "PL": ("nip", "%########*", string.digits),
    "PT": ("nif", "50######*", string.digits),
    "RO": ("cui", "%######*", string.digits),
    "SE": ("vat", "556######*01", string.digits),
    "SG": ("uen", "201######*", string.ascii_uppercase),
}
# These countries' ids are made without a checksum.
_UNCHECKED_VAT_IDS = {
    "AE": "100#########003",
    "BH": "2000#######0002",
    "MY": "00##########",
    "OM": "1100######",
    "PH": "#########000",
    "SA": "3#########00003",
    "ZA": "4#########",
}


def national_vat_id(country: str, random: Random) -> str:
    """Return an id without the prefix that it has in the EU."""
    if country == "FR":
        return _french_vat_id(random)
    if country in _UNCHECKED_VAT_IDS:
        return from_pattern(_UNCHECKED_VAT_IDS[country], random)
    module, pattern, checks = _VAT_IDS[country]
    package = "in_" if country == "IN" else country.lower()
    is_valid = import_module(f"stdnum.{package}.{module}").is_valid
    while True:
        if found := _completed(from_pattern(pattern, random), checks, is_valid):
            return found


def make_iban(country: str, account_pattern: str, random: Random) -> str:
    account = from_pattern(account_pattern, random)
    if country == "ES":
        account = account[:8] + ccc.calc_check_digits(account) + account[10:]
    while country == "NO" and not kontonr.is_valid(account):
        account = from_pattern(account_pattern, random)
    if country == "BE":
        account += f"{int(account) % 97 or 97:02}"
    return country + iban.calc_check_digits(f"{country}00{account}") + account


def masked(characters: str, mask: str) -> str:
    """Put the characters in the places of the mask's # signs."""
    return mask.replace("#", "{}").format(*characters)


def _completed(number: str, checks: str, is_valid: Callable[[str], bool]) -> str | None:
    template = number.replace(_CHECK, "{}")
    candidates = (template.format(*choice) for choice in product(checks, repeat=number.count(_CHECK)))
    return next(filter(is_valid, candidates), None)


def _french_vat_id(random: Random) -> str:
    siren = from_pattern("%#######", random)
    siren += luhn.calc_check_digit(siren)
    return f"{(12 + 3 * (int(siren) % 97)) % 97:02}{siren}"
