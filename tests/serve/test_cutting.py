"""A person's correction of a file's documents and their types."""

import itertools

import pytest

from tests.pipeline.papers import lease, order, recipe
from tests.serve.mixed_inbox import BATCH, MixedDesk, all_read, outline, pdf
from tests.serve.receivers import Receiver
from tests.serve.servers import wait_until


def test_a_cut_and_a_type_survive_a_restart_a_second_upload_and_a_lesson(tmp_path, models):
    wanted = [([1], "orders"), ([2, 3], "orders"), ([4, 5], None), ([6], "orders"), ([7], "orders")]
    with MixedDesk(tmp_path, models, audit=1) as desk:
        before = desk.add_batch(*BATCH)
        cut = [{"pages": [1]}, {"pages": [2, 3]}, {"pages": [4, 5], "type": None}, {"pages": [6], "type": "orders"}]
        after = desk.cut(before, *cut, {"pages": [7]}).raise_for_status().json()["documents"]

        assert outline(after) == wanted and after[-1] == before[-1]
        assert list(desk.values(after[3])) == ["number", "total"] and desk.values(after[2]) == {}
        assert desk.found("cocoa") == [after[3]["id"]]
        (event,) = [event for event in desk.history(after[1]["id"]) if event["action"] == "cut"]
        assert [(old["id"], old["page_numbers"]) for old in event["replaced"]] == [(1, [1, 2]), (2, [3])]
        gone = desk.client.get("/v1/documents/1")
        assert (gone.status_code, gone.json()["replaced_by"]) == (404, [after[0]["id"], after[1]["id"]])

    with MixedDesk(tmp_path, models) as desk:
        assert desk.upload(pdf(*BATCH)).status_code == 200
        desk.correct(after[-1], fields={"number": "Quay Lane"}, done=True).raise_for_status()
        wait_until(lambda: desk.values(after[1])["number"] == "Quay Lane")
        assert outline(desk.file(after[0])) == wanted and len(all_read(desk)) == len(wanted)


def test_without_split_a_person_can_cut_a_file_for_one_model(tmp_path, models):
    papers = [order(100), order(101)]
    with MixedDesk(tmp_path, models / "orders", split=False) as desk:
        whole = desk.add_batch(*papers)
        assert "pages" not in desk.table()[0]

        parts = desk.cut(whole, {"pages": [1]}, {"pages": [2]}).raise_for_status().json()["documents"]

        assert list(map(desk.values, parts)) == [paper.values for paper in papers]
        assert [row["pages"] for row in desk.table()] == ["1", "2"]


def test_neither_a_new_type_nor_a_first_cut_lets_a_batch_pass_for_one_document(tmp_path, models):
    def is_doubted(document):
        return "several_documents" in [reason["code"] for reason in desk.fetch(document["id"])["reasons"]]

    with MixedDesk(tmp_path, models, split=False) as desk:
        whole = desk.add_batch(order(100), order(101), lease(100))
        retyped = desk.cut(whole, {"pages": [1, 2, 3, 4], "type": "leases"}).json()["documents"]
        assert is_doubted(retyped[0])

        parts = desk.cut(retyped, {"pages": [1]}, {"pages": [2, 3, 4], "type": "orders"}).json()["documents"]
        assert list(map(is_doubted, parts)) == [False, True]


def test_a_cut_that_would_lose_a_page_or_anybodys_work_changes_nothing(tmp_path, models):
    with MixedDesk(tmp_path, models) as desk:
        seen = desk.add_batch(order(100, 2), order(101))
        for documents, cause in [
            ([{"pages": [1]}], "page 2 would be in no document"),
            ([{"pages": [1, 2]}, {"pages": [2, 3]}], "page 2 is named twice"),
            ([{"pages": [3, 4]}], "has a page 4"),
            ([{"pages": [3], "type": "recipes"}], "the types are leases, orders"),
        ]:
            refused = desk.cut(seen, *documents)
            assert refused.status_code == 422 and cause in refused.json()["error"]

        desk.correct(seen[1], fields={"total": "5"}, done=True).raise_for_status()
        assert desk.cut(seen, {"pages": [1, 2, 3]}, discard_checks=True).status_code == 409
        seen = desk.file(seen[0])
        refused = desk.cut(seen, {"pages": [1, 2, 3]})
        assert refused.status_code == 409 and "checked in document 2 would be lost" in refused.json()["error"]
        assert desk.file(seen[0]) == seen

        (joined,) = desk.cut(seen, {"pages": [1, 2, 3]}, discard_checks=True).json()["documents"]
        assert [old["was_checked"] for old in desk.history(joined["id"])[1]["replaced"]] == [False, True]


def test_work_that_is_saved_while_the_parts_are_read_is_not_lost(tmp_path, models, monkeypatch):
    with MixedDesk(tmp_path, models) as desk:
        seen = desk.add_batch(order(100), order(101))
        record_new = desk.inbox.recorder.record_new

        def after_a_colleague(*arguments):
            desk.correct(seen[1], fields={"total": "5"}).raise_for_status()
            record_new(*arguments)

        monkeypatch.setattr(desk.inbox.recorder, "record_new", after_a_colleague)

        assert desk.cut(seen, {"pages": [1, 2]}, discard_checks=True).status_code == 409
        assert desk.values(seen[1])["total"] == "5.00"


@pytest.mark.parametrize("is_down", [False, True])
def test_the_receiver_and_the_export_learn_that_a_released_part_was_replaced(tmp_path, models, is_down):
    def delivered(desk):
        wait_until(lambda: not desk.overview()["outbox"]["waiting"])

    with Receiver() as receiver:
        with MixedDesk(tmp_path, models, audit=1, webhook=receiver.url) as desk:
            parts = desk.add_batch(recipe(), lease(100))
            done = desk.correct(parts[1], done=True).json()
            delivered(desk)
            since = desk.store.now()
            receiver.fails = itertools.repeat(is_down)
            (joined,) = desk.cut(desk.file(done), {"pages": [1, 2, 3]}, discard_checks=True).json()["documents"]
            wait_until(lambda: desk.overview()["outbox"]["failed"] == is_down)
            (row,) = desk.table(since=since, state="done", type="leases")
            assert (row["wukong_id"], row["reasons"]) == ("2", f"has been replaced by document {joined['id']}")
        receiver.fails = itertools.repeat(False)
        with MixedDesk(tmp_path, models, webhook=receiver.url) as desk:
            delivered(desk)

    first, second = receiver.events()
    assert (first["type"], first["data"]["type"], first["data"]["pages"]) == ("document.done", "leases", [2, 3])
    assert (second["type"], second["data"]["id"], second["data"]["replaced_by"]) == ("document.replaced", 2, [3])
    assert second["data"]["revision"] > first["data"]["revision"]
