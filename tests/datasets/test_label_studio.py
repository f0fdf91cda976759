import json
import math
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.datasets.loading import loaded
from tests.documents.samples import write_tsv
from wukong_reader.datasets import label_studio
from wukong_reader.datasets.catalogue import holds
from wukong_reader.errors import InputError
from wukong_reader.page import Label, Link, Region

# Exported by Label Studio 1.23.2: a synthetic 400 x 200 page, model-labelled through the API, and a skipped task.
EXPORT = Path(__file__).parent / "fixtures/label_studio_export.json"


def image(path, size=(400, 200)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", size, 255).save(path)
    return path


def region(id, box, label=None, text=None, rotation=0, **more):
    """Three results with one id, as Label Studio's own OCR template gives them."""
    shape = dict(zip(("x", "y", "width", "height"), box, strict=True)) | {"rotation": rotation}
    parts = {"rectangle": {}, "labels": label and {"labels": [label]}, "textarea": text and {"text": text.split("|")}}
    common = {"id": id, "original_width": 400, "original_height": 200} | more
    return [common | {"type": kind, "value": shape | part} for kind, part in parts.items() if part is not None]


def task(results, address="a.png"):
    return {"id": 5, "data": {"scan": address, "note": "x"}, "annotations": [{"result": results}]}


def read(folder, *tasks):
    (folder / "export.json").write_text(json.dumps(tasks))
    return loaded(label_studio, folder, "all")


def fields(document):
    return [(entity.label, entity.text, entity.box) for entity in document.entities]


@pytest.mark.parametrize("name", ["my invoice.png", "upload/1/c63fe2ec-my_invoice.png", None])
def test_a_real_export(tmp_path, name, caplog):
    shutil.copy(EXPORT, tmp_path)
    if name:
        image(tmp_path / name)
    assert holds(tmp_path, "label-studio") and label_studio.splits(tmp_path / EXPORT.name) == ["all"]
    (document,) = loaded(label_studio, tmp_path, "all")
    assert fields(document) == [
        ("question", "Invoice no", (40, 40, 140, 60)),
        ("answer", "A-17", (200, 40, 240, 60)),
        ("question", "Total", (40, 120, 90, 140)),
        ("answer", "9.00", (200, 120, 240, 140)),
    ]
    assert (document.links, document.label) == ([Link(0, 1), Link(2, 3)], Label("invoice"))
    assert bool(document.pages[0].load_image) == bool(name)
    assert "left out 1 of 2 tasks" in caplog.text


def test_a_rectangle_turns_about_its_first_corner_in_pixels(tmp_path):
    (document,) = read(tmp_path, task(region("r", (50, 10, 25, 10), "stamp", "PAID", rotation=90)))
    assert fields(document) == [("stamp", "PAID", (180, 20, 200, 120))]


@pytest.mark.parametrize("degrees", [355, 8, 330, 90])
def test_a_turned_rectangle_takes_only_the_words_inside_it(tmp_path, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def box(along, down):
        points = [(along + dx, down + dy) for dx in (2, 38) for dy in (2, 10)]
        xs, ys = zip(*((100 + x * cos - y * sin, 70 + x * sin + y * cos) for x, y in points), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    words = [
        (f"{row}{at}", box(40 * at, down)) for row, down in zip("abc", (-12, 0, 12), strict=True) for at in range(3)
    ]
    write_tsv(image(tmp_path / "a.png").with_suffix(".tsv"), words, (400, 200))
    (document,) = read(tmp_path, task(region("r", (25, 35, 30, 6), "name", rotation=degrees)))
    assert document.entities[0].text == "b0 b1 b2"


def test_the_transcription_of_a_turned_rectangle_follows_its_slope(tmp_path):
    (document,) = read(tmp_path, task(region("r", (10, 60, 50, 10), "address", "Mill Lane|West Town", rotation=330)))
    (entity,), words = document.entities, {word.text: word.box for word in document.pages[0].words}
    assert entity.text == "Mill Lane West Town"
    assert words["Lane"][3] < words["Mill"][1] and words["Mill"][1] < words["West"][1]


def test_lines_transcribed_in_a_turned_view_lie_side_by_side_on_the_image(tmp_path):
    (document,) = read(tmp_path, task(region("r", (10, 10, 10, 50), "address", "Main|Town", image_rotation=90)))
    assert document.pages[0].rotation == 90
    assert [word.box for word in document.pages[0].words] == [(40, 20, 60, 120), (60, 20, 80, 120)]


def test_polygons_and_transcriptions_of_several_lines(tmp_path):
    points = [[50, 50], [60, 50], [70, 55], [60, 60], [50, 60]]
    polygon = {"id": "p", "value": {"points": points, "polygonlabels": ["total"], "text": ["9.00"]}}
    (document,) = read(tmp_path, task([*region("r", (0, 0, 10, 20), "address", "Main|Town"), polygon]))
    assert [word.box for word in document.pages[0].words] == [(0, 0, 40, 20), (0, 20, 40, 40), (200, 100, 280, 120)]
    assert [entity.text for entity in document.entities] == ["Main Town", "9.00"]


def test_boxes_take_the_words_of_the_ocr_unless_they_are_transcribed(tmp_path, caplog):
    image(tmp_path / "a.png")
    boxes = [[0, 0, 90, 10], [0, 100, 40, 110], [0, 150, 40, 160]]
    (tmp_path / "a.json").write_text(json.dumps({"rec_texts": ["Date 2024", "9.OO", "else"], "rec_boxes": boxes}))
    results = region("top", (0, 0, 100, 20), "header") + region("date", (9, 0, 15, 6), "date")
    results += region("sum", (0, 50, 10, 5), "total", "9.00") + region("logo", (80, 80, 30, 10), "logo")
    (document,) = read(tmp_path, task(results))
    assert [word.text for word in document.pages[0].words] == ["Date", "2024", "9.00", "else"]
    assert [(entity.label, entity.words) for entity in document.entities] == [
        ("header", (0,)),
        ("date", (1,)),
        ("total", (2,)),
    ]
    assert document.regions[3] == Region("logo", 1, (320, 160, 400, 180))
    assert "1 labelled box(es) hold no word" in caplog.text


def test_pages_of_one_task_and_a_link_across_them(tmp_path):
    image(tmp_path / "x/1 a.png"), image(tmp_path / "y/1 a.png"), image(tmp_path / "2.png", (800, 400))
    results = region("v", (0, 0, 10, 10), "value", "7", item_index=1) + region("k", (0, 0, 10, 10), "key", "No")
    results.append({"type": "relation", "from_id": "k", "to_id": "v", "direction": "bi"})
    (document,) = read(tmp_path, task(results, ["/data/local-files/?d=scans/y/1%20a.png", "s3://bucket/2.png?v=1"]))
    assert document.file == str(tmp_path / "y/1 a.png")
    assert [(entity.page, entity.box) for entity in document.entities] == [(1, (0, 0, 40, 20)), (2, (0, 0, 80, 40))]
    assert document.links == [Link(0, 1), Link(1, 0)]


@pytest.mark.parametrize(("truth", "expected"), [(False, "new"), (True, "old")])
def test_ground_truth_wins_and_then_the_latest(tmp_path, truth, expected):
    given = {"new": {"updated_at": "2"}, "old": {"updated_at": "1", "ground_truth": truth}}
    given["skipped"] = {"updated_at": "3", "was_cancelled": True}
    annotations = [more | {"result": region("r", (0, 0, 9, 9), "a", text)} for text, more in given.items()]
    assert read(tmp_path, task([]) | {"annotations": annotations})[0].entities[0].text == expected


def test_a_choice_about_one_region_is_not_the_class_of_the_page(tmp_path):
    results = region("r", (0, 0, 9, 9), "a", "x")
    results.append(results[0] | {"type": "choices", "value": results[0]["value"] | {"choices": ["handwritten"]}})
    assert read(tmp_path, task(results))[0].label is None


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (task(region("r", (0, 0, 9, 9), "a"), "gone.png"), "task 5: needs its image for OCR; put gone.png"),
        (task(region("r", (0, float("nan"), 9, 9), "a", "x"), "gone.png"), "'x' has a coordinate that is not a number"),
        (task(region("r", (0, 0, 9, 9), "a", "x", item_index=1)), "region on page 2"),
        (task(region("r", (0, 0, 9, 9), "a", "x")), "drawn on an image of 400 x 200, but .*a.png is 90 x 90"),
        (task([], "text"), "names no image"),
        (task(7), "not a valid Label Studio file"),
        ({"image": "a.png", "annotation_id": 1}, "JSON-MIN"),
    ],
)
def test_a_fault_names_the_export(tmp_path, given, cause):
    image(tmp_path / "a.png", (90, 90))
    with pytest.raises(InputError, match=f"export.json.*{cause}"):
        read(tmp_path, given)


def test_layouts(tmp_path):
    (tmp_path / "coco.json").write_text('{"images": [], "annotations": [{"data": 1}]}')
    assert not holds(tmp_path, "label-studio")
    shutil.copy(EXPORT, tmp_path / "one.json"), shutil.copy(EXPORT, tmp_path / "two.json")
    with pytest.raises(InputError, match="several exports"):
        loaded(label_studio, tmp_path, "all")
    shutil.copy(EXPORT, tmp_path / "train.json")
    assert label_studio.splits(tmp_path) == ["train"]
