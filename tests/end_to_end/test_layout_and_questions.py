"""Layout and questions through the real commands."""

import json
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from pycocotools.coco import COCO

from tests.commands import assignments, logged, printed_by, wukong
from tests.datasets.loading import loaded
from tests.documents.samples import write_pdf
from wukong_reader import Reader, SettingsError, evaluate
from wukong_reader.datasets import jsonl
from wukong_reader.documents.load import load_document
from wukong_reader.page import Answer
from wukong_reader.page.geometry import iou, union
from wukong_reader.results import document_json

pytestmark = pytest.mark.slow


KEYS = ("name", "date", "total", "city", "phone", "order")
WORDS = ("red", "oak", "sun", "map", "ink", "tea", "fox", "bay", "12", "345", "67", "890")


def write_forms(folder, split, count, random):
    """Each form has four of the keys, in any order, with values of up to three words. It is asked for all six."""
    lines = []
    for index in range(count):
        values = {key: " ".join(random.choice(WORDS, random.integers(1, 4))) for key in random.permutation(KEYS)[:4]}

        def draw(canvas, values=values):
            for row, (key, value) in enumerate(values.items()):
                canvas.drawString(40, 250 - 30 * row, f"{key}: {value}")

        form = load_document(write_pdf(folder / f"{split}-{index}.pdf", draw))
        (page,) = form.pages
        answers = {key: Answer(f"What is the {key}?", None, None, None) for key in KEYS}
        for row, (key, value) in enumerate(values.items()):
            box = union([word.box for word in page.words if word.line == row][1:])
            answers[key] = replace(answers[key], text=value, page=1, box=box)
        lines.append(json.dumps(document_json(replace(form, answers=list(answers.values())))))
    (folder / f"{split}.jsonl").write_text("\n".join(lines))


def trained(task, size, data, folder, settings):
    printed_by("train", task, "--data", data, "--model", size, "--out", folder, *assignments(settings))
    return folder


def test_layout_is_learned_scored_drawn_and_written_as_coco(runtime, tmp_path):
    data = tmp_path / "data"
    printed_by("synth", "--out", data, "--pages", 30)
    model = trained("layout", "wukong-tiny", data, tmp_path / "model", {"train.max_steps": 70, "train.batch_size": 2})
    gold = loaded(jsonl, data, "test")[0]
    outputs = ("--coco", tmp_path / "found.json", "--report", tmp_path / "read")

    scores = evaluate(model, data=data, report=tmp_path / "errors")
    result = json.loads(printed_by("read", model, gold.file, *outputs))

    assert scores["ap50"] > 0.5 and scores["protocol"]["modality"] == "vision"
    assert "ap50" in (tmp_path / "errors/index.html").read_text()
    assert min(region["confidence"] for region in result["regions"]) >= 0.5
    assert max(iou(region["box"], wanted.box) for region in result["regions"] for wanted in gold.regions) > 0.8
    assert len(COCO(tmp_path / "found.json").anns) == len(result["regions"])
    assert "needs a model trained for qa" in wukong("read", model, gold.file, "--question", "Who?", expect=2).stderr


def test_questions_are_learned_and_answered_over_the_pages_of_a_file(runtime, tmp_path):
    data, random = tmp_path, np.random.default_rng(0)
    for split, count in {"train": 100, "val": 3, "test": 10}.items():
        write_forms(data, split, count, random)
    settings = {"train.max_steps": 240, "data.lengths": "[32]", "data.overlap": 8}
    model = trained("qa", "bert-tiny", data, tmp_path / "model", settings)
    gold = loaded(jsonl, data, "test")[0]
    longer = pypdfium2.PdfDocument.new()
    longer.new_page(595, 842)
    longer.import_pages(pypdfium2.PdfDocument(gold.file))
    longer.save(tmp_path / "two.pdf")
    asked = [part for answer in gold.answers for part in ("--question", answer.question)]

    scores = evaluate(model, data=data, predictions=tmp_path / "submission.json")
    result = json.loads(printed_by("read", model, tmp_path / "two.pdf", *asked))

    # Picking one of a form's four values at random gives about 0.3, and always abstaining gives 0.
    assert scores["questions"]["answerable"]["anls"] > 0.9 and scores["questions"]["unanswerable"]["anls"] > 0.9
    assert "anls" in logged(model)[-1]["validation"]
    submitted = json.loads((tmp_path / "submission.json").read_text())
    assert len(submitted) == sum(len(document.answers) for document in loaded(jsonl, data, "test"))
    found = [answer for answer in result["answers"] if answer["text"]]
    assert {answer["page"] for answer in found} == {2}
    assert sum(it["text"] == wanted.text for it, wanted in zip(result["answers"], gold.answers, strict=True)) >= 5
    with pytest.raises(SettingsError, match="ask one with --question"):
        Reader.load(model).read(gold.file)
