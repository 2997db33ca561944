"""The pages about a league: standings and the review queue."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from backpost.library import MatchFilter, dismiss, league_standings, review_queue
from backpost.library.league.remembered import default_league_name, league_names, remembered_file
from backpost.library.league.review import reopen
from backpost.web.pages.rendering import player_url
from backpost.web.server.pages_matches import page
from backpost.web.server.paging import Pager
from backpost.web.server.state import Shared

routes = APIRouter()


@routes.get("/standings")
def standings(
    state: Shared, pager: Pager, league: str = "", week: str = "", team: str = ""
) -> Response:
    league = league or default_league_name(state.library) or ""
    where = MatchFilter(league=league or None, week=week or None)
    found = league_standings(state.library, where=where, leaders=5)
    shown = [series for series in reversed(found.series) if not team or team in series.teams]
    return page(
        "app/standings.html",
        standings=found,
        series=shown[pager.rows],
        paging=pager.links(len(shown)),
        facets=state.library.facets(),
        leagues=league_names(state.library),
        has_file=remembered_file(state.library) is not None,
        where=where,
        team=team,
        team_url=lambda name: (
            f"?{urlencode({'league': league, 'week': week, 'team': name})}#results"
        ),
        match_url=lambda match_id: f"/matches/{match_id}",
        player_url=player_url,
        is_public=False,
    )


@routes.get("/review")
def review(state: Shared, pager: Pager, league: str = "", dismissed: bool = False) -> Response:
    queue = review_queue(state.library, where=MatchFilter(league=league or None), dismissed=True)
    items = [item for item in queue if item.dismissed == dismissed]
    return page(
        "app/review.html",
        items=items[pager.rows],
        paging=pager.links(len(items)),
        open_count=sum(not item.dismissed for item in queue),
        dismissed_count=sum(item.dismissed for item in queue),
        dismissed=dismissed,
        league=league,
        leagues=league_names(state.library),
        player_url=player_url,
    )


@routes.post("/review/{item_id}/dismiss")
def dismiss_item(
    state: Shared,
    item_id: str,
    note: Annotated[str, Form(pattern=r"\S", max_length=2000)],
    league: Annotated[str, Form()] = "",
) -> Response:
    dismiss(state.library, item_id, note, where=MatchFilter(league=league or None))
    return RedirectResponse(f"/review?{urlencode({'league': league})}", 303)


@routes.post("/review/{item_id}/reopen")
def reopen_item(state: Shared, item_id: str, league: Annotated[str, Form()] = "") -> Response:
    reopen(state.library, item_id, where=MatchFilter(league=league or None))
    return RedirectResponse(f"/review?{urlencode({'league': league})}", 303)
