"""KNN+ on a bank the size of RVL-CDIP's training set, against the bare matrix product, in turns.

python benchmarks/knn_speed.py [--k 10] [--repeats 3]
"""

import argparse
import resource
import time
from collections.abc import Callable
from statistics import median

import numpy as np

from wukong_reader.ood import Evidence, make_scorer
from wukong_reader.ood.neighbours import BANK_BLOCK, QUERY_BLOCK

QUERIES, BANK, WIDTH = 10_000, 240_000, 768


def bare_product(queries: np.ndarray, bank: np.ndarray) -> None:
    """In blocks, since the whole would take 9.6 GB."""
    for first in range(0, len(queries), QUERY_BLOCK):
        for start in range(0, len(bank), BANK_BLOCK):
            np.matmul(queries[first : first + QUERY_BLOCK], bank[start : start + BANK_BLOCK].T)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--k", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    queries, bank = (random.standard_normal((rows, WIDTH), np.float32) for rows in (QUERIES, BANK))
    scorer = make_scorer(f"knn{options.k}").fit(Evidence(bank))
    jobs = (lambda: bare_product(queries, bank), lambda: scorer.score(Evidence(queries)))
    bare, scored = map(median, zip(*([seconds(job) for job in jobs] for _ in range(options.repeats)), strict=True))
    print(f"product {bare:.1f} s, knn{options.k} {scored:.1f} s, ratio {scored / bare:.2f}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")


if __name__ == "__main__":
    main()
