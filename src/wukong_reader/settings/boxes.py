"""The settings of the tasks that draw boxes: layout and detection."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from wukong_reader.settings.section import ProperShare, Section


class LayoutSettings(Section):
    """DETR's shapes and loss weights. With a `source`, its config.json decides the shapes."""

    source: str | None = None
    text: bool = False
    proposals: bool = False
    queries: PositiveInt = 100
    width: Annotated[int, Field(gt=0, multiple_of=8)] = 256
    heads: PositiveInt = 8
    intermediate_size: PositiveInt = 2048
    encoder_layers: NonNegativeInt = 0
    decoder_layers: PositiveInt = 6
    l1: NonNegativeFloat = 5.0
    giou: NonNegativeFloat = 2.0
    no_object: Annotated[float, Field(gt=0, le=1)] = 0.1
    least_confidence: ProperShare = 0.5

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        if self.source and self.proposals:
            raise ValueError("a source brings queries of its own, so it needs proposals=false")
        return self


class DetectSettings(Section):
    """Faster R-CNN's settings. An anchor's size is in strides of its level, and its ratio is width to height."""

    channels: PositiveInt = 64
    width: PositiveInt = 256
    anchor_sizes: Annotated[tuple[PositiveFloat, ...], Field(min_length=1)] = (8,)
    anchor_ratios: Annotated[tuple[PositiveFloat, ...], Field(min_length=1)] = (1, 2, 4, 8, 16, 32, 64)
    candidates: PositiveInt = 1000
    proposals: PositiveInt = 96
    objects: PositiveInt = 48
    least_confidence: ProperShare = 0.5
    vos: NonNegativeFloat = 0.0
    vos_start: ProperShare = 0.67
    vos_features: Annotated[int, Field(ge=2)] = 1000
    vos_draws: PositiveInt = 10_000

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.proposals > self.candidates:
            raise ValueError("proposals are chosen from the candidates, so they cannot be more")
        return self
