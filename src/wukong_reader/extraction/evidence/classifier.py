"""A classifier of the whole text for each choice, since its answer need not be printed anywhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence.base import Arrays, Evidence, Opinion, Scores
from wukong_reader.extraction.stored_json import from_json_array, json_array
from wukong_reader.extraction.text_classifier import TextClassifier, fit_classifier, text_features
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.page import FieldValue

MAX_EXAMPLES = 4000  # for one choice
MAX_WORDS_SHOWN = 4
MIN_SUPPORT = 0.3  # A word beside the best is shown if it has this share of its support.
_PARTS = [part.name for part in fields(TextClassifier)]


class _Classified(NamedTuple):
    """The classes are the `options`, and last "none"."""

    options: Sequence[str]
    classifier: TextClassifier


class _Example(NamedTuple):
    slot: int
    features: np.ndarray
    label: str | None


class ClassifierEvidence(Evidence):
    def __init__(self, by_slot: Mapping[int, _Classified]) -> None:
        self._by_slot = by_slot

    @classmethod
    def fit(cls, training: TrainingSet) -> list[Self]:
        slots = [index for index, slot in enumerate(training.slots.all) if slot.kind.is_chosen]
        if not slots:
            return [cls({})] * len(training.folds.models)
        drawn = np.sort(np.argsort(training.groups, kind="stable")[:MAX_EXAMPLES]).tolist()
        examples = training.spread(lambda place: list(_examples(training, drawn[place])), len(drawn), "listing words")

        def fit(model: int) -> dict[int, _Classified]:
            learned = [
                of_document
                for index, of_document in zip(drawn, examples, strict=True)
                if training.folds.learns[index, model]
            ]
            every = [example for of_document in learned for example in of_document]
            return {slot: _fitted([one for one in every if one.slot == slot][:MAX_EXAMPLES]) for slot in slots}

        return list(map(cls, training.spread(fit, len(training.folds.models), "fitting the choices")))

    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> Scores | None:
        return _ClassifierScores(candidates, self._by_slot) if self._by_slot else None

    def to_arrays(self) -> Arrays:
        arrays = {"options": json_array({slot: fitted.options for slot, fitted in self._by_slot.items()})}
        for slot, fitted in self._by_slot.items():
            arrays |= {f"{slot}.{part}": getattr(fitted.classifier, part) for part in _PARTS}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        by_slot = {}
        for slot, options in from_json_array(arrays["options"]).items():
            by_slot[int(slot)] = _Classified(options, TextClassifier(*(arrays[f"{slot}.{part}"] for part in _PARTS)))
        return cls(by_slot)


def _examples(training: TrainingSet, index: int) -> Iterator[_Example]:
    document = training.documents[index]
    slots = training.slots
    features = text_features([word.text for page in document.pages for word in page.words])
    for slot in slots.fields:
        label = document.fields.get(slots.all[slot].name)
        if slots.all[slot].kind.is_chosen and label:
            yield from (_Example(slot, features, part.value) for part in label.parts or [label])
    for table in slots.tables:
        chosen = [slot for slot in table.cells if slots.all[slot].kind.is_chosen]
        labels = training.labels[index].tables.get(table.name)
        if not (chosen and labels):
            continue
        candidates = training.candidates(index)
        for row, spans in zip(labels.rows, labels.spans, strict=True):
            words = candidates.row_words(candidates.last_word[spans[table.anchor]])
            features = text_features([candidates.spans.words[word] for word in words])
            yield from (_Example(slot, features, row.get(slots.all[slot].name, FieldValue()).value) for slot in chosen)


def _fitted(examples: Sequence[_Example]) -> _Classified:
    options = sorted({example.label for example in examples if example.label})
    classes = np.array([options.index(example.label) if example.label else len(options) for example in examples], int)
    return _Classified(options, fit_classifier([example.features for example in examples], classes, len(options) + 1))


class _ClassifierScores(Scores):
    def __init__(self, candidates: Candidates, by_slot: Mapping[int, _Classified]) -> None:
        super().__init__(candidates, ())
        self._by_slot = by_slot

    @cached_property
    def _features(self) -> np.ndarray:
        return text_features(self.candidates.spans.words)

    def opinion(self, slot: int, words: Sequence[int] | None) -> Opinion:
        options, classifier = self._by_slot[slot]
        spans = self.candidates.spans
        shown = range(len(spans.words)) if words is None else words
        texts = [spans.words[word] for word in shown]
        probabilities = classifier.probabilities(self._features if words is None else text_features(texts))

        def words_for(option: str) -> list[int]:
            if option not in options or not texts:
                return []
            return self._best_run(shown, classifier.support(texts, options.index(option)))

        return Opinion(dict(zip([*options, None], probabilities.tolist(), strict=True)), words_for)

    def _best_run(self, words: Sequence[int], support: np.ndarray) -> list[int]:
        """Return the word with the most support, and those next to it in its row that have much."""
        best = int(support.argmax())
        if support[best] <= 0:
            return []
        row = set(self.candidates.row_words(words[best]))
        run = [best]
        for step in (1, -1):
            place = best + step
            while len(run) < MAX_WORDS_SHOWN and 0 <= place < len(words) and words[place] in row:
                if support[place] < MIN_SUPPORT * support[best]:
                    break
                run.append(place)
                place += step
        return [words[place] for place in sorted(run)]
