"""Dates whose years count from the start of a Japanese era, or of the Republic of China."""

import re

# Each era has the year before its first, and the number of its last.
_ERAS = {"令和": (2018, 60), "平成": (1988, 31), "昭和": (1925, 64), "大正": (1911, 15), "民國": (1911, 150)}
_SHORT_NAMES = {"R": "令和", "令": "令和", "H": "平成", "平": "平成", "S": "昭和", "昭": "昭和", "民国": "民國"}
_ERA_DATE = re.compile(
    r"(?:(?:中華|中华)?(?P<era>令和?|平成?|昭和?|大正|民[國国]|[RHS](?! ))\.? ?(?P<year>\d{1,3}|元)"
    # Taiwan's years have had three digits since 2011, and so need no name.
    r"|(?P<bare_year>1[0-3]\d))"
    r"(?P<rest> ?年 ?\d\d? ?月 ?\d\d? ?日?|(?P<mark>[./-]) ?\d\d?(?P=mark) ?\d\d?)"
)


def with_common_year(text: str) -> str | None:
    """Return a date of an era with the common year in its place, or None for any other text."""
    date = _ERA_DATE.fullmatch(text)
    if not date:
        return None
    era = date["era"] or "民國"
    before_first, last = _ERAS[_SHORT_NAMES.get(era, era)]
    year = 1 if date["year"] == "元" else int(date["year"] or date["bare_year"])
    return f"{before_first + year}{date['rest']}" if 1 <= year <= last else None
