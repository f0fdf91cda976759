import mindspore as ms
import numpy as np
from mindspore import Tensor, nn

from wukong_reader.networks.layers.roi import RoiAlign, RoiAlignByProducts


class Weighted(nn.Cell):
    def __init__(self):
        super().__init__()
        self.align = RoiAlign()

    def construct(self, maps, boxes, slopes):
        return (self.align(maps, boxes) * slopes).sum()


BOXES = Tensor([[[0.1, 0.3, 0.9, 0.33], [0, 0, 0, 0]], [[0.0, 0.0, 1.0, 1.0], [0.6, 0.95, 1, 1]]], ms.float32)


def test_a_ramp_is_read_at_the_middle_of_each_bin_even_in_a_thin_line(runtime):
    ramps = np.broadcast_to(np.mgrid[:8, :8] + 0.5, (2, 2, 8, 8))
    middles = (np.arange(7) + 0.5) / 7

    ys, xs = RoiAlign()(Tensor(ramps, ms.float32), BOXES).asnumpy()[0]

    np.testing.assert_allclose(xs[0], 8 * (0.1 + 0.8 * middles), atol=1e-5)
    np.testing.assert_allclose(ys[:, 0], 8 * (0.3 + 0.03 * middles), atol=1e-5)


def test_the_products_give_what_the_built_in_operator_gives(runtime):
    maps = Tensor(np.random.default_rng(0).normal(size=(2, 3, 8, 8)), ms.float32)

    np.testing.assert_allclose(*(form(maps, BOXES).asnumpy() for form in (RoiAlignByProducts(), RoiAlign())), atol=1e-5)


def test_the_gradient_is_that_of_the_forward_pass(runtime):
    """The function is linear, so its value at a one-hot map is exactly the slope there."""
    slopes, weighted = Tensor(np.random.default_rng(0).normal(size=(4, 1, 7, 7)), ms.float32), Weighted()
    one_hots = np.eye(32, dtype=np.float32).reshape(32, 2, 1, 4, 4)

    found = ms.grad(weighted)(Tensor(one_hots[0]), BOXES, slopes).asnumpy()

    np.testing.assert_allclose(found.ravel(), [float(weighted(Tensor(m), BOXES, slopes)) for m in one_hots], atol=1e-4)
