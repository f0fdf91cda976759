"""What a network cannot work out from a word's spelling: how its amount or date stands among the page's, and its place.

Each fact is a bucket from 1 to 23. Stored weights depend on them, so none can change.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from wukong_reader.documents.words.page_layout import PageLayout
from wukong_reader.page import Page
from wukong_reader.schema.kinds import KINDS
from wukong_reader.schema.names import parse_name, printed_clues

FACTS = 20
MAX_AMOUNTS = 150  # The largest ones take part in sums.
MAX_IN_ROW = 8

_AMOUNT = re.compile(r"(?<![\d.,/:-])-?(\d{1,3}(?:[.,']\d{3})+|\d{1,9})(?:[.,](\d{1,4}|-))?(?![\d/:%]|[.,-]\d)")
_THOUSANDS = re.compile(r"\D{0,4}\d{1,3}")
_AFTER_THOUSANDS = re.compile(r"\d{3}[.,]\d\d\D{0,4}")
_RATE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%")
_GAPS = (0.3, 0.8, 1.5, 3, 6, 12, 25, 1e6)  # in word heights
_COUNTS = (1, 2, 3, 4, 6, 9, 15)


def word_facts(page: Page) -> np.ndarray:
    """Return the buckets [W, FACTS] of a page that is upright and level."""
    if not page.words:
        return np.zeros((0, FACTS), np.int32)
    texts = [word.text for word in page.words]
    layout = PageLayout.of(page)
    height = max(float(np.median(np.diff(layout.word_boxes[:, 1::2]))), 1e-6)
    facts = [*_places(page, layout, height), *_amount_facts(texts, layout, height), _date_facts(texts), *_echoes(texts)]
    return 1 + np.column_stack(facts).astype(np.int32)


def _bucket(values: np.ndarray | Sequence[float], edges: Sequence[float]) -> np.ndarray:
    return np.searchsorted(edges, values, "right")


def _places(page: Page, layout: PageLayout, height: float) -> list[np.ndarray]:
    boxes = layout.word_boxes
    low = boxes[:, :2].min(0)
    extent = np.maximum(boxes[:, 2:].max(0) - low, 1e-6)
    left, top, right, _ = ((boxes - np.tile(low, 2)) / np.tile(extent, 2)).T
    opens = np.diff(layout.line_of, prepend=-1) != 0
    closes = np.diff(layout.line_of, append=-1) != 0
    gaps = _bucket(layout.gaps[layout.line_of] / height, _GAPS)
    is_narrow = extent[0] < 35 * height
    return [
        (left * 11.99).astype(int),
        (right * 11.99).astype(int),
        (top * 19.99).astype(int),
        _bucket((boxes[:, 3] - boxes[:, 1]) / height, (0.7, 0.9, 1.1, 1.3, 1.7, 2.3)),
        _bucket(layout.line_of, (1, 2, 3, 4, 6, 9, 14, 22)) + 9 * (page.number > 1),
        opens + 2 * closes + 4 * is_narrow,
        np.where(opens, gaps[:, 0], 10),
        np.where(closes, gaps[:, 1], 10),
        gaps[:, 2],
        gaps[:, 3],
    ]


def _cents(texts: Sequence[str], lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the size of each word's number or 0, and whether it has decimals. A sign makes no difference."""
    cents = np.zeros(len(texts))
    has_decimals = np.zeros(len(texts), bool)
    for index, text in enumerate(texts):
        found = _AMOUNT.search(text)
        if found and len(text) - len(found[0]) <= 4:
            whole = re.sub(r"\D", "", found[1])
            cents[index] = round(100 * float(f"{whole}.{(found[2] or '0').replace('-', '0')}"))
            has_decimals[index] = bool(found[2])
        is_grouped = index and lines[index - 1] == lines[index] and _AFTER_THOUSANDS.fullmatch(text)
        if is_grouped and _THOUSANDS.fullmatch(texts[index - 1]):
            cents[index - 1 : index + 1] = 1000 * cents[index - 1] + cents[index]
            has_decimals[index - 1] = True
    return cents, has_decimals


def _amount_facts(texts: Sequence[str], layout: PageLayout, height: float) -> list[np.ndarray]:
    cents, has_decimals = _cents(texts, layout.line_of)
    is_amount = (cents > 0) & (has_decimals if has_decimals.sum() > 1 else cents < 1e9)
    known, counts = np.unique(cents[is_amount], return_counts=True)
    place = np.searchsorted(known, cents)
    large = known[-MAX_AMOUNTS:]
    smaller, larger = large[np.array(np.triu_indices(len(large)))]
    adds_up = np.isin(smaller + larger, large) & (smaller < larger)
    rates = np.array([float(rate.replace(",", ".")) for rate in _RATE.findall(" ".join(texts))][:10]) / 100

    def among(selected: np.ndarray) -> np.ndarray:
        """Say of each word whether it is the sum, the larger term or the smaller of some pair, as three bits."""
        sides = (smaller[selected] + larger[selected], larger[selected], smaller[selected])
        return sum(np.isin(cents, side) << bit for bit, side in enumerate(sides)) * is_amount

    is_taxed = (np.abs(larger[:, None] * rates - smaller[:, None]) < 1.5).any(1)
    is_in_gross = (np.abs(larger[:, None] * rates / (1 + rates) - smaller[:, None]) < 1.5).any(1)
    largest_sum = (smaller + larger)[adds_up].max(initial=0)
    return [
        np.where(is_amount, 1 + _bucket(len(known) - 1 - place, _COUNTS), 0),
        np.where(is_amount, _bucket(np.append(counts, 0)[place], _COUNTS), 0),
        among(adds_up) + 8 * (among(adds_up & (smaller + larger == largest_sum)) > 0),
        among(is_taxed),
        among(is_in_gross) >> 1,
        _products(cents, layout.word_boxes[:, 1::2].mean(1) / height),
    ]


def _products(cents: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Mark the numbers in a row that are a product with 1, and its two factors with 2 and 4."""
    marks = np.zeros(len(cents), int)
    words = np.flatnonzero(cents)
    words = words[np.argsort(levels[words], kind="stable")]
    rows = defaultdict(list)
    for word, row in zip(words.tolist(), np.cumsum(np.diff(levels[words], prepend=0) > 0.5).tolist(), strict=True):
        rows[row].append(word)
    for row in rows.values():
        for one, other, product in combinations(sorted(row)[-MAX_IN_ROW:], 3):
            if abs(cents[one] * cents[other] / 100 - cents[product]) < 1.5:
                marks[[product, one, other]] |= (1, 2, 4)
    return marks


def _date_facts(texts: Sequence[str]) -> np.ndarray:
    """Rank each date that is one word among the others. Day and month are in the order that gives fewer months."""
    dated = [
        (index, text.strip(".,:()")) for index, text in enumerate(texts) if 6 <= len(text) <= 12 and not text.isalnum()
    ]
    readings = [{index: KINDS["date"].parse(text, locale) for index, text in dated} for locale in ("en_GB", "en_US")]
    days = min(readings, key=lambda reading: len({day[:7] for day in reading.values() if day}))
    known = sorted(set(filter(None, days.values())))
    facts = np.zeros(len(texts), int)
    for index, day in days.items():
        if day:
            earlier = known.index(day)
            facts[index] = 1 + min(earlier, 2) + 3 * min(len(known) - 1 - earlier, 2)
    return facts


def _echoes(texts: Sequence[str]) -> list[np.ndarray]:
    """Say how often a word recurs, and whether it is in a web address, ends a firm's name or starts a sound id."""
    keys = ["".join(filter(str.isalnum, text)).casefold() for text in texts]
    counts = Counter(keys)
    clues = printed_clues(" ".join(texts))
    domains = " ".join(clue.replace("-", "") for clue in clues if clue.islower())
    ids = " ".join(clue.casefold() for clue in clues if not clue.islower())
    in_domain = [len(key) > 2 and key in domains for key in keys]
    in_id = [len(key) > 3 and key in ids for key in keys]
    is_form = [bool(parse_name(f"x {text}").legal_forms) for text in texts]
    return [
        _bucket([counts[key] for key in keys], _COUNTS),
        np.array(in_domain) + 2 * bool(domains),
        np.array(in_id) + 2 * np.array(is_form),
    ]
