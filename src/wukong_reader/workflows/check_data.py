"""`check-data`: what a data set's labels hold, and which of its values are not found in their documents."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.label_checks import label_counts, label_warnings
from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.metrics.coverage import coverage, coverage_warnings, placed_labels, values_not_found
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.page import Document, FieldValue, LabelKind
from wukong_reader.report import Report
from wukong_reader.report.destination import check_report
from wukong_reader.schema.name_list import NameList
from wukong_reader.schema.schema import infer_schema, read_schema, schema_yaml, typed_labels
from wukong_reader.settings import Schema
from wukong_reader.system.progress import tracked
from wukong_reader.system.workers.plan import own_cores

log = logging.getLogger(__name__)

MAX_DRAWN = 100  # documents in the report
Splits = Mapping[str, Sequence[Document]]


def check_data(
    data: str | Path,
    *,
    schema: str | Path | None = None,
    report: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Return the object that `wukong check-data --json` prints."""
    recipe = resolve_recipe(None, overrides=settings)
    given = read_schema(schema) if schema else Schema(fields=recipe.fields.fields, tables=recipe.fields.tables)
    given = given.model_copy(update={"locale": recipe.fields.locale or given.locale})
    lookups = load_lookups(given)
    dataset = Dataset(data, recipe.data, whole=True, tables=given.table_names, workers=own_cores())
    if report:
        check_report(report)
    splits = _read_splits(dataset)
    documents = [document for split in splits.values() for document in split]
    training = splits.get("train") or documents
    checked: dict[str, Any] = {
        "documents": len(documents),
        "checked": sum(not document.selected for document in documents),
        "format": dataset.format,
        "splits": {name: len(split) for name, split in splits.items()},
        "schema": None,
        "fields": {},
        "not_found": [],
        "labels": _label_tables(splits),
    }
    kinds = (LabelKind.ENTITIES, LabelKind.CLASSES, LabelKind.REGIONS)
    warnings = [warning for kind in kinds for warning in label_warnings(label_counts(training, kind))]
    warnings += [f"{error}; training skips it" for error in dataset.skipped.errors.values()]
    placed: list[Document] = []
    if schema or any(document.has_values for document in documents):
        # This should be the schema that training will infer, from all but the test split.
        seen = [*training, *splits.get("val", ())] if splits.get("train") else documents
        labelled = seen if any(document.has_values for document in seen) else documents
        inferred = infer_schema(labelled, given, str(data))
        typed = [document for split in splits.values() for document in typed_labels(split, inferred)]
        labels = [placed_labels(document, inferred) for document in tracked(typed, "finding the values")]
        checked |= {"schema": schema_yaml(inferred), "fields": coverage(labels, inferred)}
        checked["not_found"] = values_not_found(labels)
        warnings += label_warnings(label_counts(typed_labels(training, inferred), LabelKind.VALUES))
        warnings += coverage_warnings(labels, inferred)
        warnings += _unlisted(typed, lookups)
        placed = [one.shown for one in labels if any(label.is_missing for label in one.labels)]
    elif not checked["labels"]:
        warnings.append("no document has a label")
    if report:
        _draw(placed, Path(report))
    warnings += _wordless(documents, checked) + _warned_pages(documents)
    return checked | {"warnings": list(dict.fromkeys(warnings))}


def _read_splits(dataset: Dataset) -> Splits:
    # Training allows the split `val` to be empty.
    both = {"train", "val"} <= set(dataset.splits)
    read = dict(zip(("train", "val"), dataset.for_training(), strict=True)) if both else {}
    names = sorted(dataset.splits or ["train"], key=lambda name: (name != "train", name != "val"))
    return {name: read[name] if name in read else dataset.split(name) for name in names}


def _label_tables(splits: Splits) -> dict[str, dict[str, dict[str, int]]]:
    """Return the count of each label in each split, for each kind of label that the data set has."""
    counted = {name: _counts(documents) for name, documents in splits.items()}
    tables = {}
    for kind in next(iter(counted.values())):
        if labels := sorted({label for counts in counted.values() for label in counts[kind]}):
            tables[kind] = {label: {name: counts[kind][label] for name, counts in counted.items()} for label in labels}
    return tables


def _counts(documents: Sequence[Document]) -> dict[str, Counter[str]]:
    return {
        "entities": label_counts(documents, LabelKind.ENTITIES),
        "links": Counter(kind for document in documents for kind in _link_kinds(document)),
        "classes": label_counts(documents, LabelKind.CLASSES),
        "regions": label_counts(documents, LabelKind.REGIONS),
        "answers": Counter(
            "placed" if answer.box else "not found" if answer.text else "no answer given"
            for document in documents
            for answer in document.answers
        ),
    }


def _link_kinds(document: Document) -> Iterable[str]:
    labels = {entity.id: entity.label for entity in document.entities}
    return (f"{labels[link.source]} -> {labels[link.target]}" for link in document.links)


def _unlisted(documents: Sequence[Document], lookups: Mapping[str, NameList]) -> list[str]:
    warnings = []
    for name, names in lookups.items():
        labels = (document.fields.get(name, FieldValue()) for document in documents)
        keyed = {part.value for label in labels for part in label.parts or [label] if part.value}
        if absent := sorted(keyed.difference(names.names)):
            warnings.append(
                f"{name}: {len(absent)} of its {len(keyed)} names are not spelled so in its lookup file, such as "
                f"{absent[0]!r}. The model gives the file's spelling, which counts as wrong for those documents"
            )
    return warnings


def _wordless(documents: Sequence[Document], checked: Mapping[str, Any]) -> list[str]:
    """Classes and regions can be learned from images alone."""
    empty = [document for document in documents if not any(page.words for page in document.pages)]
    if not empty or not (checked["fields"] or checked["labels"].keys() & {"entities", "answers"}):
        return []
    return [f"{len(empty)} document(s) have no words, such as {empty[0].file}; `wukong pages FILE` says why"]


def _warned_pages(documents: Sequence[Document]) -> list[str]:
    """Return a line for each code of page warning, with its count and an example."""
    pages: defaultdict[str, list[str]] = defaultdict(list)
    for document in documents:
        for page in document.pages:
            for code, message in {warning.code: warning.message for warning in page.warnings}.items():
                pages[code].append(f"{document.file}, page {page.number}: {message}")
    return [f"{len(found)} page(s) have the warning {code}, such as {found[0]}" for code, found in pages.items()]


def _draw(documents: Sequence[Document], folder: Path) -> None:
    title = f"Documents with values that were not found: {len(documents)}"
    if len(documents) > MAX_DRAWN:
        title += f", of which the first {MAX_DRAWN} are shown"
    with Report(folder, title) as report:
        for document in tracked(documents[:MAX_DRAWN], "drawing"):
            report.add(document)
    log.info("report: %s", report.path)
