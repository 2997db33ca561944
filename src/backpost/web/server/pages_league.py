"""The pages about a league: its standings, and the admin's pages under them."""

from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from backpost.library import League, Library, MatchFilter, league_standings
from backpost.library.db.listing import week_order
from backpost.library.league.remembered import default_league_name, league_names
from backpost.web.pages.rendering import player_url
from backpost.web.pages.site_pages import LeagueSite
from backpost.web.server.admin import (
    downloads,
    matches,
    review,
    rulings,
    schedule,
    settings,
    sharing,
    teams,
    week,
)
from backpost.web.server.admin.forms import AnyLeague, league_or_name, league_page, tag_of, url
from backpost.web.server.paging import Pager
from backpost.web.server.state import Shared

routes = APIRouter()
for part in (week, review, rulings, teams, schedule, settings, sharing, downloads, matches):
    routes.include_router(part.routes)


@routes.get("/standings")
def standings(
    state: Shared, pager: Pager, league: str = "", week: str = "", team: str = ""
) -> Response:
    league = league or default_league_name(state.library) or ""
    where = MatchFilter(league=league or None, week=week or None)
    found = league_standings(state.library, where=where, leaders=5)
    shown = [series for series in reversed(found.series) if not team or team in series.teams]
    rules = league_or_name(state, league)
    return league_page(
        "app/standings.html",
        rules,
        standings=found,
        series=shown[pager.rows],
        paging=pager.links(len(shown)),
        weeks=_weeks(state.library, rules),
        leagues=league_names(state.library),
        where=where,
        team=team,
        team_url=lambda name: (
            f"?{urlencode({'league': league, 'week': week, 'team': name})}#results"
        ),
        match_url=lambda match_id: f"/matches/{match_id}",
        player_url=player_url,
        is_public=False,
    )


def _weeks(library: Library, league: League | str) -> list[str]:
    """Return the weeks that have matches, and those that may have only a forfeit."""
    scheduled = [fixture.week for fixture in league.fixtures] if isinstance(league, League) else []
    return sorted({*library.facets().weeks, *scheduled}, key=week_order)


@routes.get("/league/stats")
def stats(state: Shared, league: AnyLeague, page: str = "players.html") -> Response:
    """Show the pages of the league's site, with each game leading to the admin's own page."""
    tag = tag_of(league) or default_league_name(state.library)

    def link(name: str) -> str:
        if name.startswith("matches/"):
            return f"/{name.removesuffix('.html')}"
        if name == "index.html":
            return url("/standings", tag)
        return url("/league/stats", tag, page=name)

    site = LeagueSite(state.library, where=MatchFilter(league=tag))
    return HTMLResponse(site.page(page, link, standalone=False, admin_url=url("/league", tag)))
