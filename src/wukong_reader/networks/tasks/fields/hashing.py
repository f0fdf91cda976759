"""Features as indices into a table of weights. Stored models depend on these hashes, so they can never change."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

TABLE_SIZE = 1 << 19
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ODD_INVERSE = np.uint64(pow(int(_ODD), -1, 1 << 64))


@lru_cache(1 << 17)
def _crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def hashed(texts: Iterable[str]) -> np.ndarray:
    return np.array([_crc(text) for text in texts], np.int64)


def feature(name: str, *parts: np.ndarray) -> np.ndarray:
    """Return the index of each combination of the integer `parts`, each [N], under a feature's name."""
    code = np.full(len(parts[0]), _crc(name), np.uint64)
    for part in parts:
        code = (code ^ part.astype(np.uint64)) * _ODD
        code ^= code >> np.uint64(29)
    return (code % np.uint64(TABLE_SIZE)).astype(np.int32)


def bucket(values: np.ndarray, edges: Sequence[float]) -> np.ndarray:
    return np.searchsorted(edges, values, "right")


def substring_hashes(text: str, kept: np.ndarray, begin: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Hash the `kept` characters of each text[begin:end]. Equal strings hash alike wherever they stand."""
    codes = np.frombuffer(text.encode("utf-32-le", errors="replace"), np.uint32)[kept].astype(np.uint64)
    powers, inverses = (np.cumprod(np.full(len(codes) + 1, base)) for base in (_ODD, _ODD_INVERSE))
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes * powers[:-1])])
    before = np.concatenate([[0], np.cumsum(kept)])
    return ((sums[before[end]] - sums[before[begin]]) * inverses[before[begin]]).view(np.int64)
