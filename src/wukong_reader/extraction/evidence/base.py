"""What a source of evidence is, and what it says of one document."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.rows import Nearby
from wukong_reader.extraction.slots import TableSlots
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.metrics.probabilities import log_softmax
from wukong_reader.page import FieldValue

Arrays = Mapping[str, np.ndarray]
# Each feature has a name, and a value for each member of a list or one for them all.
Features = dict[str, np.ndarray | float]


class Opinion(NamedTuple):
    """The probability of each option of a choice, and under None that there is none. Others are all but ruled out.

    `words_for` gives the words that speak for an option.
    """

    probabilities: Mapping[str | None, float]
    words_for: Callable[[str], Sequence[int]] = lambda _: ()


class Prior(NamedTuple):
    """The `probabilities` [C + 1] of some values and of "none", which make up this `weight` of the answer."""

    weight: float
    probabilities: np.ndarray


class Scores:
    """One source's opinion of one document. `logits` has an array [C] for each slot's set, and "none" scores 0.

    The sources' scores are added up to make the short lists, and the ranker then learns how far to trust each.
    A source that knows more than one number for a candidate overrides the methods. One with no `logits` takes no
    part in the sum, and gives only `features`.
    """

    weight: ClassVar[float] = 1.0  # in that sum, for fields and cells
    row_weight: ClassVar[float] = 1.0  # in that sum, for anchors

    def __init__(self, candidates: Candidates, logits: Sequence[np.ndarray]) -> None:
        self.candidates = candidates
        self.logits = logits

    def field_view(self, slot: int) -> np.ndarray:
        """Return the log-probabilities [C + 1] of a field's members, and last that of "none"."""
        return log_softmax(np.append(self.logits[slot], 0))

    def pooled(self, slot: int, members: np.ndarray, probabilities: np.ndarray) -> float:
        """Return the probability of one value of a field, from the `probabilities` of the members that spell it."""
        return probabilities.sum()

    def cell_logits(self, slot: int, nearby: Nearby) -> np.ndarray:
        """Return the logits [C + 1] of the candidates for one row's cell, and last that of "none"."""
        return np.append(self.logits[slot][nearby.members], 0)

    def cell_view(self, slot: int, nearby: Nearby, logits: np.ndarray) -> np.ndarray:
        """Return the log-probabilities [C + 1] by this source alone, given its `cell_logits`."""
        return log_softmax(logits)

    def features(self, slot: int, members: np.ndarray) -> Features:
        """Describe some members of a slot's set to the ranker, which puts the source's name before each name."""
        return {"logit": self.logits[slot][members]} if self.logits else {}

    def spelled(self, slot: int, value: FieldValue) -> FieldValue:
        """Return a field's printed value as the user spells it, if the source knows."""
        return value

    def proposals(self, slot: int, printed: Sequence[FieldValue]) -> Sequence[FieldValue]:
        """Put forward values of a field that its best `printed` ones may lack. They need not be on the page."""
        return ()

    def value_features(self, slot: int, values: Sequence[FieldValue]) -> Features:
        """Describe a field's values to the ranker, whether they are printed or proposed."""
        return {}

    def opinion(self, slot: int, words: Sequence[int] | None) -> Opinion | None:
        """Weigh the options of a choice, for the whole document or for the `words` of one row."""
        return None

    def prior(self, slot: int, values: Sequence[FieldValue]) -> Prior | None:
        """Answer a field in the ranker's place, as far as the labels cannot yet have taught that."""
        return None

    def whole_table(self, table: TableSlots) -> tuple[list[dict[int, FieldValue]], float] | None:
        """Do the same for a table: return its rows' cells by slot, and the probability that no row is missing."""
        return None

    def row_features(self, slot: int, members: np.ndarray) -> Features:
        """Describe further the members of an anchor's set that may mark a row."""
        return {}


class Evidence(ABC):
    """A source of evidence. By default it is frozen: it learns nothing from the labels, and stores nothing."""

    @abstractmethod
    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> Scores | None:
        """Score a document's candidates, or abstain with None. `earlier` is what the sources before this one said."""

    @classmethod
    def fit(cls, training: TrainingSet) -> Sequence[Self]:
        """Return a source for each model of `training.folds`, which has learned only from that model's documents."""
        return [cls()] * len(training.folds.models)

    def without(self, documents: Collection[int]) -> "Evidence":
        """Return the source with no text of the training documents that have these indices. Weights may stay."""
        return self

    def to_arrays(self) -> Arrays:
        return {}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls()
