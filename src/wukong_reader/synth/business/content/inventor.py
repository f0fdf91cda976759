"""Making up names, words and numbers for the slots of a template."""

import re
import string
from functools import cache
from random import Random
from typing import Any

from faker import Factory

from wukong_reader.synth.business.content.languages import Country, Lists

SLOT = re.compile(r"\{([^{}]+)\}")

_ALPHABETS = {
    "#": string.digits,
    "%": "123456789",
    "?": "ABCDEFGHJKLMNPRSTUVWXZ",
    "^": "0123456789ABCDEF",
    "@": string.ascii_letters + string.digits,
}
_FAKER_METHODS = {"first": "first_name", "last": "last_name", "road": "street_name", "place": "city", "word": "word"}


def from_pattern(pattern: str, random: Random) -> str:
    """Replace # by a digit, % by one that is not 0, ? by a capital, ^ by a hex digit and @ by a letter or digit."""
    return "".join(random.choice(_ALPHABETS[mark]) if mark in _ALPHABETS else mark for mark in pattern)


class Inventor:
    """A slot is `{=pattern}`, the name of a list, such as `{cities}`, or one of Faker's words, such as `{last}`.

    A slot that starts with a capital gives text that does.
    """

    def __init__(self, country: Country, lists: Lists, random: Random) -> None:
        self.country = country
        self.lists = lists
        self.random = random

    def expand(self, template: str, /, **given: str) -> str:
        return SLOT.sub(lambda slot: self.slot(slot[1], **given), template)

    def slot(self, name: str, /, **given: str) -> str:
        if name in given:
            return given[name]
        if name[0] == "=":
            return from_pattern(name[1:], self.random)
        if name[0].isupper():
            text = self.slot(name.lower(), **given)
            return text[:1].upper() + text[1:]
        if name in self.lists:
            return self.expand(self.random.choice(self.lists[name]), **given)
        # Faker has English words only for the United States, and gives Latin ones elsewhere.
        faker = _faker("en_US" if name == "word" and self.country.language == "en" else self.country.faker)
        faker.random = self.random
        return " ".join(getattr(faker, _FAKER_METHODS[name])().split())


@cache
def _faker(locale: str) -> Any:
    providers = [f"faker.providers.{name}" for name in ("person", "address", "lorem")]
    # Faker's weighted choices are slow, and rare names teach as much as common ones.
    return Factory.create(locale, providers, use_weighting=False)
