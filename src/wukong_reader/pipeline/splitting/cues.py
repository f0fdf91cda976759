"""The signs that a page starts another document than the page before it, and how much each counts.

A weight is the change in the log-odds of a cut. Each cue is true or false, or lies between -1 and 1.
The weights are set by hand, after a logistic regression on pairs of pages of orders, contracts, bills and letters.
"""

import math

from wukong_reader.pipeline.splitting.page_numbers import PageNumber
from wukong_reader.pipeline.splitting.traits import Traits

PRIOR = -0.75
WEIGHTS = {
    "numbered_on": -10.0,
    "numbered_later": -5.0,
    "numbered_first": 6.0,
    "after_numbered_last": 4.0,
    "pages_to_come": -3.0,
    "bare_number_on": -5.0,
    "bare_number_first": 0.5,
    "numbering_stops": 1.5,
    "other_number": 7.0,
    "same_number": -4.0,
    "same_codes": -1.5,
    "same_margins": -1.5,
    "same_words": -1.5,
    "same_names": -2.0,
    "other_paper": 3.0,
    "turned_paper": 2.0,
    "other_text_size": 1.5,
    "title": 2.5,
    "same_title": 2.0,
    "after_front_matter": -8.0,
    "annex": -5.0,
    "greeting": 3.0,
    "no_heading": -1.0,
    "continued": -4.0,
    "begins_within_text": -4.0,
    "after_open_sentence": -1.0,
    "closing_page": -3.0,
    "after_short_page": 1.0,
    "few_words": -2.0,
    "after_blank": 8.0,
    "after_blank_back": 1.0,
    "looks_first": 4.5,
    "after_looks_last": 2.0,
    "other_type": 2.0,
}
PAPER_TOLERANCE = 0.02  # A4 and US Letter differ by 3% in width, and by 6% in height.
TEXT_SIZE_TOLERANCE = 0.15
SHORT_PAGE = 0.8  # A page that ends this far above the end of the next had room left for more.
USUAL_OVERLAP = 0.25  # Pages of one document share more than this part of their words, and others less.


def page_cues(before: Traits, page: Traits) -> dict[str, float]:
    cues = _numbering_cues(before.page_number, page.page_number) | _paper_cues(before, page)
    cues |= _identity_cues(before, page) | _flow_cues(before, page)
    if before.is_sparse or page.is_sparse:  # A few words are too few to compare.
        return cues | {"few_words": page.is_sparse}
    return cues | {
        "same_words": min(_overlap(before.words, page.words) / USUAL_OVERLAP - 1, 1),
        "same_names": min(_overlap(before.names, page.names) / USUAL_OVERLAP - 1, 1),
        "other_text_size": not math.isclose(before.text_height, page.text_height, rel_tol=TEXT_SIZE_TOLERANCE),
    }


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / max(min(len(first), len(second)), 1)


def _paper_cues(before: Traits, page: Traits) -> dict[str, float]:
    sides = zip(sorted(before.paper), sorted(page.paper), strict=True)
    return {
        "other_paper": any(not math.isclose(*side, rel_tol=PAPER_TOLERANCE) for side in sides),
        "turned_paper": (before.paper[0] > before.paper[1]) != (page.paper[0] > page.paper[1]),
    }


def _identity_cues(before: Traits, page: Traits) -> dict[str, float]:
    shared_keys = before.numbers.keys() & page.numbers.keys()
    has_other_number = any(before.numbers[key] != page.numbers[key] for key in shared_keys)
    has_same_number = bool(shared_keys) or not page.codes.isdisjoint(before.numbers.values())
    return {
        "other_number": has_other_number,
        "same_number": has_same_number and not has_other_number,
        "same_codes": not before.codes.isdisjoint(page.codes),
        "same_margins": not before.margins.isdisjoint(page.margins),
        "title": page.title is not None and page.title != before.title,
        "same_title": page.title is not None and page.title == before.title,
    }


def _flow_cues(before: Traits, page: Traits) -> dict[str, float]:
    return {
        "after_front_matter": before.is_front_matter,
        "greeting": page.greets,
        "no_heading": not (page.title or page.is_dated or page.numbers),
        "continued": page.is_continued or before.will_continue,
        "begins_within_text": page.begins_within_text,
        "after_open_sentence": before.ends_within_sentence,
        "closing_page": page.is_signed and not before.is_signed and before.is_prose,
        "after_short_page": before.text_end < SHORT_PAGE * page.text_end,
    }


def _numbering_cues(before: PageNumber | None, page: PageNumber | None) -> dict[str, float]:
    cues: dict[str, float] = {}
    if before and before.total:
        cues["after_numbered_last"] = before.number == before.total
        cues["pages_to_come"] = before.number < before.total and page is None
    if page is None:
        cues["numbering_stops"] = before is not None and before.number > 1 and before.total is None
    elif page.number == 1:
        cues["bare_number_first" if page.bare else "numbered_first"] = True
    elif page.bare:
        # A first page often prints no number.
        cues["bare_number_on"] = page.number == (before.number if before else 1) + 1
    elif before and (page.number, page.total) == (before.number + 1, before.total):
        cues["numbered_on"] = True
    else:
        cues["numbered_later"] = True
    return cues
