"""One of a few options, such as a category, a way to pay, or yes and no. It need not be printed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wukong_reader.page import FieldValue
from wukong_reader.schema.form_learning import learn_form
from wukong_reader.schema.kinds.base import ValueKind, label_text
from wukong_reader.schema.label_columns import PLACEHOLDERS, LabelColumn, without_point_zero
from wukong_reader.schema.names import is_name_printed
from wukong_reader.schema.normal_forms import printed_forms
from wukong_reader.schema.parsing import comparable_text, single_spaced
from wukong_reader.schema.spans import Spans
from wukong_reader.settings import FieldSpec

MAX_OPTIONS = 40
MIN_LABELS_AN_OPTION = 2.5  # on average
MAX_SINGLE = 0.2  # A column in which more of the labels occur only once will go on getting new ones.
MIN_PRINTED = 0.6  # Labels that are printed this often are names or identifiers, which the next document may add to.
MAX_PRINTED_CODES = 0.3  # Digits are a choice only if they are hardly ever printed, as a ledger's accounts are.
MAX_WORDS_AS_OPTIONS = 5
LETTERHEAD = 60  # letters
MIN_ALL_PRINTED = 0.8  # A form prints the options that are not ticked too.

_YES = [
    "yes",
    "y",
    "true",
    "x",
    "ja",
    "j",
    "oui",
    "si",
    "sí",
    "sì",
    "sim",
    "tak",
    "wahr",
    "vrai",
    "verdadero",
    "vero",
    "waar",
    "是",
    "有",
    "☑",
    "☒",
    "✓",
    "✔",
    "✅",
    "√",
    "✗",
    "✘",
]
_NO = [
    "no",
    "n",
    "false",
    "nein",
    "non",
    "nee",
    "nej",
    "não",
    "nao",
    "nie",
    "falsch",
    "faux",
    "falso",
    "onwaar",
    "否",
    "无",
    "☐",
    "□",
]
_ANSWERS = dict.fromkeys(_YES, "☑") | dict.fromkeys(_NO, "☐")
_TICKS = "☑☐"


@dataclass(frozen=True)
class ChoiceKind(ValueKind):
    options: tuple[str, ...] = ()

    name = "choice"
    is_chosen = True
    precedence = 1

    @property
    def description(self) -> str:
        return f"one of {', '.join(self.options)}"

    def for_field(self, spec: FieldSpec) -> Self:
        return replace(self, options=spec.of)

    def completed(self, spec: FieldSpec, column: LabelColumn) -> FieldSpec:
        """The options are the labels, the commonest first, each in its commonest spelling."""
        if spec.of:
            return spec
        texts = _texts(column)
        key = _answer if _are_answers(texts) else comparable_text
        spellings: dict[str, str] = {}
        for text, _ in sorted(Counter(texts).items(), key=lambda counted: (-counted[1], counted[0])):
            spellings.setdefault(key(text), text)
        return spec.model_copy(update={"of": tuple(spellings.values())})

    def parse(self, text: str, locale: str) -> str | None:
        return self._by_key.get(self.comparable(single_spaced(text)))

    def comparable(self, value: str) -> str:
        return _answer(value) if self._is_yes_or_no else comparable_text(value)

    def spans_to_parse(self, spans: Spans) -> np.ndarray:
        """A span must be whole words with as many letters as an option, or a single mark."""
        letters = spans.count_of("isalnum")
        words = [*self.options, *(_ANSWERS if self._is_yes_or_no else ())]
        lengths = [sum(map(str.isalnum, word)) for word in words]
        is_mark = (letters == 0) & (spans.end - spans.begin == 1)
        fits = np.isin(letters, lengths) & ((letters > 0) | is_mark)
        return np.flatnonzero(fits & (spans.line_counts == 1))

    def typed_label(self, label: FieldValue, locale: str) -> FieldValue:
        text = without_point_zero(label_text(label))
        option = self.parse(text, locale)
        if not text or (option is None and text.casefold() in PLACEHOLDERS):
            return FieldValue()
        return replace(label, value=option or text)

    def suits(self, column: LabelColumn, locale: str) -> bool:
        texts = _texts(column)
        if texts and _are_answers(texts):
            return True
        counts = Counter(map(comparable_text, texts))
        single = sum(count == 1 for count in counts.values())
        if not 0 < len(counts) <= min(MAX_OPTIONS, len(texts) / MIN_LABELS_AN_OPTION) or single > MAX_SINGLE * len(
            texts
        ):
            return False
        has_digits = any(character.isdigit() for text in texts for character in text)
        if has_digits:
            return _are_unprinted_codes(column, texts)
        if _printed_share(column, None) < MIN_PRINTED or _are_all_ticked_off(column, texts):
            return True
        # A few words in lower case, such as card and cash, are no names unless they head their documents.
        are_words = len(counts) <= MAX_WORDS_AS_OPTIONS and all(text.islower() and "." not in text for text in texts)
        return are_words and _printed_share(column, LETTERHEAD) < MIN_PRINTED

    @cached_property
    def _is_yes_or_no(self) -> bool:
        return _are_answers(self.options) and len(set(map(_answer, self.options))) == len(self.options)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {self.comparable(option): option for option in self.options}


def _texts(column: LabelColumn) -> list[str]:
    return [without_point_zero(label_text(label)) for label, _ in column.labels]


def _answer(text: str) -> str:
    """An emoji may come with a variation selector."""
    return _ANSWERS.get(text.replace("\ufe0f", "").casefold(), comparable_text(text))


def _are_answers(texts: Sequence[str]) -> bool:
    return all(_answer(text) in _TICKS for text in texts)


def _are_unprinted_codes(column: LabelColumn, texts: Sequence[str]) -> bool:
    """Dates and amounts have marks among their digits, and may be printed in many ways."""
    is_figure = [not any(map(str.isalpha, text)) and not text.isdigit() for text in texts]
    if any(is_figure):
        return False
    form = learn_form(column)
    found = []
    for label, printed in column.sample():
        text = without_point_zero(label_text(label))
        spellings = [text, *(printed_forms(text, form) if form else ())]
        found.append(any(comparable_text(spelling) in printed.letters for spelling in spellings))
    return sum(found) <= MAX_PRINTED_CODES * len(found)


def _printed_share(column: LabelColumn, within: int | None) -> float:
    """Return the share of the labels that are printed `within` so many letters of their documents' start."""
    found = [is_name_printed(label_text(label), printed.letters[:within]) for label, printed in column.sample()]
    return sum(found) / len(found)


def _are_all_ticked_off(column: LabelColumn, texts: Sequence[str]) -> bool:
    """Say whether the documents print more options than their own, each beside a box."""
    options = set(map(comparable_text, texts))
    found = []
    for _, printed in column.sample():
        stretches = list(map(comparable_text, re.split(f"[{_TICKS}]", printed.text)))
        after = {option for option in options for stretch in stretches[1:] if stretch.startswith(option)}
        before = {option for option in options for stretch in stretches[:-1] if stretch.endswith(option)}
        found.append(max(len(after), len(before)) > 1)
    return sum(found) >= MIN_ALL_PRINTED * len(found)
