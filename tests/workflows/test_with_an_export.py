"""Evaluating, calibrating, the study and the demo, on the stored export, which has no graph to compile."""

import json
import re
import shutil

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from tests.commands import CHECKOUT, printed_by
from tests.datasets.loading import loaded
from tests.documents.samples import write_pdf
from wukong_reader import Reader, calibrate, evaluate
from wukong_reader.cli import demo
from wukong_reader.datasets import jsonl
from wukong_reader.ood import intervals
from wukong_reader.synth import write_dataset

STORED = CHECKOUT / "tests/stored/version-1/onnx"
FIELDS = CHECKOUT / "tests/stored/version-1/fields/onnx"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Its test split has eight PDFs, which `read` gives the same words as their labels have."""
    folder = tmp_path_factory.mktemp("data")
    write_dataset(folder, 24, 1)
    lines = [line for line in (folder / "train.jsonl").read_text().splitlines() if ".pdf" in json.loads(line)["file"]]
    (folder / "test.jsonl").write_text("\n".join(lines[:8]))
    (folder / "val.jsonl").write_text("\n".join(lines[8:]))
    return folder


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(STORED, tmp_path / "model")


def test_evaluate_gives_the_share_sent_to_review_and_the_score_of_the_rest(model, data, tmp_path):
    def spans(documents):
        return {(it.file, entity.label, entity.words) for it in documents for entity in it.entities}

    calibrate(model, data=data, keep=0.5)
    gold = loaded(jsonl, data, "test")
    results = list(Reader.load(model).read_many(it.file for it in gold))
    accepted = [index for index, result in enumerate(results) if result.verdict == "accept"]
    wanted, found = (spans(documents[index] for index in accepted) for documents in (gold, results))

    scores = evaluate(model, data=data, predictions=tmp_path / "lines.jsonl")

    assert 0 < len(accepted) < 8 and scores["review_rate"] == 1 - len(accepted) / 8
    assert scores["accepted_f1"] == pytest.approx(2 * len(wanted & found) / (len(wanted) + len(found)))
    assert scores["accepted_f1"] != scores["f1"] and scores["protocol"]["gate"] == "mahalanobis"
    written = [json.loads(line)["verdict"] for line in (tmp_path / "lines.jsonl").read_text().splitlines()]
    assert written == [result.verdict for result in results]


def test_accepted_files_that_have_no_labels_get_no_score(model, data, tmp_path):
    calibrate(model, data=data, keep=0.5)
    lines = [json.loads(line) for line in (data / "test.jsonl").read_text().splitlines()]
    for line, result in zip(lines, Reader.load(model).read_many(data / it["file"] for it in lines), strict=True):
        line |= {"file": result.file} | ({"entities": [], "links": []} if result.verdict == "accept" else {})
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, lines)))

    scores = evaluate(model, data=tmp_path / "test.jsonl")

    assert 0 < scores["review_rate"] < 1 and scores["f1"] > 0 and scores["accepted_f1"] is None


def test_without_a_usable_gate_the_other_scores_are_the_same(model, data, caplog):
    gated = evaluate(model, data=data)
    (model / "gate.safetensors").write_bytes(b"damaged")
    damaged = evaluate(model, data=data)
    (model / "gate.safetensors").unlink()
    text = printed_by("evaluate", model, "--data", data)

    of_the_gate = dict.fromkeys(["review_rate", "accepted_f1", "accepted_link_f1", "accepted_gold_entity_link_f1"])
    assert damaged == gated | of_the_gate | {"protocol": gated["protocol"] | {"gate": None}}
    assert "gate.safetensors: is damaged" in caplog.text
    assert f"{gated['f1']:.4f}" in text and "review_rate" not in text and "None" not in text


def test_the_study_gives_the_review_rates_of_reading_file_by_file(model, data, tmp_path, monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 2)
    (tmp_path / "tables").mkdir()
    for number in range(3):
        write_pdf(
            tmp_path / f"tables/{number}.pdf", lambda canvas, n=number: canvas.drawString(9, 9, f"{n} 12 34 " * 9)
        )
    asked = ("ood", model, "--data", data, "--unfamiliar", tmp_path / "tables")

    table = json.loads(printed_by(*asked, "--json", "--report", tmp_path / "report"))

    files = {"familiar": [it.file for it in loaded(jsonl, data, "test")], "tables": tmp_path / "tables"}
    verdicts = {name: [it.verdict for it in Reader.load(model).read_many(given)] for name, given in files.items()}
    assert table["review_rates"] == {name: np.mean(np.array(found) == "review") for name, found in verdicts.items()}
    assert table["review_rates"]["tables"] > table["review_rates"]["familiar"]
    assert "mahalanobis" in (tmp_path / "report/index.html").read_text()
    assert "sent to review: familiar" in printed_by(*asked)


def test_the_demo_reads_unseen_invoices_and_an_unfamiliar_page_into_a_table(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "PAGES", 3)
    monkeypatch.setattr(demo, "INVOICES", 10)
    monkeypatch.setattr("wukong_reader.workflows.train.train", lambda *_, out, **__: shutil.copytree(FIELDS, out))

    lines = printed_by("demo", "--out", tmp_path / "demo")

    f1 = evaluate(FIELDS, data=tmp_path / "demo/invoices")["field_f1"]
    assert f"On 2 other synthetic documents, the F1 is {f1:.3f}" in lines and "never saw: review" in lines
    assert "tides.pdf" in (tmp_path / "demo/report/index.html").read_text()
    assert len(CalamineWorkbook.from_path(tmp_path / "demo/values.xlsx").get_sheet_by_name("values").to_python()) == 4


def test_the_readmes_python_runs(tmp_path, monkeypatch, capsys):
    (tmp_path / "wukong-demo/invoices/test").mkdir(parents=True)
    (tmp_path / "wukong-demo/model").symlink_to(FIELDS)
    shutil.copy(FIELDS.with_name("invoice.pdf"), tmp_path / "wukong-demo/invoices/test/invoice-0201.pdf")
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (CHECKOUT / "README.md").read_text(encoding="utf-8"), re.DOTALL)

    exec(example, {})

    verdict, *fields = capsys.readouterr().out.splitlines()
    assert verdict in ("accept", "review") and [line.split()[0] for line in fields] == ["date", "total"]
