"""Checks for the parts of a training step that keep state, and so cannot be run as plain functions."""

from functools import partial

import mindspore as ms
import numpy as np
from mindspore import Tensor, mutable, nn, ops

from wukong_reader.networks.engine.runtime import Runtime
from wukong_reader.settings import TrainSettings
from wukong_reader.workflows.doctor.references import first_adamw_step
from wukong_reader.workflows.doctor.trial import Operator, sample

RATE, DECAY, LOSS_SCALE = 0.5, 0.25, 4.0


def operators(runtime: Runtime) -> list[Operator]:
    stateful = partial(Operator, learning=0, compiled=False)
    update = partial(_first_update, runtime=runtime)
    reference = partial(first_adamw_step, rate=RATE, decay=DECAY)
    found = [stateful("AdamW, from MindFormers", update, reference, (sample(4, 6), sample(4, 6, seed=1)))]
    # The squares of the first lie above FP16's range, and those of the second below it.
    for name, size in (("large", 1e3), ("small", 1e-6)):
        norm = partial(_norm, runtime=runtime)
        found.append(stateful(f"Norm of {name} gradients", norm, np.linalg.norm, (sample(4, 6) * size,)))
    found.append(stateful("Assign", _overwritten, lambda old, new: new, (sample(4, 6), sample(4, 6, seed=1))))
    if runtime.overflow_saturates:
        # The flag has to rise at the second product, and to be down again for the third.
        sizes = np.array([1.0, 300.0, 1.0])
        found.append(stateful("FP16 overflow flag", _overflow_flags, lambda size: 16 * size**2 > 65504, (sizes,)))
    return found


def _first_update(weight: Tensor, gradient: Tensor, runtime: Runtime) -> Tensor:
    # These are imported late, so that a broken MindFormers fails only the checks that need it.
    from wukong_reader.networks.engine.optimiser import build_optimiser
    from wukong_reader.networks.engine.step import SCALE_WINDOW, Update

    before = weight.asnumpy().copy()
    layer = nn.Dense(6, 4, weight_init=weight, has_bias=False)
    settings = TrainSettings(learning_rate=RATE, weight_decay=DECAY, warmup=0)
    optimiser = build_optimiser(layer, settings, 10, runtime.one_kernel_optimiser)
    scale = nn.DynamicLossScaleUpdateCell(LOSS_SCALE, 2, SCALE_WINDOW)
    Update(optimiser, scale, settings.clip_norm, runtime.exact_products)(Tensor(False), mutable((gradient,)))
    return Tensor(layer.weight.asnumpy() - before)


def _norm(gradient: Tensor, runtime: Runtime) -> Tensor:
    from wukong_reader.networks.engine.step import GlobalNorm

    return GlobalNorm(runtime.exact_products)(mutable(tuple(Tensor(row) for row in gradient.asnumpy())))


def _overwritten(old: Tensor, new: Tensor) -> Tensor:
    parameter = ms.Parameter(old.copy())
    ops.assign(parameter, new)
    return Tensor(parameter.asnumpy())


class _FlaggedProduct(nn.TrainOneStepWithLossScaleCell):
    def __init__(self) -> None:
        layer = nn.Dense(1, 1)  # the base class wants a network and an optimiser; only its flag is used
        super().__init__(layer, nn.SGD(layer.trainable_params()), Tensor(1, ms.float32))

    def construct(self, matrix: Tensor) -> tuple[Tensor, Tensor]:
        status, matrix = self.start_overflow_check(matrix, matrix)
        product = ops.matmul(matrix, matrix).astype(ms.float32)  # as a weight's gradient is
        return self.get_overflow_status(status, (product,)), product


def _overflow_flags(sizes: Tensor) -> Tensor:
    multiply = _FlaggedProduct()
    flags = [multiply(Tensor(np.full((16, 16), size, np.float16)))[0] for size in sizes.asnumpy()]
    return Tensor([float(flag.asnumpy()) for flag in flags], ms.float32)
