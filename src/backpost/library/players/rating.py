"""A library's games as the history that ratings are computed from, and each player's result."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from backpost.errors import BackpostError
from backpost.library.db.database import change_setting, setting
from backpost.library.labels import short_id
from backpost.library.league.games import LineUp, StoredGame, load_games
from backpost.library.league.remembered import remembered_leagues
from backpost.library.league.rules import League
from backpost.library.league.rulings import resolve_overrides
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.store import Library

if TYPE_CHECKING:
    from backpost.ratings import History, Team

STATS = (
    *("score", "goals", "assists", "saves", "shots", "demos_inflicted", "demos_taken"),
    *("touches", "clears", "centres", "epic_saves"),
)
# Rating this many takes about a quarter of a second, which a player's page can afford once.
RATED_AT_ONCE = 1000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # Windows refuses some timestamps that this reaches


@dataclass(frozen=True)
class LadderRating(Record):
    ladder: str  # as in "3v3 Soccar"
    rating: float
    uncertainty: float | None
    rank: int
    players: int
    series: int
    wins: int


def library_history(
    library: Library,
    where: MatchFilter = EVERY_MATCH,
    source: str = "the library",
    *,
    league: League | None = None,
) -> "History":
    """A ladder for each team size and mode. Players are keyed by their main account.

    Games whose result is overridden in `league`, or else in a remembered file, are left out.
    """
    from backpost.ratings import Game, History, Skipped
    from backpost.ratings.grouping import group_games

    games, skipped, overridden = [], [], _overridden(library, league)
    with library.database.reading() as db:
        for game in load_games(db, where, STATS):
            if reason := _why_unrated(game, overridden):
                skipped.append(Skipped(game.id, reason))
                continue
            blue, orange = (_team(side, game.team_size) for side in game.sides.values())
            date, mode = _EPOCH + timedelta(seconds=game.at), game.mode or ""
            event = game.league or ""
            games.append(Game(game.id, date, blue, orange, game.winner, mode, event=event))
    series, flawed = group_games(games, distinct=True)
    return History.of_series(series, source, skipped + flawed)


def _overridden(library: Library, league: League | None = None) -> set[str]:
    leagues = [league] if league else remembered_leagues(library)
    with library.database.reading() as db:
        rulings = [resolve_overrides(db, one, []) for one in leagues]
    return {match for by_id in rulings for match, ruling in by_id.items() if ruling.sets_result}


def history_stamp(library: Library) -> str:
    """Changes whenever `library_history` may. A league file can be edited at any time."""
    return f"{library.revision} {short_id('', *sorted(_overridden(library)))}"


def _why_unrated(game: StoredGame, overridden: set[str]) -> str | None:
    if game.id in overridden:
        return "overridden by its league"
    if game.held:
        return "held for review"
    if game.alarmed:  # its alarm may have been dismissed because a league file corrects the score
        return "fails the audit"
    if not game.winner:
        return "no winner"
    if not game.started_at:
        return "no date"
    if not game.mode:
        return "unknown mode"
    if any(one.is_ai for side in game.sides.values() for one in side.drivers[: game.team_size]):
        return "the game's AI played"
    return None


def _team(side: LineUp, size: int | None) -> "Team":
    """Where someone was replaced, the place goes to whoever played longer."""
    from backpost.ratings import Appearance, Team

    players = (
        Appearance(
            driver.player,
            driver.name,
            {k: v for k, v in zip(STATS, driver.figures, strict=True) if v is not None},
        )
        for driver in side.drivers[:size]
    )
    return Team(tuple(players), side.name or "")


def player_ratings(library: Library, player: str) -> tuple[tuple[LadderRating, ...], bool]:
    """The stored ratings, and whether they are current. A small library's always are."""
    current = _refresh_if_quick(library)
    with library.database.reading() as db:
        rows = db.execute("SELECT rating FROM ratings WHERE player = ?", (player,))
        ratings = [LadderRating(**json.loads(row[0])) for row in rows]
    return tuple(sorted(ratings, key=lambda one: (-one.series, one.ladder))), current


def _refresh_if_quick(library: Library) -> bool:
    """Whether the stored ratings are current afterwards."""
    try:
        stamp = _stamp(library)
    except BackpostError:  # a league file's fault is for the commands that need it to report
        return False
    with library.database.reading() as db:
        if setting(db, "rated") == stamp:
            return True
    if library.count() > RATED_AT_ONCE:
        return False
    update_ratings(library)
    return True


def update_ratings(library: Library) -> None:
    """Rate every ladder as `backpost ratings` would, and store the results for players' pages."""
    from backpost.ratings import Ratings, load_settings

    stamp, rows = _stamp(library), []
    for ladder in library_history(library).ladders:
        board = Ratings(ladder, load_settings(ladder)).leaderboard()
        for one in board:
            rating = LadderRating(
                ladder.name, one.rating, one.uncertainty, one.rank, len(board), one.series, one.wins
            )
            rows.append((one.id, ladder.name, json.dumps(rating.to_dict())))
    with library.database.writing() as db:
        db.execute("DELETE FROM ratings")
        db.executemany("INSERT INTO ratings VALUES (?, ?, ?)", rows)
        change_setting(db, "rated", stamp)


def _stamp(library: Library) -> str:
    """Changes with whatever ratings depend on: the history, tuned settings and backpost itself."""
    from backpost.ratings.saved import settings_path
    from backpost.version import VERSION

    tuned = settings_path().stat().st_mtime_ns if settings_path().exists() else 0
    return f"{history_stamp(library)} {tuned} {VERSION}"
