"""One player's page: history, trends, wins against losses, rating and pooled bot evidence."""

import sqlite3
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from backpost.library.db import identities, listing
from backpost.library.db.identities import IN_LIST, Player, as_list
from backpost.library.db.rows import unpack
from backpost.library.players.averages import Averages, averages
from backpost.library.players.figures import FIGURE_NAMES, FIGURES
from backpost.library.players.rating import LadderRating, player_ratings
from backpost.library.results import EVERY_MATCH, MatchEntry, MatchFilter, Record, Side
from backpost.library.store import Library

if TYPE_CHECKING:
    from backpost.fairplay.bots.pooling import PooledBot

# Averages cover the latest games. More would say little about how someone plays now.
AVERAGED_GAMES = 1000
POOLED_GAMES = 200
RECENT_GAMES = 10
TREND_POINTS = 20
_LEAST_EARLIER_GAMES = 3

Result = Literal["win", "loss"]


@dataclass(frozen=True)
class PlayedGame(Record):
    match: MatchEntry
    name: str
    team: Side
    result: Result | None  # None if the game was not finished
    played_s: float | None
    assessment: str | None
    figures: Averages


@dataclass(frozen=True)
class FigureSummary(Record):
    """Counts are a game; rates are weighted by time played."""

    name: str
    label: str
    digits: int
    average: float | None
    in_wins: float | None
    in_losses: float | None
    recent: float | None  # the latest `recent_games`
    earlier: float | None  # those before them


@dataclass(frozen=True)
class TrendPoint(Record):
    """A run of consecutive games."""

    started_at: str | None  # of its last game
    games: int
    wins: int
    figures: Averages


@dataclass(frozen=True)
class PlayerPage(Record):
    player: Player
    games: int
    wins: int
    losses: int
    averaged_games: int
    recent_games: int  # 0 if there are too few games to speak of a trend
    figures: tuple[FigureSummary, ...]
    trend: tuple[TrendPoint, ...]  # the earliest first
    history: tuple[PlayedGame, ...]  # the latest first
    ratings: tuple[LadderRating, ...]  # over the whole library, whatever the filter
    ratings_current: bool  # false in a large library until `update_ratings` has run
    bot: "PooledBot"  # over the latest POOLED_GAMES, and any earlier that were flagged


def player_page(
    library: Library,
    who: str,
    where: MatchFilter = EVERY_MATCH,
    *,
    limit: int = 20,
    offset: int = 0,
) -> PlayerPage:
    """`limit` and `offset` page the history."""
    limit, offset = (max(0, min(n, listing.LARGEST_INTEGER)) for n in (limit, offset))
    with library.database.reading() as db:
        player = identities.describe(db, identities.resolve(db, who))
        games = _Games(db, player, where)
        total, wins, losses, flagged = games.record()
        latest = games.latest(AVERAGED_GAMES)
        recent = min(RECENT_GAMES, len(latest) // 2)
        recent = recent if recent >= _LEAST_EARLIER_GAMES else 0
        shown = latest[offset : offset + limit]
        if offset + limit > len(latest) < total:
            shown = games.latest(limit, offset)
        pooled = latest[:POOLED_GAMES]
        if flagged > sum(row["assessment"] == "review" for row in pooled):
            pooled += games.latest(POOLED_GAMES, only="assessment = 'review'")
        page = PlayerPage(
            player=player,
            games=total,
            wins=wins,
            losses=losses,
            averaged_games=len(latest),
            recent_games=recent,
            figures=_summaries(latest, recent),
            trend=_trend(db, latest[::-1]),
            history=_history(db, shown),
            ratings=(),
            ratings_current=True,
            bot=_pool(db, pooled),
        )
    ratings, current = player_ratings(library, player.id)
    return replace(page, ratings=ratings, ratings_current=current)


class _Games:
    """A player's rows of `appearances`, an account at a time, as each is already in order."""

    def __init__(self, db: sqlite3.Connection, player: Player, where: MatchFilter) -> None:
        self.db, self.accounts = db, player.accounts
        condition, self.values = listing.conditions(db, where)
        self.source = "FROM appearances WHERE account = ? AND played"
        if self.values:
            self.source += (
                f" AND EXISTS (SELECT 1 FROM matches WHERE number = match AND {condition})"
            )

    def record(self) -> list[int]:
        totals = "count(*), total(won), total(NOT won), total(assessment = 'review')"
        query = f"SELECT {totals} {self.source}"
        rows = [self.db.execute(query, (one, *self.values)).fetchone() for one in self.accounts]
        return [int(sum(column)) for column in zip(*rows, strict=True)]

    def latest(self, limit: int, offset: int = 0, only: str = "1") -> list[sqlite3.Row]:
        end = min(limit + offset, listing.LARGEST_INTEGER)
        query = f"SELECT * {self.source} AND {only} ORDER BY at DESC, match DESC LIMIT ?"
        rows = [
            row for one in self.accounts for row in self.db.execute(query, (one, *self.values, end))
        ]
        rows.sort(key=lambda row: (row["at"], row["match"]), reverse=True)
        return rows[offset:end]


def _summaries(games: list[sqlite3.Row], recent: int) -> tuple[FigureSummary, ...]:
    groups = (
        games,
        [game for game in games if game["won"] == 1],
        [game for game in games if game["won"] == 0],
        games[:recent],
        games[recent:] if recent else [],
    )
    means = [averages(group) for group in groups]
    return tuple(
        FigureSummary(one.name, one.label, one.digits, *(mean[one.name] for mean in means))
        for one in FIGURES
    )


def _trend(db: sqlite3.Connection, games: list[sqlite3.Row]) -> tuple[TrendPoint, ...]:
    points = min(TREND_POINTS, len(games))
    runs = [games[len(games) * n // points : len(games) * (n + 1) // points] for n in range(points)]
    started = "SELECT started_at FROM matches WHERE number = ?"
    return tuple(
        TrendPoint(
            db.execute(started, (run[-1]["match"],)).fetchone()[0],
            len(run),
            sum(game["won"] == 1 for game in run),
            averages(run),
        )
        for run in runs
    )


def _history(db: sqlite3.Connection, games: list[sqlite3.Row]) -> tuple[PlayedGame, ...]:
    matches = listing.entries(db, [game["match"] for game in games])
    results: dict[int | None, Result] = {1: "win", 0: "loss"}
    return tuple(
        PlayedGame(
            match=match,
            name=game["name"],
            team=game["team"],
            result=results.get(game["won"]),
            played_s=game["played_s"],
            assessment=game["assessment"],
            figures={name: game[name] for name in FIGURE_NAMES},
        )
        for game, match in zip(games, matches, strict=True)
    )


def _pool(db: sqlite3.Connection, games: list[sqlite3.Row]) -> "PooledBot":
    from backpost.fairplay.bots.assessment import PlayerBot
    from backpost.fairplay.bots.pooling import pool_evidence
    from backpost.library.db.reports import typed

    rows = db.execute(
        f"SELECT packed FROM evidence WHERE match {IN_LIST} AND account {IN_LIST}",
        [as_list({game[column] for game in games}) for column in ("match", "account")],
    )
    return pool_evidence(typed(PlayerBot, unpack(row[0])) for row in rows)
