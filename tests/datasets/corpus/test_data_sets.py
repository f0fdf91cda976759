"""`pack --data`: a packed set gives the documents that its source does."""

import json
import shutil
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pytest

from tests.commands import printed_by
from tests.datasets.corpus.folders import snapshot, write_report, write_scan
from tests.datasets.public_sets import save, write_funsd, write_sroie
from tests.documents.samples import SCAN_WORDS, scan, texts, write_tsv
from tests.networks.batching.samples import builder_for
from wukong_reader.datasets import catalogue
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.corpus.manifest import INDEX, MANIFEST
from wukong_reader.datasets.corpus.records import WHOLE_IMAGE_SIDE
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.errors import InputError, ModelError, SettingsError
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.page import PageWarning
from wukong_reader.settings import DataSettings
from wukong_reader.synth import write_dataset
from wukong_reader.workflows.pack_data import pack_data
from wukong_reader.workflows.train.unlabelled import pages_of_split


def write_classes(root):
    for split, count in (("train", 3), ("test", 2)):
        for number in range(count):
            write_scan(root / split / "memo" / f"{number}.png", f"{split}{number}", colour=True)
    (root / "train/form").mkdir()
    write_report(root / "train/form/long.pdf", "first", "", "third")
    sideways = write_scan(root / "train/form/sideways.png", "")
    downwards = [
        (f"down{it}", (10 + it // 3 * 30, it % 3 * 60, 25 + it // 3 * 30, it % 3 * 60 + 50)) for it in range(12)
    ]
    write_tsv(sideways.with_suffix(".tsv"), downwards)
    return root


def write_table(root):
    write_scan(root / "a.png", "4711")
    save(root / "items.csv", "file,amount\na,9.00\n")
    return save(root / "values.csv", "file,number,date\na,4711,\n").parent


def write_coco(root):
    write_scan(root / "a.png", "title")
    images, categories = [{"id": 7, "file_name": "a.png", "width": 240, "height": 100}], [{"id": 3, "name": "title"}]
    boxes = [{"id": 1, "image_id": 7, "category_id": 3, "bbox": [5, 10, 50, 10]}]
    return save(root / "val.json", {"images": images, "annotations": boxes, "categories": categories}).parent


def write_warned(root):
    page = {"words": [], "warnings": [{"code": "unread_area", "message": "not read", "box": [1, 2, 3, 4]}]}
    write_scan(root / "a.png", "").rename(root / "a.pdf")
    save(root / "test.jsonl", json.dumps({"file": "a.pdf", "pages": [page]}))
    (document,) = Dataset(root, DataSettings()).split("test")
    assert document.pages[0].warnings == (PageWarning("unread_area", "not read", (1, 2, 3, 4)),)
    return root


def write_drawn(root):
    write_dataset(root, 5, seed=0)
    return root


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    root = write_classes(tmp_path_factory.mktemp("set") / "data")
    (root / "test/memo/1.png").write_bytes(b"not an image")
    return root, pack_data(root, root.with_name("packed"), workers=1, shard_size=4)


def assert_same_documents(packed, source):
    assert (packed.format, packed.splits) == (source.format, source.splits)
    builder = builder_for()
    for split in source.splits:
        for found, wanted in zip(packed.split(split), source.split(split), strict=True):
            assert PurePath(found.file) == PurePath(wanted.file).relative_to(source.root.parent)
            assert comparable(found) == comparable(wanted)
            for one, other in zip(found.pages, wanted.pages, strict=True):
                images = (builder.image(page.upright()).astype(int) for page in (one, other))
                # The large image of a page with regions is shrunk twice. Every other gives the model's exact pixels.
                shrunk = wanted.regions and max(other.load_image().size) > WHOLE_IMAGE_SIDE
                np.testing.assert_allclose(*images, atol=12 if shrunk else 0)


def comparable(document):
    listed = {name: list(getattr(document, name)) for name in ("pages", "entities", "links", "regions", "answers")}
    return replace(document, file="", **listed)


@pytest.mark.parametrize("write", [write_drawn, write_funsd, write_sroie, write_table, write_coco, write_warned])
@pytest.mark.usefixtures("without_workers")
def test_every_kind_of_label_is_kept(tmp_path, write):
    root = write(tmp_path / "data")

    summary = json.loads(printed_by("pack", "--data", root, "--out", tmp_path / "packed", "--workers", 1))

    assert summary["files"] == summary["pages"] > 0
    assert_same_documents(Dataset(tmp_path / "packed", DataSettings()), Dataset(root, DataSettings()))


@pytest.mark.parametrize("max_loaded", [1, 100])
def test_blank_and_turned_pages_are_kept_and_a_failed_file_counts_as_skipped(classes, monkeypatch, max_loaded):
    monkeypatch.setattr(catalogue, "MAX_LOADED", max_loaded)
    root, summary = classes
    packed, source = (Dataset(it, DataSettings()) for it in (root.with_name("packed"), root))

    assert_same_documents(packed, source)

    assert any(page.rotation for document in packed.split("train") for page in document.pages)
    assert (summary.files, summary.pages, summary.failed, len(packed.skipped)) == (7, 8, 1, 1)


@pytest.mark.parametrize("max_loaded", [1, 100])
def test_pre_training_keeps_to_a_split(classes, monkeypatch, max_loaded):
    monkeypatch.setattr(catalogue, "MAX_LOADED", max_loaded)
    recipe = resolve_recipe("wukong-tiny", None, {}, "pretrain")

    pages = pages_of_split(classes[0].with_name("packed"), "train", recipe, Skipped())

    first_words = [page.words[0].text for page in pages if page.words]
    assert first_words == ["first", "third", "down0", "train0", "train1", "train2"]


@pytest.mark.usefixtures("without_workers")
def test_the_built_in_ocr_can_replace_the_given_words(tmp_path):
    for name in ("memo", "form"):
        scan()[0].save(write_scan(tmp_path / "data" / name / "a.png", "given"))

    pack_data(tmp_path / "data", tmp_path / "packed", ocr="always", workers=1)

    assert [texts(it.pages[0]) for it in Dataset(tmp_path / "packed", DataSettings()).split("all")] == [SCAN_WORDS] * 2


@pytest.mark.usefixtures("without_workers")
def test_repeating_the_command_changes_nothing_unless_a_label_has_changed(tmp_path):
    root, out = write_table(tmp_path / "data"), tmp_path / "packed"
    pack_data(root, out, workers=1)
    before = snapshot(out)

    pack_data(root, out, workers=1)
    assert snapshot(out) == before
    (out / INDEX).unlink()
    pack_data(root, out, workers=1)
    assert (out / INDEX).read_bytes() == before[INDEX][1]
    save(root / "values.csv", "file,number,date\na,4712,\n")
    with pytest.raises(SettingsError, match="was packed from other input"):
        pack_data(root, out, workers=1)


def test_what_a_packed_set_cannot_do_is_refused(classes, tmp_path):
    packed = shutil.copytree(classes[0].with_name("packed"), tmp_path / "packed")
    with pytest.raises(InputError, match="was packed at 224 pixels; pack it with --image-size 448"):
        Dataset(packed, DataSettings(), image_size=448)
    with pytest.raises(InputError, match="OCR cannot read it again; pack it with --ocr always"):
        Dataset(packed, DataSettings(words="both"))
    with pytest.raises(InputError, match="is packed already"):
        pack_data(packed, tmp_path / "again")
    with pytest.raises(SettingsError, match="is inside the data set"):
        pack_data(classes[0], classes[0] / "packed")
    (packed / INDEX).write_text((packed / INDEX).read_text().replace("memo", "note"))
    with pytest.raises(ModelError, match="does not match its checksum"):
        Dataset(packed, DataSettings()).split("train")
    (packed / MANIFEST).unlink()
    with pytest.raises(ModelError, match="packing has not finished"):
        Dataset(packed, DataSettings())
