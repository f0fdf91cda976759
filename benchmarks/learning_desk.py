"""How much checking a server saves as it learns, with no command but `serve`.

python benchmarks/learning_desk.py receipts/train receipts/test --plot learning.png

It serves wukong-invoice for the columns that it knows, sends the documents one by one, and corrects from their labels
only what it is asked to check. It waits for each round of training, as documents that come over weeks would.
"""

import argparse
import csv
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from wukong_reader.metrics.value_match import is_right
from wukong_reader.page import FieldValue
from wukong_reader.schema.kinds import kind_named

KINDS = {"supplier": "text", "date": "date", "total": "amount", "tax": "amount", "currency": "currency"}
WINDOW = 50  # documents


class Outcome(NamedTuple):
    """Of a document's values, those that were `unchecked`, and of these the `right` ones."""

    unchecked: int
    right: int
    seconds_to_correct: float | None
    during_training: bool


@contextmanager
def served(folder: Path) -> Iterator[httpx.Client]:
    (folder / "fields.yaml").write_text("fields:\n" + "".join(f"  {name}:\n" for name in KINDS), encoding="utf-8")
    token = secrets.token_hex(16)
    command = [sys.executable, "-m", "wukong_reader", "serve", "wukong-invoice", "--port", "0"]
    command += ["--schema", str(folder / "fields.yaml"), "--store", str(folder / "store")]
    log = folder / "log"
    with (
        log.open("w") as stream,
        subprocess.Popen(command, env=os.environ | {"WUKONG_TOKEN": token}, stderr=stream) as server,
    ):
        try:
            while not (address := re.search(r"serving on (\S+)", log.read_text(encoding="utf-8"))):
                if server.poll() is not None:
                    raise SystemExit(log.read_text(encoding="utf-8"))
                time.sleep(0.1)
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=f"{address[1]}/v1", headers=headers, timeout=600, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def labelled(folders: list[Path]) -> list[tuple[Path, dict[str, str]]]:
    rows = []
    for folder in folders:
        with (folder / "values.csv").open(encoding="utf-8-sig", newline="") as file:
            rows += [(folder / row["file"], row) for row in csv.DictReader(file)]
    random.Random(0).shuffle(rows)
    return rows


def is_as_labelled(name: str, value: str | None, label: str) -> bool:
    kind = kind_named(KINDS[name])
    return is_right(kind.typed_label(FieldValue(text=label or None), "en_US"), FieldValue(value, value), kind, False)


def read(client: httpx.Client, file: Path) -> dict[str, Any]:
    id = client.post("/documents", files={"file": (file.name, file.read_bytes())}).raise_for_status().json()["id"]
    while client.get("/documents/overview").json()["counts"]["queued"]:
        time.sleep(0.05)
    document: dict[str, Any] = client.get(f"/documents/{id}", params={"hold": True}).json()
    return document


def check(client: httpx.Client, document: dict[str, Any], labels: dict[str, str]) -> Outcome:
    values = document["values"]["fields"]
    are_right = {name: is_as_labelled(name, values[name]["value"], labels[name]) for name in KINDS}
    unchecked = [name for name in KINDS if not values[name]["to_check"]]
    is_training = client.get("/models").json()["is_training"]
    seconds = None
    if document["state"] == "review":
        wrong = [name for name in KINDS if name not in unchecked and not are_right[name]]
        fields = {name: {"value": labels[name], "text": labels[name]} if labels[name] else None for name in wrong}
        change = {"revision": document["revision"], "fields": fields, "done": True}
        began = time.monotonic()
        client.put(f"/documents/{document['id']}/correction", json=change).raise_for_status()
        seconds = time.monotonic() - began
    return Outcome(len(unchecked), sum(are_right[name] for name in unchecked), seconds, is_training)


def stream(client: httpx.Client, rows: list[tuple[Path, dict[str, str]]]) -> list[Outcome]:
    """The first two documents of each round are checked while it runs, to time their corrections."""
    outcomes = []
    for file, labels in rows:
        outcomes.append(check(client, read(client, file), labels))
        if all(outcome.during_training for outcome in outcomes[-2:]):
            while client.get("/models").json()["is_training"]:
                time.sleep(0.5)
    return outcomes


def share(outcomes: list[Outcome]) -> float:
    return sum(outcome.unchecked for outcome in outcomes) / (len(KINDS) * len(outcomes))


def plot(outcomes: list[Outcome], versions: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    ends = range(1, len(outcomes) + 1)
    axes.plot(
        ends, [100 * share(outcomes[max(end - WINDOW, 0) : end]) for end in ends], label=f"last {WINDOW} documents"
    )
    taken = [version["documents"] for version in versions if version["outcome"] in ("trained", "certified")]
    axes.vlines(taken, 0, 100, colors="lightgrey", zorder=0, label="a new model, by documents checked")
    axes.set(xlabel="Documents", ylabel="Values that needed no check (%)", ylim=(0, 100))
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="Each has documents and their values.csv.")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, served(Path(folder)) as client:
        outcomes = stream(client, labelled(arguments.folders))
        versions = client.get("/models").json()["versions"][::-1]
    for version in versions[1:]:
        scores = [version[name] and round(version[name], 3) for name in ("challenger_f1", "serving_f1")]
        print(f"{version['documents']} checked: {version['outcome']}, F1 {scores}, promises {version['precision']}")
    unchecked = sum(outcome.unchecked for outcome in outcomes)
    print(f"in the last {WINDOW} documents, {share(outcomes[-WINDOW:]):.1%} of the values needed no check")
    print(f"of all {unchecked} unchecked values, {sum(outcome.right for outcome in outcomes)} were right")
    for during in (False, True):
        seconds = [
            one.seconds_to_correct for one in outcomes if one.seconds_to_correct and one.during_training == during
        ]
        median = 1000 * statistics.median(seconds or [0])
        print(f"a correction {'during' if during else 'without'} training: {median:.1f} ms, of {len(seconds)}")
    if arguments.plot:
        plot(outcomes, versions, arguments.plot)


if __name__ == "__main__":
    main()
