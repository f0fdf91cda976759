"""Labels for given boxes, from made-up outputs."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.networks.batching.samples import builder_for, form
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.regions.task import Regions
from wukong_reader.page import Document, Entity

TASK, PAGE = Regions(resolve_recipe("udoc-tiny"), ["key", "value"]), form()
LABELLED = [("key", [0, 1]), ("value", [2]), ("key", [3])]
GOLD = Document(
    file="a", pages=[PAGE], entities=[Entity.from_words(id, label, PAGE, at) for id, (label, at) in enumerate(LABELLED)]
)


def read_with(odds_of_key):
    logits = np.log([[odds, 1] for odds in odds_of_key])
    return PageOutputs(
        SimpleNamespace(by_word=lambda rows: rows[0]), [{"line_logits": logits, "line_features": logits}]
    )


def test_each_entity_weighs_one_and_words_of_none_nothing():
    tokenised = builder_for().tokenise(PAGE)

    targets = TASK.targets(GOLD, tokenised, tokenised.windows[0], 48)

    assert tokenised.by_word([targets["tagged"]]).tolist() == [0.5, 0.5, 1, 1, 0, 0]
    assert tokenised.by_word([targets["tags"]])[:4].tolist() == [0, 0, 1, 0]
    assert TASK.loss_counts(targets) == [3]


def test_a_box_takes_its_words_mean_and_only_labelled_boxes_are_scored():
    read = read_with([18, 0.5, 0.25, 0.25, 4, 4])  # the first box has the odds 3 : 1

    result = TASK.decode(GOLD, [read])

    found = [(entity.text, entity.label, round(entity.confidence, 3)) for entity in result.entities]
    assert found[:3] == [("Full name:", "key", 0.75), ("ADA", "value", 0.8), ("Total:", "value", 0.8)]
    assert len(found) == len(TASK.evidence(PAGE, read)) == 5
    assert TASK.score([(GOLD, result)])["f1"] == pytest.approx(2 / 3)
