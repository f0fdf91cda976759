"""Fitting an extractor, and giving every training document a result from models that did not learn from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from wukong_reader.extraction.agreement import agreeing
from wukong_reader.extraction.base_model import fit_pretrained
from wukong_reader.extraction.boosting import Booster, fit_booster
from wukong_reader.extraction.checks import checked
from wukong_reader.extraction.confidence import Outcome, fit_scaling, make_result, no_scaling, outcomes_of
from wukong_reader.extraction.evidence import SOURCES, Evidence
from wukong_reader.extraction.evidence.pretrained import PRETRAINED
from wukong_reader.extraction.extractor import Extractor
from wukong_reader.extraction.folds import FINAL, Trial
from wukong_reader.extraction.ranker import (
    Anchors,
    Chosen,
    ChosenTable,
    Ranker,
    choose_anchors,
    choose_cells,
    choose_fields,
    given_tables,
)
from wukong_reader.extraction.scored import Lookups, Scored
from wukong_reader.extraction.shortlists.fields import field_lists
from wukong_reader.extraction.shortlists.labels import Labelled, labelled_anchors, labelled_cells, labelled_fields
from wukong_reader.extraction.shortlists.rows import RowLists
from wukong_reader.extraction.shortlists.shortlist import Shortlist
from wukong_reader.extraction.slots import TableSlots
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.metrics.fields import judge
from wukong_reader.results import Result
from wukong_reader.schema.rules import rules_of

MAX_LISTS = 20_000  # Trees of this size gain nothing from more, so they get a random sample.
Part = TypeVar("Part")
Supply = Callable[[int], Mapping[str, Evidence]]  # It gives further sources for a training document's index.


class Fitted(NamedTuple):
    """The extractor that has learned from all documents, and each document's result from the other folds.

    `as_new` has, by their index, the results of some documents of each sender from models that did not know it.
    """

    extractor: Extractor
    results: list[Result]
    as_new: dict[int, Result]


class _Cells(NamedTuple):
    """The lists of each row of a table, if these members of the anchor's set mark its rows."""

    anchors: list[int]
    lists: list[list[Shortlist]]
    labelled: list[Labelled]


@dataclass
class _Lists:
    """A document's short lists, and those of them that have labels. Tables go by their names."""

    fields: list[Shortlist]
    labelled_fields: list[Labelled]
    anchors: dict[str, list[Shortlist]]
    labelled_anchors: list[Labelled]
    cells: dict[str, _Cells]
    given_tables: dict[str, ChosenTable]


class CrossFit:
    """Making one fits the sources of evidence. `finish` fits the ranker on their scores, and may be called again.

    `base` is the pre-trained model to start from.
    `frozen` sources have learned from other documents, and take the place of those that would be fitted.
    """

    def __init__(
        self,
        training: TrainingSet,
        lookups: Lookups | None = None,
        base: Extractor | None = None,
        frozen: Mapping[str, Evidence] | None = None,
    ) -> None:
        self._lookups = lookups or {}
        self.training = training
        self._slots = training.slots
        if frozen:
            fitted = {name: [source] * len(training.folds.models) for name, source in frozen.items()}
        else:
            fitted = {name: list(source.fit(training)) for name, source in SOURCES.items()}
        if base and (pretrained := fit_pretrained(training, base)):
            fitted[PRETRAINED] = list(pretrained)
        self._trials = training.folds.trials
        self._models = training.folds.models
        self._sources = [{name: by_model[model] for name, by_model in fitted.items()} for model in self._models]

    def scored(self, trial: Trial, supply: Supply | None = None) -> Scored:
        """Score a training document with sources that have not learned from it."""
        sources = {**self._sources[trial.model], **(supply(trial.document) if supply else {})}
        return Scored(self.training.tried(trial), sources, self._lookups)

    def finish(self, supply: Supply | None = None) -> Fitted:
        """What `supply` gives for a document must not have learned from it either."""
        training = self.training
        trials = self._trials
        lists = training.spread(lambda index: self._lists(trials[index], supply), len(trials), "making short lists")
        for_fields = self._fit_trees([of_trial.labelled_fields for of_trial in lists])
        for_anchors = self._fit_trees([of_trial.labelled_anchors for of_trial in lists])
        anchors = [self._anchors(lists[index], for_anchors[trial.model]) for index, trial in enumerate(trials)]
        self._follow_anchors(lists, anchors, supply)
        for_cells = self._fit_trees([_labelled_cells(of_trial) for of_trial in lists])
        rankers = list(map(Ranker, for_fields, for_anchors, for_cells))
        chosen = [
            self._choose(lists[index], anchors[index], rankers[trial.model]) for index, trial in enumerate(trials)
        ]
        outcomes = training.spread(lambda index: self._outcomes(index, chosen[index]), len(training), "calibrating")
        scalings = [fit_scaling(self._learned_by(model, outcomes), self._slots) for model in self._models]
        results = []
        for trial, of_trial in zip(trials, chosen, strict=True):
            result = make_result(training.documents[trial.document], self._slots, of_trial, scalings[trial.model])
            results.append(checked(result, training.schema))
        supplied = tuple(supply(0)) if supply else ()
        extractor = Extractor(
            training.schema,
            self._slots,
            self._sources[FINAL],
            supplied,
            rankers[FINAL],
            scalings[FINAL],
            training.habits[FINAL],
        )
        as_new = {trials[index].document: results[index] for index in training.folds.as_new}
        return Fitted(extractor, results[: len(training)], as_new)

    def _lists(self, trial: Trial, supply: Supply | None) -> _Lists:
        index = trial.document
        scored = self.scored(trial, supply)
        labels = self.training.labels[index]
        fields = field_lists(scored)
        labelled = labelled_fields(scored.candidates, self.training.documents[index], labels, fields)
        lists = _Lists(fields, labelled, {}, [], {}, given_tables(scored))
        for table in self._slots.tables:
            rows = RowLists(scored, table)
            lists.anchors[table.name] = rows.anchors
            of_table = labels.tables.get(table.name)
            lists.labelled_anchors += labelled_anchors(scored.candidates, table, of_table, rows.anchors)
            # The trees mostly choose these same anchors, and then the document need not be scored again.
            likely = scored.likely_rows[table.anchor]
            guessed = likely.members[likely.logits > 0].tolist()
            lists.cells[table.name] = self._cells(index, scored, table, rows, guessed)
        return lists

    def _cells(self, index: int, scored: Scored, table: TableSlots, rows: RowLists, anchors: list[int]) -> _Cells:
        lists = rows.cells(anchors)
        labels = self.training.labels[index].tables.get(table.name)
        return _Cells(anchors, lists, labelled_cells(scored.candidates, table, labels, anchors, lists))

    def _anchors(self, lists: _Lists, booster: Booster) -> dict[str, Anchors]:
        return {
            table.name: choose_anchors(table.anchor, lists.anchors[table.name], booster) for table in self._slots.tables
        }

    def _follow_anchors(
        self, lists: Sequence[_Lists], anchors: Sequence[Mapping[str, Anchors]], supply: Supply | None
    ) -> None:
        """Make the cells' lists again where the trees have chosen other anchors than were guessed."""
        stale = [
            (index, table)
            for index, of_document in enumerate(lists)
            for table in self._slots.tables
            if of_document.cells[table.name].anchors != anchors[index][table.name].members
        ]

        def again(place: int) -> _Cells:
            index, table = stale[place]
            trial = self._trials[index]
            scored = self.scored(trial, supply)
            members = anchors[index][table.name].members
            return self._cells(trial.document, scored, table, RowLists(scored, table), members)

        for (index, table), cells in zip(stale, self.training.spread(again, len(stale), "listing cells"), strict=True):
            lists[index].cells[table.name] = cells

    def _fit_trees(self, labelled: Sequence[Sequence[Labelled]]) -> list[Booster]:
        def fit(model: int) -> Booster:
            lists = [pair for of_document in self._learned_by(model, labelled) for pair in of_document]
            if len(lists) > MAX_LISTS:
                drawn = np.random.default_rng(self.training.seed).permutation(len(lists))[:MAX_LISTS]
                lists = [lists[index] for index in drawn.tolist()]
            features = [pair.shortlist.features for pair in lists]
            return fit_booster(features, [pair.is_right for pair in lists], self.training.seed)

        if not any(labelled):
            return [fit(FINAL)] * len(self._models)
        return self.training.spread(fit, len(self._models), "fitting trees")

    def _choose(self, lists: _Lists, anchors: Mapping[str, Anchors], ranker: Ranker) -> Chosen:
        tables = {
            name: choose_cells(self._slots, anchors[name], cells.lists, ranker.cells)
            for name, cells in lists.cells.items()
        }
        tables |= lists.given_tables
        agree = partial(agreeing, rules_of(self.training.schema), self._slots, tables)
        return Chosen(choose_fields(self._slots, lists.fields, ranker.fields, agree), tables)

    def _outcomes(self, index: int, chosen: Chosen) -> list[Outcome]:
        document = self.training.documents[index]
        if document.selected:  # Its labels may be a model's own mistakes.
            return []
        result = make_result(document, self._slots, chosen, no_scaling(self._slots))
        return outcomes_of(judge(document, result, self.training.schema), self._slots)

    def _learned_by(self, model: int, by_trial: Sequence[Part]) -> list[Part]:
        """Only the trials of the random folds teach, and they come first, in the order of the documents."""
        return [by_trial[index] for index in np.flatnonzero(self.training.folds.learns[:, model]).tolist()]


def _labelled_cells(lists: _Lists) -> list[Labelled]:
    return [pair for cells in lists.cells.values() for pair in cells.labelled]
