"""How well the model knows a document's sender. It favours no candidate, but tells the ranker how sure to be."""

from collections.abc import Collection, Mapping
from typing import Self

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence.base import Arrays, Evidence, Features, Scores
from wukong_reader.extraction.senders import Signatures
from wukong_reader.extraction.training_set import TrainingSet

SENDER = "sender"


class SenderEvidence(Evidence):
    def __init__(self, known: Signatures) -> None:
        self._known = known

    @classmethod
    def fit(cls, training: TrainingSet) -> list[Self]:
        return [cls(training.signatures.only(learns)) for learns in training.folds.learns.T]

    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> Scores:
        return SenderScores(candidates, self._known.likenesses(candidates.document))

    def without(self, documents: Collection[int]) -> "SenderEvidence":
        return SenderEvidence(self._known.blanked(documents))

    def to_arrays(self) -> Arrays:
        return {"hashes": self._known.hashes, "sizes": self._known.sizes}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Signatures(arrays["hashes"], arrays["sizes"]))


class SenderScores(Scores):
    """`likenesses` has the document's to each that the model has learned from, in their order."""

    def __init__(self, candidates: Candidates, likenesses: np.ndarray) -> None:
        super().__init__(candidates, ())
        self.likenesses = likenesses

    def features(self, slot: int, members: np.ndarray) -> Features:
        return {"likeness": float(self.likenesses.max(initial=0))}
