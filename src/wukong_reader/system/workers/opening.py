"""Choosing between the pool on this machine and the one on a cluster."""

from wukong_reader.system.workers.calls import Preload
from wukong_reader.system.workers.plan import PoolOptions
from wukong_reader.system.workers.pool import LocalPool, Pool


def open_pool(options: PoolOptions, preload: Preload | None = None) -> Pool:
    """Return the pool that the options ask for. A local one starts a worker at once, which runs `preload`."""
    if options.ray is None:
        return LocalPool(options, preload)
    from wukong_reader.system.workers.cluster import RayPool

    return RayPool(options)
