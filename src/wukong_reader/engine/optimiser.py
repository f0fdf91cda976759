"""Which parameters learn, and how fast."""

from collections import defaultdict

from mindspore import Parameter, nn

from wukong_reader.engine.formers import AdamW, LinearWithWarmUpLR
from wukong_reader.settings import TrainSettings

FROZEN = {"words": "encoder.words", "boxes": "encoder.boxes.", "image": "encoder.image.backbone."}
# Attention biases are logits: they must move by whole units, where a weight moves by hundredths.
BIASES = ("encoder.relative_bias.", "encoder.polar_bias.")
IMPORTED = ("encoder.layers.", "encoder.positions", "encoder.text_", *FROZEN.values())


def build_optimiser(network: nn.Cell, settings: TrainSettings, steps: int) -> nn.Optimizer:
    """AdamW with linear warm-up and decay. The last group has the base rate, which is the one that is logged."""
    frozen = tuple(FROZEN[part] for part in settings.freeze)
    groups: dict[tuple[float, bool], list[Parameter]] = defaultdict(list)
    for name, parameter in network.parameters_and_names():
        if name.startswith(frozen):
            parameter.requires_grad = False
        elif parameter.requires_grad:
            if name.startswith(BIASES):
                groups[settings.bias_rate_factor, False].append(parameter)
            else:
                groups[1.0 if name.startswith(IMPORTED) else settings.new_rate_factor, parameter.ndim > 1].append(
                    parameter
                )
    warmup = int(steps * settings.warmup)
    return AdamW(
        [
            {
                "params": parameters,
                "lr": LinearWithWarmUpLR(settings.learning_rate * factor, total_steps=steps, warmup_steps=warmup),
                "weight_decay": settings.weight_decay if decays else 0.0,
            }
            for (factor, decays), parameters in sorted(groups.items(), key=lambda group: group[0][0] == 1)
        ],
        learning_rate=settings.learning_rate,
    )
