"""Features as indices into a table of weights. Stored models depend on these hashes, so they can never change."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

TABLE_SIZE = 1 << 19
_ODD = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)
_ODD_INVERSE = np.uint64(pow(int(_ODD), -1, 1 << 64))


@lru_cache(1 << 17)
def _crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def hashed(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(_crc, texts), np.int64)


def feature(name: str, *parts: np.ndarray) -> np.ndarray:
    """Return the index of each combination of the integer `parts`, each [N], under a feature's name."""
    code = np.full(len(parts[0]), _crc(name), np.uint64)
    for part in parts:
        code ^= part.view(np.uint64) if part.dtype == np.int64 else part.astype(np.uint64)
        code *= _ODD
        code ^= code >> _SHIFT
    return code.astype(np.int32) & (TABLE_SIZE - 1)


def bucket(values: np.ndarray, edges: Sequence[float]) -> np.ndarray:
    return np.searchsorted(edges, values, "right")


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", errors="replace"), np.uint32)


class Substrings:
    """Hashes of the `kept` characters [len(text)] of a text's parts. Equal strings hash alike wherever they stand."""

    def __init__(self, text: str, kept: np.ndarray | None = None) -> None:
        kept = np.ones(len(text), bool) if kept is None else kept
        codes = code_points(text)[kept].astype(np.uint64)
        powers = np.cumprod(np.full(len(codes), _ODD))
        inverses = np.cumprod(np.full(len(codes) + 1, _ODD_INVERSE))
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes * powers)])
        kept_before = np.concatenate([[0], np.cumsum(kept)])
        self._sums = sums[kept_before]
        self._inverses = inverses[kept_before]

    def hashes(self, begin: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Hash each text[begin:end]."""
        return ((self._sums.take(end) - self._sums.take(begin)) * self._inverses.take(begin)).view(np.int64)
