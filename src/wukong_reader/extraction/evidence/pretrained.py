"""What the pre-trained model reads in a document, as evidence for the user's columns that are among its fields.

A few labels teach a ranker too little to know how far to trust it. So on a new sender's document its answers are also
taken as they are, with a weight that falls as the labels have more senders.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.boosting import SCORE
from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.column_matching import Matched, loose_key
from wukong_reader.extraction.evidence.base import Evidence, Features, Opinion, Prior, Scores
from wukong_reader.extraction.evidence.sender import SENDER, SenderScores
from wukong_reader.extraction.senders import MIN_LIKENESS
from wukong_reader.extraction.slots import Slots, TableSlots
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Result

PRETRAINED = "pretrained"
WORTH_IN_SENDERS = 30  # With labels of this many, the ranker and the pre-trained model count alike.
FULL_AGREEMENT = 0.7  # A column that agrees less may mean something else, so its weight is less.
MIN_PROPOSED = 0.02
FLOOR = 0.003


class Reading(NamedTuple):
    """A model's result, and its encoder's logits [W, slots, 2] that each word starts and ends each slot's value."""

    result: Result
    by_word: np.ndarray


class PretrainedEvidence(Evidence):
    """`read` gives the reading of the model whose slots are `base_slots`. The labels were of this many `senders`."""

    def __init__(
        self, read: Callable[[Document], Reading], base_slots: Slots, matched: Mapping[int, Matched], senders: int
    ) -> None:
        self.read = read
        self.base_slots = base_slots
        self.matched = matched
        self.senders = senders

    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> Scores:
        sender = earlier[SENDER]
        assert isinstance(sender, SenderScores)
        is_new = sender.likenesses.max(initial=0) < MIN_LIKENESS
        weight = is_new * WORTH_IN_SENDERS / (WORTH_IN_SENDERS + self.senders)
        return _PretrainedScores(candidates, self, self.read(candidates.document), weight)


class _PretrainedScores(Scores):
    def __init__(self, candidates: Candidates, source: PretrainedEvidence, reading: Reading, weight: float) -> None:
        super().__init__(candidates, ())
        self._matched = source.matched
        self._names = {slot: source.base_slots.all[match.slot].name for slot, match in source.matched.items()}
        self._result = reading.result
        self._by_word = reading.by_word
        self._weight = weight

    def features(self, slot: int, members: np.ndarray) -> Features:
        if slot not in self._matched:
            return {}
        spans = self.candidates.sets[slot].spans[members]
        last = self._by_word[self.candidates.last_word[spans], :, 1].astype(np.float32)
        own = self._matched[slot].slot
        return {
            "start": self._by_word[self.candidates.first_word[spans], own, 0].astype(np.float32),
            "end": last[:, own],
            "ends_another": np.delete(last, own, 1).max(1, initial=-np.inf if last.shape[1] > 1 else 0),
        }

    def proposals(self, slot: int, printed: Sequence[FieldValue]) -> list[FieldValue]:
        if slot not in self._matched:
            return []
        offered = [value for value in self._offered(slot) if value.value and (value.confidence or 0) >= MIN_PROPOSED]
        return [self._as_own(slot, value) for value in offered]

    def value_features(self, slot: int, values: Sequence[FieldValue]) -> Features:
        if slot not in self._matched:
            return {}
        kind = self.candidates.slots.all[slot].kind
        *exact, of_none = self._probabilities(slot, values)
        offered = [(loose_key(one.value, kind), one.confidence or 0) for one in self._offered(slot) if one.value]
        keys = [loose_key(value.value or "", kind) for value in values]
        loose = np.array([sum(share for other, share in offered if other == key) for key in keys])
        return {
            f"{SCORE}lead": np.log(np.array(exact) + FLOOR) - np.log(of_none + FLOOR),
            f"{SCORE}loose": np.log(loose + FLOOR) - np.log(FLOOR),
            "probability": np.array(exact),
        }

    def opinion(self, slot: int, words: Sequence[int] | None) -> Opinion | None:
        if slot not in self._matched or words is not None:
            return None
        return Opinion({value.value: value.confidence or 0 for value in self._offered(slot)})

    def prior(self, slot: int, values: Sequence[FieldValue]) -> Prior | None:
        if slot not in self._matched or not self._weight:
            return None
        return Prior(self._weight_of([slot]), self._probabilities(slot, values))

    def whole_table(self, table: TableSlots) -> tuple[list[dict[int, FieldValue]], float] | None:
        if not self._matched.keys() >= set(table.columns) or self._weight_of(table.columns) < 0.5:
            return None
        [(name, rows)] = self._result.tables.items()
        own_rows = [{slot: self._as_own(slot, row[self._names[slot]]) for slot in table.columns} for row in rows]
        return own_rows, self._result.more_rows[name].confidence or 0

    def _weight_of(self, slots: Sequence[int]) -> float:
        return self._weight * min(np.mean([self._matched[slot].agreement for slot in slots]).item() / FULL_AGREEMENT, 1)

    def _offered(self, slot: int) -> list[FieldValue]:
        name = self._names[slot]
        return [self._result.fields[name], *self._result.candidates[name]]

    def _as_own(self, slot: int, value: FieldValue) -> FieldValue:
        kind = self.candidates.slots.all[slot].kind
        return replace(value, value=kind.as_keyed(value.value)) if value.value else value

    def _probabilities(self, slot: int, values: Sequence[FieldValue]) -> np.ndarray:
        """Return those of the values, and last that of "none". Of values that are equal, the first has it all."""
        kind = self.candidates.slots.all[slot].kind
        probabilities = np.zeros(len(values) + 1)
        for offered in self._offered(slot):
            if not offered.value:
                probabilities[-1] = offered.confidence or 0
                continue
            wanted = kind.comparable(self._as_own(slot, offered).value or "")
            # A name may have been given the ledger's spelling, and is then known by what is printed.
            is_same = [kind.comparable(value.value or "") == wanted or value.text == offered.text for value in values]
            if any(is_same):
                probabilities[is_same.index(True)] += offered.confidence or 0
        return probabilities / max(probabilities.sum(), 1)
