"""A packed data set, and a gate whose features have views, go on opening. Never write these fixtures again."""

import json
import shutil
from pathlib import Path

from tests.stored.test_version_1 import assert_holds
from wukong_reader import Reader
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.page import FieldValue, GoldAnswer, Label, Link, Region, Word
from wukong_reader.settings import DataSettings


def test_a_packed_set_gives_its_splits_and_labels(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-2") / "packed.tar.xz", tmp_path, filter="data")
    dataset = Dataset(tmp_path / "packed", DataSettings())

    (invoice,), (memo,) = dataset.split("train"), dataset.split("test")

    value = (102, 25, 155, 50)
    assert invoice.pages[0].words == (Word("Total:", (30, 25, 95, 50), 0), Word("9.00", value, 0))
    assert invoice.pages[0].load_image().size == (240, 80)
    assert [(it.id, it.label, it.words) for it in invoice.entities] == [(0, "key", (0,)), (1, "value", (1,))]
    assert (invoice.label, invoice.links) == (Label("invoice"), [Link(0, 1)])
    assert invoice.regions == [Region("text", 1, (30, 25, 155, 50))]
    assert invoice.answers == [GoldAnswer("Total?", "9.00", 1, value, id=7, accepted=("9.00", "9"), kinds=("form",))]
    assert (invoice.fields, invoice.items) == (
        {"total": FieldValue(text="9.00")},
        [{"amount": FieldValue(text="9.00")}],
    )
    assert (memo.file, memo.label, memo.pages[0].rotation) == ("data/a.png", Label("memo"), 90)


def test_a_classifier_with_the_joint_head_gives_the_class_and_the_score_that_it_did(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)

    result = Reader.load("version-2/classifier").read("version-1/invoice.pdf")

    assert_holds(result.to_json(), json.loads(Path("version-2/classifier.result").read_bytes()))
