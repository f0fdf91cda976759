"""What files can do to a worker. A worker imports this module, so it has no slow imports."""

import ctypes
import logging
import os
import re
import signal
import time
from functools import partial

from wukong_reader.system import heartbeat
from wukong_reader.system.workers.calls import Call

_kept = []


def call(function, *arguments):
    return Call(f"{function.__name__}.pdf", partial(function, *arguments))


def pid():
    return os.getpid()


def hang():
    re.match(r"(a+)+$", "a" * 99 + "!")  # It holds the GIL, so no thread of the worker could end it.


def announce_and_hang():
    os.write(2, f"{os.getpid()}\n".encode())
    hang()


def many_pages(seconds):
    for _ in range(round(seconds / 0.05)):
        time.sleep(0.05)
        heartbeat.beat()
    return "read"


def crash():
    ctypes.string_at(0)


def fill_memory():
    _kept.append(b"x" * 300_000_000)
    time.sleep(600)


def leak(size):
    _kept.append(b"x" * size)
    return os.getpid()


def killed_once(marker, victim=os.getpid):
    if not marker.exists():
        marker.touch()
        os.kill(victim(), signal.SIGKILL)
        time.sleep(600)
    return "read"


def after(marker, name):
    while not marker.exists():
        time.sleep(0.01)
    logging.getLogger("wukong_reader.test").warning(name)
    return name


def fail(error):
    raise error


def thread_counts():
    import cv2
    import threadpoolctl

    blas = {pool["num_threads"] for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"}
    return os.environ["OMP_NUM_THREADS"], cv2.getNumThreads(), blas
