"""Packed corpora, and the pages of labelled sets, as pre-training's data."""

import hashlib
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

from wukong_reader.datasets.catalogue import Dataset, is_dataset
from wukong_reader.datasets.corpus.labelled import is_labelled_corpus
from wukong_reader.datasets.corpus.reading import Corpus, is_corpus
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.streaming import Streamed, sample
from wukong_reader.documents.words.preparing import prepare_page
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.networks.batching.builder import Arrays, BatchBuilder
from wukong_reader.networks.batching.examples import CACHED_IMAGE_BYTES
from wukong_reader.networks.batching.feed import Examples
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.runtime import Runtime
from wukong_reader.networks.tasks.base import SelfSupervised
from wukong_reader.networks.tasks.pretrain.baselines import verdict
from wukong_reader.page import Document, Page
from wukong_reader.settings import Recipe
from wukong_reader.workflows.train.class_filter import ClassFilter
from wukong_reader.workflows.train.training_data import TrainingData

log = logging.getLogger(__name__)

MAX_HELD_OUT = 128  # A corpus holds out no more pages, since they are kept in memory.
TOKENIZER_PAGES = 2000


@dataclass(frozen=True)
class LazyPages(Sequence[Page]):
    """Some pages of a corpus or of a large packed set. Each is read when it is asked for."""

    read: Callable[[int], Page]
    indices: np.ndarray

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Page:  # type: ignore[override]
        return self.read(int(self.indices[index]))


def _chosen(pages: Sequence[Page], chosen: np.ndarray) -> Sequence[Page]:
    if isinstance(pages, LazyPages):
        return replace(pages, indices=pages.indices[chosen])
    return [pages[index] for index in np.arange(len(pages))[chosen]]


class _ShrunkImages:
    """Keeps pages' images at the model's size. Rendering a PDF again in every epoch costs more than a small model."""

    def __init__(self, builder: BatchBuilder) -> None:
        self.builder = builder
        self._image = lru_cache(CACHED_IMAGE_BYTES // (4 * builder.model.image.size**2))(self._shrink)

    def of(self, pages: Sequence[Page]) -> Sequence[Page]:
        """Return the pages with their images kept. A corpus has shrunk its own, and may be too large to list."""
        if isinstance(pages, LazyPages) or not self.builder.model.sees_image:
            return pages
        return [replace(it, load_image=partial(self._image, it.load_image)) if it.load_image else it for it in pages]

    def _shrink(self, load: Callable[[], Image.Image]) -> Image.Image:
        """The loader is the cache's key, since pages that differ only in their images are equal."""
        pixels = self.builder.image(Page(1, 1, 1, "px", "none", (), load_image=load))
        assert pixels is not None
        return Image.fromarray(pixels.transpose(1, 2, 0))


class UnlabelledData(TrainingData):
    def __init__(self, roots: Sequence[Path], recipe: Recipe, runtime: Runtime) -> None:
        self.labels: list[str] = []
        self.digests: list[str] = []
        self.skipped = Skipped()
        self.parts: list[Sequence[Page]] = []
        self.held_out: list[Page] = []
        self._scored: Sequence[Page] = []
        sources: set[str] = set()
        settings, classes = recipe.pretrain, recipe.data.hold_out
        class_filter = ClassFilter(settings.classifier, classes, runtime) if settings.classifier else None
        for root in roots:
            identity = None
            if _is_unlabelled_corpus(root):
                if classes and not class_filter:
                    raise SettingsError(f"--hold-out: {root} has no classes; name a model in pretrain.classifier")
                corpus = Corpus(root)
                whole, held_out = (corpus_split(corpus, split, recipe) for split in ("train", "val"))
                shared = share_of(len(whole), settings.share)
                pages = _chosen(whole, shared)
                identity = corpus.digest + hashlib.sha256(whole.indices[shared].tobytes()).hexdigest()
                self.digests.append(corpus.digest)
                sources.update(corpus.text_sources)
                self.held_out += held_out
            else:
                documents, held_documents = _dataset(root, recipe, self.skipped).for_training()
                pages = _pages(documents, recipe)
                pages = _chosen(pages, share_of(len(pages), settings.share))
                sources.update(page.text_source for document in sample(documents) for page in document.pages)
                self.held_out += _undamaged(_pages(sample(held_documents), recipe), self.skipped)
            pages = _chosen(pages, class_filter.kept(pages, identity)) if class_filter else pages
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
        images = _ShrunkImages(model.builder)
        self._scored = images.of(self.held_out)
        return [_objective(model).examples([images.of(part) for part in self.parts], model.builder)]

    def baseline(self, model: Model) -> dict[str, float]:
        return self.validate(model)

    def validate(self, model: Model) -> dict[str, float]:
        return _objective(model).score(model, self._scored) if self._scored else {}

    def conclude(self, model: Model, scores: dict[str, float]) -> tuple[dict[str, float], Arrays]:
        for sentence in verdict(scores):
            log.info("held out: %s", sentence)
        return scores, {}

    def finish(self, model: Model, folder: Path) -> None:
        if model.ranks.rank == 0:
            pages = self.held_out + _undamaged([part[0] for part in self.parts], self.skipped)
            if page := next((page for page in pages if page.load_image), None):
                _objective(model).draw(model, page, folder)


def _objective(model: Model) -> SelfSupervised:
    assert isinstance(model.objective, SelfSupervised)
    return model.objective


def pages_of_split(root: Path, split: str, recipe: Recipe, skipped: Skipped) -> Sequence[Page]:
    pages: Sequence[Page]
    if _is_unlabelled_corpus(root):
        if split not in ("train", "val"):
            log.warning("%s: all of this corpus is scored; --split val takes the pages that training holds out", root)
        pages = corpus_split(Corpus(root), split, recipe)
    else:
        pages = _pages(_dataset(root, recipe, skipped).split(split), recipe)
        pages = pages if isinstance(pages, LazyPages) else _undamaged(pages, skipped)
    if not len(pages):
        raise InputError(root, f"has no pages with {_needed(recipe)} in its {split} split")
    return pages


def corpus_split(corpus: Corpus, split: str, recipe: Recipe) -> LazyPages:
    """`val` is held out whatever the seed, `train` is the rest, and any other name gives the whole corpus.

    A corpus stores the words as they were loaded, and they are prepared here, so one corpus serves every recipe.
    """
    corpus.check_image_size(recipe.model.image.size)
    count = min(int(len(corpus) * recipe.data.validation), MAX_HELD_OUT)
    held_out = np.random.default_rng(0).choice(len(corpus), count, replace=False)
    rest = np.delete(np.arange(len(corpus), dtype=np.int32), held_out if split == "train" else [])
    return LazyPages(lambda index: prepare_page(corpus[index], recipe.data), held_out if split == "val" else rest)


def _is_unlabelled_corpus(root: Path) -> bool:
    return is_corpus(root) and not is_labelled_corpus(root)


def _dataset(root: Path, recipe: Recipe, skipped: Skipped) -> Dataset:
    if root.exists() and not (recipe.data.format or is_dataset(root)):
        raise InputError(root, "is neither a packed corpus nor a labelled data set; `wukong pack` makes a corpus")
    # Every page is an example, and only a packed set knows its pages without loading them.
    whole = not is_labelled_corpus(root)
    return Dataset(root, recipe.data, skipped=skipped, whole=whole, image_size=recipe.model.image_side)


def _needed(recipe: Recipe) -> str:
    return "words" if recipe.model.traits.reads_text else "an image"


def _pages(documents: Sequence[Document], recipe: Recipe) -> Sequence[Page]:
    """Return the upright pages. Of loaded documents, those that the model cannot read are left out."""
    if not isinstance(documents, Streamed):
        pages = (page for document in documents for page in document.pages)
        return [page.upright() for page in pages if (page.words if recipe.model.traits.reads_text else page.load_image)]
    starts = np.cumsum([0, *(contents.pages or 0 for contents in documents.contents)])

    def read(index: int) -> Page:
        owner = int(np.searchsorted(starts, index, "right")) - 1
        return documents[owner].pages[int(index - starts[owner])].upright()

    return LazyPages(read, np.arange(starts[-1]))


def _undamaged(pages: Sequence[Page], skipped: Skipped) -> list[Page]:
    kept = []
    for page in pages:
        with skipped.on_error():
            if page.load_image:
                page.load_image()
            kept.append(page)
    return kept


def share_of(count: int, share: float) -> np.ndarray:
    """Return sorted indices, the same whatever the seed. A smaller share is part of every larger one."""
    return np.sort(np.random.default_rng(1).permutation(count)[: math.ceil(round(count * share, 6))])
