"""The short lists of the fields: for each, its best values over the whole document, and "none"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.arithmetic import ColumnFacts, FieldFacts, PairFacts, RateFacts, cents
from wukong_reader.extraction.boosting import SCORE
from wukong_reader.extraction.candidates import PROPOSED
from wukong_reader.extraction.evidence.base import Features
from wukong_reader.extraction.evidence.linear import LINEAR
from wukong_reader.extraction.scored import Scored, Views
from wukong_reader.extraction.shortlists.choices import choice_lists
from wukong_reader.extraction.shortlists.name_features import name_features
from wukong_reader.extraction.shortlists.shortlist import (
    CONSIDERED,
    LEAST_PROBABILITY,
    Option,
    Shortlist,
    as_features,
    best_members,
    described,
    numbers_of,
    options_of,
    prefixed,
    squashed,
    with_none,
)
from wukong_reader.page import FieldValue
from wukong_reader.schema.names import parse_name

VALUES = 6
PROPOSAL_PROBABILITY = 0.02  # The ranker starts from this, and so takes a proposal only once it has learned to.
VALUES_OF_PARTS = 60
MAX_PARTS = 20
MIN_PART = 0.01  # These are the odds against "none" that one of several values needs to get a list.
MAX_RELATED = 3  # A value is compared with that of this many other fields of its kind.


class _Value(NamedTuple):
    """A value is `shown` by the best place of its likeliest spelling. `members` are all that have it."""

    shown: int
    members: np.ndarray
    spelling_share: float


def field_lists(scored: Scored) -> list[Shortlist]:
    """Return a list for each field, or for each value that a field of several may have."""
    lists = []
    for slot in scored.slots.fields:
        field = scored.slots.all[slot]
        if field.kind.is_chosen:
            lists += choice_lists(scored, slot)
        elif field.spec.several:
            lists += _part_lists(scored, slot)
        else:
            values = _best_values(scored, slot, scored.field_views[slot].joint[:-1], VALUES)
            lists.append(_value_list(scored, slot, values, {}))
    return lists


def _value_list(scored: Scored, slot: int, values: Sequence[_Value], facts: Features) -> Shortlist:
    """A value has the probability of all its places."""
    members = np.array([value.shown for value in values], int)
    options = [
        option._replace(value=scored.spelled(slot, option.value)) for option in options_of(scored, slot, members)
    ]
    is_part = scored.slots.all[slot].spec.several
    proposed = [] if is_part else _proposals(scored, slot, options)
    options += proposed

    def pooled(probabilities: Sequence[float], of_none: float) -> np.ndarray:
        every = np.array([*probabilities, *np.zeros(len(proposed)), of_none])
        # One of several values competes only with its own other spellings, and with "none".
        return every / (every.sum() + 1e-300) if is_part else every

    views = scored.field_views[slot]
    joint = pooled([views.joint[value.members].sum() for value in values], views.joint[-1])
    by_source = {}
    for name, probabilities in views.by_source.items():
        of_values = [scored.scores[name].pooled(slot, value.members, probabilities[value.members]) for value in values]
        by_source[name] = pooled(of_values, probabilities[-1])
    joint[len(values) : -1] = PROPOSAL_PROBABILITY
    own = described(scored, slot, members)
    own |= _places(scored, slot, values)
    own |= _among_values(scored, slot, members)
    own |= _as_values(scored, slot, options, joint)
    return with_none(scored, slot, options, Views(joint, by_source), facts, own)


def _proposals(scored: Scored, slot: int, options: Sequence[Option]) -> list[Option]:
    printed = [option.value for option in options]
    proposed: dict[str | None, FieldValue] = {}
    for scores in scored.every_source.values():
        for value in scores.proposals(slot, printed):
            value = scored.spelled(slot, value)
            proposed.setdefault(value.value, value)
    kind = scored.slots.all[slot].kind
    known = {kind.comparable(value.value or "") for value in printed}
    new = [value for text, value in proposed.items() if text and kind.comparable(text) not in known]
    # A date or a number that this model does not read on the page itself may have another reading.
    proposals = [
        Option(PROPOSED, value, False if kind.notation else kind.is_parsed(value.value or "")) for value in new
    ]
    names = scored.lookups.get(scored.slots.all[slot].name)
    if names and printed and printed[0].lookup is None:
        # A row that is only alike may be of another firm, so it is offered and never accepted.
        alike = [found.row for found in names.alike(printed[0].value or "")]
        for row in dict.fromkeys([*alike, *sorted(names.rows_with(scored.candidates.clues))[:VALUES]]):
            if kind.comparable(names.names[row]) not in known and names.names[row] not in proposed:
                proposals.append(
                    Option(PROPOSED, replace(printed[0], value=names.names[row], lookup=names.cells_of(row)), False)
                )
    return proposals


def _as_values(scored: Scored, slot: int, options: Sequence[Option], joint: np.ndarray) -> Features:
    """Describe the options by their values alone, which is all that a proposed one has."""
    values = [option.value for option in options]
    is_same = np.array([[one.value == other.value for other in values] for one in values]).reshape(
        len(values), len(values)
    )
    features: Features = {
        f"{SCORE}is_proposed": np.array([option.member == PROPOSED for option in options]),
        "value_probability": is_same @ joint[:-1],
    }
    if scored.slots.all[slot].name in scored.lookups:
        features["is_in_lookup"] = np.array([value.lookup is not None for value in values])
    if scored.slots.all[slot].kind.is_free_text:
        features |= name_features(scored.candidates, values)
    for source, scores in scored.every_source.items():
        features |= prefixed(source, scores.value_features(slot, values))
    return features


def _part_lists(scored: Scored, slot: int) -> list[Shortlist]:
    """Values that overlap, or of which one is a part of another, are spellings of one, and share a list."""
    candidates = scored.candidates
    found = candidates.sets[slot]
    probabilities = scored.field_views[slot].joint
    groups: list[list[_Value]] = []
    taken: list[tuple[set[int], str]] = []
    for value in _best_values(scored, slot, probabilities[:-1], VALUES_OF_PARTS):
        words = set(candidates.spans.words_of(found.spans[value.shown]).tolist())
        key = " ".join(parse_name(candidates.spans.text_of(found.spans[value.shown])).words)
        is_text = scored.slots.all[slot].kind.is_free_text
        is_same = [not words.isdisjoint(others) or (is_text and _nests(key, other)) for others, other in taken]
        if any(is_same):
            groups[is_same.index(True)].append(value)
        elif len(groups) < MAX_PARTS and (
            not groups or probabilities[value.members].sum() > MIN_PART * probabilities[-1]
        ):
            groups.append([value])
            taken.append((words, key))
    shares = np.array([sum(probabilities[value.members].sum() for value in group) for group in groups])
    are_likely = shares / (shares + probabilities[-1] + 1e-300)
    lists = []
    for rank, group in enumerate(groups):
        facts: Features = {
            "part_rank": rank,
            "part_share": shares[rank],
            "other_parts": are_likely.sum() - are_likely[rank],
        }
        lists.append(_value_list(scored, slot, group[:VALUES], facts))
    return lists or [_value_list(scored, slot, [], {})]


def _nests(key: str, other: str) -> bool:
    return f" {key} " in f" {other} " or f" {other} " in f" {key} "


def _best_values(scored: Scored, slot: int, probabilities: np.ndarray, count: int) -> list[_Value]:
    found = scored.candidates.sets[slot]
    best = best_members(probabilities, CONSIDERED * count // VALUES)
    keys, value_of = np.unique(found.key[best], return_inverse=True)
    totals = np.bincount(value_of, probabilities[best], len(keys))
    values = []
    for index in np.argsort(-totals, kind="stable")[:count].tolist():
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
    others = scored.likeliest_numbers[alike]
    features |= as_features(FieldFacts._fields, [known.field_facts(number, others) for number in numbers.tolist()])
    features |= as_features(ColumnFacts._fields, list(map(known.column_facts, words.tolist(), numbers.tolist())))
    features |= as_features(PairFacts._fields, list(map(known.pair_facts, numbers.tolist())))
    features |= as_features(RateFacts._fields, list(map(known.rate_facts, numbers.tolist())))
    features["larger_numbers"] = len(known.known) - np.searchsorted(known.known, cents(numbers), "right")
    features["is_other_field"] = np.delete(scored.field_ends[:, words], slot, 0).max(0, initial=0)
    features["is_anchor"] = scored.anchor_ends[words]
    totals = [rows.total for rows in scored.likely_rows.values()] or [0.0]
    for index, total in enumerate(totals):
        features[f"share_of_table_{index}"] = squashed(numbers / max(abs(total), 0.01))
    return features
