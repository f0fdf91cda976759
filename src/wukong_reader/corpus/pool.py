"""Converting files in several processes, with the results in the files' order.

Each process is driven by a thread over its own connection. In `ProcessPoolExecutor` one crash breaks every task, does
not tell which file caused it, and can hang the pool if it comes in the middle of a result.
"""

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing import Pipe
from queue import LifoQueue
from typing import Protocol

from wukong_reader.corpus.manifest import Job
from wukong_reader.corpus.worker import Outcome
from wukong_reader.errors import WukongError

COMMAND = [sys.executable, "-P", "-W", "ignore", "-m", "wukong_reader.corpus.worker"]
# Workers may run this far ahead of a slow file, or of a shard that is being written.
_FILES_AHEAD_PER_WORKER = 16


class Packable(Protocol):
    """A file to pack, with or without labels."""

    @property
    def path(self) -> str: ...

    @property
    def is_excluded(self) -> bool: ...

    def conversion(self, job: Job) -> Callable[[], Outcome]:
        """Return the work to do, in a form that can be pickled."""

    def index_line(self, outcome: Outcome) -> str | None:
        """Return the file's line in a packed data set's index."""


class _Worker:
    """One process, started when it is first needed and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._cancelled = False

    def convert(self, source: Packable, job: Job) -> Outcome:
        for _ in range(2):  # The first crash may have had another cause, such as a neighbour's use of memory.
            if self._process is None:
                self._start()
            try:
                self._connection.send((source.path, source.conversion(job)))
                return Outcome(**self._connection.recv())
            except (EOFError, OSError):
                exit_status = self.close()
        return Outcome(error=f"{source.path}: the process that read it crashed twice ({exit_status})")

    def _start(self) -> None:
        environment = {"OMP_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        with self._lock:
            if self._cancelled:
                raise WukongError("packing was stopped")
            self._connection, child_end = Pipe()
            with child_end:
                self._process = subprocess.Popen(
                    [*COMMAND, str(child_end.fileno())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[child_end.fileno()],
                    env=environment,
                    process_group=0,  # Ctrl-C is for the parent, and must not look like a bad file
                )
        try:
            self._connection.recv_bytes()
        except (EOFError, OSError):
            raise WukongError(f"a worker process could not start ({self.close()})") from None

    def cancel(self) -> None:
        """Make a running call to `convert` end soon. Any thread may call this."""
        with self._lock:
            self._cancelled = True
            if self._process:
                self._process.kill()

    def close(self) -> str:
        """End the process, and say how it ended."""
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return "not running"
        self._connection.close()
        try:
            process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            process.kill()
        process.communicate()
        return f"signal {-process.returncode}" if process.returncode < 0 else f"exit code {process.returncode}"


def convert_all(sources: Iterable[Packable], job: Job, workers: int) -> Generator[Outcome, None, None]:
    """Yield one outcome for each source, in order. Closing the generator ends the processes."""
    all_workers = [_Worker() for _ in range(workers)]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in all_workers:
        idle.put(worker)

    def convert(source: Packable) -> Outcome:
        if source.is_excluded:
            return Outcome(excluded=1)
        worker = idle.get()
        try:
            return worker.convert(source, job)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(workers)
    pending: deque[Future[Outcome]] = deque()
    try:
        for source in sources:
            pending.append(threads.submit(convert, source))
            if len(pending) >= workers * _FILES_AHEAD_PER_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for worker in all_workers:
            worker.cancel()
        threads.shutdown(cancel_futures=True)
        for worker in all_workers:
            worker.close()
