"""Runs one operator in a compiled graph, and compares it with its NumPy reference."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.workflows.doctor.references import Array, numerical_gradient

# Tolerances are relative to the reference's largest value. A wrong kernel is off by far more.
HALF_TOLERANCE = 1e-2
# An NPU's matrix unit rounds FP32 inputs: to FP16 on a 910, to HF32 in a 910B's convolutions.
SINGLE_TOLERANCE = {"CPU": 1e-4, "Ascend": 3e-3}


@dataclass(frozen=True)
class Operator:
    """An operator to check.

    `function` takes the `inputs` as tensors and then the `constants`. `reference` takes the `inputs` alone.
    """

    name: str
    function: Callable[..., Any]
    reference: Callable[..., Array]
    inputs: tuple[Array, ...]
    constants: tuple[Any, ...] = ()
    learning: int = 1  # how many of the first inputs get a gradient
    half: bool = False  # whether FP16 training runs it in FP16
    compiled: bool = True  # False for a function that builds and runs graphs of its own

    def cases(self) -> list[tuple[str, str]]:
        directions = ("forward", "backward")[: 1 + bool(self.learning)]
        return [(precision, way) for precision in ("fp32", "fp16")[: 1 + self.half] for way in directions]


def sample(*shape: int, low: float = -2, seed: int = 0) -> Array:
    """Return shuffled test values from `low` to 2, exact in FP16.

    None repeats and none is 0, so no gradient is taken at a tie or a kink.
    """
    count = int(np.prod(shape))
    steps = (np.random.default_rng([seed, *shape]).permutation(count) + 0.7) / count
    return (low + steps * (2 - low)).reshape(shape).astype(np.float16).astype(np.float64)


class _Forward(nn.Cell):
    def __init__(self, operator: Operator) -> None:
        super().__init__()
        self.function, self.constants = operator.function, operator.constants

    def construct(self, *inputs: Tensor) -> Tensor:
        result = self.function(*(inputs + self.constants))
        return result[0] if isinstance(result, tuple) else result


class _Backward(nn.Cell):
    def __init__(self, operator: Operator) -> None:
        super().__init__()
        self.forward, self.learning = _Forward(operator), operator.learning
        self.differentiate = ops.GradOperation(get_all=True, sens_param=True)

    def construct(self, *inputs_and_weights: Tensor) -> tuple[Tensor, ...]:
        return self.differentiate(self.forward)(*inputs_and_weights)[: self.learning]


def measure(operator: Operator, precision: str, direction: str) -> float:
    """Return the largest difference from the reference, as a fraction of the reference's largest value."""
    dtype = ms.float16 if precision == "fp16" else ms.float32
    tensors = [Tensor(values, dtype if values.dtype.kind == "f" else None) for values in operator.inputs]
    expected = np.asarray(operator.reference(*operator.inputs), np.float64)
    if direction == "forward":
        run = _Forward(operator) if operator.compiled else operator.function
        return _difference(run(*tensors), expected)
    weights = sample(*expected.shape, seed=99)
    gradients = _Backward(operator)(*tensors, Tensor(weights, dtype))
    wanted = [
        numerical_gradient(operator.reference, operator.inputs, place, weights) for place in range(operator.learning)
    ]
    return float(np.max([_difference(*pair) for pair in zip(gradients, wanted, strict=True)]))


def tolerance(device: str, precision: str) -> float:
    return HALF_TOLERANCE if precision == "fp16" else SINGLE_TOLERANCE[device]


def _difference(result: Tensor, expected: Array) -> float:
    values = result.asnumpy().astype(np.float64)
    if values.shape != expected.shape:
        raise ValueError(f"gave the shape {values.shape} for {expected.shape}")
    return float(np.abs(values - expected).max() / np.abs(expected).max())
