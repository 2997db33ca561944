"""The pages about players: the list, one player, and the leaderboard with a prediction."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Query, Response
from markupsafe import Markup

from backpost.errors import BackpostError
from backpost.library import player_page
from backpost.library.players.accounts import list_players
from backpost.library.players.career import PlayerPage
from backpost.ratings import EloSettings, Ratings, share_factors
from backpost.ratings.results import PlayerRank
from backpost.web.pages import player_charts
from backpost.web.pages.rendering import player_url
from backpost.web.server.pages_matches import page
from backpost.web.server.paging import ROWS_PER_PAGE, Pager
from backpost.web.server.ratings import Model, RatingsCache
from backpost.web.server.state import Shared

routes = APIRouter()

_MOST_SUGGESTIONS = 2000
# The worked example of the article that proposed gamma.
_EXAMPLE_SCORES = (400, 350, 350)
_EXAMPLE_CHANGE = 25

Names = Annotated[list[str] | None, Query(max_length=16)]
Score = Annotated[int, Query(ge=0, le=10_000)]


class _RatingHistory(NamedTuple):
    ladder: str
    rank: PlayerRank
    charts: dict[str, Markup]


@routes.get("/players")
def players(state: Shared, pager: Pager, search: str = "") -> Response:
    found = list_players(state.library, search, limit=ROWS_PER_PAGE, offset=pager.offset)
    paging = pager.links(found.total)
    return page(
        "app/players.html", found=found, search=search, paging=paging, player_url=player_url
    )


@routes.get("/player")
def player(state: Shared, who: Annotated[str, Query(alias="id")], rate: bool = False) -> Response:
    career = player_page(state.library, who, limit=10)
    ladders = problem = None
    try:
        if rate or state.ratings.is_quick:
            ladders = _rating_histories(state.ratings, career)
    except BackpostError as error:  # as from a league file; the rest of the page still holds
        problem = str(error)
    return page(
        "app/player.html",
        career=career,
        trends=player_charts.trend_charts(career),
        ladders=ladders,
        problem=problem,
        player_url=player_url,
    )


def _rating_histories(cache: RatingsCache, career: PlayerPage) -> list[_RatingHistory]:
    found = []
    for ladder in cache.history().ladders:
        if career.player.id in ladder.numbers:
            history = cache.rated(ladder.name, "filter").player(career.player.id)
            charts = player_charts.rating_charts(history.moves)
            found.append(_RatingHistory(ladder.name, history.player, charts))
    return sorted(found, key=lambda history: -history.rank.series)


@routes.get("/ratings")
def ratings(
    state: Shared,
    pager: Pager,
    ladder: str = "",
    model: Model = "filter",
    blue: Names = None,
    orange: Names = None,
    best_of: Annotated[int | None, Query(ge=1, le=11)] = None,
    gamma: Annotated[float, Query(ge=0, le=player_charts.MOST_GAMMA)] = EloSettings.gamma,
    score: Annotated[list[Score] | None, Query(min_length=2, max_length=4)] = None,
) -> Response:
    history = state.ratings.history()
    board = None
    if history.ladders:
        rated = state.ratings.rated(ladder, model)
        ranks = rated.leaderboard()
        suggestions = _suggestions(ranks)
        size = rated.ladder.team_size
        sides = blue or suggestions[:size], orange or suggestions[size : 2 * size]
        board = {
            "ladder": rated.ladder,
            "as_of": rated.as_of,
            "ranks": ranks[pager.rows],
            "lowest": ranks[-1].rating,
            "highest": ranks[0].rating,
            "paging": pager.links(len(ranks)),
            "suggestions": suggestions,
            "sides": sides,
            **_predict(rated, sides, best_of),
        }
    scores = score or list(_EXAMPLE_SCORES)
    changes = [
        [sign * _EXAMPLE_CHANGE * factor for factor in share_factors(scores, gamma, won=sign > 0)]
        for sign in (1, -1)
    ]
    return page(
        "app/ratings.html",
        history=history,
        board=board,
        model=model,
        best_of=best_of,
        gamma=gamma,
        most_gamma=player_charts.MOST_GAMMA,
        base_change=_EXAMPLE_CHANGE,
        shares=list(zip(scores, *changes, strict=True)),
        gamma_charts=player_charts.gamma_charts(scores, gamma, _EXAMPLE_CHANGE),
        player_url=player_url,
    )


def _suggestions(ranks: Sequence[PlayerRank]) -> list[str]:
    """Return what to type for each player: their name or, if two share it, their id."""
    names = Counter(rank.name.casefold() for rank in ranks)
    return [r.name if names[r.name.casefold()] == 1 else r.id for r in ranks[:_MOST_SUGGESTIONS]]


def _predict(rated: Ratings, sides: Sequence[Sequence[str]], best_of: int | None) -> dict[str, Any]:
    blue, orange = ([name.strip() for name in side if name.strip()] for side in sides)
    try:
        return {"prediction": rated.predict(blue, orange, best_of=best_of), "problem": None}
    except BackpostError as error:
        return {"prediction": None, "problem": str(error)}
