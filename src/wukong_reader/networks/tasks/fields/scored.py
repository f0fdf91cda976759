"""A document's candidates with the scores of both first-stage models, the linear one and the encoder."""

from functools import cached_property

import numpy as np

from wukong_reader.metrics.probabilities import log_softmax, logsumexp, sigmoid
from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.encoder_targets import END, INSIDE, START
from wukong_reader.networks.tasks.fields.linear import Linear
from wukong_reader.networks.tasks.fields.rows import distinct
from wukong_reader.page import FieldValue

NONE = -1  # This index into a pool stands for "the document has no such value".
FLOOR = -12.0  # This is the least that a logit or a log-probability counts, and what an unencoded word gets.
MIN_ANCHOR = 0.01
ENCODER_SHARE = 0.6  # in the first ranking, which only makes the short lists


class Scored:
    """`linear` has each pool's scores [C], and `logits` is the encoder's, [W + 1, slots, 3]."""

    def __init__(self, candidates: Candidates, model: Linear, linear: list[np.ndarray], logits: np.ndarray | None):
        self.candidates, self.model, self.linear, self.slots = candidates, model, linear, candidates.slots
        shape = (len(candidates.words) + 1, len(linear), 3)
        logits = np.zeros(shape) if logits is None else logits.reshape(shape).astype(np.float32)
        self.encoded = np.isfinite(logits[:, 0, 0])
        self.logits = np.where(np.isfinite(logits), logits, FLOOR).clip(FLOOR)

    def ends(self, slot: int, spans: np.ndarray, by_word: np.ndarray | None = None) -> np.ndarray:
        """Return the encoder's scores for the spans' first and last words, [C, 2]."""
        by_word = self.logits[:, slot] if by_word is None else by_word
        return np.stack(
            [by_word[self.candidates.first_word[spans], START], by_word[self.candidates.last_word[spans], END]], 1
        )

    def inside(self, slot: int, spans: np.ndarray) -> np.ndarray:
        """Return the sum of the encoder's logits that the spans' words belong to the slot, [C]."""
        return (
            self._inside[self.candidates.spans.last[spans] + 1, slot]
            - self._inside[self.candidates.spans.first[spans], slot]
        )

    @cached_property
    def _inside(self) -> np.ndarray:
        logits = self.logits[self.candidates.spans.sequence, :, INSIDE].clip(-5, 5)
        return np.cumsum(np.vstack([np.zeros(logits.shape[1]), logits]), 0)

    @cached_property
    def field_views(self) -> list[np.ndarray]:
        """Each field's log-probabilities [3, C + 1]: joint, by the linear model and by the encoder."""
        views = []
        for slot in self.slots.fields:
            by_word = log_softmax(self.logits[:, slot], 0).clip(FLOOR)
            encoder = np.append(
                self.ends(slot, self.candidates.pools[slot].spans, by_word).mean(1), by_word[-1, :2].mean()
            )
            linear = log_softmax(np.append(self.linear[slot], 0))
            joint = linear + ENCODER_SHARE * encoder
            views.append(np.stack([joint - logsumexp(joint), linear, encoder]))
        return views

    @cached_property
    def anchor_logits(self) -> np.ndarray:
        """The joint logit [C] that each candidate of the anchor column marks a row."""
        slot = self.slots.anchor
        assert slot is not None
        ends = self.ends(slot, self.candidates.pools[slot].spans).mean(1)
        return ENCODER_SHARE * ends + (1 - ENCODER_SHARE / 2) * self.linear[slot]

    @cached_property
    def likely_rows(self) -> tuple[np.ndarray, float]:
        """The members of the anchor's pool that may mark a row, and the sum of those that probably do."""
        if self.slots.anchor is None:
            return np.zeros(0, int), 0
        pool, logits = self.candidates.pools[self.slots.anchor], self.anchor_logits
        members = np.flatnonzero(sigmoid(logits) > MIN_ANCHOR)
        members = members[distinct(self.candidates, pool.spans[members], logits[members])]
        return members, float(np.nansum(pool.number[members[logits[members] > 0]]))

    def likeliest_number(self, slot: int) -> float:
        return np.append(self.candidates.pools[slot].number, np.nan)[self.field_views[slot][0].argmax()]

    @cached_property
    def claims(self) -> np.ndarray:
        """The probability [fields + 1, W] that each field, and last a row's anchor, ends at each word."""
        candidates, claims = self.candidates, np.zeros((self.slots.field_count + 1, len(self.candidates.words)))
        for slot, view in enumerate(self.field_views):
            np.add.at(claims[slot], candidates.last_word[candidates.pools[slot].spans], np.exp(view[0, :-1]))
        if self.slots.anchor is not None:
            words = candidates.last_word[candidates.pools[self.slots.anchor].spans]
            np.maximum.at(claims[-1], words, sigmoid(self.anchor_logits))
        return claims

    def value(self, slot: int, member: int) -> FieldValue:
        """Return a member of a slot's pool with no place, which is enough to compare it with a label."""
        if member == NONE:
            return FieldValue()
        pool = self.candidates.pools[slot]
        text = self.candidates.spans.text_of(pool.spans[member])
        return FieldValue(pool.values.get(int(pool.spans[member]), text), text)
