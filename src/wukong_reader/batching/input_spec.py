"""What a task shows the model of a page. Training and reading both go by it."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from wukong_reader.batching.builder import Arrays, BatchBuilder, TokenisedPage, place_in_row
from wukong_reader.batching.windows import Window
from wukong_reader.page import Page
from wukong_reader.tasks.qa.question_marks import question_marks


class Scope(Protocol):
    """The part of a task that batches depend on."""

    # Whether it speaks of the page as a whole, from the picture and the first window, and not of each word.
    page_level: bool = False
    needs_image: bool = False
    # Of a question at most. A task that has any reads the page once for each question.
    question_tokens: int = 0

    def page_inputs(self, page: Page) -> Arrays:
        """What the head needs of an upright page besides its encoding. It may be slow, and is worked out once."""
        return {}


@dataclass(frozen=True)
class Pass:
    """One reading of a page, for one question if the task takes any. A row is made for each of `tokenised.windows`."""

    tokenised: TokenisedPage
    marks: np.ndarray | None = None  # [T, F]: what each token has in common with the question

    @classmethod
    def over(cls, page: Page, builder: BatchBuilder, scope: Scope, question: str | None = None) -> "Pass":
        """With no question, a task that takes them gets the first window and an empty one: a gate goes by that."""
        tokenised, marks = builder.tokenise(page), None
        if scope.question_tokens:
            tokenised = builder.asked(tokenised, builder.question_ids(question or "", scope.question_tokens))
            marks = question_marks(page, question or "")[tokenised.word_of]
        if scope.page_level or (scope.question_tokens and question is None):
            tokenised = replace(tokenised, windows=tokenised.windows[:1])
        return cls(tokenised, marks)

    def row(self, builder: BatchBuilder, window: Window, picture: np.ndarray | None, length: int) -> Arrays:
        row = builder.row(self.tokenised, window, picture, length)
        if self.marks is not None:
            row["marks"] = place_in_row(self.marks, window, length)
        return row


def can_read(page: Page, scope: Scope, has_image: bool) -> bool:
    if scope.needs_image:
        return has_image
    return bool(page.words) or (scope.page_level and has_image)
