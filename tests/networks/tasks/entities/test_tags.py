import itertools
import math

import numpy as np
import pytest
from seqeval.metrics.sequence_labeling import get_entities

from tests.networks.batching.samples import prose
from wukong_reader.networks.tasks.entities.tags import decode_spans, tag_words
from wukong_reader.page import Entity

NAMES = ["O", "B-0", "I-0", "B-1", "I-1"]


def test_neighbours_stay_apart_and_a_broken_entity_begins_again():
    page = prose(["a"] * 9)
    labelled = [("key", (1, 0)), ("key", (2,)), ("value", (4, 5, 7))]
    entities = [Entity.from_words(0, label, page, words) for label, words in labelled]
    tags = [NAMES[tag] for tag in tag_words(9, entities, ["key", "value"])]
    assert tags == ["B-0", "I-0", "B-0", "O", "B-1", "I-1", "O", "B-1", "O"]


@pytest.mark.parametrize("seed", range(25))
def test_spans_and_confidences_against_every_valid_sequence(seed):
    logits = np.random.default_rng(seed).normal(0, 2, (1 + seed % 5, 5)).astype(np.float32)
    weighed = []
    for path in itertools.product(range(5), repeat=len(logits)):
        names = [NAMES[tag] for tag in path]
        if all(name[0] != "I" or name[1:] == before[1:] for before, name in itertools.pairwise(["O", *names])):
            spans = [(int(label), range(first, last + 1)) for label, first, last in get_entities(names)]
            weighed.append((math.exp(sum(float(logits[place]) for place in enumerate(path))), spans))
    total = sum(weight for weight, _ in weighed)
    found = decode_spans(logits)
    assert [span[:2] for span in found] == max(weighed, key=lambda pair: pair[0])[1]
    for span in found:
        assert span.confidence == pytest.approx(sum(weight for weight, spans in weighed if span[:2] in spans) / total)


def test_a_long_sure_page_does_not_overflow():
    logits = 1e4 * np.eye(3)[[1, 2] * 500]
    before = logits.copy()
    assert decode_spans(logits) == [(0, range(start, start + 2), pytest.approx(1)) for start in range(0, 1000, 2)]
    assert (logits == before).all()
