"""Every setting, with its default and its range. A recipe says what to train; a profile says on what machine."""

from typing import Self

from pydantic import model_validator

from wukong_reader.settings.boxes import DetectSettings, LayoutSettings
from wukong_reader.settings.classify import ClassifySettings
from wukong_reader.settings.data import AugmentSettings, DataSettings
from wukong_reader.settings.families import FAMILIES
from wukong_reader.settings.fields import FieldSettings, FieldSpec, GeneratedSettings, NormalForm, Schema, TableSpec
from wukong_reader.settings.gate import GateSettings
from wukong_reader.settings.model import ImageSettings, ModelSettings, RegionSettings, TextSettings
from wukong_reader.settings.pretrain import PRETRAINING_LOSSES, PretrainSettings
from wukong_reader.settings.profile import Profile
from wukong_reader.settings.section import ProperShare, Section, Share
from wukong_reader.settings.train import TrainSettings
from wukong_reader.settings.words import EntitySettings, LinkSettings, QuestionSettings

__all__ = [
    "AugmentSettings",
    "ClassifySettings",
    "DataSettings",
    "DetectSettings",
    "EntitySettings",
    "FieldSettings",
    "FieldSpec",
    "NormalForm",
    "GateSettings",
    "ImageSettings",
    "LayoutSettings",
    "LinkSettings",
    "ModelSettings",
    "PRETRAINING_LOSSES",
    "PretrainSettings",
    "Profile",
    "ProperShare",
    "QuestionSettings",
    "Recipe",
    "RegionSettings",
    "Schema",
    "TableSpec",
    "Section",
    "Share",
    "TextSettings",
    "TrainSettings",
]


class Recipe(Section):
    model: ModelSettings
    data: DataSettings = DataSettings()
    train: TrainSettings = TrainSettings()
    pretrain: PretrainSettings = PretrainSettings()
    entities: EntitySettings = EntitySettings()
    links: LinkSettings = LinkSettings()
    classify: ClassifySettings = ClassifySettings()
    qa: QuestionSettings = QuestionSettings()
    layout: LayoutSettings = LayoutSettings()
    detect: DetectSettings = DetectSettings()
    fields: FieldSettings = FieldSettings()
    generated: GeneratedSettings = GeneratedSettings()
    gate: GateSettings = GateSettings()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        model, augment = self.model, self.data.augment
        if foreign := [name for name in self.pretrain.weights if name not in FAMILIES[model.family].losses]:
            raise ValueError(f"pretrain.{foreign[0]}: a {model.family} model has only {', '.join(model.traits.losses)}")
        if model.family == "longformer" and any(length % (model.text.window // 2) for length in self.data.lengths):
            raise ValueError(f"data.lengths must be multiples of {model.text.window // 2}, half of model.text.window")
        if model.traits.by_line and (augment.split_lines or augment.merge_lines or augment.reorder):
            raise ValueError(f"a {model.family} model's lines are its regions, so data.augment cannot redraw them")
        return self
