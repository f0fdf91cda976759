import itertools
import math

import numpy as np
import pytest
import torch
from mindspore import Tensor
from transformers.models.layoutlmv2.modeling_layoutlmv2 import relative_position_bucket

from wukong_reader.networks.encoders.weights import fill, stored_parameters
from wukong_reader.networks.layers.spatial_bias import PolarBias, RelativeBias, offset_buckets

pytestmark = pytest.mark.usefixtures("runtime")


def randomised(cell):
    random = np.random.default_rng(0)
    shapes = {name: value.shape for name, value in stored_parameters(cell).items()}
    tensors = {name: random.uniform(-1, 1, shape).astype(np.float32) for name, shape in shapes.items()}
    fill(cell, tensors, "test")
    return tensors


@pytest.mark.parametrize(("reach", "buckets", "longest"), [(512, 32, 128), (1000, 64, 256)])
def test_every_offset_has_layoutlmv2s_bucket(reach, buckets, longest):
    expected = relative_position_bucket(torch.arange(-reach, reach + 1), num_buckets=buckets, max_distance=longest)
    np.testing.assert_array_equal(offset_buckets(reach, buckets, longest), expected)


def test_relative_bias_adds_order_left_edge_and_bottom_edge():
    cell = RelativeBias(3, 512)
    tables = randomised(cell)
    positions = np.array([[0, 1, 40, 511]], np.int32)
    page = [[0, 0, 0, 0], [10, 20, 90, 35], [15, 300, 700, 330], [1000, 1000, 1000, 1000]]
    boxes = np.array([page, page[::-1]], np.int32)

    def term(name, places, buckets, longest):
        offsets = torch.tensor(places[:, None, :] - places[:, :, None]).long()  # key less query
        return tables[f"{name}.table"][relative_position_bucket(offsets, True, buckets, longest).numpy()]

    expected = term("order", positions, 32, 128) + term("x", boxes[..., 0], 64, 256) + term("y", boxes[..., 3], 64, 256)
    np.testing.assert_allclose(cell(Tensor(positions), Tensor(boxes)).asnumpy(), expected, atol=1e-6)


def test_polar_bias_matches_a_plain_loop():
    # The start token, two words of one line, the line to their right, the line below them, and an image token.
    page = [[0, 0, 0, 0], *[[100, 100, 300, 120]] * 2, [500, 104, 640, 126], [105, 400, 250, 420], [0, 0, 142, 142]]
    beside = [[0, 0, 0, 0], [0, 2, 0, 3], [0, 2, 0, 3], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
    boxes, neighbours = np.array([page, page], np.int32), np.array([beside, beside], np.int32)
    boxes[1, :, 0] //= 2
    lines = np.array([[0, 1, 1, 2, 3, 0], [0, 1, 1, 2, 0, 0]], np.int32)
    is_image = np.array([[0, 0, 0, 0, 0, 1]], np.float32)
    cell = PolarBias(3)
    weights = randomised(cell)

    expected = np.zeros((2, 6, 6, 3))
    for row, query, key, head in itertools.product(*map(range, expected.shape)):
        total = weights["image_term"][0, head] * is_image[0, key]
        if lines[row, query] and lines[row, key]:
            mine, other = boxes[row, query] / 1000, boxes[row, key] / 1000
            dx, dy = other[:2] - mine[:2]
            polar = np.array([math.hypot(dx, dy), math.atan2(dy, abs(dx))])
            deviations = (polar - weights["mean"][:, head]) / np.exp(weights["log_spread"][:, head])
            total += 4 * (math.exp(-0.5 * (deviations**2).sum()) - 1)
            facts = [lines[row, key] == line for line in (lines[row, query], *neighbours[row, query])]
            facts += [mine[1] <= (other[1] + other[3]) / 2 <= mine[3], abs(dx) < 0.0075]
            total += weights["relations"][facts, head].sum()
        expected[row, query, key, head] = total
    found = cell(Tensor(boxes), Tensor(lines), Tensor(neighbours), Tensor(is_image)).asnumpy()
    np.testing.assert_allclose(found, expected, atol=1e-4)
