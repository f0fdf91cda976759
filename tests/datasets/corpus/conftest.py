import pickle

import pytest

from tests.commands import PoolInThisProcess
from wukong_reader.datasets.corpus import packing


class PicklingPool(PoolInThisProcess):
    """Each call is pickled as it would be for a worker."""

    def submit(self, call):
        return super().submit(pickle.loads(pickle.dumps(call)))


@pytest.fixture
def without_workers(monkeypatch):
    """Starting a worker takes far longer than packing a few small files."""
    monkeypatch.setattr(packing, "open_pool", PicklingPool)
