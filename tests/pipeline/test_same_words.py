"""Every way into a model gives it the same words, in the same order and lines."""

import json
import shutil

import pytest
from PIL import Image

from tests.commands import CHECKOUT, printed_by
from tests.documents.samples import TSV_HEADER
from wukong_reader import Reader, Word, evaluate, train
from wukong_reader.documents.ocr import cache
from wukong_reader.networks.batching.builder import BatchBuilder

WIDTH, HEIGHT = 500, 100
# The OCR has read each row across two columns.
COLUMNS = [
    Word(f"{side}{row}{place}", (x, 14 * row, x + 45, 14 * row + 10), row)
    for row in range(5)
    for side, left in (("L", 0), ("R", 260))
    for place, x in enumerate(range(left, left + 200, 50))
]
IN_COLUMNS = [(text, place // 4) for place, text in enumerate(sorted(word.text for word in COLUMNS))]
CHINESE = [Word("姓名", (10, 10, 50, 30), 0), Word("民族汉", (10, 50, 70, 70), 1)]
BY_CHARACTER = [("姓", 0), ("名", 0), ("民", 1), ("族", 1), ("汉", 1)]
CASES = {"columns": (COLUMNS, "columns", IN_COLUMNS), "chinese": (CHINESE, "given", BY_CHARACTER)}


class Tokenised(Exception):
    pass


def write_scan(folder, words):
    """Write a scan, with `words` both as the OCR file beside it and as the built-in OCR's cached result."""
    folder.mkdir()
    image = Image.new("RGB", (WIDTH, HEIGHT), (255, 255, len(words)))
    image.save(folder / "page.png")
    rows = [TSV_HEADER.split(), [1, 1, 0, 0, 0, 0, 0, 0, WIDTH, HEIGHT, -1, ""]]
    fractions = []
    for place, word in enumerate(words):
        x0, y0, x1, y1 = word.box
        rows.append([5, 1, 1, 1, word.line + 1, place, x0, y0, x1 - x0, y1 - y0, 95, word.text])
        fractions.append(Word(word.text, (x0 / WIDTH, y0 / HEIGHT, x1 / WIDTH, y1 / HEIGHT), word.line))
    (folder / "page.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    cache.store(cache.cache_key(image), cache.Recognised(fractions, 0))
    given = [{"text": word.text, "box": word.box, "line": word.line} for word in words]
    labelled = {"file": "page.png", "pages": [{"words": given}], "entities": [{"label": "question", "words": [0]}]}
    for split in ("train", "test"):
        (folder / f"{split}.jsonl").write_text(json.dumps(labelled))
    return folder / "page.png"


@pytest.mark.parametrize(("words", "order", "expected"), CASES.values(), ids=CASES)
def test_reading_scoring_training_and_a_packed_corpus_give_the_model_the_same_words(
    runtime, tmp_path, monkeypatch, words, order, expected
):
    def words_in(run, *arguments, **options):
        with pytest.raises(Tokenised) as caught:
            run(*arguments, **options)
        return [(word.text, word.line) for word in caught.value.args[0].words]

    def stop_at_the_model(builder, page):
        raise Tokenised(page)

    scan, data = write_scan(tmp_path / "data", words), tmp_path / "data"
    model = shutil.copytree(CHECKOUT / "tests/stored/version-1/onnx", tmp_path / "model")
    described = json.loads((model / "model.json").read_text())
    described["recipe"]["data"]["order"] = order
    (model / "model.json").write_text(json.dumps(described))
    printed_by("pack", scan, "--out", tmp_path / "corpus", "--workers", 1)
    new = {"model": "bert-tiny", "out": tmp_path / "new", "overwrite": True}
    monkeypatch.setattr(BatchBuilder, "encode", stop_at_the_model)

    found = {
        "read": words_in(Reader.load(model).read, scan),
        "evaluate": words_in(evaluate, model, data=data),
        "evaluate from scans": words_in(evaluate, model, data=data, from_scans=True),
        "train on OCR": words_in(
            train, "entities", data=data, settings={"data.order": order, "data.words": "ocr"}, **new
        ),
        "pre-train": words_in(train, "pretrain", data=tmp_path / "corpus", settings={"data.order": order}, **new),
    }

    assert found == dict.fromkeys(found, expected)
