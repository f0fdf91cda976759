"""The settings of document classification."""

from typing import Literal

from wukong_reader.settings.section import Section


class ClassifySettings(Section):
    head: Literal["views"] = "views"
