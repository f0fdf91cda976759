"""A document's candidates with every source's scores, and the first ranking that their sum gives."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence import Evidence, Scores
from wukong_reader.extraction.rows import Nearby, distinct
from wukong_reader.metrics.probabilities import sigmoid, softmax
from wukong_reader.page import FieldValue
from wukong_reader.schema.name_list import NameList

MIN_ANCHOR = 0.01
Lookups = Mapping[str, NameList]  # They go by the names of their fields.


class Views(NamedTuple):
    """The probabilities [C + 1] of some candidates and last of "none": `joint`, and by each source alone."""

    joint: np.ndarray
    by_source: Mapping[str, np.ndarray]


class LikelyRows(NamedTuple):
    """The members of an anchor's set that may mark a row, their logits, and the sum of those that probably do."""

    members: np.ndarray
    logits: np.ndarray
    total: float


def score_all(candidates: Candidates, sources: Mapping[str, Evidence]) -> dict[str, Scores]:
    """Return the scores of the sources that do not abstain, by name."""
    scores: dict[str, Scores] = {}
    for name, source in sources.items():
        if found := source.score(candidates, scores):
            scores[name] = found
    return scores


class Scored:
    def __init__(self, candidates: Candidates, sources: Mapping[str, Evidence], lookups: Lookups | None = None) -> None:
        self.candidates = candidates
        self.lookups = lookups or {}
        self.slots = candidates.slots
        self.every_source = score_all(candidates, sources)
        self.scores = {name: scores for name, scores in self.every_source.items() if scores.logits}

    def spelled(self, slot: int, value: FieldValue) -> FieldValue:
        """Return a field's printed value as the user spells it. A lookup file comes before the training labels."""
        listed = self.looked_up(slot, value)
        if listed.lookup is None:
            for scores in self.every_source.values():
                listed = scores.spelled(slot, listed)
        return listed if listed.lookup is not None else self.looked_up(slot, listed)

    def looked_up(self, slot: int, value: FieldValue) -> FieldValue:
        """Return a value with the spelling and the further cells of its row, if it has one in a lookup file."""
        names = self.lookups.get(self.slots.all[slot].name)
        row = names.match(value.value or "", names.rows_with(self.candidates.clues)) if names else None
        return (
            value
            if names is None or row is None
            else replace(value, value=names.names[row], lookup=names.cells_of(row))
        )

    @cached_property
    def field_views(self) -> list[Views]:
        views = []
        for slot in self.slots.fields:
            logs = {name: scores.field_view(slot) for name, scores in self.scores.items()}
            by_source = {name: np.exp(values) for name, values in logs.items()}
            views.append(Views(self._joint(logs), by_source))
        return views

    def cell_views(self, slot: int, nearby: Nearby) -> Views:
        logits = {name: scores.cell_logits(slot, nearby) for name, scores in self.scores.items()}
        by_source = {name: np.exp(self.scores[name].cell_view(slot, nearby, logits[name])) for name in logits}
        return Views(self._joint(logits), by_source)

    @cached_property
    def anchor_logits(self) -> dict[int, np.ndarray]:
        """For each anchor, the joint logit [C] that each of its candidates marks a row."""
        return {
            slot: np.sum([scores.row_weight * scores.logits[slot] for scores in self.scores.values()], 0)
            for slot in self.slots.anchors
        }

    @cached_property
    def likely_rows(self) -> dict[int, LikelyRows]:
        likely = {}
        for slot, logits in self.anchor_logits.items():
            options = self.candidates.sets[slot]
            members = np.flatnonzero(sigmoid(logits) > MIN_ANCHOR)
            members = members[distinct(self.candidates, options.spans[members], logits[members])]
            total = np.nansum(options.number[members[logits[members] > 0]])
            likely[slot] = LikelyRows(members, logits[members], float(total))
        return likely

    @cached_property
    def likeliest_numbers(self) -> np.ndarray:
        """The number that each field most likely has, or NaN."""
        numbers = np.full(len(self.field_views), np.nan)
        for slot, views in enumerate(self.field_views):
            best = views.joint.argmax()
            if best < len(views.joint) - 1:
                numbers[slot] = self.candidates.sets[slot].number[best]
        return numbers

    @cached_property
    def field_ends(self) -> np.ndarray:
        """The probability [fields, W] that each field ends at each word."""
        ends = np.zeros((len(self.field_views), len(self.candidates.spans.words)))
        for slot, views in enumerate(self.field_views):
            ends[slot] = np.bincount(self._last_words(slot), views.joint[:-1], ends.shape[1])
        return ends

    @cached_property
    def anchor_ends(self) -> np.ndarray:
        """The probability [W] that the anchor of some table's row ends at each word."""
        ends = np.zeros(len(self.candidates.spans.words))
        for slot, logits in self.anchor_logits.items():
            np.maximum.at(ends, self._last_words(slot), sigmoid(logits))
        return ends

    def _joint(self, logits: Mapping[str, np.ndarray]) -> np.ndarray:
        return softmax(np.sum([self.scores[name].weight * values for name, values in logits.items()], 0))

    def _last_words(self, slot: int) -> np.ndarray:
        return self.candidates.last_word[self.candidates.sets[slot].spans]
