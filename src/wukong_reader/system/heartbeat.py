"""A sign that the work on a file has advanced, by which a long file is told from one that hangs."""

from collections.abc import Callable

_listeners: list[Callable[[], None]] = []


def beat() -> None:
    """Call this for each page or window. It does nothing outside a worker process."""
    for listener in _listeners:
        listener()


def listen(listener: Callable[[], None]) -> None:
    _listeners.append(listener)
