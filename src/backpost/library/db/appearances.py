"""The games that one player has played, with all their figures."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from backpost.library.db import listing
from backpost.library.db.figures import StoredFigures
from backpost.library.db.identities import IN_LIST, as_list
from backpost.library.results import SIDES, MatchFilter, Side
from backpost.report.figures import Values

_FLAGGED = "assessment = 'review'"


class Appearance(NamedTuple):
    """An account's part in one match."""

    match: int  # the match's row number, which `listing.entries` takes
    account: str
    name: str
    team: Side
    assessment: str | None
    won: bool | None  # None if the game was not finished
    figures: Values  # every figure of the catalogue, by key


class Totals(NamedTuple):
    """How many games a player has played, won and lost, and been flagged as a bot in."""

    games: int
    wins: int
    losses: int
    flagged: int


class PlayerGames:
    """The matches that fit a filter, and in which one of a player's accounts drove.

    Each account is queried by itself, because the table holds its rows in order of time. A
    league's `winners`, by match id, replace the stored ones, and its `left_out` games are dropped.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        accounts: Sequence[str],
        where: MatchFilter,
        winners: Mapping[str, Side | None] | None = None,
        left_out: Collection[str] = (),
    ) -> None:
        self._db, self._accounts = db, accounts
        condition, self._values = listing.conditions(db, where)
        self._source = "FROM appearances WHERE account = ? AND played"
        if self._values:
            self._source += (
                f" AND EXISTS (SELECT 1 FROM matches WHERE number = match AND {condition})"
            )
        self._won = "won"
        if left_out:
            self._source += f" AND match NOT IN ({self._numbers(left_out)})"
        if winners:
            cases = (
                f"WHEN match IN ({self._numbers([m for m in winners if winners[m] == side])}) "
                + (f"THEN team = '{side}'" if side else "THEN NULL")
                for side in (*SIDES, None)
            )
            self._won = f"(CASE {' '.join(cases)} ELSE won END)"

    def _numbers(self, ids: Collection[str]) -> str:
        rows = self._db.execute(f"SELECT number FROM matches WHERE id {IN_LIST}", (as_list(ids),))
        return ", ".join(str(row[0]) for row in rows)

    def totals(self) -> Totals:
        """Count all the games."""
        sums = f"count(*), total({self._won}), total(NOT {self._won}), total({_FLAGGED})"
        rows = self._for_each_account(f"SELECT {sums} {self._source}")
        return Totals(*(int(sum(column)) for column in zip(*rows, strict=True)))

    def latest(
        self, limit: int, offset: int = 0, *, only_flagged: bool = False
    ) -> list[Appearance]:
        """Return up to `limit` games, the latest first, after skipping `offset`."""
        end = min(limit + offset, listing.LARGEST_INTEGER)
        source = f"{self._source} AND {_FLAGGED}" if only_flagged else self._source
        rows = self._for_each_account(
            f"SELECT at, match, account, name, team, assessment, {self._won} AS won {source} "
            f"ORDER BY at DESC, match DESC LIMIT {end}"
        )
        rows.sort(key=lambda row: (row["at"], row["match"]), reverse=True)
        stored = StoredFigures(self._db)
        return [
            Appearance(
                match=row["match"],
                account=row["account"],
                name=row["name"],
                team=row["team"],
                assessment=row["assessment"],
                won=None if row["won"] is None else bool(row["won"]),
                figures=stored.read(row["match"], row["account"]),
            )
            for row in rows[offset:end]
        ]

    def _for_each_account(self, query: str) -> list[sqlite3.Row]:
        return [
            row
            for account in self._accounts
            for row in self._db.execute(query, (account, *self._values))
        ]
