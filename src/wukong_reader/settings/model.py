"""The settings of the encoder: its family, shapes and starting weights."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from wukong_reader.settings.families import FAMILIES, OPTIONS, Family
from wukong_reader.settings.section import ProperShare, Section


class TextSettings(Section):
    """The settings of the text and fusion streams. With a `source`, its config.json decides the shapes."""

    source: str | None = None
    layers: PositiveInt = 2
    text_layers: PositiveInt = 1
    hidden_size: PositiveInt = 128
    heads: PositiveInt = 4
    intermediate_size: PositiveInt = 256
    vocabulary_size: PositiveInt = 2000
    positions: PositiveInt = 512
    norm_epsilon: PositiveFloat = 1e-5
    window: Annotated[int, Field(gt=0, multiple_of=2)] = 512  # of Longformer's attention, both sides together

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.hidden_size % self.heads:
            raise ValueError("hidden_size must be a multiple of heads")
        if self.text_layers >= self.layers:
            raise ValueError("text_layers must leave some of the layers for fusion")
        return self


class ImageSettings(Section):
    """The settings of the image backbone.

    The fields from `patch` on are the shapes of a ViT (one stage) or a Swin (four). With a `source`, its config.json
    decides them.
    """

    source: str | None = None
    backbone: str = "tiny"
    fpn: bool = False
    size: Annotated[int, Field(gt=0, multiple_of=224)] = 224
    patch: PositiveInt = 16
    width: PositiveInt = 768
    depths: tuple[PositiveInt, ...] = (12,)
    heads: tuple[PositiveInt, ...] = (12,)
    expansion: PositiveFloat = 4.0
    norm_epsilon: PositiveFloat = 1e-5

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if 32 % self.patch or self.patch < 4 or (self.backbone == "swin" and self.patch != 4):
            raise ValueError("patch must be 4, 8, 16 or 32, and 4 for swin")
        if not len(self.depths) == len(self.heads) == (stages := 4 if self.backbone == "swin" else 1):
            raise ValueError(f"depths and heads must have {stages} number(s) each")
        if any((self.width << stage) % heads for stage, heads in enumerate(self.heads)):
            raise ValueError("width must be a multiple of heads")
        return self


class RegionSettings(Section):
    """UDoc's settings: which inputs describe a region, and the shapes of the transformer over the regions."""

    text: bool = True
    vision: bool = True
    position: bool = True
    layers: NonNegativeInt = 2
    width: PositiveInt = 128
    heads: PositiveInt = 4

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        if not (self.text or self.vision):
            raise ValueError("one of text and vision must be on")
        return self


class ModelSettings(Section):
    name: str
    family: str = "wukong"
    text: TextSettings = TextSettings()
    image: ImageSettings = ImageSettings()
    region: RegionSettings = RegionSettings()
    dropout: ProperShare = 0.1
    relative_bias: bool = True
    polar_bias: bool = False
    local_geometry: bool = False
    word_shape: bool = False
    whole_words: bool = False
    gap_bias: bool = False
    word_facts: bool = False
    text_only: bool = False
    adapter: Literal["none", "pre", "post"] = "none"

    @property
    def traits(self) -> Family:
        family = FAMILIES[self.family]
        if self.text_only:
            return family._replace(sees_image=False, has_stages=False, fuses_grid=False, losses=())
        return family

    @property
    def sees_image(self) -> bool:
        return self.region.vision if self.traits.by_line else self.traits.sees_image

    @property
    def image_side(self) -> int:
        """The side of the image that the model sees, or 0 if it sees none."""
        return self.image.size if self.sees_image else 0

    @property
    def embeds_words(self) -> bool:
        return self.region.text if self.traits.by_line else self.traits.reads_text

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.family not in FAMILIES:
            raise ValueError(f"family must be one of {', '.join(FAMILIES)}")
        for option in OPTIONS:
            if getattr(self, option) not in (False, "none") and option not in self.traits.options:
                raise ValueError(f"a {self.family} model has no {option}")
        if self.text_only and self.relative_bias:
            raise ValueError("text_only needs relative_bias off")
        if (self.gap_bias or self.whole_words) and not self.text_only:
            raise ValueError("gap_bias and whole_words need text_only")
        if self.traits.backbones and self.image.backbone not in self.traits.backbones:
            raise ValueError(f"image.backbone of a {self.family} model is one of {', '.join(self.traits.backbones)}")
        if self.traits.by_line and self.polar_bias and not self.region.layers:
            raise ValueError("polar_bias needs region.layers")
        return self
