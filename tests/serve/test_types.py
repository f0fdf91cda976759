"""A server with a folder of models and `--split`."""

import io
import json
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from tests.documents.containers import archive, mail
from tests.pipeline.papers import lease, order, recipe
from tests.serve.desks import LocalDesk, model_of
from tests.serve.mixed_inbox import BATCH, BATCH_OUTLINE, MixedDesk, all_read, outline, pdf
from tests.serve.servers import Server, holders_of, wait_until
from wukong_reader import InputError, Reader
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.pipeline import splitting
from wukong_reader.serve import jobs
from wukong_reader.settings import DataSettings
from wukong_reader.store import changes


def codes(document):
    return {reason["code"] for reason in document["reasons"]}


def test_a_batch_gives_what_the_reader_gives_and_each_part_has_only_its_own_pages(tmp_path, models):
    expected = Reader.load(models).read_all(pdf(*BATCH), split=True, name="batch.pdf")
    with MixedDesk(tmp_path, models) as desk:
        parts = desk.add_batch(*BATCH)
        stored = [desk.fetch(part["id"]) for part in parts]

        assert outline(parts) == BATCH_OUTLINE
        printed = [json.loads(jobs.printed(result).line) for result in expected]
        assert [one["reading"]["result"] for one in stored] == printed
        assert [list(one["values"]["fields"]) for one in stored[1:4]] == [["number", "total"], ["court"], []]
        assert stored[3]["state"] == "review" and "unknown_type" in codes(stored[3])
        assert desk.found("landlord") == [3] and desk.found(BATCH[4].values["number"]) == [5]
        assert [event["action"] for event in desk.history(5)] == ["added", "read"]
        images = [desk.client.get(f"/v1/documents/3/pages/{number}/image") for number in (1, 4, 5)]
        assert [image.status_code for image in images] == [404, 200, 200]
        drawn = desk.client.post("/v1/draw", params={"page": 5}, files={"file": ("a.pdf", pdf(*BATCH))})
        assert images[2].content == drawn.content != images[1].content
        place = {"text": "Ely", "box": [1, 1, 9, 9]}
        assert desk.correct(stored[2], fields={"court": place | {"page": 1}}).status_code == 422
        assert desk.correct(stored[2], fields={"court": place | {"page": 5}}).status_code == 200
        assert desk.upload(pdf(*BATCH), "again.pdf").status_code == 200 and len(all_read(desk)) == len(BATCH)


def test_a_deleted_part_takes_its_text_and_the_last_takes_the_file(tmp_path, models):
    with MixedDesk(tmp_path, models) as desk:
        first, second = desk.add_batch(recipe(), order(100))
        file = desk.store.file(first["id"])
        assert holders_of("cocoa", tmp_path / "store")

        desk.client.delete(f"/v1/documents/{first['id']}").raise_for_status()
        assert file.exists() and holders_of("cocoa", tmp_path / "store") <= {file.name}
        assert desk.upload(pdf(recipe(), order(100))).json()["id"] == second["id"]

        desk.client.delete(f"/v1/documents/{second['id']}").raise_for_status()
        assert not file.exists()


def test_the_download_lists_every_file_and_has_each_types_sheet(tmp_path, models):
    with LocalDesk(tmp_path) as alone:
        alone.put()
    with MixedDesk(tmp_path, models) as desk:
        desk.add_batch(*BATCH, name="=batch.pdf")
        desk.add(b"", "empty.pdf")
        desk.correct(desk.fetch(4), fields={"court": "Ely"}, done=True).raise_for_status()

        listed = [(row["wukong_id"], row["pages"], row["type"]) for row in desk.table()]
        assert listed[2:] == [
            ("3", "3", "orders"),
            ("4", "4 to 5", "leases"),
            ("5", "6", ""),
            ("6", "7", "orders"),
            ("7", "", ""),
        ]
        assert desk.table()[-1]["verdict"] == "error"
        assert [(row["file"], row["court"]) for row in desk.table(type="leases")] == [("'=batch.pdf", "Ely")]
        assert [row["number"] for row in desk.table(type="orders")] == [BATCH[at].values["number"] for at in (0, 1, 4)]
        assert len(desk.table(type="values", table="items")) == 3
        for wrong in ({"type": "recipes"}, {"table": "items"}, {"type": "leases", "table": "items"}):
            assert desk.client.get("/v1/documents/export", params=wrong).status_code == 422
        workbook = desk.client.get("/v1/documents/export", params={"format": "xlsx"}).content

    sheets = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).sheet_names
    assert sheets == ["documents", "leases", "orders", "values_", "values-items"]


def test_a_failure_while_a_batch_is_stored_leaves_none_of_it_and_it_is_read_again(tmp_path, models, monkeypatch):
    put_reading = changes.put_reading

    def fail_at_the_third(db, id, *others):
        if id == 3:
            raise OSError("no room")
        put_reading(db, id, *others)

    with monkeypatch.context() as patched, MixedDesk(tmp_path, models) as desk:
        patched.setattr(changes, "put_reading", fail_at_the_third)
        desk.upload(pdf(*BATCH))
        wait_until(lambda: desk.overview()["fault"])
        assert [summary.state for summary in desk.store.listed(None)] == ["queued"]

    with MixedDesk(tmp_path, models) as desk:
        assert outline(all_read(desk)) == BATCH_OUTLINE


def test_a_copy_within_one_batch_is_a_duplicate_but_one_of_another_type_is_not(tmp_path, models):
    with MixedDesk(tmp_path, models) as desk:
        parts = desk.add_batch(order(100), lease(100), order(100))
        assert [part["duplicate_of"] for part in parts] == [None, None, 1]

    renamed = tmp_path / "renamed"
    renamed.mkdir()
    (renamed / "quotes").symlink_to(models / "orders")
    with MixedDesk(tmp_path, renamed) as desk:
        (quote,) = desk.add_batch(order(100))
        assert (quote["type"], quote["duplicate_of"]) == ("quotes", None)


def test_a_part_teaches_another_on_its_own_pages_and_a_doubtful_cut_stays_doubtful(tmp_path, models, monkeypatch):
    monkeypatch.setattr(splitting, "SURE", 1000)
    with MixedDesk(tmp_path, models) as desk:
        _, teacher, pupil = desk.add_batch(lease(100), order(100), order(101))
        assert "uncertain_split" in codes(desk.fetch(pupil["id"]))

        desk.correct(teacher, fields={"number": "Quay Lane"}, done=True).raise_for_status()
        taught = wait_until(lambda: "taught" in codes(document := desk.fetch(pupil["id"])) and document)

        number = taught["reading"]["result"]["fields"]["number"]
        assert (number["value"], number["page"], taught["page_numbers"]) == ("Quay Lane", 4, [4])
        assert "uncertain_split" in codes(taught) and taught["values"]["fields"]["total"]["to_check"]
        assert {reason["page"] for reason in taught["reasons"]} == {4}

        teachers = desk.inbox.lessons.teachers()
        signature = teachers.documents[0].signature
        orders = desk.inbox.served["orders"].record
        others = [orders.model_copy(update={"type": "quotes"}), model_of({"number": "text"}, type="orders")]
        assert [len(teachers.like(signature, model)) for model in (orders, *others)] == [1, 0, 0]


def test_acceptance_stops_only_for_the_type_whose_promise_is_broken(tmp_path, models):
    def accepted(desk, paper):
        return any(value["accepted"] for value in desk.read(pdf(paper)).json()["fields"].values())

    with MixedDesk(tmp_path, models, audit=1) as desk:
        assert accepted(desk, order(1)) and accepted(desk, lease(1))
        for part in desk.add_batch(*map(order, range(100, 106))):
            desk.correct(
                desk.client.get(f"/v1/documents/{part['id']}?hold=true").json(),
                fields={"number": "X", "total": "1"},
                done=True,
            )
        wait_until(lambda: not accepted(desk, order(1)))

    with MixedDesk(tmp_path, models) as desk:
        assert not accepted(desk, order(1)) and accepted(desk, lease(1))
        progress = desk.client.get("/v1/models").json()
        served = {version["type"]: version["outcome"] for version in progress["versions"] if version["is_served"]}
        assert served == {"leases": "given", "orders": "stopped"} and "folder of models" in progress["no_training"]


def test_each_types_checked_parts_are_a_data_set_with_their_own_images(tmp_path, models):
    with MixedDesk(tmp_path, models) as desk:
        for part in desk.add_batch(*BATCH):
            desk.correct(desk.fetch(part["id"]), done=True).raise_for_status()

    (document,) = Dataset(tmp_path / "store/types/leases", DataSettings()).split("all")

    assert [page.number for page in document.pages] == [1, 2] and list(document.fields) == ["court"]
    alone = Reader.load(models).read(pdf(BATCH[2]))
    assert [page.load_image().tobytes() for page in document.pages] == [
        page.load_image().tobytes() for page in alone.pages
    ]
    with pytest.raises(InputError, match="of the types leases, orders; name one"):
        Dataset(tmp_path / "store", DataSettings()).split("all")


def test_one_model_splits_too_and_its_table_has_the_pages(tmp_path, models):
    with MixedDesk(tmp_path, models / "orders") as desk:
        assert outline(desk.add_batch(order(100, 2), order(101))) == [([1, 2], None), ([3], None)]
        assert [row["pages"] for row in desk.table()] == ["1 to 2", "3"]


@pytest.mark.slow
def test_the_command_loses_nothing_of_a_mail_to_a_kill_and_lists_its_results(tmp_path, models):
    papers = archive(("batch.pdf", pdf(*BATCH)), ("crash.pdf", pdf(order(2))))
    letter = bytes(mail(("hold.pdf", pdf(order(1))), ("papers.zip", papers)))
    arguments = ("--split", "--store", tmp_path / "store")
    with Server(tmp_path, *arguments, model=models) as server:
        assert server.upload(letter, "mail.eml").status_code == 202
        wait_until((tmp_path / "held").exists)
    Path(tmp_path, "released").touch()

    with Server(tmp_path, *arguments, model=models) as server:
        assert outline(sorted(all_read(server), key=lambda one: one["name"])) == [
            ([1], "orders"),
            *BATCH_OUTLINE,
            ([], None),
        ]

        refused = server.read(letter, "mail.eml")
        assert refused.status_code == 422 and "/v1/read-all" in refused.json()["error"]
        assert "several_documents" in codes(server.read(pdf(*BATCH)).json())
        results = server.client.post("/v1/read-all", files={"file": ("mail.eml", letter)}).json()["results"]
        assert [result["type"] for result in results[1:-1]] == [type for _, type in BATCH_OUTLINE]
        assert results[-1]["file"] == "mail.eml/papers.zip/crash.pdf" and results[-1]["error"]
