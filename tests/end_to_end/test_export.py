"""Export the stored model through the real command, and use the result as a model."""

import json
import os
import shutil

import mindspore.train.serialization
import onnx
import pytest

from tests.commands import CHECKOUT, wukong
from wukong_reader import InputError, ModelError, Reader, SettingsError, calibrate, evaluate, export, train
from wukong_reader.synth import write_dataset
from wukong_reader.workflows.export import onnx_operators
from wukong_reader.workflows.export.tracing import trace

pytestmark = pytest.mark.slow

STORED = CHECKOUT / "tests/stored/version-1"
MODEL, INVOICE = STORED / "model", STORED / "invoice.pdf"


def fields(result):
    return [(entity.label, entity.words) for entity in result.entities], [(it.source, it.target) for it in result.links]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_dataset(folder, 40, 1)
    shutil.copy(folder / "train.jsonl", folder / "val.jsonl")  # so that there are enough for a gate
    lines = (folder / "train.jsonl").read_text().splitlines(keepends=True)
    (folder / "train.jsonl").write_text("".join(lines[:12]))
    (folder / "val.jsonl").write_text("".join(lines[12:]))
    return folder


@pytest.fixture(scope="module")
def wanted(runtime):
    return Reader.load(MODEL).read(INVOICE)


@pytest.fixture(scope="module")
def onnx_folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("我的 exports") / "onnx"
    done = wukong("export", MODEL, "--format", "onnx", "--out", out, cwd=out.parent)
    summary = json.loads(done.stdout)
    assert summary["gate"] and 0 < summary["difference"] < 1e-4
    assert list(out.parent.iterdir()) == [out]
    return out


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    return tmp_path_factory.mktemp("traces"), {}


@pytest.fixture
def traced_once(traces, monkeypatch):
    """Tracing compiles a graph. These tests are about what follows it, so they share the first trace."""
    folder, made = traces

    def trace_or_reuse(model, page, scratch, for_onnx):
        if not made:
            made["trace"] = trace(model, page, folder, for_onnx)
        return made["trace"]

    monkeypatch.setattr("wukong_reader.workflows.export.run.trace", trace_or_reuse)


@pytest.fixture
def own_copy(onnx_folder, tmp_path):
    return shutil.copytree(onnx_folder, tmp_path / "copy")


def test_onnx_gives_the_same_fields_links_and_familiarity(onnx_folder, wanted):
    found = Reader.load(onnx_folder).read(INVOICE)

    assert fields(found) == fields(wanted) and wanted.links
    assert found.familiarity[1].score == pytest.approx(wanted.familiarity[1].score, rel=1e-3)
    assert len({file.stat().st_mode for file in onnx_folder.iterdir()}) == 1


def test_with_onnx_no_command_imports_mindspore(own_copy, data, tmp_path):
    (tmp_path / "mindspore.py").write_text("raise ImportError('no MindSpore here')")
    without = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}

    scores = json.loads(wukong("evaluate", own_copy, "--data", data, "--json", **without).stdout)
    wukong("calibrate", own_copy, "--data", data, "--scorer", "knn1", **without)
    read = json.loads(wukong("read", own_copy, INVOICE, "--report", tmp_path / "report", **without).stdout)

    assert scores["f1"] == pytest.approx(evaluate(MODEL, data=data)["f1"], abs=0.002) and scores["f1"] > 0.5
    assert read["pages"][0]["familiarity"]["scorer"] == "knn1"


def test_reading_a_pdf_imports_nothing_slow(onnx_folder):
    timing = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}  # Unlike -X importtime, it reaches the worker.
    lines = wukong("read", onnx_folder, INVOICE, env=timing).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}

    assert "onnxruntime" in imported
    assert not imported & {"scipy", "sklearn", "matplotlib", "rapidocr", "pandas"}


def test_batch_norms_are_folded_and_leave_no_weights_behind(onnx_folder):
    graph = onnx.load(onnx_folder / "model.onnx").graph
    operators = {node.op_type for node in graph.node}

    assert "Conv" in operators and "BatchNormalization" not in operators
    assert {tensor.name for tensor in graph.initializer} <= {name for node in graph.node for name in node.input}


def test_int8_keeps_the_gate_unless_it_is_fitted_again(wanted, traced_once, own_copy, data, tmp_path, caplog):
    (own_copy / "notes.txt").write_text("mine")

    assert export(MODEL, format="onnx", int8=True, out=own_copy, overwrite=True)["gate"]
    assert "give --data to refit it" in caplog.text and (own_copy / "notes.txt").read_text() == "mine"
    assert Reader.load(own_copy).read(INVOICE).familiarity[1].threshold == wanted.familiarity[1].threshold

    summary = export(MODEL, format="onnx", int8=True, out=tmp_path / "fitted", data=data)
    (own_copy / "gate.safetensors").unlink()  # Otherwise `calibrate` would keep its bank.
    calibrate(own_copy, data=data)

    assert summary["gate"] and summary["difference"] > 1e-4
    first, second = (Reader.load(it).read(INVOICE).familiarity[1] for it in (own_copy, tmp_path / "fitted"))
    assert first == second and first.nearest[0].file.endswith(".pdf")


@pytest.mark.parametrize("format", ["mindir", "onnx"])
def test_a_model_too_large_for_one_file(runtime, wanted, tmp_path, monkeypatch, format):
    monkeypatch.setattr(mindspore.train.serialization, "TOTAL_SAVE", 1)  # in KB

    export(MODEL, format=format, out=tmp_path / "out")
    moved = (tmp_path / "out").rename(tmp_path / "搬 moved")

    assert (moved / "model_variables").is_dir() == (format == "mindir")
    assert fields(Reader.load(moved).read(INVOICE)) == fields(wanted)


def test_a_wrong_graph_is_not_saved_and_the_earlier_export_stays(runtime, traced_once, own_copy, monkeypatch):
    before = {file.name: file.read_bytes() for file in own_copy.iterdir()}
    monkeypatch.setitem(onnx_operators.RULES, "Exp", onnx_operators.RULES["Sigmoid"])

    with pytest.raises(ModelError, match="is not exported, as its .* would differ"):
        export(MODEL, format="onnx", out=own_copy, overwrite=True)

    assert {file.name: file.read_bytes() for file in own_copy.iterdir()} == before


@pytest.mark.parametrize("name", ["model.onnx", "model.onnx.data"])
def test_a_damaged_file_is_named(own_copy, name):
    (own_copy / name).write_bytes((own_copy / name).read_bytes()[:-9])

    with pytest.raises(ModelError, match=f"{name}: is damaged"):
        Reader.load(own_copy)


def test_what_cannot_work_is_refused_at_once(onnx_folder, data, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(SettingsError, match="--int8: needs --format onnx"):
        export(MODEL, format="mindir", int8=True, out=out)
    with pytest.raises(SettingsError, match="is not onnx or mindir"):
        export(MODEL, format="air", out=out)
    with pytest.raises(InputError, match="holds a trained model"):
        export(MODEL, format="onnx", out=shutil.copytree(MODEL, tmp_path / "trained"), overwrite=True)
    with pytest.raises(InputError, match="give --overwrite"):
        export(MODEL, format="onnx", out=onnx_folder)
    with pytest.raises(ModelError, match="is an export"):
        export(onnx_folder, format="onnx", out=out)
    with pytest.raises(ModelError, match="is an export"):
        train("entities", data=data, model=onnx_folder, out=out)
    with pytest.raises(SettingsError, match="its network cannot be changed"):
        evaluate(onnx_folder, data=data, settings={"model.image.size": 448})
    assert not out.exists()
