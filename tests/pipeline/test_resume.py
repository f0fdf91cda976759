"""`--out` and `--resume`."""

import json
import logging
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from tests.commands import CHECKOUT, printed_by
from tests.documents.samples import write_pdf, write_tsv
from wukong_reader import InputError, ModelError, Reader, SettingsError
from wukong_reader.documents import load as loading
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Familiarity, FieldValue, LabelKind, Neighbour, Region
from wukong_reader.pipeline.encoded import encode
from wukong_reader.system import progress
from wukong_reader.system.outputs.locks import locked

STORED = CHECKOUT / "tests/stored/version-1"
OUT, JOURNAL = Path("out.jsonl"), Path("out.jsonl.resume")
PAGES = ("pages", "scans", "--out", OUT)
# This is the command, which is killed when it has written half of its third line.
KILLED_RUN = """
import os, signal
from wukong_reader.cli import main
from wukong_reader.pipeline.encoded import Encoded

def text(result, whole=Encoded.text):
    if result.file.endswith("2.pdf"):
        with open("killed/out.jsonl", "a") as lines:
            lines.write("".join(whole(result))[:99])
        os.kill(os.getpid(), signal.SIGKILL)
    return whole(result)

Encoded.text = text
main()
"""


def write_scan(name, text="12 34"):
    return write_pdf(Path("scans", name), lambda canvas: canvas.drawString(9.123, 9.456, f"{name} {text} " * 5))


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.getLogger("wukong_reader"), "propagate", True)
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    for number in range(4):
        write_scan(f"{number}.pdf")


def files_read_by(*arguments, expect=0):
    with patch.object(loading, "load_document", wraps=loading.load_document) as load:
        assert printed_by(*arguments, expect=expect) == ""
    return [Path(call.args[0]).name for call in load.call_args_list]


def stopped_at(name, *arguments):
    def load(file, *others, load=loading.load_document):
        return sys.exit(143) if file.endswith(name) else load(file, *others)

    with patch.object(loading, "load_document", load), pytest.raises(SystemExit):
        printed_by(*arguments)


def contents(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".resume")
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.mark.slow
def test_after_sigkill_the_same_command_reads_the_rest_and_writes_the_same_outputs():
    def command(folder):
        outputs = ["--table", f"{folder}/table.csv", "--report", folder, "--out", f"{folder}/out.jsonl", "--resume"]
        return ["read", str(STORED / "fields/onnx"), "scans", *outputs]

    # The workers share standard error, so this returns only once they have gone too.
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, *command("killed")], capture_output=True, timeout=300)
    assert killed.returncode == -signal.SIGKILL
    assert Path("killed/out.jsonl").read_text().count("\n") == 2

    assert files_read_by(*command("killed")) == ["3.pdf"]

    assert len(files_read_by(*command("whole"))) == 4
    assert contents("killed") == contents("whole") and Path("index.html") in contents("whole")


def test_a_resumed_queue_and_coco_file_are_those_of_a_run_without_out(monkeypatch):
    """The stored model stands in for one that finds regions."""
    monkeypatch.setattr(task_class("entities"), "learns_from", LabelKind.REGIONS)
    for name in ("2.pdf", "3.pdf"):
        Path("scans", name).unlink()

    def command(folder):
        return "read", STORED / "onnx", "scans", "--review-queue", folder, "--coco", f"{folder}/coco.json"

    stopped_at("1.pdf", *command("resumed"), "--out", OUT)
    shutil.rmtree("resumed")  # A kill would have left neither.
    printed_by(*command("resumed"), "--out", OUT, "--resume")

    assert printed_by(*command("whole")) == OUT.read_text()
    assert contents("resumed") == contents("whole") and len(json.loads(Path("whole/tasks.json").read_text())) == 2


def test_both_files_may_end_anywhere():
    printed_by(*PAGES)
    lines, journal = OUT.read_bytes(), JOURNAL.read_bytes()
    head = journal.index(b"\n") + 1
    counts = set()
    for end in range(head, len(journal) + 199, 199):
        JOURNAL.write_bytes(journal[:end] + b"\0" * (end % 7))
        OUT.write_bytes(lines[: end % lines.index(b"\n")])

        counts.add(len(files_read_by(*PAGES, "--resume")))

        assert (OUT.read_bytes(), JOURNAL.read_bytes()[: len(journal)]) == (lines, journal)
    assert counts == {0, 1, 2, 3, 4}


def test_files_that_were_added_or_changed_or_failed_are_read_into_their_places():
    Path("scans/1.pdf").write_text("junk")
    printed_by(*PAGES, "--resume", expect=1)
    assert files_read_by(*PAGES, "--resume", expect=1) == ["1.pdf"]
    write_scan("00.pdf")
    write_scan("1.pdf")
    write_tsv(Path("scans/3.tsv"), [("better", (10, 20, 110, 40))], size=(400, 300))

    assert files_read_by(*PAGES, "--resume") == ["00.pdf", "1.pdf", "3.pdf"]

    assert OUT.read_text() == printed_by("pages", "scans")


def test_a_deleted_file_keeps_its_result_but_not_its_error(caplog):
    Path("scans/3.pdf").write_text("junk")
    printed_by(*PAGES, expect=1)
    before = OUT.read_text().splitlines()
    for name in ("0.pdf", "2.pdf", "3.pdf"):
        Path("scans", name).unlink()

    assert files_read_by(*PAGES, "--resume") == []

    assert OUT.read_text().splitlines() == before[:3] and "2 file(s) that no longer exist" in caplog.text


def test_the_results_may_lie_among_the_documents():
    command = ("pages", "scans", "--out", out := Path("scans/out.jsonl"), "--resume")
    stopped_at("1.pdf", *command)
    out.write_bytes(out.read_bytes()[:50])

    assert files_read_by(*command) == ["1.pdf", "2.pdf", "3.pdf"]


def test_a_table_is_replaced_on_resuming_unless_it_has_been_corrected():
    command = ("read", STORED / "fields/onnx", "scans", "--table", "table.csv", "--out", OUT, "--resume")
    stopped_at("2.pdf", *command)
    assert len(Path("table.csv").read_text().splitlines()) == 3

    printed_by(*command)

    assert len(Path("table.csv").read_text().splitlines()) == 5
    Path("table.csv").write_text("corrected")
    with pytest.raises(InputError, match="table.csv: exists, and may hold labels or corrections"):
        printed_by(*command)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("read", STORED / "onnx", "scans"), "exists; give --resume to go on with it, or --overwrite"),
        (("read", STORED / "fields/onnx", "scans", "--resume"), "a different model"),
        (("read", STORED / "onnx", "scans", "--resume", "--overwrite", "--ocr", "never"), "a different --ocr"),
        (("read", STORED / "onnx", "scans", "--resume", "--set", "data.overlap=0"), "a different --set"),
        (("read", STORED / "onnx", "scans", "--resume", "--question", "Who?"), "a different --question"),
        (("pages", "scans", "--resume"), "a different command"),
        (("read", STORED / "onnx", "scans/0.pdf", "--resume"), "has a result for scans/1.pdf, which is not given"),
        (("read", STORED / "onnx", "scans", "--overwrite", "--table", "a.csv"), "--table: needs a model"),
    ],
)
def test_another_job_is_refused_and_changes_nothing(arguments, message):
    stopped_at("2.pdf", "read", STORED / "onnx", "scans", "--out", OUT)
    before = OUT.read_bytes(), JOURNAL.read_bytes()

    with pytest.raises((InputError, SettingsError), match=message):
        printed_by(*arguments, "--out", OUT)

    assert (OUT.read_bytes(), JOURNAL.read_bytes()) == before


def test_the_machine_may_change_and_overwrite_or_deleting_starts_again():
    command = ("read", STORED / "onnx", "scans", "--out", OUT)
    stopped_at("3.pdf", *command)

    assert files_read_by(*command, "--resume", "--set", "profile.threads=1", "--workers", 1) == ["3.pdf"]
    assert len(files_read_by(*PAGES, "--overwrite")) == 4
    OUT.unlink()
    assert len(files_read_by(*command, "--resume")) == 4


def test_files_that_are_in_use_or_not_as_we_left_them_are_refused():
    printed_by(*PAGES)
    with locked(OUT), pytest.raises(InputError, match="another `wukong` command is writing"):
        printed_by(*PAGES, "--resume")
    OUT.write_text(OUT.read_text().replace("1.pdf", "corrected"))
    with pytest.raises(InputError, match="line 2 has been edited"):
        printed_by(*PAGES, "--resume")
    JOURNAL.write_bytes(JOURNAL.read_bytes().replace(b'"format_version": 3', b'"format_version": 4'))
    with pytest.raises(ModelError, match="has format version 4"):
        printed_by(*PAGES, "--resume")
    JOURNAL.unlink()
    with pytest.raises(InputError, match="cannot be resumed without out.jsonl.resume"):
        printed_by(*PAGES, "--resume")
    OUT.write_text('{"mine": 1}\n')
    with pytest.raises(InputError, match="did not write it"):
        printed_by(*PAGES, "--overwrite")
    with pytest.raises(SettingsError, match="needs --out"):
        printed_by("pages", "scans", "--resume")
    with pytest.raises(SettingsError, match=r"must end in \.jsonl"):
        printed_by("pages", "scans", "--out", "out.csv")


def test_a_record_keeps_what_the_line_rounds_or_leaves_out():
    read = Reader.load(STORED / "fields/onnx").read(STORED / "fields/invoice.pdf")
    familiarity = Familiarity("knn", np.float64(0.1), 0.2, 0.3, (Neighbour("a", 1, None, 0.123456789),))
    result = replace(
        read,
        file="\udcff.pdf",
        reasons=tuple(read.reasons),
        fields={"class": FieldValue("a", box=(1, 2.00001, 3, 4)), "pairs": FieldValue(), **read.fields},
        regions=(Region("table", 1, (0.123456, 1, 2, 3), 0.987654321, familiarity),),
        familiarity={1: replace(familiarity, score=0.1)},
        tables={"items": tuple(read.items)},
    )

    restored = encode(result, with_record=True).document(lambda *place: place)

    assert read.items and restored == result
    assert restored.pages[0].load_image() == ("\udcff.pdf", 1)


def test_a_log_shows_the_speed_and_the_time_left_of_this_part_of_the_run(caplog):
    caplog.set_level(logging.INFO, "wukong_reader")

    with patch.object(progress, "time") as time:
        time.monotonic.side_effect = [0, 20, 40]
        with progress.progress("reading", 1000, done=990) as advance:
            advance(pages=3)
            advance(pages=7)

    assert caplog.messages == ["reading: 992 of 1000, 0.25 pages/s, 0:02:40 left"]
