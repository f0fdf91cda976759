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

from wukong_reader.families import FAMILIES, OPTIONS, Family

Share = Annotated[float, Field(ge=0, le=1)]
ProperShare = Annotated[float, Field(ge=0, lt=1)]
ValueType = Literal["text", "date", "amount", "number"]
PRETRAINING_LOSSES = ("mlm", "trc", "mrm", "tgm", "mim", "mfm")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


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
    adapter: Literal["none", "pre", "post"] = "none"

    @property
    def traits(self) -> Family:
        return FAMILIES[self.family]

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
        if self.traits.backbones and self.image.backbone not in self.traits.backbones:
            raise ValueError(f"image.backbone of a {self.family} model is one of {', '.join(self.traits.backbones)}")
        if self.traits.by_line and self.polar_bias and not self.region.layers:
            raise ValueError("polar_bias needs region.layers")
        return self


class AugmentSettings(Section):
    """The probability of each augmentation, which is sampled anew for each page in each epoch."""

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
    keep_other: bool = False  # keep the label that a data set gives to non-entities, such as FUNSD's `other`
    validation: ProperShare = 0.1
    hold_out: tuple[str, ...] = ()
    lengths: Annotated[tuple[Annotated[int, Field(ge=16)], ...], Field(min_length=1)] = (128, 256, 384, 512)
    overlap: NonNegativeInt = 128
    augment: AugmentSettings = AugmentSettings()

    @property
    def window(self) -> int:
        """The number of page tokens that fit in a window, between the start and end tokens."""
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
    freeze: tuple[Literal["words", "boxes", "text", "image", "early_image"], ...] = ()
    save_every: PositiveInt = 1000


class PretrainSettings(Section):
    """The pre-training losses' weights and options. A loss with weight 0 is off: it has no head, and masks nothing."""

    mlm: NonNegativeFloat = 1.0
    trc: NonNegativeFloat = 0.2
    mrm: NonNegativeFloat = 1.0
    tgm: NonNegativeFloat = 1.0
    mim: NonNegativeFloat = 0.0
    mfm: NonNegativeFloat = 0.0
    share: Annotated[float, Field(gt=0, le=1)] = 1.0  # the fraction of each corpus that is used
    classifier: str | None = None  # a model folder: pages that it puts in a class of `data.hold_out` are left out
    mim_patches: Annotated[float, Field(gt=0, lt=1)] = 0.6
    mfm_lines: Annotated[float, Field(gt=0, lt=1)] = 0.15
    mlm_tokens: Annotated[float, Field(gt=0, le=1)] = 0.15
    mrm_lines: Share = 0.15
    mrm_background: Share = 0.15
    tgm_lines: Share = 0.15
    tgm_grid: Annotated[int, Field(ge=2)] = 7
    trc_lines: PositiveInt = 64
    trc_width: PositiveInt = 256
    trc_across_devices: bool = True
    roi_width: PositiveInt = 1024
    pyramid_width: PositiveInt = 256  # of the head's own pyramid, where the encoder has none

    @property
    def weights(self) -> dict[str, float]:
        """The weights of the losses that are on, by name."""
        return {name: getattr(self, name) for name in PRETRAINING_LOSSES if getattr(self, name)}

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.weights:
            raise ValueError(f"one of {', '.join(PRETRAINING_LOSSES)} must be above 0")
        if self.mrm_lines + self.tgm_lines > 1:
            raise ValueError("mrm_lines and tgm_lines take different lines, so they cannot add up to more than 1")
        return self


class EntitySettings(Section):
    """`weight` is a labelled word's weight in the loss. Training makes it 1, or more if few words have a label."""

    weight: PositiveFloat | None = None


class LinkSettings(Section):
    """The settings of entity linking.

    `kinds` are the (source label, target label) pairs that a link may have. Training takes them from its data.
    """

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


class FieldSpec(Section):
    """A field, or a column of the line items. `sum_of` names the column whose cells add up to the field."""

    name: str
    type: ValueType = "text"
    sum_of: str | None = None
    question: str | None = None


class Schema(Section):
    """What to read from each document. `locale` says how the documents print 03/04/20 and 1.234.

    Training infers whatever is left out here from the labels.
    """

    locale: str | None = None
    fields: tuple[FieldSpec, ...] = ()
    columns: tuple[FieldSpec, ...] = ()


class FieldSettings(Schema):
    precision: Annotated[float, Field(gt=0, lt=1)] = 0.95
    encoder: bool = True
    windows: PositiveInt | None = None  # of one document in a training step; the documents' lengths decide it


class GateSettings(Section):
    scorer: str = "mahalanobis"  # docs/results.md says how it was chosen
    keep: Annotated[float, Field(gt=0, lt=1)] = 0.95
    bank: Annotated[int, Field(ge=10)] = 10_000


class Recipe(Section):
    model: ModelSettings
    data: DataSettings = DataSettings()
    train: TrainSettings = TrainSettings()
    pretrain: PretrainSettings = PretrainSettings()
    entities: EntitySettings = EntitySettings()
    links: LinkSettings = LinkSettings()
    qa: QuestionSettings = QuestionSettings()
    layout: LayoutSettings = LayoutSettings()
    detect: DetectSettings = DetectSettings()
    fields: FieldSettings = FieldSettings()
    gate: GateSettings = GateSettings()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        model, augment = self.model, self.data.augment
        if foreign := [name for name in self.pretrain.weights if name not in model.traits.losses]:
            raise ValueError(f"pretrain.{foreign[0]}: a {model.family} model has only {', '.join(model.traits.losses)}")
        if model.family == "longformer" and any(length % (model.text.window // 2) for length in self.data.lengths):
            raise ValueError(f"data.lengths must be multiples of {model.text.window // 2}, half of model.text.window")
        if model.traits.by_line and (augment.split_lines or augment.merge_lines or augment.reorder):
            raise ValueError(f"a {model.family} model's lines are its regions, so data.augment cannot redraw them")
        return self


class Profile(Section):
    device: Literal["auto", "cpu", "ascend"] = "auto"
    ranks: PositiveInt | None = None
    ranks_per_node: PositiveInt | None = None
    threads: PositiveInt | None = None
    precision: Literal["fp32", "fp16"] = "fp32"
    loss_scale: Annotated[float, Field(ge=1)] = 65536.0
    jit_level: Literal["O0", "O1", "O2"] = "O0"  # for an NPU; a CPU ignores it
    recompute: bool = False
    accumulate: PositiveInt = 1
