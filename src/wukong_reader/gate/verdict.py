"""Accept or review."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wukong_reader.errors import SettingsError
from wukong_reader.gate.observed import Observed, evidence_of
from wukong_reader.gate.threshold import page_threshold
from wukong_reader.ood import Scorer, make_scorer, p_values
from wukong_reader.ood.evidence import unit_rows
from wukong_reader.results import Familiarity, Neighbour, Reason, Result

NEAREST = 3


@dataclass(frozen=True)
class Bank:
    """Training pages, and the fingerprints of all training documents: a large set has only some in `pages`."""

    pages: Observed
    fingerprints: np.ndarray

    def fit(self, scorer: str) -> Scorer:
        try:
            return make_scorer(scorer).fit(self.pages.evidence, [origin.label or "" for origin in self.pages.origins])
        except ValueError as error:
            raise SettingsError(f"scorer {scorer}: {error}") from error

    @cached_property
    def _directions(self) -> np.ndarray:
        return unit_rows(self.pages.evidence.features, np.float32)

    def nearest(self, features: np.ndarray) -> list[Neighbour]:
        cosines = self._directions @ unit_rows(features[None], np.float32)[0]
        rows = np.argsort(-cosines, kind="stable")[:NEAREST]
        return [
            Neighbour(**self.pages.origins[row]._asdict(), similarity=round(float(cosines[row]), 4)) for row in rows
        ]


@dataclass(frozen=True)
class Gate:
    """`held_out` are the scores of familiar pages that neither the model nor the scorer was fitted on."""

    bank: Bank
    scorer: str
    keep: float
    held_out: np.ndarray

    @cached_property
    def fitted(self) -> Scorer:
        return self.bank.fit(self.scorer)

    def judge(self, result: Result, summaries: Mapping[int, Mapping[str, np.ndarray]]) -> Result:
        """One doubtful page sends its file to review."""
        if not summaries:
            return replace(result, verdict="review")
        evidence = evidence_of(summaries.values())
        scores, threshold = self.fitted.score(evidence), page_threshold(self.held_out, self.keep, len(evidence))
        reasons, familiarity = list(result.reasons), {}
        for number, features, score in zip(summaries, evidence.features, scores.tolist(), strict=True):
            if not np.isfinite(score):
                reasons.append(Reason("not_finite", number, "the familiarity score is not a finite number"))
                continue
            chance = float(p_values(self.held_out, score))
            familiarity[number] = Familiarity(self.scorer, score, threshold, chance, self.bank.nearest(features))
            if score < threshold:
                reasons.append(Reason("unfamiliar", number, "unlike the training data"))
        reasons.sort(key=lambda reason: reason.page)
        return replace(result, verdict="review" if reasons else "accept", reasons=reasons, familiarity=familiarity)
