import json
import math
from pathlib import Path

import pytest

from tests.datasets.public_sets import SIZE, edit, save, write_sroie
from wukong_reader.datasets import coco
from wukong_reader.datasets.catalogue import Dataset, holds
from wukong_reader.errors import InputError
from wukong_reader.page import CocoIds, Region
from wukong_reader.settings import DataSettings


def write(root, labels="set.json", images=".", prefix=""):
    content = {
        "images": [
            {"id": 41, "file_name": f"{prefix}a.png", "width": 2 * SIZE[0], "height": 2 * SIZE[1]},
            {"id": 42, "file_name": f"{prefix}b.png"},
        ],
        "annotations": [
            {"id": 1, "image_id": 41, "category_id": 3, "bbox": [20, 40, 100, 60], "iscrowd": 0},
            {"id": 2, "image_id": 41, "category_id": 1, "bbox": [500, -10, 200, 30]},
            {"id": 3, "image_id": 41, "category_id": 1, "bbox": [0, 0, 50, 50], "iscrowd": 1},
            {"id": 4, "image_id": 41, "category_id": 1, "bbox": [700, 0, 50, 50]},
        ],
        "categories": [{"id": id, "name": name} for id, name in enumerate(["text", "text", "list", "table"])],
    }
    for name in "ab":
        save(root / images / f"{name}.png", None)
    return save(root / labels, content)


@pytest.mark.parametrize(
    ("labels", "images", "prefix", "split"),
    [
        ("train.json", "train", "", "train"),
        ("annotations/instances_val2017.json", "val2017", "", "val"),
        ("COCO/test.json", "PNG", "", "test"),
        ("valid/_annotations.coco.json", "valid", "", "val"),
        ("result.json", "images", "..\\..\\media\\upload\\1\\", "all"),
        ("samples.json", ".", "", "all"),
    ],
)
def test_each_layout_gives_scaled_and_clipped_regions(tmp_path, labels, images, prefix, split, caplog):
    path = write(tmp_path, labels, images, prefix)
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    dataset = Dataset(tmp_path, DataSettings())
    assert (dataset.format, dataset.splits) == ("coco", [split])
    first, second = dataset.split(split)
    assert first.regions == [Region("table", 1, (10, 20, 60, 50)), Region("text", 1, (250, 0, 300, 10))]
    assert (second.regions, second.coco_ids) == ([], CocoIds(42, {"text": 1, "list": 2, "table": 3}))
    assert (first.pages[0].words, bool(first.pages[0].empty_reason)) == ((), True)
    assert "left out 1 boxes" in caplog.text
    assert Dataset(path, DataSettings()).split("test")[0].regions == first.regions


def test_a_split_has_its_own_images_and_their_ocr(tmp_path, caplog):
    write(tmp_path, "train.json", "train")
    write(tmp_path, "val.json", "val")
    save(tmp_path / "val/a.json", {"rec_texts": ["Memo"], "rec_boxes": [[1, 2, 30, 14]]})
    edit(tmp_path / "val.json", lambda content: content["images"][1].update(file_name="gone.png"))
    (document,) = Dataset(tmp_path, DataSettings()).split("val")
    assert (Path(document.file), document.pages[0].words[0].text) == (tmp_path / "val/a.png", "Memo")
    assert "skipped 1 of 2 images" in caplog.text


def test_recognition_looks_only_at_the_start_and_leaves_other_layouts(tmp_path):
    save(tmp_path / "big/train.json", '{"annotations": [' + '{"category_id": 1, "bbox": [1, 2, 3, 4]},' * 5000)
    assert coco.splits(tmp_path / "big") == ["train"]
    save(tmp_path / "other/train.json", {"images": ["a.png"], "categories": ["letter"]})
    save(tmp_path / "other/test.json", [{"annotations": [], "data": {"file_name": "a.png"}}])
    assert not holds(tmp_path / "other", "coco")
    assert not holds(write_sroie(tmp_path / "sroie"), "coco")


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("annotations", {"category_id": 9}, "annotation 1 has the category_id 9, which is not listed"),
        ("annotations", {"image_id": "41"}, "annotation 1 has the image_id '41', which is not listed"),
        ("annotations", {"category_id": 0}, "two categories have the name 'text'"),
        ("annotations", {"bbox": [1, 2, math.nan, 4]}, r"a\.png: .* is not four numbers"),
        ("images", {"id": 42}, "two images have the same id"),
        ("images", {"width": SIZE[1], "height": SIZE[0]}, "labelled sideways"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, part, change, cause):
    edit(write(tmp_path), lambda content: content[part][0].update(change))
    with pytest.raises(InputError, match=rf"set\.json.*{cause}"):
        Dataset(tmp_path, DataSettings()).split("test")


def test_of_two_exports_one_must_be_named(tmp_path):
    write(write(tmp_path).parent, "old.json")
    with pytest.raises(InputError, match=r"several COCO files \(old.json, set.json\)"):
        Dataset(tmp_path, DataSettings()).split("test")


def test_real_publaynet(real_data):
    documents = Dataset(real_data / "publaynet", DataSettings()).split("test")
    listed = json.loads((real_data / "publaynet/samples.json").read_bytes())["annotations"]
    corners = sorted((page.coco_ids.image, *region.box[:2]) for page in documents for region in page.regions)
    assert (len(documents), corners) == (20, sorted((box["image_id"], *box["bbox"][:2]) for box in listed))
