"""Training on a CPU, where one graph takes rows of every length and a frozen backbone sees each image once."""

from unittest.mock import patch

import numpy as np
import pytest

from tests.models import documents, eagerly, feed_for, model_for
from wukong_reader.networks.batching.builder import IMAGE_TOKENS, stack_rows
from wukong_reader.networks.batching.examples import WindowExamples
from wukong_reader.networks.engine.image_features import ImageFeatures
from wukong_reader.networks.engine.step import Trainer
from wukong_reader.networks.tasks import TASKS, task_class
from wukong_reader.settings.families import FAMILIES

UNPADDED = [
    pytest.param(
        task, family, marks=pytest.mark.slow if (task, family) == ("entities", "wukong") else pytest.mark.sweep
    )
    for task in TASKS
    for family, traits in FAMILIES.items()
    if getattr(task_class(task), "token_axes", None) and task_class(task).suits(traits) and traits.any_length
]


def batch_of(model, length):
    examples, random = WindowExamples(documents(2), model.builder, model.task), np.random.default_rng(0)
    rows = [examples.rows(index, length, random)[0] for index in range(2)]
    return stack_rows(rows) | {"noise": np.zeros((2, length + IMAGE_TOKENS), np.int32)}


def steps_of(trainer, batches):
    return [(report.losses["loss"], report.gradient_norm) for report in map(trainer.step, ([it] for it in batches))]


@pytest.mark.parametrize(("task", "family"), UNPADDED)
def test_steps_on_rows_of_any_length_are_those_on_padded_rows(runtime, task, family):
    settings = {"model.dropout": 0, "train.freeze": ["image"] if family == "wukong" else []}
    model = model_for(task, runtime, f"{family}-tiny", **settings)
    assert model.trains_unpadded
    found = steps_of(Trainer(model, 3, any_length=True), [batch_of(model, length) for length in (36, 48, 40)])
    with eagerly():
        plain = model_for(task, runtime, f"{family}-tiny", **settings)
        plain.image_features = None
        expected = steps_of(Trainer(plain, 3), [batch_of(plain, 48)] * 3)
    np.testing.assert_allclose(found, expected, rtol=1e-3)


@pytest.mark.parametrize(("freeze", "passes"), [(["image"], 4), (["early_image"], 0)])
def test_only_a_frozen_backbone_is_run_apart_and_once_an_image(runtime, freeze, passes):
    model = model_for("entities", runtime, **{"train.freeze": freeze})
    trainer, feed = Trainer(model, 4), feed_for(model)
    with patch.object(ImageFeatures, "_compute", side_effect=lambda image: image[0, :1].copy()) as compute:
        for step in range(2 * feed.steps_per_epoch):
            (batch,) = feed.batches(step)
            given = trainer._past_the_backbone(batch)
            if passes:
                np.testing.assert_array_equal(given["image_features"], batch["image"][:, 0, :1])
    assert compute.call_count == passes and ("image" in given) == (not passes)
