"""Starting the server, and stopping it so that the work in hand is finished."""

import logging
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from urllib.parse import quote

import uvicorn

from wukong_reader.documents.ocr import cache_limit
from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.pipeline.checks import check_questions
from wukong_reader.pipeline.jobs import ReadJob
from wukong_reader.serve.access import TOKEN_FILE, Access, stores_own_token
from wukong_reader.serve.app import make_app
from wukong_reader.serve.desk import Desk
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.metrics import Metrics
from wukong_reader.serve.model_record import model_record
from wukong_reader.serve.options import ServerOptions, as_address
from wukong_reader.serve.stopping import StoppingServer
from wukong_reader.serve.workers import started_workers
from wukong_reader.store.documents import Store
from wukong_reader.system.outputs.signals import handling_stops
from wukong_reader.system.workers.plan import PoolOptions

log = logging.getLogger(__name__)


def serve(job: ReadJob, questions: Sequence[str], options: ServerOptions, pool: PoolOptions) -> None:
    """Serve until a signal stops it."""
    folder = job.folder()
    task = folder.description.task
    metrics = Metrics()
    if questions:
        check_questions(task, questions)
    access = Access(options.token, options.tokens)
    # The OCR cache would keep the text of a file that was only read, or that has been deleted.
    os.environ[cache_limit.VARIABLE] = "off"
    with ExitStack() as stack:
        listener = stack.enter_context(_bound(options))
        store = stack.enter_context(Store.serving(options.store)) if options.store else None
        own_token = None
        if store and not access.needs_token:
            own_token = stores_own_token(store.folder)
            access = Access(own_token)
        workers = stack.enter_context(started_workers(job, pool, options.max_pages, metrics))
        desk = None
        if store:
            inbox = Inbox(store, workers, model_record(folder, job.model.digest), questions, options.audit)
            desk = Desk(inbox, workers.count, options, workers.job)
        app = make_app(task, questions, workers, desk, options, access, metrics)
        server = StoppingServer(uvicorn.Config(app, log_config=None, log_level="error", proxy_headers=False, ws="none"))

        def stop(*_: object) -> None:
            server.should_exit = True

        with handling_stops(stop):  # Uvicorn raises its signal again once it has finished, and this absorbs it.
            host, port = listener.getsockname()[:2]
            log.info("serving on %s with %d worker(s)", _address(host, port), workers.count)
            if store and own_token:
                log.info("the token is in %s", store.folder / TOKEN_FILE)
                show_link(host, port, own_token)
            server.run([listener])
    log.info("stopped")


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def show_link(host: str, port: int, token: str) -> None:
    """A log may be read by others, so only a terminal gets it. A browser sends no link's fragment to any server."""
    if sys.stderr.isatty():
        address = as_address(host)
        reachable = "localhost" if address and address.is_unspecified else host
        print(f"open this link to sign in: {_address(reachable, port)}/#token={quote(token, safe='')}", file=sys.stderr)


def _bound(options: ServerOptions) -> socket.socket:
    """The port is taken before the model is loaded, so that a busy one is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in options.host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((options.host, options.port))
        listener.listen(socket.SOMAXCONN)
    except OSError as error:
        listener.close()
        kind = SettingsError if isinstance(error, socket.gaierror) else WukongError
        raise kind(
            f"cannot listen on {options.host}:{options.port}: {error.strerror}; give another --host or --port"
        ) from error
    return listener
