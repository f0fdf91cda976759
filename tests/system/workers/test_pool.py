"""Real worker processes, with stand-ins for files that trouble them."""

import itertools
import os
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from tests.commands import CHECKOUT
from tests.system.workers import troubles
from tests.system.workers.troubles import call
from wukong_reader import InputError, ModelError, WukongError
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import FILES_AHEAD_PER_WORKER, LocalPool

PID = call(troubles.pid)
PARENT = """
import sys
sys.path.append(sys.argv[1])
from tests.system.workers import troubles
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool

pool = LocalPool(PoolOptions(1))
pool.start(Workload())
list(pool.map([troubles.call(troubles.announce_and_hang)]))
"""


def run(calls, workers=1, **options):
    with LocalPool(PoolOptions(workers, **options)) as pool:
        pool.start(Workload())
        return list(pool.map(calls))


def test_values_and_messages_keep_their_order_when_the_first_file_ends_last(cores, tmp_path, caplog):
    cores(2)
    calls = [call(troubles.after, tmp_path / "go", "first"), "known", call(troubles.after, tmp_path, "second")]

    assert run([*calls, Call("last", (tmp_path / "go").touch)], workers=2) == ["first", "known", "second", None]
    assert caplog.messages == ["first", "second"]


@pytest.mark.parametrize(
    ("trouble", "options", "cause"),
    [
        (troubles.hang, {"timeout": 1}, "reading it made no progress for 1 s (--timeout)"),
        (troubles.crash, {}, "the process that read it crashed (signal 11)"),
        (troubles.fill_memory, {"memory_limit": 0.2}, "reading it took more than 0.2 GB of memory (--memory-limit)"),
    ],
)
def test_a_troublesome_file_costs_one_error_and_one_process(trouble, options, cause):
    before, error, after, last = run([PID, call(trouble), PID, PID], **options)

    assert str(error) == f"{trouble.__name__}.pdf: {cause}"
    assert before != after == last and not psutil.pid_exists(before) and not psutil.pid_exists(last)


def test_a_file_may_take_longer_than_the_timeout_while_its_pages_advance():
    assert run([call(troubles.many_pages, 1.5)], timeout=1) == ["read"]


def test_a_worker_that_is_killed_at_work_or_at_rest_loses_no_file(tmp_path):
    with LocalPool(PoolOptions(1)) as pool:
        pool.start(Workload())
        first, read, second = pool.map([PID, call(troubles.killed_once, tmp_path / "killed"), PID])
        os.kill(second, signal.SIGKILL)
        [third] = pool.map([PID])

    assert read == "read" and len({first, second, third}) == 3 and isinstance(third, int)


def test_memory_that_earlier_files_left_behind_fails_no_later_one():
    pids = run([call(troubles.leak, 50_000_000)] * 5, memory_limit=0.25)

    assert all(isinstance(it, int) for it in pids) and pids[0] == pids[1] != pids[-1]


def test_a_files_error_spares_the_worker_and_any_other_stops_the_run():
    errors = [InputError("a.tsv", "is odd"), MemoryError(), KeyError("x")]

    before, *failed, after = run([PID, *(call(troubles.fail, error) for error in errors), PID])

    causes = [
        "a.tsv: is odd",
        "fail.pdf: there is not enough memory to read it",
        "fail.pdf: cannot be read: KeyError: 'x'",
    ]
    assert list(map(str, failed)) == causes and before == after
    with pytest.raises(ModelError, match="no weights"):
        run([call(troubles.fail, ModelError("no weights"))])
    with pytest.raises(ModuleNotFoundError) as missing:
        run([Call("a.pdf", partial(__import__, "absent_package"))])
    assert missing.value.name == "absent_package"


def test_a_limit_that_no_worker_can_start_in_blames_no_file():
    with pytest.raises(WukongError, match=r"could not start: it took more than 0\.001 GB"):
        run([PID], memory_limit=0.001)


def test_only_a_few_files_are_taken_ahead_of_a_slow_one(tmp_path):
    taken = itertools.count()

    def calls():
        yield call(troubles.many_pages, 0.2)
        yield from (PID for _ in zip(range(999), taken, strict=False))

    with LocalPool(PoolOptions(1)) as pool:
        pool.start(Workload())
        assert next(pool.map(calls())) == "read"

    assert next(taken) < FILES_AHEAD_PER_WORKER


def test_libraries_keep_to_the_workers_share_of_the_cores(cores):
    cores(6)

    assert run([call(troubles.thread_counts)], workers=2) == [("3", 3, {1})]


def test_a_hanging_worker_ends_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT, CHECKOUT], stderr=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stderr.readline()))
        parent.kill()
        try:
            parent.communicate(timeout=60)  # The worker shares this pipe, which ends only when it has gone too.
        except subprocess.TimeoutExpired:
            worker.kill()
            raise
