"""Every setting, with its default and its range. A recipe says what to train; a profile says on what machine."""

from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

Share = Annotated[float, Field(ge=0, le=1)]
ProperShare = Annotated[float, Field(ge=0, lt=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class TextSettings(Section):
    """The text and fusion streams. With a `source`, its config.json decides the shapes."""

    source: str | None = None
    layers: PositiveInt = 2
    text_layers: PositiveInt = 1
    hidden_size: PositiveInt = 128
    heads: PositiveInt = 4
    intermediate_size: PositiveInt = 256
    vocabulary_size: PositiveInt = 2000
    positions: PositiveInt = 512
    norm_epsilon: PositiveFloat = 1e-5

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.hidden_size % self.heads:
            raise ValueError("hidden_size must be a multiple of heads")
        if self.text_layers >= self.layers:
            raise ValueError("text_layers must leave some of the layers for fusion")
        return self


class ImageSettings(Section):
    source: str | None = None
    backbone: Literal["tiny", "resnet18", "resnet34", "resnet50", "resnet101", "resnext101_32x8d"] = "tiny"
    fpn: bool = False
    size: Annotated[int, Field(gt=0, multiple_of=224)] = 224


class ModelSettings(Section):
    name: str
    family: Literal["wukong", "bert"] = "wukong"
    text: TextSettings = TextSettings()
    image: ImageSettings = ImageSettings()
    dropout: ProperShare = 0.1
    relative_bias: bool = True
    polar_bias: bool = False
    local_geometry: bool = False
    word_shape: bool = False
    adapter: Literal["none", "pre", "post"] = "none"

    @property
    def sees_image(self) -> bool:
        return self.family == "wukong"

    @property
    def pooled_views(self) -> int:
        return 3 if self.sees_image else 1

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.family == "wukong" and self.adapter != "none":
            raise ValueError("adapter is for text models, and this one has box embeddings already")
        if self.family == "bert" and (self.relative_bias or self.polar_bias or self.local_geometry or self.word_shape):
            raise ValueError("a text model has no relative_bias, polar_bias, local_geometry or word_shape")
        return self


class AugmentSettings(Section):
    """Chances, drawn afresh for each page in each epoch."""

    split_lines: Share = 0.0
    merge_lines: Share = 0.0
    reorder: Share = 0.0
    jitter: Share = 0.0
    reframe: Share = 0.0
    shift_picture: Share = 0.0
    hide_tokens: ProperShare = 0.0


class DataSettings(Section):
    format: str | None = None
    boxes: Literal["line", "word", "entity"] = "line"
    words: Literal["given", "ocr", "both"] = "given"
    characters: bool = True
    order: Literal["given", "columns"] = "given"
    link_questions: bool = False
    validation: ProperShare = 0.1
    hold_out: tuple[str, ...] = ()
    lengths: Annotated[tuple[Annotated[int, Field(ge=16)], ...], Field(min_length=1)] = (128, 256, 384, 512)
    overlap: NonNegativeInt = 128
    augment: AugmentSettings = AugmentSettings()

    @property
    def window(self) -> int:
        """A window's own tokens, between the start and end tokens."""
        return max(self.lengths) - 2

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.overlap >= self.window:
            raise ValueError(f"overlap must be below {self.window}, the longest of lengths less two")
        return self


class TrainSettings(Section):
    epochs: PositiveInt = 10
    max_steps: PositiveInt | None = None
    batch_size: PositiveInt = 2
    seed: NonNegativeInt = 0
    learning_rate: PositiveFloat = 5e-5
    new_rate_factor: PositiveFloat = 1.0
    bias_rate_factor: PositiveFloat = 1.0
    warmup: ProperShare = 0.1
    weight_decay: Share = 0.01
    clip_norm: PositiveFloat = 1.0
    freeze: tuple[Literal["words", "boxes", "image", "early_image"], ...] = ()
    save_every: PositiveInt = 1000


class PretrainSettings(Section):
    """A loss with the weight 0 is off: it has no head, and masks nothing."""

    mlm: NonNegativeFloat = 1.0
    trc: NonNegativeFloat = 0.2
    mrm: NonNegativeFloat = 1.0
    tgm: NonNegativeFloat = 1.0
    mlm_tokens: Annotated[float, Field(gt=0, le=1)] = 0.15
    mrm_lines: Share = 0.15
    mrm_background: Share = 0.15
    tgm_lines: Share = 0.15
    tgm_grid: Annotated[int, Field(ge=2)] = 7
    trc_lines: PositiveInt = 64
    trc_width: PositiveInt = 256
    trc_across_devices: bool = True
    roi_width: PositiveInt = 1024

    @property
    def weights(self) -> dict[str, float]:
        """Of the losses that are on."""
        return {name: getattr(self, name) for name in ("mlm", "trc", "mrm", "tgm") if getattr(self, name)}

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.weights:
            raise ValueError("one of mlm, trc, mrm and tgm must be above 0")
        if self.mrm_lines + self.tgm_lines > 1:
            raise ValueError("mrm_lines and tgm_lines take different lines, so they cannot add up to more than 1")
        return self


class LinkSettings(Section):
    """`kinds` are the (source label, target label) that a link may have. Training takes them from its data."""

    weight: NonNegativeFloat = 1.0
    kinds: tuple[tuple[str, str], ...] | None = None
    width: PositiveInt = 128


class QuestionSettings(Section):
    question_tokens: PositiveInt = 48
    answer_words: PositiveInt = 40
    abstain: bool = True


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


class GateSettings(Section):
    scorer: str = "mahalanobis"  # docs/results.md says how it was chosen
    keep: Annotated[float, Field(gt=0, lt=1)] = 0.95
    bank: Annotated[int, Field(ge=10)] = 10_000


class Recipe(Section):
    model: ModelSettings
    data: DataSettings = DataSettings()
    train: TrainSettings = TrainSettings()
    pretrain: PretrainSettings = PretrainSettings()
    links: LinkSettings = LinkSettings()
    qa: QuestionSettings = QuestionSettings()
    layout: LayoutSettings = LayoutSettings()
    gate: GateSettings = GateSettings()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.model.sees_image and (self.pretrain.trc or self.pretrain.mrm):
            raise ValueError("pretrain.trc and pretrain.mrm need a model that sees the image")
        return self


class Profile(Section):
    device: Literal["auto", "cpu", "ascend"] = "auto"
    ranks: PositiveInt | None = None
    ranks_per_node: PositiveInt | None = None
    threads: PositiveInt | None = None
    precision: Literal["fp32", "fp16"] = "fp32"
    loss_scale: Annotated[float, Field(ge=1)] = 65536.0
    recompute: bool = False
    accumulate: PositiveInt = 1
