"""Packed corpora, and the pages of labelled sets, as pre-training's data."""

import hashlib
import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from wukong_reader.batching.feed import Examples
from wukong_reader.corpus.reading import Corpus, is_corpus
from wukong_reader.datasets.catalogue import Dataset, is_dataset
from wukong_reader.engine.model import Model
from wukong_reader.engine.runtime import Runtime
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, Page
from wukong_reader.settings import DataSettings, Recipe
from wukong_reader.tasks.base import SelfSupervised
from wukong_reader.words.preparing import prepare_page
from wukong_reader.workflows.train.class_filter import ClassFilter
from wukong_reader.workflows.train.training_data import TrainingData

log = logging.getLogger(__name__)

MAX_HELD_OUT = 128  # A corpus holds out no more pages, because each rank scores them all at every validation.
TOKENIZER_PAGES = 2000


@dataclass(frozen=True)
class CorpusPages(Sequence[Page]):
    """Some pages of a corpus. Each is read, and its words are prepared, when it is asked for.

    A corpus stores the words as they were loaded, so one corpus serves every recipe.
    """

    corpus: Corpus
    indices: np.ndarray
    settings: DataSettings

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Page:  # type: ignore[override]
        return prepare_page(self.corpus[int(self.indices[index])], self.settings)

    def subset(self, chosen: np.ndarray) -> "CorpusPages":
        return replace(self, indices=self.indices[chosen])


Pages = CorpusPages | list[Page]


class UnlabelledData(TrainingData):
    def __init__(self, roots: Sequence[Path], recipe: Recipe, runtime: Runtime) -> None:
        self.labels: list[str] = []
        self.digests: list[str] = []
        self.parts: list[Pages] = []
        self.held_out: list[Page] = []
        sources: set[str] = set()
        settings, classes = recipe.pretrain, recipe.data.hold_out
        class_filter = ClassFilter(settings.classifier, classes, runtime) if settings.classifier else None
        for root in roots:
            pages: Pages
            if is_corpus(root):
                if classes and not class_filter:
                    raise SettingsError(f"--hold-out: {root} has no classes; name a model in pretrain.classifier")
                pages, held_out = (corpus_split(root, split, recipe) for split in ("train", "val"))
                pages = pages.subset(share_of(len(pages), settings.share))
                if class_filter:
                    identity = pages.corpus.digest + hashlib.sha256(pages.indices.tobytes()).hexdigest()
                    pages = pages.subset(class_filter.kept(pages, identity))
                self.digests.append(pages.corpus.digest)
                sources.update(pages.corpus.text_sources)
                self.held_out += held_out
            else:
                documents, held_documents = _dataset(root, recipe).for_training()
                pages = _usable(documents, recipe)
                pages = [pages[index] for index in share_of(len(pages), settings.share)]
                pages = list(compress(pages, class_filter.kept(pages, None))) if class_filter else pages
                sources.update(page.text_source for page in pages)
                self.held_out += _usable(held_documents, recipe)
            if not len(pages):
                raise InputError(root, f"has no pages with {_needed(recipe)} to train on")
            self.parts.append(pages)
        self.text_sources = sorted(sources)
        log.info("%d pages to train on, %d held out", sum(map(len, self.parts)), len(self.held_out))

    def words(self) -> Iterator[str]:
        for part in self.parts:
            for index in range(0, len(part), 1 + len(part) // TOKENIZER_PAGES):
                yield from (word.text for word in part[index].words)

    def rounds(self, model: Model) -> list[Examples]:
        return [_objective(model).examples(self.parts, model.builder)]

    def baseline(self, model: Model) -> dict[str, float]:
        return self.validate(model)

    def validate(self, model: Model) -> dict[str, float]:
        return _objective(model).score(model, self.held_out) if self.held_out else {}

    def finish(self, model: Model, folder: Path) -> None:
        pages = self.held_out + [part[0] for part in self.parts]
        if page := next((page for page in pages if page.load_image), None):
            _objective(model).draw(model, page, folder)


def _objective(model: Model) -> SelfSupervised:
    assert isinstance(model.objective, SelfSupervised)
    return model.objective


def pages_of_split(root: Path, split: str, recipe: Recipe) -> Pages:
    if is_corpus(root) and split not in ("train", "val"):
        log.warning("%s: all of this corpus is scored; --split val takes the pages that training holds out", root)
    pages = (
        corpus_split(root, split, recipe) if is_corpus(root) else _usable(_dataset(root, recipe).split(split), recipe)
    )
    if not len(pages):
        raise InputError(root, f"has no pages with {_needed(recipe)} in its {split} split")
    return pages


def corpus_split(root: Path, split: str, recipe: Recipe) -> CorpusPages:
    """`val` is held out whatever the seed, `train` is the rest, and any other name gives the whole corpus."""
    corpus, size = Corpus(root), recipe.model.image.size
    if corpus.image_size < size:
        raise InputError(root, f"was packed at {corpus.image_size} pixels; pack it with --image-size {size}")
    count = min(int(len(corpus) * recipe.data.validation), MAX_HELD_OUT)
    held_out = np.random.default_rng(0).choice(len(corpus), count, replace=False)
    if split == "val":
        return CorpusPages(corpus, held_out, recipe.data)
    indices = np.delete(np.arange(len(corpus), dtype=np.int32), held_out if split == "train" else [])
    return CorpusPages(corpus, indices, recipe.data)


def _dataset(root: Path, recipe: Recipe) -> Dataset:
    if root.exists() and not (recipe.data.format or is_dataset(root)):
        raise InputError(root, "is neither a packed corpus nor a labelled data set; `wukong pack` makes a corpus")
    return Dataset(root, recipe.data)


def _needed(recipe: Recipe) -> str:
    return "words" if recipe.model.traits.reads_text else "an image"


def _usable(documents: Sequence[Document], recipe: Recipe) -> list[Page]:
    pages = (page for document in documents for page in document.pages)
    return [page.upright() for page in pages if (page.words if recipe.model.traits.reads_text else page.load_image)]


def share_of(count: int, share: float) -> np.ndarray:
    """Return sorted indices, the same whatever the seed. A smaller share is part of every larger one."""
    return np.sort(np.random.default_rng(1).permutation(count)[: math.ceil(round(count * share, 6))])
