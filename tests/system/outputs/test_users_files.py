"""No command replaces a file that it did not write, and each replaces its own."""

import json
import shutil

import pytest

from tests.commands import CHECKOUT, printed_by
from wukong_reader import InputError, Reader, evaluate
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Document, GoldAnswer, Region
from wukong_reader.report.predictions import CocoWriter, coco_result
from wukong_reader.report.review_queue import ReviewQueue
from wukong_reader.synth import write_dataset
from wukong_reader.system.outputs.ownership import PREDICTIONS, is_ours

STORED = CHECKOUT / "tests/stored/version-1"
ONNX, PAGE, DATA = STORED / "onnx", STORED / "invoice.pdf", STORED / "unfinished/data"
TRAIN = ("train", "entities", "--data", DATA, "--model", "wukong-tiny")
HTML = '<!DOCTYPE html>\n<html lang="en">\n<head>\n<title>Notes on Wukong-Reader</title>'


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        ("index.html", HTML, ("pages", PAGE, "--report", ".")),
        ("index.html", HTML, ("check-data", DATA, "--report", ".")),
        ("index.html", HTML, ("read", ONNX, PAGE, "--review-queue", "queue", "--report", ".")),
        ("index.html", HTML, ("evaluate", ONNX, "--data", DATA, "--split", "train", "--report", ".")),
        ("index.html", HTML, ("ood", ONNX, "--data", DATA, "--split", "train", "--unfamiliar", PAGE, "--report", ".")),
        ("config.xml", "<View><Header value='mine'/></View>", ("read", ONNX, PAGE, "--review-queue", ".")),
        ("tasks.json", '[{"data": {"image": "a.png"}}]', ("read", ONNX, PAGE, "--review-queue", ".")),
        ("a.jsonl", '{"file": "a.png"}', ("evaluate", ONNX, "--data", DATA, "--predictions", "a.jsonl")),
        ("log.jsonl", '{"event": "mine"}', (*TRAIN, "--out", ".", "--resume")),
        ("model.safetensors", "another library's", (*TRAIN, "--out", ".", "--overwrite")),
        ("tokenizer.json", "{}", ("export", STORED / "model", "--format", "onnx", "--out", ".", "--overwrite")),
        ("val.jsonl", '{"file": "a.png"}', ("synth", "--pages", 3, "--out", ".", "--overwrite")),
        (
            "test/values.csv",
            "file,total\na.pdf,1\n",
            ("synth", "--pages", 3, "--invoices", "--out", ".", "--overwrite"),
        ),
        ("values.xlsx", "mine", ("demo", "--out", ".", "--overwrite")),
        ("documents.jsonl", "{}", ("pack", PAGE, "--out", ".", "--overwrite")),
    ],
)
def test_a_file_of_the_users_is_refused_before_anything_is_written(tmp_path, monkeypatch, name, content, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(content)

    with pytest.raises(InputError, match=f"{name}: would be replaced, but this command did not write it"):
        printed_by(*arguments)

    assert files_of(tmp_path) == {tmp_path / name: content.encode()}


def test_a_coco_file_replaces_only_its_like(tmp_path):
    for labels in (["figure"], ["table"]):
        with CocoWriter(tmp_path / "ours.json", labels):
            pass
    (tmp_path / "labels.json").write_text('{"info": {}, "images": [], "annotations": []}')

    with pytest.raises(InputError, match="did not write it"), CocoWriter(tmp_path / "labels.json", []):
        pass
    assert "table" in (tmp_path / "ours.json").read_text()


def test_each_command_replaces_its_own_output(tmp_path):
    write_dataset(data := tmp_path / "data", 3, 0)
    (tmp_path / "lines").touch()
    for _ in range(2):
        printed_by("synth", "--pages", 3, "--out", data, "--overwrite")
        printed_by("pages", PAGE, "--report", tmp_path)
        assert "invoice.pdf" in (tmp_path / "index.html").read_text()
        evaluate(ONNX, data=data, report=tmp_path, predictions=tmp_path / "lines")
        assert "Evaluation" in (tmp_path / "index.html").read_text()


def test_the_other_formats_of_predictions_are_recognised(tmp_path):
    asked = Document(file="a", pages=(), answers=[GoldAnswer("When?", "May", None, None)])
    task_class("qa").write_predictions(tmp_path / "answers", [(asked, asked)])
    (tmp_path / "regions").write_text(json.dumps([coco_result(Region("figure", 1, (0, 0, 9, 9), 0.5), "a", 1)]))

    assert is_ours(tmp_path / "answers", PREDICTIONS) and is_ours(tmp_path / "regions", PREDICTIONS)


def test_corrected_predictions_are_not_replaced_by_those_that_they_score(tmp_path):
    line = json.dumps(Reader.load(ONNX).read(shutil.copy(PAGE, tmp_path)).to_json())
    (labels := tmp_path / "test.jsonl").write_text(line)

    for data in (tmp_path, labels):
        with pytest.raises(InputError, match="holds the labels of this data set"):
            evaluate(ONNX, data=data, predictions=labels)
    assert labels.read_text() == line


def test_a_queue_keeps_the_labels_of_earlier_tasks_and_the_users_edits(tmp_path):
    def queue(*labels):
        with ReviewQueue(tmp_path, task_class("entities").learns_from, labels):
            return (tmp_path / "config.xml").read_text()

    queue("a & b")
    both = queue("total")
    assert "a &amp; b" in both and "total" in both

    (tmp_path / "config.xml").write_text(edited := both.replace('"total"', '"total" background="red"'))
    assert queue("total") == edited
    with pytest.raises(InputError, match="config.xml: has been edited, and lacks this model's labels"):
        queue("date")
