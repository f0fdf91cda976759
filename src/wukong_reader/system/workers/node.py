"""The tasks that run on a Ray cluster's nodes.

Ray has no time limit for a task, and no memory limit for one. So each of its workers keeps a watched process, as the
local pool does, which also holds the model from one file to the next.
"""

import os
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wukong_reader.errors import InputError, WukongError
from wukong_reader.system.workers import machine
from wukong_reader.system.workers.calls import Call, Reply, Setup
from wukong_reader.system.workers.plan import Limits, PoolOptions, Workload, memory_limit
from wukong_reader.system.workers.process import Worker


@dataclass(frozen=True)
class NodeJob:
    """`folder` is the command's working directory, and `shared` are the paths that every file needs.

    `variables` are those of the command's environment that the nodes must obey too.
    """

    id: str
    options: PoolOptions
    workload: Workload
    setup: Setup
    folder: str
    shared: tuple[str, ...]
    variables: Mapping[str, str]

    def not_shared(self, path: str, node: str) -> WukongError:
        where = Path(self.folder, path)
        return WukongError(f"{path}: the node {node} cannot see it; every node needs it at {where}, on a shared disk")

    def is_visible(self, path: str) -> bool:
        return os.path.exists(Path(self.folder, path))  # noqa: PTH110 (it never raises)


_running: dict[str, tuple[Worker, Limits]] = {}


def start_on_node(job: NodeJob) -> tuple[Reply, None]:
    for path in job.shared:
        if not job.is_visible(path):
            return Reply(error=job.not_shared(path, socket.gethostname())), None
    if job.id not in _running:
        os.environ.update(job.variables)  # Ray gives each job its own workers.
        threads = job.workload.threads or 1
        memory = memory_limit(job.options, job.workload, max(machine.usable_cores() // threads, 1))
        worker = Worker(folder=job.folder if job.is_visible(".") else None)
        _running[job.id] = worker, Limits(threads, job.options.timeout, memory)
    worker, limits = _running[job.id]
    return worker.start(job.setup, limits), None


def run_on_node(job: NodeJob, call: Call) -> tuple[Reply, str | None]:
    """Return the reply, and the node's name if the file failed and is not there."""
    if job.id not in _running and (started := start_on_node(job))[0].error:
        return started
    worker, limits = _running[job.id]
    reply = worker.run(call, job.setup, limits)
    is_missing = isinstance(reply.value, InputError) and not job.is_visible(call.file)
    return reply, socket.gethostname() if is_missing else None
