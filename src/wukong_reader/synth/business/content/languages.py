"""Loading the data files: one for each language with its countries, and one for what all of them share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

Lists = Mapping[str, tuple[str, ...]]

_DATA = Path(__file__).parent.parent / "data"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

LANGUAGES = tuple(sorted(path.stem for path in (_DATA / "languages").glob("*.yaml")))


@dataclass(frozen=True)
class Country:
    """A country, as the writers of one language know it.

    `local` has the lists that hold in whatever language a sender writes, such as banks and date formats. `lists` adds
    the wording to them. `chances` gives the share of senders with each habit, and `layouts` each layout's weight.
    A country without `has_tills` writes invoices in this language, but its till receipts in another.
    """

    code: str
    language: str
    share: float
    has_tills: bool
    locale: str
    faker: str
    currency: str
    price_level: float
    layouts: Mapping[str, float]
    chances: Mapping[str, float]
    local: Lists
    lists: Lists
    forms: Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Trade:
    """Each language lists a trade's `names_<name>` and `goods_<name>`, unless it borrows the `words` of another."""

    name: str
    kind: str
    share: float
    category: str
    prices: tuple[float, float]
    quantities: str
    most_items: int
    reduced_share: float = 0.0
    words: str = ""


@cache
def countries() -> tuple[Country, ...]:
    return tuple(_country(language, code) for language in LANGUAGES for code in _language(language)["countries"])


@cache
def trades() -> tuple[Trade, ...]:
    return tuple(Trade(name=name, **entry) for name, entry in _common()["trades"].items())


@cache
def wording(language: str) -> Lists:
    """Return a language's lists, without any country's changes to them."""
    return _split(_common()["lists"] | _language(language)["wording"])


def _country(language: str, code: str) -> Country:
    entry = _language(language)["countries"][code]
    local = _split(_common()["local"] | _language(language)["local"] | entry.get("local", {}))
    locale = entry.get("locale", f"{language}_{code}")
    return Country(
        code=code,
        language=language,
        share=entry["share"],
        has_tills=entry.get("has_tills", True),
        locale=locale,
        faker=entry.get("faker", locale),
        currency=entry["currency"],
        price_level=entry.get("price_level", 1),
        layouts=entry["layouts"],
        chances=_common()["chances"] | entry.get("chances", {}),
        local=local,
        lists={**wording(language), **_split(entry.get("wording", {})), **local},
        forms=entry.get("forms", {}),
    )


def _split(texts: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    return {name: tuple(text.split(" | ")) if text else () for name, text in texts.items()}


def _common() -> dict[str, Any]:
    return _read(_DATA / "common.yaml")


def _language(language: str) -> dict[str, Any]:
    return _read(_DATA / "languages" / f"{language}.yaml")


@cache
def _read(path: Path) -> dict[str, Any]:
    return yaml.load(path.read_text(encoding="utf-8"), _LOADER)
