"""The settings of the optimiser and its schedule."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from wukong_reader.settings.section import ProperShare, Section, Share


class TrainSettings(Section):
    epochs: PositiveInt = 10
    max_steps: PositiveInt | None = None
    batch_size: PositiveInt = 2
    seed: NonNegativeInt = 0
    optimiser: Literal["adamw", "sgd"] = "adamw"
    learning_rate: PositiveFloat = 5e-5
    new_rate_factor: PositiveFloat = 1.0
    new_boxes: bool = False  # Box embeddings that no source has filled count as new weights.
    bias_rate_factor: PositiveFloat = 1.0
    warmup: ProperShare = 0.1
    weight_decay: Share = 0.01
    clip_norm: PositiveFloat = 1.0
    freeze: tuple[Literal["words", "boxes", "text", "image", "early_image"], ...] = ()
    save_every: PositiveInt = 1000
