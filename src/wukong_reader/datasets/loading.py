"""Loading all the documents of a listing, in several processes where that is worth starting them."""

from collections.abc import Generator, Sequence
from contextlib import closing

from wukong_reader.datasets.skipped import Skipped
from wukong_reader.documents.listed import Listed
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.system.progress import tracked
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool

FILES_A_WORKER = 20  # A worker takes about as long to start as this many short PDFs take to load.


def load_all(listing: Sequence[Listed], skipped: Skipped, title: str, workers: int) -> list[Document]:
    """Return the documents in order. A damaged one is counted in `skipped`."""
    # Only PDFs and scans are slow. A file of labels that holds its words is read sooner than it is sent.
    workers = min(workers, sum(listed.finds_words for listed in listing) // FILES_A_WORKER)
    documents = []
    with closing(_in_workers(listing, workers) if workers > 1 else _in_this_process(listing)) as outcomes:
        for listed, outcome in zip(tracked(listing, title), outcomes, strict=True):
            if not isinstance(outcome, InputError):
                documents.append(outcome)
            elif listed.label_file and outcome.file.startswith(str(listed.label_file)):
                raise outcome  # A fault in the labels is the user's to correct.
            else:
                skipped.add(outcome)
    return documents


def _in_this_process(listing: Sequence[Listed]) -> Generator[Document | InputError, None, None]:
    for listed in listing:
        try:
            yield listed.load()
        except InputError as error:
            yield error


def _in_workers(listing: Sequence[Listed], workers: int) -> Generator[Document | InputError, None, None]:
    with LocalPool(PoolOptions(workers)) as pool:
        pool.start(Workload(len(listing)))
        yield from pool.map(Call(listed.file, listed.load) for listed in listing)
