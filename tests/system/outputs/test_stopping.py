"""A stopped or killed command keeps its finished work, and does not block the same command."""

import json
import os
import signal
import subprocess
import sys
from importlib import import_module
from unittest.mock import patch

import pytest

from tests.commands import CHECKOUT, COMMAND, printed_by
from wukong_reader import InputError, Reader, calibrate, export, train
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.pipeline.gate_file import load_gate
from wukong_reader.synth import write_invoices
from wukong_reader.system.outputs.folders import exclusive
from wukong_reader.system.outputs.signals import uninterrupted

STORED = CHECKOUT / "tests/stored/version-1"
# This is the command, with a stand-in for the graph's writer that is stopped halfway.
STOPPED_EXPORT = """
import os, sys, types
from wukong_reader.cli import main

def run_export(source, gate, draft, *_):
    (draft / "model.onnx").write_text("half")
    os.kill(os.getpid(), int(os.environ["SIGNAL"]))

sys.modules["wukong_reader.workflows.export.run"] = types.SimpleNamespace(run_export=run_export)
main()
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_read_keeps_what_it_has_done(scans, tmp_path, number):
    outputs = ["--review-queue", tmp_path / "queue", "--report", tmp_path / "report"]
    arguments = [*COMMAND, "read", STORED / "onnx", *[scans] * 500, *outputs]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        first, *_ = (json.loads(process.stdout.readline())["file"] for _ in range(3))
        process.send_signal(number)
        process.send_signal(number)
        errors = process.communicate()[1]

    queued = [task["data"]["about"] for task in json.loads((tmp_path / "queue/tasks.json").read_text())]
    assert queued[0].startswith(first) and "Traceback" not in errors
    if number == signal.SIGTERM:
        assert process.returncode == 143 and len(queued) >= 3
        assert first in (tmp_path / "report/index.html").read_text()
    printed_by("read", STORED / "onnx", scans, *outputs)
    assert len(json.loads((tmp_path / "queue/tasks.json").read_text())) == 4


def test_an_interrupt_waits_for_a_save(request):
    saved, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores SIGINT.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        signal.raise_signal(signal.SIGINT)
        saved.append(True)
    assert saved


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_export_can_be_repeated(tmp_path, number):
    def copy_stored(source, gate, draft, *_):
        for path in (STORED / "onnx").iterdir():
            (draft / path.name).write_bytes(path.read_bytes())

    arguments = ["export", STORED / "model", "--format", "onnx", "--out", tmp_path]
    subprocess.run([sys.executable, "-c", STOPPED_EXPORT, *arguments], env=os.environ | {"SIGNAL": str(number.value)})
    assert any(tmp_path.rglob("model.onnx")) == (number == signal.SIGKILL)

    with patch("wukong_reader.workflows.export.run.run_export", copy_stored):
        export(STORED / "model", format="onnx", out=tmp_path)

    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in (STORED / "onnx").iterdir()}
    with pytest.raises(InputError, match="is not empty; give --overwrite"):
        export(STORED / "model", format="onnx", out=tmp_path)


def test_only_our_own_drafts_are_cleared_away(tmp_path):
    for name in (".export-a1b2c3d4/tokenizer.json", ".export-settings/notes.txt", ".tmpMINE00"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / ".tmpAb12Cd").write_bytes((STORED / "onnx/gate.safetensors").read_bytes()[:99])

    with exclusive(tmp_path):
        pass

    assert {path.name for path in tmp_path.iterdir()} == {".export-settings", ".tmpMINE00"}


def test_a_stopped_synth_can_be_repeated_but_a_finished_one_takes_overwrite(tmp_path):
    def stopped(*arguments):
        with patch("wukong_reader.synth.write_tables", side_effect=SystemExit), pytest.raises(SystemExit):
            printed_by(*arguments)

    synth = ("synth", "--pages", 3, "--out", tmp_path)
    stopped(*synth)
    printed_by(*synth)
    assert (tmp_path / "test.jsonl").exists()

    stopped(*synth, "--overwrite")
    with pytest.raises(InputError, match="already exists"):
        printed_by(*synth)


@pytest.fixture
def stored_gate(monkeypatch):
    """Fitting a gate would compile a graph, and these tests only ask whether one is saved."""
    gate = load_gate(ModelFolder(STORED / "onnx"))
    for module in ("calibrate", "train.labelled"):
        monkeypatch.setattr(import_module(f"wukong_reader.workflows.{module}"), "fit_gate", lambda *_: gate)


def test_a_stopped_calibrate_can_be_repeated(runtime, stored_gate, scans, tmp_path):
    options = {"data": scans, "out": tmp_path / "zero-shot", "keep": 0.5}
    with patch("wukong_reader.workflows.calibrate.save_gate", side_effect=SystemExit), pytest.raises(SystemExit):
        calibrate("wukong-tiny", **options)

    calibrate("wukong-tiny", **options)

    assert Reader.load(tmp_path / "zero-shot").calibrated


def test_a_run_that_was_killed_before_its_first_checkpoint_can_be_repeated(runtime, tmp_path):
    (tmp_path / "log.jsonl").write_bytes((STORED / "unfinished/run/log.jsonl").read_bytes())

    with pytest.raises(InputError, match="no such data set"):  # So the folder has passed its checks.
        train("entities", data=tmp_path / "absent", out=tmp_path)


def test_resume_fits_the_gate_of_a_model_that_has_no_steps_to_repeat(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("wukong_reader.extraction.boosting.ROUNDS", 2)
    monkeypatch.setattr("wukong_reader.extraction.evidence.linear_fitting.MIN_UPDATES", 0)
    write_invoices(tmp_path / "data", 7, 0)
    options = {"data": tmp_path / "data", "out": tmp_path / "model"}
    with patch("wukong_reader.workflows.train.fields_fit.save_gate", side_effect=SystemExit), pytest.raises(SystemExit):
        train("fields", **options)
    with pytest.raises(InputError, match="give --resume to go on"):
        train("fields", **options)

    train("fields", **options, resume=True)

    assert Reader.load(tmp_path / "model").calibrated
    (tmp_path / "model/gate.safetensors").unlink()
    train("fields", **options, resume=True)
    assert "has no gate; `wukong calibrate" in caplog.text
