import json
from pathlib import Path

import pytest

from tests.datasets.public_sets import save, write_ec_funsd, write_funsd, write_sroie
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.settings import DataSettings

NAMES = [f"page-{number}" for number in range(20)]


def opened(root, **settings):
    return Dataset(root, DataSettings(**settings))


def stems(documents):
    return {Path(document.file).stem for document in documents}


def test_the_layout_is_recognised_unless_it_is_named(tmp_path):
    writers = {"funsd": write_funsd, "ec-funsd": write_ec_funsd, "sroie": write_sroie}
    assert [opened(write(tmp_path / name)).format for name, write in writers.items()] == list(writers)
    assert opened(write_sroie(tmp_path / "funsd"), format="sroie").split("train")[0].fields["total"].text == "9.00"


def test_the_held_out_share_goes_by_name_alone(tmp_path):
    forms = opened(write_funsd(tmp_path / "a", NAMES), validation=0.25)
    kept, held_out = map(stems, forms.for_training())
    assert (len(kept), len(held_out), kept | held_out) == (15, 5, set(NAMES))
    assert stems(forms.split("val")) == held_out
    assert stems(opened(write_ec_funsd(tmp_path / "b", NAMES[::-1]), validation=0.25).split("val")) == held_out
    assert stems(opened(tmp_path / "a", validation=0.1).split("val")) < held_out
    assert opened(tmp_path / "a", validation=0).for_training()[1] == []


def test_a_sets_own_val_is_used_whole(tmp_path):
    write_sroie(write_sroie(tmp_path, NAMES), ["own"], "val")
    assert list(map(stems, opened(tmp_path).for_training())) == [set(NAMES), {"own"}]


def test_a_sorted_file_without_names_is_not_held_out_from_the_top(tmp_path):
    records = [{"label": label, "pages": [{"width": 9, "height": 9}]} for label in ["invoice"] * 20 + ["letter"] * 20]
    dataset = opened(save(tmp_path / "set.jsonl", "\n".join(map(json.dumps, records))), validation=0.25)
    assert {document.label.name for document in dataset.split("val")} == {"invoice", "letter"}
    assert (len(dataset.split("train")), len(dataset.split("test"))) == (30, 40)


def test_only_the_split_that_is_asked_for_is_read(tmp_path):
    write_funsd(tmp_path, folder="testing_data")
    save(tmp_path / "training_data" / "annotations" / "broken.json", "{")
    assert stems(opened(tmp_path).split("test")) == {"a"}


def test_what_cannot_be_used_says_why(tmp_path):
    with pytest.raises(InputError, match="absent: no such data set"):
        opened(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no data set in a known layout"):
        opened(tmp_path)
    with pytest.raises(SettingsError, match="data.format: fnsd is not one of .*funsd"):
        opened(tmp_path, format="fnsd")
    with pytest.raises(InputError, match="has no test split as funsd; found: train"):
        opened(write_funsd(tmp_path)).split("test")
    with pytest.raises(InputError, match="too few documents to hold any out"):
        opened(tmp_path).split("val")
    (tmp_path / "testing_data" / "annotations").mkdir(parents=True)
    with pytest.raises(InputError, match="its test split is empty"):
        opened(tmp_path).split("test")


@pytest.mark.parametrize(("characters", "words"), [(True, (2, 3)), (False, (1,))])
def test_chinese_words_become_characters_unless_that_is_turned_off(tmp_path, characters, words):
    given = [{"text": "民族", "box": [0, 0, 40, 20]}, {"text": "汉族", "box": [45, 0, 85, 20]}]
    record = {"pages": [{"width": 99, "height": 99, "words": given}], "entities": [{"label": "value", "words": [1]}]}
    (document,) = opened(save(tmp_path / "set.jsonl", json.dumps(record)), characters=characters).split("test")
    assert [(entity.text, entity.words) for entity in document.entities] == [("汉族", words)]


def test_a_held_out_entity_loses_its_label_and_keeps_its_box(tmp_path):
    (whole,) = opened(write_funsd(tmp_path), boxes="entity", keep_other=True).split("train")
    (held,) = opened(tmp_path, boxes="entity", keep_other=True, hold_out=["answer"]).split("train")

    assert [entity.label for entity in held.entities] == ["question", "question", "other"]
    assert held.pages[0].words == whole.pages[0].words and len(whole.entities) == 5


def test_a_page_with_a_held_out_region_is_left_out_whole(tmp_path):
    page = [{"width": 99, "height": 99}]
    kinds = (["text"], ["text", "figure"])
    records = [{"pages": page, "regions": [{"label": kind, "box": [0, 0, 9, 9]} for kind in some]} for some in kinds]
    dataset = opened(save(tmp_path / "set.jsonl", "\n".join(map(json.dumps, records))), hold_out=["figure"])

    assert [len(document.regions) for document in dataset.split("test")] == [1]
    assert dataset.withheld == {"figure"}
