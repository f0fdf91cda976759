"""The most memory that this process has used so far, on its host and on its device."""

import resource
import sys

import mindspore as ms

_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024  # The unit of ru_maxrss depends on the system.


def peak_memory() -> dict[str, int | None]:
    """Return bytes. The device's figure counts tensors, not MindSpore's whole pool, and is None on a CPU."""
    return {
        "peak_host_bytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_PER_UNIT,
        "peak_device_bytes": ms.runtime.max_memory_allocated() or None,
    }
