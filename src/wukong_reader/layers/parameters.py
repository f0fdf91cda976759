"""New parameters. Values come from MindSpore's initialisers, which can wait, so an imported weight is never drawn."""

import mindspore as ms
from mindspore import Parameter, nn
from mindspore.common.initializer import Normal, initializer

SPREAD = 0.02  # BERT's


def normal(*shape: int, spread: float = SPREAD) -> Parameter:
    return Parameter(initializer(Normal(spread), shape, ms.float32))


def filled(value: float, *shape: int, trainable: bool = True) -> Parameter:
    return Parameter(initializer(value, shape, ms.float32), requires_grad=trainable)


def dense(inputs: int, outputs: int) -> nn.Dense:
    return nn.Dense(inputs, outputs, weight_init=Normal(SPREAD), bias_init="zeros")
