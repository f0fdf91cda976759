"""What every request must pass before a route sees it: the Host, the Origin, the token and the size."""

import hmac
import re
import socket
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wukong_reader.serve.errors import RefusalError, error_response
from wukong_reader.serve.metrics import Metrics
from wukong_reader.serve.options import MEGABYTE, ServerOptions, as_address, is_loopback

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")
_FORM_BYTES = 2**16  # A form has this much room besides its file.
_MAX_JSON_BYTES = 5 * MEGABYTE
# The page runs no script but its own files, so a document's text could do no harm even if it became markup.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, options: ServerOptions, metrics: Metrics) -> None:
        self._app, self._options, self._metrics = app, options, metrics
        self._names = {name.lower() for name in (options.host, socket.gethostname(), *options.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.monotonic(), None

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_sender(headers)
            if scope["path"].startswith(("/v1/", "/metrics")):
                self._check_token(headers)
            await self._app(scope, self._limited(receive, scope["method"], headers), sending)
        except Exception as error:
            if status is not None:
                raise
            await error_response(error)(scope, receive, sending)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.count_request(route, status or 499, time.monotonic() - began)

    def _check_sender(self, headers: Headers) -> None:
        """Another site's page can make a browser send requests here, by this server's name or by one of its own."""
        host = headers.get("host", "").lower()
        name = found[1] or found[2] if (found := _HOST.fullmatch(host)) else ""
        if not is_loopback(name) and not (self._options.token and (name in self._names or as_address(name))):
            raise RefusalError(403, f"the Host {host!r} is not this server's; --allow-host adds a name")
        if (origin := headers.get("origin")) is not None and origin.lower() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            raise RefusalError(403, f"the Origin {origin!r} is not this server's own page")

    def _check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        token = self._options.token
        if token and not (scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), token.encode())):
            raise RefusalError(401, "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`")

    def _limited(self, receive: Receive, method: str, headers: Headers) -> Receive:
        """A stated length is refused before any of the body is read, and any other as soon as it passes the limit."""
        limit = self._options.max_bytes if method == "POST" else _MAX_JSON_BYTES
        refusal = RefusalError(413, f"the upload is over the limit of {limit / MEGABYTE:g} MB")
        room = limit + _FORM_BYTES
        if int(headers.get("content-length", 0)) > room:
            raise refusal

        async def receiving() -> Message:
            nonlocal room
            message = await receive()
            if (room := room - len(message.get("body", b""))) < 0:
                raise refusal
            return message

        return receiving
