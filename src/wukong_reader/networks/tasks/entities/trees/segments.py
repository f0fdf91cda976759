"""Features of a page's segments and of their pairs. A segment is an entity, a part of one, or a run of other words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from wukong_reader.documents.words.page_layout import NO_LINE, nearest_lines
from wukong_reader.extraction.boosting import FeatureTable
from wukong_reader.networks.tasks.entities.pairs import Pairs, entity_pairs
from wukong_reader.networks.tasks.entities.trees.forest import as_table
from wukong_reader.networks.tasks.entities.trees.peers import peer_features
from wukong_reader.networks.tasks.entities.trees.sheet import FAR, Sheet, centres, extents, writing
from wukong_reader.page import Entity

NEAR_SEGMENTS = 8  # Each is paired with this many, and with the next in its row and in its column however far.
_OF_PAIR = ("length", "digits", "ends_in_colon", "empty_box", "tick", "extent", "in_cell", "cell_extent", "gaps")


class Segments:
    """`members` are on the sheet's page. Their labels play no part in the features."""

    def __init__(self, sheet: Sheet, members: Sequence[Entity]) -> None:
        self.sheet = sheet
        self.members = members
        corners = [sheet.boxes[list(member.words)] for member in members]
        self.boxes = np.array([[*own[:, :2].min(0), *own[:, 2:].max(0)] for own in corners])
        self.cells = sheet.cells(self.boxes)
        self.neighbours, gaps = nearest_lines(self.boxes)
        self.own = self._own_features() | {"gaps": gaps.clip(max=FAR)}

    @cached_property
    def near_pairs(self) -> Pairs:
        """The pairs that may be a key and its value, or two parts of one entity, whatever their labels."""
        unlabelled = [replace(member, label="") for member in self.members]
        return entity_pairs(self.sheet.page, unlabelled, [("", "")]).nearest(NEAR_SEGMENTS)

    def relation_features(self, beliefs: np.ndarray) -> FeatureTable:
        """Describe the near pairs. `beliefs` [N, classes] are the probabilities of each segment's label."""
        pairs = self.near_pairs
        ends = {"source.beliefs": beliefs[pairs.sources], "target.beliefs": beliefs[pairs.targets]}
        return as_table(self.pair_features(pairs) | ends)

    def pair_features(self, pairs: Pairs) -> dict[str, np.ndarray]:
        source = self.boxes[pairs.sources]
        target = self.boxes[pairs.targets]
        source_cell = self.cells[pairs.sources]
        target_cell = self.cells[pairs.targets]
        features = {
            # Many buckets hold two small numbers, which a tree needs apart.
            "buckets_high": pairs.buckets[:, 8:] // 4,
            "buckets_low": pairs.buckets[:, 8:] % 4,
            "order": pairs.targets - pairs.sources,
            "nearness": pairs.nearness,
            "step": np.hstack([target - source, centres(target) - centres(source)]),
            "gap": np.hstack([target[:, :2] - source[:, 2:], target[:, 2:] - source[:, :2]]),
            "crossed": self.sheet.crossed(self.boxes, pairs.sources, pairs.targets),
            "cell_step": target_cell - source_cell,
            "cell_gap": target_cell[:, :2] - source_cell[:, 2:],
            "target_in_cell": _depth_in(source_cell, centres(target)),
            "source_in_cell": _depth_in(target_cell, centres(source)),
            "ink_step": self.own["ink"][pairs.targets] - self.own["ink"][pairs.sources],
        }
        for end, indices in (("source", pairs.sources), ("target", pairs.targets)):
            features |= {f"{end}.{name}": self.own[name][indices] for name in _OF_PAIR}
        return features

    def label_features(self, by_text: np.ndarray, beliefs: np.ndarray, relations: np.ndarray) -> FeatureTable:
        """Describe the segments, given `beliefs` [N, classes] and the probable `relations` [P, R] of near pairs.

        So a key is told by the value that it has, and a value by its key. `by_text` are the beliefs from letters alone.
        """
        features = {**self.own, "by_text": by_text, "beliefs": beliefs}
        features |= peer_features([member.text for member in self.members], self.boxes, self.own, beliefs)
        numbers = np.arange(len(beliefs))
        padded = np.vstack([beliefs, np.full(beliefs.shape[1], -1)])  # NO_LINE indexes the last row.
        for side, name in enumerate(("left", "right", "above", "below")):
            neighbour = self.neighbours[:, side]
            second = np.append(neighbour, NO_LINE)[neighbour]
            features[f"{name}.beliefs"] = np.hstack([padded[neighbour], padded[second]])
            features[name] = np.where(neighbour[:, None] == NO_LINE, -FAR, self._towards(side))
        features["before.beliefs"] = padded[numbers - 1]
        features["after.beliefs"] = padded[numbers + 1]
        return as_table(features | self._partner_features(beliefs, relations))

    def _own_features(self) -> dict[str, np.ndarray]:
        sheet = self.sheet
        texts = [member.text for member in self.members]
        repeats = Counter(texts)
        shares = self.boxes / sheet.size
        features = writing(texts)
        closes_line = np.append(sheet.opens_line[1:], True)
        return features | {
            "repeats": np.array([repeats[text] for text in texts]),
            "extent": extents(self.boxes),
            "letter_area": extents(self.boxes).prod(1) / features["length"],
            "place": shares,
            "off_centre": np.abs(centres(shares)[:, 0] - 0.5),
            "order": np.arange(len(texts)) / len(texts),
            "in_cell": self.cells - self.boxes,
            "cell_extent": extents(self.cells),
            "off_cell_centre": centres(self.boxes) - centres(self.cells),
            "ink": sheet.ink(self.boxes),
            "lines": np.array([len(set(sheet.layout.line_of[list(member.words)])) for member in self.members]),
            "opens_line": sheet.opens_line[[min(member.words) for member in self.members]],
            "closes_line": closes_line[[max(member.words) for member in self.members]],
        }

    def _towards(self, side: int) -> np.ndarray:
        """Describe each segment's neighbour on one side, [N, F]."""
        numbers = np.arange(len(self.boxes))
        neighbour = self.neighbours[:, side]
        other = self.boxes[neighbour]
        columns = [
            self.sheet.crossed(self.boxes, numbers, neighbour)[:, side // 2 * 2],
            other[:, 0] - self.boxes[:, 0],
            centres(other) - centres(self.boxes),
            extents(other)[:, 0],
            extents(other)[:, 1] - extents(self.boxes)[:, 1],
            self.own["digits"][neighbour],
            self.own["ends_in_colon"][neighbour],
            self.neighbours[neighbour, side ^ 1] == numbers,
        ]
        return np.column_stack(columns)

    def _partner_features(self, beliefs: np.ndarray, relations: np.ndarray) -> dict[str, np.ndarray]:
        pairs = self.near_pairs
        ends = {"to": (pairs.targets, pairs.sources), "from": (pairs.sources, pairs.targets)}
        features = {}
        for number in range(1, relations.shape[1]):
            chances = relations[:, number]
            for name, (own, other) in ends.items():
                best = np.zeros(len(beliefs))
                np.maximum.at(best, own, chances)
                partners = np.zeros_like(beliefs)
                np.add.at(partners, own, chances[:, None] * beliefs[other])
                features[f"relation_{number}.{name}"] = np.column_stack([best, partners.sum(1), partners])
            # A value that surely has some key gives a whole vote, shared among the keys that it may have.
            votes = chances / (np.bincount(pairs.targets, chances, len(beliefs))[pairs.targets] + 0.05)
            features[f"relation_{number}.votes"] = np.bincount(pairs.sources, votes, len(beliefs))
        return features


def _depth_in(cells: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return how far points [P, 2] lie inside cells [P, 4], across and down. It is negative outside."""
    return np.minimum(points - cells[:, :2], cells[:, 2:] - points)
