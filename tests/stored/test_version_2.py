"""The formats that came after the first release go on opening. Never write these fixtures again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.serve.servers import Server, wait_until
from tests.stored.test_version_1 import as_served, assert_holds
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


@pytest.mark.parametrize("folder", [pytest.param("spans", marks=pytest.mark.slow), "asked"])
def test_the_span_head_and_a_question_model_with_a_schema_read_as_they_did(runtime, folder, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)

    result = Reader.load(f"version-2/{folder}").read("version-1/invoice.pdf")

    assert_holds(result.to_json(), json.loads(Path(f"version-2/{folder}.result").read_bytes()))


def test_a_store_keeps_its_documents_corrections_and_audit_and_its_queue_is_read(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-2") / "store.tar.xz", tmp_path, filter="data")
    stored = json.loads((tmp_path / "answers.json").read_bytes())

    with Server(tmp_path, "--store", tmp_path / "store", "--audit", 0) as server:
        assert_holds([server.fetch(it["id"]) for it in stored["documents"]], as_served(stored["documents"]))
        assert [it["state"] for it in stored["documents"]] == ["done", "review", "accepted", "failed"]
        assert_holds(server.overview()["audit"]["values"], {"documents": 1, "accepted": 2, "right": 1})
        assert wait_until(lambda: (it := server.fetch(5)["state"]) != "queued" and it) == "accepted"
        assert server.client.get("/v1/documents/1/pages/1/image").is_success
    (checked,) = Dataset(tmp_path / "store", DataSettings()).split("all")
    assert (checked.fields["total"].value, len(checked.items), checked.selected) == ("1200.50", 2, False)
