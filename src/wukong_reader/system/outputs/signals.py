"""Stopping on a signal in such a way that finished work is saved."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TERMINATING = (signal.SIGTERM, signal.SIGHUP)


def exit_on_termination() -> None:
    """Make SIGTERM and a closed terminal unwind the stack as Ctrl-C does, with the shell's usual exit code."""

    def stop(number: int, _: object) -> None:
        for other in _TERMINATING:  # `timeout` and batch systems send the signal more than once.
            signal.signal(other, signal.SIG_IGN)
        raise SystemExit(128 + number)

    for number in _TERMINATING:
        if signal.getsignal(number) == signal.SIG_DFL:  # `nohup` has chosen to ignore one.
            signal.signal(number, stop)


@contextmanager
def handling_stops(handler: Callable[[int, object], None]) -> Iterator[None]:
    """Give `handler` the signals that would stop the process. Only the main thread can, and only it gets them."""
    numbers = (signal.SIGINT, *_TERMINATING) if threading.current_thread() is threading.main_thread() else ()
    wanted = [number for number in numbers if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in wanted}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier or signal.SIG_DFL)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off a stop until the block has ended, so that it cannot cut a save short."""
    received: list[int] = []
    try:
        with handling_stops(lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
