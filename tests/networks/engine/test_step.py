import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import Parameter, Tensor, mutable, nn

from tests.models import eagerly, feed_for, model_for
from wukong_reader.networks.engine.optimiser import build_optimiser
from wukong_reader.networks.engine.step import GlobalNorm, Trainer, Update
from wukong_reader.settings import TrainSettings

SHAPES = {"encoder.layers.matrix": (3, 2), "encoder.layers.vector": (3,), "head.matrix": (2, 2)}


class Named(nn.Cell):
    def __init__(self, values):
        super().__init__()
        self.named = {name: Parameter(Tensor(value, ms.float32), name) for name, value in values.items()}

    def parameters_and_names(self):
        return self.named.items()


@pytest.mark.parametrize("on_cpu", [True, False], ids=["as on a CPU", "as on Ascend"])
def test_updates_follow_pytorchs_adamw_with_clipping_warm_up_and_decay(runtime, on_cpu):
    random = np.random.default_rng(0)
    start = {name: random.normal(size=shape) for name, shape in SHAPES.items()}
    settings = TrainSettings(learning_rate=0.1, new_rate_factor=3, weight_decay=0.2, warmup=0.25)
    network = Named(start)
    optimiser = build_optimiser(network, settings, 8, one_kernel=on_cpu)
    update = Update(optimiser, Tensor(4, ms.float32), clip_norm=1, exact_products=on_cpu)
    theirs = {name: torch.tensor(value, requires_grad=True) for name, value in start.items()}
    groups = zip(theirs.values(), (0.1, 0.1, 0.3), (0.2, 0, 0.2), strict=True)
    reference = torch.optim.AdamW([{"params": [p], "lr": rate, "weight_decay": decay} for p, rate, decay in groups])
    schedule = torch.optim.lr_scheduler.LambdaLR(reference, lambda step: step / 2 if step < 2 else (8 - step) / 6)

    for step in range(8):
        gradients = {name: random.normal(0, 0.1 + step % 2, shape) for name, shape in SHAPES.items()}
        update(Tensor(False), mutable(tuple(Tensor(4 * gradients[p.name], ms.float32) for p in optimiser.parameters)))
        for name, weight in theirs.items():
            weight.grad = torch.tensor(gradients[name])
        torch.nn.utils.clip_grad_norm_(theirs.values(), 1)
        reference.step()
        schedule.step()

    for name, weight in theirs.items():
        np.testing.assert_allclose(network.named[name].asnumpy(), weight.detach().numpy(), atol=1e-4)


@pytest.mark.parametrize("exact_products", [True, False], ids=["as on a CPU", "as on Ascend"])
def test_the_norm_holds_beyond_both_ends_of_fp16s_range(runtime, exact_products):
    norm, random = GlobalNorm(exact_products), np.random.default_rng(0)
    for size in (1e-9, 1e5):
        parts = [random.normal(0, size, shape) for shape in ((3, 2, 4, 4), (5,), (1,))]
        found = norm(mutable(tuple(Tensor(part, ms.float32) for part in parts))).asnumpy()
        np.testing.assert_allclose(found, np.linalg.norm(np.concatenate(parts, None)), rtol=1e-5)


@pytest.mark.slow
def test_accumulating_two_batches_is_one_batch_of_both(runtime):
    losses = []
    for options in ({"batch_size": 4}, {"batch_size": 2, "accumulate": 2}):
        model = model_for("entities", runtime, "bert-tiny")
        trainer, feed = Trainer(model, 5), feed_for(model, **options)
        reports = [trainer.step(feed.batches(step)) for step in range(5)]
        losses.append([(report.losses["loss"], report.gradient_norm) for report in reports])

    np.testing.assert_allclose(losses[0], losses[1], rtol=1e-4)


def test_frozen_weights_stay_and_all_others_move(runtime):
    with eagerly():
        model = model_for("entities", runtime, **{"train.freeze": ["words", "image"]})
        before = {name: value.copy() for name, value in model.weights().items()}
        Trainer(model, 5).step(feed_for(model).batches(0))

    still = {name for name, value in model.weights().items() if np.array_equal(value, before[name])}
    assert still == {name for name in before if name == "encoder.words" or ".backbone." in name}
