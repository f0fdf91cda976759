import numpy as np
import pytest
from mindspore import Tensor

from tests.networks.encoders.checkpoints import seeded
from wukong_reader.networks.batching.local_geometry import BUCKETS
from wukong_reader.networks.encoders.weights import fill
from wukong_reader.networks.layers.embeddings import COORDINATES, BoxEmbedding, BucketEmbedding

pytestmark = pytest.mark.usefixtures("runtime")


def test_a_box_is_its_corners_width_and_height_and_nothing_at_first():
    cell, boxes = BoxEmbedding(4), Tensor(np.array([[[10, 20, 110, 55], [0, 0, 1000, 1000]]], np.int32))
    assert not cell(boxes).asnumpy().any()
    tables = {name: seeded(name, (COORDINATES, 4)) for name in ("x", "y", "width", "height")}
    fill(cell, tables, "test")
    x, y, width, height = tables.values()
    expected = [
        x[10] + y[20] + x[110] + y[55] + width[100] + height[35],
        x[0] + y[0] + x[1000] + y[1000] + width[1000] + height[1000],
    ]
    np.testing.assert_allclose(cell(boxes).asnumpy(), [expected], atol=1e-6)


def test_each_feature_has_rows_of_its_own_and_nothing_at_first():
    cell, buckets = BucketEmbedding(2, 4), Tensor(np.array([[[1, 1]], [[BUCKETS - 1, 2]]], np.int32))
    assert not cell(buckets).asnumpy().any()
    table = seeded("table", (2 * BUCKETS, 4))
    fill(cell, {"table": table}, "test")
    expected = [[table[1] + table[BUCKETS + 1]], [table[BUCKETS - 1] + table[BUCKETS + 2]]]
    np.testing.assert_allclose(cell(buckets).asnumpy(), expected, atol=1e-6)
