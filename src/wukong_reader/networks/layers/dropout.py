"""Dropout whose randomness arrives with the batch.

MindSpore's own dropout draws new masks under recompute, cannot be restored on resume, and is slow on a CPU.
Here each token brings one random number, which picks rows of a fixed table of masks.
"""

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

from wukong_reader.networks.batching.builder import NOISE_RANGE

Noise = tuple[Tensor, Tensor] | None  # the table [R, H] and each token's row [N]; None when not training


class MaskTable(nn.Cell):
    def __init__(self, rate: float, width: int, sites: int) -> None:
        super().__init__()
        self.active = rate > 0
        kept = np.random.default_rng(0).random((NOISE_RANGE + sites, width), np.float32) >= rate
        self.masks = Parameter(Tensor(kept / (1 - rate), ms.float32), requires_grad=False)

    def construct(self, rows: Tensor | None) -> Noise:
        if rows is None or not self.active:
            return None
        return self.masks, rows.reshape(-1)


def dropout(values: Tensor, noise: Noise, site: int) -> Tensor:
    """Apply dropout to values [N, H]. Each call site has its own `site` number, and so its own masks."""
    if noise is None:
        return values
    return values * ops.gather(noise[0], noise[1] + site, 0)
