"""A library's games as the history that ratings are computed from, and each player's result."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from backpost.library.database import change_setting, setting
from backpost.library.games import LineUp, StoredGame, load_games
from backpost.library.records import EVERY_MATCH, MatchFilter, Record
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
    library: Library, where: MatchFilter = EVERY_MATCH, source: str = "the library"
) -> "History":
    """A ladder for each team size and mode. Players are keyed by their main account."""
    from backpost.ratings import Game, History, Skipped

    games, skipped = [], []
    with library.database.reading() as db:
        for game in load_games(db, where, STATS):
            if reason := _why_unrated(game):
                skipped.append(Skipped(game.id, reason))
                continue
            blue, orange = (_team(side, game.team_size) for side in game.sides.values())
            date, mode = _EPOCH + timedelta(seconds=game.at), game.mode or ""
            event = game.league or ""
            games.append(Game(game.id, date, blue, orange, game.winner, mode, event=event))
    return History.of_games(games, source, skipped)


def _why_unrated(game: StoredGame) -> str | None:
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
    with library.database.reading() as db:
        current = setting(db, "rated") == _stamp(setting(db, "revision"))
    if not current and library.count() <= RATED_AT_ONCE:
        update_ratings(library)
        current = True
    with library.database.reading() as db:
        rows = db.execute("SELECT rating FROM ratings WHERE player = ?", (player,))
        ratings = [LadderRating(**json.loads(row[0])) for row in rows]
    return tuple(sorted(ratings, key=lambda one: (-one.series, one.ladder))), current


def update_ratings(library: Library) -> None:
    """Rate every ladder as `backpost ratings` would, and store the results for players' pages."""
    from backpost.ratings import Ratings, load_settings

    stamp, rows = _stamp(library.revision), []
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


def _stamp(revision: int) -> str:
    """Changes with whatever ratings depend on: the matches, tuned settings and backpost itself."""
    from backpost.ratings.saved import settings_path
    from backpost.version import VERSION

    tuned = settings_path().stat().st_mtime_ns if settings_path().exists() else 0
    return f"{revision} {tuned} {VERSION}"
