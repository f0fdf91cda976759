"""Filling a schema with a question model, which is asked for each field in turn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from wukong_reader.datasets.label_checks import label_counts
from wukong_reader.extraction.checks import obeying_rules
from wukong_reader.extraction.confidence import UNTESTED
from wukong_reader.extraction.doubts import ambiguous_value
from wukong_reader.metrics.fields import field_scores
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.value_mistakes import value_mistakes
from wukong_reader.networks.tasks.base import PageOutputs, Pairs
from wukong_reader.networks.tasks.qa.answer_types import question_for
from wukong_reader.networks.tasks.qa.ranking import Candidate
from wukong_reader.networks.tasks.qa.span_task import SpanTask
from wukong_reader.page import Document, FieldValue, LabelKind
from wukong_reader.results import MAX_CANDIDATES, Reason, Result
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import Recipe

NO_ITEMS = "line items need a trained model, so they are empty; `wukong train fields` learns them"


class AskedFields(SpanTask):
    name: ClassVar[str] = "asked-fields"
    headline: ClassVar[tuple[str, ...]] = ("field_f1",)
    learns_from: ClassVar[LabelKind] = LabelKind.VALUES
    unread_items = NO_ITEMS
    reads_on_demand = skims = True

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return list(label_counts(documents, LabelKind.VALUES))

    @staticmethod
    def with_labels(documents: list[Document], recipe: Recipe) -> list[Document]:
        return typed_labels(documents, recipe.fields)

    def questions(self, document: Document) -> list[str]:
        return [question_for(field) for field in self.recipe.fields.fields]

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        schema = self.recipe.fields
        kinds = {field.name: kind_of(field) for field in schema.fields}
        ranked, reasons = self.ranked(document, outputs, list(kinds.values()))
        by_name = {field.name: found for field, found in zip(schema.fields, ranked, strict=True)}
        chosen = _without_overlaps(by_name, typed={name for name, kind in kinds.items() if not kind.is_free_text})
        fields = {}
        others = {}
        for name, best in chosen.items():
            fields[name] = best.found
            offered = [other.found for other in by_name[name] if other.found.value and other is not best]
            if best.rival or best.is_repaired:
                fields[name] = replace(best.found, confidence=min(best.found.confidence or 0, UNTESTED))
            if best.rival:
                offered.insert(0, replace(best.rival, confidence=fields[name].confidence))
                reasons.append(ambiguous_value(name, name, best.found, best.rival))
            others[name] = offered[:MAX_CANDIDATES]
        for field in schema.fields:
            if field.several:  # One question finds one value, and others may be missing.
                found = fields[field.name]
                whole = FieldValue.of_parts([replace(found, confidence=None)] if found.value else [])
                fields[field.name] = replace(whole, confidence=min(found.confidence or 0, UNTESTED))
        reasons += [Reason("items_need_training", 1, NO_ITEMS, name) for name in schema.table_names]
        result = Result(
            file=document.file,
            pages=document.pages,
            fields=fields,
            candidates=others,
            reasons=reasons,
            tables={name: [] for name in schema.table_names},
            more_rows={name: FieldValue(confidence=0.0) for name in schema.table_names},
        )
        return obeying_rules(result, schema)

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        return field_scores(pairs, self.recipe.fields)

    def mistakes(self, gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        return value_mistakes(gold, predicted, self.recipe.fields)


def _without_overlaps(ranked: Mapping[str, Sequence[Candidate]], typed: set[str]) -> dict[str, Candidate]:
    """Choose each field's value, so that no text is in two fields. Typed fields choose first, and then the surest."""
    taken: set[tuple[int, int]] = set()
    chosen = {}
    for name in sorted(ranked, key=lambda name: (name not in typed, -(ranked[name][0].found.confidence or 0))):
        chosen[name] = next(candidate for candidate in ranked[name] if taken.isdisjoint(candidate.characters))
        taken |= chosen[name].characters
    return {name: chosen[name] for name in ranked}
