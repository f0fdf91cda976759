"""Amounts in words."""

from collections.abc import Sequence
from decimal import Decimal

_CHINESE_DIGITS = "零壹贰叁肆伍陆柒捌玖"
_CHINESE_PLACES = ("", "拾", "佰", "仟")
_TENS = 18  # The word for twenty follows those for 0 to 19, so that for n tens is at this index plus n.
_HUNDREDS = 27


def spelled(number: int, words: Sequence[str]) -> str:
    """`words` has 0 to 19, the tens, the hundreds, a thousand and a million. They are joined without inflection."""
    if number < 20:
        return words[number]
    if number < 100:
        head = words[_TENS + number // 10]
        rest = number % 10
    elif number < 1000:
        head = words[_HUNDREDS + number // 100]
        rest = number % 100
    else:
        unit = 1000 if number < 10**6 else 10**6
        head = f"{spelled(number // unit, words)} {words[-2] if unit == 1000 else words[-1]}"
        rest = number % unit
    return f"{head} {spelled(rest, words)}" if rest else head


def chinese_capitals(amount: Decimal) -> str:
    """Write an amount in the numerals that Chinese invoices use because they cannot be altered."""
    yuan, fen = divmod(int(abs(amount) * 100), 100)
    text = "负" * (amount < 0) + _chinese_whole(yuan) + "圆"
    if not fen:
        return text + "整"
    text += _CHINESE_DIGITS[fen // 10] + "角" * (fen >= 10)
    return text + (_CHINESE_DIGITS[fen % 10] + "分" if fen % 10 else "")


def _chinese_whole(number: int) -> str:
    if number >= 10_000:
        rest = number % 10_000
        tail = "零" * (rest < 1000) + _chinese_whole(rest) if rest else ""
        return _chinese_whole(number // 10_000) + "万" + tail
    text = ""
    digits = str(number)
    for index, digit in enumerate(digits):
        if digit != "0":
            text += _CHINESE_DIGITS[int(digit)] + _CHINESE_PLACES[len(digits) - 1 - index]
        elif not text.endswith("零"):
            text += "零"
    return text.rstrip("零") or "零"
