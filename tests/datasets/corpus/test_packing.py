import json
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.datasets.corpus.folders import first_words, snapshot, write_report, write_scan, write_scans
from tests.documents.samples import write_tsv
from wukong_reader.datasets.corpus.manifest import FAILURES, MANIFEST, Summary
from wukong_reader.datasets.corpus.packing import pack
from wukong_reader.datasets.corpus.reading import Corpus, is_corpus
from wukong_reader.errors import InputError, ModelError, SettingsError, WukongError
from wukong_reader.system.outputs.folders import exclusive
from wukong_reader.system.workers import process

OPTIONS = {"ocr": "never", "workers": 1, "image_size": 32, "shard_size": 2}

# Dies with the second shard's MindRecord written but not committed.
KILLED_RUN = f"""
import os, signal, sys
from pathlib import Path
from mindspore.mindrecord import FileWriter
from wukong_reader.datasets.corpus.packing import pack

commits = [FileWriter.commit, lambda writer: os.kill(os.getpid(), signal.SIGKILL)]
FileWriter.commit = lambda writer: commits.pop(0)(writer)
pack([Path(sys.argv[1])], Path(sys.argv[2]), **{OPTIONS})
"""

# Always dies on 01.png, and once on 02.png in the middle of a message.
CRASHING_WORKER = """
import os, signal, sys
from wukong_reader.datasets.corpus import conversion
from wukong_reader.system.workers import child

def convert(path, *arguments, convert=conversion.convert):
    if path.endswith("02.png") and not os.path.exists(path + ".tried"):
        open(path + ".tried", "w").close()
        os.write(int(sys.argv[1]), b"\\0\\1\\0\\0\\0\\0\\0\\0half")
        os._exit(3)
    if path.endswith("01.png"):
        os.kill(os.getpid(), signal.SIGKILL)
    return convert(path, *arguments)

conversion.convert = convert
child.serve(int(sys.argv[1]))
"""


@pytest.fixture
def scans(tmp_path):
    return write_scans(tmp_path / "scans", 5)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def run(folder, out, **options):
    return pack([folder], out, **OPTIONS | options)


def failures(out):
    return [json.loads(line) for line in (out / FAILURES).read_text().splitlines()]


def test_the_bytes_do_not_depend_on_the_number_of_workers(tmp_path):
    scans = write_scans(tmp_path / "scans", 40)
    contents = []
    for workers in (1, 3):
        run(scans, tmp_path / str(workers), workers=workers, shard_size=15)
        contents.append({name: content for name, (_, content) in snapshot(tmp_path / str(workers)).items()})
    assert contents[0] == contents[1]
    assert first_words(tmp_path / "3") == [f"word{number}" for number in range(40)]


def test_bad_files_are_listed_and_the_rest_go_on(scans, out, caplog):
    (scans / "00.png").write_bytes(b"not an image")
    (scans / "01.png").write_bytes((scans / "01.png").read_bytes()[:2000])
    write_tsv(scans / "02.tsv", [("wide", (10, 20, 500, 40))])
    (scans / "03.tsv").unlink()
    summary = pack([scans, scans / "04.png", scans / "absent.png"], out, **OPTIONS)
    assert summary == Summary(pages=2, files=6, failed=3, excluded=0, empty=1, shards=2)
    assert first_words(out) == ["wide", "word4"]
    assert [failure["file"] for failure in failures(out)] == [str(scans / f"{n}.png") for n in ("00", "01", "absent")]
    assert "01.png: the image is damaged or cut off" in failures(out)[1]["error"]
    assert all(failure["error"] in caplog.text for failure in failures(out))
    assert "clamped 1 of 1 boxes" in caplog.text


def test_a_crash_costs_only_the_file_that_causes_it(scans, out, monkeypatch):
    monkeypatch.setattr(process, "COMMAND", [sys.executable, "-c", CRASHING_WORKER])
    assert run(scans, out, workers=2).failed == 1
    assert first_words(out) == ["word0", "word2", "word3", "word4"]
    assert failures(out)[0]["error"] == f"{scans / '01.png'}: the process that read it crashed twice (signal 9)"


def test_workers_that_cannot_start_stop_the_run_and_blame_no_file(scans, out, monkeypatch):
    monkeypatch.setattr(process, "COMMAND", [sys.executable, "-c", "exit(7)"])
    with pytest.raises(WukongError, match=r"could not start \(exit code 7\)"):
        run(scans, out)
    assert not snapshot(out, "shard-*")


@pytest.mark.slow
def test_a_killed_run_goes_on_from_its_finished_shards(scans, out, tmp_path):
    # The workers share standard error, so this returns only once they have gone too.
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, scans, out], capture_output=True, timeout=300)
    assert killed.returncode == -signal.SIGKILL
    assert is_corpus(out)
    with pytest.raises(ModelError, match="packing has not finished"):
        Corpus(out)
    finished = snapshot(out, "shard-000000*")
    assert len(finished) == 4
    assert (out / "shard-000001.mindrecord").exists()
    assert run(scans, out, overwrite=True) == run(scans, tmp_path / "whole")
    assert snapshot(out, "shard-000000*") == finished
    assert snapshot(out).keys() == snapshot(tmp_path / "whole").keys()
    assert Corpus(out).digest == Corpus(tmp_path / "whole").digest


@pytest.mark.usefixtures("without_workers")
def test_a_full_disk_stops_the_run_until_there_is_room(scans, out, monkeypatch):
    free = iter([10**9, 10**6])
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(total=10**12, free=next(free)))
        with pytest.raises(ModelError, match="shard-000001.mindrecord: the disk is full"):
            run(scans, out)
    assert run(scans, out).pages == 5


@pytest.mark.usefixtures("without_workers")
def test_a_finished_corpus_is_left_alone_and_a_lost_shard_is_made_again(scans):
    out = scans / "inside"
    summary = run(scans, out)
    before = snapshot(out)
    assert run(scans, out, workers=2) == summary
    assert snapshot(out) == before
    (out / "shard-000001.mindrecord").unlink()
    assert run(scans, out) == summary
    assert snapshot(out)[MANIFEST][1] == before[MANIFEST][1]
    assert snapshot(out, "shard-000002*").items() <= before.items()
    assert first_words(out) == [f"word{number}" for number in range(5)]


@pytest.mark.usefixtures("without_workers")
def test_other_input_or_settings_need_overwrite_which_spares_other_files(scans, out):
    run(scans, out)
    digest = Corpus(out).digest
    (out / "notes.txt").write_text("mine")
    before = snapshot(out)
    with pytest.raises(SettingsError, match="was packed with --image-size 32; .*--overwrite"):
        run(scans, out, image_size=48)
    with pytest.raises(InputError, match="typo: no such file or folder"):
        run(scans / "typo", out, overwrite=True)
    write_tsv(scans / "00.tsv", [("mended", (10, 20, 110, 40))])
    with pytest.raises(SettingsError, match="was packed from other input"):
        run(scans, out)
    assert snapshot(out) == before
    run(scans, out, shard_size=5, overwrite=True)
    assert first_words(out)[0] == "mended"
    assert Corpus(out).digest != digest
    assert [path.name for path in out.glob("*.mindrecord")] == ["shard-000000.mindrecord"]
    assert (out / "notes.txt").read_text() == "mine"


def test_a_folder_that_is_in_use_is_refused(scans, out):
    out.mkdir()
    with exclusive(out), pytest.raises(InputError, match="another `wukong` command is writing"):
        run(scans, out)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(SettingsError, match="is not empty"):
        run(scans, out)
    with pytest.raises(InputError, match="notes.txt: cannot be used as a folder"):
        run(scans, out / "notes.txt")
    with pytest.raises(SettingsError, match="is the folder of the documents"):
        run(scans, scans, overwrite=True)


@pytest.mark.usefixtures("without_workers")
def test_excluded_files_and_pages_stay_out(scans, out, tmp_path, caplog):
    write_scan(scans / "imagesq/q/o/c/qoc54c00/80035521.tif", "held-out")
    write_report(scans / "report.pdf", "one", "two", "three")
    listed = tmp_path / "list.txt"
    listed.write_text("00\n01.png\nimagesq/q/o/c/qoc54c00/80035521.tif 15\nreport.pdf#2\nreport.pdf#9\n")
    assert run(scans, out, exclude=[listed]) == Summary(pages=5, files=7, failed=0, excluded=4, empty=0, shards=3)
    assert first_words(out) == ["word2", "word3", "word4", "one", "three"]
    assert "report.pdf: has no page 9 to leave out" in caplog.text
    with pytest.raises(SettingsError, match="other input"):
        run(scans, out)


@pytest.mark.usefixtures("without_workers")
def test_ocr_comes_from_a_folder_of_its_own(scans, out, tmp_path):
    (tmp_path / "ocr").mkdir()
    table = write_tsv(tmp_path / "ocr/03.tsv", [("better", (10, 20, 110, 40))])
    with pytest.raises(SettingsError, match="is one file's OCR, but 5 files"):
        run(scans, out, ocr=str(table))
    assert run(scans, out, ocr=str(table.parent)).failed == 4
    assert first_words(out) == ["better"]


@pytest.mark.usefixtures("without_workers")
def test_a_corpus_without_pages_says_so(tmp_path, out):
    assert run(write_report(tmp_path / "blank.pdf", ""), out).empty == 1
    with pytest.raises(ModelError, match="holds no pages"):
        Corpus(out)


@pytest.mark.parametrize("option", ["workers", "image_size", "shard_size"])
def test_sizes_are_checked_before_anything_is_written(tmp_path, out, option):
    with pytest.raises(SettingsError, match="0: must be at least 1"):
        run(tmp_path, out, **{option: 0})
    assert not out.exists()
