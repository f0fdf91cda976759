"""Values of which a part reads as another value, as "617,28" does in "4 617,28" and "£5.00" in "£5.00 CR".

A model that has seen no credit note would choose such a part. So every part is given the value of the whole.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from wukong_reader.schema.decimals import is_currency
from wukong_reader.schema.eras import with_common_year
from wukong_reader.schema.parsing import RAISED, cleaned

# In a spaced text, these stand between two words: a space, a wide space, a column's gap, and all that is further.
SPACE, WIDE_SPACE, GAP, BREAK = " \v\t\n"
_WIDEST = (0.65, 1.1, 4.0)  # of each but the last, in word heights
_SAME_ROW = 0.6  # in word heights
_REACH = 12  # characters, for a sign and a currency

_DASHES = r"\-‐‑‒–—−－"  # for use in a class of characters
_DASH = re.compile(f"[{_DASHES}]")
_NUMBER = re.compile(
    r"(?:[1-9]\d{0,2}(?:[ \v]\d{3})+(?:[.,]\d+)?(?![-/:.,]?\d)|(?:(?<![\w.,])[.,])?\d+(?:[-/:.,'’]\d+)*)"
    rf"(?P<raised>[.,]?[{RAISED}]+)?"
)
_NO_NUMBER = re.compile("[-/:]")
_ANY_MARK = re.compile(rf"[{_DASHES}▲△()（）]|[Cc][Rr]")
_CURRENCY_BEFORE = re.compile(rf"(?<![^\W\d])([^\s\d{_DASHES}▲△()（）:]{{1,4}})[ \v]?$")
_CURRENCY_AFTER = re.compile(rf"[ \v]?([^\s\d{_DASHES}()（）,.]{{1,4}})(?!\w)")
_SIGN_BEFORE = re.compile(rf"([{_DASHES}▲△(（])[ \v]?$")
_DASH_AFTER = re.compile(rf"(?:[.,]?[{_DASHES}](?![\w{_DASHES}])| [{_DASHES}](?=[\t\n]|$))")
_BRACKET_AFTER = re.compile(r" ?[)）]")
_CREDIT_AFTER = re.compile(r"[ \v\t]?(?:CR|Cr|cr)\b(?P<more> [^\W\d])?")
_WITH_CENTS = re.compile(r"[.,]\d\d")
_GROUPED_OTHERWISE = re.compile(r"\d[.,'’]?\d{3}[.,]\d\d(?![.,]?\d)")
_ERA_DATE = re.compile(
    r"(?:(?P<name>[令平昭大民]\s?[和成正國国]?)\s?|(?<![A-Za-z\d])(?:[RHS]\.?|1(?=\d\d[./-])))"
    r"(?P<core>(?:\d{1,3}|元)\s?[年./-]\s?\d\d?\s?[月./-]\s?\d\d?)(?!\d)(?:\s?日)?"
)


class Whole(NamedTuple):
    """A value at the characters from `begin` up to `end`, of which the `core` has its digits. `text` is for a parser.

    If the `mark` that sets it apart may mean something else, then `part` is the text of the other reading.
    """

    begin: int
    end: int
    core: tuple[int, int]
    text: str
    mark: str = ""
    part: str = ""
    is_likely: bool = True


def spaced(words: Sequence[str], boxes: np.ndarray) -> str:
    """Join the words, whose upright `boxes` are [W, 4], with characters that say how far apart they are."""
    heights = np.maximum(boxes[:, 3] - boxes[:, 1], 1e-6)
    heights = np.maximum(heights[1:], heights[:-1])
    gaps = (boxes[1:, 0] - boxes[:-1, 2]) / heights
    widths = np.searchsorted(_WIDEST, gaps)
    is_beside = (np.abs(np.diff(boxes[:, 1] + boxes[:, 3])) < 2 * _SAME_ROW * heights) & (gaps > -1)
    between = np.array([SPACE, WIDE_SPACE, GAP, BREAK])[np.where(is_beside, widths, len(_WIDEST))].tolist()
    return "".join(chain.from_iterable(zip(words, [*between, ""], strict=False)))


def era_dates(text: str, locale: str) -> list[Whole]:
    wholes = []
    for found in _ERA_DATE.finditer(text):
        joined = cleaned("".join(found[0].split()))
        if not with_common_year(joined):
            continue
        whole = Whole(*found.span(), found.span("core"), joined)
        # Far from where eras are used, the R of R06.04.09 or the first 1 of 110/04/09 may be a stray mark.
        is_sure = found["name"] or locale.startswith(("ja", "zh"))
        wholes.append(whole if is_sure else whole._replace(mark="era", part=found["core"]))
    return wholes


@lru_cache(maxsize=1)  # Amounts and numbers ask about one document in turn.
def marked_numbers(text: str, locale: str) -> list[Whole]:
    """Return the numbers of a spaced text that have a sign, raised digits or spaces between their thousands."""
    wholes = []
    for number in _NUMBER.finditer(text):
        begin, end = number.span()
        printed = number[0]
        if number["raised"] or SPACE in printed or WIDE_SPACE in printed:
            plain = _unsigned(text, number, locale)
        elif _ANY_MARK.search(text, max(begin - _REACH, 0), end + _REACH) and not _NO_NUMBER.search(printed):
            plain = None
        else:
            continue
        if whole := _signed(text, plain or Whole(begin, end, (begin, end), printed), locale) or plain:
            wholes.append(whole)
    return wholes


def _unsigned(text: str, number: re.Match[str], locale: str) -> Whole | None:
    begin, end = number.span()
    groups = number[0].split()
    whole = Whole(begin, end, (begin, end), "\u00a0".join(groups))
    if len(groups) == 1:
        # Two raised digits are cents, unless a footnote starts with them.
        raised = number["raised"]
        is_noted = len(raised) == 2 and re.search(rf"\s{re.escape(raised)}", text)
        return whole._replace(mark="raised", part=number[0].removesuffix(raised)) if is_noted else whole
    if text[begin - 1 : begin].isalpha() and _currency_start(text, begin, locale) == begin:
        return None
    # "2 100.00" may be a quantity and a price, though not after a currency.
    is_tight = WIDE_SPACE not in number[0]
    has_rival_style = _has_rival_style(text)
    is_signed = bool(_SIGN_BEFORE.search(text, max(begin - 2, 0), begin))
    stands_apart = is_signed or not _follows_word(text, begin)
    stands_apart = stands_apart or ("," in number[0] and _currency_end(text, end, locale) > end)
    if _currency_start(text, begin, locale) < begin:
        stands_apart = True
        has_rival_style = False
    if is_tight and stands_apart and not has_rival_style:
        return whole
    if has_rival_style and not (is_tight and stands_apart):
        return None
    core = (begin + len(groups[0]) + 1, end)
    return whole._replace(core=core, mark="spaces", part="\u00a0".join(groups[1:]), is_likely=not has_rival_style)


@lru_cache(maxsize=1)
def _has_rival_style(text: str) -> bool:
    """Say whether thousands are printed with no space. An amount printed both ways shows that both are used."""
    if not _GROUPED_OTHERWISE.search(text):
        return False
    numbers = {number[0] for number in _NUMBER.finditer(text) if _WITH_CENTS.search(number[0])}
    return not any(SPACE in number and number.replace(SPACE, "") in numbers for number in numbers)


def _signed(text: str, number: Whole, locale: str) -> Whole | None:
    """Return the number with its currency and its sign, or None if it has no sign."""
    begin = _currency_start(text, number.begin, locale)
    end = _currency_end(text, number.end, locale)
    unsigned = text[begin : number.begin] + number.text + text[number.end : end]
    is_money = end - begin > len(number.text) or bool(_WITH_CENTS.search(number.text))

    def whole(start: int, stop: int, doubt: str = "", is_likely: bool = True) -> Whole:
        before = "".join(text[start : number.begin].split())
        after = "".join(text[number.end : stop].split())
        signed = number._replace(begin=start, end=stop, text=before + number.text + after)
        return signed._replace(mark=doubt, part=unsigned, is_likely=is_likely) if doubt else signed

    if credit := _CREDIT_AFTER.match(text, end):
        if credit["more"]:
            return whole(begin, credit.start("more"), "credit before a word", is_likely=False)
        return whole(begin, credit.end())
    if sign := _SIGN_BEFORE.search(text, max(begin - 2, 0), begin):
        start = _currency_start(text, sign.start(), locale) if begin == number.begin else sign.start()
        has_currency = start < sign.start()
        is_in_prose = not has_currency and _follows_word(text, start)
        previous = text[start - 1 : start]
        if sign[1] in "(（":
            closing = _BRACKET_AFTER.match(text, end) or _BRACKET_AFTER.match(text, number.end)
            if closing and (is_money or has_currency or not (is_in_prose or number.text.isdecimal())):
                return whole(start, closing.end(), "brackets" if is_in_prose else "")
        elif sign[1] in "▲△" or has_currency:
            return whole(start, end)
        elif previous.isalnum() or _DASH.match(previous):
            # This is a hyphen or a ruling, unless it stands between a key and its amount.
            if previous.isalpha() and is_money:
                return whole(start, end, "dash", is_likely=False)
        elif len(sign[0]) == 1 or not is_in_prose:
            is_bullet = len(sign[0]) > 1 and not is_money and number.text.isdecimal()
            return None if is_bullet else whole(start, end)
        elif is_money and not text[start - 2].isdigit():
            return whole(start, end, "dash", is_likely=False)
    if dash := _DASH_AFTER.match(text, end):
        if dash[0][0] != SPACE:
            return whole(begin, dash.end())
        if is_money:
            return whole(begin, dash.end(), "dash after", is_likely=False)
    return None


def _follows_word(text: str, position: int) -> bool:
    """Return whether only a space lies between this position and a word that is no key with its colon."""
    return position > 1 and text[position - 1] == SPACE and text[position - 2] not in ":：="


def _currency_start(text: str, position: int, locale: str) -> int:
    found = _CURRENCY_BEFORE.search(text, max(position - 5, 0), position)
    return found.start() if found and is_currency(cleaned(found[1]), locale) else position


def _currency_end(text: str, position: int, locale: str) -> int:
    found = _CURRENCY_AFTER.match(text, position)
    return found.end() if found and is_currency(cleaned(found[1]), locale) else position
