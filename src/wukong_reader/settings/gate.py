"""The settings of the gate."""

from typing import Annotated

from pydantic import Field

from wukong_reader.settings.section import Section


class GateSettings(Section):
    scorer: str = "mahalanobis"  # docs/papers/results.md says how it was chosen
    keep: Annotated[float, Field(gt=0, lt=1)] = 0.95
    bank: Annotated[int, Field(ge=10)] | None = 10_000  # None keeps every training page.
