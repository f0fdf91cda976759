"""The promise of precision, where users rely on it: new senders, joined files, and `calibrate` and `evaluate`."""

import json
import shutil
from dataclasses import replace
from random import Random

import pytest

from tests.commands import printed_by
from tests.extraction.samples import page_of
from tests.stored.test_version_1 import STORED
from wukong_reader import InputError, Reader, calibrate, evaluate, train
from wukong_reader.extraction import boosting
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import document_json, pages_json
from wukong_reader.synth.invoices import write_invoices

# The second sender prints its totals the other way round, under the same key.
SENDERS = {
    "tools": ["Harbour Tools quay lane", "Invoice {number}", "Dated {date}", "Sum {total}", "Limit {other}"],
    "mills": ["Upland Mills ridge road", "Bill {number}", "Issued {date}", "Sum {other}", "Payable {total}"],
    "dairy": ["Meadow Dairy brook way", "Beleg {number}", "Datum {date}", "Sum {other}", "Betrag {total}"],
}


def invoice(sender, seed):
    random = Random(f"{sender} {seed}")
    values = {"number": f"A{random.randint(1000, 9999)}", "date": f"2024-03-{random.randint(13, 28)}"}
    values["total"] = f"{random.randint(100, 999)}.50"
    lines = [line.format(other=f"{random.randint(100, 999)}.25", **values) for line in SENDERS[sender]]
    page = page_of(*((line, 40, 30 * row) for row, line in enumerate(lines, 1)))
    return Document(file=f"{sender}-{seed}", pages=[page], fields={k: FieldValue(text=v) for k, v in values.items()})


def data_set(path, documents):
    path.write_text("".join(json.dumps(document_json(document) | {"file": None}) + "\n" for document in documents))
    return path


def read(model, path, *documents):
    pages = [replace(document.pages[0], number=number) for number, document in enumerate(documents, 1)]
    path.write_text(json.dumps(pages_json(Document(file="", pages=pages))))
    return Reader.load(model).read(path)


def accepted(result):
    return {name: value.value for name, value in result.fields.items() if value.accepted}


@pytest.fixture(scope="module")
def training():
    return [invoice(sender, seed) for sender in ("tools", "mills") for seed in range(20)]


@pytest.fixture(scope="module")
def trained(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("promise")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boosting, "ROUNDS", 10)
        patch.setattr(linear_fitting, "MIN_UPDATES", 0)
        data = data_set(folder / "keyed.jsonl", training)
        return train(
            "fields", data=data, out=folder / "model", settings={"fields.precision": 0.9, "fields.pretrained": False}
        )


@pytest.fixture
def model(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "model")


def test_training_scores_new_senders_apart_and_none_of_their_values_is_accepted(model, tmp_path):
    scores = json.loads((model / "model.json").read_bytes())["training"]["validation"]

    known = read(model, tmp_path / "known.json", invoice("tools", 99))
    new = read(model, tmp_path / "new.json", invoice("dairy", 99))

    assert scores["known_sender_field_f1"] == 1 and scores["new_sender_field_f1"] < 0.8
    assert accepted(known) == {name: label.text for name, label in invoice("tools", 99).fields.items()}
    assert accepted(new) == {} and "new_sender" in [reason.code for reason in new.reasons]


def test_calibrate_makes_a_sender_known_once_it_has_been_tested(model, tmp_path):
    data = data_set(tmp_path / "dairy.jsonl", [invoice("dairy", seed) for seed in range(30)])

    summary = calibrate(model, data=data, precision=0.8, force=True)

    assert (summary["values"]["documents"], summary["new_senders"]["values"]["documents"]) == (30, 1)
    assert "new_sender" not in [it.code for it in read(model, tmp_path / "a.json", invoice("dairy", 99)).reasons]


@pytest.mark.parametrize("senders", [("tools", "mills", "tools"), ("tools", "tools")])
def test_several_invoices_in_one_file_are_named_and_nothing_is_accepted(model, tmp_path, senders):
    result = read(model, tmp_path / "joined.json", *(invoice(it, 90 + seed) for seed, it in enumerate(senders)))

    assert [reason.page for reason in result.reasons if reason.code == "several_documents"] == [2]
    assert accepted(result) == {}


def test_an_invoice_with_its_copy_is_one_document(model, tmp_path):
    result = read(model, tmp_path / "twice.json", invoice("tools", 90), invoice("tools", 90))

    assert "several_documents" not in [reason.code for reason in result.reasons]


def test_calibrate_on_ten_documents_leaves_the_model_as_it_was_unless_forced(model, tmp_path):
    few = data_set(tmp_path / "few.jsonl", [invoice("tools", seed) for seed in range(50, 60)])
    before = {path.name: path.read_bytes() for path in model.iterdir()}

    with pytest.raises(InputError, match="is left as it was, since 10 documents do not show .* are right.*--force"):
        calibrate(model, data=few)

    assert {path.name: path.read_bytes() for path in model.iterdir()} == before
    assert json.loads(printed_by("calibrate", model, "--data", few, "--force"))["values"]["threshold"] is None


def test_evaluate_leaves_out_what_the_model_has_learned(model, training, tmp_path, caplog):
    mixed = data_set(tmp_path / "mixed.jsonl", [*training[:7], invoice("dairy", 0), invoice("tools", 99)])

    protocol = evaluate(model, data=mixed)["protocol"]

    assert (protocol["documents"], protocol["learned"]) == (2, 7) and "left out 7 document(s)" in caplog.text
    with pytest.raises(InputError, match="has learned from all its 40 documents"):
        evaluate(model, data=data_set(tmp_path / "all.jsonl", training))


@pytest.mark.slow
def test_a_stored_model_with_no_gate_accepts_nothing_until_new_documents_give_it_one(tmp_path, caplog):
    model = shutil.copytree(STORED / "fields/onnx", tmp_path / "model")
    (model / "gate.safetensors").unlink()
    write_invoices(tmp_path / "new", 30, 7)

    assert accepted(Reader.load(model).read(STORED / "fields/invoice.pdf")) == {}
    assert "accepts no value" in caplog.text and "wukong calibrate" in caplog.text
    summary = calibrate(model, data=tmp_path / "new/train", keep=0.95)

    assert summary["held_out_pages"] == summary["training_pages"] >= 24
    assert any(map(accepted, Reader.load(model).read_many(tmp_path / "new/train")))
