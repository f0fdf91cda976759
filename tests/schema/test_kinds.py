"""The table of kinds is the only place that knows their names, so a new kind needs one class and one line."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest

import wukong_reader
from tests.extraction.samples import page_of
from tests.extraction.toy_kind import TimeKind
from tests.networks.tasks.qa.test_asking import filled
from tests.report.test_table import sheets, write
from wukong_reader import FieldValue, ModelError, Result, SettingsError
from wukong_reader.metrics.fields import field_scores
from wukong_reader.networks.engine.folder import Description, ModelFolder
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.page import Document
from wukong_reader.schema.kinds import KINDS, kind_named
from wukong_reader.schema.placing import place_labels
from wukong_reader.schema.schema import infer_schema, read_schema, typed_labels
from wukong_reader.serve.corrections import CorrectionParser
from wukong_reader.settings import FieldSpec, Schema
from wukong_reader.store.records import Correction, ModelRecord
from wukong_reader.store.review import Review

PACKAGE = Path(wukong_reader.__file__).parent
# Synthetic pages have words of their own for what they draw, and "text" is also a tag in hOCR.
# Some terms of an e-invoice, such as its date, are named as kinds are.
EXEMPT = ("schema/kinds/", "synth/", "documents/ocr/formats/", "documents/e_invoices/", "extraction/e_invoices/columns")
SCHEMA = Schema(locale="en_US", fields=(FieldSpec(name="at", type="time"),))


def compared_in(source):
    """Return the lines at which Python source compares something with a kind's name, or has a table of kinds."""

    def names_in(nodes):
        return [node for node in nodes if isinstance(node, ast.Constant) and node.value in KINDS]

    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare):
            # `"text" in line` asks for a key of some JSON.
            sides = node.comparators if isinstance(node.ops[0], ast.In | ast.NotIn) else [node.left, *node.comparators]
            found += names_in(part for side in sides for part in getattr(side, "elts", [side]))
        elif isinstance(node, ast.MatchValue):
            found += names_in([node.value])
        elif isinstance(node, ast.Dict) and len(keys := names_in(node.keys)) > 1:
            found += keys
    return sorted({node.lineno for node in found})


def test_the_search_finds_each_way_of_branching_on_a_name():
    source = 'a == "text"\na in ("date", "b")\n{"date": 1, "amount": 2}[a]\nline["text"]\n"text" in line\n'
    assert compared_in(source) == [1, 2, 3]


def test_nothing_outside_the_kinds_compares_a_kinds_name():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.*")}
    compared = re.compile(rf"[!=]= *[\"']({'|'.join(KINDS)})[\"']")
    found = {}
    for name, path in files.items():
        if path.suffix == ".py" and not name.startswith(EXEMPT):
            found[name] = compared_in(path.read_text("utf-8"))
        elif path.suffix in (".js", ".jinja"):
            found[name] = compared.findall(path.read_text("utf-8"))

    assert {"schema/matching.py", "serve/page/form.js"} <= found.keys() and compared.findall('type !== "text"')
    assert {name: places for name, places in found.items() if places} == {}


def test_the_kinds_keep_the_positions_that_stored_trees_know():
    assert list(KINDS)[:4] == ["text", "date", "amount", "number"]
    assert [kind.name for kind in KINDS.values()] == list(KINDS)


def test_magnitudes_are_numbers_and_days():
    assert kind_named("amount").magnitudes(["-1.50", "20"]).tolist() == [-1.5, 20]
    assert kind_named("date").magnitudes(["1970-01-03", "1969-12-31"]).tolist() == [2, -1]
    assert np.isnan(kind_named("text").magnitudes(["7"])).tolist() == [True]


@pytest.mark.parametrize(
    ("name", "expected"), [("text", [0, 0, 0]), ("date", [0, 1, 1]), ("amount", [0, 0, 1]), ("number", [0, 0, 1])]
)
def test_a_garbled_figure_has_three_digits_and_a_garbled_number_few_letters(name, expected):
    assert kind_named(name).may_be_garbled(np.array([2, 3, 3]), np.array([2, 6, 4])).tolist() == expected


@pytest.fixture
def with_times(monkeypatch):
    monkeypatch.setitem(KINDS, "time", TimeKind())


def ticket(label):
    page = page_of(("Gate 905", 40, 30), ("Leaves 9h05", 40, 50))
    return Document(file="a.pdf", pages=[page], fields={"at": FieldValue(text=label)})


def test_a_new_kind_is_named_in_a_schema_file_or_inferred(with_times, tmp_path):
    (tmp_path / "schema.yaml").write_text("locale: en_US\nfields: {at: time}")

    assert read_schema(tmp_path / "schema.yaml") == SCHEMA
    assert infer_schema([ticket("9:05")], Schema(), "values.csv") == SCHEMA
    assert infer_schema([ticket("soon")], Schema(), "values.csv").fields[0].type == "text"


def test_a_new_kind_is_placed_and_scored_by_its_value(with_times):
    (gold,) = typed_labels([ticket("09:05")], SCHEMA)
    right = Result(file="a.pdf", pages=(), fields={"at": FieldValue("09:05", "9h05")})
    wrong = Result(file="a.pdf", pages=(), fields={"at": FieldValue("09:06", "9h06")})

    assert [(place.text, place.exact) for place in place_labels(gold, SCHEMA).fields["at"]] == [("9h05", True)]
    assert field_scores([(gold, right), (gold, wrong)], SCHEMA)["field_f1"] == 0.5


def test_a_new_kind_is_text_in_excel(with_times, tmp_path):
    result = Result(file="a.pdf", pages=(), fields={"at": FieldValue("09:05", "9h05")})

    assert sheets(write(tmp_path / "out.xlsx", [result], SCHEMA))["values"][1][2] == "09:05"


def test_a_correction_of_a_new_kind_is_parsed(with_times):
    model = ModelRecord(
        digest="", task="fields", locale="en_US", fields=list(SCHEMA.fields), tables=[], classes=[], precision={}
    )
    parser = CorrectionParser(
        Review(model=model, result=Result(file="a.pdf", pages=()), correction=Correction(), audit=False), 1
    )

    assert parser.parse(Correction(fields={"at": "7h30"})).fields["at"].value == "07:30"
    with pytest.raises(SettingsError, match="at: 'noon' is not a valid time"):
        parser.parse(Correction(fields={"at": "noon"}))


def test_a_question_model_is_asked_for_a_new_kind(with_times):
    assert filled(["soon", "Leaves 9h05"], {"soon": 9, "9h05": 1}, at="time").fields["at"].value == "09:05"


def test_a_model_with_an_unknown_kind_is_refused(tmp_path):
    recipe = resolve_recipe("wukong-ask", None, {"fields.fields": [{"name": "at", "type": "time"}]}, "qa")
    described = Description(task="fields", labels=["at"], ocr=[], boxes="", recipe=recipe, starting_weights=[])
    (tmp_path / "model.json").write_text(json.dumps(described.model_dump(mode="json")))

    with pytest.raises(ModelError, match=r"model\.json: at: the type 'time' is not one of text, date, amount, number"):
        ModelFolder(tmp_path)
