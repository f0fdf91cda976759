"""Packed corpora, and the pages of labelled sets, as pre-training's material."""

import hashlib
import logging
import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from pathlib import Path

import numpy as np

from wukong_reader.batching.builder import Arrays
from wukong_reader.corpus.reading import Corpus, is_corpus
from wukong_reader.datasets.catalogue import Dataset, is_dataset
from wukong_reader.engine.model import Model
from wukong_reader.engine.runtime import Runtime
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, Page
from wukong_reader.settings import Recipe
from wukong_reader.tasks.pretrain import scoring as probe
from wukong_reader.tasks.pretrain.masking import Masker
from wukong_reader.workflows.train.class_filter import Sifter

log = logging.getLogger(__name__)

MAX_HELD_OUT = 128  # pages of a corpus: each rank scores them all, at every validation
TOKENIZER_PAGES = 2000


class Chosen(Sequence[Page]):
    """Some pages of a corpus, read when they are asked for."""

    def __init__(self, corpus: Corpus, indices: np.ndarray) -> None:
        self.corpus, self.indices = corpus, indices

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Page:  # type: ignore[override]
        return self.corpus[int(self.indices[index])]


Pages = Chosen | list[Page]


class MaskedPageExamples:
    """A page gives one row an epoch. Rows all have one length, so no page is read before its step."""

    def __init__(self, parts: Sequence[Pages], masker: Masker) -> None:
        self.parts, self.masker = parts, masker
        self.firsts = [0, *accumulate(map(len, parts))]
        self.lengths = np.full(self.firsts[-1], masker.length, np.int16)

    def row(self, index: int, length: int, random: np.random.Generator) -> Arrays:
        part = bisect_right(self.firsts, index) - 1
        return self.masker.masked(self.parts[part][index - self.firsts[part]], random)


class UnlabelledMaterial:
    def __init__(self, roots: Sequence[Path], recipe: Recipe, runtime: Runtime) -> None:
        self.labels: list[str] = []
        self.digests: list[str] = []
        self.parts: list[Pages] = []
        self.held_out: list[Page] = []
        sources: set[str] = set()
        settings, classes = recipe.pretrain, recipe.data.hold_out
        sifter = Sifter(settings.classifier, classes, runtime) if settings.classifier else None
        for root in roots:
            pages: Pages
            if is_corpus(root):
                if classes and not sifter:
                    raise SettingsError(f"--hold-out: {root} has no classes; name a model in pretrain.classifier")
                pages, held_out = (corpus_split(root, split, recipe) for split in ("train", "val"))
                pages = Chosen(pages.corpus, pages.indices[share_of(len(pages), settings.share)])
                if sifter:
                    identity = pages.corpus.digest + hashlib.sha256(pages.indices.tobytes()).hexdigest()
                    pages = Chosen(pages.corpus, pages.indices[sifter.kept(pages, identity)])
                self.digests.append(pages.corpus.digest)
                sources.update(pages.corpus.text_sources)
                self.held_out += held_out
            else:
                documents, held_documents = _dataset(root, recipe).for_training()
                pages = _usable(documents, recipe)
                pages = [pages[index] for index in share_of(len(pages), settings.share)]
                pages = list(compress(pages, sifter.kept(pages, None))) if sifter else pages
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

    def examples(self, model: Model) -> MaskedPageExamples:
        return MaskedPageExamples(self.parts, Masker(model.builder, model.recipe.pretrain))

    def baseline(self, model: Model) -> dict[str, float]:
        return self.validate(model)

    def validate(self, model: Model) -> dict[str, float]:
        return probe.score(model, self.held_out) if self.held_out else {}

    def finish(self, model: Model, folder: Path) -> None:
        pages = self.held_out + [part[0] for part in self.parts]
        if page := next((page for page in pages if page.load_image), None):
            probe.draw(model, page, folder)


def pages_of_split(root: Path, split: str, recipe: Recipe) -> Pages:
    if is_corpus(root) and split not in ("train", "val"):
        log.warning("%s: all of this corpus is scored; --split val takes the pages that training holds out", root)
    pages = (
        corpus_split(root, split, recipe) if is_corpus(root) else _usable(_dataset(root, recipe).split(split), recipe)
    )
    if not len(pages):
        raise InputError(root, f"has no pages with {_needed(recipe)} in its {split} split")
    return pages


def corpus_split(root: Path, split: str, recipe: Recipe) -> Chosen:
    """`val` is held out whatever the seed, `train` is the rest, and any other name gives the whole corpus."""
    corpus, size = Corpus(root), recipe.model.image.size
    if corpus.image_size < size:
        raise InputError(root, f"was packed at {corpus.image_size} pixels; pack it with --image-size {size}")
    count = min(int(len(corpus) * recipe.data.validation), MAX_HELD_OUT)
    held_out = np.random.default_rng(0).choice(len(corpus), count, replace=False)
    if split == "val":
        return Chosen(corpus, held_out)
    return Chosen(corpus, np.delete(np.arange(len(corpus), dtype=np.int32), held_out if split == "train" else []))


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
    """Indices in order, the same whatever the seed. A smaller share is part of every larger one."""
    return np.sort(np.random.default_rng(1).permutation(count)[: math.ceil(round(count * share, 6))])
