"""The routes, through a real server."""

import io
import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families
from python_calamine import CalamineWorkbook

from tests.commands import printed_by
from tests.serve.servers import FIELDS_MODEL, INVOICE, STORED, Server, blank_pdf, holders_of, invoice


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    with Server(folder, "--store", folder / "store", "--audit", 0, "--max-upload", 1, "--max-pages", 2) as server:
        yield server


def ocr_file(*words, pages=1):
    listed = [
        {"text": text, "box": [10, 10 + 20 * row, 90, 25 + 20 * row], "line": row} for row, text in enumerate(words)
    ]
    page = {"width": 200, "height": 200, "unit": "px", "text_source": "given", "rotation": 0, "words": listed}
    return json.dumps({"schema": 1, "file": "a", "pages": [page | {"number": it + 1} for it in range(pages)]}).encode()


def test_read_gives_what_the_command_prints_and_keeps_nothing(server, monkeypatch):
    monkeypatch.chdir(INVOICE.parent)
    before = server.overview()["counts"]

    printed = printed_by("read", FIELDS_MODEL, "invoice.pdf")
    without_neighbours = re.sub(r'"nearest": \[.*?\]', '"nearest": []', printed)
    assert server.read(invoice()).text == without_neighbours != printed
    assert server.overview()["counts"] == before


@pytest.mark.parametrize(
    ("content", "data", "status", "said"),
    [
        (b"", {}, 422, "a.pdf: the file is empty"),
        (invoice()[:900], {}, 422, "a.pdf: the PDF is cut off"),
        (invoice(), {"ocr": str(INVOICE)}, 422, "ocr: must be one of auto, always, never"),
        (invoice(), {"url": "a.pdf"}, 422, "'url' is not one of"),
        (invoice(), {"question": "Who?"}, 422, "needs a model trained for qa"),
        (blank_pdf(3), {}, 413, "a.pdf: has 3 pages, over the limit of 2"),
        (ocr_file("a", pages=3), {}, 413, "a.pdf: has 3 pages, over the limit of 2"),
        (b"x" * 1_000_001, {}, 413, "over the limit of 1 MB"),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_its_status_and_cause(server, content, data, status, said):
    answer = server.read(content, "a.pdf", **data)

    assert (answer.status_code, said in answer.json()["error"]) == (status, True), answer.text


def test_a_file_that_is_only_named_is_not_read(server):
    assert server.client.post("/v1/read", data={"file": str(INVOICE)}).status_code == 422


def test_a_large_upload_is_refused_before_it_is_sent_and_so_is_one_of_no_stated_length(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        request = f"POST /v1/read HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}"
        connection.sendall(f"{request}\r\nContent-Length: 900000000\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert (
        server.client.post("/v1/read", content=iter([head, *[b"x" * 10**5] * 20]), headers=headers).status_code == 413
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://other.example", "Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost", "Origin": "https://localhost:8443"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_only_its_own_host_and_origin_are_answered(server, headers, status):
    assert server.client.get("/v1/documents", headers=headers).status_code == status


def test_a_token_guards_all_but_the_page_and_health(tmp_path):
    with Server(tmp_path, "--allow-host", "reader.example", token="0123456789abcdef") as server:
        stranger = httpx.Client(base_url=server.url, headers={"Authorization": "Bearer wrong"}, trust_env=False)

        assert [stranger.get(path).status_code for path in ("/", "/healthz", "/metrics")] == [200, 200, 401]
        assert stranger.post("/v1/read", files={"file": invoice()}).status_code == 401
        assert server.read(invoice()).status_code == 200
        hosts = ("reader.example", "other.example")
        assert [server.client.get("/metrics", headers={"Host": it}).status_code for it in hosts] == [200, 403]
        assert server.client.get("/v1/documents").status_code == 404 and "--store" in stranger.get("/").text


def test_a_store_makes_a_token_that_only_its_owner_can_read_and_no_log_has(server):
    store = server.folder / "store"

    assert httpx.get(f"{server.url}/v1/documents", trust_env=False).status_code == 401
    assert server.token not in server.log.read_text() and f"the token is in {store}/token" in server.log.read_text()
    assert [path.name for path in store.iterdir() if path.stat().st_mode & 0o077 and path.name[0] != "."] == []


def test_links_have_the_sub_path_that_a_proxy_names(server):
    headers = {"X-Forwarded-Prefix": "/reader/"}

    added = server.client.post("/v1/documents", files={"file": invoice(7)}, headers=headers)

    assert added.headers["Location"] == f"/reader/v1/documents/{added.json()['id']}"
    assert server.client.get("/openapi.json", headers=headers).json()["servers"] == [{"url": "/reader"}]
    assert server.client.get("/page/main.js", headers=headers).is_success
    stranger = httpx.Client(base_url=server.url, trust_env=False)
    for prefix, path in (("/reader", "/v1/documents"), ("/page", "/v1/documents"), ("/x", "/x/v1/documents")):
        assert stranger.get(path, headers={"X-Forwarded-Prefix": prefix}).status_code in (401, 404)


def test_the_same_file_is_one_document_even_from_many_clients_at_once(server):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda it: server.upload(invoice(1), f"{it}.pdf"), range(8)))

    assert sorted(it.status_code for it in answers) == [200] * 7 + [202]
    assert len({it.json()["id"] for it in answers}) == 1


def test_a_correction_is_parsed_and_kept_beside_the_models_values(server):
    document = server.add(invoice(2), "kept.pdf")
    assert (document["state"], document["to_check"]) == ("accepted", 0)
    assert document["reading"]["result"] == server.read(invoice(2), "kept.pdf").json()
    items = [{"row": 3, "cells": {"quantity": None}}, {"cells": {"amount": "£1,200.5"}}]

    assert server.correct(document, fields={"date": "03/02/21"}, items=items, done=True).status_code == 200

    after = server.fetch(document["id"])
    assert after["reading"] == document["reading"] and after["state"] == "done"
    assert {name: it["value"] for name, it in after["values"]["fields"].items()} == {
        "date": "2021-02-03",  # The model's locale is British.
        "total": "3152.90",
    }
    rows = [(it["quantity"], it["amount"]) for it in server.table(sheet="items") if it["file"] == "kept.pdf"]
    assert rows == [("", "1979.84"), ("", "1200.50")]
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(server.client.get("/v1/documents/export?format=xlsx").content))
    assert ["kept.pdf", "", 1200.5, "", str(document["id"])] in workbook.get_sheet_by_name("items").to_python()


@pytest.mark.parametrize(
    "correction",
    [
        {"fields": {"total": "much"}},
        {"fields": {"date": {"value": "2021-02-30"}}},
        {"fields": {"date": {"text": "2021-02-03", "page": 2}}},
        {"fields": {"colour": "red"}},
        {"items": [{"row": 4}]},
        {"items": [{"row": 0}, {"row": 0}]},
        {"label": "memo"},
        {"feilds": {}},
    ],
)
def test_a_correction_that_does_not_fit_changes_nothing(server, correction):
    document = server.add(invoice(3))

    assert server.correct(document, **correction).status_code == 422
    assert server.fetch(document["id"]) == document


def test_of_people_who_correct_one_revision_only_one_succeeds(server):
    document = server.add(invoice(4))

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda it: server.correct(document, fields={"total": str(it)}).status_code, range(8)))

    assert sorted(statuses) == [200] + [409] * 7
    assert float(server.fetch(document["id"])["values"]["fields"]["total"]["value"]) == statuses.index(200)


def test_lists_are_paged_filtered_and_searched_and_people_get_different_documents(server):
    ids = [server.add(ocr_file("Quince", f"Order{it}", "50%"), f"order-{it}.json")["id"] for it in range(5)]

    def listed(**parameters):
        answer = server.client.get("/v1/documents", params=parameters).json()
        return [it["id"] for it in answer["documents"]], answer["next"]

    assert listed(search="QUINCE", limit=3) == (ids[:3], ids[2])
    assert listed(search="quince", limit=3, after=ids[2]) == (ids[3:], None)
    assert listed(search="quince", order="newest", after=ids[2]) == (ids[1::-1], None)
    assert listed(search="order3 quince", state="review")[0] == [ids[3]]
    assert listed(search="quince", state="done")[0] == listed(search="qu%ce")[0] == listed(search="' OR 1 --")[0] == []
    assert len({server.client.post("/v1/documents/next").json()["document"]["id"] for _ in range(5)}) == 5


def test_deleting_leaves_neither_the_file_nor_its_text(server):
    document = server.add(ocr_file("Zanzibar"), "zanzibar.json")
    assert len(holders_of("zanzibar", server.folder / "store")) >= 2

    assert server.client.delete(f"/v1/documents/{document['id']}").status_code == 204

    assert holders_of("zanzibar", server.folder / "store") == set()
    assert server.client.get(f"/v1/documents/{document['id']}").status_code == 404


def test_names_and_words_stay_text(server):
    document = server.add(ocr_file("\ud800", "a\0b"), "../../=cmd|' 发票.json")

    assert (document["name"], document["state"]) == ("=cmd|' 发票.json", "review")
    assert "'=cmd|' 发票.json" in [row["file"] for row in server.table()]


def test_a_page_is_drawn_and_a_failed_file_says_why(server):
    read, failed = server.add(invoice(5)), server.add(b"plain words", "notes.docx")
    image, absent = (server.client.get(f"/v1/documents/{read['id']}/pages/{it}/image") for it in (1, 2))
    page = read["reading"]["result"]["pages"][0]

    width, height = Image.open(io.BytesIO(image.content)).size
    assert width / height == pytest.approx(page["width"] / page["height"], abs=0.01) and absent.status_code == 404
    assert failed["state"] == "failed" and failed["error"].startswith("is not an image in a known format")
    assert server.correct(failed).status_code == 409
    assert server.add(b"plain words again", "notes.txt")["error"].startswith("is only text, with no pages to read")


def test_metrics_count_pages_and_statuses(server):
    def figures():
        families = text_string_to_metric_families(server.client.get("/metrics").text)
        return {(it.name, *it.labels.values()): it.value for family in families for it in family.samples}

    server.read(b"")
    before = figures()
    server.read(blank_pdf(2)), server.read(b"")

    changed = {key: value - before.get(key, 0) for key, value in figures().items()}
    assert changed["wukong_pages_total",] == 2
    assert changed["wukong_requests_total", "/v1/read", "422"] == changed["wukong_files_total", "failed"] == 1


def routes(description):
    return {
        f"{method.upper()} {path}": sorted(it["name"] for it in operation.get("parameters", ()))
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
    } | {name: sorted(schema.get("properties", ())) for name, schema in description["components"]["schemas"].items()}


@pytest.mark.parametrize("version", ["version-2", "version-3"])
def test_no_route_parameter_or_key_has_gone(server, version):
    today = routes(server.client.get("/openapi.json").json())

    for name, parts in json.loads((STORED / version / "routes.json").read_bytes()).items():
        assert set(parts) <= set(today[name]), name


@pytest.mark.slow
def test_schemathesis_finds_no_fault(server, tmp_path):
    server.add(invoice(6))
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--checks", checks]
    options = ["--max-examples", "15", "--seed", "1", "--phases", "coverage,fuzzing", "--suppress-health-check", "all"]
    options += ["--header", f"Authorization: Bearer {server.token}"]

    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout
