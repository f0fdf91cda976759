"""What `wukong serve` costs: its speed beside `read`, its memory over many requests, and the inbox at two sizes.

    python benchmarks/serving.py MODEL FOLDER_OF_PDFS [speed] [memory] [inbox]

Speeds leave out start-up on both sides, by counting from the first result to the last. The clients share the cores with
the server.
"""

import argparse
import json
import os
import re
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil
from commands import WUKONG

from wukong_reader.documents.ocr import cache_limit
from wukong_reader.serve.options import TOKEN_VARIABLE
from wukong_reader.store.database import Database

CLIENTS, WORKERS = 16, os.cpu_count() or 1
REQUESTS, INBOX_SIZES = (500, 5000), (500, 50_000)
PARTS = ("speed", "memory", "inbox")
Finished = tuple[float, int]  # It is when a file's result came, and its number of pages.


@contextmanager
def server(model: Path, *options: str | Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = [sys.executable, *WUKONG, "serve", model, "--port", "0", "--workers", str(WORKERS), *options]
    token = secrets.token_hex(16)
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {TOKEN_VARIABLE: token}) as process:
        try:
            log = ""
            while not (address := re.search(r"serving on (\S+)", log)):
                log += process.stderr.readline() or sys.exit(log)
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=address[1], headers=headers, timeout=600, trust_env=False) as client:
                yield client, process
        finally:
            process.send_signal(signal.SIGTERM)


def pages_a_second(finished: Sequence[Finished]) -> float:
    (first, _), *later = sorted(finished)
    return sum(pages for _, pages in later) / (later[-1][0] - first)


def read_by_command(model: Path, files: Sequence[Path]) -> list[Finished]:
    command = [sys.executable, *WUKONG, "read", model, *files, "--workers", str(WORKERS)]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        return [(time.perf_counter(), len(json.loads(line)["pages"])) for line in process.stdout]


def read_by_clients(client: httpx.Client, files: Sequence[Path]) -> tuple[list[Finished], list[float]]:
    """Also return the seconds that `/healthz` took to answer meanwhile."""

    def read(file: Path) -> Finished:
        answer = client.post("/v1/read", files={"file": (file.name, file.read_bytes())}).raise_for_status()
        return time.perf_counter(), len(answer.json()["pages"])

    with ThreadPoolExecutor(CLIENTS) as pool:
        futures, waits = [pool.submit(read, file) for file in files], []
        while not futures[-1].done():
            waits.append(client.get("/healthz").raise_for_status().elapsed.total_seconds())
            time.sleep(0.5)
        return [future.result() for future in futures], waits


def speed(model: Path, files: Sequence[Path], rounds: int = 3) -> None:
    commanded, served, waits = [], [], []
    for _ in range(rounds):
        commanded.append(pages_a_second(read_by_command(model, files)))
        with server(model) as (client, _):
            finished, health = read_by_clients(client, files)
        served.append(pages_a_second(finished))
        waits += health
    ratios = sorted(ours / theirs for ours, theirs in zip(served, commanded, strict=True))
    print(f"pages a second: read {median(commanded):.1f}, {CLIENTS} clients {median(served):.1f}")
    print(f"ratio: median {median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")
    print(f"/healthz meanwhile: median {1000 * median(waits):.0f} ms, at most {1000 * max(waits):.0f} ms")


def memory(model: Path, files: Sequence[Path]) -> None:
    sizes, sent = [], 0
    with server(model) as (client, process):
        for count in REQUESTS:
            read_by_clients(client, list(islice(cycle(files), count - sent)))
            sizes.append(sum(it.memory_info().rss for it in (process, *process.children(recursive=True))) / 1e6)
            sent = count
            print(f"after {count:,} requests: {sizes[-1]:.0f} MB in all processes, {sizes[-1] / sizes[0]:.2f}x")


def fill(store: Path, size: int) -> None:
    """Copy the store's one document, with its reading, text and entries in the index, until there are `size`."""
    database = Database(store)
    with database.writing() as db:
        db.execute("CREATE TEMP TABLE copies (number)")
        db.executemany("INSERT INTO copies VALUES (?)", ([number] for number in range(2, size + 1)))
        for table in ("documents", "readings", "pages", "current", "texts"):
            names = [column["name"] for column in db.execute(f"PRAGMA table_info({table})")]
            columns = ", ".join("number" if name in ("id", "document", "sha256") else f'"{name}"' for name in names)
            db.execute(f"INSERT INTO {table} SELECT {columns} FROM copies, {table} WHERE {table}.rowid = 1")
        db.execute("CREATE VIRTUAL TABLE temp.entries USING fts5vocab (main, search, instance)")
        entries = db.execute("SELECT doc, group_concat(term, ' ') FROM entries GROUP BY doc").fetchall()
        copies = ((entry + 2 * copy, pieces) for copy in range(1, size) for entry, pieces in entries)
        db.executemany("INSERT INTO search (rowid, pieces) VALUES (?, ?)", copies)
    database.empty_log()


def inbox(model: Path, files: Sequence[Path]) -> None:
    """The paths are those that the page asks for. The sizes take turns, so that other work slows both alike."""
    actions = {
        "open the inbox": ["/overview", "?state=review"],
        "open a document": ["/1"],
        "search in vain": ["?search=nowhere&order=newest"],
        "search for what every document has": ["?search=e&order=newest"],
    }
    with ExitStack() as stack:
        clients = []
        for size in INBOX_SIZES:
            store = stack.enter_context(TemporaryDirectory())
            client, _ = stack.enter_context(server(model, "--store", store, "--audit", "1"))
            client.post("/v1/documents", files={"file": files[0].read_bytes()}).raise_for_status()
            while client.get("/v1/documents/1").json()["state"] == "queued":
                time.sleep(0.1)
            fill(Path(store), size)
            assert client.get("/v1/documents/overview").json()["counts"]["review"] == size
            clients.append(client)
        for name, paths in actions.items():
            turns = [[seconds_for(client, paths) for client in clients] for _ in range(50)]
            small, large = map(median, zip(*turns, strict=True))
            print(f"{name}: {1000 * small:.1f} ms, and {1000 * large:.1f} ms at {size:,}: {large / small:.2f}x")


def seconds_for(client: httpx.Client, paths: Sequence[str]) -> float:
    return sum(client.get(f"/v1/documents{path}").raise_for_status().elapsed.total_seconds() for path in paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.pdf"))
    if len(files) < 2 * CLIENTS or not set(options.parts) <= set(PARTS):
        parser.error(f"the folder needs {2 * CLIENTS} PDFs or more, and the parts are {', '.join(PARTS)}")
    os.environ[cache_limit.VARIABLE] = "off"  # The server has no OCR cache, so `read` gets none either.
    for part in options.parts or PARTS:
        {"speed": speed, "memory": memory, "inbox": inbox}[part](options.model, files)


if __name__ == "__main__":
    main()
