"""The settings that say how pages become rows."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    model_validator,
)

from wukong_reader.settings.section import ProperShare, Section, Share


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
    tokenise: Literal["words", "lines"] = "words"  # With "lines", a token may span several Chinese characters.
    order: Literal["given", "columns", "keys"] = "given"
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
