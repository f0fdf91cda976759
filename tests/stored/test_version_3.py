"""Models with no network, packed sets with several tables, and earlier settings open. Never rewrite the samples."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from tests.stored.test_version_1 import assert_holds
from wukong_reader import Reader
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.networks.engine.checkpoint import stored_identity
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.recipe import flatten, resolve_recipe, resumed_recipe
from wukong_reader.page import FieldValue
from wukong_reader.settings import DataSettings, FieldSpec, TableSpec

STORED = Path(__file__).parent
ITEMS = TableSpec(name="items", columns=(FieldSpec(name="amount", type="amount"),))


def test_a_model_with_no_network_gives_and_accepts_the_values_that_it_did(tmp_path, monkeypatch):
    shutil.unpack_archive(STORED / "version-3/fields.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)

    result = Reader.load("fields").read("invoice.pdf")

    assert result.verdict == "accept"
    assert_holds(result.to_json(), json.loads(Path("invoice.result").read_bytes()))


def test_a_packed_set_gives_each_of_its_tables(tmp_path):
    shutil.unpack_archive(STORED / "version-3/packed.tar.xz", tmp_path, filter="data")

    (invoice,) = Dataset(tmp_path / "packed", DataSettings()).split("all")

    assert [row["what"].text for row in invoice.items] == ["Tea", "Jam"]
    assert invoice.tables["taxes"] == [
        {"rate": FieldValue(text="7"), "amount": FieldValue(text="0.70")},
        {"rate": FieldValue(text="19"), "amount": FieldValue(text="3.80")},
    ]


def test_a_models_columns_become_the_table_of_items():
    folder = STORED / "version-1/fields/onnx"
    stored = json.loads((folder / "model.json").read_bytes())["recipe"]["fields"]

    schema = ModelFolder(folder).description.recipe.fields

    assert schema.table_names == ["items"]
    assert [(column.name, column.type) for column in schema.columns] == [
        (column["name"], column["type"]) for column in stored["columns"]
    ]
    assert ModelFolder(STORED / "version-2/classifier").description.recipe.fields.tables == ()


def test_a_recipe_files_columns_become_the_table_of_items(tmp_path):
    (tmp_path / "recipe.yaml").write_text("fields: {columns: [{name: amount, type: amount}]}")

    assert resolve_recipe(None, tmp_path / "recipe.yaml", task="fields").fields.tables == (ITEMS,)


def test_a_checkpoint_with_columns_has_the_identity_of_todays_run(tmp_path):
    recipe = resolve_recipe(None, overrides={"fields.tables": [ITEMS]}, task="fields")
    today = flatten(recipe.model_dump(mode="json"))
    earlier = {key: value for key, value in today.items() if key != "fields.tables"}
    earlier["fields.columns"] = [{"name": "amount", "type": "amount", "sum_of": None, "question": None}]
    save_file({"step": np.zeros(1)}, tmp_path / "checkpoint", {"run": json.dumps({"identity": earlier})})

    identity = stored_identity(tmp_path / "checkpoint")

    assert identity == today
    assert resumed_recipe(recipe, identity, None, {}) == recipe
