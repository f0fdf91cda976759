"""How pages give a file's class."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from mindspore import Tensor, float32
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from tests.networks.batching.samples import form
from wukong_reader.metrics.classes import class_scores
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.classify.head import Texture
from wukong_reader.networks.tasks.classify.task import Classify
from wukong_reader.page import Document, Label

FILE = Document(file="a.pdf", pages=[form()])


def label_of(*pages):
    """Each page is (its words' number, the probability of `form` or None if it was not read)."""
    outputs = [
        PageOutputs(
            SimpleNamespace(word_of=range(words)),
            [{"class_logits": np.log([probability, 1 - probability]) + 3}] if probability else [],
        )
        for words, probability in pages
    ]
    label = Classify(resolve_recipe("wukong-tiny"), ["form", "letter"]).decode(FILE, outputs).label
    return label and (label.name, pytest.approx(label.confidence))


def test_the_pages_log_probabilities_are_averaged():
    # The odds are 1 : 2, 1 : 2 and 32 : 1, so 2 : 1 on average.
    assert label_of((5, 1 / 3), (5, 1 / 3), (5, 32 / 33)) == ("form", 2 / 3)


def test_a_blank_back_has_no_say_but_an_image_alone_has():
    assert label_of((5, 0.3), (0, 0.99)) == ("letter", 0.7)
    assert label_of((0, 0.99), (0, None)) == ("form", 0.99)


def test_a_file_with_no_readable_page_has_no_class():
    assert label_of((0, None)) is None


def test_texture_is_standardised_by_the_training_pages_also_a_second_time(runtime):
    stages = [Tensor(np.random.default_rng(0).normal(5, 3, (50, 2, 1, 1)) * stage, float32) for stage in range(4)]
    texture = Texture(6)

    for _ in range(2):
        texture.standardise(texture(stages).asnumpy())

    found = texture(stages).asnumpy()
    assert found.mean(axis=0) == pytest.approx(0, abs=1e-5) and found.std(axis=0) == pytest.approx(0.9, abs=0.1)


def test_scores_are_scikit_learns():
    random = np.random.default_rng(0)
    gold, found = random.choice(list("abc"), 60), random.choice([*"abd", ""], 60)
    pairs = [tuple(replace(FILE, label=Label(name) if name else None) for name in pair) for pair in np.c_[gold, found]]

    scores = class_scores(pairs)

    expected = precision_recall_fscore_support(gold, found, labels=list("abc"), zero_division=0)
    assert scores["accuracy"] == pytest.approx(accuracy_score(gold, found))
    np.testing.assert_allclose([list(row.values()) for row in scores["labels"].values()], np.transpose(expected))
