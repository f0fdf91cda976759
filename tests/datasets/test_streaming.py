"""A large set gives what a small one does, and loads only what is asked for. Damaged files are skipped in both."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image

from tests.datasets.corpus.folders import write_scan
from tests.datasets.public_sets import save
from tests.networks.batching.samples import builder_for
from wukong_reader.datasets import catalogue, ocr_estimate
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.splits import Splits
from wukong_reader.datasets.streaming import Streamed, sample
from wukong_reader.documents import listed
from wukong_reader.errors import InputError
from wukong_reader.networks.batching.examples import StreamedExamples, TargetBuilder
from wukong_reader.page import LabelKind
from wukong_reader.settings import DataSettings
from wukong_reader.synth import write_dataset


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_LOADED", 2)


def write_classes(root, counts):
    for name, count in counts.items():
        for number in range(count):
            write_scan(root / name / f"{name}{number}.png", f"{name}{number}")
    return root


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    write_dataset(folder, 12, seed=0)
    return folder


@pytest.mark.parametrize("settings", [{}, {"order": "columns", "boxes": "entity", "hold_out": ("letter", "total")}])
def test_streamed_documents_are_the_loaded_ones(large, drawn, settings):
    streamed, whole = (Dataset(drawn, DataSettings(**settings), whole=it) for it in (False, True))

    documents = streamed.split("train")

    assert isinstance(documents, Streamed) and list(documents) == whole.split("train")
    assert streamed.withheld == whole.withheld


def test_the_same_documents_are_held_out_and_none_is_opened(large, tmp_path, monkeypatch):
    root, settings = write_classes(tmp_path, {"memo": 12, "form": 8}), DataSettings(validation=0.25)
    wanted = Dataset(root, settings, whole=True).for_training()

    with monkeypatch.context() as patch:
        patch.setattr(listed, "load_document", None)
        found = Dataset(root, settings).for_training()

    assert [len(part) for part in found] == [15, 5] and tuple(map(list, found)) == wanted


def test_a_set_that_is_used_for_its_values_is_loaded_whole(large, drawn, tmp_path):
    dataset = Dataset(drawn, DataSettings())
    for name in "abc":
        write_scan(tmp_path / f"{name}.png", "4711")
    table = Dataset(save(tmp_path / "values.csv", "file,number\na,4711\nb,4711\nc,4711\n").parent, DataSettings())
    dataset.check_gives(LabelKind.ENTITIES)
    table.check_gives(LabelKind.ENTITIES)

    assert isinstance(dataset.split("train"), Streamed)
    assert [[entity.text for entity in it.entities] for it in table.split("all")] == [["4711"]] * 3


def test_a_large_set_mixes_with_a_small_one(large, tmp_path):
    settings, skipped = DataSettings(validation=0), Skipped()
    roots = write_classes(tmp_path / "a", {"memo": 1, "form": 1}), write_classes(tmp_path / "b", {"memo": 2, "note": 2})
    mixed, whole = (
        Splits([Dataset(root, settings, skipped=skipped, whole=it) for root in roots], settings, skipped).training
        for it in (False, True)
    )

    assert isinstance(mixed, Streamed) and list(mixed) == whole and mixed.files == [it.file for it in whole]


def test_a_sample_has_even_the_rarest_label(large, tmp_path):
    documents = Dataset(write_classes(tmp_path, {"memo": 20, "form": 1}), DataSettings()).split("all")

    assert Counter(document.label.name for document in sample(documents, 0)) == {"memo": 5, "form": 1}


class Named(TargetBuilder):
    takes_questions = True

    def targets(self, document, page, window, length):
        return {"word": np.array(document.pages[0].words[0].text)}


def test_an_epoch_gives_each_document_an_example_for_each_of_its_questions(large, tmp_path):
    documents = Dataset(write_classes(tmp_path, {"a": 2, "b": 1}), DataSettings()).split("all")
    builder = builder_for(lengths=(16, 32), overlap=4)

    def epoch(questions, each):
        examples = StreamedExamples(documents, np.array(questions), each, builder, Named())
        rows = (examples.rows(it, length, np.random.default_rng(0)) for it, length in enumerate(examples.lengths))
        return Counter(str(row["word"]) for (row,) in rows)

    assert epoch([0, 0, 0], each=0.9) == {"a0": 1, "a1": 1, "b0": 1}
    assert epoch([1, 3, 2], each=4) == {"a0": 2, "a1": 6, "b0": 4}


@pytest.mark.parametrize("whole", [True, False])
def test_damaged_and_missing_files_are_skipped_and_counted_once(large, tmp_path, caplog, whole):
    write_classes(tmp_path / "images", {"a": 6})
    save(tmp_path / "labels/test.txt", "".join(f"a/a{number}.png 0\n" for number in range(7)))
    (tmp_path / "images/a/a2.png").write_bytes(b"not an image")
    dataset = Dataset(tmp_path, DataSettings(), whole=whole)

    documents = dataset.split("test")

    assert [it.pages[0].words[0].text for it in [*documents, *documents]] == ["a0", "a1", "a3", "a4", "a5"] * 2
    assert len(dataset.skipped) == caplog.text.count("; skipped") == 2 and "a2.png: is damaged" in caplog.text


@pytest.mark.parametrize(("files", "allowed"), [(1, 0), (5, 2), (50, 3), (399, 3), (40_000, 400)])
def test_too_many_damaged_files_are_refused(files, allowed):
    skipped = Skipped()
    skipped.listed["test"] = files
    for number in range(allowed):
        skipped.add(InputError(f"{number}.tif", "is cut off"))

    with pytest.raises(InputError, match=r"^last\.tif: is cut off"):
        skipped.add(InputError("last.tif", "is cut off"))


def test_a_large_set_with_many_damaged_files_is_refused_at_the_start(tmp_path):
    save(tmp_path / "labels/train.txt", "".join(f"{number}.png 0\n" for number in range(20_000)))
    (tmp_path / "images").mkdir()

    with pytest.raises(InputError, match="one of 100 files in a sample of 100 that cannot be read"):
        sample(Dataset(tmp_path, DataSettings()).split("train"), 100)


def test_a_fault_in_the_labels_is_not_skipped(tmp_path):
    page = '{"pages": [{"width": 9, "height": 9, "words": []}]'
    path = save(tmp_path / "set.jsonl", f'{page}}}\n{page}, "entities": [{{"label": "a", "words": [3]}}]}}\n{page}}}')

    with pytest.raises(InputError, match="line 2: entity 0 lists word 3"):
        Dataset(path, DataSettings()).split("all")


def test_hours_of_ocr_are_announced_before_any_page_is_read(tmp_path, caplog):
    (tmp_path / "images").mkdir()
    Image.new("L", (30, 30), 200).save(tmp_path / "images/scan.png")
    write_scan(tmp_path / "images/read.png", "word")
    save(tmp_path / "labels/train.txt", "scan.png 0\n" * 6000)
    save(tmp_path / "labels/test.txt", "read.png 0\n" * 6000)
    dataset = Dataset(tmp_path, DataSettings())

    dataset.split("test")
    assert not caplog.text
    dataset.split("train")

    minutes = 6000 * ocr_estimate.SECONDS_A_PAGE / 60
    assert f"about 6,000 pages of train need OCR, which takes about {minutes:.0f} minutes" in caplog.text
    assert f"wukong pack --data {tmp_path} --out CORPUS`" in caplog.text
    Dataset(tmp_path, DataSettings(words="ocr")).split("test")
    assert "--out CORPUS --ocr always`" in caplog.text


@pytest.mark.parametrize("limit, cause", [("1GB", None), ("1MB", "is too small for these pages"), ("off", "is off")])
def test_a_set_that_the_ocr_cache_cannot_hold_is_announced(tmp_path, caplog, monkeypatch, limit, cause):
    monkeypatch.setenv("WUKONG_OCR_CACHE_LIMIT", limit)
    (tmp_path / "images").mkdir()
    Image.new("L", (30, 30), 200).save(tmp_path / "images/scan.png")
    save(tmp_path / "labels/train.txt", "scan.png 0\n" * 6000)

    Dataset(tmp_path, DataSettings()).split("train")

    assert ("set WUKONG_OCR_CACHE_LIMIT to 1GB or more" in caplog.text) == bool(cause)
    assert not cause or f"the OCR cache {cause}" in caplog.text
