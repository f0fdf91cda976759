"""The few best candidates for one choice, described for the trees that make it.

The first `boosting.LINEAR` columns of every description are scores. Stored trees depend on the order of the columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wukong_reader.metrics.probabilities import logit
from wukong_reader.networks.tasks.fields.scored import FLOOR, NONE, Scored
from wukong_reader.schema.kinds import KINDS

CONSIDERED = 60  # This many of the best spans are grouped into values.
NO_NUMBER = -99


@dataclass(frozen=True)
class Shortlist:
    """`members` [C] index the slot's pool, or are `NONE`. `features` is [C, F]."""

    slot: int
    members: np.ndarray
    features: np.ndarray


def with_none(
    scored: Scored,
    slot: int,
    members: np.ndarray,
    views: np.ndarray,
    facts: Sequence[float],
    about: Sequence[np.ndarray],
) -> Shortlist:
    """Return the list of the members [C] and then "none".

    `views` [3, C + 1] are their probabilities: joint, by the linear model and by the encoder. `facts` hold for the
    whole list, and each array of `about` starts with [C].
    """
    listed, (joint, linear, encoder) = np.append(members, NONE), views
    scores = [_logit(joint), _log(linear), _log(encoder), _logit(linear), _logit(encoder), listed == NONE]
    rivals = [np.argsort(np.argsort(-joint)), _log(joint) - _log(np.sort(joint)[-2:].mean())]
    shared: list[Any] = [slot, list(KINDS).index(scored.slots.all[slot].kind.name), _log(joint[NONE]), *facts]
    values = np.column_stack([written(scored, slot, members), *about])
    columns = [*scores, *rivals, np.tile(shared, (len(listed), 1)), np.vstack([values, np.full(values.shape[1], -1)])]
    return Shortlist(slot, listed, np.column_stack(columns).astype(np.float32))


def written(scored: Scored, slot: int, members: np.ndarray) -> np.ndarray:
    """Describe the members' text, their place and the encoder's scores for them. Stray marks are a sign of bad OCR."""
    candidates, pool, spans = scored.candidates, scored.candidates.pools[slot], scored.candidates.spans
    chosen = pool.spans[members]
    first, last = candidates.first_word[chosen], candidates.last_word[chosen]
    counts = [
        [len(text), sum(map(str.isdigit, text)), sum(map(str.isalpha, text)), _stray(text), text[-3:-2] in (".", ",")]
        for text in map(spans.text_of, chosen.tolist())
    ]
    return np.column_stack(
        [
            np.reshape(counts, (-1, 5)),
            spans.begin[chosen] - spans.offsets[spans.first[chosen]],
            spans.offsets[spans.last[chosen] + 1] - spans.end[chosen],
            np.column_stack([spans.boxes[first, :2], spans.boxes[last, 2]])
            / candidates.page_sizes[first][:, [0, 1, 0]],
            spans.page_of[first],
            spans.word_counts[chosen],
            spans.line_counts[chosen],
            pool.parse[members],
            squashed(pool.number[members]),
            scored.linear[slot][members],
            scored.model.spans[slot][pool.features[members]].sum(1),
            scored.encoded[first],
            scored.ends(slot, chosen),
            scored.inside(slot, chosen),
            scored.inside(slot, chosen) / spans.word_counts[chosen],
        ]
    )


def squashed(numbers: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.arcsinh(numbers), nan=NO_NUMBER)


def _stray(text: str) -> int:
    return sum(not it.isalnum() and it not in " .,/-$€£&():#'%" for it in text)


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.clip(probabilities, np.exp(FLOOR), 1))


def _logit(probabilities: np.ndarray) -> np.ndarray:
    return logit(np.clip(probabilities, np.exp(FLOOR), 0.999))
