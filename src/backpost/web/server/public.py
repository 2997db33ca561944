"""What anyone may read once a league's public pages are on: its table, results and stats."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from backpost.jsonable import to_plain
from backpost.library import (
    FixtureState,
    Library,
    MatchFilter,
    SeasonStats,
    Series,
    Standings,
    TeamRow,
    league_standings,
    league_stats,
    stored_league,
)
from backpost.web.pages.site_pages import LeagueSite
from backpost.web.server import sharing_jobs
from backpost.web.server.access import API
from backpost.web.server.gate import Caller
from backpost.web.server.state import Sender, Shared

pages = APIRouter()
api = APIRouter(prefix=f"{API}/leagues/{{tag}}", tags=["leagues"])

# A game's page is one file, whose own policy admits only the assets inside it.
_OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}


@dataclass(frozen=True)
class LeagueTable:
    table: tuple[TeamRow, ...]


@dataclass(frozen=True)
class FixtureList:
    fixtures: list[FixtureState]


@dataclass(frozen=True)
class SeriesList:
    series: list[Series]


@pages.get("/public/{tag}")
def public_home(tag: str) -> Response:
    return RedirectResponse(f"/public/{quote(tag, safe='')}/", 303)


@pages.get("/public/{tag}/{name:path}")
async def public_page(state: Shared, tag: str, name: str) -> Response:
    site = await state.recent.get(_site, tag)
    if match := next((match for match in site.matches.values() if match.name == name), None):
        job = partial(sharing_jobs.public_match_page, state.library.path)
        page = await state.recent_matches.get(match.stamp, partial(state.public.run, job, match))
        return HTMLResponse(page, headers=_OWN_POLICY)
    return HTMLResponse(await state.recent.get(_page, site, name or "index.html"))


@api.get("/table", response_model=LeagueTable)
async def table(state: Shared, tag: str, week: str | None = None) -> Any:
    """Get a league's table."""
    return JSONResponse(
        to_plain(LeagueTable((await state.recent.get(_standings, tag, week)).table))
    )


@api.get("/fixtures", response_model=FixtureList)
async def fixtures(state: Shared, caller: Sender, tag: str, week: str | None = None) -> Any:
    """List a league's fixtures by week, each as played, waiting, held or forfeited."""
    found = (await state.recent.get(_standings, tag, week)).fixtures
    shown = [replace(each, series=each.series and _seen_by(caller, each.series)) for each in found]
    return JSONResponse(to_plain(FixtureList(shown)))


@api.get("/series", response_model=SeriesList)
async def series(state: Shared, caller: Sender, tag: str, week: str | None = None) -> Any:
    """List a league's series by week, with their games."""
    found = (await state.recent.get(_standings, tag, week)).series
    return JSONResponse(to_plain(SeriesList([_seen_by(caller, each) for each in found])))


@api.get("/stats", response_model=SeasonStats)
async def stats(
    state: Shared, caller: Sender, tag: str, week: str | None = None, stage: str | None = None
) -> Any:
    """Get every figure for each player and team, over the games that count."""
    found = await state.recent.get(_stats, tag, week, stage)
    return JSONResponse(found if caller.is_admin else found | {"warnings": []})


def _seen_by(caller: Caller, series: Series) -> Series:
    """Why a game is held is fair-play evidence, so only an admin is told."""
    if caller.is_admin:
        return series
    games = (
        replace(game, held=game.held and "It is waiting for an admin") for game in series.games
    )
    return replace(series, games=tuple(games))


def _site(library: Library, tag: str) -> LeagueSite:
    return LeagueSite(library, stored_league(library, tag))


def _page(_: Library, site: LeagueSite, name: str) -> bytes:
    return site.page(name, standalone=False)


def _standings(library: Library, tag: str, week: str | None) -> Standings:
    where = MatchFilter(week=week or None)
    return league_standings(library, stored_league(library, tag), where, leaders=0)


def _stats(library: Library, tag: str, week: str | None, stage: str | None) -> dict[str, Any]:
    where = MatchFilter(week=week or None)
    return league_stats(library, stored_league(library, tag), where, stage=stage).to_dict()
