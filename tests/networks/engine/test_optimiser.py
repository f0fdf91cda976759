"""SGD, and the rate at which the adapter's tables learn."""

import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import Tensor, mutable

from tests.models import eagerly, feed_for, model_for
from tests.networks.engine.test_step import SHAPES, Named
from wukong_reader.networks.engine.checkpoint import Checkpoint
from wukong_reader.networks.engine.optimiser import build_optimiser
from wukong_reader.networks.engine.step import Trainer, Update
from wukong_reader.settings import TrainSettings


def test_sgd_follows_pytorchs_with_momentum_warm_up_and_decay(runtime):
    random = np.random.default_rng(0)
    start = {name: random.normal(size=shape) for name, shape in SHAPES.items()}
    settings = TrainSettings(optimiser="sgd", learning_rate=0.1, new_rate_factor=3, weight_decay=0.2, warmup=0.25)
    network = Named(start)
    optimiser = build_optimiser(network, settings, 8, one_kernel=True)
    update = Update(optimiser, Tensor(1, ms.float32), clip_norm=1e6, exact_products=True)
    theirs = {name: torch.tensor(value, requires_grad=True) for name, value in start.items()}
    groups = zip(theirs.values(), (0.1, 0.1, 0.3), (0.2, 0, 0.2), strict=True)
    described = [{"params": [weight], "lr": rate, "weight_decay": decay} for weight, rate, decay in groups]
    reference = torch.optim.SGD(described, momentum=0.9)
    schedule = torch.optim.lr_scheduler.LambdaLR(reference, lambda step: step / 2 if step < 2 else (8 - step) / 6)

    for _ in range(8):
        gradients = {name: random.normal(size=shape) for name, shape in SHAPES.items()}
        update(Tensor(False), mutable(tuple(Tensor(gradients[it.name], ms.float32) for it in optimiser.parameters)))
        for name, weight in theirs.items():
            weight.grad = torch.tensor(gradients[name])
        reference.step()
        schedule.step()

    for weight, velocity in zip(optimiser.parameters, optimiser.moments()["velocity"], strict=True):
        expected = theirs[weight.name]
        np.testing.assert_allclose(weight.asnumpy(), expected.detach().numpy(), atol=1e-5)
        np.testing.assert_allclose(velocity.asnumpy(), reference.state[expected]["momentum_buffer"], atol=1e-5)


def test_sgd_resumes_with_its_momentum(runtime, tmp_path):
    settings = {"train.optimiser": "sgd", "train.learning_rate": 0.1, "classify.head": "plain"}
    with eagerly():
        first, second = (Trainer(model_for("classify", runtime, "bert-tiny", **settings), 5) for _ in range(2))
        batches = feed_for(first.model).batches(0)
        first.step(batches)
        Checkpoint(tmp_path / "saved", first, {}).save(1)
        Checkpoint(tmp_path / "saved", second, {}).restore()
        for trainer in (first, second):
            trainer.step(batches)

    np.testing.assert_equal(second.model.weights(), first.model.weights())


@pytest.mark.parametrize(
    ("new_boxes", "start", "rate"),
    [(True, 0, 1.0), (True, 0.5, 0.1), (False, 0, 0.1)],
    ids=["empty tables", "tables from a source", "an earlier release's settings"],
)
def test_box_tables_learn_at_the_new_rate_unless_a_source_filled_them(runtime, new_boxes, start, rate):
    network = Named({"encoder.boxes.x": np.eye(2) * start, "encoder.layers.bias": np.zeros(2)})
    settings = TrainSettings(learning_rate=0.1, new_rate_factor=10, new_boxes=new_boxes, warmup=0)

    optimiser = build_optimiser(network, settings, 8, one_kernel=True)

    rates = {it.name: float(found) for it, found in zip(optimiser.parameters, optimiser.get_lr(), strict=True)}
    assert rates == pytest.approx({"encoder.boxes.x": rate, "encoder.layers.bias": 0.1})
