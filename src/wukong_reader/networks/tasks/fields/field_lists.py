"""The short list of a field: its best values over the whole document, and "none"."""

import numpy as np

from wukong_reader.networks.tasks.fields.arithmetic import SUMS, Numbers, cents
from wukong_reader.networks.tasks.fields.scored import FLOOR, NONE, Scored
from wukong_reader.networks.tasks.fields.shortlist import CONSIDERED, Shortlist, squashed, with_none

VALUES = 6
MAX_RELATED = 3  # A value is compared with that of this many other fields of its type.


def field_list(scored: Scored, slot: int, numbers: Numbers) -> Shortlist:
    """A value has the probability of all its places. It is shown by the best place of its likeliest spelling."""
    candidates, pool, views = scored.candidates, scored.candidates.pools[slot], np.exp(scored.field_views[slot])
    best = np.argsort(-views[0, :-1], kind="stable")[:CONSIDERED]
    keys, totals = _grouped(pool.key[best], views[0, best])
    members, pooled, places = [], [], []
    for key in keys[np.argsort(-totals, kind="stable")[:VALUES]]:
        own, everywhere = best[pool.key[best] == key], np.flatnonzero(pool.key == key)
        texts = np.array([candidates.spans.text_of(span) for span in pool.spans[own]], object)
        spellings, shares = _grouped(texts, views[0, own])
        members.append(own[texts == spellings[shares.argmax()]][0])
        # The encoder scores words, so the ways to cut one word count once.
        words, once, word_of = np.unique(candidates.last_word[pool.spans[everywhere]], True, True)
        pooled.append([*views[:2, everywhere].sum(1), views[2, everywhere[once]].sum()])
        by_place = np.sort(np.log(np.bincount(word_of, views[1, everywhere]) + np.exp(FLOOR)))
        pages = len(np.unique(candidates.spans.page_of[words]))
        places.append([len(words), pages, shares.max() / (shares.sum() + 1e-30), by_place[-1], by_place[-2:][0]])
    chosen = np.array(members, int)
    about = [np.reshape(places, (-1, 5)), _among_values(scored, slot, chosen, numbers)]
    return with_none(scored, slot, chosen, np.array([*pooled, views[:, NONE]]).T, (), about)


def _among_values(scored: Scored, slot: int, members: np.ndarray, known: Numbers) -> np.ndarray:
    """Describe how the values relate to the document's other numbers, to its other fields and to its rows."""
    pool, slots = scored.candidates.pools[slot], scored.slots
    words, numbers = scored.candidates.last_word[pool.spans[members]], pool.number[members]
    alike = sorted((it for it in slots.fields_like(slot) if it != slot), key=lambda it: abs(it - slot))
    differences = np.zeros((len(members), MAX_RELATED))
    for column, other in enumerate(alike[:MAX_RELATED]):
        differences[:, column] = squashed(numbers - scored.likeliest_number(other))
    sums = [[*known.column_sums(*place), *known.pair_sums(place[1])] for place in zip(words, numbers, strict=True)]
    return np.column_stack(
        [
            differences,
            np.reshape(sums, (len(members), SUMS + 2)),
            len(known.known) - np.searchsorted(known.known, cents(numbers), "right"),
            np.delete(scored.claims[:-1, words], slot, 0).max(0, initial=0),
            scored.claims[-1, words],
            squashed(numbers / max(abs(scored.likely_rows[1]), 0.01)),
        ]
    )


def _grouped(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct_keys, group = np.unique(keys, return_inverse=True)
    return distinct_keys, np.bincount(group, weights, len(distinct_keys))
