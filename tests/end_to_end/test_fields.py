"""From PDFs and a table of their values to a checked table, with no network."""

import json
import shutil

import pytest

from tests.commands import printed_by
from wukong_reader import InputError, Reader, SettingsError, calibrate, export, train
from wukong_reader.extraction import boosting
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.synth.invoices import write_invoices
from wukong_reader.synth.ood_page import write_tide_table


@pytest.fixture(scope="module", autouse=True)
def few_rounds():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boosting, "ROUNDS", 15)
        patch.setattr(linear_fitting, "MIN_UPDATES", 0)
        yield


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    write_invoices(folder := tmp_path_factory.mktemp("invoices"), 20, 0)
    return folder


@pytest.fixture(scope="module")
def model(data, tmp_path_factory):
    """So few documents can only show a low precision."""
    return train("fields", data=data, out=tmp_path_factory.mktemp("model"), settings={"fields.precision": 0.7})


def test_a_model_of_sixteen_documents_has_no_network_and_a_gate_that_knows_another_kind_of_page(model, data, tmp_path):
    write_tide_table(tmp_path / "tides.pdf")
    reader = Reader.load(model)

    invoice = reader.read(data / "train/invoice-0001.pdf")
    tides = reader.read(tmp_path / "tides.pdf")

    assert {path.stem for path in model.iterdir()} == {"model", "stack", "gate", "acceptance"}
    assert invoice.fields["total"].accepted and invoice.familiarity[1].nearest[0].file.endswith("invoice-0001.pdf")
    assert "unfamiliar" in [reason.code for reason in tides.reasons]
    assert not any(value.accepted for value in tides.fields.values())


@pytest.mark.parametrize("options", [{"format": "onnx", "int8": True}, {"format": "mindir"}])
def test_an_export_gives_the_same_results(model, data, tmp_path, options):
    file = data / "test/invoice-0017.pdf"

    assert export(model, out=tmp_path, **options)["gate"]

    assert printed_by("read", tmp_path, file) == printed_by("read", model, file)
    assert json.loads((tmp_path / "model.json").read_bytes())["export"]["format"] == options["format"]


def test_calibrate_sets_the_gate_by_the_folds_unless_there_are_enough_new_pages(model, data, tmp_path):
    model = shutil.copytree(model, tmp_path / "model")

    known = calibrate(model, data=data / "train", keep=0.5)
    few = calibrate(model, data=data / "test", keep=0.9)
    enough = calibrate(model, data=data / "test", keep=0.5)

    assert known["held_out_pages"] == known["training_pages"] >= 16
    assert few["held_out_pages"] == known["training_pages"] + enough["held_out_pages"]
    assert 4 <= enough["held_out_pages"] < 9 and few["threshold"] < known["threshold"]


def test_only_fields_can_start_from_a_model_with_no_network(model, data, tmp_path):
    with pytest.raises(SettingsError, match="has no network to start from; name a size"):
        train("entities", data=data, out=tmp_path, model=model)
    with pytest.raises(InputError, match="has 4 different documents, and training needs 5"):
        train("fields", data=data / "test", out=tmp_path, model=model)


def test_too_few_documents_are_refused(tmp_path):
    write_invoices(tmp_path / "few", 4, 0)

    with pytest.raises(InputError, match="has 3 different documents, and training needs 5"):
        train("fields", data=tmp_path / "few", out=tmp_path / "model")
