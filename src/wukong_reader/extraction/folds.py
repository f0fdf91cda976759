"""Which documents each of the cross-fitted models learns from, and on which it is tried.

Random folds say how a model does on documents like its own. They hide how it does on a new sender, since most held-out
documents have a sibling among the others. So a few further models each leave out whole senders.
"""

from typing import NamedTuple

import numpy as np

FINAL = 0  # This model learns from all documents.
FOLDS = 5  # Each of the next models leaves out a random fold, and those after them leave out senders.
SENDER_FOLDS = 3
TRIED_OF_A_SENDER = 3  # A sender counts once in the test, so more of its documents would add little.


class Trial(NamedTuple):
    document: int
    model: int


class Folds:
    """N documents are in `groups` [N] of copies, which are numbered at random, and are of `senders` [N].

    `learns` [N, M] says which models learn from each. `trials` has first each document with its random fold's model.
    `as_new` are the indices of those trials in which the model knows no document of the sender.
    """

    def __init__(self, groups: np.ndarray, senders: np.ndarray, count: int = FOLDS) -> None:
        self.of_document = 1 + groups % count
        self.trials = [Trial(*pair) for pair in enumerate(self.of_document.tolist())]
        self.as_new: list[int] = []
        learns = [self.of_document != fold for fold in range(count + 1)]
        by_sender: dict[int, list[int]] = {}
        for index in np.argsort(groups, kind="stable").tolist():
            by_sender.setdefault(int(senders[index]), []).append(index)
        known = []
        for members in by_sender.values():
            if len(set(self.of_document[members].tolist())) == 1:
                self.as_new += members[:TRIED_OF_A_SENDER]
            else:
                known.append(members)
        self.is_of_known_sender = np.isin(np.arange(len(groups)), [index for members in known for index in members])
        # The largest senders go to different folds, so that each model keeps as many documents as it can.
        known.sort(key=len, reverse=True)
        for fold in range(min(SENDER_FOLDS, len(known)) if len(by_sender) > 1 else 0):
            learns.append(np.ones(len(groups), bool))
            for members in known[fold::SENDER_FOLDS]:
                learns[-1][members] = False
                for index in members[:TRIED_OF_A_SENDER]:
                    self.as_new.append(len(self.trials))
                    self.trials.append(Trial(index, len(learns) - 1))
        self.learns = np.column_stack(learns)

    @property
    def models(self) -> range:
        return range(self.learns.shape[1])
