import mindspore as ms
import psutil

from wukong_reader.networks.engine.peak_memory import peak_memory


def test_the_hosts_peak_is_in_bytes_and_a_cpu_has_no_devices(runtime):
    now = psutil.Process().memory_info().rss
    peaks = peak_memory()
    assert 0.9 * now < peaks["peak_host_bytes"] < psutil.virtual_memory().total
    assert peaks["peak_device_bytes"] is None


def test_the_devices_peak_is_mindspores(monkeypatch):
    monkeypatch.setattr(ms.runtime, "max_memory_allocated", lambda: 1536)
    assert peak_memory()["peak_device_bytes"] == 1536
