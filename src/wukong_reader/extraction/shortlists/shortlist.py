"""One short list, and the features that all lists share.

A stored ranker lists the names of its features. So a feature may be added freely, but a name must keep its meaning.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.arithmetic import Numbers
from wukong_reader.extraction.boosting import SCORE, FeatureTable
from wukong_reader.extraction.candidates import NONE
from wukong_reader.extraction.evidence.base import Features, Prior
from wukong_reader.extraction.evidence.linear import LINEAR
from wukong_reader.extraction.scored import Scored, Views
from wukong_reader.extraction.span_features import PARSED
from wukong_reader.extraction.whole_text import WholeText
from wukong_reader.metrics.probabilities import logit
from wukong_reader.page import FieldValue
from wukong_reader.schema.kinds import KINDS

CONSIDERED = 60  # This many of the best spans are grouped into values.
LEAST_PROBABILITY = np.exp(-12.0)
NO_NUMBER = -99


class Option(NamedTuple):
    """A member of a slot's set. For a cell, `characters` are the (start, end) offsets that it takes in the document.

    `rival` is the other reading of a value that is in doubt. `longer` has a cell with each further line in turn.
    """

    member: int
    value: FieldValue
    is_parsed: bool
    characters: Sequence[tuple[int, int]] = ()
    rival: FieldValue | None = None
    longer: Sequence[WholeText] = ()


NO_VALUE = Option(NONE, FieldValue(), True)


@dataclass(frozen=True)
class Shortlist:
    """It needs nothing of its document any more, so training can hold the lists of many."""

    slot: int
    options: Sequence[Option]
    features: FeatureTable
    priors: Sequence[Prior] = ()


def numbers_of(scored: Scored, slot: int) -> Numbers:
    return Numbers(scored.candidates, slot, scored.scores[LINEAR].logits[slot])


def best_members(probabilities: np.ndarray, count: int = CONSIDERED) -> np.ndarray:
    """Return the indices of the likeliest, in order. Of equals, the earlier comes first."""
    least = np.partition(probabilities, -count)[-count] if len(probabilities) > count else 0
    likely = np.flatnonzero(probabilities >= least)
    return likely[np.argsort(-probabilities[likely], kind="stable")[:count]]


def options_of(scored: Scored, slot: int, members: np.ndarray) -> list[Option]:
    candidates = scored.candidates
    found = candidates.sets[slot]
    kind = scored.slots.all[slot].kind
    options = []
    for member in members.tolist():
        span = int(found.spans[member])
        if kind.is_free_text and (whole := candidates.whole_texts.unbroken(span)):
            keyed = replace(whole.value, value=kind.as_keyed(whole.value.value or ""))
            options.append(Option(member, keyed, True, whole.characters))
            continue
        value = candidates.value(slot, member)
        whole_span = found.read.wholes.get(span, span)
        characters = () if slot in scored.slots.fields else candidates.spans.character_ranges(whole_span)
        rival = replace(value, value=found.read.rivals[span]) if span in found.read.rivals else None
        options.append(Option(member, value, bool(found.parse[member] == PARSED), characters, rival))
    return options


def with_none(
    scored: Scored, slot: int, options: list[Option], views: Views, facts: Features, own: Features
) -> Shortlist:
    """Return the list of the C options and then "none".

    `views` have their probabilities [C + 1]. `facts` hold for the whole list, or have a value for each of its C + 1.
    `own` describes the options alone, or as many of the first as it has values.
    """
    joint = views.joint
    logs = bounded_log(joint)
    shared: Features = {f"{SCORE}joint": _logit(joint), f"{SCORE}is_none": np.arange(len(joint)) == len(options)}
    for name, probabilities in views.by_source.items():
        shared[f"{SCORE}{name}.log"] = bounded_log(probabilities)
        shared[f"{SCORE}{name}.odds"] = _logit(probabilities)
    shared |= {
        "rank": np.argsort(np.argsort(-joint)),
        "margin": logs - bounded_log(np.sort(joint)[-2:].mean()),
        "slot": slot,
        "kind": list(KINDS).index(scored.slots.all[slot].type),
        "none": logs[-1],
        **facts,
    }
    values = np.full((len(shared) + len(own), len(joint)), -1, np.float32)
    for row, column in enumerate(shared.values()):
        values[row] = column
    for row, column in enumerate(own.values(), len(shared)):
        values[row, : len(column) if isinstance(column, np.ndarray) else -1] = column
    table = FeatureTable(shared_names((*shared, *own)), values.T)
    sources = scored.every_source.values() if slot in scored.slots.fields else ()
    priors = (scores.prior(slot, [option.value for option in options]) for scores in sources)
    return Shortlist(slot, [*options, NO_VALUE], table, tuple(filter(None, priors)))


@lru_cache(64)
def shared_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return one tuple for all lists with these names, which would otherwise take more memory than their values."""
    return names


def described(scored: Scored, slot: int, members: np.ndarray) -> Features:
    """Describe the members' text and place, and add what each source says of them."""
    candidates = scored.candidates
    spans = candidates.spans
    found = candidates.sets[slot]
    chosen = found.spans[members]
    first = candidates.first_word[chosen]
    width, height = candidates.page_sizes[first].T
    features = as_features(_Spelling._fields, [_spelling(spans.text_of(span)) for span in chosen.tolist()])
    features |= {
        "cut_before": spans.begin[chosen] - spans.offsets[spans.first[chosen]],
        "cut_after": spans.offsets[spans.last[chosen] + 1] - spans.end[chosen],
        "left": spans.boxes[first, 0] / width,
        "top": spans.boxes[first, 1] / height,
        "right": spans.boxes[candidates.last_word[chosen], 2] / width,
        "page": spans.page_of[first],
        "words": spans.word_counts[chosen],
        "lines": spans.line_counts[chosen],
        "parse": found.parse[members],
        "number": squashed(found.number[members]),
    }
    for source, scores in scored.every_source.items():
        features |= prefixed(source, scores.features(slot, members))
    return features


def prefixed(source: str, features: Features) -> Features:
    """Put a source's name before its features' names. Those that are scores stay so."""
    return {
        SCORE * name.startswith(SCORE) + f"{source}.{name.removeprefix(SCORE)}": values
        for name, values in features.items()
    }


def as_features(names: Sequence[str], rows: Sequence[Sequence[float]] | np.ndarray) -> Features:
    """Turn a row for each option into a column for each name."""
    columns = np.array(rows, float).reshape(len(rows), len(names)).T
    return dict(zip(names, columns, strict=True))


def squashed(numbers: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(numbers), NO_NUMBER, np.arcsinh(numbers))


class _Spelling(NamedTuple):
    length: int
    digits: int
    letters: int
    stray_marks: int  # They are a sign of bad OCR.
    has_cents: bool


@lru_cache(1 << 12)
def _spelling(text: str) -> _Spelling:
    stray = sum(not character.isalnum() and character not in " .,/-$€£&():#'%" for character in text)
    digits = sum(map(str.isdigit, text))
    letters = sum(map(str.isalpha, text))
    return _Spelling(len(text), digits, letters, stray, text[-3:-2] in (".", ","))


def bounded_log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.minimum(np.maximum(probabilities, LEAST_PROBABILITY), 1))


def _logit(probabilities: np.ndarray) -> np.ndarray:
    return logit(np.minimum(np.maximum(probabilities, LEAST_PROBABILITY), 0.999))
