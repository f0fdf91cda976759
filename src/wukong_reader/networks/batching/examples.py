"""Training examples from labelled documents. An example is one window, or several windows of one document."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from wukong_reader.networks.batching.augment import augment, shifted
from wukong_reader.networks.batching.builder import Arrays, BatchBuilder, TokenisedPage
from wukong_reader.networks.batching.input_spec import InputSpec, can_read, tokenise_for
from wukong_reader.networks.batching.windows import Window
from wukong_reader.page import Document, Entity, Page

CACHED_IMAGE_BYTES = 1 << 29
# A batch takes examples of one length, so a finer step would put the same few together in every epoch.
FITTED_STEP = 16


class PageWindow(NamedTuple):
    """A window of one page. `document` has only that page, upright and augmented, with the labels that lie on it."""

    document: Document
    tokenised: TokenisedPage
    window: Window


class TargetBuilder(InputSpec):
    """The part of a task that turns labels into the arrays that its loss needs."""

    # With 0, each window is an example. Otherwise an example is this many windows of one document, so that a loss
    # can compare words across windows and pages. Such examples ask no questions.
    document_windows: int = 0
    # If a task names the axis along which each of a row's targets grows, a CPU trains it on rows with no padding.
    token_axes: ClassVar[Mapping[str, int]] = {}

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """Return the targets of one row. `document` has one upright page."""
        raise NotImplementedError

    def page_labels(self, document: Document) -> Iterator[tuple[str | None, Sequence[Entity]]]:
        """Yield each question to train on for a document of one page, with the entities that answer it.

        A task that takes no questions yields None once, with all of the page's entities.
        """
        yield None, document.entities

    def choose_windows(self, windows: Sequence[PageWindow], random: np.random.Generator) -> Sequence[int]:
        """Return the indices of the windows to train on, for a document that has more than `document_windows`."""
        return random.choice(len(windows), self.document_windows, replace=False).tolist()

    def document_targets(self, document: Document, windows: Sequence[PageWindow], length: int) -> list[Arrays]:
        """Return the targets of each chosen window of a whole document."""
        return [self.targets(*window, length) for window in windows]


class _Pages:
    """The pages that a task can learn from, each as a document of its own, and the steps that make their rows."""

    def __init__(self, documents: Sequence[Document], builder: BatchBuilder, task: TargetBuilder) -> None:
        self.builder, self.task = builder, task
        self.pages: list[Document] = []
        self.of_document: list[range] = []  # For each document, this holds the indices of its pages.
        for document in documents:
            first = len(self.pages)
            self.pages += [document.only(page).upright() for page in self._trainable(document)]
            self.of_document.append(range(first, len(self.pages)))
        self._image = lru_cache(CACHED_IMAGE_BYTES // (3 * builder.model.image.size**2))(
            lambda index: builder.image(self.pages[index].pages[0])
        )
        self._inputs = lru_cache(1 << 14)(lambda index: task.page_inputs(self.pages[index].pages[0]))

    def _trainable(self, document: Document) -> list[Page]:
        """A page with no words, such as a blank back, is trained on only if its file has no other page."""
        sees = self.builder.model.sees_image
        pages = [page for page in document.pages if can_read(page, self.task, sees and bool(page.load_image))]
        return pages if self.task.needs_image else [page for page in pages if page.words] or pages

    def token_count(self, index: int) -> int:
        return len(self.builder.encode(self.pages[index].pages[0])[0])

    def spans(self, tokens: int, question: str | None = None) -> list[Window]:
        """Return where a page is cut into windows. Augmentation does not change that."""
        windows = self.builder.windows(tokens, self.task.prefix(self.builder, question))
        return windows[: 1 if self.task.page_level else None]

    def windows(
        self, index: int, question: str | None, entities: Sequence[Entity], random: np.random.Generator
    ) -> list[PageWindow]:
        """Augment a page, and cut it into windows."""
        document, settings = self.pages[index], self.builder.data.augment
        page, entities = augment(document.pages[0], entities, settings, random)
        tokenised = tokenise_for(self.task, self.builder, page, question)
        token_ids = tokenised.tokens["token_ids"]
        is_hidden = random.random(len(token_ids)) < settings.hide_tokens
        token_ids[is_hidden] = self.builder.vocabulary.mask
        if "pieces" in tokenised.tokens:
            tokenised.tokens["pieces"][is_hidden] = 0
        document = replace(document, pages=[page], entities=entities)
        return [PageWindow(document, tokenised, window) for window in tokenised.windows]

    def inputs(self, index: int, window: PageWindow, length: int, random: np.random.Generator) -> Arrays:
        image, shift = self._image(index), self.builder.data.augment.shift_picture
        if image is not None and shift and random.random() < shift:
            image = shifted(image, random)
        return self.builder.row(window.tokenised, window.window, image, length) | self._inputs(index)


class WindowExamples:
    """Each window of each page is an example of one row, once for each question if the task takes any."""

    def __init__(self, documents: Sequence[Document], builder: BatchBuilder, task: TargetBuilder) -> None:
        self.task, self._pages = task, _Pages(documents, builder, task)
        self.places, spans = [], []
        for index, document in enumerate(self._pages.pages):
            tokens = self._pages.token_count(index)
            for question, entities in task.page_labels(document):
                for number, span in enumerate(self._pages.spans(tokens, question)):
                    self.places.append((index, question, entities, number))
                    spans.append(span)
        self.lengths = np.array([builder.length_for(span) for span in spans])
        self._ends = np.array([span.end for span in spans], int)

    def fitted(self) -> "WindowExamples":
        """Return the same examples with hardly any padding, for a graph that takes rows of every length."""
        fitted = copy(self)
        fitted.lengths = np.minimum((self._ends // FITTED_STEP + 1) * FITTED_STEP, self.lengths)
        return fitted

    def rows(self, index: int, length: int, random: np.random.Generator) -> list[Arrays]:
        page, question, entities, number = self.places[index]
        window = self._pages.windows(page, question, entities, random)[number]
        return [self._pages.inputs(page, window, length, random) | self.task.targets(*window, length)]


class DocumentExamples:
    """Each document is an example of `task.document_windows` consecutive rows, in reading order.

    A head regroups a batch [B * windows, ...] as [B, windows, ...]. A graph has fixed shapes, so a short document
    is padded with rows whose targets and `window_mask` [] are 0.
    """

    def __init__(self, documents: Sequence[Document], builder: BatchBuilder, task: TargetBuilder) -> None:
        self.task, self._pages = task, _Pages(documents, builder, task)
        self.documents = [pair for pair in zip(documents, self._pages.of_document, strict=True) if pair[1]]
        spans = [self._pages.spans(self._pages.token_count(index)) for index in range(len(self._pages.pages))]
        longest = [max(map(builder.length_for, own)) for own in spans]
        self.lengths = np.array([max(longest[page] for page in pages) for _, pages in self.documents])

    def rows(self, index: int, length: int, random: np.random.Generator) -> list[Arrays]:
        document, pages = self.documents[index]
        placed = [
            (page, window)
            for page in pages
            for window in self._pages.windows(page, None, self._pages.pages[page].entities, random)
        ]
        if len(placed) > self.task.document_windows:
            placed = [placed[it] for it in sorted(self.task.choose_windows([it for _, it in placed], random))]
        inputs = [self._pages.inputs(page, window, length, random) for page, window in placed]
        targets = self.task.document_targets(document, [window for _, window in placed], length)
        targets = [own | {"window_mask": np.array(1, np.float32)} for own in targets]
        padding = inputs[0] | {name: np.zeros_like(values) for name, values in targets[0].items()}
        rows = [row | own for row, own in zip(inputs, targets, strict=True)]
        return rows + [padding] * (self.task.document_windows - len(rows))


def labelled_examples(
    documents: Sequence[Document], builder: BatchBuilder, task: TargetBuilder
) -> WindowExamples | DocumentExamples:
    return (DocumentExamples if task.document_windows else WindowExamples)(documents, builder, task)


class StreamedExamples:
    """The examples of documents that are loaded only when a batch needs them. All rows have the greatest length.

    `sampled` says how many examples a document has on average, and an epoch has that many for each. They are shared
    among the documents by their numbers of `questions` [N], if the task takes any. Each is a random one of its
    document's examples, so a document that has just one is seen once in an epoch.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        questions: np.ndarray,
        sampled: float,
        builder: BatchBuilder,
        task: TargetBuilder,
    ) -> None:
        self.documents, self.builder, self.task = documents, builder, task
        ends = np.cumsum(np.maximum(questions * task.takes_questions, 1))
        count = max(round(sampled * len(documents)), ends[-1])
        self.owners = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count).astype(np.int32)
        self.lengths = np.full(count, max(builder.data.lengths), np.int16)

    def rows(self, index: int, length: int, random: np.random.Generator) -> list[Arrays]:
        own = labelled_examples([self.documents[int(self.owners[index])]], self.builder, self.task)
        return own.rows(int(random.integers(len(own.lengths))), length, random) if len(own.lengths) else []
