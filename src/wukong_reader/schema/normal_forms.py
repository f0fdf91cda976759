"""Writing a printed text in the normal form in which it is keyed, and listing the ways to print a keyed one."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice, product

from wukong_reader.schema.parsing import comparable_text
from wukong_reader.settings import NormalForm

MAX_SPELLED = 120  # Larger numbers are seldom written in words alone.
MAX_FORMS = 200
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_UNITS = ("hour", "day", "week", "month", "year")
_ORDINAL = re.compile(r"\(?(\d+)(?:st|nd|rd|th)?\)?", re.IGNORECASE)
_JOINED = re.compile(r"(?<=[\w)])-(?=[^\W\d])|(?<=[^\W\d])(?=\(\d)")
_WORD_START = re.compile(r"(?<![^\W_])(?<![^\W_]['’])[^\W\d_]")


@lru_cache(1 << 12)
def in_form(text: str, form: NormalForm) -> str:
    spellings = dict(form.words)
    words = with_digits(text.split()) if form.digits else text.split()
    keyed = [spellings.get(comparable_text(word)) or in_case(word, form.case) for word in words]
    if form.digits and len(keyed) == 2 and keyed[0].isdigit() and keyed[1].removesuffix("s") in _UNITS:
        # The page may have "an 18-month term", or "the first anniversary".
        keyed[1] = keyed[1].removesuffix("s") + "s" * (keyed[0] != "1")
    return " ".join(keyed).translate(dict.fromkeys(map(ord, form.without))).strip() or text


def in_case(word: str, case: str | None) -> str:
    if case == "title":  # A word that is not all in capitals, such as "eBay" or "of", shows its own case.
        return _WORD_START.sub(lambda letter: letter[0].upper(), word.lower()) if word.isupper() else word
    return {"upper": word.upper(), "lower": word.lower()}.get(case or "", word)


def with_digits(words: Sequence[str]) -> list[str]:
    """Write "three", "third", "3rd" and "three (3)" as 3, and "one-year" as two words."""
    written: list[str] = []
    was_spelled = False
    for word in (part for whole in words for part in _parted(whole)):
        spelled = _spelled_numbers().get(comparable_text(word))
        figure = _ORDINAL.fullmatch(word)
        number = spelled or (figure[1] if figure else None)
        is_repeated = number is not None and written[-1:] == [number] and (was_spelled or word.startswith("("))
        if not is_repeated:
            written.append(number or word)
        was_spelled = spelled is not None
    return written


def _parted(word: str) -> list[str]:
    if word.isalnum() or comparable_text(word) in _spelled_numbers():
        return [word]
    parts = _JOINED.split(word, 1)
    is_number = comparable_text(parts[0]) in _spelled_numbers() or _ORDINAL.fullmatch(parts[0])
    return parts if is_number else [word]


def printed_forms(label: str, form: NormalForm) -> list[str]:
    """Return texts, other than the label, of which the form makes it. Only their letters and digits are meant."""
    choices = []
    for word in label.split():
        key = comparable_text(word)
        others = [printed for printed, keyed in form.words if _singular(keyed) == _singular(word) and printed != key]
        if form.digits:
            others += [_singular(word)] * (_singular(word) in _UNITS)
            others += _ways_to_print(word)
        choices.append([word, *others])
    return [" ".join(words) for words in islice(product(*choices), 1, MAX_FORMS)]


def _singular(word: str) -> str:
    key = comparable_text(word)
    return key.removesuffix("s") if key.removesuffix("s") in _UNITS else key


@cache
def _ways_to_print(number: str) -> list[str]:
    spelled = [word for word, figure in _spelled_numbers().items() if figure == number]
    ordinals = [number + ending for ending in ("st", "nd", "rd", "th")] if spelled else []
    pairs = [f"{word} {figure}" for word in spelled for figure in (number, *ordinals)]
    return [*spelled, *(f"{word} {number}" for word in spelled), *ordinals, *pairs[1:10]]


@cache
def _spelled_numbers() -> dict[str, str]:
    from num2words import num2words  # Few models need it, and it loads sixty languages.

    numbers = range(1, MAX_SPELLED + 1)
    spelled = {comparable_text(num2words(number, lang="en")): str(number) for number in numbers}
    spelled |= {comparable_text(num2words(number, lang="en", to="ordinal")): str(number) for number in numbers}
    for language in _LANGUAGES[1:]:
        for number in numbers:
            word = comparable_text(num2words(number, lang=language))
            # "Once", "due" and the like are English words, and short ones are as often articles.
            if len(word) > 2 and word not in ("once", "due", "elf", "sept", "cent", "seize", "tien", "nove"):
                spelled.setdefault(word, str(number))
    return spelled
