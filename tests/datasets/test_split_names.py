"""Every format takes the usual names of the validation split, and refuses two of them together."""

import pytest
from PIL import Image

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.errors import InputError
from wukong_reader.settings import DataSettings

# For each format, a file that makes a split, and its content.
SPLIT_FILES = {
    "jsonl": ("{}.jsonl", ""),
    "label-studio": ("{}.json", '[{"annotations": [], "data": {}}]'),
    "ppocrlabel": ("{}.txt", 'a.png\t[{"transcription": "a", "points": [[0, 0], [9, 0], [9, 9], [0, 9]]}]'),
    "values": ("{}/values.csv", "file,total\n"),
    "coco": ("{}.json", '{"images": [{"id": 1, "file_name": "a.png"}], "annotations": [], "categories": []}'),
    "voc": ("{}/a.xml", "<annotation><object/></annotation>"),
    "class-folders": ("{}/form/a.pdf", ""),
    "cord": ("{}/json/a.json", '{"valid_line": []}'),
    "sroie": ("{}/box/a.txt", ""),
    "rvl-cdip": ("labels/{}.txt", ""),
    "ephoie": ("{}.txt", ""),
    "ec-funsd": ("data.{}.txt", ""),
}


def dataset_of(root, layout, *splits):
    name, content = SPLIT_FILES[layout]
    for split in splits:
        (path := root / name.format(split)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return Dataset(root, DataSettings(format=layout))


@pytest.mark.parametrize("layout", SPLIT_FILES)
@pytest.mark.parametrize("name", ["valid", "Validation", "dev"])
def test_each_name_is_the_val_split_and_two_are_an_error(tmp_path, layout, name):
    assert sorted(dataset_of(tmp_path, layout, "train", name, "test").splits) == ["test", "train", "val"]

    with pytest.raises(InputError, match=f"(?=.*{name})(?=.*(both the val split|has several))"):
        dataset_of(tmp_path, layout, "val").listing("val")


@pytest.mark.parametrize("layout", ["jsonl", "label-studio", "coco"])
def test_a_lone_file_called_dev_is_a_whole_set(tmp_path, layout):
    assert dataset_of(tmp_path, layout, "dev").splits == ["all"]


def test_valid_may_be_a_class(tmp_path):
    for name in ("valid", "invalid"):
        (tmp_path / name).mkdir()
        Image.new("RGB", (9, 9)).save(tmp_path / name / "a.png")

    assert [it.contents.label for it in Dataset(tmp_path, DataSettings()).listing("all")] == ["invalid", "valid"]


def test_json_lines_of_another_name_are_not_left_out_in_silence(tmp_path, caplog):
    dataset_of(tmp_path, "jsonl", "train", "eval").listing("train")

    assert "eval.jsonl: is left out" in caplog.text
