import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import Tensor, nn

from tests.networks.encoders.checkpoints import seeded
from wukong_reader.networks.encoders.weights import fill, stored_parameters
from wukong_reader.networks.layers.spatial_bias import MASKED
from wukong_reader.networks.layers.transformer import Gelu, TransformerLayer

pytestmark = pytest.mark.usefixtures("runtime")


class Slope(nn.Cell):
    def __init__(self):
        super().__init__()
        self.gelu = Gelu()

    def construct(self, values):
        return ms.grad(self.gelu)(values)


class LayerSlopes(nn.Cell):
    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def weighted(self, hidden, bias, incoming):
        return (self.layer(hidden, bias, None) * incoming).sum()

    def construct(self, hidden, bias, incoming):
        return ms.grad(self.weighted, (0, 1))(hidden, bias, incoming)


def test_gelu_and_its_gradient_are_the_exact_ones():
    values = np.concatenate([np.linspace(-12, 12, 4801), [-6e4, -100, 100, 6e4]]).astype(np.float32)
    exact = torch.tensor(values, dtype=torch.float64, requires_grad=True)
    output = torch.nn.functional.gelu(exact)
    output.sum().backward()
    np.testing.assert_allclose(Gelu()(Tensor(values)).asnumpy(), output.detach(), atol=5e-6, rtol=0)
    np.testing.assert_allclose(Slope()(Tensor(values)).asnumpy(), exact.grad, atol=1e-5, rtol=0)


@pytest.mark.parametrize("cpu_form", [False, True])
def test_a_layer_and_its_gradients_match_pytorchs_under_a_bias_and_a_mask(runtime, cpu_form):
    layer = TransformerLayer(12, 3, 20, 1e-5, 0)
    if cpu_form:
        runtime.prepare(layer)
    assert layer.attention.cpu_form == layer.output_norm.cpu_form == layer.expand.cpu_form == cpu_form
    tensors = {name: seeded(name, tuple(value.shape)) for name, value in stored_parameters(layer).items()}
    fill(layer, tensors, "test")
    names = {"self_attn.out_proj": "attention.output", "linear1": "expand", "linear2": "contract"}
    names |= {"norm1": "attention_norm", "norm2": "output_norm"}
    state = {}
    for kind in ("weight", "bias"):
        state |= {f"{theirs}.{kind}": tensors[f"{ours}.{kind}"] for theirs, ours in names.items()}
        parts = [tensors[f"attention.{part}.{kind}"] for part in ("query", "key", "value")]
        state[f"self_attn.in_proj_{kind}"] = np.concatenate(parts)
    reference = torch.nn.TransformerEncoderLayer(12, 3, 20, dropout=0, activation="gelu", batch_first=True)
    reference.load_state_dict({name: torch.tensor(values) for name, values in state.items()})

    random = np.random.default_rng(0)
    hidden, bias = random.standard_normal((2, 5, 12), np.float32), random.standard_normal((2, 3, 5, 5), np.float32)
    bias[1, :, :, 3:] = MASKED
    incoming = random.standard_normal((10, 12), np.float32)
    theirs = [torch.tensor(values, requires_grad=True) for values in (hidden, bias)]
    output = reference(theirs[0], theirs[1].reshape(6, 5, 5)).reshape(10, 12)
    expected = [output.detach(), *torch.autograd.grad(output, theirs, torch.tensor(incoming))]
    ours = Tensor(hidden.reshape(10, 12)), Tensor(bias)
    found = [layer(*ours, None), *LayerSlopes(layer)(*ours, Tensor(incoming))]
    for mine, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(mine.asnumpy().reshape(other.shape), other, atol=1e-4)
