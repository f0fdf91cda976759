"""The familiar pages that a gate compares others with, each with where it came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wukong_reader.errors import SettingsError
from wukong_reader.ood.evidence import Evidence, Scorer, unit_rows
from wukong_reader.ood.scorers import make_scorer
from wukong_reader.page import Neighbour

NEAREST = 3


class Origin(NamedTuple):
    file: str
    page: int
    label: str | None


@dataclass(frozen=True)
class FeatureSet:
    """An origin and a row of evidence for each page, or for each entity or region where a gate judges those."""

    origins: Sequence[Origin]
    evidence: Evidence

    def where(self, wanted: Callable[[Origin], bool]) -> "FeatureSet":
        return self.at([row for row, origin in enumerate(self.origins) if wanted(origin)])

    def at(self, rows: Sequence[int]) -> "FeatureSet":
        return FeatureSet([self.origins[row] for row in rows], self.evidence[np.array(rows, int)])


@dataclass(frozen=True)
class Bank:
    """The features of some training pages, and the fingerprints of all training documents or of their names.

    If no model has learned the features, the pages have `folds` [N], and can stand in for held-out ones.
    """

    pages: FeatureSet
    fingerprints: np.ndarray
    folds: np.ndarray | None = None

    @cached_property
    def known(self) -> set[int]:
        return set(self.fingerprints.tolist())

    def fit(self, scorer: str) -> Scorer:
        try:
            return make_scorer(scorer).fit(self.pages.evidence, [origin.label or "" for origin in self.pages.origins])
        except ValueError as error:
            raise SettingsError(f"scorer {scorer}: {error}") from error

    def cross_fitted_scores(self, scorer: str) -> np.ndarray:
        """Score each page with a scorer that was fitted on the other folds. With no folds, there are no scores."""
        if self.folds is None:
            return np.zeros(0)
        scores = np.zeros(len(self.folds))
        for fold in np.unique(self.folds):
            others = Bank(self.pages.at(np.flatnonzero(self.folds != fold).tolist()), self.fingerprints)
            scores[self.folds == fold] = others.fit(scorer).score(self.pages.evidence[self.folds == fold])
        return scores

    @cached_property
    def _directions(self) -> np.ndarray:
        return unit_rows(self.pages.evidence.features, np.float32)

    def nearest(self, features: np.ndarray) -> list[Neighbour]:
        cosines = self._directions @ unit_rows(features[None], np.float32)[0]
        rows = np.argsort(-cosines, kind="stable")[:NEAREST]
        return [
            Neighbour(**self.pages.origins[row]._asdict(), similarity=round(float(cosines[row]), 4)) for row in rows
        ]
