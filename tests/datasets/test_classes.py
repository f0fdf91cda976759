"""Class folders and RVL-CDIP's label files."""

import pytest

from tests.documents.samples import scan, write_tsv
from wukong_reader import InputError, SettingsError
from wukong_reader.datasets.catalogue import Dataset, check_withheld
from wukong_reader.settings import DataSettings


def write_pages(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        scan()[0].save(root / name)
        write_tsv((root / name).with_suffix(".tsv"), [("Invoice", (30, 25, 110, 50))])
    return root


def classes(dataset, split):
    return [document.label.name for document in dataset.split(split)]


def test_folders_as_people_save_them(tmp_path):
    write_pages(tmp_path, "Train/发票/a.PNG", "Train/发票/2024/b.png", "Train/my letters/c.jpg", "valid/发票/d.png")
    (tmp_path / "Train/empty").mkdir()
    (tmp_path / "Train/发票/.DS_Store").write_bytes(b"\0")
    write_pages(tmp_path, "Train/.ipynb_checkpoints/e.png")

    dataset = Dataset(tmp_path, DataSettings())

    assert (dataset.format, classes(dataset, "train")) == ("class-folders", ["my letters", "发票", "发票"])
    assert classes(dataset, "val") == ["发票"]
    with pytest.raises(InputError, match="gives classes and no entities"):
        dataset.check_gives("entities")


def test_a_held_out_class_is_in_no_split_and_a_misspelt_one_is_refused(tmp_path):
    write_pages(tmp_path, "form/a.png", "letter/b.png", "memo/c.png")
    settings = DataSettings(hold_out=("letter", "memmo"))
    dataset = Dataset(tmp_path, settings)

    assert sorted(classes(dataset, "train")) == classes(dataset, "test") == ["form", "memo"]
    with pytest.raises(SettingsError, match="--hold-out memmo: no document has that class"):
        check_withheld([dataset], settings)


def test_rvl_cdips_numbers_name_its_classes(tmp_path):
    write_pages(tmp_path / "images", "imagesa/a/x 1.tif", "imagesb/2.tif")
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/train.txt").write_bytes(b"\xef\xbb\xbfimagesa/a/x 1.tif 0\r\nimagesb/2.tif 15\r\n\r\n")
    (tmp_path / "labels/test.txt").write_text("imagesb/2.tif 3\nimagesb/2.tif 16\n")

    dataset = Dataset(tmp_path, DataSettings())

    assert (dataset.format, classes(dataset, "train")) == ("rvl-cdip", ["letter", "memo"])
    with pytest.raises(InputError, match="test.txt: line 2 is not a path and a class from 0 to 15"):
        dataset.split("test")
