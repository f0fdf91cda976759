"""Inferring the locale in which documents print their values."""

from collections import Counter
from collections.abc import Sequence

from wukong_reader.errors import InputError
from wukong_reader.page.spacing import is_unspaced
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import notations
from wukong_reader.schema.origins import signs_of_origin
from wukong_reader.schema.typed_labels import TypedColumn, table_locales


def infer_locale(columns: Sequence[TypedColumn], source: str) -> str:
    """Return the locale under which most labels are found on their pages.

    Ties go to the conventions that the pages' other values obey, then to those that the labels obey, and then to the
    pages' language. A tie that remains is an error if it changes what a label means.
    """
    columns = [(column, kind) for column, kind in columns if kind.notation]
    notated = [(column, kind.notation) for column, kind in columns if kind.notation]
    default = COMMON_LOCALES[0]
    used_notations = {notation for _, notation in notated}
    documents = {printed for column, _ in columns for _, printed in column.sample()}
    page_votes = Counter(
        convention
        for printed in documents
        for notation in used_notations
        for text in printed.texts(notation)
        for convention in notation.readings(text, default)
    )
    label_votes: Counter[str] = Counter()
    for column, notation in notated:
        label_votes += column.votes(notation, default)
    # Nearly every 25/12/18 is also a date with the year first, an order that is common only in East Asia.
    year_first = 2 * sum(is_unspaced(printed.text) for printed in documents) > len(documents)

    signs = Counter(sign.locale for printed in documents for sign in signs_of_origin(printed.text) if sign.is_language)

    def evidence(locale: str) -> tuple[int, bool, int, int, int]:
        found = sum(max(column.found(notation, locale).values(), default=0) for column, notation in notated)
        conventions = _conventions(locale)
        usual = ("ymd" in conventions) == year_first
        on_pages = sum(page_votes[convention] for convention in conventions)
        in_labels = sum(label_votes[convention] for convention in conventions)
        return found, usual, on_pages, in_labels, signs[locale]

    scores = {locale: evidence(locale) for locale in COMMON_LOCALES}
    best, *rivals = (locale for locale, score in scores.items() if score == max(scores.values()))
    for rival in rivals:
        _check_same_values(columns, best, rival, source)
    return best


def _conventions(locale: str) -> list[str]:
    return [notation.convention_of(locale) for notation in notations()]


def _check_same_values(columns: Sequence[TypedColumn], best: str, rival: str, source: str) -> None:
    if _conventions(best) == _conventions(rival):
        return
    column_locales = zip(columns, table_locales(columns, best), table_locales(columns, rival), strict=True)
    for (column, kind), under_best, under_rival in column_locales:
        for label, _ in column.labels:
            one = kind.typed_label(label, under_best).value
            other = kind.typed_label(label, under_rival).value
            if kind.comparable(one or "") != kind.comparable(other or ""):
                raise InputError(
                    source,
                    f"in the column {column.name!r}, {label.text!r} is {one} in {best} but {other} in {rival}, and "
                    "neither the labels nor the documents say which. Give `locale` in the file for --schema, "
                    f"or --set fields.locale={best}",
                )
