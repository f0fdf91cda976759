"""wukong-ask from its first use on. A tiny random model stands in for the published one, as if copied in by hand."""

import csv
import json
import os

import numpy as np
import pytest
import torch
from transformers import AutoModelForQuestionAnswering, RobertaConfig, RobertaForQuestionAnswering

from tests.commands import printed_by, wukong
from tests.models import eagerly
from tests.networks.encoders.checkpoints import on_the_hub
from tests.networks.tasks.qa.test_asking import by_bytes
from tests.serve.servers import INVOICE, Server, invoice
from wukong_reader import InputError, Reader, SettingsError, calibrate, evaluate
from wukong_reader.documents.load import load_document
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.synth.invoices import write_invoices
from wukong_reader.workflows.starting import starting_model

pytestmark = pytest.mark.slow
SOURCE = "deepset/roberta-base-squad2"
SCHEMA = "fields: {date: date, total: amount, items: {columns: {amount: amount}}}"


def write_source(folder):
    torch.manual_seed(0)
    vocabulary = by_bytes()
    shapes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = RobertaConfig(
        vocab_size=len(vocabulary), max_position_embeddings=515, pad_token_id=2, initializer_range=0.1, **shapes
    )
    RobertaForQuestionAnswering(config).save_pretrained(folder)
    vocabulary.tokenizer.save(str(folder / "tokenizer.json"))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ask")
    write_source(folder / "sources" / SOURCE)
    (folder / "fields.yaml").write_text(SCHEMA)
    return folder


@pytest.fixture
def schema(cache, monkeypatch):
    monkeypatch.setenv("WUKONG_CACHE", str(cache))
    return cache / "fields.yaml"


def largest_difference(source, runtime):
    recipe = resolve_recipe("wukong-ask", None, {"model.text.source": source}, "qa")
    model, _ = starting_model("qa", recipe, [], (), None, runtime)
    read = model.run(load_document(INVOICE).pages[0], None, "What is the total?")
    count = read.tokenised.windows[0].end + 1
    ids = torch.tensor(read.rows.inputs(0)["token_ids"][None, :count]).long()
    with torch.no_grad():
        theirs = AutoModelForQuestionAnswering.from_pretrained(source).eval()(ids)
    wanted = torch.stack([theirs.start_logits[0], theirs.end_logits[0]], 1).numpy()
    assert wanted.std() > 0.1
    return np.abs(read.rows[0]["end_logits"][:count] - wanted).max()


def test_it_begins_as_its_source(cache, runtime):
    with eagerly():
        assert largest_difference(str(cache / "sources" / SOURCE), runtime) < 1e-4


@pytest.mark.hub
@pytest.mark.sweep
def test_it_begins_as_the_published_model(runtime):
    on_the_hub(SOURCE)

    print(difference := largest_difference(SOURCE, runtime))
    assert difference < 1e-3


def test_the_name_answers_and_fills_a_table_and_the_server_gives_the_same(schema, tmp_path, monkeypatch):
    monkeypatch.chdir(INVOICE.parent)

    done = wukong("read", "wukong-ask", INVOICE.name, "--schema", schema, "--table", tmp_path / "values.csv")
    asked = printed_by("read", "wukong-ask", INVOICE.name, "--question", "Who?", "--question", "When?")

    fields = json.loads(done.stdout)["fields"]
    [row] = csv.DictReader((tmp_path / "values.csv").read_text(encoding="utf-8-sig").splitlines())
    assert fields["items"] == [] and "line items need a trained model" in done.stderr
    assert "no `locale`, so documents that give no sign are read as in en_US" in done.stderr
    assert (row["date"], row["to_check"]) == (fields["date"]["value"], "date, total, items")
    assert Reader.load("wukong-ask", schema=schema).read(INVOICE.name).to_json()["fields"] == fields
    with Server(tmp_path, model="wukong-ask") as server:
        assert server.read(invoice(), question=["Who?", "When?"]).json()["answers"] == json.loads(asked)["answers"]
        assert server.read(invoice()).status_code == 422


def test_calibrating_makes_a_model_of_its_own_with_a_gate_and_a_test(schema, tmp_path):
    write_invoices(tmp_path / "data", 30, 0, lambda: None)
    options = {"data": tmp_path / "data", "schema": schema, "out": tmp_path / "model", "keep": 0.6}

    summary = calibrate("wukong-ask", **options)

    reader = Reader.load(tmp_path / "model")
    assert summary["values"]["documents"] == summary["new_documents"] == 24 and "cells" not in summary
    assert reader.calibrated and [it.name for it in reader.schema.fields] == ["date", "total"]
    assert not any(it.accepted for it in reader.read(INVOICE).fields.values())  # A random model earns nothing.
    assert evaluate(tmp_path / "model", data=tmp_path / "data")["protocol"]["documents"] == 6
    assert not Reader.load("wukong-ask").calibrated
    with pytest.raises(InputError, match="is not empty"):
        calibrate("wukong-ask", **options)
    with pytest.raises(SettingsError, match="has its own"):
        Reader.load(tmp_path / "model", schema=schema)


def test_offline_a_message_says_what_to_fetch_and_where_to_put_it(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub"), "WUKONG_CACHE": str(tmp_path)}

    done = wukong("read", "wukong-ask", INVOICE, "--question", "Who?", expect=1, env=os.environ | offline)

    assert f"hf download {SOURCE}" in done.stderr and f"copy FOLDER to {tmp_path / 'sources' / SOURCE}" in done.stderr
    assert list((tmp_path / "models").iterdir()) == []
