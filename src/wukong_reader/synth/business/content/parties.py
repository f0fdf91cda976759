"""Companies and people, with their names, addresses and ids."""

import re
import unicodedata
from dataclasses import dataclass

from wukong_reader.synth.business.content.identifiers import make_iban, masked, national_vat_id
from wukong_reader.synth.business.content.inventor import Inventor
from wukong_reader.synth.business.content.languages import Trade

_BARE_NAME_SHARE = 0.24  # These names have no word of their trade.


@dataclass(frozen=True)
class Name:
    """`full` has the legal form, if there is one. `brand` lacks it, and `core` also lacks the words of the trade."""

    full: str
    brand: str
    core: str


@dataclass(frozen=True)
class Party:
    """`vat_id` and `iban` are as the party prints them, and are empty if it has none."""

    name: Name
    ledger_name: str
    is_person: bool
    address: tuple[str, ...]
    city: str
    country_name: str
    phone: str
    web: str
    mail: str
    vat_id: str
    iban: str
    bank: str
    bic: str


def make_company(inventor: Inventor, trade: Trade) -> Party:
    random = inventor.random
    city = inventor.slot("cities")
    name = company_name(inventor, trade, city.partition(",")[0])
    ledger_name = name.full if random.random() < 0.12 else name.brand
    ledger_name = " ".join(word.capitalize() if _is_one_case(word) else word for word in ledger_name.split())
    if random.random() < 0.2:
        name = Name(name.full.upper(), name.brand.upper(), name.core.upper())
    return _party(inventor, name, ledger_name, city, is_person=False)


def make_person(inventor: Inventor) -> Party:
    person = inventor.slot("people")
    return _party(inventor, Name(person, person, person), person, inventor.slot("cities"), is_person=True)


def company_name(inventor: Inventor, trade: Trade, city: str) -> Name:
    random = inventor.random
    template = random.choice(inventor.lists[f"names_{trade.words or trade.name}"])
    if trade.kind == "invoice" and random.random() < inventor.country.chances["sole_trader"]:
        person = inventor.slot("people")
        full = person if random.random() < 0.6 else template.replace("*", person)
        return Name(full, full, person)
    is_shop = trade.kind in ("receipt", "hotel_bill")
    core = inventor.slot("shop_cores" if is_shop else "company_cores", city=city)
    brand = template.replace("*", core)
    if core != city and len(core) > 2 and random.random() < _BARE_NAME_SHARE:
        brand = core
    if random.random() >= inventor.country.chances["legal_form"]:
        return Name(brand, brand, core)
    return Name(inventor.slot("legal_forms", city=city).replace("*", brand), brand, core)


def make_address(inventor: Inventor, city: str) -> tuple[str, ...]:
    lines = [inventor.slot("streets"), inventor.slot("towns", city=city)]
    if inventor.random.random() < 0.22:
        lines.insert(inventor.random.randrange(2), inventor.slot("premises"))
    return tuple(part for line in lines for part in line.split(" / "))


def printed_iban(inventor: Inventor) -> str:
    patterns = inventor.lists["iban_accounts"]
    if not patterns:
        return ""
    iban = make_iban(inventor.country.code, inventor.random.choice(patterns), inventor.random)
    if inventor.random.random() < 0.35:
        return iban
    return " ".join(iban[start : start + 4] for start in range(0, len(iban), 4))


def _party(inventor: Inventor, name: Name, ledger_name: str, city: str, is_person: bool) -> Party:
    random = inventor.random
    domain = _domain(inventor, name)
    town = city.partition(",")[0]
    return Party(
        name=name,
        ledger_name=ledger_name,
        is_person=is_person,
        address=make_address(inventor, city),
        city=town,
        country_name=inventor.slot("country_names"),
        phone=inventor.slot("phones"),
        web=random.choice(("www.", "www.", "www.", "www.", "", "https://www.", "http://www.", "https://")) + domain,
        mail=inventor.slot("mail_addresses", domain=domain, user=domain.partition(".")[0]),
        vat_id="" if is_person else _vat_id(inventor),
        iban=printed_iban(inventor),
        bank=inventor.slot("banks", city=town),
        bic=inventor.slot(f"=????{inventor.country.code}?%") + random.choice(("", "", "XXX")),
    )


def _vat_id(inventor: Inventor) -> str:
    masks = inventor.lists["vat_masks"]
    if not masks:
        return ""
    number = national_vat_id(inventor.country.code, inventor.random)
    return masked(number, inventor.random.choice(masks))


def _domain(inventor: Inventor, name: Name) -> str:
    random = inventor.random
    if re.fullmatch(r"\w{3,}(\.[a-zA-Z]{2,3})+", name.core):
        return name.core.lower()
    source = name.core if len(name.core) > 3 and random.random() < 0.45 else name.brand
    plain = unicodedata.normalize("NFKD", source.casefold().replace("ł", "l")).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", re.sub("['.]", "", plain))[:3]
    # Some firms are known on the web by a name that is not their own.
    if not words or random.random() < 0.07:
        words = [inventor.slot("coined")]
    return random.choice(("", "", "-")).join(words) + inventor.slot("domains")


def _is_one_case(word: str) -> bool:
    """Short words are left alone, since they are initials or words such as "de" and "und"."""
    return len(word) > 3 and "." not in word and (word.isupper() or word.islower())
