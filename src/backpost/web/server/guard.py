"""The checks that every request must pass, and the headers that every answer gets."""

import asyncio
from collections import Counter
from collections.abc import Hashable

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.errors import BackpostError
from backpost.library.submissions.links import was_ever_shared
from backpost.library.submissions.receiving import MOST_MB
from backpost.web.pages.rendering import BASE_POLICY
from backpost.web.server.gate import Caller, Gate
from backpost.web.server.problems import for_outsiders, problem_response

MOST_OPEN_UPLOADS = 48  # of admins, and as many again of captains
MOST_OPEN_FOR_A_TEAM = 2  # uploads, and as many other requests
MOST_OPEN_FOR_THE_PUBLIC = 100
STALL_S = 60.0  # a sender who is silent for this long has gone, and must not keep an upload's place
_MB = 2**20
_FORM_BYTES = 64 * 1024
_SIDECAR_AND_FORM_BYTES = 2 * _MB  # what may come with a replay in one request
_REPLAY_PATHS = ("/api/v1/analyze", "/api/v1/audit", "/api/v1/verify", "/verify")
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
    """ASGI middleware that checks a request's origin, sender and size before its body is read."""

    def __init__(self, app: ASGIApp, gate: Gate) -> None:
        self.app = app
        self.gate = gate
        self.access = gate.access
        self._under_way: Counter[Hashable] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return None
        request, caller = HTTPConnection(scope), Caller()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if await self._has_just_shared(request, caller):
                    headers.append("Set-Cookie", self.access.cookie_header(secure=False))
            await send(message)

        try:
            _check_origin(request)
            caller = scope["caller"] = await self._admit(request)
            most_bytes = self._most_bytes(request, caller)
            declared = request.headers.get("content-length", "")
            _check_size(int(declared) if declared.isdecimal() else 0, most_bytes)
            places = self._take_places(caller, is_upload=most_bytes > _FORM_BYTES)
        except HTTPException as refusal:
            response = problem_response(scope["path"], refusal.status_code, refusal.detail)
            return await response(scope, receive, send_with_headers)
        try:
            return await self.app(scope, _limited(receive, most_bytes), send_with_headers)
        finally:
            self._under_way.subtract(places)

    async def _admit(self, request: HTTPConnection) -> Caller:
        try:
            return await asyncio.to_thread(self.gate.admit, request)
        except BackpostError as error:
            raise HTTPException(503, for_outsiders(error)) from None

    async def _has_just_shared(self, request: HTTPConnection, caller: Caller) -> bool:
        """Whoever makes the first link or public page must stay an admin, so they get a cookie."""
        could_have = caller.is_unproven and request.scope["method"] != "GET"
        return could_have and await asyncio.to_thread(was_ever_shared, self.gate.library)

    def _most_bytes(self, request: HTTPConnection, caller: Caller) -> int:
        allowed = self.access.upload_mb * _MB
        has_files = request.headers.get("content-type", "").lower().startswith("multipart/")
        if not (has_files and (caller.is_admin or caller.captain)):
            return _FORM_BYTES
        if caller.captain:
            return min(allowed, MOST_MB * _MB + _FORM_BYTES)
        if request.scope["path"] in _REPLAY_PATHS:
            return min(allowed, MAX_REPLAY_BYTES + _SIDECAR_AND_FORM_BYTES)
        return allowed

    def _take_places(self, caller: Caller, *, is_upload: bool) -> list[Hashable]:
        """Count a request among those under way. No team or crowd can use up another's share."""
        limits: dict[Hashable, int] = {}
        if caller.captain:
            limits[caller.captain, is_upload] = MOST_OPEN_FOR_A_TEAM
        if is_upload:
            limits["uploads", caller.is_admin] = MOST_OPEN_UPLOADS
        if caller.reads_public:
            limits["public"] = MOST_OPEN_FOR_THE_PUBLIC
        if any(self._under_way[place] >= most for place, most in limits.items()):
            what = "uploads" if is_upload else "requests"
            raise HTTPException(429, f"Too many {what} are under way. Try again in a moment.")
        self._under_way.update(list(limits))
        return list(limits)


def _check_origin(request: HTTPConnection) -> None:
    """Refuse a request from another site's page, unless the user is following a link."""
    headers = request.headers
    origin, host = headers.get("origin"), headers.get("host", "")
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
