"""A watched folder, on a clock that the test moves."""

import asyncio
import os

import pytest

from tests.serve.desks import HandWorkers
from tests.serve.servers import holders_of, invoice
from wukong_reader.serve.intake import Intake
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.watching import SECONDS_IF_CUT_OFF, SECONDS_IF_ENDED, SECONDS_IF_UNKNOWN, Watcher
from wukong_reader.store.documents import Store


class Watch:
    def __init__(self, folder, store):
        self.folder = folder
        self.store = store
        self.now = 0
        self.restart()

    def restart(self, **options):
        options = ServerOptions(**options)
        intake = Intake(self.store, HandWorkers(), options.max_bytes)
        self.watcher = Watcher(self.folder, self.store, intake, options, lambda: None, lambda: self.now)

    def after(self, seconds):
        """Look now and after some seconds, and return the documents' names."""
        asyncio.run(self.watcher.step())
        self.now += seconds
        asyncio.run(self.watcher.step())
        return [summary.name for summary in self.store.listed(None)]


@pytest.fixture
def watch(tmp_path):
    (tmp_path / "scans").mkdir()
    with Store.serving(tmp_path / "store") as store:
        yield Watch(tmp_path / "scans", store)


@pytest.mark.parametrize("start", [b"", invoice()[:900], invoice()[:900].ljust(len(invoice()), b"\0")], ids=range(3))
def test_a_file_is_taken_only_once_it_is_whole_and_is_never_changed(watch, start):
    path = watch.folder / "a.pdf"
    path.write_bytes(start)
    assert watch.after(SECONDS_IF_CUT_OFF - 1) == []

    path.write_bytes(invoice())
    os.utime(path, (1, 1))
    status = path.stat()
    assert watch.after(SECONDS_IF_ENDED - 1) == []
    assert watch.after(1) == ["a.pdf"]

    assert watch.store.file(1).read_bytes() == path.read_bytes() == invoice()
    assert list(watch.folder.iterdir()) == [path] and path.stat().st_ctime_ns == status.st_ctime_ns


def test_a_deleted_document_does_not_come_back_but_a_new_file_of_its_name_does(watch):
    (watch.folder / "zanzibar.pdf").write_bytes(invoice())
    watch.after(SECONDS_IF_ENDED)
    watch.store.delete(1)

    watch.restart()
    assert watch.after(SECONDS_IF_CUT_OFF) == [] and holders_of("zanzibar", watch.store.folder) == set()

    (watch.folder / "zanzibar.pdf").write_bytes(invoice(1))
    assert watch.after(SECONDS_IF_ENDED) == ["zanzibar.pdf"]


def test_what_may_be_a_document_is_listed_and_links_and_working_files_are_not(watch, tmp_path):
    (watch.folder / "march").mkdir()
    names = ["march/a.pdf", os.fsdecode(b"caf\xe9.pdf"), "b.pdf.part", ".c.pdf"]
    for number, name in enumerate(names):
        (watch.folder / name).write_bytes(invoice(number))
    (watch.folder / "Thumbs.db").write_text("thumbnails")
    (watch.folder / "letter.docx").write_text("words")
    (watch.folder / "cut.pdf").write_bytes(invoice()[:900])
    (tmp_path / "private.pdf").write_bytes(invoice(9))
    (watch.folder / "link.pdf").symlink_to(tmp_path / "private.pdf")
    os.mkfifo(watch.folder / "pipe.pdf")

    assert watch.after(SECONDS_IF_UNKNOWN) == ["caf .pdf", "letter.docx", "a.pdf"]
    assert watch.after(SECONDS_IF_CUT_OFF)[3:] == ["cut.pdf"]


def test_a_file_over_the_limit_fails_and_one_that_finds_the_queue_full_waits(watch):
    for number in (0, 1, 9000):
        (watch.folder / f"{9000 - number}.pdf").write_bytes(invoice(number))

    watch.restart(max_upload=0.005, max_queue=1)
    assert watch.after(SECONDS_IF_CUT_OFF) == ["0.pdf", "8999.pdf"]
    assert watch.store.summary(1).error == "is over the limit of 0.005 MB"

    watch.store.record_failure(2, "it leaves the queue")
    assert watch.after(0) == ["0.pdf", "8999.pdf", "9000.pdf"]


def test_a_folder_that_has_gone_is_a_fault(watch):
    watch.folder.rmdir()

    with pytest.raises(FileNotFoundError):
        watch.after(0)
