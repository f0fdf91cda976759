"""Collections whose members are computed when they are first asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class LazySequence(Sequence[Value]):
    def __init__(self, count: int, make: Callable[[int], Value]) -> None:
        self._count, self._make = count, make
        self.known: dict[int, Value] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        index = range(self._count)[index]
        if index not in self.known:
            self.known[index] = self._make(index)
        return self.known[index]


class LazyMapping(Mapping[Key, Value]):
    def __init__(self, makers: Mapping[Key, Callable[[], Value]]) -> None:
        self._makers = {key: cache(make) for key, make in makers.items()}

    def __len__(self) -> int:
        return len(self._makers)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._makers)

    def __getitem__(self, key: Key) -> Value:
        return self._makers[key]()
