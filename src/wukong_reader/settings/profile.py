"""The settings of the machine that a run uses."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from wukong_reader.settings.section import Section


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
