"""The API's routes that read the library."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse

from backpost.coaching.overview import PlayerOverview, player_overview
from backpost.jsonable import to_plain
from backpost.library import MatchFilter, MatchPage, Standings, league_standings
from backpost.library.players.accounts import PlayerList, list_players
from backpost.ratings.names import split_line_up
from backpost.ratings.results import PlayerRank, Prediction
from backpost.report.results import SCHEMA, Report
from backpost.web.server.access import API
from backpost.web.server.paging import Window
from backpost.web.server.ratings import Model
from backpost.web.server.state import Shared, Where

routes = APIRouter(prefix=API, tags=["library"])

LadderName = Annotated[
    str | None, Query(description='Such as "3v3 Soccar". By default, the one with most series')
]
LeagueTag = Annotated[str | None, Query(description="Only this league, under its rulings")]
LineUp = Annotated[
    list[str],
    Query(max_length=16, description="Names or ids, split by commas or repeated; or a team"),
]


# These classes only describe the answers in the OpenAPI document, and are never instantiated.
@dataclass(frozen=True, kw_only=True)
class Table(Standings):
    schema: int


@dataclass(frozen=True)
class Career(PlayerOverview):
    schema: int


@dataclass(frozen=True)
class _AboutRatings:
    schema: int
    ladder: str
    model: Model
    as_of: str
    skipped: dict[str, int]


@dataclass(frozen=True)
class Ranking(_AboutRatings):
    players: list[PlayerRank]
    total: int
    offset: int
    limit: int


@dataclass(frozen=True)
class Forecast(Prediction, _AboutRatings):
    pass


@routes.get("/matches", response_model=MatchPage)
def matches(state: Shared, where: Where, window: Window) -> Any:
    """List matches, the latest first."""
    found = state.library.matches(where, limit=window.limit, offset=window.offset)
    return JSONResponse(found.to_dict())


@routes.get("/matches/{match}", response_model=Report)
def match(state: Shared, match: str) -> Any:
    """Get a match's stored report, by its id, its GUID or its file's hash."""
    return JSONResponse(state.library.report(match))


@routes.get("/players", response_model=PlayerList)
def players(
    state: Shared, window: Window, search: str | None = None, league: LeagueTag = None
) -> Any:
    """List players, those with most games first."""
    found = list_players(
        state.library, search, limit=window.limit, offset=window.offset, league=league
    )
    return JSONResponse(found.to_dict())


@routes.get("/players/{who:path}", response_model=Career)
def player(state: Shared, who: str, where: Where, window: Window) -> Any:
    """Get a player's averages, trend, ratings, bot evidence and games, by id, name or alias."""
    found = player_overview(state.library, who, where, limit=window.limit, offset=window.offset)
    return JSONResponse({"schema": SCHEMA, **found.to_dict()})


@routes.get("/standings", response_model=Table)
def standings(
    state: Shared,
    league: str | None = None,
    week: str | None = None,
    leaders: Annotated[int, Query(ge=0, le=500, description="For each stat")] = 3,
) -> Any:
    """Get the table, series and stat leaders, under the remembered league file if there is one."""
    where = MatchFilter(league=league or None, week=week or None)
    found = league_standings(state.library, where=where, leaders=leaders)
    return JSONResponse({"schema": SCHEMA, **found.to_dict()})


@routes.get("/ratings", response_model=Ranking)
def ratings(
    state: Shared,
    window: Window,
    ladder: LadderName = None,
    model: Model = "filter",
    min_series: Annotated[int, Query(ge=1)] = 1,
    league: LeagueTag = None,
) -> Any:
    """List rated players, the best first."""
    rated = state.ratings.rated(ladder, model, league=league)
    ranks = rated.leaderboard(min_series=min_series)
    shown = {"players": to_plain(ranks[window.rows])}
    return JSONResponse(state.ratings.about(rated, league) | shown | window.about(len(ranks)))


@routes.get("/predict", response_model=Forecast)
def predict(
    state: Shared,
    blue: LineUp,
    orange: LineUp,
    best_of: Annotated[int | None, Query(ge=1, le=11)] = None,
    ladder: LadderName = None,
    model: Model = "filter",
    league: LeagueTag = None,
) -> Any:
    """Predict a series between any two line-ups, whether or not they have played together."""
    sides = split_line_up(blue), split_line_up(orange)
    rated = state.ratings.rated(ladder, model, max(map(len, sides)), league)
    prediction = rated.predict(*sides, best_of=best_of)
    return JSONResponse(state.ratings.about(rated, league) | to_plain(prediction))
