"""The real routes, store and page in this process, with results that are made by hand in place of a model's.

It starts in a moment, so each test can have a store of its own.
"""

import itertools
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import uvicorn

from tests.serve.servers import Client, blank_pdf, wait_until
from wukong_reader.errors import InputError
from wukong_reader.page import FieldValue, Page, Word
from wukong_reader.pipeline.jobs import unchanged
from wukong_reader.pipeline.parallel import Readers
from wukong_reader.results import Result
from wukong_reader.serve import jobs
from wukong_reader.serve.access import Access
from wukong_reader.serve.app import make_app
from wukong_reader.serve.desk import Desk
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.metrics import Metrics
from wukong_reader.serve.model_record import model_records
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.stopping import StoppingServer
from wukong_reader.serve.unpacking import members_of
from wukong_reader.serve.workers import Workers
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.store.documents import Store
from wukong_reader.store.records import ModelRecord

TOKEN = "a-token-of-some-length"
_numbers = itertools.count()


def model_of(fields, tables=None, **others):
    """Each of `fields`, and of a table's columns, is a kind's name or the keys of a `FieldSpec`."""

    def specs(kinds):
        return [
            FieldSpec(name=name, **({"type": kind} if isinstance(kind, str) else kind)) for name, kind in kinds.items()
        ]

    described = {"digest": "by hand", "task": "fields", "locale": "en_GB", "classes": []}
    described["precision"] = {"values": 0.9} | ({"cells": 0.9} if tables else {})
    listed = [TableSpec(name=name, columns=tuple(specs(columns))) for name, columns in (tables or {}).items()]
    return ModelRecord(fields=specs(fields), tables=listed, **described | others)


INVOICES = model_of(
    {"supplier": "text", "invoice_number": "text", "date": "date", "total": "amount"},
    {"items": {"description": "text", "amount": "amount"}},
)


def page_of(*lines, number=1):
    words = []
    for row, line in enumerate(lines):
        left = 40
        for text in line.split():
            words.append(Word(text, (left, 40 + 24 * row, left + 8 * len(text), 54 + 24 * row), row))
            left += 8 * len(text) + 8
    return Page(number=number, width=595, height=842, unit="pt", text_source="pdf", words=tuple(words))


def found_on(pages, text, value=None, accepted=True):
    """A value with the place of its text, if that is printed."""
    found = FieldValue(value or text, text, confidence=0.99 if accepted else 0.6, accepted=accepted)
    wanted = (text or "").split()
    for page in pages:
        for start in range(len(page.words)):
            words = page.words[start : start + len(wanted)]
            if wanted and [word.text for word in words] == wanted:
                return replace(found, page=page.number, box=(*words[0].box[:2], *words[-1].box[2:]))
    return found


def invoice_result(supplier="Müller & Sohn GmbH", number=None, date="2024-03-01", total="100.00", accepted=False):
    """It has three line items. With `accepted`, so is every value, and otherwise none."""
    number = number or f"A5-{7244 + 7 * next(_numbers)}"
    items = [("Bolts", "50.00"), ("Nuts", "30.00"), ("Washers", "20.00")]
    head = [supplier, f"Invoice {number}", f"Date {date}", "Please pay within thirty days to our usual account"]
    pages = [page_of(*head, *map(" ".join, items), f"Total {total}"), page_of("Amount due 187.00", number=2)]
    texts = {"supplier": supplier, "invoice_number": number, "date": date, "total": total}
    rows = [dict(zip(("description", "amount"), item, strict=True)) for item in items]
    return Result(
        file="by hand",
        pages=pages,
        verdict="accept" if accepted else "review",
        fields={name: found_on(pages, text, accepted=accepted) for name, text in texts.items()},
        tables={
            "items": [{name: found_on(pages, text, accepted=accepted) for name, text in row.items()} for row in rows]
        },
        more_rows={"items": FieldValue(confidence=0.99, accepted=accepted)},
    )


def put(inbox, result, name="invoice.pdf"):
    """Store a result as that of a new file, and return its id."""
    summary, _ = inbox.store.add(name, blank_pdf(len(result.pages)) + b"%% %d" % next(_numbers), "auto")
    inbox.record(summary.id, jobs.for_store(result))
    return summary.id


class HandWorkers:
    """They read every file as one invoice."""

    count = 1
    fault = None

    async def check_pages(self, content, name):
        pass

    async def unpack(self, content, name, max_bytes):
        return members_of(content, name, max_bytes)

    async def page_image(self, source, name, number, size=None):
        return None

    async def read(self, source, name, ocr, questions, finish):
        return finish(invoice_result())

    async def read_again(self, pages, path, name, questions, assignment):
        raise InputError(name, "was made by hand, so its reading stays")

    async def read_all(self, *arguments):
        return [await self.read(*arguments)]


class PoolHere:
    """It makes each call in one thread of this process."""

    def __init__(self):
        self._thread = ThreadPoolExecutor(1)

    def ready(self):
        return None

    def submit(self, call):
        return self._thread.submit(lambda: SimpleNamespace(unwrap=partial(unchanged, _outcome(call))))


def _outcome(call):
    try:
        return call.function()
    except InputError as error:
        return error


def workers_here(job, options):
    job.open_model(1)
    pool = PoolHere()
    return Workers(Readers(job, pool), pool, options.max_pages, Metrics())


class LocalDesk(Client):
    """Its queue is read only if it `reads`. With a `job`, the models of that read in this process."""

    def __init__(self, folder, model=INVOICES, audit=0, reads=False, job=None, **options):
        self.folder = folder
        self._stack = ExitStack()
        self.store = self._stack.enter_context(Store.serving(folder / "store"))
        options = ServerOptions(store=self.store.folder, **options)
        workers = workers_here(job, options) if job else HandWorkers()
        model = model_records(job) if job else model
        self.inbox = Inbox(self.store, workers, model, (), audit)
        desk = Desk(self.inbox, int(reads), options, job)
        app = make_app(self.inbox.model.task, (), workers, desk, options, Access(TOKEN, options.tokens), Metrics())
        listener = self._stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._server = StoppingServer(uvicorn.Config(app, log_config=None, log_level="error", ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]])
        self._thread.start()
        wait_until(lambda: self._server.started)
        self.connect(f"http://127.0.0.1:{listener.getsockname()[1]}", TOKEN)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self._server.should_exit = True
        self._thread.join()
        self._stack.close()

    def put(self, result=None, name="invoice.pdf"):
        return self.fetch(put(self.inbox, result or invoice_result(), name))

    def values(self, document):
        return {name: found["value"] for name, found in self.fetch(document["id"])["values"]["fields"].items()}
