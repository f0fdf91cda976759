"""Fitting the ranker, and giving every training document a result from models that did not learn from it."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from wukong_reader.batching.builder import Arrays
from wukong_reader.metrics.fields import judge
from wukong_reader.metrics.value_match import is_right
from wukong_reader.page import Document
from wukong_reader.progress import tracked
from wukong_reader.results import Result
from wukong_reader.settings import FieldSettings
from wukong_reader.tasks.base import PageOutputs
from wukong_reader.tasks.fields.boosting import Booster, fit_booster
from wukong_reader.tasks.fields.choosing import choose_anchors, make_result, read_lists
from wukong_reader.tasks.fields.encoder_scores import word_logits
from wukong_reader.tasks.fields.encoder_targets import with_places
from wukong_reader.tasks.fields.labels import make_example, measure_slots, report_placed
from wukong_reader.tasks.fields.linear import fit_linear
from wukong_reader.tasks.fields.ranker import STAGES, Ranker
from wukong_reader.tasks.fields.scored import NONE, Scored
from wukong_reader.tasks.fields.shortlists import Shortlist, Shortlists
from wukong_reader.tasks.fields.slots import slot_names
from wukong_reader.values.placing import place_labels

log = logging.getLogger(__name__)

FOLDS = 5
SCALING_PRIOR = 2.0  # With few mistakes to go by, the probabilities stay as they are.
Labelled = list[tuple[Shortlist, np.ndarray]]  # Each list comes with which of its members are right.


class CrossFit:
    """The linear model is fitted at once, since it chooses the encoder's windows. The trees wait for the encoder."""

    def __init__(self, documents: Sequence[Document], groups: np.ndarray, settings: FieldSettings, seed: int) -> None:
        self.documents, self.settings, self.seed, self.folds = documents, settings, seed, groups % FOLDS
        placements = [place_labels(document, settings) for document in tracked(documents, "finding the values")]
        report_placed(documents, placements)
        self.slots = measure_slots(documents, placements, settings)
        self.examples = [make_example(it, settings, self.slots) for it in tracked(documents, "listing candidates")]
        self.linear = [
            fit_linear(
                [it for it, own in zip(self.examples, self.folds, strict=True) if own != fold],
                len(self.slots.all),
                seed,
            )
            for fold in tracked(range(FOLDS + 1), "fitting the linear model")  # The last has all the documents.
        ]
        self.starts = np.cumsum([0, *(len(it.candidates.words) + 1 for it in self.examples)])
        self.memory = {"logits": np.zeros((self.starts[-1], 3 * len(self.slots.all)), np.float16)}

    def targets(self, index: int) -> Document:
        return with_places(
            self.documents[index], self.examples[index], self._linear_scores(index), slot_names(self.settings)
        )

    def record(self, index: int, outputs: Sequence[PageOutputs]) -> None:
        self._logits(index)[:] = word_logits(self.examples[index].candidates, self._linear_scores(index), outputs)

    def finish(self) -> tuple[Arrays, list[Result]]:
        everyone = range(len(self.documents))
        lists = [
            Shortlists(
                Scored(
                    self.examples[it].candidates, self.linear[self.folds[it]], self._linear_scores(it), self._logits(it)
                )
            )
            for it in tracked(everyone, "making short lists")
        ]
        by_stage = {"fields": self._fit([self._labelled_fields(it, lists[it]) for it in everyone])}
        by_stage["anchors"] = anchors = self._fit([self._labelled_anchors(it, lists[it]) for it in everyone])
        by_stage["cells"] = self._fit([self._labelled_cells(it, lists[it], anchors[self.folds[it]]) for it in everyone])
        boosters = [{stage: by_stage[stage][fold] for stage in STAGES} for fold in range(FOLDS + 1)]
        readings = [read_lists(lists[it], boosters[self.folds[it]]) for it in everyone]

        def results(scaling: Callable[[int], np.ndarray | None]) -> list[Result]:
            return [
                make_result(self.documents[it], lists[it].scored, readings[it], scaling(it), self.settings)
                for it in everyone
            ]

        outcomes = [
            self._outcomes(document, result)
            for document, result in zip(self.documents, results(lambda _: None), strict=True)
        ]
        scalings = [
            self._scaling([it for it, own in zip(outcomes, self.folds, strict=True) if own != fold])
            for fold in range(FOLDS + 1)
        ]
        ranker = Ranker(self.slots, self.linear[-1], boosters[-1], scalings[-1])
        return ranker.to_arrays(), results(lambda index: scalings[self.folds[index]])

    def _linear_scores(self, index: int) -> list[np.ndarray]:
        return self.linear[self.folds[index]].scores(self.examples[index].candidates)

    def _logits(self, index: int) -> np.ndarray:
        return self.memory["logits"][self.starts[index] : self.starts[index + 1]]

    def _fit(self, labelled: Sequence[Labelled]) -> list[Booster]:
        boosters = []
        for fold in range(FOLDS + 1):
            pairs = [
                pair
                for of_document, own in zip(labelled, self.folds, strict=True)
                if own != fold
                for pair in of_document
            ]
            boosters.append(fit_booster([it.features for it, _ in pairs], [right for _, right in pairs], self.seed))
        return boosters

    def _labelled_fields(self, index: int, lists: Shortlists) -> Labelled:
        document, labelled = self.documents[index], []
        for listed in lists.fields:
            slot = self.slots.all[listed.slot]
            if label := document.fields.get(slot.name):
                found = [lists.scored.value(listed.slot, member) for member in listed.members]
                right = np.array([is_right(label, it, slot.type, False) for it in found])
                pool, placed = lists.candidates.pools[listed.slot], self.examples[index].fields.get(listed.slot, [])
                if slot.type == "text" and len(placed) and len(label.text or "") > 20:
                    right[:-1] |= np.isin(pool.key[listed.members[:-1]], pool.key[placed])
                labelled.append((listed, right))
        return labelled

    def _row_of(self, index: int, member: int) -> int | None:
        """Return which of the document's found rows has its anchor at this member's place."""
        example, slot = self.examples[index], self.slots.anchor
        assert slot is not None
        spans = example.candidates.spans
        words = set(spans.words_of(example.candidates.pools[slot].spans[member]).tolist())
        return next(
            (
                row
                for row, it in enumerate(example.rows)
                if not words.isdisjoint(spans.words_of(it[slot].span).tolist())
            ),
            None,
        )

    def _labelled_anchors(self, index: int, lists: Shortlists) -> Labelled:
        if self.examples[index].anchors is None:
            return []
        return [(it, np.array([self._row_of(index, it.members[0]) is not None])) for it in lists.anchors]

    def _labelled_cells(self, index: int, lists: Shortlists, booster: Booster) -> Labelled:
        """The lists are made around the predicted anchors, as they will be in use."""
        example, labelled = self.examples[index], []
        anchors = tuple(anchor.member for anchor in choose_anchors(lists.anchors, booster)[0])
        rows = [self._row_of(index, anchor) for anchor in anchors]
        for slot in self.slots.cells:
            pool, spec = lists.candidates.pools[slot], self.slots.all[slot]
            for listed, row in zip(lists.cells(slot, anchors), rows, strict=True):
                if row is None or (label := example.row_labels[row].get(spec.name)) is None:
                    continue
                right = np.array(
                    [is_right(label, lists.scored.value(slot, it), spec.type, False) for it in listed.members]
                )
                if spec.type == "text" and (match := example.rows[row].get(slot)):
                    right[:-1] |= np.isin(pool.key[listed.members[:-1]], pool.key[pool.spans == match.span])
                labelled.append((listed, right))
        return labelled

    def _outcomes(self, document: Document, result: Result) -> list[tuple[int, float, bool]]:
        """Return the slot, the confidence and the truth of each prediction. The rows' count has the slot -1."""
        judged, names = judge(document, result, self.settings), [slot.name for slot in self.slots.all]
        slots = [names.index(it.name) for it in judged.fields]
        slots += [NONE if it.row is None else names.index(it.name, self.slots.field_count) for it in judged.items]
        return [
            (slot, it.found.confidence or 0, it.right)
            for slot, it in zip(slots, judged.fields + judged.items, strict=True)
        ]

    def _scaling(self, outcomes: Sequence[Sequence[tuple[int, float, bool]]]) -> np.ndarray:
        by_slot = defaultdict(list)
        for slot, confidence, right in (it for of_document in outcomes for it in of_document):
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
