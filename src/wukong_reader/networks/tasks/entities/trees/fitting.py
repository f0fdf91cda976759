"""Fitting the trees. Each stage learns from what the stages before it say of pages that they have not seen."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

import numpy as np

from wukong_reader.extraction.boosting import FeatureTable
from wukong_reader.networks.tasks.entities.pairs import entity_pairs
from wukong_reader.networks.tasks.entities.trees.breaks import break_features
from wukong_reader.networks.tasks.entities.trees.forest import Forest, fit_forest
from wukong_reader.networks.tasks.entities.trees.linking import link_tables
from wukong_reader.networks.tasks.entities.trees.model import CONTINUED, LINKED, UNRELATED, FormTrees
from wukong_reader.networks.tasks.entities.trees.segments import Segments
from wukong_reader.networks.tasks.entities.trees.sheet import Sheet
from wukong_reader.networks.tasks.entities.trees.text_model import TextModel, break_bags, fit_text_model, segment_bags
from wukong_reader.page import Document, Entity

FOLDS = 4
MAX_WORDS = 200_000  # The trees learn from random pages with this many words, which bounds their time and memory.
MAX_PAGES = 400  # Each page's ruled lines take some megabytes.
NO_ENTITY = -1
# These were chosen on held-out training forms. The second round has the network's opinion among its inputs.
NETWORK_SHARES = (0.6, 0.5, 0.0)

Fitted = TypeVar("Fitted")
Inputs = TypeVar("Inputs")


class _Form:
    """A labelled page, cut into segments: runs of one entity's words, or of one line's other words."""

    def __init__(self, document: Document, labels: Sequence[str]) -> None:
        page = document.pages[0]
        self.document = document
        self.sheet = Sheet(page)
        self.links = {(link.source, link.target) for link in document.links}
        owners = {word: entity for entity in document.entities for word in entity.words}
        members = []
        for _, run in groupby(range(len(page.words)), lambda word: owners.get(word) or page.words[word].line):
            words = list(run)
            owner = owners.get(words[0])
            members.append(
                Entity.from_words(owner.id if owner else NO_ENTITY, owner.label if owner else "", page, words)
            )
        self.segments = Segments(self.sheet, members)
        self.classes = np.array([labels.index(member.label) + 1 if member.label else 0 for member in members])
        self.breaks = np.zeros(len(page.words), int)
        self.breaks[[member.words[0] for member in members]] = 1

    def relations(self) -> np.ndarray:
        pairs = self.segments.near_pairs
        ids = np.array([member.id if member.label else None for member in self.segments.members])
        relations = np.full(len(pairs.sources), UNRELATED)
        for index, (source, target) in enumerate(zip(ids[pairs.sources], ids[pairs.targets], strict=True)):
            if (source, target) in self.links:
                relations[index] = LINKED
            elif source is not None and source == target:
                relations[index] = CONTINUED
        return relations


def fit_trees(
    documents: Sequence[Document], labels: Sequence[str], kinds: Collection[tuple[str, str]], seed: int
) -> FormTrees | None:
    """Fit on labelled documents. Returns None if fewer than FOLDS files have words."""
    forms = [_Form(page, labels) for page in _drawn_pages(documents, seed)]
    # A file may be there twice, with its given words and with the OCR's.
    files = np.unique([form.document.file for form in forms], return_inverse=True)[1]
    if len(set(files)) < FOLDS:
        return None
    folds = files % FOLDS
    classes = len(labels) + 1

    bags = [break_bags([word.text for word in form.sheet.page.words], form.sheet.opens_line) for form in forms]
    targets = [form.breaks for form in forms]
    break_text, by_text = _cross_fit(partial(fit_text_model, classes=2), TextModel.probabilities, bags, targets, folds)
    tables = [break_features(form.sheet, own[:, 1]) for form, own in zip(forms, by_text, strict=True)]
    breaks = fit_forest(tables, targets, 2, seed)

    bags = [segment_bags([member.text for member in form.segments.members]) for form in forms]
    targets = [form.classes for form in forms]
    fit_text = partial(fit_text_model, classes=classes)
    label_text, beliefs = _cross_fit(fit_text, TextModel.probabilities, bags, targets, folds)

    segments = [form.segments for form in forms]
    tables = [own.relation_features(belief) for own, belief in zip(segments, beliefs, strict=True)]
    fit_relations = partial(fit_forest, classes=3, seed=seed)
    related = [form.relations() for form in forms]
    relations, chances = _cross_fit(fit_relations, Forest.log_probabilities, tables, related, folds)

    labelling = _fit_labels(forms, beliefs, [np.exp(chance) for chance in chances], folds, seed)
    links = _fit_links(forms, labels, kinds, seed)
    return FormTrees(break_text, breaks, label_text, relations, labelling, links, NETWORK_SHARES)


def _drawn_pages(documents: Sequence[Document], seed: int) -> list[Document]:
    """Return random pages that have words, each upright and as a document of its own."""
    pages = [(document, page) for document in documents for page in document.pages if page.words]
    order = np.random.default_rng(seed).permutation(len(pages))[:MAX_PAGES]
    sizes = np.array([len(pages[index][1].words) for index in order], int)
    drawn = [pages[index] for index in np.sort(order[np.cumsum(sizes) - sizes < MAX_WORDS])]
    return [document.only(page).upright() for document, page in drawn]


def _cross_fit(
    fit: Callable[[Sequence[Inputs], Sequence[np.ndarray]], Fitted],
    predict: Callable[[Fitted, Inputs], np.ndarray],
    inputs: Sequence[Inputs],
    targets: Sequence[np.ndarray],
    folds: np.ndarray,
) -> tuple[Fitted, list[np.ndarray]]:
    """Return the model of all pages, and for each page the output of a model that did not see its fold."""
    models = []
    for fold in range(FOLDS):
        others = np.flatnonzero(folds != fold)
        models.append(fit([inputs[index] for index in others], [targets[index] for index in others]))
    return fit(inputs, targets), [predict(models[fold], own) for fold, own in zip(folds, inputs, strict=True)]


def _fit_labels(
    forms: Sequence[_Form], by_text: Sequence[np.ndarray], relations: Sequence[np.ndarray], folds: np.ndarray, seed: int
) -> tuple[Forest, Forest]:
    """Return the forests of the two rounds. The second knows what the first makes of each segment's neighbours."""

    def tables(beliefs: Sequence[np.ndarray]) -> list[FeatureTable]:
        described = zip(forms, by_text, beliefs, relations, strict=True)
        return [form.segments.label_features(*known) for form, *known in described]

    fit = partial(fit_forest, classes=by_text[0].shape[1], seed=seed)
    targets = [form.classes for form in forms]
    first, scores = _cross_fit(fit, Forest.log_probabilities, tables(by_text), targets, folds)
    return first, fit(tables([np.exp(own) for own in scores]), targets)


def _fit_links(
    forms: Sequence[_Form], labels: Sequence[str], kinds: Collection[tuple[str, str]], seed: int
) -> dict[tuple[int, int], Forest]:
    tables = defaultdict(list)
    targets = defaultdict(list)
    for form in forms:
        entities = sorted(form.document.entities, key=lambda entity: min(entity.words))
        ids = np.array([entity.id for entity in entities])
        pairs = entity_pairs(form.sheet.page, entities, kinds)
        for kind, indices, table in link_tables(form.sheet, entities, pairs, labels):
            ends = zip(ids[pairs.sources[indices]].tolist(), ids[pairs.targets[indices]].tolist(), strict=True)
            tables[kind].append(table)
            targets[kind].append(np.array([pair in form.links for pair in ends], int))
    return {kind: fit_forest(tables[kind], targets[kind], 2, seed) for kind in sorted(tables)}
