"""Starting the server, and stopping it so that the work in hand is finished."""

import logging
import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import uvicorn

from wukong_reader.documents.ocr import cache_limit
from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import LabelKind
from wukong_reader.pipeline.acceptance_file import load_acceptance
from wukong_reader.pipeline.checks import check_questions
from wukong_reader.pipeline.jobs import ReadJob
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.serve.app import make_app
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.metrics import Metrics
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.workers import started_workers
from wukong_reader.store.documents import Store
from wukong_reader.store.records import ModelRecord
from wukong_reader.system.outputs.signals import handling_stops
from wukong_reader.system.workers.plan import PoolOptions

log = logging.getLogger(__name__)


def serve(
    job: ReadJob, store: Path | None, questions: Sequence[str], options: ServerOptions, pool: PoolOptions
) -> None:
    """Serve until a signal stops it."""
    folder, metrics = job.folder(), Metrics()
    task = folder.description.task
    if questions or store:  # Nobody is there to ask a stored document anything.
        check_questions(task, questions)
    # The OCR cache would keep the text of a file that was only read, or that has been deleted.
    os.environ[cache_limit.VARIABLE] = "off"
    with ExitStack() as stack:
        listener = stack.enter_context(_bound(options))
        opened = stack.enter_context(Store.serving(store)) if store else None
        workers = stack.enter_context(started_workers(job, pool, options.max_pages, metrics))
        inbox = None
        if opened:
            inbox = Inbox(opened, workers, model_record(folder, job.model.digest), questions, options.audit)
        app = make_app(task, questions, workers, inbox, options, metrics)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, log_level="error", proxy_headers=False, ws="none"))

        def stop(*_: object) -> None:
            server.should_exit = True

        with handling_stops(stop):  # Uvicorn raises its signal again once it has finished, and this absorbs it.
            host, port = listener.getsockname()[:2]
            log.info(
                "serving on http://%s:%d with %d worker(s)", f"[{host}]" if ":" in host else host, port, workers.count
            )
            server.run([listener])
    log.info("stopped")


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


def model_record(folder: ModelFolder, digest: str) -> ModelRecord:
    described, acceptance = folder.description, load_acceptance(folder)
    kind, schema = task_class(described.task).learns_from, described.recipe.fields
    certificates = acceptance.certificates.items() if acceptance else ()
    return ModelRecord(
        digest=digest,
        task=described.task,
        locale=schema.locale or COMMON_LOCALES[0],
        fields=list(schema.fields) if kind is LabelKind.VALUES else [],
        tables=list(schema.tables) if kind is LabelKind.VALUES else [],
        classes=described.labels if kind is LabelKind.CLASSES else [],
        precision={part: it.precision for part, it in certificates if it.threshold is not None},
        csv_style=schema.csv_style,
    )
