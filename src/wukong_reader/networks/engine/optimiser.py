"""Which parameters learn, and how fast."""

from collections import defaultdict
from collections.abc import Mapping

import mindspore as ms
from mindspore import Parameter, ParameterTuple, Tensor, nn, ops

from wukong_reader.networks.engine.mindformers_parts import AdamW, LinearWithWarmUpLR
from wukong_reader.settings import TrainSettings

BACKBONE, BOXES = "encoder.image.backbone.", "encoder.boxes."
FROZEN = {
    "words": ["encoder.words", "encoder.text.words"],
    "text": ["encoder.text."],  # This is UDoc's sentence encoder.
    "boxes": [BOXES],
    "image": [BACKBONE],
    "early_image": [BACKBONE + part for part in ("conv1.", "bn1.", "patch", "layer1.", "merges.0.", "layer2.")],
}
# These are logits: they must move by whole units, where a weight moves by hundredths.
BIASES = ("encoder.relative_bias.", "encoder.polar_bias.", "encoder.gap_bias.")
IMPORTED = ("encoder.layers.", "encoder.positions", "encoder.text", "encoder.words", BOXES, BACKBONE)
MOMENTUM = 0.9  # This is SGD's, as in Detectron2.

_add, _multiply, _subtract, _assign, _adam = ops.Add(), ops.Mul(), ops.Sub(), ops.Assign(), ops.Adam()


class Grouped(nn.Optimizer):
    """An optimiser over groups keyed by (rate factor, weight decay).

    The schedule is computed once a step. MindSpore would compile a copy of it for every tensor.
    """

    def __init__(self, groups: Mapping[tuple[float, float], list[Parameter]], schedule: nn.Cell) -> None:
        described = [{"params": part, "lr": schedule, "weight_decay": decay} for (_, decay), part in groups.items()]
        # MindFormers' AdamW takes the two in the other order.
        super().__init__(*((described, schedule) if isinstance(self, AdamW) else (schedule, described)))
        self.factors = tuple(Tensor(factor, ms.float32) for (factor, _), part in groups.items() for _ in part)

    def get_lr(self) -> tuple[Tensor, ...]:
        rate = self.learning_rate[0](self.global_step).reshape(())
        return self.hyper_map(ops.partial(_multiply, rate), self.factors)

    def moments(self) -> dict[str, ParameterTuple]:
        """Return the running averages, each with a tensor for every parameter, by their names in a checkpoint."""
        raise NotImplementedError


class MomentumSgd(Grouped):
    """SGD with momentum. As in PyTorch, the weight decay is added to the gradient."""

    def __init__(self, groups: Mapping[tuple[float, float], list[Parameter]], schedule: nn.Cell) -> None:
        super().__init__(groups, schedule)
        self.velocities = self._parameters.clone("velocity", "zeros")

    def moments(self) -> dict[str, ParameterTuple]:
        return {"velocity": self.velocities}

    def construct(self, gradients: tuple[Tensor, ...]) -> Tensor:
        rates, decays = self.get_lr(), self.get_weight_decay()
        self.assignadd(self.global_step, self.global_step_increase_tensor)
        self.hyper_map(_descend, rates, decays, self._parameters, self.velocities, gradients)
        return self.global_step.astype(ms.float32)


def _descend(rate: Tensor, decay: Tensor, weight: Tensor, velocity: Tensor, slope: Tensor) -> Tensor:
    moving = _add(_multiply(velocity, MOMENTUM), _add(slope, _multiply(weight, decay)))
    _assign(velocity, moving)
    return _assign(weight, _subtract(weight, _multiply(rate, moving)))


class GroupedAdamW(Grouped, AdamW):
    """MindFormers' AdamW."""

    def moments(self) -> dict[str, ParameterTuple]:
        return {"mean": self.exp_avg, "square": self.exp_avg_sq}


class OneKernelAdamW(GroupedAdamW):
    """This updates each tensor in Adam's kernel, which a CPU compiles and runs much faster.

    AdamW's own kernel is vectorised only for AVX-512, so the decay is a step of its own. Adam's kernel adds epsilon
    before the bias correction, so epsilon is corrected here.
    """

    def construct(self, gradients: tuple[Tensor, ...]) -> Tensor:
        rates, decays = self.get_lr(), self.get_weight_decay()
        self.assignadd(self.global_step, self.global_step_increase_tensor)
        step = self.global_step.astype(self.beta1.dtype)
        power1, power2 = ops.pow(self.beta1, step), ops.pow(self.beta2, step)
        update = ops.partial(_update_tensor, (power1, power2, self.beta1, self.beta2, self.eps * ops.sqrt(1 - power2)))
        self.hyper_map(update, rates, decays, self._parameters, self.exp_avg, self.exp_avg_sq, gradients)
        return step


def _update_tensor(
    shared: tuple[Tensor, ...], rate: Tensor, decay: Tensor, weight: Tensor, mean: Tensor, square: Tensor, slope: Tensor
) -> Tensor:
    power1, power2, beta1, beta2, epsilon = shared
    if len(weight.shape) > 1:  # Vectors have no decay.
        _assign(weight, _multiply(weight, _subtract(1, _multiply(rate, decay))))
    return _adam(weight, mean, square, power1, power2, rate, beta1, beta2, epsilon, slope)[0]


def build_optimiser(
    network: nn.Cell, settings: TrainSettings, steps: int, one_kernel: bool, head_biases: tuple[str, ...] = ()
) -> Grouped:
    """Build the optimiser, with linear warm-up and decay. Vectors and attention biases have no weight decay."""
    frozen = tuple(prefix for part in settings.freeze for prefix in FROZEN[part])
    groups: dict[tuple[float, float], list[Parameter]] = defaultdict(list)
    for name, parameter in network.parameters_and_names():
        if name.startswith(frozen):
            parameter.requires_grad = False
        elif parameter.requires_grad and name.startswith(BIASES + head_biases):
            groups[settings.bias_rate_factor, 0.0].append(parameter)
        elif parameter.requires_grad:
            # Box embeddings start at zero, unless a source or an earlier run has filled them.
            is_empty = settings.new_boxes and name.startswith(BOXES) and not parameter.asnumpy().any()
            factor = 1.0 if name.startswith(IMPORTED) and not is_empty else settings.new_rate_factor
            groups[factor, settings.weight_decay * (parameter.ndim > 1)].append(parameter)
    schedule = LinearWithWarmUpLR(settings.learning_rate, total_steps=steps, warmup_steps=int(steps * settings.warmup))
    if settings.optimiser == "sgd":
        return MomentumSgd(groups, schedule)
    return (OneKernelAdamW if one_kernel else GroupedAdamW)(groups, schedule)
