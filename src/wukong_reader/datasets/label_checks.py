"""Warnings about labels that a model cannot learn, and about a model that has learned none of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from wukong_reader.page import Document, LabelKind

MIN_EXAMPLES = 5
_MAX_NAMED = 10
_REMEDY = (
    "Check the labels with `wukong check-data`, then train for longer (--set train.epochs=N) or on more documents. "
    "If the loss did not fall, lower train.learning_rate"
)


def label_counts(documents: Iterable[Document], kind: LabelKind) -> Counter[str]:
    """Count each label's examples. A field or a column that is always empty is there with a count of 0."""
    counts: Counter[str] = Counter()
    for document in documents:
        if kind == LabelKind.ENTITIES:
            counts.update(entity.label for entity in document.entities)
        elif kind == LabelKind.REGIONS:
            counts.update(region.label for region in document.regions)
        elif kind == LabelKind.CLASSES and document.label:
            counts[document.label.name] += 1
        elif kind == LabelKind.VALUES:
            for name, found in document.fields.items():
                counts[name] += bool(found.text or found.value)
            for table, rows in document.tables.items():
                for name, found in (cell for row in rows for cell in row.items()):
                    counts[f"{table}.{name}"] += bool(found.text or found.value)
    return counts


def label_warnings(counts: Mapping[str, int]) -> list[str]:
    """Return a warning for each group of labels that look like one, and one for those with almost no examples."""
    spellings = defaultdict(list)
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        spellings["".join(name.casefold().split())].append(name)
    warnings = [
        f"the labels {_listed(names, counts)} differ only in case or spaces, and are learned as different labels. "
        f"If they mean the same, spell them all {names[0]!r}"
        for names in spellings.values()
        if len(names) > 1
    ]
    if rare := sorted((name for name in counts if counts[name] < MIN_EXAMPLES), key=lambda name: (counts[name], name)):
        subject, it = ("the label {} has", "it") if len(rare) == 1 else ("the labels {} have", "them")
        warnings.append(
            f"{subject.format(_listed(rare, counts))} fewer than {MIN_EXAMPLES} examples, so the model is unlikely to "
            f"learn {it}. Add documents that have {it}, correct the spelling, or remove {it} from the data"
        )
    return warnings


def predicts_nothing(pairs: Sequence[tuple[Document, Document]], kind: LabelKind) -> str | None:
    """Return a warning if a model finds nothing in validation documents that have labels. Pairs are (gold, predicted).

    A classifier always gives some class, so it has learned nothing if it gives the same one to all the classes.
    """
    gold, predicted = [gold for gold, _ in pairs], [predicted for _, predicted in pairs]
    where = f"{len(pairs)} validation document{'s' * (len(pairs) != 1)}"
    expected = _total(gold, kind)
    if expected and not _total(predicted, kind):
        return f"the model predicts no {kind} at all in its {where}, where the labels have {expected}. {_REMEDY}"
    if kind == LabelKind.CLASSES:
        classes, given = label_counts(gold, kind), label_counts(predicted, kind)
        if len(classes) > 1 and len(given) == 1:
            return f"the model calls all its {where} {min(given)!r}, though they have {len(classes)} classes. {_REMEDY}"
    return None


def _total(documents: Sequence[Document], kind: LabelKind) -> int:
    if kind == LabelKind.ANSWERS:
        return sum(bool(answer.text) for document in documents for answer in document.answers)
    return label_counts(documents, kind).total()


def _listed(names: Sequence[str], counts: Mapping[str, int]) -> str:
    named = [f"{name!r} ({counts[name]})" for name in names[:_MAX_NAMED]]
    if len(names) > _MAX_NAMED:
        named.append(f"{len(names) - _MAX_NAMED} more")
    return f"{', '.join(named[:-1])} and {named[-1]}" if len(named) > 1 else named[0]
