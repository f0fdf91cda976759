"""The signs of where a document comes from: its language, its currency and its addresses.

A sign's weight is the log of the odds that it gives to its locale's conventions.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from babel.languages import get_official_languages
from babel.localedata import exists

from wukong_reader.schema.month_names import folded

FAINT = 0.6
WEAK = 1.5
FAIR = 3.0
STRONG = 4.0
MIN_WORDS = 2  # of a language
MIN_SCRIPT_SHARE = 0.1  # OCR makes a few Chinese characters of any smudge.

# These are common on bills and receipts, and are no English words.
_WORDS = {
    "de_DE": "rechnung datum summe betrag gesamt mwst ust netto brutto danke vielen und fur ihr ihren uhr beleg gmbh",
    "fr_FR": "facture tva ttc montant merci votre vous paiement echeance siret heure prix les et du",
    "es_ES": "factura fecha importe iva gracias pago precio cantidad efectivo tarjeta vencimiento cif",
    "pt_BR": "fatura obrigado obrigada pagamento preco quantidade vencimento emissao cnpj nao contribuinte",
    "it_IT": "fattura totale importo grazie pagamento prezzo scontrino scadenza imponibile documento della",
    "nl_NL": "factuur factuurdatum totaal btw bedrag bedankt betaling aantal omschrijving kvk voor het een",
    "pl_PL": "faktura paragon fiskalny razem kwota sprzedaz sprzedazy zaplaty platnosci wystawienia nabywca ptu",
    "cs_CZ": "celkem dph castka uctenka dekujeme splatnosti dodavatel odberatel vystaveni dic",
    "hr_HR": "racun ukupno pdv oib iznos hvala cijena kolicina placanja vrijeme",
    "sv_SE": "kvitto moms totalt belopp betala och summa kop valkommen forfallodatum",
    "da_DK": "kvittering moms belob beloep dato tak takk mva betaling forfaldsdato forfallsdato",
    "fi_FI": "lasku kuitti yhteensa alv kiitos erapaiva paivamaara",
    "hu_HU": "szamla osszesen afa fizetendo nyugta koszonjuk adoszam",
    "ro_RO": "factura tva plata cantitate furnizor multumim valoare",
    "tr_TR": "fatura tarih toplam kdv tutar tesekkur vergi",
    "id_ID": "faktur tanggal jumlah terima kasih harga tunai kembali ppn",
    "vi_VN": "hoa ngay tien tong thanh toan",
}
_SCRIPTS = {
    "ko_KR": re.compile("[\uac00-\ud7a3]"),
    "ru_RU": re.compile("[А-я]"),
    "el_GR": re.compile("[Α-ω]"),
    "th_TH": re.compile("[\u0e01-\u0e5b]"),
    "he_IL": re.compile("[א-ת]"),
    "ar_AE": re.compile("[\u0621-\u064a]"),
    "zh_CN": re.compile("[\u3041-\u30ff\u4e00-\u9fff]"),
}
_KANA = re.compile("[\u3041-\u30ff円]")
# Each of these words or symbols is a sign by itself.
_NAMES = {
    ("en_US", FAIR): "USA",
    ("en_US", WEAK): "$ USD",
    ("en_US", FAINT): "Tax TAX",
    ("en_GB", FAIR): "UK",
    ("en_GB", WEAK): "VAT",
    ("de_DE", FAIR): "EUR Germany Deutschland",
    ("en_CA", FAIR): "Canada HST TVQ TPS QST",
    ("en_AU", FAIR): "ABN Australia Pty",
    ("en_IN", FAIR): "₹ GSTIN",
    ("en_MY", FAIR): "Malaysia Sdn SDN",
    ("en_SG", FAIR): "Singapore Pte",
    ("en_HK", FAIR): "HK Kowloon",
}
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
_STATE_NAMES = (
    "Alabama|Alaska|Arizona|Arkansas|California|Carolina|Colorado|Connecticut|Dakota|Delaware|Florida|Georgia|Hampshire"
    "|Hawaii|Idaho|Illinois|Indiana|Iowa|Jersey|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan"
    "|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|Ohio|Oklahoma|Oregon|Pennsylvania|Tennessee|Texas|Utah"
    "|Vermont|Virginia|Washington|Wisconsin|Wyoming|York"
)
# Each pattern starts with a fixed character, by which the search skips most of a text.
_PATTERNS = {
    "ZIP code": (re.compile(rf" (?=[A-Z])(?:{_STATES}|{_STATE_NAMES})[.,]? \d{{5}}(?!\d)"), "en_US", STRONG),
    "American telephone": (re.compile(r"-(?:(?<=\D\d{3}-\d{3}-)|(?<=\d{3}\) \d{3}-))\d{4}\b"), "en_US", WEAK),
    "twelve-hour clock": (re.compile(r":\d\d ?[AP]M\b"), "en_US", FAINT),
    "date without zeros": (re.compile(r"/(?:(?<=\s\d/)\d\d?|\d)/\d\d"), "en_US", FAINT),
    "sales tax": (re.compile(r" S(?:ales [Tt]ax|ALES TAX)"), "en_US", WEAK),
    "tip": (re.compile(r" (?:Gratuity|GRATUITY|Tip|TIP)\b"), "en_US", FAINT),
    # OCR makes these symbols of an E, so they count only beside an amount.
    "£": (re.compile(r"£ ?\d[\d,]*(?:\.\d\d|,\d{3})"), "en_GB", FAIR),
    "€": (re.compile(r"€(?: ?\d[\d.,]*[.,][\d-]|(?<=\d\d€)|(?<=\d\d €))"), "de_DE", FAIR),
    "British postcode": (re.compile(r" [A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b"), "en_GB", FAIR),
    "Canadian postcode": (re.compile(r" [ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b"), "en_CA", STRONG),
    "Australian postcode": (re.compile(r" (?:NSW|VIC|QLD|TAS|ACT) \d{4}\b"), "en_AU", STRONG),
    "foreign telephone": (re.compile(r" \+(?:[2-7]\d|9\d)[ (\d-]{8}"), "en_GB", WEAK),
}
_DOMAIN = re.compile(r"(?:www\.|@)[\w.-]+\.([a-z]{2})(?![\w.])")
_IBAN = re.compile(r"[ :]([A-Z]{2})\d\d ?[A-Z\d]{4} ?\d{4} ?[A-Z\d]{4}")
_DOMAINS_OF_NO_COUNTRY = frozenset({"ai", "cc", "co", "fm", "io", "ly", "me", "to", "tv"})
# Other codes, such as ALL, BHD and TOP, are mostly words.
_CURRENCIES = (
    "AED ARS AUD BRL CAD CHF CLP CNY CZK DKK GBP HKD HUF IDR ILS INR JOD JPY KRW KWD MXN MYR NOK NZD OMR PLN SAR "
    "SEK SGD THB TND TWD VND ZAR"
)
_WORD = re.compile(r"[^\W\d_]+|[$₹]")


class Sign(NamedTuple):
    name: str
    locale: str
    weight: float
    is_language: bool = False


def signs_of_origin(text: str) -> list[Sign]:
    """Return the signs in a document's text, those of its language first."""
    words = set(_WORD.findall(text))
    signs = _languages(text, words)
    named = _named_signs()
    signs += sorted({named[word] for word in words.intersection(named)})
    for name, (pattern, locale, weight) in _PATTERNS.items():
        if pattern.search(text):
            signs.append(Sign(name, locale, weight))
    domains = {"GB" if domain == "uk" else domain.upper() for domain in _DOMAIN.findall(text)}
    countries = {country for country in domains if country.lower() not in _DOMAINS_OF_NO_COUNTRY}
    for country in sorted(countries.union(_IBAN.findall(text))):
        if locale_there := _locale_of(country):
            signs.append(Sign(country, locale_there, FAIR))
    return signs


def _languages(text: str, words: set[str]) -> list[Sign]:
    if not text.isascii():
        for locale, script in _SCRIPTS.items():
            if len(script.findall(text)) >= MIN_SCRIPT_SHARE * len(text):
                is_japanese = locale == "zh_CN" and _KANA.search(text)
                return [Sign(locale, "ja_JP" if is_japanese else locale, STRONG, is_language=True)]
    plain = set(map(_folded_word, words))
    counts = {locale: len(plain & known) for locale, known in _known_words().items()}
    best = max(counts, key=counts.__getitem__)
    return [Sign(best, best, STRONG, is_language=True)] if counts[best] >= MIN_WORDS else []


_folded_word = lru_cache(maxsize=2**14)(folded)


@cache
def _known_words() -> dict[str, frozenset[str]]:
    return {locale: frozenset(words.split()) for locale, words in _WORDS.items()}


@cache
def _named_signs() -> dict[str, Sign]:
    signs: dict[str, Sign] = {}
    for (locale, weight), listed in _NAMES.items():
        names = listed.split()
        signs |= dict.fromkeys(names, Sign(names[0], locale, weight))
    for code in _CURRENCIES.split():
        # A currency's code starts with its country's.
        if home := _locale_of(code[:2]):
            signs[code] = Sign(code, home, FAIR)
    return signs


@cache
def _locale_of(country: str) -> str | None:
    """Return the locale of the country's commonest official language."""
    for language in get_official_languages(country, de_facto=True):
        if exists(f"{language}_{country}") or exists(f"{language}_Hans_{country}"):
            return f"{language}_{country}"
    return None
