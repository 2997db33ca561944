"""The controls for what a league shares: each team's private link, and the public pages."""

from fastapi import APIRouter, Request, Response

from backpost.library import League, Library
from backpost.library.submissions.links import (
    is_public,
    link_address,
    make_link,
    revoke_link,
    set_public,
    team_links,
)
from backpost.web.server.access import is_loopback
from backpost.web.server.admin.forms import Posted, Stored, go_to, league_page, tag_of
from backpost.web.server.state import Shared

routes = APIRouter()


def _page(library: Library, league: League, request: Request, made: dict[str, str]) -> Response:
    tag = tag_of(league)
    return league_page(
        "admin/sharing.html",
        league,
        links=team_links(library, tag),
        made=made,
        is_on=is_public(library, tag),
        is_local=is_loopback(request.url.hostname or ""),
    )


@routes.get("/league/sharing")
def sharing_page(state: Shared, league: Stored, request: Request) -> Response:
    return _page(state.library, league, request, {})


@routes.post("/league/links")
def make_links(state: Shared, league: Stored, typed: Posted, request: Request) -> Response:
    """Give the named team a new link or, if none is named, every team that lacks one."""
    library, tag = state.library, tag_of(league)
    lacking = [link.team for link in team_links(library, tag) if not link.made_at]
    # The browser's own address is the one that a proxy shows to the world.
    base = request.headers.get("origin") or str(request.base_url)
    made = {
        team: link_address(base, make_link(library, tag, team))
        for team in ([typed["team"]] if typed.text("team") else lacking)
    }
    return _page(library, league, request, made)


@routes.post("/league/links/revoke")
def revoke(state: Shared, league: Stored, typed: Posted) -> Response:
    revoke_link(state.library, tag_of(league), typed.get("team", ""))
    return go_to("/league/sharing", league.tag)


@routes.post("/league/public")
def switch_public_pages(state: Shared, league: Stored, typed: Posted) -> Response:
    set_public(state.library, tag_of(league), "on" in typed)
    return go_to("/league/sharing", league.tag)
