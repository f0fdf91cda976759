"""A real server that learns: from one correction at once, and from many by training."""

import json
from dataclasses import replace

import pytest

from tests.extraction import ledger
from tests.extraction.test_teaching import BIRCH, FIRST, SECOND, pages
from tests.serve.servers import STORED, Server, holders_of, wait_until
from wukong_reader import train
from wukong_reader.page import Document
from wukong_reader.results import pages_json

pytestmark = pytest.mark.slow

FIELDS = "fields: {supplier: , invoice_number: , total: }"


def as_file(printed_pages):
    return json.dumps(pages_json(Document(file="bill.json", pages=printed_pages))).encode()


def serving(folder, *arguments, model="wukong-invoice", schema=FIELDS):
    if schema:
        (folder / "fields.yaml").write_text(schema)
        arguments += ("--schema", folder / "fields.yaml")
    return Server(folder, "--store", folder / "store", *arguments, model=model)


def value(server, id, name):
    return server.fetch(id)["values"]["fields"][name]["value"]


def finish(server, id, **fields):
    server.correct(server.fetch(id), fields=fields, done=True).raise_for_status()


def versions(server):
    return server.client.get("/v1/models").raise_for_status().json()["versions"]


def test_a_correction_teaches_those_that_wait_and_those_that_come_until_it_is_mended_or_deleted(tmp_path):
    """No model takes the customer's number for the invoice's, so that value can only have been taught."""

    def add(server, number, **printed):
        return server.add(as_file(pages(**SECOND | {"number": number}, **printed)), "bill.json")["id"]

    with serving(tmp_path) as server:
        first = server.add(as_file(pages(**FIRST)), "bill.json")["id"]
        waiting, touched, opened = (add(server, number) for number in ("A-21", "A-22", "A-23"))
        other_sender = add(server, "A-24", sender=BIRCH)
        own = [value(server, id, "supplier") for id in (waiting, touched, opened)]
        server.correct(server.fetch(touched), fields={"total": "1.00"}).raise_for_status()
        server.client.get(f"/v1/documents/{opened}", params={"hold": True})

        finish(server, first, supplier="A.F.S. (the old mill)", invoice_number="25/03/2025")
        wait_until(lambda: value(server, waiting, "invoice_number") == "04/05/2025")
        wait_until(lambda: value(server, other_sender, "invoice_number") == "04/05/2025")

        assert value(server, waiting, "supplier") == "A.F.S. (the old mill)"
        assert "taught" in [reason["code"] for reason in server.fetch(waiting)["reasons"]]
        assert "mill" not in (value(server, other_sender, "supplier") or "")
        assert [value(server, id, "supplier") for id in (touched, opened)] == own[1:]

    with serving(tmp_path) as server:
        assert value(server, add(server, "A-25"), "supplier") == "A.F.S. (the old mill)"

        finish(server, first, supplier="Alder (mended)", invoice_number="A-17")
        wait_until(lambda: value(server, waiting, "supplier") == "Alder (mended)")
        assert value(server, waiting, "invoice_number") == "A-21"

        server.client.delete(f"/v1/documents/{first}").raise_for_status()
        wait_until(lambda: value(server, waiting, "supplier") == own[0])


def check_bill(server, seed, supplier=None):
    bill = ledger.bill(seed, supplier)
    id = server.add(as_file(bill.pages), "bill.json")["id"]
    finish(server, id, **{name: bill.fields[name].text for name in server.fetch(id)["values"]["fields"]})
    return id


def test_it_trains_takes_the_better_model_forgets_a_deleted_document_and_goes_back(tmp_path):
    schema = "fields: {supplier: , net: , total: }"
    private = ("QUILLFEATHER & CO", "Quillfeather Private", "€", "EUR")
    with serving(tmp_path, schema=schema) as server:
        waiting = server.add(as_file(ledger.bill(40).pages), "bill.json")
        secret = check_bill(server, 50, private)
        for seed in range(9):
            check_bill(server, seed)
        wait_until(lambda: len(versions(server)) > 1, 600)
        trained, given = versions(server)

        assert trained["outcome"] == "trained" and trained["challenger_f1"] > trained["serving_f1"]
        wait_until(lambda: server.fetch(waiting["id"])["model_id"] == trained["model_id"])
        assert holders_of("Quillfeather", tmp_path / "store/models") == {"stack.safetensors"}
        assert holders_of(f'"document {secret}\\"', tmp_path / "store/models") == {"gate.safetensors"}

        server.client.delete(f"/v1/documents/{secret}").raise_for_status()
        wait_until(lambda: [path.name != trained["folder"] for path in (tmp_path / "store/models").iterdir()] == [True])
        assert holders_of("Quillfeather", tmp_path / "store/models") == set()
        assert holders_of(f'"document {secret}\\"', tmp_path / "store/models") == set()

    with serving(tmp_path, "--no-training", schema=schema) as server:

        def supplier():
            """This route stores nothing, so no lesson has a part in its answer."""
            return server.read(as_file(ledger.bill(44).pages), "bill.json").json()["fields"]["supplier"]["value"]

        assert supplier() == "Mueller and Sohn"
        assert server.client.post("/v1/models/99/restore").status_code == 404
        server.client.post(f"/v1/models/{given['id']}/restore").raise_for_status()
        assert supplier() != "Mueller and Sohn"
        assert [version["outcome"] for version in versions(server)] == ["restored", "trained", "given"]

    with serving(tmp_path, model=STORED / "version-1/onnx", schema=None) as server:  # This model reads no fields.
        [folder] = (tmp_path / "store/models").iterdir()
        assert holders_of('"document 3\\"', folder)
        server.client.delete("/v1/documents/3").raise_for_status()
        wait_until(lambda: not folder.exists())
        assert holders_of('"document 3\\"', tmp_path / "store/models") == set()


def test_acceptance_stops_once_the_audit_shows_the_promise_broken(tmp_path):
    bills = [replace(bill, fields={"total": bill.fields["total"]}, tables={}) for bill in map(ledger.bill, range(24))]
    ledger.write_pages(tmp_path / "data", bills)
    rows = "".join(f"{bill.file},{bill.fields['total'].text}\n" for bill in bills)
    (tmp_path / "data/values.csv").write_text(f"file,total\n{rows}")
    settings = {"fields.precision": 0.7, "fields.pretrained": False, "gate.keep": 0.99}
    model = train("fields", data=tmp_path / "data", out=tmp_path / "model", settings=settings)

    def is_accepted(server):
        return server.read(as_file(bills[0].pages), "bill.json").json()["fields"]["total"]["accepted"]

    with serving(tmp_path, "--audit", 1, "--no-training", model=model, schema=None) as server:
        assert is_accepted(server)
        for bill in bills[:6]:
            finish(server, server.add(as_file(bill.pages), "bill.json")["id"], total="0.01")
        wait_until(lambda: versions(server)[0]["outcome"] == "stopped")
        assert not is_accepted(server)

    with serving(tmp_path, "--audit", 0, "--no-training", model=model, schema=None) as server:
        assert not is_accepted(server)
        assert server.add(as_file(bills[9].pages), "bill.json")["state"] == "review"
