import hashlib
import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.commands import CHECKOUT, wukong
from wukong_reader.documents.ocr import cache, cache_limit
from wukong_reader.errors import SettingsError
from wukong_reader.page import Word

LIMIT = "WUKONG_OCR_CACHE_LIMIT"
AN_HOUR_AGO = int(time.time()) - 3600
ENTRY = cache.Recognised([Word("secret", (0.1, 0.2, 0.3, 0.4), 0)], 0, [])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty cache with room for ten small entries, which eviction cuts to nine."""
    monkeypatch.setenv("WUKONG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(LIMIT, "42kB")
    return tmp_path / "cache/ocr"


def key(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


def path(folder, number):
    return folder / key(number)[:2] / f"{key(number)}.json"


def old_file(file, seconds=0):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("[[], 0, []]")
    os.utime(file, (AN_HOUR_AGO + seconds,) * 2)
    return file


def held(folder):
    return [number for number in range(100) if path(folder, number).exists()]


def test_the_least_recently_used_go_first(folder):
    for number in range(10):
        cache.store(key(number), ENTRY)
        os.utime(path(folder, number), (AN_HOUR_AGO + number,) * 2)
    assert held(folder) == list(range(10))

    assert cache.fetch(key(0)) == ENTRY
    cache.store(key(10), ENTRY)

    assert held(folder) == [0, *range(3, 11)]


@pytest.mark.parametrize("counter", [None, b"", b"12", b"\xff" * 20])
def test_entries_that_were_never_counted_are_evicted_too(folder, counter):
    for number in range(30):
        old_file(path(folder, number), number)
    left_by_a_kill = old_file(folder / "ab" / f".{'0' * 32}.tmp")
    if counter is not None:
        (folder / f".size-{os.getuid()}").write_bytes(counter)

    cache.store(key(30), ENTRY)

    assert held(folder) == list(range(22, 31)) and not left_by_a_kill.exists()


def test_other_files_stay_and_links_are_not_followed(folder, tmp_path):
    name = f"{'a' * 64}.json"
    others = [folder / "aa/notes.json", folder / name, folder / "bb" / name, folder / "aa" / name / name]
    others += [folder.parent / "sifted/aa" / name, tmp_path / "elsewhere" / f"{'c' * 64}.json"]
    for file in others:
        old_file(file)
    (folder / "cc").symlink_to(tmp_path / "elsewhere")
    others.append(folder / "aa" / f"aa{'0' * 62}.json")
    others[-1].symlink_to(others[0])

    for number in range(15):
        cache.store(key(number), ENTRY)

    assert len(held(folder)) <= 10 and all(file.exists() for file in others)


def test_the_folder_is_listed_only_at_first_and_when_it_is_full(folder, monkeypatch):
    monkeypatch.setenv(LIMIT, "410kB")
    listings, entries = [], cache_limit.entries
    monkeypatch.setattr(cache_limit, "entries", lambda it: listings.append(it) or entries(it))

    for number in range(111):
        cache.store(key(number), ENTRY)

    assert len(listings) == 2


def test_processes_that_store_at_once_keep_to_the_limit(folder, monkeypatch):
    monkeypatch.setenv(LIMIT, "410kB")
    script = """if True:
        import os, sys
        from wukong_reader.documents.ocr import cache
        print(flush=True), sys.stdin.read()
        for _ in range(100):
            cache.store(os.urandom(32).hex(), cache.Recognised([], 0))
    """
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    processes = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()

    assert [(process.stderr.read(), process.wait()) for process in processes] == [(b"", 0)] * 3
    (counter,) = folder.glob(".size-*")
    assert 80 <= len(list(folder.glob("*/*"))) <= int(counter.read_bytes()) // 4096 <= 100


def test_a_lower_limit_holds_from_the_next_store(folder, monkeypatch):
    for number in range(8):
        cache.store(key(number), ENTRY)
    monkeypatch.setenv(LIMIT, "10kB")

    cache.store(key(8), ENTRY)

    assert len(held(folder)) == 2


def test_an_entry_that_cannot_fit_evicts_nothing(folder):
    cache.store(key(0), ENTRY)
    cache.store(key(1), cache.Recognised(ENTRY.words * 1000, 0))

    assert held(folder) == [0]


def test_the_cache_can_be_deleted_while_in_use(folder):
    cache.store(key(0), ENTRY)
    shutil.rmtree(folder.parent)
    cache.store(key(1), ENTRY)

    assert cache.fetch(key(1)) == ENTRY


@pytest.mark.parametrize("value", ["off", "OFF", "0", "0GB"])
def test_off_neither_reads_nor_writes(folder, monkeypatch, value):
    old = old_file(path(folder, 0))
    monkeypatch.setenv(LIMIT, value)

    cache.store(key(1), ENTRY)

    assert cache.fetch(key(0)) is None
    assert set(folder.rglob("*")) == {old, old.parent} and old.stat().st_mtime == AN_HOUR_AGO


@pytest.mark.parametrize("value, size", [("", 10**9), ("500MB", 5 * 10**8), (" 1.5 gb", 15 * 10**8)])
def test_sizes(monkeypatch, value, size):
    monkeypatch.setenv(LIMIT, value)

    assert cache_limit.size_limit() == size


@pytest.mark.parametrize("value", ["500", "-1GB", "lots", "infGB", "1,5GB", "9" * 400 + "GB"])
def test_a_bad_value_is_not_taken_for_a_miss(monkeypatch, value):
    monkeypatch.setenv(LIMIT, value)

    with pytest.raises(SettingsError, match=f"{LIMIT}: '{value}' is neither a size"):
        cache.fetch(key(0))


def test_a_command_refuses_a_bad_value_before_it_reads(monkeypatch):
    monkeypatch.setenv(LIMIT, "lots")

    done = wukong("pages", CHECKOUT / "tests/stored/version-1/invoice.pdf", expect=2)

    assert LIMIT in done.stderr and not done.stdout
