"""What a document's labels show of how it writes values."""

from collections import defaultdict

import numpy as np

from wukong_reader.page import Document
from wukong_reader.schema.conventions import COMMON_LOCALES, PrintedValues
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.habits import EVERYONE, Observation
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.span_values import IGNORED, OBEYED
from wukong_reader.schema.wholes import spaced
from wukong_reader.settings import Schema

Labels = dict[ValueKind, set[str]]  # the `comparable` values of each kind that has a notation


def observe(document: Document, schema: Schema) -> list[Observation]:
    """Return what a document with typed labels adds to a model's habits."""
    conventions = Conventions(document.pages, schema.locale or COMMON_LOCALES[0])
    labels = _labels(document, schema)
    groups = [EVERYONE, conventions.sender, *(sign.name for sign in conventions.signs)]
    followed = _followed(document, labels, conventions.locale)
    observations = [(group, convention) for group in groups for convention in followed]
    return observations + _marks(document, labels, conventions)


def _labels(document: Document, schema: Schema) -> Labels:
    labelled = [(spec, document.fields) for spec in schema.fields]
    for table in schema.tables:
        labelled += [(spec, row) for row in document.tables.get(table.name, ()) for spec in table.columns]
    labels: Labels = defaultdict(set)
    for spec, row in labelled:
        kind = kind_of(spec)
        label = row.get(spec.name)
        if kind.notation and label and label.value:
            labels[kind].add(kind.comparable(label.value))
    return labels


def _followed(document: Document, labels: Labels, locale: str) -> list[str]:
    """Return, for each notation, the one convention under which the most labels are printed."""
    printed = PrintedValues(document)
    followed = []
    for notation in dict.fromkeys(kind.notation for kind in labels if kind.notation):
        wanted = set().union(*(values for kind, values in labels.items() if kind.notation is notation))
        found: dict[str, set[str]] = {convention: set() for convention in notation.conventions}
        for text in printed.texts(notation):
            for convention, value in notation.readings(text, notation.locale_of_printed(locale)).items():
                if value in wanted:
                    found[convention].add(text)
        most = max(map(len, found.values()))
        best = [convention for convention, texts in found.items() if len(texts) == most]
        if len(best) == 1:
            followed += best
    return followed


def _marks(document: Document, labels: Labels, conventions: Conventions) -> list[Observation]:
    """Say of each doubtful mark beside a labelled value whether the label obeys it."""
    words = [word for page in document.pages for word in page.upright().words]
    text = spaced([word.text for word in words], np.array([word.box for word in words]).reshape(-1, 4))
    observed = set()
    for kind, wanted in labels.items():
        for whole in kind.whole_values(text, conventions.locale):
            if not whole.mark:
                continue
            for choice, spelling in ((OBEYED, whole.text), (IGNORED, whole.part)):
                if not wanted.isdisjoint(map(kind.comparable, conventions.readings(kind, spelling))):
                    observed.add((whole.mark, choice))
                    break
    return sorted(observed)
