import numpy as np
import torch
from mindspore import Tensor
from torch.nn import functional

from tests.networks.encoders.checkpoints import seeded
from wukong_reader.networks.encoders.weights import fill, stored_parameters
from wukong_reader.networks.layers.pyramid import FinestLevel


def test_the_finest_level_sums_every_stage_above_it(runtime):
    cell = FinestLevel([2, 3, 5])
    tensors = {name: seeded(name, tuple(value.shape)) for name, value in stored_parameters(cell).items()}
    fill(cell, tensors, "test")
    runtime.prepare(cell)
    random = np.random.default_rng(0)
    stages = [random.standard_normal(shape, np.float32) for shape in ((2, 2, 4, 8), (2, 3, 2, 4), (2, 5, 1, 2))]

    def convolved(maps, name):
        weight, bias = torch.tensor(tensors[f"{name}.convolution.weight"]), torch.tensor(tensors[f"{name}.bias"])
        return functional.conv2d(maps, weight, bias, padding="same")

    laterals = [convolved(torch.tensor(maps), f"laterals.{level}") for level, maps in enumerate(stages)]
    expected = convolved(sum(functional.interpolate(maps, (4, 8)) for maps in laterals), "output")
    np.testing.assert_allclose(cell([Tensor(maps) for maps in stages]).asnumpy(), expected, atol=1e-4)
