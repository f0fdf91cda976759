"""The settings of document classification."""

from typing import Literal

from wukong_reader.settings.section import Section


class ClassifySettings(Section):
    head: Literal["views", "joint", "plain"] = "views"
    tanh_layer: bool = False  # The plain head gets a hidden layer, as in RoBERTa's classifier.
