"""What every request must pass before a route sees it: the Host, the Origin, the token and the size."""

import re
import socket
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wukong_reader.serve.access import Access
from wukong_reader.serve.errors import RefusalError, error_response
from wukong_reader.serve.metrics import Metrics
from wukong_reader.serve.options import MEGABYTE, ServerOptions, as_address, is_loopback

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?")
_PREFIX = re.compile(r"(?:/[\w~-][\w.~-]*)+", re.ASCII)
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
    def __init__(self, app: ASGIApp, options: ServerOptions, access: Access, metrics: Metrics) -> None:
        self._app = app
        self._options = options
        self._access = access
        self._metrics = metrics
        self._allowed_names = {name.lower() for name in options.allowed_hosts}
        self._names = {name.lower() for name in (options.host, socket.gethostname(), *options.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began = time.monotonic()
        status = None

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
                scope.setdefault("state", {})["person"] = self._person(headers)
            _add_prefix(scope, headers)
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
        name = _name_of(host)
        is_own_name = self._access.needs_token and (name in self._names or as_address(name))
        if not is_loopback(name) and not is_own_name:
            raise RefusalError(403, f"the Host {host!r} is not this server's; --allow-host adds a name")
        origin = headers.get("origin")
        if origin is not None and not self._is_own_page(origin.lower(), host, headers):
            raise RefusalError(403, f"the Origin {origin!r} is not this server's own page; --allow-host adds a name")

    def _is_own_page(self, origin: str, host: str, headers: Headers) -> bool:
        """A proxy may drop the Host's port, or replace all of it. No page can set what a browser says in Sec-Fetch."""
        if origin in (f"http://{host}", f"https://{host}") or headers.get("sec-fetch-site") == "same-origin":
            return True
        # Over plain HTTP browsers send no such header. Another port's page has no token, so the name is enough.
        name = _name_of(origin.partition("://")[2])
        return self._access.needs_token and bool(name) and (name == host or name in self._allowed_names)

    def _person(self, headers: Headers) -> str | None:
        if not self._access.needs_token:
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or (caller := self._access.caller(given)) is None:
            raise RefusalError(401, "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`")
        return caller.person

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


def _name_of(host: str) -> str:
    found = _HOST.fullmatch(host)
    return found[1] or found[2] if found else ""


def _add_prefix(scope: Scope, headers: Headers) -> None:
    """A proxy that serves us under a sub-path names it, so that the links in our answers can have it too."""
    prefix = headers.get("x-forwarded-prefix", "").rstrip("/")
    if _PREFIX.fullmatch(prefix):
        scope["root_path"] = prefix
        scope["path"] = prefix + scope["path"]
