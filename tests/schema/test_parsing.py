from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from wukong_reader.errors import SettingsError
from wukong_reader.schema.kinds import kind_named

LOCALES = st.sampled_from(
    "en_US en_GB en_IN en_CA de_DE fr_FR es_ES it_IT pt_BR nl_NL pl_PL sv_SE ru_RU tr_TR zh_CN ja_JP ko_KR".split()  # noqa: SIM905
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("Feb13/20", "en_US", "2020-02-13"),
        ("December 27,1993", "en_US", "1993-12-27"),
        ("August 10. 1993", "en_US", "1993-08-10"),
        ("Sept. 3, '93", "en_US", "1993-09-03"),
        ("25 DEC 2018", "en_US", "2018-12-25"),
        ("05-Mar-18", "en_US", "2018-03-05"),
        ("05-Mar-18", "zh_CN", "2018-03-05"),
        ("Mar 5 18", "en_GB", "2018-03-05"),
        ("20180304", "en_GB", "2018-03-04"),
        ("76 NOV 19", "en_US", "1976-11-19"),
        ("25032018", "en_GB", "2018-03-25"),
        ("2020年2月3日", "en_US", "2020-02-03"),
        ("２０２０ 年 ２ 月 ３ 日", "zh_CN", "2020-02-03"),
        ("3. Februar 2020", "de_DE", "2020-02-03"),
        ("3. Mär 2020", "de_DE", "2020-03-03"),
        ("3 February 2020", "de_DE", "2020-02-03"),
        ("1er août 2020", "fr_FR", "2020-08-01"),
        ("mar, 3 mar 2020", "es_ES", "2020-03-03"),
        ("Monday, the 3rd of February 2020", "en_US", "2020-02-03"),
        ("03/04/20", "en_US", "2020-03-04"),
        ("03/04/20", "en_GB", "2020-04-03"),
        ("03/04/20", "ja_JP", "2003-04-20"),
        ("3 / 4 / 20", "en-US", "2020-03-04"),
        ("2020-03-04", "de_DE", "2020-03-04"),
        ("25/12/2018", "en_US", "2018-12-25"),
        ("12/25/2018", "en_GB", "2018-12-25"),
        ("1/2/49", "en_US", "2049-01-02"),
        ("1/2/50", "en_US", "1950-01-02"),
        ("1/2/00", "en_GB", "2000-02-01"),
    ],
)
def test_a_date(text, locale, expected):
    assert kind_named("date").parse(text, locale) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "today", "December 11,", "May 1993", "3/4", "02/30/20", "13/13/20", "03/05/2", "2020-13-02", "1.10 20"),
        *("10 11 12", "Date 3/4/20", "3/4/20 5", "3/4/20 - 3/5/20", "May June 2020", "26898588", "1/2/0345", "-3/4/20"),
        *("Feb 2020 3", "0/4/20", "3rd", "1 2 May", "1.10 of 20"),
    ],
)
def test_not_a_date(text):
    assert kind_named("date").parse(text, "en_US") is None


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("$1,880.00", "en_US", "1880.00"),
        ("1880", "en_US", "1880.00"),
        ("$ 852.00", "en_US", "852.00"),
        ("RM9.00", "en_US", "9.00"),
        ("Rs.50", "en_IN", "50.00"),
        ("Rs. 1,23,456.50", "en_IN", "123456.50"),
        ("US$ 5", "en_US", "5.00"),
        ("$5.00 USD", "en_US", "5.00"),
        ("1.880,00 €", "de_DE", "1880.00"),
        ("1.880,00 €", "en_US", "1880.00"),
        ("1 880,00 €", "fr_FR", "1880.00"),
        ("1\u00a0880.00", "en_US", "1880.00"),
        ("CHF 1'880.-", "de_CH", "1880.00"),
        ("1.880,- €", "de_DE", "1880.00"),
        ("(100.00)", "en_US", "-100.00"),
        ("$(100.00)", "en_US", "-100.00"),
        ("100.00-", "en_US", "-100.00"),
        ("−$100", "en_US", "-100.00"),
        ("-0.00", "en_US", "0.00"),
        ("160.", "en_US", "160.00"),
        (".50", "en_US", "0.50"),
        ("$.50", "en_US", "0.50"),
        ("0.0125", "en_US", "0.0125"),
        ("$15 ,000.00", "en_US", "15000.00"),
        ("1,000,00", "en_US", "1000.00"),
        ("7.035.20", "en_US", "7035.20"),
        ("48. 75", "en_US", "48.75"),
        ("CHF 1’234’567.50", "de_CH", "1234567.50"),
        ("12,50", "en_US", "12.50"),
        ("1.234", "en_US", "1.234"),
        ("1.234", "de_DE", "1234.00"),
        ("1,234", "en_US", "1234.00"),
        ("1,234", "de_DE", "1.234"),
        ("1.234.567", "en_US", "1234567.00"),
        ("¥1,880", "ja_JP", "1880"),
        ("¥1,880", "zh_CN", "1880.00"),
        ("JPY 1,880", "en_US", "1880"),
    ],
)
def test_an_amount(text, locale, expected):
    assert kind_named("amount").parse(text, locale) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "$", "10 20", "5.00 6.00", "2 100.00", "5, 10", "31, 1993", "31,1993", "12.03.20", "1e5", "Total 5.00"),
        *("5%", "(5", "-5-", "1-2", "all 5", "$5 $6", "No.5", "12,34,5", "5.00..", "5.00,"),
        *("26. 1992", "OF $1,400", "17.85 -"),
    ],
)
def test_not_an_amount(text):
    assert kind_named("amount").parse(text, "en_US") is None


def test_a_number_has_no_currency_and_gains_no_decimals():
    texts = ("1,200", "2.50", "007", "$5")
    assert [kind_named("number").parse(text, "en_US") for text in texts] == ["1200", "2.50", "7", None]


def test_text_has_single_spaces():
    assert [kind_named("text").parse(text, "en_US") for text in (" Acme \n Ltd ", " ")] == ["Acme Ltd", None]


def test_an_unknown_locale_is_named():
    with pytest.raises(SettingsError, match="xx_YY"):
        kind_named("number").parse("1.234", "xx_YY")


@seeded
@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)), LOCALES, st.sampled_from(["short", "medium", "long", "full"]))
def test_a_formatted_date_reads_back(day, locale, style):
    assert kind_named("date").parse(format_date(day, style, locale), locale) == day.isoformat()


@seeded
@given(st.integers(-(10**11), 10**11), LOCALES, st.sampled_from(["USD", "EUR", "GBP", "CHF", "INR", "BRL", "SEK"]))
def test_a_formatted_amount_reads_back(cents, locale, currency):
    amount = Decimal(cents).scaleb(-2)
    assert kind_named("amount").parse(format_currency(amount, currency, locale=locale), locale) == f"{amount:f}"


@seeded
@given(st.decimals(-(10**9), 10**9, places=3), LOCALES)
def test_a_formatted_number_reads_back(number, locale):
    assert Decimal(kind_named("number").parse(format_decimal(number, locale=locale), locale)) == number


@seeded
@given(st.text("0123456789 .,-/'()$€May年٣²ß", max_size=14), st.sampled_from(["date", "amount", "number"]), LOCALES)
def test_any_text_gives_none_or_a_value_that_reads_as_itself(text, type, locale):
    if value := kind_named(type).parse(text, locale):
        assert kind_named(type).comparable(kind_named(type).parse(value, "en_US")) == kind_named(type).comparable(value)


@pytest.mark.parametrize(
    ("first", "second", "type", "equal"),
    [
        ("1880", "1880.00", "amount", True),
        ("0", "-0.00", "number", True),
        ("18.80", "1880", "amount", False),
        ("100", "1", "amount", False),
        ("-5", "5", "amount", False),
        ("18 80", "1880", "amount", False),
        ("December 11,", "december 11", "date", True),
        ("ACME, Inc.", "Acme Inc", "text", True),
        ("Straße", "STRASSE", "text", True),
        ("00123", "123", "text", False),
        ("कम", "काम", "text", False),
        ("☑", "☐", "text", False),
    ],
)
def test_comparing(first, second, type, equal):
    assert (kind_named(type).comparable(first) == kind_named(type).comparable(second)) is equal
