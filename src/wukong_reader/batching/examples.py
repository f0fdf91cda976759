"""Labelled pages as training rows, one a window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from wukong_reader.batching.augment import augment
from wukong_reader.batching.builder import Arrays, BatchBuilder, TokenisedPage
from wukong_reader.batching.windows import Window
from wukong_reader.page import Document, Page

Targets = Callable[[Document, TokenisedPage, Window, int], Arrays]
CACHED_PICTURES = 2048  # 300 MB at 224 x 224


def _teaching_pages(document: Document, pictures_suffice: bool) -> list[Page]:
    with_words = [page for page in document.pages if page.words]
    if with_words or not pictures_suffice:
        return with_words
    return [page for page in document.pages if page.load_image]


class LabelledWindows:
    """`targets` gets a document of one upright page, that page's tokens, the window and the row's length.

    With `page_level`, a page gives only its first window, and needs no words if no page of its file has any.
    """

    def __init__(
        self, documents: Sequence[Document], builder: BatchBuilder, targets: Targets, page_level: bool = False
    ) -> None:
        self.builder, self.targets = builder, targets
        self.pages = [
            replace(document, pages=[page.upright()], entities=[e for e in document.entities if e.page == page.number])
            for document in documents
            for page in _teaching_pages(document, pictures_suffice=page_level and builder.model.sees_image)
        ]
        self.places, lengths = [], []
        for index, document in enumerate(self.pages):
            token_ids, _ = builder.vocabulary.encode([word.text for word in document.pages[0].words])
            for number, window in enumerate(builder.windows(len(token_ids))[: 1 if page_level else None]):
                self.places.append((index, number))
                lengths.append(builder.length_for(window))
        self.lengths = np.array(lengths)
        self._picture = lru_cache(CACHED_PICTURES)(lambda index: builder.picture(self.pages[index].pages[0]))

    def row(self, index: int, length: int, random: np.random.Generator) -> Arrays:
        page_index, number = self.places[index]
        document, settings = self.pages[page_index], self.builder.data.augment
        page, entities = augment(document.pages[0], document.entities, settings, random)
        tokenised = self.builder.tokenise(page)
        token_ids = tokenised.tokens["token_ids"]
        token_ids[random.random(len(token_ids)) < settings.hide_tokens] = self.builder.vocabulary.mask
        window = tokenised.windows[number]
        targets = self.targets(replace(document, pages=[page], entities=entities), tokenised, window, length)
        return self.builder.row(tokenised, window, self._picture(page_index), length) | targets
