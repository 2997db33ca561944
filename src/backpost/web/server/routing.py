"""Every router of the server, each declared with who may use it."""

from fastapi import APIRouter

from backpost.web.server import (
    api_files,
    api_leagues,
    api_library,
    captains,
    pages_coach,
    pages_league,
    pages_login,
    pages_matches,
    pages_players,
    public,
)
from backpost.web.server.access import Who

# The first route that fits a request serves it. The routes that are open to others come first,
# so that one of the admin's can never answer a request that was let in for one of them.
ROUTERS: tuple[tuple[Who, APIRouter], ...] = (
    (Who.ANYONE, pages_login.routes),
    (Who.ANYONE, captains.shell),
    (Who.CAPTAIN, captains.pages),
    (Who.CAPTAIN, captains.api),
    (Who.PUBLIC, public.pages),
    (Who.PUBLIC, public.api),
    (Who.ADMIN, api_files.routes),
    (Who.ADMIN, api_leagues.routes),
    (Who.ADMIN, api_library.routes),
    (Who.ADMIN, pages_matches.routes),
    (Who.ADMIN, pages_players.routes),
    (Who.ADMIN, pages_coach.routes),
    (Who.ADMIN, pages_league.routes),
)
