"""Labelled pages as training rows, one a window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from wukong_reader.batching.augment import augment, shifted
from wukong_reader.batching.builder import Arrays, BatchBuilder, TokenisedPage
from wukong_reader.batching.input_spec import Pass, Scope, can_read
from wukong_reader.batching.windows import Window
from wukong_reader.page import Document, Entity, Page
from wukong_reader.tasks.qa.answer_words import answer_words

CACHED_IMAGE_BYTES = 1 << 29


class Teacher(Scope, Protocol):
    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """`document` has one upright page, and for a question its answer as the only entity, or none."""


class WindowExamples:
    def __init__(self, documents: Sequence[Document], builder: BatchBuilder, task: Teacher) -> None:
        self.builder, self.task = builder, task
        self.pages = [document.only(page).upright() for document in documents for page in self._teaching(document)]
        self.places, lengths = [], []
        for index, document in enumerate(self.pages):
            token_ids, _, _ = builder.encode(document.pages[0])
            for question, entities in self._lessons(document):
                asked = () if question is None else builder.question_ids(question, task.question_tokens)
                windows = builder.windows(len(token_ids), asked)
                for number, window in enumerate(windows[: 1 if task.page_level else None]):
                    self.places.append((index, question, entities, number))
                    lengths.append(builder.length_for(window))
        self.lengths = np.array(lengths)
        self._picture = lru_cache(CACHED_IMAGE_BYTES // (3 * builder.model.image.size**2))(
            lambda index: builder.image(self.pages[index].pages[0])
        )
        self._inputs = lru_cache(1 << 14)(lambda index: task.page_inputs(self.pages[index].pages[0]))

    def _teaching(self, document: Document) -> list[Page]:
        """A page with no words, such as a blank back, teaches a file's class only if the file has no other."""
        sees = self.builder.model.sees_image
        pages = [page for page in document.pages if can_read(page, self.task, sees and bool(page.load_image))]
        return pages if self.task.needs_image else [page for page in pages if page.words] or pages

    def _lessons(self, document: Document) -> Iterator[tuple[str | None, Sequence[Entity]]]:
        """A question, if the task takes any, and the entities to find."""
        page = document.pages[0]
        if not self.task.question_tokens:
            yield None, document.entities
            return
        for answer in document.answers:
            if (words := answer_words(answer, page)) is not None:
                yield answer.question, [Entity.from_words(0, "answer", page, words)] if words else []

    def row(self, index: int, length: int, random: np.random.Generator) -> Arrays:
        page_index, question, entities, number = self.places[index]
        document, settings = self.pages[page_index], self.builder.data.augment
        page, entities = augment(document.pages[0], entities, settings, random)
        reading = Pass.over(page, self.builder, self.task, question)
        token_ids = reading.tokenised.tokens["token_ids"]
        token_ids[random.random(len(token_ids)) < settings.hide_tokens] = self.builder.vocabulary.mask
        window = reading.tokenised.windows[number]
        picture = self._picture(page_index)
        if picture is not None and settings.shift_picture and random.random() < settings.shift_picture:
            picture = shifted(picture, random)
        row = reading.row(self.builder, window, picture, length) | self._inputs(page_index)
        document = replace(document, pages=[page], entities=entities)
        return row | self.task.targets(document, reading.tokenised, window, length)
