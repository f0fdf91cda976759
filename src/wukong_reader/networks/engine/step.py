"""One optimiser step, as two graphs: the gradients, and the update that applies them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, mutable, nn, ops

from wukong_reader.networks.batching.builder import PER_TOKEN, Arrays
from wukong_reader.networks.batching.examples import TargetBuilder
from wukong_reader.networks.encoders.weights import stored_parameters
from wukong_reader.networks.engine.mindformers_parts import MFTrainOneStepCell
from wukong_reader.networks.engine.model import Compiled, Model, Network
from wukong_reader.networks.engine.optimiser import build_optimiser
from wukong_reader.networks.engine.runtime import release_freed_memory

Gradients = tuple[Tensor, ...]
SCALE_WINDOW = 1000  # The loss scale doubles after this many clean steps.


class WeightedLoss(nn.Cell):
    def __init__(self, network: Network) -> None:
        super().__init__(auto_prefix=False)
        self.network, self.has_train_hook = network, getattr(network.head, "has_train_hook", False)

    def construct(self, batch: dict[str, Tensor], factors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        losses = self.network.head.losses(self.network.encode(batch), batch)
        sums, for_hook = losses if self.has_train_hook else (losses, losses)
        return (sums * factors).sum(), sums, for_hook


class ScaledGradients(nn.TrainOneStepWithLossScaleCell):
    """Returns the loss sums [K], the device's overflow flag, the scaled gradients, and an array for the hook."""

    def __init__(self, network: Network, optimiser: nn.Optimizer, ask_device: bool) -> None:
        super().__init__(WeightedLoss(network), optimiser, Tensor(1, ms.float32))
        self.differentiate = ms.value_and_grad(self.network, None, self.weights, has_aux=True)
        self.ask_device = ask_device

    def construct(self, batch: dict[str, Tensor], factors: Tensor) -> tuple[Tensor, Tensor, Gradients, Tensor]:
        status, factors = self.start_overflow_check(factors, factors) if self.ask_device else (None, factors)
        (_, sums, for_hook), gradients = self.differentiate(batch, factors)
        overflow = self.get_overflow_status(status, gradients) if self.ask_device else Tensor(False)
        return sums, overflow, gradients, for_hook


class _ByPosition(nn.Cell):
    """Only plain tensors can have an axis of any length, so this takes a batch in the order of its `names`."""

    def __init__(self, cell: nn.Cell, names: tuple[str, ...]) -> None:
        super().__init__(auto_prefix=False)
        self.cell, self.names = cell, names

    def construct(self, factors: Tensor, *values: Tensor) -> tuple[Tensor, Tensor, Gradients, Tensor]:
        batch = {}
        for index in range(len(values)):
            batch[self.names[index]] = values[index]
        return self.cell(batch, factors)


class AnyLengthGradients:
    """One graph for batches of every row length."""

    def __init__(self, cell: ScaledGradients, task: TargetBuilder) -> None:
        self.cell = cell
        self.axes = dict.fromkeys((*PER_TOKEN, *task.word_input_names, "noise"), 0) | dict(task.token_axes)
        self._graph: _ByPosition | None = None

    def __call__(self, batch: Arrays, factors: Tensor) -> tuple[Tensor, Tensor, Gradients, Tensor]:
        tensors = {name: Tensor(values) for name, values in sorted(batch.items())}
        if self._graph is None:
            self._graph = _ByPosition(self.cell, tuple(tensors))
            self._graph.set_inputs(factors, *(self._growing(name, tensor) for name, tensor in tensors.items()))
            self._graph.compile(factors, *tensors.values())
            release_freed_memory()
        return self._graph(factors, *tensors.values())

    def _growing(self, name: str, tensor: Tensor) -> Tensor:
        if name not in self.axes:
            return tensor
        shape = [None if axis == 1 + self.axes[name] else size for axis, size in enumerate(tensor.shape)]
        return Tensor(shape=shape, dtype=tensor.dtype)


# Gradients go through `_each` and bare operators. A Python loop over them takes minutes to compile for a base model.
_each, _reshape, _dot = ops.HyperMap(), ops.Reshape(), ops.MatMul(transpose_b=True)
_multiply, _add, _square, _sum = ops.Mul(), ops.Add(), ops.Square(), ops.ReduceSum()


def _product_with_itself(part: Tensor) -> Tensor:
    row = _reshape(part, (1, -1))
    return _dot(row, row)


def _sum_of_squares(part: Tensor) -> Tensor:
    return _sum(_square(part), ())


class GlobalNorm(nn.Cell):
    """The norm of all gradients together.

    On a CPU, a product is several times faster than a sum of squares. But a device that computes it in FP16 would
    overflow at a norm of 256, and lose small gradients.
    """

    def __init__(self, exact_products: bool) -> None:
        super().__init__()
        self.squared = _product_with_itself if exact_products else _sum_of_squares

    def construct(self, gradients: Gradients) -> Tensor:
        return ops.sqrt(ops.addn(_each(self.squared, gradients))).reshape(())


class Clip(nn.Cell):
    def __init__(self, largest: float, norm: GlobalNorm) -> None:
        super().__init__()
        self.largest, self.norm = largest, norm

    def construct(self, gradients: Gradients) -> tuple[Gradients, Tensor]:
        norm = self.norm(gradients)
        factor = self.largest / ops.maximum(norm, self.largest)
        return _each(ops.partial(_multiply, factor), gradients), norm


class Update(MFTrainOneStepCell):
    """MindFormers' step on gradients that are given: unscale, sum over ranks, skip on overflow, clip, apply.

    It is called with the device's overflow flag where MindFormers passes the loss. The gradients are checked
    after they are summed, so an overflow on one rank skips the step on all.
    """

    def __init__(
        self, optimiser: nn.Optimizer, scale: nn.Cell | Tensor, clip_norm: float, exact_products: bool
    ) -> None:
        super().__init__(nn.Identity(), optimiser, use_clip_grad=True, scale_sense=scale)
        self.clip_grad_norm = Clip(clip_norm, GlobalNorm(exact_products))

    def grads_for_legacy(self, _: Tensor, flagged: Tensor, gradients: Gradients) -> tuple[Tensor, Gradients, Tensor]:
        return flagged, gradients, Tensor(1, ms.float32)

    def start_overflow_check(self, flagged: Tensor, scale: Tensor) -> tuple[Tensor, Tensor]:
        return flagged, scale

    def get_overflow_status(self, flagged: Tensor, gradients: Gradients) -> Tensor:
        return ops.logical_or(flagged, ops.logical_not(ops.isfinite(self.clip_grad_norm.norm(gradients))))


class Accumulate(nn.Cell):
    def construct(self, first: Gradients, second: Gradients) -> Gradients:
        return _each(_add, first, second)


@dataclass(frozen=True)
class StepReport:
    losses: dict[str, float]
    learning_rate: float
    gradient_norm: float
    loss_scale: float
    skipped: bool


class Trainer:
    def __init__(self, model: Model, steps: int, any_length: bool = False) -> None:
        self.model, self.steps, self.hook = model, steps, model.objective.train_hook()
        profile, settings = model.runtime.profile, model.recipe.train
        one_kernel, biases = model.runtime.one_kernel_optimiser, model.objective.bias_parameters
        self.optimiser = build_optimiser(model.network, settings, steps, one_kernel, biases)
        half = profile.precision == "fp16"
        scale = nn.DynamicLossScaleUpdateCell(profile.loss_scale, 2, SCALE_WINDOW) if half else Tensor(1, ms.float32)
        ask_device = half and model.runtime.overflow_saturates
        cell = ScaledGradients(model.network, self.optimiser, ask_device)
        self.gradients = AnyLengthGradients(cell, model.task) if any_length else Compiled(cell)
        self.update = Update(self.optimiser, scale, settings.clip_norm, model.runtime.exact_products)
        self.accumulate = Accumulate()

    def step(self, batches: Sequence[Arrays]) -> StepReport:
        """Take one step. Each loss is its sum over all batches and ranks, divided by its count of terms, or else 0."""
        task, runtime = self.model.objective, self.model.runtime
        batches = [self._past_the_backbone(self.with_hook_inputs(batch)) for batch in batches]
        counts = np.maximum(runtime.sum_over_ranks(np.sum([task.loss_counts(batch) for batch in batches], axis=0)), 1)
        weights, scale = np.array(list(task.loss_weights.values())), float(self.update.scale_sense.asnumpy())
        factors = Tensor(weights / counts * scale, ms.float32)
        sums, flagged, total = np.zeros(len(weights)), False, None
        for batch in batches:
            batch_sums, overflow, gradients, for_hook = self.gradients(batch, factors)
            if self.hook:
                self.hook.record(for_hook.asnumpy())
            sums, flagged = sums + batch_sums.asnumpy(), flagged or bool(overflow.asnumpy())
            total = gradients if total is None else self.accumulate(mutable(total), mutable(gradients))
        _, skipped, _, rate, norm = self.update(Tensor(flagged), mutable(total))
        parts = runtime.sum_over_ranks(sums) / counts
        losses = {"loss": float(parts @ weights)} | dict(zip(task.loss_weights, parts.tolist(), strict=True))
        return StepReport(losses, float(rate.asnumpy()), float(norm.asnumpy()), scale, bool(skipped.asnumpy()))

    def with_hook_inputs(self, batch: Arrays) -> Arrays:
        """The batch's own noise seeds the hook, so a resumed run draws the same."""
        if not self.hook:
            return batch
        progress = self.optimiser.global_step.asnumpy().item() / self.steps
        return batch | self.hook.inputs(progress, np.random.default_rng(batch["noise"][0]))

    def _past_the_backbone(self, batch: Arrays) -> Arrays:
        """Give a batch its images' features in place of the images, if the backbone is frozen."""
        features = self.model.image_features
        if features is None or not features.freeze():
            return batch
        rest = dict(batch)
        return {"image_features": np.stack([features(image) for image in rest.pop("image")])} | rest

    def restart(self, weights: Arrays) -> None:
        """Start the schedule and the optimiser's moments anew, and put back any `weights`, given by their stored names.

        They are assigned in place. After `set_data`, the compiled update would go on writing to the old memory.
        """
        for parameter in chain([self.optimiser.global_step], *self.optimiser.moments().values()):
            ops.assign(parameter, Tensor(np.zeros_like(parameter.asnumpy())))
        for name, parameter in stored_parameters(self.model.network).items():
            if name in weights and parameter.requires_grad:
                ops.assign(parameter, Tensor(weights[name]))

    def state(self) -> dict[str, Parameter]:
        """Return everything that the next step depends on, besides the weights and the hook's memory."""
        optimiser = self.optimiser
        state = {"updates": optimiser.global_step, "loss_scale": self.update.scale_sense}
        for kind, moments in optimiser.moments().items():
            state |= {f"{kind}.{weight.name}": it for weight, it in zip(optimiser.parameters, moments, strict=True)}
        if manager := self.update.loss_scaling_manager:
            state |= {"scale_step": manager.cur_iter, "last_overflow": manager.last_overflow_iter}
        return state
