"""A whole source of evidence: a register, outside the documents, that knows the code which each file is about."""

import numpy as np

from wukong_reader.extraction.evidence import Evidence, Scores

REGISTER = {}


class RegisterEvidence(Evidence):
    def score(self, candidates, earlier):
        code = REGISTER.get(candidates.document.file)
        if code is None:
            return None
        texts = [np.array([candidates.spans.text_of(span) for span in found.spans]) for found in candidates.sets]
        return Scores(candidates, [10.0 * (of_slot == code) for of_slot in texts])
