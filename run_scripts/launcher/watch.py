"""The launcher's view of the processes that msrun starts, from what worker.py reports."""

import contextlib
import os
import selectors
import signal
import socket
import time
from dataclasses import dataclass
from pathlib import Path

from worker import SCHEDULER


@dataclass
class Member:
    name: str  # a rank's number, or SCHEDULER
    pid: int
    code: int | None = None
    gone: bool = False

    @property
    def failed(self) -> bool:
        # The scheduler's normal end is inside MindSpore, with no report.
        return bool(self.code) or (self.gone and self.code is None and self.name != SCHEDULER)


class Watch:
    def __init__(self, address: Path) -> None:
        self.members: list[Member] = []
        self.first_failure: Member | None = None  # later ones are its consequences
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(address))
        self.listener.listen(socket.SOMAXCONN)
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.listener, selectors.EVENT_READ)

    @property
    def ranks(self) -> list[Member]:
        return [member for member in self.members if member.name != SCHEDULER]

    def update(self, seconds: float) -> None:
        """Wait up to `seconds` for reports from the processes, and record them."""
        for key, _ in self.selector.select(seconds):
            if key.fileobj is self.listener:
                self._admit()
                continue
            member: Member = key.data
            if report := os.read(key.fd, 64):
                member.code = int(report)
            else:
                member.gone = True
                self.selector.unregister(key.fileobj)
            if member.failed and self.first_failure is None:
                self.first_failure = member

    def _admit(self) -> None:
        # Unbuffered, so that the exit code stays in the socket for the selector to see.
        stream = self.listener.accept()[0].makefile("rb", buffering=0)
        if greeting := stream.readline():
            name, pid = greeting.decode().split()
            self.members.append(Member(name, int(pid)))
            self.selector.register(stream, selectors.EVENT_READ, self.members[-1])

    def ask_to_stop(self) -> None:
        for rank in self.ranks:
            with contextlib.suppress(ProcessLookupError):
                os.kill(rank.pid, signal.SIGTERM)

    def kill_all(self, msrun: int, patience: float = 30) -> None:
        """Kill msrun's process group, which holds its scheduler, and each rank's, which holds whatever it started."""
        for group in [msrun, *(rank.pid for rank in self.ranks)]:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)
        self.selector.unregister(self.listener)
        self.listener.close()  # a rank that is only just starting now fails to connect, and ends
        deadline = time.monotonic() + patience
        while not all(member.gone for member in self.members) and time.monotonic() < deadline:
            self.update(0.1)
