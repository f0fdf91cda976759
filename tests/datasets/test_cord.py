import json

import pytest
from PIL import Image

from tests.datasets.loading import loaded
from wukong_reader.datasets import cord
from wukong_reader.errors import InputError


def word(text, x, y):
    corners = {"x1": x, "y1": y, "x2": x + 40, "y2": y + 1, "x3": x + 40, "y3": y + 20, "x4": x, "y4": y + 19}
    return {"text": text, "quad": corners, "is_key": 0, "row_id": y}


TOTAL, ICE, TEA, PRICE = word("9,000", 200, 90), word("ICE", 10, 10), word("TEA", 55, 10), word("4,500", 200, 10)


def write(root, fields, folder="dev"):
    (root / folder / "json").mkdir(parents=True)
    lines = [{"category": category, "group_id": 1, "words": words} for category, words in fields]
    receipt = {"dontcare": [], "valid_line": lines, "meta": {"image_size": {"width": 300, "height": 200}}, "roi": {}}
    (root / folder / "json/receipt_00000.json").write_text(json.dumps(receipt))
    return root


def test_a_receipt(tmp_path):
    write(tmp_path, [("total.total_price", [TOTAL]), ("menu.etc", [word("", 0, 0)]), ("menu.nm", [ICE, TEA])])
    (tmp_path / "dev/image").mkdir()
    Image.new("L", (300, 200)).save(tmp_path / "dev/image/receipt_00000.png")
    assert cord.recognise(tmp_path) and cord.splits(tmp_path) == ["val"]
    (document,) = loaded(cord, tmp_path, "val")
    assert [(entity.label, entity.text, entity.words, entity.box) for entity in document.entities] == [
        ("total.total_price", "9,000", (2,), (200, 90, 240, 110)),
        ("menu.nm", "ICE TEA", (0, 1), (10, 10, 95, 30)),
    ]
    assert document.pages[0].load_image().size == (300, 200)


def test_the_gold_grouping_does_not_reach_the_page(tmp_path):
    first = write(tmp_path / "a", [("a", [ICE, TEA]), ("b", [PRICE]), ("c", [TOTAL])])
    second = write(tmp_path / "b", [("a", [TOTAL, TEA]), ("b", [PRICE, ICE])])
    assert loaded(cord, first, "val")[0].pages == loaded(cord, second, "val")[0].pages


@pytest.mark.parametrize(
    ("given", "cause"), [({"text": "a"}, "'quad' is missing"), (word("a", 1, float("nan")), "the word 'a'")]
)
def test_a_fault_names_the_receipt(tmp_path, given, cause):
    with pytest.raises(InputError, match=f"receipt_00000.json: .*{cause}"):
        loaded(cord, write(tmp_path, [("a", [given])]), "val")


def test_other_json_in_the_same_folders_is_not_cord(tmp_path):
    (tmp_path / "train/json").mkdir(parents=True)
    (tmp_path / "train/json/a.json").write_text("{}")
    assert not cord.recognise(tmp_path) and not cord.recognise(tmp_path / "train/json/a.json")
