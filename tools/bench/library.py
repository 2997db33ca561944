"""The pages of a large library, whose matches are all copies of the reference replay's rows."""

import sqlite3
import tempfile
from pathlib import Path

from backpost.library import Library, MatchFilter, player_page, review_queue
from backpost.library.db.appearances import PlayerGames
from backpost.library.players.accounts import list_players
from tools.bench.importing import check_count
from tools.bench.measure import Row, bench_replay, best_ms

_STORED = 100_000
_PAGE_MS = 300
_REGULARS = 20_000  # accounts that take turns; one more plays in every match


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "large.sqlite")) as library:
        library.import_files(bench_replay())
        everywhere = library.matches().matches[0].blue.players[0].id
        with library.database.writing() as db:
            _multiply(db, everywhere)
        check_count(library.path, _STORED)
        pages = {
            "First page of matches": library.matches,
            "Last page of matches": lambda: library.matches(offset=_STORED - 50),
            "Matches of one week": lambda: library.matches(MatchFilter(league="bench", week="7")),
            "Search of matches": lambda: library.matches(MatchFilter(search="player 1234")),
            "Matches of a player in all": lambda: library.matches(MatchFilter(player=everywhere)),
            "List of players": lambda: list_players(library),
            "Page of a regular player": lambda: player_page(library, "Player 1234"),
            "Page of a player in all": lambda: player_page(library, everywhere),
            "Every figure of 200 games": lambda: _latest_games(library, everywhere),
        }
        times = best_ms(*pages.values(), lambda: review_queue(library), rounds=3)
    rows = [
        Row(f"{name}, {_STORED:,} stored", ms, "ms", at_most=_PAGE_MS)
        for name, ms in zip(pages, times, strict=False)
    ]
    return [*rows, Row(f"Review queue, {_STORED:,} stored", times[-1], "ms")]


def _latest_games(library: Library, account: str) -> None:
    with library.database.reading() as db:
        PlayerGames(db, [account], MatchFilter()).latest(200)


def _multiply(db: sqlite3.Connection, everywhere: str) -> None:
    """Copy the one stored match with new ids, times and players. No page reads the reports."""
    regular = f"((n * 7 + seat * 2857) % {_REGULARS})"

    def theirs(column: str, made_up: str) -> str:
        return f"iif(account = :everywhere, {column}, {made_up} || {regular})"

    at, account = "at + n * 600", theirs("account", "'steam:'")
    guid = "printf('%032X', n)"
    changes = {
        "matches": {
            "number": "n",
            "id": "'m' || n",
            "copy": "n",
            "guid": guid,
            "at": at,
            "league": "'bench'",
            "week": "n / 500",
            "words": f"words || ' player ' || (n % {_REGULARS})",
        },
        "copies": {
            "number": "n",
            "match": "n",
            "sha256": "printf('%064x', n)",
            "body": "n",
            "guid": guid,
        },
        "appearances": {
            "match": "n",
            "at": at,
            "account": account,
            "won": "n % 2",
            "name": theirs("name", "'Player '"),
            "folded": theirs("folded", "'player '"),
        },
        "figures": {"match": "n", "account": account},
        "evidence": {"match": "n", "account": account},
    }
    db.execute("PRAGMA cache_size = -500000")
    for table, changed in changes.items():
        columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")]
        by_account = table in ("figures", "evidence")
        seats = "JOIN appearances USING (match, account) WHERE match = 1" if by_account else ""
        db.execute(f"CREATE TEMP TABLE one AS SELECT * FROM {table} {seats}")
        db.execute(
            "WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < :last) "
            f"INSERT INTO {table} SELECT {', '.join(changed.get(c, c) for c in columns)} "
            "FROM up CROSS JOIN one",
            {"everywhere": everywhere, "last": _STORED},
        )
        db.execute("DROP TABLE one")
    db.execute("PRAGMA cache_size = -2000")
