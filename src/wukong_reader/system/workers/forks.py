"""Spreading a computation over the cores, in forks of this process, which see its data without a copy.

The work must be plain Python and NumPy: a fork has none of the threads that OCR or a network may have started.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from wukong_reader.errors import WukongError
from wukong_reader.system.progress import progress, tracked

_PR_SET_PDEATHSIG = 1
_CHUNKS_A_WORKER = 16
_MAX_CHUNK = 32
Value = TypeVar("Value")

_function: Callable[[int], Any]  # Only a fork sets this.


def spread(function: Callable[[int], Value], count: int, title: str, workers: int) -> list[Value]:
    """Return the function's value for each number below `count`. Only the values must be able to be pickled."""
    workers = min(workers, count)
    if workers < 2:
        return [function(index) for index in tracked(range(count), title)]
    chunk = min(max(count // (workers * _CHUNKS_A_WORKER), 1), _MAX_CHUNK)
    # Memory that this process has freed would stay with it, and each fork would copy the pages that it uses again.
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, (function, os.getpid()))
    values = []
    try:
        # This forks, so it comes before the progress bar starts its thread.
        computed = pool.map(_call, range(count), chunksize=chunk)
        with progress(title, count) as advance:
            for value in computed:
                values.append(value)
                advance()
    except BrokenProcessPool as error:
        remedy = "perhaps for lack of memory; --set profile.threads=1 needs the least"
        raise WukongError(f"{title}: a worker process was killed, {remedy}") from error
    finally:
        pool.shutdown(wait=len(values) == count, cancel_futures=True)
    return values


def _start(function: Callable[[int], Any], parent: int) -> None:
    global _function
    _function = function
    gc.freeze()  # Collecting the parent's objects would write to their pages, and so copy them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Linux then ends this process with its parent, even after SIGKILL.
    if prctl := getattr(ctypes.CDLL(None), "prctl", None):
        prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)


def _call(index: int) -> Any:
    return _function(index)
