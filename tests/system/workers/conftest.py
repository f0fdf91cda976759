import logging

import pytest

from wukong_reader.system.workers import machine


@pytest.fixture(autouse=True)
def same_machine_everywhere(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(logging.getLogger("wukong_reader"), "propagate", True)


@pytest.fixture
def cores(monkeypatch):
    """Call it to give the machine a number of cores and of gigabytes."""

    def set_to(count, gigabytes=64):
        monkeypatch.setattr(machine, "usable_cores", lambda: count)
        monkeypatch.setattr(machine, "usable_memory", lambda: gigabytes * 10**9)
        monkeypatch.setattr(machine, "free_memory", lambda: gigabytes * 10**9)

    return set_to
