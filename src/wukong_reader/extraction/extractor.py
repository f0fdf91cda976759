"""A fitted fields model, which reads a document that has its words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wukong_reader.extraction.agreement import agreeing
from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.checks import checked
from wukong_reader.extraction.confidence import make_result
from wukong_reader.extraction.evidence import Evidence
from wukong_reader.extraction.evidence.linear import LINEAR
from wukong_reader.extraction.ranker import (
    Chosen,
    ChosenTable,
    Ranker,
    choose_anchors,
    choose_cells,
    choose_fields,
    given_tables,
)
from wukong_reader.extraction.scored import Lookups, Scored
from wukong_reader.extraction.several_documents import several_documents
from wukong_reader.extraction.shortlists.fields import field_lists
from wukong_reader.extraction.shortlists.rows import RowLists
from wukong_reader.extraction.slots import Slots
from wukong_reader.page import Document
from wukong_reader.results import Result
from wukong_reader.schema.habits import Habits
from wukong_reader.schema.rules import rules_of
from wukong_reader.settings import Schema


@dataclass(frozen=True)
class Extractor:
    """The ranker has learned from the `sources`, and from those that are `supplied` anew with each document."""

    schema: Schema
    slots: Slots
    sources: Mapping[str, Evidence]
    supplied: tuple[str, ...]
    ranker: Ranker
    scaling: np.ndarray
    habits: Habits

    def read(
        self, document: Document, supplied: Mapping[str, Evidence] | None = None, lookups: Lookups | None = None
    ) -> Result:
        """Return the values with their confidences. None is accepted yet."""
        return self.result(self.scored(document, supplied, lookups))

    def scored(
        self, document: Document, supplied: Mapping[str, Evidence] | None = None, lookups: Lookups | None = None
    ) -> Scored:
        sources = {**self.sources, **{name: (supplied or {})[name] for name in self.supplied}}
        return Scored(Candidates(document, self.slots, self.habits), sources, lookups)

    def result(self, scored: Scored, with_tables: bool = True) -> Result:
        tables = given_tables(scored)
        for table in self.slots.tables:
            if not with_tables:
                tables[table.name] = ChosenTable([], 0.0)
            elif table.name not in tables:
                lists = RowLists(scored, table)
                anchors = choose_anchors(table.anchor, lists.anchors, self.ranker.anchors)
                tables[table.name] = choose_cells(self.slots, anchors, lists.cells(anchors.members), self.ranker.cells)
        agree = partial(agreeing, rules_of(self.schema), self.slots, tables)
        fields = choose_fields(self.slots, field_lists(scored), self.ranker.fields, agree)
        result = make_result(scored.candidates.document, self.slots, Chosen(fields, tables), self.scaling)
        result = replace(result, reasons=[*several_documents(scored.scores[LINEAR]), *result.reasons])
        return checked(result, self.schema)
