"""Stopping the server so that it finishes its own work, but waits for no client."""

import asyncio
import socket

import uvicorn

SECONDS_FOR_CLIENTS = 3
_SECONDS_BETWEEN_LOOKS = 0.5


class StoppingServer(uvicorn.Server):
    """Uvicorn's own limit on a stop would also cancel the long files that are still being read."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        dropping = asyncio.create_task(self._drop_stalled_clients())
        try:
            await super().shutdown(sockets)
        finally:
            dropping.cancel()

    async def _drop_stalled_clients(self) -> None:
        """Drop whoever is slow to send a request, which has not been acknowledged, or to take its answer."""
        waited: dict[object, float] = {}
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            for connection in list(self.server_state.connections):
                is_sending = getattr(getattr(connection, "cycle", None), "more_body", False)
                if is_sending or connection.transport.get_write_buffer_size():
                    waited[connection] = waited.get(connection, 0) + _SECONDS_BETWEEN_LOOKS
                    if waited[connection] >= SECONDS_FOR_CLIENTS:
                        connection.transport.abort()
