"""Each document is read by its own conventions, and no part of a value is taken for the whole."""

from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from wukong_reader.page import Document, FieldValue, Page, Word
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.habits import Habits
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.month_names import COMMON_LANGUAGES, folded
from wukong_reader.schema.observing import observe
from wukong_reader.schema.schema import infer_schema, typed_labels
from wukong_reader.schema.span_values import SpanReader
from wukong_reader.schema.spans import Spans
from wukong_reader.settings import FieldSpec, Schema

DATE = kind_named("date")
AMOUNT = kind_named("amount")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def page_of(text):
    """A bar is the gap between two columns, and a semicolon starts a row."""
    words = []
    line = 0
    for row, cells in enumerate(text.split(";")):
        x = 0
        for cell in cells.split("|"):
            for word in cell.split():
                words.append(Word(word, (x, 20 * row, x + 6 * len(word), 20 * row + 10), line))
                x += 6 * len(word) + 3
            x += 30
            line += 1
    return Page(1, 900, 900, "px", "test", tuple(words))


def readings(kind, text, around="", locale="en_US", habits=None):
    return Conventions([page_of(f"{around};{text}")], locale, habits).readings(kind, text)


def habits_of(kind, *labelled, locale="en_US"):
    schema = Schema(locale=locale, fields=(FieldSpec(name="x", type=kind.name),))
    documents = [Document(file="", pages=[page_of(text)], fields={"x": FieldValue(value)}) for text, value in labelled]
    return Habits.of(observation for document in documents for observation in observe(document, schema))


def read_part(text, part, locale="en_GB", kind=AMOUNT, habits=None):
    """Return the readings of the last span that spells `part`, as if a model had chosen it."""
    pages = [page_of(text)]
    spans = Spans(pages)
    read = SpanReader(spans, Conventions(pages, locale, habits)).values(kind)
    span = max(span for span in read.values if spans.text_of(span) == part)
    return [read.values[span], *filter(None, [read.rivals.get(span)])]


@pytest.mark.parametrize(
    ("text", "around", "locale", "expected"),
    [
        ("03/07/2025", "", "en_US", ["2025-03-07"]),
        ("03/07/2025", "", "en_GB", ["2025-07-03"]),
        ("03/07/2025", "Due 03/21/2025", "en_GB", ["2025-03-07"]),
        ("03/07/2025", "Due 21/07/2025", "en_US", ["2025-07-03"]),
        ("03/07/2025", "Paid 2025-07-03T10:15", "en_US", ["2025-07-03"]),
        ("03/07/2025", "Sent on March 7, 2025", "en_GB", ["2025-03-07"]),
        ("04.11.2019", "Rechnung;Summe 5,00", "en_US", ["2019-11-04"]),
        ("04/11/2019", "Facture;Montant TTC 5,00 €", "en_US", ["2019-11-04"]),
        ("04/11/2019", "Derby DE1 2PL;Total £5.00", "en_US", ["2019-11-04"]),
        ("04/11/2019", "Dayton, OH 45402;Tel (937) 555-0100;Total $5.00", "en_GB", ["2019-04-11"]),
        ("04/11/2019", "Total $5.00", "en_GB", ["2019-11-04", "2019-04-11"]),
        ("04/11/2019", "Dayton, OH 45402, USA;Derby DE1 2PL", "en_GB", ["2019-04-11", "2019-11-04"]),
        ("04/11/2019", "Ottawa ON K1A 0B1", "en_US", ["2019-11-04", "2019-04-11"]),
        ("04/11/2019", "", "en_CA", ["2019-11-04", "2019-04-11"]),
        ("25/12/18", "", "en_CA", ["2018-12-25"]),
        ("25/12/18", "", "en_US", ["2018-12-25"]),
        ("24/04/09", "領収書 ありがとう", "en_US", ["2024-04-09"]),
        ("24/04/09", "", "ja_JP", ["2024-04-09"]),
        ("21 listopada 2024", "Faktura;Razem", "en_US", ["2024-11-21"]),
        ("21 listopada 2024", "Račun;Ukupno", "en_US", ["2024-10-21"]),
        ("21 listopada 2024", "", "en_US", ["2024-11-21", "2024-10-21"]),
    ],
)
def test_a_date_follows_its_document(text, around, locale, expected):
    assert readings(DATE, text, around, locale) == expected


@pytest.mark.parametrize(
    ("text", "around", "locale", "expected"),
    [
        ("4.320 €", "Derby DE1 2PL", "en_GB", ["4320.00"]),
        ("4.320", "Net 3.600,00", "en_US", ["4320.00"]),
        ("1,880", "Tax 12.50", "de_DE", ["1880.00"]),
        ("$3.459", "Total $41.20;Tax $2.10", "en_US", ["3.459"]),
        ("1,789", "Summe 61,20 €;MwSt 9,77", "en_US", ["1.789"]),
        ("12.500", "Total KWD", "en_US", ["12.500"]),
        ("R1,500", "", "en_ZA", ["1500.00"]),
        ("4.320", "Tax 12.50;Net 13,20", "en_US", ["4.320", "4320.00"]),
    ],
)
def test_an_amount_follows_its_document(text, around, locale, expected):
    assert readings(AMOUNT, text, around, locale) == expected


def test_a_senders_labels_settle_what_a_mixed_inbox_leaves_in_doubt():
    labelled = [(f"Alder Fork Supply;03/{day}/2025", f"2025-03-{day}") for day in range(13, 18)]
    labelled += [(f"Birch Lane Stores;{day}/03/2025", f"2025-03-{day}") for day in range(13, 18)]
    habits = habits_of(DATE, *labelled)
    assert readings(DATE, "03/07/2025", "Alder Fork Supply", habits=habits) == ["2025-03-07"]
    assert readings(DATE, "03/07/2025", "Birch Lane Stores", habits=habits) == ["2025-07-03"]
    assert readings(DATE, "03/07/2025", "Cedar Hill Mill", habits=habits) == ["2025-03-07", "2025-07-03"]


def test_labels_overrule_a_sign():
    labelled = [(f"Shop {day};{day}/03/2025;$5", f"2025-03-{day}") for day in range(13, 25)]
    habits = habits_of(DATE, *labelled, locale="en_GB")
    assert readings(DATE, "03/07/2025", "Elm Stores;$5", "en_GB", habits) == ["2025-07-03"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 aout 2020", "2020-08-03"),
        ("3 de marzo del 2020", "2020-03-03"),
        ("29 maart 2014", "2014-03-29"),
        ("19-Okt-24", "2024-10-19"),
        ("25Mai'19", "2019-05-25"),
        ("3 ARALIK 2020", "2020-12-03"),
        ("3 May 2020¹", "2020-05-03"),
        ("令和6年4月9日", "2024-04-09"),
        ("令和元年5月1日(水)", "2019-05-01"),
        ("H30.4.9", "2018-04-09"),
        ("中華民國113年4月9日", "2024-04-09"),
        ("113/04/09", "2024-04-09"),
        ("3 out 12", None),
        ("H45.4.9", None),
    ],
)
def test_month_names_and_eras_need_no_locale(text, expected):
    assert DATE.parse(text, "en_GB") == expected


@seeded
@given(st.dates(date(1990, 1, 1), date(2049, 12, 31)), st.sampled_from(COMMON_LANGUAGES), st.booleans())
def test_a_date_in_any_common_language_reads_back(day, language, has_accents):
    text = format_date(day, "long", language)
    assert day.isoformat() in readings(DATE, text if has_accents else folded(text))


@pytest.mark.parametrize(
    ("text", "part", "expected"),
    [
        ("Total|2,775.40 CR", "2,775.40", ["-2775.40"]),
        ("Total|2,775.40|CR", "2,775.40", ["-2775.40"]),
        ("Total|2,775.40 DR", "2,775.40", ["2775.40"]),
        ("Total|$5,117.87-", "5,117.87", ["-5117.87"]),
        ("Total|–£667.32", "667.32", ["-667.32"]),
        ("Total|- £667.32", "£667.32", ["-667.32"]),
        ("Total: - £667.32", "£667.32", ["-667.32"]),
        ("Total CHF - 752.64", "752.64", ["-752.64"]),
        ("Total CHF (143.88)", "143.88", ["-143.88"]),
        ("Total|(143.88 EUR)", "143.88", ["-143.88"]),
        ("Total|12,50- €", "12,50", ["-12.50"]),
        ("Total|▲1,234", "1,234", ["-1234.00"]),
        ("Total|△ ¥1,234", "1,234", ["-1234.00"]),
        ("Total|¥10,000-", "10,000-", ["10000.00"]),
        ("Total|￥10,000－", "10,000", ["10000.00"]),
        ("Total|Fr. -.50", "-.50", ["0.50"]),
        ("Total|€ 840,-", "840", ["840.00"]),
        ("Total|$-.50", "-.50", ["-0.50"]),
        ("Total|£249⁹⁵", "£249", ["249.95"]),
        ("Total|1.249⁹⁵ €", "1.249", ["1249.95"]),
        ("Total|£780¹", "£780¹", ["780.00"]),
        ("Total|£780.50¹²", "£780.50¹²", ["780.50"]),
        ("Total|£780¹²;¹² Before tax", "£780", ["780.12", "780.00"]),
        ("Total|4 617,28 EUR", "617,28", ["4617.28"]),
        ("Total|1 204 617.28", "617.28", ["1204617.28"]),
        ("Total|-4 617,28", "617,28", ["-4617.28"]),
        ("Bolts|3|565,16", "565,16", ["565.16"]),
        ("Bolts 3 565.16;Total|1,695.48", "565.16", ["565.16"]),
        ("Bolts 3 565.16", "565.16", ["3565.16", "565.16"]),
        ("Total - £667.32", "£667.32", ["667.32", "-667.32"]),
        ("Total with tax (£12.00)", "£12.00", ["-12.00", "12.00"]),
        ("Total ----- 12.00 -----", "12.00", ["12.00"]),
        ("From 10.00 - 20.00", "20.00", ["20.00"]),
        ("From 10.00-20.00", "10.00", ["10.00"]),
        ("Items (3)", "3", ["3.00"]),
    ],
)
def test_a_part_has_the_value_of_the_whole(text, part, expected):
    assert read_part(text, part) == expected


def test_a_date_keeps_its_era():
    assert read_part("Date|R06.04.09", "06.04.09", "ja_JP", DATE) == ["2024-04-09"]
    assert read_part("Date|R06.04.09", "06.04.09", "en_GB", DATE) == ["2024-04-09", "2009-04-06"]
    assert read_part("Date|110/04/19", "110/04/19", "en_US", DATE) == ["2021-04-19", "2019-10-04"]
    assert read_part("Class H 12/03/19", "12/03/19", "en_US", DATE) == ["2019-12-03"]
    assert read_part("令 和 6 年 4 月 9 日", "6年4月9日", kind=DATE) == ["2024-04-09"]


@pytest.mark.parametrize("sign", ["", "-"])
def test_labels_teach_what_a_doubtful_dash_means(sign):
    habits = habits_of(AMOUNT, *[(f"Total - £{pounds}.50", f"{sign}{pounds}.50") for pounds in range(3)])
    assert read_part("Total - £7.25", "£7.25", habits=habits) == [f"{sign}7.25"]


@seeded
@given(
    st.integers(1, 10**9),
    st.sampled_from([",.", ".,", " ,", " .", "'."]),
    st.sampled_from(["-{}", "−€{}", "€ - {}", "{}-", "{} € CR", "({})", "CHF ({})", "▲{}", "-{} EUR", "({} €)"]),
)
def test_the_last_digits_of_a_credit_give_all_of_it(cents, marks, form):
    amount = Decimal(cents).scaleb(-2)
    digits = f"{amount:,}".translate(str.maketrans(",.", marks))
    pages = [page_of(f"Total|{form.format(digits)}")]
    spans = Spans(pages)
    read = SpanReader(spans, Conventions(pages, "en_GB")).values(AMOUNT)
    assert set(read.values.values()) == {f"-{amount}"} and not read.rivals


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["471102", "471102", "471113", "R18-31", "RE1001", "42", "FR2041", "90005178", "INV/2023/8"], "text"),
        (["471102", "471102", "471102", "RM20417", "KR20418"], "text"),
        (["2525", "2525", "2525", "999", "999", "INV-3337"], "text"),
        (["RM50", "RM120", "75"], "amount"),
        (["1", "2", "2", "12", "-1", "3", "-2"], "number"),
    ],
)
def test_a_column_of_codes_and_bare_digits_is_text(labels, expected):
    documents = [Document(file="", pages=[page_of(text)], fields={"x": FieldValue(text=text)}) for text in labels]
    assert infer_schema(documents, Schema(), "labels").fields[0].type == expected


def test_a_label_that_was_copied_from_its_page_follows_that_page():
    pages = ["03/07/2025 due 03/21/2025", "03/07/2025 due 21/07/2025"]
    documents = [
        Document(file="", pages=[page_of(text)], fields={"x": FieldValue(text="03/07/2025")}) for text in pages
    ]
    typed = typed_labels(documents, Schema(locale="en_GB", fields=(FieldSpec(name="x", type="date"),)))
    assert [document.fields["x"].value for document in typed] == ["2025-03-07", "2025-07-03"]


def test_the_locale_does_not_depend_on_the_order_of_the_documents():
    documents = []
    for number in range(120):
        printed = "03/25/2025" if number % 2 else "25/03/2025"
        documents.append(Document(file="", pages=[page_of(printed)], fields={"x": FieldValue(text="2025-03-25")}))
    turned = [*documents[1:], documents[0]]
    assert infer_schema(documents, Schema(), "labels") == infer_schema(turned, Schema(), "labels")
