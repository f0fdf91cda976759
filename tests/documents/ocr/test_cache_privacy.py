import os
import time

import pytest

from tests.commands import wukong
from tests.documents.ocr.test_cache_limit import ENTRY, held, key, old_file, path
from tests.documents.samples import scan
from wukong_reader.documents.ocr import cache
from wukong_reader.documents.ocr.cache_privacy import KEEP_VARIABLE, is_keeping, keeping_ocr, tidy

DAY = 86_400


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WUKONG_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv(KEEP_VARIABLE)
    return tmp_path / "cache/ocr"


def age(file, days):
    os.utime(file, (time.time() - days * DAY,) * 2)


def open_to_others(folder):
    return [file for file in (folder, *folder.rglob("*")) if file.stat().st_mode & 0o077]


def test_nothing_is_written_outside_a_command_that_keeps(folder):
    cache.store(key(0), ENTRY)
    assert cache.fetch(key(0)) is None and not folder.parent.exists()

    with keeping_ocr():
        with keeping_ocr():
            cache.store(key(1), ENTRY)
        cache.store(key(2), ENTRY)
    cache.store(key(3), ENTRY)

    assert held(folder) == [1, 2] and cache.fetch(key(1)) == ENTRY


def test_the_user_can_forbid_keeping(folder, monkeypatch):
    monkeypatch.setenv(KEEP_VARIABLE, "no")
    with keeping_ocr():
        assert not is_keeping()


def test_only_the_owner_can_read_or_list_the_cache(folder):
    earlier = os.umask(0)
    try:
        with keeping_ocr():
            cache.store(key(0), ENTRY)
    finally:
        os.umask(earlier)

    assert held(folder) == [0] and not open_to_others(folder.parent)


def test_an_open_cache_is_mended_by_reading(folder):
    entry = old_file(path(folder, 0))
    for opened in (entry, entry.parent, folder):
        opened.chmod(0o755)

    assert cache.fetch(key(0)) and not open_to_others(folder)


def test_entries_expire_and_only_keeping_prolongs_them(folder):
    with keeping_ocr():
        for number, days in enumerate([15, 15, 13, 13]):
            cache.store(key(number), ENTRY)
            age(path(folder, number), days)
        assert cache.fetch(key(0)) is None and cache.fetch(key(2))
    assert cache.fetch(key(3)) and held(folder) == [1, 2, 3]

    age(folder, 2)
    tidy()

    assert held(folder) == [2, 3]
    assert [round((time.time() - path(folder, number).stat().st_mtime) / DAY) for number in (2, 3)] == [0, 13]


@pytest.mark.slow
def test_reading_keeps_nothing_and_checking_data_does(folder, tmp_path):
    (data := tmp_path / "data").mkdir()
    scan()[0].save(data / "a.png")
    (data / "values.csv").write_text("file,total\na.png,98.50\n")

    assert "98.50" in wukong("pages", data, "--workers", 1).stdout
    assert not folder.parent.exists()

    wukong("check-data", data)
    assert "98.50" in "".join(entry.read_text() for entry in folder.rglob("*.json"))
