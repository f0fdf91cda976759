"""Inferring the locale in which documents print their values."""

from collections import Counter
from collections.abc import Sequence

from wukong_reader.errors import InputError
from wukong_reader.page.spacing import is_unspaced
from wukong_reader.schema.conventions import COMMON_LOCALES, CONVENTIONS, convention_of, kind_of, readings
from wukong_reader.schema.typed_labels import TypedColumn, table_locales, typed_label


def infer_locale(columns: Sequence[TypedColumn], source: str) -> str:
    """Return the locale under which most labels are found on their pages.

    Ties go to the conventions that the pages' other values obey, then to those that the labels obey. A tie that
    remains is an error if it changes what a label means.
    """
    columns = [(column, type) for column, type in columns if type != "text"]
    default = COMMON_LOCALES[0]
    kinds = {kind_of(type) for _, type in columns}
    documents = {printed for column, _ in columns for _, printed in column.sample()}
    page_votes = Counter(
        convention
        for printed in documents
        for kind in kinds
        for text in printed.texts(kind)
        for convention in readings(text, kind, default)
    )
    label_votes: Counter[str] = Counter()
    for column, type in columns:
        label_votes += column.votes(kind_of(type), default)
    # Nearly every 25/12/18 is also a date with the year first, an order that is common only in East Asia.
    year_first = 2 * sum(is_unspaced(printed.text) for printed in documents) > len(documents)

    def evidence(locale: str) -> tuple[int, bool, int, int]:
        found = sum(max(column.found(kind_of(type), locale).values(), default=0) for column, type in columns)
        own = [convention_of(kind, locale) for kind in CONVENTIONS]
        usual = ("ymd" in own) == year_first
        return found, usual, sum(page_votes[it] for it in own), sum(label_votes[it] for it in own)

    scores = {locale: evidence(locale) for locale in COMMON_LOCALES}
    best, *rivals = (locale for locale, score in scores.items() if score == max(scores.values()))
    for rival in rivals:
        _check_same_values(columns, best, rival, source)
    return best


def _check_same_values(columns: Sequence[TypedColumn], best: str, rival: str, source: str) -> None:
    if all(convention_of(kind, best) == convention_of(kind, rival) for kind in CONVENTIONS):
        return
    for (column, type), *locales in zip(columns, *(table_locales(columns, it) for it in (best, rival)), strict=True):
        for label, _ in column.labels:
            one, other = (typed_label(label, type, locale).value for locale in locales)
            if one != other:
                raise InputError(
                    source,
                    f"in the column {column.name!r}, {label.text!r} is {one} in {best} but {other} in {rival}, and "
                    "neither the labels nor the documents say which. Give `locale` in the file for --schema, "
                    f"or --set fields.locale={best}",
                )
