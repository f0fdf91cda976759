import pytest

from tests.tables import items_table, with_items
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, FieldValue, Page, Word
from wukong_reader.schema.schema import infer_schema, read_schema, schema_yaml, typed_labels
from wukong_reader.settings import FieldSpec, Schema

SCHEMA_FILE = """
locale: en_US
fields:
  no: {type: text, question: "What is the number?"}
  date: date
  total: {type: amount, sum_of: items.amount}
  items: {columns: {description: text, amount: amount}}
"""


def label(given):
    return given if isinstance(given, FieldValue) else FieldValue(text=given)


def cell(value):
    return FieldValue(value=value, text=value)


def document(printed="", items=None, **fields):
    page = Page(1, 99, 99, "px", "test", tuple(Word(text, (0, 0, 9, 9), 0) for text in printed.split()))
    rows = None if items is None else [{name: label(it) for name, it in row.items()} for row in items]
    return Document(
        file="a", pages=[page], fields={name: label(it) for name, it in fields.items()}, tables=with_items(rows)
    )


def column(labels, printed=None):
    return [document(text, x=it) for it, text in zip(labels, printed or [""] * len(labels), strict=True)]


def inferred(documents, **given):
    return infer_schema(documents, Schema(**given), "values.csv")


def values(documents, schema):
    return [it.fields["x"].value for it in typed_labels(documents, schema)]


def read(folder, text):
    (folder / "schema.yaml").write_text(text, encoding="utf-8")
    return read_schema(folder / "schema.yaml")


def test_a_schema_file_is_read_and_written(tmp_path):
    expected = Schema(
        locale="en_US",
        fields=(
            FieldSpec(name="no", question="What is the number?"),
            FieldSpec(name="date", type="date"),
            FieldSpec(name="total", type="amount", sum_of="amount"),
        ),
        tables=items_table(FieldSpec(name="description"), FieldSpec(name="amount", type="amount")),
    )
    assert read(tmp_path, SCHEMA_FILE) == expected
    assert read(tmp_path, schema_yaml(expected)) == expected
    assert read(tmp_path, schema_yaml(Schema())) == read(tmp_path, "") == Schema()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fields: {a: money}", "a: the type 'money' is not one of text, date"),
        ("locale: xx_YY", "'xx_YY' is unknown"),
        ("locale: [en]", "locale must be one value"),
        ("field: {}", "unknown key 'field'"),
        ("fields: [a]", "fields must hold lines"),
        ("fields: {a: {typ: date}}", "a has the unknown key 'typ'"),
        ("fields: {items: {}}", "items needs its columns"),
        ("fields: {a: {sum_of: items.b}, items: {columns: {c: amount}}}", "sum_of names 'b', but .* are: c"),
        ("fields: {a: {sum_of: items.b}, items: {columns: {b: text}}}", "needs amounts or numbers, but b is text"),
        ("fields: {", "is not valid YAML"),
    ],
)
def test_a_bad_schema_file_says_why(tmp_path, text, cause):
    with pytest.raises((SettingsError, InputError), match=f"schema.yaml: .*{cause}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("labels", "printed", "expected"),
    [
        (["May 3, 1991", "12/15/93", "December 11,", None], None, "date"),
        (["20180304", "20181225"], None, "date"),
        (["20180304", "26898588", "20181225"], None, "text"),
        (["$5", "$7", "$120"], None, "amount"),
        (["1,000,00", "756.08", "8,8^3.00", "N/A", "N/A"], None, "amount"),
        (["1", "2", "12", "2"], None, "number"),
        (["1,200", "350", "2.5"], None, "number"),
        (["00123", "7", "7"], None, "text"),
        (["9506580", "9506580"], None, "text"),
        (["1354", "1733", "2130"], ["No 1354", "No 1733", "No 2130"], "text"),
        (["1354", "1733", "2130"], ["$1,354.00", "$1,733.00", "$2,130.00"], "amount"),
        (["1354", "1733", "2130"], ["1,354 kg", "1,733 kg", "2,130 kg"], "number"),
        ([cell("1880"), cell("12.5")], ["1,880.00", "12.50"], "amount"),
        (["43864", "44190"], ["No 43864 of 01/01/20", "No 44190"], "text"),
        (["Acme", "3M", "12"], None, "text"),
        ([None], None, "text"),
    ],
)
def test_the_type_comes_from_the_labels_and_the_pages(labels, printed, expected):
    assert inferred(column(labels, printed)).fields == (FieldSpec(name="x", type=expected),)


@pytest.mark.parametrize(
    ("labels", "printed", "locale", "expected"),
    [
        (["2020-02-03"], ["Date:2/3/20"], "en_US", ["2020-02-03"]),
        (["2020-02-03"], ["Date:3/2/20"], "en_GB", ["2020-02-03"]),
        (["2020-02-03"], ["Facture du 3 février 2020"], "fr_FR", ["2020-02-03"]),
        (["2020-02-03"], ["日期 2020 年 2 月 3 日"], "zh_CN", ["2020-02-03"]),
        (["2020-02-03 00:00:00"], ["Feb 3, 2020"], "en_US", ["2020-02-03"]),
        (["03.02.2020", "25.12.2020"], ["02/03/20", "12/25/20"], "en_US", ["2020-02-03", "2020-12-25"]),
        (["03/02/20"], ["February 3, 2020"], "en_US", ["2020-02-03"]),
        (["03/02/20", "25/12/18"], ["03/02/20", "25/12/18"], "en_GB", ["2020-02-03", "2018-12-25"]),
        (["03/02/20"], ["03/02/20 due 17/02/20"], "en_GB", ["2020-02-03"]),
        (["43864", cell("44190")], ["03/02/20", "25/12/20"], "en_GB", ["2020-02-03", "2020-12-25"]),
        (["1.88E+03", "1.25E+01"], ["$1,880.00", "$12.50"], "en_US", ["1880.00", "12.50"]),
        (["950658.0", "14086.0"], ["No 950658", "No 14086"], "en_US", ["950658", "14086"]),
        (["3. Mai 2020"], ["05/03/20"], "en_US", ["2020-05-03"]),
        (["1880,00", "1.234"], ["$1,880.00", "$1,234.00"], "en_US", ["1880.00", "1234.00"]),
        (["1880.00", "1.234"], ["1.880,00 €", "1,234 €"], "de_DE", ["1880.00", "1.234"]),
    ],
)
def test_the_table_and_the_documents_each_have_their_convention(labels, printed, locale, expected):
    documents = column(labels, printed)
    schema = inferred(documents)
    assert (schema.locale, values(documents, schema)) == (locale, expected)


@pytest.mark.parametrize(("text", "value"), [("03/04/20", "2020-04-03"), ("1.234", "1234")])
def test_what_nothing_settles_names_the_setting(text, value):
    documents = column([text], [text])
    with pytest.raises(InputError, match=f"values.csv: in the column 'x', '{text}' .* --schema.* fields.locale="):
        inferred(documents)
    assert values(documents, inferred(documents, locale="de_DE")) == [value]


def test_one_foreign_date_does_not_turn_a_small_split_round():
    texts = ["03/04/20", "25/12/18"]
    schema = Schema(locale="en_US", fields=(FieldSpec(name="x", type="date"),))
    assert values(column(texts, texts), schema) == ["2020-03-04", "2018-12-25"]


def test_what_is_given_is_kept_and_the_rest_is_inferred(tmp_path):
    documents = [document(a="$5.00", b="$6.00", c="x", items=[{"d": "1"}])]
    given = read(tmp_path, "locale: en_GB\nfields: {a: text, B: {question: Which}}")
    fields = (FieldSpec(name="a"), FieldSpec(name="B", type="amount", question="Which"))
    assert infer_schema(documents, given, "values.csv") == Schema(locale="en_GB", fields=fields)
    with pytest.raises(InputError, match="values.csv: has no labels for the schema's field 'z'; .* are: a, b, c"):
        inferred(documents, fields=(FieldSpec(name="z"),))
    with pytest.raises(InputError, match="has no values to learn from"):
        inferred([document()])


@pytest.mark.parametrize(("wrong", "expected"), [(1, "amount"), (2, None)])
def test_a_total_is_a_sum_if_nine_in_ten_are(wrong, expected):
    rows = [{"price": "0.10", "amount": "0.10"}, {"price": "0.10", "amount": "0.20"}]
    documents = [document(total="9.99" if index < wrong else "0.30", items=rows) for index in range(10)]
    documents += [document(total="5.00", items=[])] * 5
    assert inferred(documents).fields[0].sum_of == expected
    assert inferred(documents, fields=(FieldSpec(name="total", sum_of=None),)).fields[0].sum_of is None


def test_typed_labels_keep_to_the_schema_and_do_not_change_twice():
    types = {"id": "text", "due": "date", "day": "date", "total": "amount", "tax": "amount", "absent": "text"}
    schema = Schema(
        locale="de_DE",
        fields=tuple(FieldSpec(name=name, type=type) for name, type in types.items()),
        tables=items_table(FieldSpec(name="unit_price", type="amount")),
    )
    rows = [{"Unit Price": cell("1.234"), "other": "x"}, {"Unit Price": None, "other": "y"}]
    given = document(id=cell("950658"), due="on receipt", day=None, Total=cell("12.5"), tax="n/a", more="x", items=rows)
    (typed,) = typed_labels([given], schema)
    expected = {"id": "950658", "due": "on receipt", "day": None, "total": "12.50", "tax": None}
    assert {name: it.value for name, it in typed.fields.items()} == expected
    assert typed.items == [{"unit_price": cell("1.234")}]
    assert typed_labels([typed], schema) == [typed]
    assert typed_labels([given], Schema(fields=schema.fields))[0].items is None
