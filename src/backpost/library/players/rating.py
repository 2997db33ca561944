"""A library's games as the history that ratings are computed from, and each player's result."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from backpost.errors import BackpostError
from backpost.library.db.database import change_setting, setting
from backpost.library.league.counting import judge_known_leagues, matches_of_unread_league, seasons
from backpost.library.league.games import LineUp, StoredGame, load_games
from backpost.library.league.judging import GamePlace
from backpost.library.league.remembered import names_a_league, remembered_leagues, rules_for
from backpost.library.league.rules import League
from backpost.library.results import EVERY_MATCH, MatchFilter, Record, Side
from backpost.library.store import Library
from backpost.library.times import utc_moment
from backpost.match_keys import short_id
from backpost.ratings import Appearance, Game, History, Ratings, Skipped, Team, load_settings
from backpost.ratings.formula import Formula
from backpost.ratings.grouping import group_games
from backpost.ratings.saved import saved_stats, settings_path
from backpost.ratings.standings import SETTLED_SERIES
from backpost.report.figures import player_figures
from backpost.tables import column_key
from backpost.version import VERSION

# The figures that every rating model is given, by their keys in the catalogue.
STATS = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.assists", "scoreboard.saves"),
    *("scoreboard.shots", "demos.inflicted", "demos.taken", "touches.count", "awards.clears"),
    *("awards.centres", "awards.epic_saves"),
)
# Rating this many takes about a quarter of a second, which a player's page can afford once.
RATED_AT_ONCE = 1000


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
    provisional: bool = False  # they have too few series to be ranked among the others


def library_history(
    library: Library,
    where: MatchFilter = EVERY_MATCH,
    source: str = "the library",
    *,
    league: League | None = None,
    stats: Iterable[str] | None = None,
) -> History:
    """Return the library's games as a history to rate, with a ladder for each team size and mode.

    A player's id is their main account. A game that cannot be rated fairly, such as an unfinished
    one, is listed with its reason in the history's `skipped`.

    Args:
        library: The library to read.
        where: The matches to include.
        source: What messages about the history call it.
        league: The league whose series and rulings apply. The default is the one that is
            remembered for `where.league` or, if that is not given, every remembered league.
        stats: Formulas, such as "score + 100*threat_added". Any figure of a player that they
            name is added to the usual stats. The default is those in the saved settings.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files(SAMPLE_REPLAY)
        ...     len(library_history(library).ladders)
        1
    """
    whole = MatchFilter(league=where.league)
    if names_a_league(where, league):
        league = rules_for(library, where, league)
    places: dict[str, GamePlace] = {}
    series_ids: dict[str, str] = {}
    series_winners: dict[str, Side | None] = {}
    judged, problems = (
        (list(seasons(library, league, whole)), {})
        if league
        else judge_known_leagues(library, whole)
    )
    unread = {
        match_id: f"its league cannot be read ({problem})"
        for name, problem in problems.items()
        for match_id in matches_of_unread_league(library, name)
    }
    for season in judged:
        places |= season.places
        for played in season.series:
            for part in played.games:
                series_ids[part.match_id] = played.games[0].match_id
                side: Side = "blue" if played.winner == part.blue else "orange"
                series_winners[part.match_id] = side if played.winner else None
    keys = _figure_keys(saved_stats() if stats is None else stats)
    games, skipped, result_only = [], [], {}
    with library.database.reading() as db:
        for game in load_games(db, where, list(keys.values())):
            reason = _why_unrated(game, places.get(game.id), in_league=bool(league))
            if reason := unread.get(game.id, reason):
                skipped.append(Skipped(game.id, reason))
                continue
            drivers = (d for side in game.sides.values() for d in side.drivers[: game.team_size])
            if any(driver.is_ai for driver in drivers):
                result_only[game.id] = "the game's AI played"
            blue, orange = (_team(side, game.team_size, keys) for side in game.sides.values())
            date, mode = utc_moment(game.at), game.mode or ""
            event, series_id = game.league or "", series_ids.get(game.id, "")
            games.append(Game(game.id, date, blue, orange, game.winner, mode, "", event, series_id))
    series, flawed = group_games(
        games, distinct=True, result_only=result_only, series_winners=series_winners
    )
    return History.of_series(series, source, skipped + flawed)


def _figure_keys(formulas: Iterable[str]) -> dict[str, str]:
    """Return the catalogue's key for each usual stat, and for each figure that a formula names."""
    figures = player_figures()
    endings = Counter(key.rpartition(".")[2] for key in figures)
    known = {end: key for key in figures if endings[end := key.rpartition(".")[2]] == 1}
    known |= {column_key(name): key for key, f in figures.items() for name in (key, f.name)}
    named = (column for text in formulas for column, _ in Formula.parse(text).terms)
    usual = {figures[key].name: key for key in STATS}
    return usual | {column: known[column] for column in named if column in known}


def history_stamp(library: Library) -> str:
    """Return a text that changes whenever `library_history` may, even by a league file's edit."""
    rules = map(repr, remembered_leagues(library, []))
    return f"{library.revision} {short_id('', *rules, *saved_stats())}"


def _why_unrated(game: StoredGame, place: GamePlace | None, *, in_league: bool) -> str | None:
    """One league's ratings cover only what it counts. The library's lose only what was struck."""
    if place and place.ruled:
        return "overridden by its league"
    if game.held or (place and place.status == "held"):
        return "held for review"
    if game.alarmed:  # its alarm may have been dismissed because a league file corrects the score
        return "fails the audit"
    if not game.winner:
        return "no winner"
    if (place and place.is_struck) or (in_league and not (place and place.counts)):
        return "left out by its league"
    if not game.started_at:
        return "no date"
    return None if game.mode else "unknown mode"


def _team(side: LineUp, size: int | None, names: Iterable[str]) -> Team:
    """If a substitute replaced a player during a game, the one who played longer is rated."""
    players = (
        Appearance(
            driver.player,
            driver.name,
            {k: v for k, v in zip(names, driver.figures, strict=True) if v is not None},
        )
        for driver in side.drivers[:size]
    )
    return Team(tuple(players), side.name or "")


def player_ratings(
    library: Library, player: str, tag: str | None = None, league: League | None = None
) -> tuple[tuple[LadderRating, ...], bool]:
    """Return a player's ratings, and whether they are current.

    A league's are worked out on the spot. The whole library's are stored, and are always current
    in a small one.
    """
    if tag or league:
        history = library_history(library, MatchFilter(league=tag), league=league)
        ratings, current = [rated for who, rated in _rate(history) if who == player], True
    else:
        current = _refresh_if_quick(library)
        with library.database.reading() as db:
            rows = db.execute("SELECT rating FROM ratings WHERE player = ?", (player,))
            ratings = [LadderRating(**json.loads(row[0])) for row in rows]
    return tuple(sorted(ratings, key=lambda rated: (-rated.series, rated.ladder))), current


def _refresh_if_quick(library: Library) -> bool:
    """Update a small library's ratings, and return whether the stored ones are current."""
    try:
        stamp = _stamp(library)
        with library.database.reading() as db:
            if setting(db, "rated") == stamp:
                return True
        if library.count() > RATED_AT_ONCE or library.database.read_only:
            return False
        update_ratings(library)
    except BackpostError:  # a league file's fault is for the commands that need it to report
        return False
    return True


def update_ratings(library: Library) -> None:
    """Rate every ladder as `backpost ratings` would, and store the results for players' pages."""
    stamp = _stamp(library)
    rated = _rate(library_history(library))
    rows = [(player, rating.ladder, json.dumps(rating.to_dict())) for player, rating in rated]
    with library.database.writing() as db:
        db.execute("DELETE FROM ratings")
        db.executemany("INSERT INTO ratings VALUES (?, ?, ?)", rows)
        change_setting(db, "rated", stamp)


def _rate(history: History) -> Iterator[tuple[str, LadderRating]]:
    for ladder in history.ladders:
        board = Ratings(ladder, load_settings(ladder)).leaderboard()
        for row in board:
            place = row.rank, len(board), row.series, row.wins, row.provisional
            rating = LadderRating(ladder.name, row.rating, row.uncertainty, *place)
            yield row.id, rating


def _stamp(library: Library) -> str:
    """Return a text that changes with the history, the rules of rating and backpost's version.

    It raises if a league file is unusable. Stored ratings cannot say which games they leave out,
    so the last whole ones are kept until the file is mended.
    """
    remembered_leagues(library)
    tuned = settings_path().stat().st_mtime_ns if settings_path().exists() else 0
    return f"{history_stamp(library)} {tuned} {SETTLED_SERIES} {VERSION}"
