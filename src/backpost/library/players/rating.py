"""A library's games as the history that ratings are computed from, and each player's result."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from backpost.errors import BackpostError
from backpost.library.db.database import change_setting, setting
from backpost.library.labels import short_id
from backpost.library.league.games import LineUp, StoredGame, load_games
from backpost.library.league.remembered import remembered_leagues
from backpost.library.league.rules import League
from backpost.library.league.rulings import resolve_overrides
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.store import Library
from backpost.ratings import Appearance, Game, History, Ratings, Skipped, Team, load_settings
from backpost.ratings.grouping import group_games
from backpost.ratings.saved import settings_path
from backpost.report.figures import player_figures
from backpost.version import VERSION

# The figures that a rating model may use, by their keys in the catalogue.
STATS = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.assists", "scoreboard.saves"),
    *("scoreboard.shots", "demos.inflicted", "demos.taken", "touches.count", "awards.clears"),
    *("awards.centres", "awards.epic_saves"),
)
# Rating this many takes about a quarter of a second, which a player's page can afford once.
RATED_AT_ONCE = 1000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # Windows refuses some timestamps that this reaches


@dataclass(frozen=True)
class LadderRating(Record):
    """A player's rating on one ladder, and their rank among that ladder's `players`."""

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
) -> History:
    """Return the library's games as a history to rate, with a ladder for each team size and mode.

    A player's id is their main account. A game that cannot be rated fairly, such as an unfinished
    one, is listed with its reason in the history's `skipped`.

    Args:
        library: The library to read.
        where: The matches to include.
        source: What messages about the history call it.
        league: The league whose overridden games are left out. The default is every league that
            the library remembers.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files(SAMPLE_REPLAY)
        ...     len(library_history(library).ladders)
        1
    """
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
        rulings = [resolve_overrides(db, rules, []) for rules in leagues]
    return {match for by_id in rulings for match, ruling in by_id.items() if ruling.sets_result}


def history_stamp(library: Library) -> str:
    """Return a text that changes whenever `library_history` may, even by a league file's edit."""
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
    rated = (driver for side in game.sides.values() for driver in side.drivers[: game.team_size])
    if any(driver.is_ai for driver in rated):
        return "the game's AI played"
    return None


def _team(side: LineUp, size: int | None) -> Team:
    """If a substitute replaced a player during a game, the one who played longer is rated."""
    names = [player_figures()[key].name for key in STATS]
    players = (
        Appearance(
            driver.player,
            driver.name,
            {k: v for k, v in zip(names, driver.figures, strict=True) if v is not None},
        )
        for driver in side.drivers[:size]
    )
    return Team(tuple(players), side.name or "")


def player_ratings(library: Library, player: str) -> tuple[tuple[LadderRating, ...], bool]:
    """Return the stored ratings, and whether they are current. A small library's always are."""
    current = _refresh_if_quick(library)
    with library.database.reading() as db:
        rows = db.execute("SELECT rating FROM ratings WHERE player = ?", (player,))
        ratings = [LadderRating(**json.loads(row[0])) for row in rows]
    return tuple(sorted(ratings, key=lambda rated: (-rated.series, rated.ladder))), current


def _refresh_if_quick(library: Library) -> bool:
    """Update a small library's ratings, and return whether the stored ones are current."""
    try:
        stamp = _stamp(library)
    except BackpostError:  # a league file's fault is for the commands that need it to report
        return False
    with library.database.reading() as db:
        if setting(db, "rated") == stamp:
            return True
    if library.count() > RATED_AT_ONCE or library.database.read_only:
        return False
    update_ratings(library)
    return True


def update_ratings(library: Library) -> None:
    """Rate every ladder as `backpost ratings` would, and store the results for players' pages."""
    stamp, rows = _stamp(library), []
    for ladder in library_history(library).ladders:
        board = Ratings(ladder, load_settings(ladder)).leaderboard()
        for row in board:
            rating = LadderRating(
                ladder.name, row.rating, row.uncertainty, row.rank, len(board), row.series, row.wins
            )
            rows.append((row.id, ladder.name, json.dumps(rating.to_dict())))
    with library.database.writing() as db:
        db.execute("DELETE FROM ratings")
        db.executemany("INSERT INTO ratings VALUES (?, ?, ?)", rows)
        change_setting(db, "rated", stamp)


def _stamp(library: Library) -> str:
    """Return a text that changes with the history, the tuned settings and backpost's version."""
    tuned = settings_path().stat().st_mtime_ns if settings_path().exists() else 0
    return f"{history_stamp(library)} {tuned} {VERSION}"
