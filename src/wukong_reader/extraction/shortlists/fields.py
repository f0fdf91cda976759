"""The short list of a field: its best values over the whole document, and "none"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.arithmetic import ColumnFacts, PairFacts, cents
from wukong_reader.extraction.evidence.base import Features
from wukong_reader.extraction.evidence.linear import LINEAR
from wukong_reader.extraction.scored import Scored, Views
from wukong_reader.extraction.shortlists.shortlist import (
    LEAST_PROBABILITY,
    Shortlist,
    as_features,
    best_members,
    described,
    numbers_of,
    options_of,
    squashed,
    with_none,
)

VALUES = 6
MAX_RELATED = 3  # A value is compared with that of this many other fields of its kind.


class _Value(NamedTuple):
    """A value is `shown` by the best place of its likeliest spelling. `members` are all that have it."""

    shown: int
    members: np.ndarray
    spelling_share: float


def field_list(scored: Scored, slot: int) -> Shortlist:
    """A value has the probability of all its places."""
    views = scored.field_views[slot]
    values = _best_values(scored, slot, views.joint[:-1])
    joint = np.array([*(views.joint[value.members].sum() for value in values), views.joint[-1]])
    by_source = {}
    for name, probabilities in views.by_source.items():
        pooled = [scored.scores[name].pooled(slot, value.members, probabilities[value.members]) for value in values]
        by_source[name] = np.array([*pooled, probabilities[-1]])
    members = np.array([value.shown for value in values], int)
    options = options_of(scored, slot, members)
    own = described(scored, slot, members)
    own |= _places(scored, slot, values)
    own |= _among_values(scored, slot, members)
    return with_none(scored, slot, options, Views(joint, by_source), {}, own)


def _best_values(scored: Scored, slot: int, probabilities: np.ndarray) -> list[_Value]:
    found = scored.candidates.sets[slot]
    best = best_members(probabilities)
    keys, value_of = np.unique(found.key[best], return_inverse=True)
    totals = np.bincount(value_of, probabilities[best], len(keys))
    values = []
    for index in np.argsort(-totals, kind="stable")[:VALUES].tolist():
        shares: dict[str, float] = defaultdict(float)
        best_place: dict[str, int] = {}
        for member in best[value_of == index].tolist():
            text = scored.candidates.spans.text_of(found.spans[member])
            shares[text] += probabilities[member]
            best_place.setdefault(text, member)
        spelling = max(sorted(shares), key=shares.__getitem__)
        share = shares[spelling] / (sum(shares.values()) + 1e-30)
        values.append(_Value(best_place[spelling], np.flatnonzero(found.key == keys[index]), share))
    return values


def _places(scored: Scored, slot: int, values: Sequence[_Value]) -> Features:
    """Describe where each value is printed, and how the linear model likes its two best places."""
    candidates = scored.candidates
    liked = scored.field_views[slot].by_source[LINEAR]
    rows = []
    for value in values:
        by_word: dict[int, float] = defaultdict(float)
        words = candidates.last_word[candidates.sets[slot].spans[value.members]]
        for word, probability in zip(words.tolist(), liked[value.members].tolist(), strict=True):
            by_word[word] += probability
        by_place = np.log(np.array(sorted(by_word.values())[-2:]) + LEAST_PROBABILITY)
        pages = set(candidates.spans.page_of[words].tolist())
        rows.append([len(by_word), len(pages), value.spelling_share, by_place[-1], by_place[0]])
    return as_features(("places", "pages", "spelling_share", "best_place", "second_place"), rows)


def _among_values(scored: Scored, slot: int, members: np.ndarray) -> Features:
    """Describe how the values relate to the document's other numbers, to its other fields and to its rows."""
    found = scored.candidates.sets[slot]
    words = scored.candidates.last_word[found.spans[members]]
    numbers = found.number[members]
    known = numbers_of(scored, slot)
    alike = [field for field in scored.slots.fields_like(slot) if field != slot]
    alike.sort(key=lambda field: abs(field - slot))
    features: Features = {f"over_field_{index}": 0.0 for index in range(MAX_RELATED)}
    for index, other in enumerate(alike[:MAX_RELATED]):
        features[f"over_field_{index}"] = squashed(numbers - scored.likeliest_numbers[other])
    features |= as_features(ColumnFacts._fields, list(map(known.column_facts, words.tolist(), numbers.tolist())))
    features |= as_features(PairFacts._fields, list(map(known.pair_facts, numbers.tolist())))
    features["larger_numbers"] = len(known.known) - np.searchsorted(known.known, cents(numbers), "right")
    features["is_other_field"] = np.delete(scored.field_ends[:, words], slot, 0).max(0, initial=0)
    features["is_anchor"] = scored.anchor_ends[words]
    totals = [rows.total for rows in scored.likely_rows.values()] or [0.0]
    for index, total in enumerate(totals):
        features[f"share_of_table_{index}"] = squashed(numbers / max(abs(total), 0.01))
    return features
