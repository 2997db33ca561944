"""The games that one player has played, with all their figures."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from backpost.jsonable import Plain
from backpost.library.db import listing
from backpost.library.db.figures import StoredFigures
from backpost.library.db.identities import IN_LIST, as_list
from backpost.library.db.real_matches import IS_REAL
from backpost.library.db.reports import unpack_if_sound
from backpost.library.results import SIDES, MatchFilter, Record, Side
from backpost.report.figures import Values

_FLAGGED = "assessment = 'review'"


@dataclass(frozen=True)
class MatchKind(Record):
    """Matches whose figures can be compared. With no `playlist`, those of every playlist."""

    mode: str | None
    team_size: int | None
    playlist: str | None = None

    @property
    def name(self) -> str:
        """Such as "2v2 Soccar" or "2v2 Soccar, Ranked Doubles"."""
        size = f"{self.team_size}v{self.team_size} " if self.team_size else ""
        playlist = f", {self.playlist}" if self.playlist else ""
        return f"{size}{self.mode or 'unknown mode'}{playlist}"


class Appearance(NamedTuple):
    """An account's part in one match."""

    match: int  # the match's row number, which `listing.entries` takes
    match_id: str
    account: str
    name: str
    team: Side
    assessment: str | None
    won: bool | None  # None unless it was a real match that has a result
    figures: Values  # every figure of the catalogue, by key


class Totals(NamedTuple):
    """A player's games in one playlist at one team size. Only real matches are won or lost."""

    mode: str | None
    team_size: int | None
    playlist: str | None
    games: int
    wins: int
    losses: int
    flagged: int  # as a bot
    latest_at: int


class PlayerGames:
    """The matches that fit a filter, and in which one of a player's accounts drove.

    Each account is queried by itself, because the table holds its rows in order of time.
    `winners`, by match id, replace the stored ones: a game is a real match if it has one there.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        accounts: Sequence[str],
        where: MatchFilter,
        winners: Mapping[str, Side | None] | None = None,
    ) -> None:
        self._db, self._accounts = db, accounts
        condition, self._values = listing.conditions(db, where)
        self._source = (
            "FROM appearances CROSS JOIN matches ON number = match "
            f"WHERE account = ? AND played AND {condition}"
        )
        ruled = "".join(
            f"WHEN match IN ({self._numbers(ids)}) THEN "
            + (f"team = '{side}' " if side else "NULL ")
            for side in (*SIDES, None)
            if (ids := [id_ for id_, winner in (winners or {}).items() if winner == side])
        )
        self._won = f"(CASE {ruled}WHEN {IS_REAL} THEN won END)"

    def _numbers(self, ids: Collection[str]) -> str:
        rows = self._db.execute(f"SELECT number FROM matches WHERE id {IN_LIST}", (as_list(ids),))
        return ", ".join(str(row[0]) for row in rows)

    def totals(self) -> list[Totals]:
        """Count all the games, by playlist and team size."""
        # SQLite sorts by one key twice as quickly as by four. The LIMIT stops it from merging the
        # queries, which would have it sort every column that the key is made from.
        rows = self._for_each_account(
            "SELECT key, count(*), total(flagged), max(at) FROM ("
            f"SELECT json_array(mode, team_size, playlist, {self._won}) AS key, "
            f"{_FLAGGED} AS flagged, matches.at {self._source} LIMIT -1) GROUP BY key"
        )
        found: dict[tuple[object, ...], Totals] = {}
        for key, games, flagged, latest_at in rows:
            mode, team_size, playlist, won = json.loads(key)
            kind = mode, team_size, playlist
            so_far = found.get(kind) or Totals(*kind, 0, 0, 0, 0, latest_at)
            found[kind] = so_far._replace(
                games=so_far.games + games,
                wins=so_far.wins + (games if won == 1 else 0),
                losses=so_far.losses + (games if won == 0 else 0),
                flagged=so_far.flagged + int(flagged),
                latest_at=max(so_far.latest_at, latest_at),
            )
        return list(found.values())

    def latest(
        self, limit: int, offset: int = 0, *, only_real: bool = False, kind: MatchKind | None = None
    ) -> list[Appearance]:
        """Return up to `limit` games, the latest first, after skipping `offset`.

        `only_real` applies the rule of `real_matches`, and `kind` keeps one kind of match. A game
        that does not tell its mode or playlist, as when only its header was read, fits any.
        """
        wanted, values = [f"{self._won} IS NOT NULL" if only_real else "1"], []
        if kind:
            wanted.append(
                "(mode IS NULL OR mode = ?) AND team_size IS ? AND coalesce(playlist = ?, 1)"
            )
            values = [kind.mode, kind.team_size, kind.playlist]
        rows = self._latest_rows(limit + offset, " AND ".join(wanted), *values)
        stored = StoredFigures(self._db)
        return [
            Appearance(
                match=row["match"],
                match_id=row["id"],
                account=row["account"],
                name=row["name"],
                team=row["team"],
                assessment=row["assessment"],
                won=None if row["won"] is None else bool(row["won"]),
                figures=stored.read(row["match"], row["account"]),
            )
            for row in rows[offset:]
        ]

    def bot_evidence(self, limit: int, flagged: int) -> list[Plain]:
        """Return the undamaged evidence of the latest `limit` games, and as many flagged ones.

        `flagged` is how many of all the games are flagged, which may save searching for them.
        """
        games = self._latest_rows(limit, "1")
        if flagged > sum(game["assessment"] == "review" for game in games):
            games += self._latest_rows(limit, _FLAGGED)
        rows = self._db.execute(
            f"SELECT packed FROM evidence WHERE match {IN_LIST} AND account {IN_LIST}",
            [as_list({game[key] for game in games}) for key in ("match", "account")],
        )
        return list(filter(None, (unpack_if_sound(row[0]) for row in rows)))

    def _latest_rows(self, limit: int, condition: str, *values: object) -> list[sqlite3.Row]:
        limit = min(limit, listing.LARGEST_INTEGER)
        rows = self._for_each_account(
            f"SELECT appearances.at, match, id, account, name, team, assessment, "
            f"{self._won} AS won {self._source} AND {condition} "
            f"ORDER BY appearances.at DESC, match DESC LIMIT {limit}",
            *values,
        )
        return sorted(rows, key=lambda row: (row["at"], row["match"]), reverse=True)[:limit]

    def _for_each_account(self, query: str, *values: object) -> list[sqlite3.Row]:
        return [
            row
            for account in self._accounts
            for row in self._db.execute(query, (account, *self._values, *values))
        ]


def opponents_in(db: sqlite3.Connection, games: Sequence[Appearance]) -> list[list[Values]]:
    """Return, for each of a player's games, the figures of each person who drove against them."""
    stored = StoredFigures(db)
    query = "SELECT account FROM appearances WHERE match = ? AND team != ? AND played AND NOT is_ai"
    return [
        [stored.read(game.match, row[0]) for row in db.execute(query, (game.match, game.team))]
        for game in games
    ]
