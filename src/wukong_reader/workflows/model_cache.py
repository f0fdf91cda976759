"""The models that are named in place of a folder. One is shipped, and one is made from published weights and cached."""

import logging
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from wukong_reader.errors import InputError, ModelError
from wukong_reader.system.cache import cache_folder
from wukong_reader.system.installation import require
from wukong_reader.system.outputs.locks import locked
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool
from wukong_reader.workflows.model_names import ASK, INVOICE, INVOICE_FOLDER, is_named

log = logging.getLogger(__name__)

_VERSION = 1  # Raise it when the size's file changes, so that the kept copies are made again.
_NO_LIMIT = PoolOptions(workers=1, timeout=7 * 86400, memory_limit=1000)


def folder_with_weights(model: str | Path) -> Path:
    if not is_named(model):
        return Path(model)
    return INVOICE_FOLDER if str(model) == INVOICE else cached_folder("fp32", _write_weights)


def cached_folder(form: str, write: Callable[[Path], None]) -> Path:
    """Return the folder of one form of the named model. On first use, a worker fills it by calling `write`."""
    folder = cache_folder("models").absolute() / f"{ASK}-{_VERSION}-{form}"
    if folder.exists():
        return folder
    require(f"the first use of {ASK}", ("huggingface_hub", "mindspore", "reportlab", "scipy"))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(folder.parent, wait=True):
            if not folder.exists():
                _make(folder, write)
    except OSError as error:
        raise ModelError(f"{folder.parent}: cannot keep {ASK}: {error.strerror}; set WUKONG_CACHE") from error
    return folder


def _make(folder: Path, write: Callable[[Path], None]) -> None:
    """A worker does the work, so that this process holds neither MindSpore nor its device afterwards."""
    log.info("%s: is downloaded (500 MB) and converted only once, and kept in %s", ASK, folder)
    drafts = folder.with_name(".drafts")
    shutil.rmtree(drafts, ignore_errors=True)  # A killed run may have left some.
    (drafts / folder.name).mkdir(parents=True)
    try:
        with LocalPool(_NO_LIMIT) as pool:
            pool.start(Workload(files=1))
            [outcome] = pool.map([Call(ASK, partial(_write_quietly, write, drafts / folder.name))])
        if isinstance(outcome, InputError):
            raise ModelError(f"{ASK}: could not be made in {folder.parent}: {outcome.cause}")
        (drafts / folder.name).rename(folder)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _write_quietly(write: Callable[[Path], None], folder: Path) -> None:
    logging.disable(logging.INFO)
    write(folder)


def _write_weights(folder: Path) -> None:
    from wukong_reader.workflows.ask_model import write_weights  # Only the worker imports MindSpore.

    write_weights(ASK, folder)
