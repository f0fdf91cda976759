import os

import pytest

from wukong_reader import SettingsError
from wukong_reader.system.workers import machine
from wukong_reader.system.workers.plan import GIGABYTE, PoolOptions, Workload, plan_workers


@pytest.mark.parametrize(
    ("asked", "workload", "wanted"),
    [
        (None, Workload(100), (8, 1)),
        (None, Workload(1), (1, 8)),
        (None, Workload(0), (1, 8)),
        (None, Workload(3), (3, 2)),
        (None, Workload(100, threads=4), (2, 4)),
        (None, Workload(100, threads=99), (1, 8)),
        (None, Workload(100, memory=5 * GIGABYTE), (3, 2)),
        (None, Workload(100, memory=99 * GIGABYTE), (1, 8)),
        (None, Workload(20, files_per_worker=8), (2, 4)),
        (None, Workload(files_per_worker=8), (8, 1)),
        (None, Workload(100, spare_cores=1), (7, 1)),
        (2, Workload(), (2, 4)),
        (1, Workload(100, threads=1), (1, 1)),
        (4, Workload(100, threads=4), (4, 2)),
        (99, Workload(100), (8, 1)),
    ],
)
def test_workers_and_threads_fit_the_machine(cores, caplog, asked, workload, wanted):
    cores(8, gigabytes=16)

    workers, limits = plan_workers(PoolOptions(asked), workload)

    assert (workers, limits.threads) == wanted
    assert ("there are cores for only 8" in caplog.text) == (asked == 99)


def test_the_environment_gives_the_threads_unless_the_profile_does(cores, monkeypatch):
    cores(8)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")

    assert plan_workers(PoolOptions(1), Workload())[1].threads == 1
    assert plan_workers(PoolOptions(1), Workload(threads=2))[1].threads == 2
    monkeypatch.setenv("OMP_NUM_THREADS", "8")  # A batch system sets this, and means the whole job.
    assert plan_workers(PoolOptions(), Workload())[0] == 8


@pytest.mark.parametrize(("gigabytes", "asked", "wanted"), [(80, None, 9), (10, None, 4), (2, None, 1.8), (2, 7, 7)])
def test_the_memory_limit(cores, gigabytes, asked, wanted):
    cores(8, gigabytes)

    assert plan_workers(PoolOptions(8, memory_limit=asked), Workload())[1].memory == wanted * GIGABYTE


@pytest.mark.parametrize("options", [{"workers": 0}, {"timeout": 0}, {"timeout": float("nan")}, {"memory_limit": -1}])
def test_limits_that_nothing_could_keep_are_refused(options):
    with pytest.raises(SettingsError, match="must be"):
        PoolOptions(**options)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/job/step",
            {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}
            | {"job/memory.max": "max", "job/step/memory.max": "123456"},
        ),
        (
            "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "300000", "cpu,cpuacct/cpu.cfs_period_us": "100000"}
            | {"cpu,cpuacct/docker/cpu.cfs_quota_us": "-1", "cpu,cpuacct/docker/cpu.cfs_period_us": "100000"}
            | {"memory/memory.limit_in_bytes": "123456"},
        ),
    ],
    ids=["version 2", "version 1"],
)
def test_a_container_has_less_than_its_machine(tmp_path, monkeypatch, membership, files):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)

    assert (machine.usable_cores(), machine.usable_memory(), machine.free_memory()) == (3, 123456, 123456)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(2))
    assert machine.usable_cores() == 2
