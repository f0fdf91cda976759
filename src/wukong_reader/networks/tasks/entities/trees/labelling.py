"""Finding a page's entities from the opinions of both the network and the trees."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wukong_reader.metrics.probabilities import sigmoid, softmax
from wukong_reader.networks.tasks.entities.beliefs import Beliefs
from wukong_reader.networks.tasks.entities.spans import MIN_PROBABILITY
from wukong_reader.networks.tasks.entities.tags import Span
from wukong_reader.networks.tasks.entities.trees.breaks import break_features
from wukong_reader.networks.tasks.entities.trees.model import CONTINUED, FormTrees
from wukong_reader.networks.tasks.entities.trees.segments import Segments
from wukong_reader.networks.tasks.entities.trees.sheet import Sheet
from wukong_reader.networks.tasks.entities.trees.text_model import break_bags, segment_bags
from wukong_reader.page import Entity

MIN_CONTINUED = 0.5


def find_entities(trees: FormTrees, sheet: Sheet, by_network: Beliefs) -> list[Span]:
    """Return the entities in reading order. One that the order has cut into parts is given whole."""
    texts = [word.text for word in sheet.page.words]
    by_text = trees.break_text.probabilities(break_bags(texts, sheet.opens_line))[:, 1]
    by_trees = trees.breaks.log_odds(break_features(sheet, by_text))
    break_share, *label_shares = trees.shares
    breaks = sigmoid(break_share * by_network.breaks + (1 - break_share) * by_trees)
    breaks = np.concatenate([[1], breaks[1:], [1]])  # [W + 1]: the page's two ends are sure.
    runs = [range(start, stop) for start, stop in pairwise(np.flatnonzero(breaks > 0.5).tolist())]

    segments = Segments(sheet, [Entity.from_words(0, "", sheet.page, run) for run in runs])
    by_text = trees.label_text.probabilities(segment_bags([member.text for member in segments.members]))
    relations = np.exp(trees.relations.log_probabilities(segments.relation_features(by_text)))
    of_words = np.log([by_network.labels[run.start : run.stop].mean(0) for run in runs])
    classes = by_text
    for forest, share in zip(trees.labels, label_shares, strict=True):
        by_trees = forest.log_probabilities(segments.label_features(by_text, classes, relations))
        classes = softmax(share * of_words + (1 - share) * by_trees)

    found = []
    for group in _joined(segments, classes[:, 1:].argmax(1), relations[:, CONTINUED]):
        longest = max(group, key=lambda index: len(runs[index]))
        run = runs[longest]
        label = int(classes[longest, 1:].argmax())
        is_whole = breaks[run.start] * breaks[run.stop] * (1 - breaks[run.start + 1 : run.stop]).prod()
        confidence = float(classes[longest, 1 + label] * is_whole)
        if confidence > MIN_PROBABILITY:
            found.append(Span(label, [word for index in group for word in runs[index]], confidence))
    return found


def _joined(segments: Segments, labels: np.ndarray, continued: np.ndarray) -> Sequence[list[int]]:
    """Group the segments that have the same label and probably continue each other."""
    pairs = segments.near_pairs
    is_joined = (continued > MIN_CONTINUED) & (labels[pairs.sources] == labels[pairs.targets])
    group_of = np.arange(len(labels))
    for source, target in zip(pairs.sources[is_joined], pairs.targets[is_joined], strict=True):
        first, second = sorted((group_of[source], group_of[target]))
        group_of[group_of == second] = first
    groups: dict[int, list[int]] = {}
    for index, group in enumerate(group_of.tolist()):
        groups.setdefault(group, []).append(index)
    return list(groups.values())
