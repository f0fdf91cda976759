import os
import signal

import pytest

from wukong_reader import InputError, WukongError
from wukong_reader.system.workers.forks import spread


def test_the_values_come_in_order_from_other_processes_that_see_this_ones_data():
    data = list(range(100, 200))

    values, processes = zip(*spread(lambda index: (data[index], os.getpid()), 100, "test", 2), strict=True)

    assert list(values) == data and os.getpid() not in processes


def test_an_error_reaches_the_caller_as_it_was_raised():
    def refuse(index):
        raise InputError("a.pdf", "is odd")

    with pytest.raises(InputError, match="a.pdf: is odd"):
        spread(refuse, 4, "test", 2)


def test_a_killed_worker_is_a_clear_error():
    with pytest.raises(WukongError, match="fitting: a worker process was killed"):
        spread(lambda index: os.kill(os.getpid(), signal.SIGKILL), 4, "fitting", 2)
