import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.system.ranks import CHUNK, Ranks


def on_ranks(count, work):
    """Run `work(ranks)` in a thread for each rank, with sums in FP32 as a device's are."""
    barrier, posted = threading.Barrier(count, timeout=120), {}

    def run(rank):
        def summed(values):
            posted[rank] = values
            barrier.wait()
            total = np.sum(list(posted.values()), axis=0, dtype=np.float32)
            barrier.wait()
            return total

        return work(Ranks(rank, count, summed))

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


@given(st.lists(st.binary() | st.text() | st.none() | st.floats(allow_nan=False), min_size=1, max_size=4))
def test_every_rank_gets_every_value(values):
    assert on_ranks(len(values), lambda ranks: ranks.gathered(values[ranks.rank])) == [values] * len(values)


def test_values_that_span_several_exchanges_arrive_whole():
    values = [np.random.default_rng(rank).bytes(size) for rank, size in enumerate([3 * CHUNK + 1, 0, 2 * CHUNK])]
    assert on_ranks(3, lambda ranks: ranks.gathered(values[ranks.rank])) == [values] * 3


@given(st.integers(0, 40), st.integers(1, 9))
def test_each_item_belongs_to_one_rank(items, count):
    assert sorted(index for rank in range(count) for index in Ranks(rank, count).share(items)) == list(range(items))
