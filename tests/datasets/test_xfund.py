from pathlib import Path

import pytest

from tests.datasets.public_sets import edit, save
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.errors import InputError
from wukong_reader.page import Link
from wukong_reader.settings import DataSettings

CELLS = [
    ("answer", [("2019", 100, 140), (".", 141, 145), ("9", 146, 156), ("月", 158, 178)]),
    ("other", [("Ja □", 200, 240)]),
    ("question", [("日期", 50, 90)]),
]


def write(root, name="zh.val"):
    form = [
        {"id": id, "label": label, "words": [{"text": text, "box": [x0, 10, x1, 30]} for text, x0, x1 in words]}
        for id, (label, words) in enumerate(CELLS)
    ]
    form[0]["linking"] = [[2, 0], [1, 0]]
    image = {"fname": f"{name.replace('.', '_')}_0.jpg", "width": 600, "height": 240}
    return save(root / f"{name}.json", {"lang": name[:2], "documents": [{"document": form, "img": image}]})


@pytest.mark.parametrize("folder", ["zh.val", "images", ".", None])
def test_words_are_an_ocrs_and_in_the_order_of_the_page(tmp_path, folder):
    if folder:
        save(tmp_path / folder / "zh_val_0.jpg", None)
    (document,) = Dataset(write(tmp_path), DataSettings()).split("test")
    page = document.pages[0]
    assert [word.text for word in page.words] == ["日", "期", "2019.9", "月", "Ja", "□"]
    assert {word.line for word in page.words[:4]} == {0}
    assert [(entity.text, entity.words) for entity in document.entities] == [("2019.9月", (2, 3)), ("日期", (0, 1))]
    assert (document.links, page.width, bool(page.load_image)) == ([Link(2, 0)], 600, bool(folder))


def test_a_file_selects_its_language_and_a_folder_all(tmp_path):
    def names(root, split):
        return [Path(document.file).stem for document in Dataset(root, DataSettings()).split(split)]

    german, _, chinese = (write(tmp_path, name) for name in ("de.train", "de.val", "zh.val"))
    assert (names(german, "train"), names(german, "test")) == (["de_train_0"], ["de_val_0"])
    assert names(tmp_path, "test") == ["de_val_0", "zh_val_0"]
    with pytest.raises(InputError, match="zh.val.json: has no train split as xfund; found: test"):
        names(chinese, "train")


def test_a_fault_names_the_page(tmp_path):
    edit(write(tmp_path), lambda content: content["documents"][0]["document"][1].pop("label"))
    with pytest.raises(InputError, match="zh.val.json, zh_val_0.jpg: is not a valid XFUND file: 'label' is missing"):
        Dataset(tmp_path, DataSettings()).split("test")


@pytest.mark.parametrize(("language", "count"), [("de", 2239), ("zh", 3043)])
def test_real_entities_are_mostly_runs_of_words(real_data, language, count):
    documents = Dataset(real_data / f"xfund/{language}.val.json", DataSettings()).split("test")
    spans = [entity.words for document in documents for entity in document.entities]
    runs = sum(words == tuple(range(words[0], words[-1] + 1)) for words in spans)
    print(f"{language}: {runs / count:.3f} of entities are runs")
    assert len(spans) == count
    assert runs / count > 0.9
