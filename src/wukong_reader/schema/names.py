"""Telling whether two spellings are of one name, and which ids and addresses in a document tell whose it is."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from wukong_reader.schema.checksums import compact, is_iban, is_vat_id

MIN_NAMES = 0.8  # A column holds names if this share of its labels looks like one.
MAX_NAME_WORDS = 10
MIN_PRINTED_LIKENESS = 85

# These are as `_plain_words` gives them, and each line's forms are the same.
_LEGAL_FORMS = """
    inc incorporated | corp corporation | co company cie | llc | llp | lp | plc | ltd limited | pty | pte | pvt private
    | gmbh mbh gesmbh | ag | kg | kgaa | ohg | ug | gbr | ek | ev | eg | se | sa | sas sasu | sarl | eurl | snc | sl slu
    | sau | srl srls | spa | bv | nv | vof | bvba | lda ltda | ab | hb | as | aps | oy | spzoo | spj | spk | sro | doo
    | sdn | bhd berhad | 有限公司 有限责任公司 | 股份有限公司
"""
_FORM_OF = {form: forms.split()[0] for forms in _LEGAL_FORMS.split("|") for form in forms.split()}
_CHINESE_FORM = re.compile("(股份有限公司|有限责任公司|有限公司)$")
_DOTTED = re.compile(r"\bsp\.? ?z\.? ?o\.? ?o\b|\b(?:[a-z]{1,2}\. ?){1,3}[a-z]\b(?=\.|$)")
_WORD = re.compile(r"[^\W_]+")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "ł": "l", "&": " and ", "'": "", "’": ""})
_JOINERS = frozenset({"and", "und", "et", "the"})

_WEB = re.compile(r"(?:www\. ?|@|https?://(?:www\.)?)((?:[a-z\d-]+\.)+[a-z]{2,6})\b")
_DOMAIN = re.compile(r"(?:\S+@|https?://)?(?:www\.)?((?:[a-z\d-]+\.)+[a-z]{2,6})(?:/\S*)?")
_HOSTS_OF_MANY = """
    gmail googlemail outlook hotmail live yahoo aol icloud gmx web t-online orange wanadoo free qq 163 126 facebook
    instagram twitter linkedin paypal stripe google
"""
_SHARED_HOSTS = frozenset(_HOSTS_OF_MANY.split())
_ID_START = re.compile(r"(?<![A-Z])[A-Z]{2}[ -]?[UE]?[ -]?\d[\dA-Z .-]{7,42}")


class Name(NamedTuple):
    """A name's `words` in lower case, with no accents, and apart from them its `legal_forms`."""

    words: tuple[str, ...]
    legal_forms: frozenset[str]

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def digits(self) -> str:
        return "".join(filter(str.isdigit, self.key))

    def contradicts(self, other: "Name") -> bool:
        """Two firms of a group may differ only in a number or in their legal form."""
        forms_differ = self.legal_forms and other.legal_forms and self.legal_forms != other.legal_forms
        return bool(forms_differ) or self.digits != other.digits


@lru_cache(1 << 14)
def parse_name(text: str) -> Name:
    words = _plain_words(text)
    forms = set()
    while len(words) > 1 and words[-1] in _FORM_OF:
        forms.add(_FORM_OF[words.pop()])
    # "Co" is as often a part of the name, which one spelling has and another lacks.
    return Name(tuple(words), frozenset(forms - {"co"}))


def _plain_words(text: str) -> list[str]:
    plain = text.casefold()
    if not plain.isascii():
        decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFC", plain).translate(_UMLAUTS))
        plain = _CHINESE_FORM.sub(r" \1", "".join(mark for mark in decomposed if not unicodedata.combining(mark)))
    if "." in plain:
        plain = _DOTTED.sub(lambda letters: "".join(filter(str.isalpha, letters[0])), plain)
    words = _WORD.findall(plain.translate(_UMLAUTS))
    return [word for word in words if word not in _JOINERS] or words


def other_spellings(name: str) -> list[str]:
    """Return ways to print a name that a ledger spells out: with no legal form or "and", and with umlauts."""
    if not looks_like_a_name(name):
        return []
    plain = " ".join(parse_name(name).words)
    return [plain, plain.replace("ae", "ä").replace("oe", "ö").replace("ue", "ü")]


def looks_like_a_name(text: str) -> bool:
    """An identifier has many digits, and a term or a quantity starts with a number."""
    letters = sum(map(str.isalpha, text))
    digits = sum(map(str.isdigit, text))
    return letters >= 2 and 4 * digits <= letters and len(text.split()) <= MAX_NAME_WORDS


def are_names(texts: Iterable[str]) -> bool:
    different = set(texts)
    capitalised = [text for text in different if not text.islower() and not text[:1].isdigit()]
    return bool(different) and sum(map(looks_like_a_name, capitalised)) >= MIN_NAMES * len(different)


def is_name_printed(name: str, letters: str) -> bool:
    """Say whether a document's `letters` have most of a name, or one long word of several."""
    words = _WORD.findall(name.casefold())[: len(parse_name(name).words)]
    if len(words) > 1 and any(len(word) > 4 and word in letters for word in words):
        return True
    return bool(words) and fuzz.partial_ratio("".join(words), letters) >= MIN_PRINTED_LIKENESS


def printed_clues(text: str) -> set[str]:
    """Return a document's IBANs, its VAT ids that name their country, and the names of its web and mail domains."""
    clues = {host for domain in _WEB.findall(text.casefold()) if (host := _host(domain))}
    position = 0
    while found := _ID_START.search(text, position):
        # An id ends with one of its words, and the text does not say with which.
        words = found[0].split()
        values = [compact("".join(words[:count])) for count in range(len(words), 0, -1)]
        clues.update(value for value in values if len(value) >= 9 and (is_iban(value) or is_vat_id(value, "")))
        position = found.start() + 2
    return clues


def clue_of_cell(text: str) -> str | None:
    """Return the clue that a cell of a lookup file may be. Checksums are left to the documents, which are fewer."""
    if domain := _DOMAIN.fullmatch(text.casefold()):
        return _host(domain[1])
    return compact(text) if _ID_START.fullmatch(text.upper()) else None


def _host(domain: str) -> str | None:
    """Return the part of a domain that its owner chose, such as "acme" of shop.acme.co.uk."""
    *parts, _ = domain.split(".")
    if len(parts) > 1 and parts[-1] in ("co", "com", "org", "net", "gov", "ac"):
        parts.pop()
    return None if parts[-1] in _SHARED_HOSTS else parts[-1]
