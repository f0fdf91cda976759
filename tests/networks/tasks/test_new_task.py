"""A task that is all in this file, and that the product learns of from one line.

It picks the one word of a document that is its total. Its loss is a softmax over the words of all pages.
"""

import json

import numpy as np
import pytest
from mindspore import nn, ops

from tests.commands import assignments, logged, printed_by
from tests.documents.samples import write_pdf
from wukong_reader import Entity, Reader, Result
from wukong_reader.documents.load import load_document
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.networks.batching.builder import place_in_row
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.tasks import TASKS
from wukong_reader.networks.tasks.base import Task
from wukong_reader.page import LabelKind
from wukong_reader.results import document_json

WINDOWS = 3


class PickHead(nn.Cell):
    def __init__(self, width):
        super().__init__()
        self.scorer = dense(width + 1, 1)

    def construct(self, encoding, batch):
        tokens = encoding["tokens"]
        return {
            "logits": self.scorer(ops.concat([tokens, batch["numeric"]], -1)),
            "features": masked_mean(tokens, batch["mask"]),
        }

    def losses(self, encoding, batch):
        documents = batch["mask"].shape[0] // WINDOWS
        logits = self.construct(encoding, batch)["logits"].reshape(documents, -1)
        logits = logits - 1e4 * (1 - batch["candidates"].reshape(documents, -1))
        picked = batch["picked"].reshape(documents, -1)
        return cross_entropy_sum(logits, ops.argmax(picked, 1), picked.sum(1)).reshape(1)


class Pick(Task):
    name = "pick"
    learns_from = LabelKind.ENTITIES
    defaults = {"data.validation": 0.4, "gate.keep": 0.8}
    headline = ("picked",)
    exportable = True
    word_input_names = ("numeric",)
    document_windows = WINDOWS
    loss_weights = {"pick": 1.0}

    @staticmethod
    def labels_in(documents):
        return sorted({entity.label for document in documents for entity in document.entities})

    def head(self):
        return PickHead(self.recipe.model.text.hidden_size)

    def word_inputs(self, page, question):
        return {"numeric": np.array([word.text.isdigit() for word in page.words], np.float32).reshape(-1, 1)}

    def targets(self, document, page, window, length):
        picked = np.isin(page.word_of, [entity.words[0] for entity in document.entities]) & page.starts_word
        arrays = {"picked": picked, "candidates": page.starts_word}
        return {name: place_in_row(values.astype(np.float32), window, length) for name, values in arrays.items()}

    def loss_counts(self, batch):
        return np.array([batch["picked"].sum()])

    def decode(self, document, outputs):
        logits = [read.tokenised.by_word([row["logits"] for row in read.rows]) for read in outputs]
        page = int(np.argmax([values.max() for values in logits]))
        found = Entity.from_words(0, self.labels[0], document.pages[page], [int(logits[page].argmax())])
        return Result(file=document.file, pages=document.pages, entities=[found])

    def score(self, pairs, same_ocr=True):
        right = [not self.mistakes(gold, found, {}, same_ocr) for gold, found in pairs]
        return {"picked": float(np.mean(right)), "protocol": {}}

    @staticmethod
    def mistakes(gold, predicted, scores, same_ocr):
        wanted, found = gold.entities[0], predicted.entities[0]
        return (
            []
            if (wanted.page, wanted.words) == (found.page, found.words)
            else [Mistake("other word", (wanted,), (found,))]
        )


def write_split(folder, split, count, random):
    """Each PDF has two or three pages of a key and a number. The total is on any of them."""
    lines = []
    for index in range(count):
        keys = random.permutation(["total", "tax", "paid"][: random.integers(2, 4)])
        texts = [f"{key} {random.integers(10, 99)}" for key in keys]
        pages = [lambda canvas, text=text: canvas.drawString(40, 250, text) for text in texts]
        line = document_json(load_document(write_pdf(folder / f"{split}-{index}.pdf", *pages)))
        total = {"label": "total", "page": list(keys).index("total") + 1, "words": [1]}
        lines.append(json.dumps(line | {"entities": [total]}))
    (folder / f"{split}.jsonl").write_text("\n".join(lines))


def test_a_new_task_trains_evaluates_reads_and_exports(runtime, tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, "pick", lambda: Pick)
    data, model, random = tmp_path / "data", tmp_path / "model", np.random.default_rng(0)
    data.mkdir()
    write_split(data, "train", 24, random)
    write_split(data, "test", 8, random)
    test = [json.loads(line) for line in (data / "test.jsonl").read_text().splitlines()]
    totals = [(line["entities"][0]["page"], (1,)) for line in test]
    test[0]["entities"][0]["words"] = [0]  # One label is wrong, so that the report has a mistake to draw.
    (data / "test.jsonl").write_text("\n".join(map(json.dumps, test)))
    settings = {"data.lengths": "[16]", "data.overlap": 0, "train.max_steps": 60}

    printed_by("train", "pick", "--data", data, "--model", "bert-tiny", "--out", model, *assignments(settings))
    scores = json.loads(printed_by("evaluate", model, "--data", data, "--json", "--report", tmp_path / "report"))
    printed_by("export", model, "--format", "onnx", "--out", tmp_path / "onnx")
    results = list(Reader.load(tmp_path / "onnx").read_many(line["file"] for line in test))
    first = json.loads(printed_by("read", model, test[0]["file"]))

    # A guess among two or three numbers loses at least ln 2.
    assert logged(model)[-1]["pick"] < 0.1 and logged(model)[-1]["validation"] == {"picked": 1}
    assert scores["picked"] == 7 / 8 and scores["protocol"]["gate"] == "mahalanobis"
    assert "other word" in (tmp_path / "report/index.html").read_text()
    assert [(result.entities[0].page, result.entities[0].words) for result in results] == totals
    assert first["entities"] == results[0].to_json()["entities"] and first["verdict"] == results[0].verdict
    assert scores["review_rate"] == pytest.approx(np.mean([result.verdict == "review" for result in results]))
