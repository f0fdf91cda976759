"""The cores and the memory that this process may use, which in a container are fewer than the machine's."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIP, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def started_by_msrun() -> bool:
    """Say whether this process is one rank of a job, whose others share the machine."""
    return "MS_ROLE" in os.environ


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for folder in _cgroups("cpu"):
        quota = _numbers(folder / "cpu.max") or _numbers(folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us")
        if len(quota) == 2:
            allowed = min(allowed, math.ceil(quota[0] / quota[1]))
    return allowed


def usable_memory() -> int:
    """Return bytes, including those in use now, so that a file's fate does not depend on when it is read."""
    files = (folder / name for folder in _cgroups("memory") for name in ("memory.max", "memory.limit_in_bytes"))
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([installed, *(limit for file in files for limit in _numbers(file))])


def free_memory() -> int:
    import psutil

    return min(psutil.virtual_memory().available, usable_memory())


def _cgroups(controller: str) -> Iterator[Path]:
    """Yield this process's control groups of both versions, and those above them, whose limits bind it too."""
    for line in _text(_MEMBERSHIP).splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            inner = Path(group.lstrip("/"))
            yield from (_CGROUPS / controllers / folder for folder in (inner, *inner.parents))


def _numbers(*files: Path) -> list[int]:
    """The words "max" and "-1" mean no limit, and are left out."""
    return [int(word) for file in files for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""
