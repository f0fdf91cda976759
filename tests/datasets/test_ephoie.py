import pytest

from tests.datasets.public_sets import edit, save
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.errors import InputError
from wukong_reader.settings import DataSettings


def line(text, tags, x0, y0, x1, y1):
    return {"box": [x0, y0, x1, y0, x1, y1, x0, y1], "string": text, "class": "VALUE", "tag": tags}


def write(root, listed="a.1.txt"):
    lines = [line("No12班", [0, 0, 5, 5, 0], 10, 70, 70, 90), line("姓名王汉", [0, 0, 6, 6], 10, 10, 90, 30)]
    save(root / "image/a.1.jpg", None)
    save(root / "test.txt", f"\ufeff{listed}\r\n\r\n")
    return save(root / "label/a.1.txt", dict(enumerate(lines)))


@pytest.mark.parametrize("listed", ["a.1", "a.1.txt", "image\\a.1.jpg"])
def test_a_key_and_its_value_in_one_box_come_apart(tmp_path, listed):
    write(tmp_path, listed)
    dataset = Dataset(tmp_path, DataSettings())
    (document,) = dataset.split("test")
    assert dataset.format == "ephoie"
    assert [word.text for word in document.pages[0].words] == ["姓", "名", "王", "汉", "No", "12", "班"]
    assert [(entity.label, entity.text, entity.box) for entity in document.entities] == [
        ("name", "王汉", (50, 10, 90, 30)),
        ("class", "12", (30, 70, 50, 90)),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tag": [0]}, "has 4 characters and 1 tags"),
        ({"tag": [0, 0, 6, -1]}, "has a tag that is not from 0 to 11"),
        ({"box": [1, 2, 3]}, "is not eight numbers"),
    ],
)
def test_faults_name_the_file_and_the_line(tmp_path, change, cause):
    edit(write(tmp_path), lambda content: content["1"].update(change))
    with pytest.raises(InputError, match=rf"a\.1\.txt: .*'姓名王汉' {cause}"):
        Dataset(tmp_path, DataSettings()).split("test")


def test_a_listed_page_must_exist(tmp_path):
    write(tmp_path, "gone")
    with pytest.raises(InputError, match="test.txt: line 1: 'gone' names no file in label"):
        Dataset(tmp_path, DataSettings()).split("test")
