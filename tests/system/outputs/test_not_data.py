"""What we write beside the user's documents is taken neither for documents nor for labels."""

import shutil

import pytest
from matplotlib.figure import Figure
from PIL import Image

from tests.commands import CHECKOUT, printed_by
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.report.predictions import CocoWriter
from wukong_reader.settings import DataSettings
from wukong_reader.store.documents import Store

STORED = CHECKOUT / "tests/stored/version-1"


def write_everything(folder, scans):
    for name, source in (("model", "model"), ("val", "unfinished/run"), ("export", "onnx")):
        shutil.copytree(STORED / source, folder / name)
        Image.new("RGB", (9, 9)).save(folder / name / "losses.png")
        Figure((1, 1)).savefig(folder / name / "reconstruction.png")
    shutil.copy(STORED / "unfinished/run/log.jsonl", folder)
    shutil.unpack_archive(STORED / "corpus.zip", folder)
    with Store.serving(folder / "store") as store:
        store.add("0.pdf", (scans / "0.pdf").read_bytes(), "auto")
    (folder / "model.logs").mkdir()
    (folder / "model.logs/worker_0.log").write_text("device: CPU\n")
    lines = printed_by(
        "read", STORED / "onnx", scans, "--review-queue", folder / "queue", "--report", folder / "report"
    )
    (folder / "results.jsonl").write_text(lines)
    printed_by("read", STORED / "fields/onnx", scans / "0.pdf", "--table", folder / "table.csv")
    with CocoWriter(folder / "test-regions.json", ["figure"]) as writer:
        writer.add(load_document(scans / "0.pdf"))


def test_class_folders_stay_what_they_were(scans, tmp_path):
    for name in ("form", "memo"):
        shutil.copytree(scans, tmp_path / "pages" / name)
    documents = list(find_files([root := tmp_path / "pages"]))

    write_everything(root, scans)

    dataset = Dataset(root, DataSettings())
    assert (dataset.format, dataset.splits) == ("class-folders", ["all"])
    assert [it.file for it in dataset.listing("all")] == list(map(str, documents))
    assert list(find_files([root])) == documents
    assert len(list(find_files([root / "queue/images"]))) == 4

    (root / "results.jsonl").write_text(printed_by("pages", scans))
    assert Dataset(root, DataSettings()).format == "class-folders"


def test_the_users_pages_among_our_files_are_still_found(scans):
    (scans / "images").mkdir()
    for name in ("images/mine.png", "losses.png"):
        Image.new("RGB", (9, 9)).save(scans / name)
    documents = list(find_files([scans]))

    printed_by("read", STORED / "onnx", scans / "0.pdf", "--review-queue", scans)

    assert list(find_files([scans])) == documents and len(documents) == 6


@pytest.mark.parametrize(("needs_labels", "layout"), [(True, "jsonl"), (False, "plain-folder")])
def test_predictions_are_labels_only_where_labels_are_needed_and_there_are_no_others(
    scans, caplog, needs_labels, layout
):
    (scans / "results.jsonl").write_text(printed_by("read", STORED / "onnx", scans / "0.pdf"))

    assert Dataset(scans, DataSettings(), needs_labels).format == layout
    assert ("taken as labels" in caplog.text) == needs_labels
    assert Dataset(scans / "results.jsonl", DataSettings(), needs_labels).format == "jsonl"

    (scans / "labels.jsonl").write_text('{"file": "1.pdf", "label": "form"}')
    assert [it.file for it in Dataset(scans, DataSettings()).listing("all")] == [str(scans / "1.pdf")]
