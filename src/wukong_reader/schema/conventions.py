"""The conventions by which a value can be written, and the values that a document prints under each.

A convention is an order of day, month and year, or a decimal mark. A kind's parser forgives a text that breaks its
locale's convention. Here such a text has no reading, so that it counts as evidence for another.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

from wukong_reader.page import Document, FieldValue

# Inference chooses among these, and prefers the earlier. Any other must be named in the schema.
COMMON_LOCALES = (
    *("en_US", "en_GB", "de_DE", "de_CH", "fr_FR", "es_ES", "es_MX", "it_IT", "pt_BR", "nl_NL", "pl_PL", "ru_RU"),
    *("tr_TR", "id_ID", "zh_CN", "sv_SE"),
)
MAX_SAMPLE = 100  # documents whose pages are searched for one decision

# It takes a text and whether that is money, and gives the log of the odds for some conventions.
Weigher = Callable[[str, bool], Mapping[str, float]]


class Notation(ABC):
    """A set of rival conventions. Kinds that are written alike, as amounts and numbers are, share one."""

    # Each convention has a locale that follows it. Models store the conventions' names, which no two notations share.
    conventions: Mapping[str, str]
    # These are the logs of the odds against the conventions that few countries follow.
    rare: Mapping[str, float] = {}
    # This completes "The documents have ... than the locale".
    other_convention: str
    # A value of this form means the same under every convention.
    canonical: re.Pattern[str]
    # The groups of each match, joined, are a text on a page that may be a value.
    printed: re.Pattern[str]

    @abstractmethod
    def parse(self, text: str, locale: str) -> str | None:
        """Return the value of a text of any kind that has this notation."""

    @abstractmethod
    def comparable(self, value: str) -> str:
        """Return a key that is equal for equal values."""

    @abstractmethod
    def convention_of(self, locale: str) -> str:
        """Return the locale's convention. The few locales with a rarer one get the nearest."""

    @abstractmethod
    def values_by_convention(self, text: str) -> dict[str, str] | None:
        """Return the text's value under each convention that it obeys, or None if no convention bears on it."""

    @abstractmethod
    def contested(self, text: str, locale: str) -> Sequence[str]:
        """Return the conventions that a text obeys if they give it different values, or else none."""

    @abstractmethod
    def shown_by(self, page_text: str, locale: str) -> "Weigher":
        """Return what a document's other values say of each contested text in it."""

    def is_mixed_in(self, locale: str) -> bool:
        """Return whether people there follow several conventions."""
        return False

    def other_meaning(self, text: str, locale: str) -> str | None:
        """Return the value that a text would have in another language, unless the locale's own settles it."""
        return None

    def locale_of_printed(self, locale: str) -> str:
        """Return the locale whose words are needed to read the `printed` texts of a document in `locale`."""
        return locale

    def keyed_text(self, label: FieldValue) -> str:
        """Return the label's text, without what a spreadsheet or a database did to it."""
        return (label.value or label.text or "").strip()

    def is_certain(self, label: FieldValue) -> bool:
        """Return whether the label has a value already, so that no convention bears on it."""
        return label.value is not None and bool(self.canonical.fullmatch(label.value))

    def locale_for(self, text: str, locale: str) -> str:
        """Return `locale`, or another that knows the text's words. A table need not be in its documents' language."""
        return next((other for other in (locale, *COMMON_LOCALES) if self.parse(text, other)), locale)

    def readings(self, text: str, locale: str) -> Mapping[str, str]:
        """Return the text's `comparable` value under each convention that it obeys. `locale` gives only the words."""
        return _readings(self, text, locale)

    def label_readings(self, label: FieldValue, locale: str) -> Mapping[str, str]:
        text = self.keyed_text(label)
        if self.is_certain(label):
            return dict.fromkeys(self.conventions, self.comparable(text))
        return self.readings(text, self.locale_for(text, locale))


@lru_cache(maxsize=2**16)
def _readings(notation: Notation, text: str, locale: str) -> Mapping[str, str]:
    values = notation.values_by_convention(text)
    if values is None:
        value = notation.parse(text, locale)
        values = dict.fromkeys(notation.conventions, value) if value else {}
    return {convention: notation.comparable(value) for convention, value in values.items()}


class PrintedValues:
    """The texts on a document's pages that look like dates or numbers. The pages are searched on first use."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._texts: dict[Notation, set[str]] = {}
        self._values: dict[tuple[Notation, str], set[str]] = {}
        self.is_verbatim = document.verbatim
        # `form_learning` keeps the words and their keys here, as they are printed and with their numbers in digits.
        self.keyed_words: dict[bool, tuple[Sequence[str], Sequence[str]]] = {}

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for page in self._document.pages for word in page.words)

    @cached_property
    def letters(self) -> str:
        """The letters and digits of the text, in lower case."""
        return "".join(filter(str.isalnum, self.text.casefold()))

    def texts(self, notation: Notation) -> set[str]:
        if notation not in self._texts:
            self._texts[notation] = set(map("".join, notation.printed.findall(self.text)))
        return self._texts[notation]

    def values(self, notation: Notation, locale: str) -> set[str]:
        """Return the `comparable` values of the texts that obey the locale."""
        convention = notation.convention_of(locale)
        locale = notation.locale_of_printed(locale)
        if (notation, locale) not in self._values:
            found = (notation.readings(text, locale).get(convention) for text in self.texts(notation))
            self._values[notation, locale] = set(filter(None, found))
        return self._values[notation, locale]
