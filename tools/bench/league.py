"""Standings and the review queue of a league with rosters and fixtures, at two sizes."""

import sqlite3
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from backpost import library as api
from backpost.library import League, LeagueTeam, Library, MatchFilter, Registration
from tools.bench.measure import GROWTH, Row, best_ms, growth_row
from tools.writer import quick_game

_SMALL, _LARGE = 16, 16 * GROWTH  # teams
_WEEKS, _GAMES_A_SERIES = 25, 5  # 16 teams then play 1,000 games
_TARGET_MS = 500


def run() -> list[Row]:
    where = MatchFilter(league="bench")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        small, large = (
            _fill(stack.enter_context(Library(Path(folder) / f"{teams}.sqlite")), teams)
            for teams in (_SMALL, _LARGE)
        )
        rows = []
        for name, work in (("Standings", api.league_standings), ("Review", api.review_queue)):
            on_small, on_large = (partial(work, size, None, where) for size in (small, large))
            (small_ms,) = best_ms(on_small, rounds=3)
            grown = f"{name}, ten times the teams and games"
            rows += [
                Row(f"{name}, 1,000 games", small_ms, "ms", at_most=_TARGET_MS),
                growth_row(grown, on_small, on_large, rounds=2),
            ]
    return rows


def _fill(library: Library, count: int) -> Library:
    """Store a league in divisions of 16, in which the home team wins every game."""
    teams = [
        LeagueTeam(
            f"T{n}", (), tuple(Registration((f"T{n} {s}",)) for s in range(3)), f"D{n // 16}"
        )
        for n in range(count)
    ]
    fixtures = [f for f in api.round_robin(teams, meetings=2) if int(f.week) <= _WEEKS]
    library.import_bytes(quick_game(list("abc"), list("xyz")).to_bytes(), "first.replay")
    games = [
        (int(fixture.week), game, fixture.home, fixture.away)
        for fixture in fixtures
        for game in range(_GAMES_A_SERIES)
    ]
    with library.database.writing() as db:
        _multiply(db, games)
    league = League(tag="bench", best_of=_GAMES_A_SERIES, all_games_played=True, teams=tuple(teams))
    api.store_league(library, league)
    api.set_fixtures(library, "bench", fixtures)
    if sum(row.series_won for row in api.league_standings(library).table) != len(fixtures):
        raise RuntimeError("some of the series did not count")
    return library


def _multiply(db: sqlite3.Connection, games: list[tuple[int, int, str, str]]) -> None:
    """Copy the one stored match into each game's week and teams. Nothing here reads a report."""
    db.execute("CREATE TEMP TABLE games (n INTEGER PRIMARY KEY, in_week, game, home, away)")
    db.executemany(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?)", [(n, *g) for n, g in enumerate(games, 2)]
    )
    at, name = (
        "at + in_week * 604800 + game * 600",
        "iif(team = 'blue', home, away) || ' ' || (seat % 3)",
    )
    player = {"match": "n", "account": f"'steam:' || {name}", "at": at, "name": name}
    match = {"number": "n", "id": "'m' || n", "league": "'bench'", "week": "in_week", "at": at}
    seats = "appearances JOIN figures USING (match, account) CROSS JOIN games WHERE match = 1"
    for table, changed, source in (
        ("matches", match, "matches CROSS JOIN games WHERE number = 1"),
        ("figures", player, seats),
        ("appearances", player, seats),
    ):
        columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")]
        values = ", ".join(changed.get(column, column) for column in columns)
        db.execute(f"INSERT INTO {table} SELECT {values} FROM {source}")
    db.execute("DROP TABLE games")
