"""Kills, crashes, full queues and refusals at the start."""

import itertools
import os
import resource
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.commands import wukong
from tests.serve.receivers import Receiver
from tests.serve.servers import FIELDS_MODEL, Server, invoice, wait_until
from wukong_reader import InputError, ModelError, SettingsError
from wukong_reader.serve.options import ServerOptions
from wukong_reader.store.documents import Store


def test_after_a_kill_under_load_all_that_was_acknowledged_is_there_and_the_rest_is_read(tmp_path):
    uploaded, corrected, numbers = [], {}, itertools.count(1)
    with Server(tmp_path, "--store", tmp_path / "store") as server, ThreadPoolExecutor(6) as pool:
        documents = [server.add(invoice(next(numbers))) for _ in range(2)]
        server.upload(invoice(), "hold.pdf")  # Nothing behind it is read before the kill.

        def upload():
            with suppress(httpx.TransportError):
                while True:
                    uploaded.append(server.upload(invoice(next(numbers))).raise_for_status().json()["id"])

        def correct(document):
            with suppress(httpx.TransportError):
                for total in itertools.count(1):
                    document = server.correct(document, fields={"total": str(total)}).raise_for_status().json()
                    corrected[document["id"]] = total

        clients = [*(pool.submit(upload) for _ in range(4)), *(pool.submit(correct, it) for it in documents)]
        wait_until(lambda: len(uploaded) >= 10 and len(corrected) == 2)
        server.process.kill()
        assert [client.result() for client in clients] == [None] * 6

    (tmp_path / "released").touch()
    with Server(tmp_path, "--store", tmp_path / "store") as server:
        wait_until(lambda: not server.overview()["counts"]["queued"])
        assert {server.fetch(id)["values"]["fields"]["total"]["value"] for id in uploaded} == {"3152.90"}
        for id, total in corrected.items():  # One more may have been kept, and its answer lost.
            assert float(server.fetch(id)["values"]["fields"]["total"]["value"]) in (total, total + 1)


def test_a_crash_fails_alone_a_full_queue_is_refused_and_sigterm_finishes_the_work_in_hand(tmp_path):
    with Server(tmp_path, "--store", tmp_path / "store", "--max-queue", 2) as server, ThreadPoolExecutor(2) as pool:
        crashed, read = server.add(invoice(1), "crash.pdf"), server.add(invoice(2))
        assert crashed["error"] == "the process that read it crashed (signal 6)" and read["error"] is None

        held, waiting = (server.upload(invoice(it), "hold.pdf").json()["id"] for it in (3, 4))
        wait_until((tmp_path / "held").exists)
        reads = [pool.submit(server.read, invoice()) for _ in range(2)]
        wait_until(lambda: "wukong_waiting_uploads 2.0" in server.client.get("/metrics").text)
        for refused in (server.upload(invoice(5)), server.read(invoice())):
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
        assert server.client.get("/healthz").status_code == 200

        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: not is_listening(server.port))
        (tmp_path / "released").touch()
        assert [it.result().json()["verdict"] for it in reads] == ["accept"] * 2
        assert server.process.wait(120) == 0

    store = Store(tmp_path / "store")
    assert store.fetch(held).review.values and store.fetch(waiting).summary.state != "failed"


def test_after_a_kill_under_load_every_finished_document_reaches_a_receiver_that_fails_half_of_the_time(tmp_path):
    (tmp_path / "scans").mkdir()
    for number in range(1000, 1002):
        (tmp_path / f"scans/{number}.pdf").write_bytes(invoice(number))
    finished = {}
    numbers = itertools.count(1)
    with Receiver(fails=itertools.cycle([True, False])) as receiver:
        arguments = ("--store", tmp_path / "store", "--audit", 1, "--webhook", receiver.url)
        with Server(tmp_path, *arguments) as server, ThreadPoolExecutor(3) as pool:

            def finish_documents():
                with suppress(httpx.TransportError):
                    for number in numbers:
                        answer = server.correct(server.add(invoice(number)), fields={"total": str(number)}, done=True)
                        finished[answer.raise_for_status().json()["id"]] = f"{number}.00"

            clerks = [pool.submit(finish_documents) for _ in range(3)]
            wait_until(lambda: len(finished) >= 12 and receiver.taken and server.overview()["outbox"]["failed"])
            server.process.kill()
            assert [clerk.result() for clerk in clerks] == [None] * 3
        assert set(finished) - set(receiver.totals()), "the kill came after the last delivery"

        with Server(tmp_path, *arguments, "--watch", tmp_path / "scans") as server:
            wait_until(lambda: not server.overview()["outbox"]["waiting"])
            wait_until(lambda: server.found("1000.pdf", state="review") and server.found("1001.pdf", state="review"))

    assert receiver.totals().items() >= finished.items()


def test_a_full_disk_changes_nothing_and_is_unhealthy_and_sigterm_waits_for_no_half_sent_correction(tmp_path):
    store = tmp_path / "store"
    with Server(tmp_path, "--store", store) as server:
        document = server.add(invoice())
        process = psutil.Process(server.process.pid)
        limits = process.rlimit(resource.RLIMIT_FSIZE)
        process.rlimit(resource.RLIMIT_FSIZE, ((store / "store.sqlite-wal").stat().st_size, limits[1]))

        assert server.client.delete("/v1/documents/1").status_code == 507
        assert server.upload(invoice(1)).status_code == 507

        assert server.client.get("/healthz").status_code == 503 and "cannot be written" in server.overview()["fault"]
        assert server.fetch(1) == document and [path.read_bytes() for path in store.rglob("*.pdf")] == [invoice()]
        process.rlimit(resource.RLIMIT_FSIZE, limits)
        wait_until(lambda: server.client.get("/healthz").is_success)

        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            head = f"PUT /v1/documents/1/correction HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}"
            connection.sendall(f"{head}\r\nExpect: 100-continue\r\nContent-Length: 99\r\n\r\n{{".encode())
            assert connection.recv(12) == b"HTTP/1.1 100"
            server.process.send_signal(signal.SIGTERM)
            assert server.process.wait(50) == 0

    assert Store(store).summary(1).revision == document["revision"]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_busy_port_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = wukong("serve", FIELDS_MODEL, "--port", port, expect=1, env=os.environ | {"WUKONG_TOKEN": ""})

    assert f"cannot listen on 127.0.0.1:{port}: Address already in use" in done.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"host": "0.0.0.0"}, "needs a token"),
        ({"host": ""}, "needs a token"),
        ({"allowed_hosts": ("reader.example",)}, "needs a token"),
        ({"token": "short"}, "at least 16"),
        ({"webhook": "https://ledger.example"}, "needs a --store"),
        ({"watch": Path()}, "needs a --store"),
        ({"store": Path("store"), "watch": Path()}, "neither inside the other"),
        ({"store": Path("store"), "webhook": "file:///tmp/a"}, "must be a URL"),
        ({"store": Path("store"), "webhook": "http://ledger.example:port"}, "must be a URL"),
        ({"audit": 5}, "from 0 to 1"),
        ({"max_upload": float("nan")}, "above 0"),
    ],
)
def test_unsafe_or_senseless_options_are_refused(options, said):
    with pytest.raises(SettingsError, match=said):
        ServerOptions(**options)


def test_a_store_is_not_made_in_a_folder_of_other_files_nor_served_twice_nor_opened_if_newer(tmp_path):
    (tmp_path / "invoice.pdf").touch()
    with pytest.raises(InputError, match="is not empty, and is not a store"), Store.serving(tmp_path):
        pass
    with (
        Store.serving(tmp_path / "store"),
        pytest.raises(InputError, match="another"),
        Store.serving(tmp_path / "store"),
    ):
        pass
    sqlite3.connect(tmp_path / "store/store.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(ModelError, match="format version 99"):
        Store(tmp_path / "store")
