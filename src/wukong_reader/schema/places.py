"""The countries that a text names, by themselves, by a large city, or by the code of a telephone number."""

import re
from functools import cache

from babel import Locale
from babel.core import get_global

# Only these are looked for, since the names of small places are as often those of people and dishes.
_DIALLING_CODES = """
    AE971 AR54 AT43 AU61 BE32 BR55 CA CH41 CL56 CN86 CZ420 DE49 DK45 EE372 ES34 FI358 FR33 GB44 GR30 HK852 HR385 HU36
    ID62 IE353 IL972 IN91 IS354 IT39 JP81 KR82 LT370 LU352 LV371 MX52 MY60 NL31 NO47 NZ64 PH63 PL48 PT351 RO40 RU SA966
    SE46 SG65 SI386 SK421 TH66 TR90 TW886 UA380 US VN84 ZA27
"""
_COUNTRIES = {entry[:2]: entry[2:] for entry in _DIALLING_CODES.split()}
_OF_CODE = {code: country for country, code in _COUNTRIES.items() if code}
_OTHER_PLACES = {
    "AU": "sydney melbourne brisbane",
    "CA": "toronto vancouver montréal montreal québec quebec ontario ottawa calgary",
    "CH": "schweiz suisse zürich genève basel",
    "CN": "beijing shenzhen guangzhou",
    "GB": "england scotland edinburgh glasgow manchester",
    "HK": "kowloon 香港",
    "IN": "mumbai delhi bengaluru bangalore",
    "SE": "sverige göteborg malmö",
}
_DIALLED = re.compile(rf"\+ ?({'|'.join(_OF_CODE)})[ )(./-]*\d[\d ()./-]{{6}}")
_WORD = re.compile(r"[^\W\d_]+")


def named_countries(text: str) -> set[str]:
    words = _WORD.findall(text.casefold())
    runs = {*words, *map("".join, zip(words, words[1:], strict=False))}
    places = _places()
    return {places[run] for run in runs.intersection(places)} | {_OF_CODE[code] for code in _DIALLED.findall(text)}


@cache
def _places() -> dict[str, str]:
    """The CLDR names each country, and a city of each time zone. Those of countries with many zones are small."""
    zones: dict[str, list[str]] = {}
    for zone, country in get_global("zone_territories").items():
        zones.setdefault(country, []).append(zone.rpartition("/")[2])
    names = Locale("en").territories
    places = {}
    for country in _COUNTRIES:
        cities = zones[country] if len(zones[country]) <= 3 else []
        for name in (names[country], *cities, *_OTHER_PLACES.get(country, "").split()):
            places["".join(_WORD.findall(name.casefold()))] = country
    return places
