import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("GLOG_v", "3")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Some tests import ONNX Runtime before the product.
# PyTorch is our reference, and its MKL can be wrong by 1e-4 when two threads make the first call of sin or exp:
# https://github.com/pytorch/pytorch/issues/188792
os.environ["MKL_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # Importing and compiling make millions of objects, and almost no cycles.


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests, and all that download")
    parser.addoption("--all", action="store_true", help="add the sweeps over every encoder, operator and pair")


def pytest_configure(config):
    if config.getoption("quick") and config.getoption("all"):
        raise pytest.UsageError("--quick and --all exclude each other")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Choose the tier. The files that take longest go first, so that the workers finish together."""
    left_out = (
        set() if config.getoption("all") else {"sweep", "slow", "hub"} if config.getoption("quick") else {"sweep"}
    )
    marks = {item: {mark.name for mark in item.iter_markers()} for item in items}
    config.hook.pytest_deselected(items=[item for item in items if marks[item] & left_out])
    items[:] = [item for item in items if not marks[item] & left_out]
    long_files = {item.path for item in items if marks[item] & {"slow", "sweep"}}
    items.sort(key=lambda item: item.path not in long_files)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which the project cannot ship."""
    if not os.environ.get("WUKONG_TEST_DATA"):
        pytest.skip("WUKONG_TEST_DATA does not name a folder of real documents")
    return Path(os.environ["WUKONG_TEST_DATA"])


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["WUKONG_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("WUKONG_OCR_CACHE_LIMIT", None)
    os.environ["WUKONG_OCR_CACHE_KEEP"] = "yes"  # Many tests read the same scans.


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """MindSpore collects garbage before every graph, and need not search the libraries each time."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def same_instructions_in_later_tests(monkeypatch):
    """Opening a MindIR export sets this, and the commands that later tests start would inherit it."""
    monkeypatch.setenv("DNNL_MAX_CPU_ISA", "")
    monkeypatch.delenv("DNNL_MAX_CPU_ISA")


@pytest.fixture(scope="session")
def runtime():
    """MindSpore in graph mode on the CPU."""
    import mindspore as ms

    from wukong_reader.networks.engine.runtime import start
    from wukong_reader.settings import Profile

    started = start(Profile(device="cpu", threads=1))
    # Otherwise each eager operator passes through three threads, whose busy waiting costs more than the small sums.
    ms.runtime.launch_blocking()
    return started
