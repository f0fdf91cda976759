"""Pickled messages over a socket, each after its length."""

import pickle
import select
import socket
import struct
from typing import Any

_LENGTH = struct.Struct("<Q")


class Channel:
    """`multiprocessing.Connection` allocates a whole message's size for each part of it, which is slow for images."""

    def __init__(self, end: socket.socket) -> None:
        self._socket = end
        self._poll = select.poll()
        self._poll.register(end, select.POLLIN)

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        self._socket.sendall(_LENGTH.pack(len(data)))
        self._socket.sendall(data)

    def has_message(self, seconds: float) -> bool:
        return bool(self._poll.poll(1000 * seconds))

    def receive(self) -> Any:
        """Raises `EOFError` if the other end has closed."""
        [length] = _LENGTH.unpack(self._exactly(_LENGTH.size))
        return pickle.loads(self._exactly(length))

    def close(self) -> None:
        self._socket.close()

    def _exactly(self, length: int) -> bytearray:
        data = bytearray(length)
        rest = memoryview(data)
        while rest:
            if not (count := self._socket.recv_into(rest)):
                raise EOFError
            rest = rest[count:]
        return data
