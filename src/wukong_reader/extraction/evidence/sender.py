"""How well the model knows a document's sender. It favours no candidate, but tells the ranker how sure to be."""

from collections.abc import Collection, Mapping, Sequence
from typing import Self

import numpy as np

from wukong_reader.extraction.boosting import SCORE
from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence.base import Arrays, Evidence, Features, Scores
from wukong_reader.extraction.senders import MIN_LIKENESS, Signatures
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.page import FieldValue

SENDER = "sender"


class SenderEvidence(Evidence):
    def __init__(self, known: Signatures) -> None:
        self._known = known

    @classmethod
    def fit(cls, training: TrainingSet) -> list[Self]:
        return [cls(training.signatures.only(learns)) for learns in training.folds.learns.T]

    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> Scores:
        return SenderScores(candidates, self._known)

    def without(self, documents: Collection[int]) -> "SenderEvidence":
        return SenderEvidence(self._known.blanked(documents))

    def to_arrays(self) -> Arrays:
        return {"hashes": self._known.hashes, "sizes": self._known.sizes}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Signatures(arrays["hashes"], arrays["sizes"]))


class SenderScores(Scores):
    """`likenesses` has the document's to each that the model has learned from, in their order."""

    def __init__(self, candidates: Candidates, known: Signatures) -> None:
        super().__init__(candidates, ())
        self.likenesses = known.likenesses(candidates.document)
        self._known = known

    def value_features(self, slot: int, values: Sequence[FieldValue]) -> Features:
        """A name has a word that other senders do not print. "Restaurant" alone has none."""
        if not self.candidates.slots.all[slot].kind.is_free_text:
            return {}
        are_others = self.likenesses < MIN_LIKENESS
        counts = [self._known.holders(value.text or value.value or "", are_others) for value in values]
        rarest = np.array([min(of_words, default=0) for of_words in counts])
        commonest = np.array([max(of_words, default=0) for of_words in counts])
        return {f"{SCORE}rarest_word": np.log1p(rarest), "commonest_word": commonest / max(are_others.sum(), 1)}

    def features(self, slot: int, members: np.ndarray) -> Features:
        return {"likeness": float(self.likenesses.max(initial=0))}
