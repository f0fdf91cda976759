"""What a task shows the model of a page. Training and reading both follow it, so they give the model the same rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from wukong_reader.networks.batching.builder import Arrays, BatchBuilder, TokenisedPage
from wukong_reader.page import Page


class InputSpec:
    """The part of a task that decides what a row holds. By default, a row is one window of a page's words."""

    # A page-level task speaks of the page as a whole, from its image and its first window, and not of each word.
    page_level: bool = False
    needs_image: bool = False
    # Such a task reads the page once for each question.
    takes_questions: ClassVar[bool] = False
    # Such a task reads only the windows that it picks for each question, and cuts its answers out of words.
    skims: bool = False
    # Whether the task can work with a token that spans several words. A page-level one always can.
    allows_shared_tokens: ClassVar[bool] = False
    # The names of the arrays that `word_inputs` and `token_inputs` give. An export must know what grows with the row.
    word_input_names: tuple[str, ...] = ()

    def prefix(self, builder: BatchBuilder, question: str | None) -> Sequence[int]:
        """Return the token ids that come before the page's own in every row."""
        return ()

    def word_inputs(self, page: Page, question: str | None) -> Arrays:
        """Return more inputs for the head, each [W, ...]. Every token of a word gets that word's values."""
        return {}

    def token_inputs(self, page: TokenisedPage) -> Arrays:
        """Return more inputs for the head, each [T, ...]."""
        return {}

    def page_inputs(self, page: Page) -> Arrays:
        """Return more inputs for the head, for a whole upright page. This may be slow, so training caches it."""
        return {}


def tokenise_for(spec: InputSpec, builder: BatchBuilder, page: Page, question: str | None = None) -> TokenisedPage:
    """Tokenise an upright page as the task reads it. The result has one window for each row that the model runs.

    A task that takes questions also reads the first window with no question, and a gate judges the page by that.
    """
    tokenised = builder.tokenise(page)
    own = {name: values[tokenised.word_of] for name, values in spec.word_inputs(page, question).items()}
    prefix = spec.prefix(builder, question)
    windows = builder.windows(len(tokenised.word_of), prefix)
    if spec.page_level or (spec.takes_questions and question is None):
        windows = windows[:1]
    tokens = tokenised.tokens | own | spec.token_inputs(tokenised)
    offsets = builder.vocabulary.offsets([word.text for word in page.words]) if spec.skims and question else None
    return replace(tokenised, tokens=tokens, prefix=prefix, windows=windows, offsets=offsets)


def can_read(page: Page, spec: InputSpec, has_image: bool) -> bool:
    if spec.needs_image:
        return has_image
    return bool(page.words) or (spec.page_level and has_image)
