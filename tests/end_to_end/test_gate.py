"""Train a classifier with a class held out, then catch that class, study the scorers, and learn from the review."""

import json
import shutil
from itertools import product
from unittest.mock import patch

import numpy as np
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas
from sklearn.metrics import roc_auc_score

from tests.commands import assignments, printed_by
from tests.documents.samples import write_tsv
from tests.models import eagerly
from wukong_reader import InputError, ModelError, Reader, SettingsError, calibrate, evaluate, train
from wukong_reader.workflows.study import study
from wukong_reader.workflows.train import run

pytestmark = pytest.mark.slow

STRANGE = "receipt"
KINDS = {  # words, left margin, words a line
    "form": ("Name: Date: Phone: Street: Signed: City:", 10, 1),
    "letter": ("dear thank you for your kind reply we hope", 30, 6),
    STRANGE: ("1.50 12.00 CASH VAT 3.75 TOTAL", 170, 2),
}
SHORT = {"data.lengths": [64], "data.overlap": 0, "profile.threads": 1}


def write_page(path, kind, random):
    words, left, per_line = KINDS[kind]
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), (300, 400))
    for line in range(random.integers(6, 10)):
        canvas.drawString(left + random.integers(20), 370 - 30 * line, " ".join(random.choice(words.split(), per_line)))
    canvas.save()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root, random = tmp_path_factory.mktemp("我的 classes"), np.random.default_rng(0)
    for (split, count), kind in product({"train": 20, "val": 12, "test": 8}.items(), KINDS):
        for index in range(count):
            write_page(root / split / kind / f"{split}-{kind}-{index}.pdf", kind, random)
    return root


@pytest.fixture(scope="module")
def model(runtime, tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("model")
    settings = assignments(SHORT | {"train.max_steps": 60, "train.batch_size": 4})
    printed_by(
        "train", "classify", "--data", data, "--model", "wukong-tiny", "--hold-out", STRANGE, "--out", folder, *settings
    )
    return folder


@pytest.fixture(scope="module")
def reader(runtime, model):
    return Reader.load(model)


@pytest.fixture
def copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "copy")


def files(data, strange):
    return [path for path in sorted(data.glob("test/*/*")) if (path.parent.name == STRANGE) == strange]


def test_training_fits_a_gate_that_keeps_familiar_files_and_catches_others(data, reader):
    familiar, strange = ([reader.read(path) for path in files(data, kind)] for kind in (False, True))

    assert STRANGE not in reader.labels
    assert np.mean([result.verdict == "accept" for result in familiar]) > 0.75
    assert np.mean([result.verdict == "review" for result in strange]) > 0.75
    nearest = familiar[0].familiarity[1].nearest[0]
    assert (data / nearest.file).exists() and nearest.file.startswith(f"train/{nearest.label}/")


def test_the_study_agrees_with_reading_file_by_file(data, model, reader, tmp_path):
    table = json.loads(printed_by("ood", model, "--data", data, "--hold-out", STRANGE, "--json", "--report", tmp_path))

    results = [reader.read(path) for path in files(data, False) + files(data, True)]
    is_familiar = np.arange(len(results)) < len(files(data, False))
    right = [result.label.name == path.parent.name for path, result in zip(files(data, False), results, strict=False)]
    (row,) = [row for row in table["results"] if row["scorer"] == table["default_scorer"]]
    assert row["auroc"] == pytest.approx(roc_auc_score(is_familiar, [each.familiarity[1].score for each in results]))
    assert row["unfamiliar"] == STRANGE and row["auroc_interval"][0] <= row["auroc"] <= row["auroc_interval"][1]
    assert table["accuracy"] == evaluate(model, data=data)["accuracy"] == pytest.approx(np.mean(right))
    assert np.mean(right) > 0.9
    assert (tmp_path / "index.html").read_text().count("data:image/png") == len(table["results"]) + 1


def test_several_pages_give_one_class_and_one_verdict(data, reader, tmp_path):
    usual, pdf = files(data, False)[0], pypdfium2.PdfDocument.new()
    odd = min(files(data, True), key=lambda path: reader.read(path).familiarity[1].score)
    for path in (usual, usual, odd, usual):
        pdf.import_pages(pypdfium2.PdfDocument(path))
    pdf.save(tmp_path / "mixed.pdf")

    result = reader.read(tmp_path / "mixed.pdf")

    assert (result.label.name, result.verdict) == (usual.parent.name, "review")
    assert [(reason.code, reason.page) for reason in result.reasons] == [("unfamiliar", 3)]
    assert result.familiarity[1].threshold < reader.read(usual).familiarity[1].threshold


def test_a_page_with_no_words_and_no_image_goes_to_review(reader, tmp_path):
    result = reader.read(write_tsv(tmp_path / "empty.tsv", []))

    assert (result.verdict, result.label, [reason.code for reason in result.reasons]) == ("review", None, ["no_words"])


def test_calibrating_again_changes_the_scorer_and_the_rate_and_needs_no_labels(runtime, data, copy, tmp_path):
    (tmp_path / "loose").mkdir()
    for path in files(data, False) + [path for path in data.glob("train/*/*") if path.parent.name != STRANGE][:3]:
        shutil.copy(path, tmp_path / "loose")

    fitted = calibrate(copy, data=tmp_path / "loose", scorer="knn1", keep=0.5)

    results = [Reader.load(copy).read(path) for path in files(data, False)[:1]]
    assert (fitted["scorer"], fitted["held_out_pages"]) == ("knn1", len(files(data, False)))
    assert (results[0].familiarity[1].scorer, results[0].familiarity[1].threshold) == ("knn1", fitted["threshold"])


def test_a_refused_calibration_keeps_the_gate(data, copy):
    before = (copy / "gate.safetensors").read_bytes()

    with pytest.raises(InputError, match="keeping 0.99 needs 99 held-out pages"):
        calibrate(copy, data=data, keep=0.99)
    with pytest.raises(SettingsError, match="--split train"):
        calibrate(copy, data=data, split="train")
    with pytest.raises(SettingsError, match="scorer knn: "):
        calibrate(copy, data=data, scorer="knn")
    with pytest.raises(SettingsError, match="--hold-out form: the model must be trained with that too"):
        study(copy, data=data, hold_out=["form"])
    assert (copy / "gate.safetensors").read_bytes() == before


def test_a_damaged_gate_is_named(copy):
    path = copy / "gate.safetensors"
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    with pytest.raises(ModelError, match="gate.safetensors: is damaged: its checksum is wrong"):
        Reader.load(copy)


def test_a_model_with_no_fine_tuning_gets_a_gate(runtime, data, tmp_path):
    settings = SHORT | {"data.hold_out": [STRANGE]}
    with pytest.raises(SettingsError, match="scorer energy: this scorer needs logits"):
        calibrate("bert-tiny", data=data, out=tmp_path, scorer="energy", settings=settings)

    calibrate("bert-tiny", data=data, out=tmp_path, settings=settings)

    zero_shot = Reader.load(tmp_path)
    results = [zero_shot.read(path) for path in files(data, False)]
    assert {result.label for result in results} == {None}
    assert np.mean([result.verdict == "accept" for result in results]) > 0.75


def test_reviewed_pages_train_the_next_model_which_refuses_the_old_gate(runtime, data, model, tmp_path, caplog):
    queue = tmp_path / "queue"
    lines = printed_by("read", model, data / "test" / STRANGE, "--review-queue", queue).splitlines()
    tasks = json.loads((queue / "tasks.json").read_text())
    assert len(tasks) == sum(json.loads(line)["verdict"] == "review" for line in lines)
    for task in tasks:
        task["annotations"] = task.pop("predictions")
        task["annotations"][0]["result"][0]["value"]["choices"] = ["till slip"]
    (queue / "export.json").write_text(json.dumps(tasks))

    few = tmp_path / "few"
    for path in files(data, False)[::8]:
        (few / path.parent.name).mkdir(parents=True)
        shutil.copy(path, few / path.parent.name)
    settings = SHORT | {"train.max_steps": 1, "gate.keep": 0.99}
    with eagerly(), patch.object(run, "SAMPLED_ROWS", 2):
        following = train("classify", data=[few, queue], model=model, out=tmp_path / "next", settings=settings)

    assert "has no gate, so its verdicts are uncalibrated: keeping 0.99 needs 99" in caplog.text
    assert "till slip" in json.loads((following / "model.json").read_text())["labels"]
    shutil.copy(model / "gate.safetensors", following)
    with pytest.raises(ModelError, match="was fitted on other weights"):
        Reader.load(following)
