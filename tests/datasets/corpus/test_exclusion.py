import logging
from pathlib import Path

import pytest

from wukong_reader.datasets.corpus.exclusion import WHOLE_FILE, Exclusions
from wukong_reader.errors import InputError

RVL = "imagesq/q/o/c/qoc54c00/80035521.tif 15"
ALL = [WHOLE_FILE]


def exclusions(folder, text, encoding="utf-8"):
    (folder / "list.txt").write_bytes(text.encode(encoding))
    return Exclusions([folder / "list.txt"])


@pytest.mark.parametrize(
    ("entry", "file", "pages"),
    [
        ("/scans/a/memo.tif", "/scans/a/memo.tif", ALL),
        ("/a/memo.tif", "/scans/a/memo.tif", []),
        ("./a/memo.tif", "/scans/a/memo.tif", ALL),
        ("a\\memo.tif", "/scans/a/memo.tif", ALL),
        ("a/memo.tif", "/scans/ba/memo.tif", []),
        ("memo.tif", "/scans/a/memo.tif", ALL),
        ("memo.tif", "/scans/a/memo.pdf", []),
        ("memo", "/scans/a/memo.pdf", ALL),
        ("memo", "/scans/a/memo2.pdf", []),
        ("memo 15", "/scans/memo 15.pdf", ALL),
        ("memo 15", "/scans/memo.pdf", []),
        ("memo.pdf#3\nmemo#1", "/scans/memo.pdf", [1, 3]),
        ("memo.pdf#3\nmemo", "/scans/memo.pdf", ALL),
        ("invoice #2", "/scans/invoice #2.pdf", ALL),
        (RVL, "/iit/imagesq/q/o/c/qoc54c00/80035521.tif", ALL),
        (RVL, "/iit/imagesq/q/o/c/qoc54c00/80035522.png", ALL),
        (RVL, "/flat/qoc54c00_3.png", ALL),
        (RVL, "/flat/80035521.png", ALL),
        (RVL, "/iit/imagesq/q/o/c/qoc54d00/80035521.tif", []),
        ("iit/imagesq/q/o/c/qoc54c00/80035521.tif#2", "/iit/imagesq/q/o/c/qoc54c00/80035521.tif", [2]),
    ],
)
def test_what_an_entry_leaves_out(tmp_path, entry, file, pages):
    assert exclusions(tmp_path, entry).of(Path(file)) == pages


def test_a_path_matches_through_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    assert exclusions(tmp_path, f"{tmp_path}/link/a.png").of(tmp_path / "real/a.png") == ALL
    assert exclusions(tmp_path, f"{tmp_path}/real/a.png").of(tmp_path / "link/a.png") == ALL


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_lists_are_read_and_matches_counted(tmp_path, caplog, encoding):
    caplog.set_level(logging.INFO, "wukong_reader")
    listed = exclusions(tmp_path, f"发票.png\r\n\r\n{RVL}\r\nother\r\n", encoding)
    listed.report()
    assert listed.of(Path("/发票.png")) == listed.of(Path("/qoc54c00/80035521.tif")) == ALL
    listed.report()
    assert [(record.levelname, record.getMessage().split(": ")[1]) for record in caplog.records] == [
        ("WARNING", "none of its 3 entries matched a file, so it leaves nothing out"),
        ("INFO", "2 of 3 entries matched"),
    ]


def test_a_list_that_cannot_be_used_is_named(tmp_path):
    with pytest.raises(InputError, match="absent.txt: the list .* cannot be read"):
        Exclusions([tmp_path / "absent.txt"])
    with pytest.raises(InputError, match="list.txt: is not a text file"):
        exclusions(tmp_path, "II*\0")
