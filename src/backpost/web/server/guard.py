"""The checks that every request must pass, and the headers that every answer gets."""

import asyncio
import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.web.pages.rendering import BASE_POLICY
from backpost.web.server.access import Access, is_loopback
from backpost.web.server.problems import problem_response

COOKIE = "backpost"
MOST_OPEN_UPLOADS = 48
STALL_S = 60.0  # a sender who is silent for this long has gone, and must not keep an upload's place
_MB = 2**20
_FORM_BYTES = 64 * 1024
_SIDECAR_AND_FORM_BYTES = 2 * _MB  # what may come with a replay in one request
_REPLAY_PATHS = ("/api/v1/analyze", "/api/v1/audit", "/api/v1/verify", "/verify")
_HOST = re.compile(r"(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        f"{BASE_POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class Guard:
    """ASGI middleware that checks a request's host, origin, token and size."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access
        self.open_uploads = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return None

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = HTTPConnection(scope)
        most_bytes = self._most_bytes(request)
        is_upload = most_bytes > _FORM_BYTES and scope["method"] == "POST"
        try:
            self._check_host(request)
            _check_origin(request)
            self._check_token(request)
            declared = request.headers.get("content-length", "")
            _check_size(int(declared) if declared.isdecimal() else 0, most_bytes)
            if is_upload and self.open_uploads >= MOST_OPEN_UPLOADS:
                raise HTTPException(429, "Too many uploads are under way. Try again in a moment.")
        except HTTPException as refusal:
            response = problem_response(scope["path"], refusal.status_code, refusal.detail)
            return await response(scope, receive, send_with_headers)
        self.open_uploads += is_upload
        try:
            return await self.app(scope, _limited(receive, most_bytes), send_with_headers)
        finally:
            self.open_uploads -= is_upload

    def _most_bytes(self, request: HTTPConnection) -> int:
        path, allowed = request.scope["path"], self.access.upload_mb * _MB
        if path in _REPLAY_PATHS:
            return min(allowed, MAX_REPLAY_BYTES + _SIDECAR_AND_FORM_BYTES)
        has_files = request.headers.get("content-type", "").lower().startswith("multipart/")
        return allowed if has_files and path != "/login" else _FORM_BYTES

    def _check_host(self, request: HTTPConnection) -> None:
        """Without a token, refuse a request unless its client and its Host are both this machine.

        The Host matters because another site can point its own name at 127.0.0.1. With a token
        any name will do, since a browser would not send our cookie to that site's name.
        """
        host = _HOST.fullmatch(request.headers.get("host", ""))
        if not host:
            raise HTTPException(400, "The request has no usable Host header.")
        local = is_loopback(host[1]) and request.client and is_loopback(request.client.host)
        if self.access.token is None and not local:
            raise HTTPException(
                403,
                "This server answers only its own machine, at 127.0.0.1 or localhost. "
                "To reach it in any other way, start it with a token.",
            )

    def _check_token(self, request: HTTPConnection) -> None:
        path = request.scope["path"]
        if self.access.token is None or path == "/login" or path.startswith("/static/"):
            return
        scheme, _, sent = request.headers.get("authorization", "").partition(" ")
        by_header = scheme.lower() == "bearer" and self.access.accepts_token(sent)
        if not (by_header or self.access.accepts_cookie(request.cookies.get(COOKIE, ""))):
            how = ", as `Authorization: Bearer TOKEN`" if path.startswith("/api/") else ""
            raise HTTPException(401, f"This server needs its token{how}.")


def _check_origin(request: HTTPConnection) -> None:
    """Refuse a request from another site's page, unless the user is following a link."""
    headers = request.headers
    origin, host = headers.get("origin"), headers["host"]
    foreign = origin is not None and origin.lower() not in (
        f"{scheme}://{host.lower()}" for scheme in ("http", "https")
    )
    follows_link = request.scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
    if foreign or (headers.get("sec-fetch-site", "none").endswith("-site") and not follows_link):
        raise HTTPException(403, "Requests from another site's pages are refused.")


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        limit = f"{most_bytes // _MB:,} MB" if most_bytes >= _MB else f"{most_bytes // 1024} KB"
        raise HTTPException(413, f"The request is over the limit of {limit}. Send less at once.")


def _limited(receive: Receive, most_bytes: int) -> Receive:
    """Wrap `receive` so that a body is refused as soon as it passes the limit, or stalls."""
    received, more_to_come = 0, True

    async def counted() -> Message:
        nonlocal received, more_to_come
        try:
            # After the body, `receive` only waits for the client to hang up.
            async with asyncio.timeout(STALL_S if more_to_come else None):
                message = await receive()
        except TimeoutError:
            raise HTTPException(
                408, f"Nothing arrived for {STALL_S:g} s. Check the connection, and send it again."
            ) from None
        received += len(message.get("body", b""))
        more_to_come = message.get("more_body", False)
        _check_size(received, most_bytes)
        return message

    return counted
