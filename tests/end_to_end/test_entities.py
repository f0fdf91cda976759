"""Train on synthetic pages through the real command, then use the model in every way that a user can."""

import json
import os
import shutil

import pypdfium2
import pytest
from seqeval.metrics import f1_score

from tests.commands import assignments, logged, printed_by, wukong
from tests.datasets.loading import loaded
from tests.documents.samples import scan, write_pdf, write_tsv
from wukong_reader import ModelError, Reader, evaluate, export
from wukong_reader.datasets import jsonl
from wukong_reader.documents.load import load_document
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.opening import open_network
from wukong_reader.networks.engine.recipe import with_overrides
from wukong_reader.networks.engine.remote_model import RemoteModel
from wukong_reader.page.geometry import turn
from wukong_reader.settings import Profile

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("我的 work")


@pytest.fixture(scope="module")
def data(work):
    printed_by("synth", "--out", work / "data", "--pages", 60)
    return work / "data"


@pytest.fixture(scope="module")
def model(work, data, tmp_path_factory):
    stand_ins = tmp_path_factory.mktemp("stand-ins")
    (stand_ins / "torch.py").write_text("raise SystemExit('training imported PyTorch')")
    # Rows shorter than most pages, so that training, validation and reading all go through several windows.
    settings = {"data.lengths": "[128]", "data.overlap": 32, "train.max_steps": 120, "profile.threads": 1}
    settings["entities.trees"] = True
    done = wukong(
        "train",
        "entities",
        "--data",
        data,
        "--model",
        "wukong-tiny",
        "--out",
        "model",
        *assignments(settings),
        cwd=work,
        env=os.environ | {"PYTHONPATH": str(stand_ins)},
    )
    assert done.stdout == "" and "device: CPU" in done.stderr
    assert {path.name for path in work.iterdir()} == {"data", "model"}
    return work / "model"


@pytest.fixture(scope="module")
def reader(runtime, model):
    return Reader.load(model)


@pytest.fixture(scope="module")
def invoice(data):
    return data / "test/invoice-0000.pdf"


def test_the_folder_says_how_the_model_was_made(model):
    described, steps = json.loads((model / "model.json").read_text()), logged(model)

    assert (described["format_version"], described["boxes"]) == (2, "line")
    assert described["labels"] == ["answer", "header", "question"]
    assert [line["step"] for line in steps] == list(range(1, 121))
    assert steps[-1]["validation"]["f1"] < described["training"]["validation"]["f1"]  # The trees come after the steps.
    assert max(line["learning_rate"] for line in steps) == pytest.approx(2e-3)


def test_it_learns_and_its_score_is_seqevals(model, data, reader):
    def tags(document):
        tagged = ["O"] * len(document.pages[0].words)
        for entity in document.entities:
            for place, index in enumerate(entity.words):
                tagged[index] = f"{'I' if place else 'B'}-{entity.label}"
        return tagged

    scores = json.loads(printed_by("evaluate", model, "--data", data, "--json"))

    gold = loaded(jsonl, data, "test")
    expected = f1_score([tags(each) for each in gold], [tags(reader.read(each.file)) for each in gold])
    assert scores["f1"] == pytest.approx(expected) and expected > 0.7
    assert (scores["protocol"]["split"], scores["protocol"]["boxes"]) == ("test", "line")


def test_the_network_learns_alone_and_an_export_keeps_the_trees(model, data, reader, invoice, tmp_path):
    def confidences(result):
        return [entity.confidence for entity in result.entities]

    alone, exported = {"entities.trees": False}, tmp_path / "onnx"
    export(model, format="onnx", out=exported)

    assert evaluate(model, data=data, settings=alone)["f1"] > 0.7
    assert evaluate(exported, data=data)["f1"] == evaluate(model, data=data)["f1"]
    # The network alone is nearly always right here, so the trees show in the confidences and not in the F1.
    wanted = pytest.approx(confidences(reader.read(invoice)), abs=1e-3)
    assert confidences(Reader.load(exported).read(invoice)) == wanted
    folder = ModelFolder(exported)
    network = open_network(folder, Profile(), with_overrides(folder.description.recipe, alone))
    assert confidences(network.predict(load_document(invoice)).result) != wanted


def test_a_worker_whose_network_is_on_another_device_decodes_with_the_trees_too(model, reader, invoice):
    folder = ModelFolder(model)
    remote = RemoteModel(folder, folder.description.recipe, open_network(folder, Profile()).read_rows)

    found = remote.predict(load_document(invoice)).result.entities

    wanted = reader.read(invoice).entities
    assert [entity.confidence for entity in found] == pytest.approx([entity.confidence for entity in wanted], abs=1e-3)


def test_one_read_of_an_unlabelled_form_gives_its_pairs(runtime, model, data, reader, invoice, tmp_path):
    def pairs(document):
        return {(document.entities[link.source].text, document.entities[link.target].text) for link in document.links}

    gold, found = pairs(loaded(jsonl, data, "test")[0]), pairs(reader.read(invoice))
    scores = evaluate(model, data=data, report=tmp_path)

    assert len(gold & found) > len(gold | found) / 2
    assert 0.5 < scores["link_f1"] <= scores["gold_entity_link_f1"]
    assert "link_f1" in (tmp_path / "index.html").read_text()


def test_chinese_in_one_ocr_box_is_labelled_by_the_character(reader, tmp_path):
    result = reader.read(write_tsv(tmp_path / "id.tsv", [("民族汉", (30, 20, 120, 50))]))

    assert [(word.text, word.box[0]) for word in result.pages[0].words] == [("民", 30), ("族", 60), ("汉", 90)]


def test_gold_words_that_the_ocr_misses_count_as_missed(runtime, model, tmp_path):
    image, _ = scan()
    image.save(tmp_path / "scan.png")
    words = [{"text": "faint", "box": [4 * place, 190, 4 * place + 3, 199], "line": 0} for place in range(99)]
    entities = [{"label": "question", "words": [97]}, {"label": "answer", "words": [98]}]
    labelled = {"file": "scan.png", "pages": [{"words": words}], "entities": entities, "links": [{"from": 0, "to": 1}]}
    (tmp_path / "test.jsonl").write_text(json.dumps(labelled))

    scores = evaluate(model, data=tmp_path, from_scans=True)

    assert (scores["recall"], scores["link_recall"]) == (0, 0)


def test_a_model_is_scored_from_scans_by_overlap(runtime, model, data, tmp_path):
    first = json.loads((data / "test.jsonl").read_text().splitlines()[0])
    (tmp_path / "test.jsonl").write_text(json.dumps(first | {"file": str(data / first["file"])}))

    scores = evaluate(model, data=tmp_path, from_scans=True)

    assert scores["f1"] > 0.3 and scores["protocol"]["words"] == "rapidocr"


def test_a_batch_goes_on_past_bad_files_and_gives_what_python_gives(model, reader, invoice, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(invoice.read_bytes()[:900])
    (tmp_path / "damaged.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(40))
    write_pdf(tmp_path / "locked.pdf", lambda canvas: canvas.drawString(9, 9, "secret"), encrypt="password")
    bad = [tmp_path / name for name in ("cut.pdf", "damaged.png", "locked.pdf", "absent.jpg")]

    done = wukong("read", model, *bad, invoice, "--report", tmp_path / "report", expect=1)

    *errors, result = map(json.loads, done.stdout.splitlines())
    assert [(line["file"], line["error"].startswith(line["file"])) for line in errors] == [(str(p), True) for p in bad]
    assert result == reader.read(invoice).to_json()
    assert result["entities"][0]["text"] in (tmp_path / "report/index.html").read_text(encoding="utf-8")


def test_the_same_page_at_every_rotation_gives_the_same_fields_where_they_are_shown(reader, invoice, tmp_path):
    upright = reader.read(invoice)
    page = upright.pages[0]
    for degrees in (90, 180, 270):
        pdf = pypdfium2.PdfDocument(invoice)
        pdf[0].set_rotation(degrees)
        pdf.save(tmp_path / f"{degrees}.pdf")

        turned = reader.read(tmp_path / f"{degrees}.pdf").entities

        assert [(each.label, each.text) for each in turned] == [(each.label, each.text) for each in upright.entities]
        for found, wanted in zip(turned, upright.entities, strict=True):
            assert found.box == pytest.approx(turn(wanted.box, degrees, page.width, page.height), abs=0.1)


def test_an_empty_page_gets_a_reason_and_the_others_are_read(reader, invoice, tmp_path):
    pdf = pypdfium2.PdfDocument(invoice)
    pdf.new_page(595, 842)
    pdf.import_pages(pypdfium2.PdfDocument(invoice))
    pdf.save(tmp_path / "gap.pdf")

    result = reader.read(tmp_path / "gap.pdf")

    assert [(reason.code, reason.page) for reason in result.reasons] == [("no_words", 2)]
    first, third = ([entity.text for entity in result.entities if entity.page == number] for number in (1, 3))
    assert first == third != []


def test_the_total_after_700_words_is_found_and_odd_words_are_text(reader, tmp_path):
    def lines(canvas):
        canvas.setFont("Helvetica", 9)
        for row in range(50):
            canvas.drawString(50, 800 - 13 * row, "the goods were sent to the office and will be paid for in full")
        canvas.setFont("Helvetica-Bold", 10)
        canvas.drawString(350, 100, "Total:")
        canvas.drawString(450, 100, "$1,234.50")

    pdf = write_pdf(tmp_path / "long.pdf", lines, size=(595, 842))
    odd = ["</s>", "<pad>", "[SEP]", "NA", '"quoted', "x" * 900]
    table = write_tsv(tmp_path / "odd.tsv", [(text, (70 * n, 9, 70 * n + 60, 30)) for n, text in enumerate(odd)])

    result = reader.read(pdf)

    assert len(result.pages[0].words) == 702 and result.entities[-1].words[-1] == 701
    assert [word.text for word in reader.read(table).pages[0].words] == odd


def cut_short(path):
    path.write_bytes(path.read_bytes()[:200])


def from_the_future(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.safetensors", cut_short, "model.safetensors: is damaged"),
        ("tokenizer.json", lambda path: path.unlink(), "tokenizer.json: cannot be read"),
        ("model.json", cut_short, "model.json: is damaged"),
        ("model.json", lambda path: path.unlink(), "has no model.json"),
        ("model.json", from_the_future, "has format version 99"),
    ],
)
def test_a_damaged_model_folder_is_named(runtime, model, tmp_path, name, damage, message):
    damage(shutil.copytree(model, tmp_path / "copy") / name)
    with pytest.raises(ModelError, match=message):
        Reader.load(tmp_path / "copy")


def test_wrong_usage_gives_one_line_and_loses_nothing(model, data, tmp_path):
    def error(*arguments, expect=1):
        done = wukong(*arguments, expect=expect)
        (line,) = [line for line in done.stderr.splitlines() if line != "device: CPU"]
        assert done.stdout == ""
        return line

    before = {path.name: path.read_bytes() for path in model.iterdir()}
    (tmp_path / "train.jsonl").touch()
    train = ["train", "entities", "--model", "wukong-tiny", "--out", model, "--data"]

    assert "is not empty; give --overwrite" in error(*train, data)
    assert "its train split is empty" in error(*train, tmp_path, "--overwrite")
    assert "did you mean train.epochs?" in error(*train, data, "--set", "train.epochz=1", expect=2)
    assert "the profile is for 2 devices" in error(*train, data, "--overwrite", "--profile", "cpu_2p", expect=2)
    assert "has finished with other settings" in error(*train, data, "--resume", expect=2)
    assert "no such model folder" in error("read", tmp_path / "absent", data / "test")
    assert {path.name: path.read_bytes() for path in model.iterdir()} == before
