import mindspore as ms
import numpy as np
import torch
from mindspore import Tensor, nn

from wukong_reader.networks.layers.transformer import Attend


class Weighted(nn.Cell):
    def __init__(self):
        super().__init__()
        self.attend = Attend()

    def construct(self, query, key, value, bias, slope):
        return (self.attend(query, key, value, bias)[0] * slope).sum()


def test_the_written_out_gradient_is_autograds(runtime):
    random = np.random.default_rng(0)
    query, key, value, slope = random.normal(size=(4, 2, 3, 5, 4)).astype(np.float32)
    bias = random.normal(size=(2, 3, 5, 5)).astype(np.float32)
    bias[..., -1] = -1e4
    inputs = [torch.tensor(part, requires_grad=True) for part in (query, key, value, bias)]
    mixed = torch.softmax(inputs[0] @ inputs[1].mT + inputs[3], -1) @ inputs[2]
    (mixed * torch.tensor(slope)).sum().backward()

    found = ms.grad(Weighted(), (0, 1, 2, 3))(*map(Tensor, (query, key, value, bias, slope)))

    for ours, theirs in zip(found, inputs, strict=True):
        np.testing.assert_allclose(ours.asnumpy(), theirs.grad.numpy(), atol=1e-5)
