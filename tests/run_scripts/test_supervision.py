"""The launchers around the real msrun, with stand-ins for training and for ssh."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def job(behaviour):
    return ["entities", "--out", "model", "--model", behaviour, "--profile", "cpu_2p"]


@pytest.fixture
def two_nodes(launches):
    """Starts four ranks on two hosts."""

    def start(behaviour, *more, hosts="first\nme@second\n", **variables):
        (launches.folder / "hosts").write_text(hosts)
        return launches.start(
            "run_cluster_train.sh", "hosts", *job(behaviour), "--set", "profile.ranks=4", *more, **variables
        )

    return start


def saved(launches):
    return sorted(path.stem for path in launches.folder.glob("model/*.saved"))


def test_ctrl_c_waits_for_the_checkpoint(launches):
    launcher = launches.start("run_distribute_train.sh", *job("save"))
    launches.wait_for_ranks(2)
    os.killpg(launcher.pid, signal.SIGINT)
    assert launcher.wait(60) == 1
    assert saved(launches) == ["0", "1"]
    assert launches.survivors() == []


def test_ranks_that_ignore_a_stop_are_killed(launches):
    launcher = launches.start("run_distribute_train.sh", *job("deaf"), STOP_TIMEOUT="1")
    launches.wait_for_ranks(2)
    launcher.terminate()
    assert launcher.wait(60) == 1
    assert "did not stop within 1 s" in launches.errors
    assert launches.survivors() == []


def test_a_killed_launcher_leaves_no_orphans(launches, tmp_path_factory):
    launcher = launches.start("run_distribute_train.sh", *job("deaf"), TMPDIR=str(tmp_path_factory.mktemp("t")))
    launches.wait_for_ranks(2)
    assert len(launches.processes()) == 5  # with msrun and its scheduler
    launcher.kill()
    launcher.wait()
    assert launches.survivors(60) == []


def test_every_rank_on_every_host_gets_the_arguments_as_typed(launches, two_nodes, awkward):
    cann = launches.folder / "set_env.sh"
    cann.write_text("export ASCEND_HOME_PATH=/opt/cann$NEVER_SET\n")
    assert two_nodes("finish", *awkward, HCCL_SOCKET_IFNAME="eth 1", CANN_ENV=str(cann)).wait(600) == 0, launches.errors
    for rank, host in enumerate(["first", "first", "me@second", "me@second"]):
        facts = json.loads((launches.folder / f"model/{rank}.json").read_text())
        assert facts["arguments"] == ["train", *job("finish"), "--set", "profile.ranks=4", *awkward]
        assert facts["cwd"] == str(launches.folder)
        assert Path(facts["python"]).parent == Path(sys.executable).parent
        expected = {"SSH_HOST": host, "MS_SCHED_PORT": launches.port, "HCCL_SOCKET_IFNAME": "eth 1"}
        expected |= {"HCCL_CONNECT_TIMEOUT": "1800", "ASCEND_HOME_PATH": "/opt/cann"}
        assert {name: facts["environment"][name] for name in expected} == expected
    assert [line for line in launches.errors.splitlines() if "training" in line] == ["first: rank 0 is training"]
    assert not (launches.folder / "injected").exists()
    assert launches.survivors() == []


def test_one_failed_rank_ends_every_host_and_shows_its_cause(launches, two_nodes):
    launcher = two_nodes("fail")
    launches.wait_for_ranks(4)
    assert launcher.wait(60) == 1
    assert "me@second: [worker_3] error: RuntimeError: the disk is full\n" in launches.errors
    assert "me@second: error: rank 3 exited with 1" in launches.errors
    assert launches.errors.endswith("error: me@second exited with 1, which ended the job\n")
    assert launches.survivors() == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_every_host_saves_when_the_cluster_launcher_is_ended(launches, two_nodes, number):
    launcher = two_nodes("save")
    launches.wait_for_ranks(4)
    launcher.send_signal(number)
    assert launcher.wait(60) != 0
    assert launches.survivors(60) == []
    assert saved(launches) == ["0", "1", "2", "3"]


def test_an_unreachable_host_ends_the_others(launches, two_nodes):
    assert two_nodes("deaf", hosts="first\nunreachable\n").wait(60) == 1
    assert "unreachable: ssh: connect to host" in launches.errors
    assert "error: unreachable could not be reached" in launches.errors
    assert launches.survivors() == []
