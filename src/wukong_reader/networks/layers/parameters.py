"""Parameter constructors. They use MindSpore's lazy initialisers, so a weight that is imported is never sampled."""

import mindspore as ms
from mindspore import Parameter, nn
from mindspore.common.initializer import Normal, initializer

from wukong_reader.networks.layers.cpu_forms import Dense

INIT_STD = 0.02  # BERT's


def normal(*shape: int, std: float = INIT_STD) -> Parameter:
    return Parameter(initializer(Normal(std), shape, ms.float32))


def filled(value: float, *shape: int, trainable: bool = True) -> Parameter:
    return Parameter(initializer(value, shape, ms.float32), requires_grad=trainable)


def dense(inputs: int, outputs: int) -> nn.Dense:
    return Dense(inputs, outputs, Normal(INIT_STD))
