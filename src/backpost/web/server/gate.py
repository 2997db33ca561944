"""Tells who sent a request, and whether they may use the route that it asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.routing import Route

from backpost.library import Library
from backpost.library.labels import label
from backpost.library.submissions.links import Captain, captain_with, is_public, was_ever_shared
from backpost.web.server.access import API, COOKIE, STATIC, Access, Who, is_loopback

DEAD_LINK = "This link does not work. It may have been replaced: ask your league's admin."
_HOST = re.compile(r"(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d+)?")
_FROM_A_PROXY = ("forwarded", "via", "x-real-ip", "x-forwarded-for", "x-forwarded-host")


@dataclass(frozen=True)
class Caller:
    """Who sent a request. With no field set, it is a stranger.

    Attributes:
        is_admin: Whether they may use every route.
        captain: The team whose link they hold, if the route is for captains.
        is_unproven: Whether they are an admin only because they seem to be on this machine.
        reads_public: Whether they are let in only because a league's public pages are on.
    """

    is_admin: bool = False
    captain: Captain | None = None
    is_unproven: bool = False
    reads_public: bool = False


class Gate:
    """Holds each request to the access that its route is declared with."""

    def __init__(
        self, library: Library, access: Access, routers: Sequence[tuple[Who, APIRouter]]
    ) -> None:
        self.library, self.access = library, access
        self._open_routes = [
            (who, route)
            for who, router in routers
            for route in router.routes
            if who is not Who.ADMIN and isinstance(route, Route)
        ]

    def declared(self, method: str, path: str) -> tuple[Who, str | None]:
        """Return who may make this request, and the tag of the league that its address names."""
        if path.startswith(f"{STATIC}/"):
            return Who.ANYONE, None
        for who, route in self._open_routes:
            if method in (route.methods or ()) and (match := route.path_regex.match(path)):
                return who, match.groupdict().get("tag")
        return Who.ADMIN, None

    def admit(self, request: HTTPConnection) -> Caller:
        """Return who sent a request, or raise the HTTPException that refuses it."""
        path, is_local = request.scope["path"], _seems_local(request)
        who, tag = self.declared(request.scope["method"], path)
        if who is Who.ANYONE:
            return Caller()
        scheme, _, sent = request.headers.get("authorization", "").partition(" ")
        secret = sent.strip() if scheme.lower() == "bearer" else ""
        has_token = self.access.accepts_token(secret)
        captain = captain_with(self.library, secret) if secret and not has_token else None
        if captain and who is Who.CAPTAIN and (tag is None or label(tag) == captain.tag):
            return Caller(captain=captain)
        if is_local or self.access.token:
            if has_token or self.access.accepts_cookie(request.cookies.get(COOKIE, "")):
                return Caller(is_admin=True)
            # A proxy's strangers can look just like this machine's own user. So once there is a
            # reason to have a proxy, seeming local is no longer enough.
            if not self.access.token and not was_ever_shared(self.library):
                return Caller(is_admin=True, is_unproven=True)
        if who is Who.PUBLIC and tag and is_public(self.library, tag):
            return Caller(reads_public=True)
        if captain:
            raise HTTPException(403, "A team's link can only send that team's own series.")
        raise self._refusal(who, is_api=path.startswith(API), is_local=is_local)

    def _refusal(self, who: Who, *, is_api: bool, is_local: bool) -> HTTPException:
        if who is Who.CAPTAIN:
            return HTTPException(401, DEAD_LINK)
        if who is Who.PUBLIC and not is_api:
            return HTTPException(404, "No league has public pages at this address.")
        if self.access.token:
            how = ", as `Authorization: Bearer TOKEN`" if is_api else ""
            return HTTPException(401, f"This server needs its token{how}.")
        if is_local:
            return HTTPException(
                403,
                "This library is shared with captains or the public, so an admin must sign in. "
                "Start backpost again and use the browser that it opens, or give it a token.",
            )
        return HTTPException(
            403,
            "This server answers only its own machine, at 127.0.0.1 or localhost. "
            "To reach it in any other way, start it with a token.",
        )


def _seems_local(request: HTTPConnection) -> bool:
    """Return whether the client and the Host are both this machine, with no sign of a proxy.

    The Host matters because another site can point its own name at 127.0.0.1.
    """
    host = _HOST.fullmatch(request.headers.get("host", ""))
    if not host:
        raise HTTPException(400, "The request has no usable Host header.")
    if not request.client or any(name in request.headers for name in _FROM_A_PROXY):
        return False
    return is_loopback(host[1]) and is_loopback(request.client.host)
