"""The gate scores how familiar each page is, and gives a reason for review where it is not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from wukong_reader.ood.bank import Bank
from wukong_reader.ood.conformal import p_values
from wukong_reader.ood.evidence import Evidence, Scorer
from wukong_reader.ood.threshold import file_threshold, page_threshold
from wukong_reader.page import Familiarity
from wukong_reader.results import Judged, Reason, Result

_WHAT_IS_UNFAMILIAR = {"pages": "", "entities": "an entity is ", "regions": "a region is "}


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

    def threshold(self) -> float:
        """Return the score that a page, entity or region must reach, if its file has no other."""
        return page_threshold(self.held_out, self.keep, 1)

    def assess(self, result: Result, evidence: Mapping[int, Evidence], judged: Judged) -> Result:
        """Add each page's familiarity and any reasons for review. A page is as familiar as its least familiar row."""
        scores = {number: self.fitted.score(rows) for number, rows in evidence.items() if len(rows)}
        threshold = file_threshold(self.held_out, self.keep, np.concatenate([np.zeros(0), *scores.values()]))
        reasons, familiarity = list(result.reasons), {}
        reasons += [Reason("no_regions", number, "nothing was found") for number in evidence if number not in scores]
        for number, of_page in scores.items():
            if not np.isfinite(of_page).all():
                reasons.append(Reason("not_finite", number, "the familiarity score is not a finite number"))
                continue
            nearest = self.bank.nearest(evidence[number].features[of_page.argmin()])
            familiarity[number] = replace(self._familiarity(of_page.min(), threshold), nearest=nearest)
            if of_page.min() < threshold:
                reasons.append(Reason("unfamiliar", number, f"{_WHAT_IS_UNFAMILIAR[judged]}unlike the training data"))
        reasons.sort(key=lambda reason: reason.page)
        if judged != "pages":
            alone = self.threshold()
            found = zip(getattr(result, judged), chain(*scores.values()), strict=True)
            items = [replace(it, familiarity=self._familiarity(s, alone)) if np.isfinite(s) else it for it, s in found]
            result = replace(result, **{judged: items})  # type: ignore[arg-type]
        return replace(result, reasons=reasons, familiarity=familiarity)

    def _familiarity(self, score: float, threshold: float) -> Familiarity:
        return Familiarity(self.scorer, float(score), threshold, float(p_values(self.held_out, score)))
