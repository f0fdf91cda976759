"""Fitting the ranker, and giving every training document a result from models that did not learn from it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from wukong_reader.metrics.fields import judge
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.fields.boosting import Booster, fit_booster
from wukong_reader.networks.tasks.fields.choosing import choose_anchors, make_result, read_lists
from wukong_reader.networks.tasks.fields.encoder_scores import word_logits
from wukong_reader.networks.tasks.fields.encoder_targets import with_places
from wukong_reader.networks.tasks.fields.labels import make_example, measure_slots, report_placed
from wukong_reader.networks.tasks.fields.linear import fit_linear
from wukong_reader.networks.tasks.fields.list_labels import Labelled, labelled_anchors, labelled_cells, labelled_fields
from wukong_reader.networks.tasks.fields.ranker import STAGES, Ranker
from wukong_reader.networks.tasks.fields.scored import NONE, Scored
from wukong_reader.networks.tasks.fields.shortlists import Shortlists
from wukong_reader.page import ITEMS, Document
from wukong_reader.results import Result
from wukong_reader.schema.placing import place_labels
from wukong_reader.settings import FieldSettings
from wukong_reader.system.progress import tracked

FOLDS = 5
SCALING_PRIOR = 2.0  # With few mistakes to go by, the probabilities stay as they are.
Part = TypeVar("Part")


class CrossFit:
    """The linear model is fitted at once, since it chooses the encoder's windows. The trees wait for the encoder."""

    def __init__(self, documents: Sequence[Document], groups: np.ndarray, settings: FieldSettings, seed: int) -> None:
        self.documents, self.settings, self.seed, self.folds = documents, settings, seed, groups % FOLDS
        placements = [place_labels(document, settings) for document in tracked(documents, "finding the values")]
        report_placed(documents, placements)
        self.slots = measure_slots(documents, placements, settings)
        self.examples = [make_example(it, settings, self.slots) for it in tracked(documents, "listing candidates")]
        self.linear = [
            fit_linear(self._outside(fold, self.examples), len(self.slots.all), seed)
            for fold in tracked(range(FOLDS + 1), "fitting the linear model")
        ]
        self.starts = np.cumsum([0, *(len(it.candidates.words) + 1 for it in self.examples)])
        self.memory = {"logits": np.zeros((self.starts[-1], 3 * len(self.slots.all)), np.float16)}

    def targets(self, index: int) -> Document:
        return with_places(
            self.documents[index], self.examples[index], self._linear_scores(index), self.settings.slot_names
        )

    def network_scores(self, index: int, outputs: Sequence[PageOutputs]) -> np.ndarray:
        return word_logits(self.examples[index].candidates, self._linear_scores(index), outputs)

    def record(self, index: int, scores: np.ndarray) -> None:
        self._logits(index)[:] = scores

    def finish(self) -> tuple[Arrays, list[Result]]:
        lists = [self._shortlists(index) for index in tracked(range(len(self.documents)), "making short lists")]
        each = list(zip(self.documents, self.examples, lists, self.folds, strict=True))
        stages = {"fields": self._fit([labelled_fields(document, example, own) for document, example, own, _ in each])}
        stages["anchors"] = self._fit([labelled_anchors(example, own) for _, example, own, _ in each])
        cells = []
        for _, example, own, fold in each:
            anchors = tuple(it.member for it in choose_anchors(own.anchors, stages["anchors"][fold])[0])
            cells.append(labelled_cells(example, own, anchors))
        stages["cells"] = self._fit(cells)
        boosters = [{stage: stages[stage][fold] for stage in STAGES} for fold in range(FOLDS + 1)]
        readings = [read_lists(own, boosters[fold]) for _, _, own, fold in each]

        def results(scalings: Sequence[np.ndarray | None]) -> list[Result]:
            return [
                make_result(document, own.scored, reading, scalings[fold], self.settings)
                for (document, _, own, fold), reading in zip(each, readings, strict=True)
            ]

        outcomes = list(map(self._outcomes, self.documents, results([None] * FOLDS)))
        scalings = [self._scaling(self._outside(fold, outcomes)) for fold in range(FOLDS + 1)]
        ranker = Ranker(self.slots, self.linear[-1], boosters[-1], scalings[-1], self.settings.encoder)
        return ranker.to_arrays(), results(scalings)

    def _outside(self, fold: int, by_document: Sequence[Part]) -> list[Part]:
        """No document is in the fold `FOLDS`, so its models are the final ones, which learn from all."""
        return [it for it, own in zip(by_document, self.folds, strict=True) if own != fold]

    def _linear_scores(self, index: int) -> list[np.ndarray]:
        return self.linear[self.folds[index]].scores(self.examples[index].candidates)

    def _logits(self, index: int) -> np.ndarray:
        return self.memory["logits"][self.starts[index] : self.starts[index + 1]]

    def _shortlists(self, index: int) -> Shortlists:
        model = self.linear[self.folds[index]]
        return Shortlists(
            Scored(self.examples[index].candidates, model, self._linear_scores(index), self._logits(index))
        )

    def _fit(self, labelled: Sequence[Labelled]) -> list[Booster]:
        boosters = []
        for fold in tracked(range(FOLDS + 1), "fitting trees") if any(labelled) else range(FOLDS + 1):
            pairs = list(chain(*self._outside(fold, labelled)))
            boosters.append(fit_booster([it.features for it, _ in pairs], [right for _, right in pairs], self.seed))
        return boosters

    def _outcomes(self, document: Document, result: Result) -> list[tuple[int, float, bool]]:
        """Return the slot, the confidence and the truth of each prediction. The rows' count has the slot -1."""
        judged, names = judge(document, result, self.settings), [slot.name for slot in self.slots.all]
        slots = [names.index(it.name) for it in judged.fields]
        cells = judged.tables.get(ITEMS, [])
        slots += [NONE if it.row is None else names.index(it.name, self.slots.field_count) for it in cells]
        return [
            (slot, it.found.confidence or 0, it.right) for slot, it in zip(slots, judged.fields + cells, strict=True)
        ]

    def _scaling(self, outcomes: Sequence[Sequence[tuple[int, float, bool]]]) -> np.ndarray:
        by_slot = defaultdict(list)
        for slot, confidence, right in chain(*outcomes):
            by_slot[slot].append((confidence, right))
        return np.array(
            [platt_scaling(*np.reshape(by_slot[slot], (-1, 2)).T) for slot in (*range(len(self.slots.all)), NONE)]
        )


def platt_scaling(confidences: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return the slope and the shift of the logits that make the confidences the likeliest probabilities of `right`."""
    design, same = np.column_stack([logit(confidences), np.ones(len(right))]), np.array([1.0, 0.0])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, moved = design @ weights, weights - same
        gradient = design.T @ (expit(scores) - right) + SCALING_PRIOR * moved
        return SCALING_PRIOR * moved @ moved / 2 - log_expit((2 * right - 1) * scores).sum(), gradient

    return minimize(loss, same, jac=True, method="L-BFGS-B", bounds=[(0.1, 3), (None, None)]).x
