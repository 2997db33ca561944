"""The pages about players: the list, one player, two compared, and the leaderboard."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup

from backpost.coaching.overview import player_overview
from backpost.errors import BackpostError
from backpost.library import Library
from backpost.library.db.appearances import MatchKind
from backpost.library.db.identities import LibraryPlayer
from backpost.library.db.real_matches import WHAT_IS_LEFT_OUT
from backpost.library.league.remembered import remembered_leagues
from backpost.library.players.accounts import list_players
from backpost.library.players.comparing import FINGERPRINT, FINGERPRINT_CAUTION, compare_players
from backpost.library.players.games import playlists
from backpost.ratings import EloSettings, Ratings, share_factors
from backpost.ratings.results import PlayerRank
from backpost.ratings.steps import Step, since_last_series, steps_of
from backpost.text import fold
from backpost.web.pages import player_charts
from backpost.web.pages.rendering import player_url
from backpost.web.server.pages_matches import page
from backpost.web.server.paging import ROWS_PER_PAGE, Pager
from backpost.web.server.ratings import Model, RatingsCache
from backpost.web.server.state import Shared, Where

routes = APIRouter()

_MOST_SUGGESTIONS = 2000
_MOST_COMPARED_SUGGESTIONS = 300
_STEPS_SHOWN = 15
# The worked example of the article that proposed gamma.
_EXAMPLE_SCORES = (400, 350, 350)
_EXAMPLE_CHANGE = 25

Names = Annotated[list[str] | None, Query(max_length=16)]
Score = Annotated[int, Query(ge=0, le=10_000)]


class _RatingHistory(NamedTuple):
    name: str  # of the ladder
    rank: PlayerRank
    charts: dict[str, Markup]
    steps: list[Step]
    since: int  # the points between the last step and today's rating


class _Choices(NamedTuple):
    """What the filters offer."""

    team_sizes: list[tuple[int, str]]
    playlists: Sequence[str]
    modes: Sequence[str]
    leagues: Sequence[str]
    tags: Sequence[str]


def _choices(library: Library) -> _Choices:
    facets = library.facets()
    sizes = [(size, f"{size}v{size}") for size in facets.team_sizes]
    return _Choices(sizes, playlists(library), facets.modes, facets.leagues, facets.tags)


@routes.get("/players")
def players(state: Shared, pager: Pager, search: str = "") -> Response:
    found = list_players(state.library, search, limit=ROWS_PER_PAGE, offset=pager.offset)
    paging = pager.links(found.total)
    return page(
        "app/players.html", found=found, search=search, paging=paging, player_url=player_url
    )


@routes.get("/player")
def player(
    state: Shared,
    request: Request,
    who: Annotated[str, Query(alias="id")],
    where: Where,
    rate: bool = False,
) -> Response:
    career = player_overview(state.library, who, where, limit=10)
    ladders = problem = None
    try:
        if not where.league:
            remembered_leagues(state.library)  # raises, where a chart would lack games unsaid
        if rate or where.league or state.ratings.is_quick:
            ladders = _rating_histories(state.ratings, career.player.id, where.league)
    except BackpostError as error:  # as from a league file; the rest of the page still holds
        problem = str(error)

    def kind_url(kind: MatchKind) -> str:
        wanted = {**request.query_params, **kind.to_dict()}
        return "?" + urlencode({k: v for k, v in wanted.items() if v}, errors="replace")

    return page(
        "app/player.html",
        career=career,
        where=where,
        choices=_choices(state.library),
        left_out=WHAT_IS_LEFT_OUT,
        trends=player_charts.trend_charts(career),
        ladders=ladders,
        problem=problem,
        player_url=player_url,
        kind_url=kind_url,
    )


def _rating_histories(cache: RatingsCache, who: str, league: str | None) -> list[_RatingHistory]:
    found = []
    for ladder in cache.history(league).ladders:
        if who in ladder.numbers:
            history = cache.rated(ladder.name, "filter", league=league).player(who)
            charts, steps = player_charts.rating_charts(history), steps_of(history)[-_STEPS_SHOWN:]
            since = since_last_series(history)
            found.append(_RatingHistory(ladder.name, history.player, charts, steps, since))
    return sorted(found, key=lambda history: -history.rank.series)


@routes.get("/compare")
def compare(state: Shared, where: Where, first: str = "", second: str = "") -> Response:
    comparison = problem = None
    try:
        if first and second:
            comparison = compare_players(state.library, first, second, where)
    except BackpostError as error:
        problem = str(error)
    regulars = list_players(state.library, limit=_MOST_COMPARED_SUGGESTIONS).players
    suggestions = _suggestions(regulars)
    typed = {who.id: name for who, name in zip(regulars, suggestions, strict=True)}
    return page(
        "app/compare.html",
        comparison=comparison,
        problem=problem,
        first=typed.get(first, first),
        second=typed.get(second, second),
        where=where,
        choices=_choices(state.library),
        suggestions=suggestions,
        fingerprint=FINGERPRINT,
        caution=FINGERPRINT_CAUTION,
        player_url=player_url,
    )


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
            "lowest": min(rank.rating for rank in ranks),
            "highest": max(rank.rating for rank in ranks),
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


def _suggestions(ranks: Sequence[PlayerRank | LibraryPlayer]) -> list[str]:
    """Return what to type for each player: their name or, if two share it, their id."""
    names = Counter(fold(rank.name) for rank in ranks)
    return [r.name if names[fold(r.name)] == 1 else r.id for r in ranks[:_MOST_SUGGESTIONS]]


def _predict(rated: Ratings, sides: Sequence[Sequence[str]], best_of: int | None) -> dict[str, Any]:
    blue, orange = ([name.strip() for name in side if name.strip()] for side in sides)
    try:
        return {"prediction": rated.predict(blue, orange, best_of=best_of), "problem": None}
    except BackpostError as error:
        return {"prediction": None, "problem": str(error)}
