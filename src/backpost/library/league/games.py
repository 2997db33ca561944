"""Stored matches with their line-ups, as standings and ratings read them."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from backpost.library.db import identities, listing
from backpost.library.findings import Findings
from backpost.library.results import SIDES, MatchFilter, Side


class Driver(NamedTuple):
    """A person, or one of the game's AI players, who drove a car in a game."""

    player: str  # the main account of whoever owns `account`
    account: str
    name: str
    is_ai: bool
    played_s: float | None
    figures: tuple[float | None, ...]


@dataclass(frozen=True, slots=True)
class LineUp:
    """One side of a game: its name in the lobby, its goals and who drove for it."""

    name: str | None
    score: int | None
    drivers: tuple[Driver, ...]  # the longest on the field first

    @property
    def people(self) -> tuple[Driver, ...]:
        """The drivers who are not the game's AI."""
        return tuple(driver for driver in self.drivers if not driver.is_ai)


@dataclass(frozen=True, slots=True)
class StoredGame:
    """A match as it is stored, before any league's rules are applied."""

    id: str
    file: str
    at: int
    started_at: str | None
    league: str | None
    week: str | None
    mode: str | None
    match_type: str | None
    team_size: int | None
    sides: dict[Side, LineUp]
    winner: Side | None  # None unless it was played to a result
    overtime: bool
    forfeit: bool
    alarmed: bool
    held: str | None  # why its result is in doubt
    length_s: float | None
    mutators: Mapping[str, object] | None  # None if the stored report does not say


_AS_STORED = (
    *("id", "file", "at", "started_at", "league", "week", "mode", "match_type", "team_size"),
    "length_s",
)


def load_games(
    db: sqlite3.Connection, where: MatchFilter, figures: Sequence[str], *, in_league: bool = False
) -> Iterator[StoredGame]:
    """Yield the wanted matches in playing order, with each driver's figures of these keys.

    With `in_league`, a match that has no tag is held to the standard of a league game.
    """
    condition, values = listing.conditions(db, where)
    merged, held = identities.merges(db), Findings(db, where, in_league).held()

    def driver(row: sqlite3.Row) -> Driver:
        _, account, name, is_ai, played_s = row[:5]
        return Driver(merged.get(account, account), account, name, bool(is_ai), played_s, row[5:])

    # SQLite picks a few figures out of an array several times faster than all can be parsed.
    positions = dict(db.execute("SELECT key, position FROM figure_keys").fetchall())
    picked = "".join(
        f", json_extract(array, '$[{positions[key]}]')" if key in positions else ", NULL"
        for key in figures
    )
    joined = "LEFT JOIN figures USING (match, account) " if figures else ""
    line_ups = (
        f"SELECT team, account, name, is_ai, played_s{picked} FROM appearances "
        f"{joined}WHERE match = ? AND played ORDER BY team, played_s DESC, seat"
    )
    for row in db.execute(f"SELECT * FROM matches WHERE {condition} ORDER BY at, id", values):
        drivers = {
            team: tuple(map(driver, rows))
            for team, rows in groupby(db.execute(line_ups, (row["number"],)), itemgetter(0))
        }
        yield StoredGame(
            **{key: row[key] for key in _AS_STORED},
            sides={
                side: LineUp(row[f"{side}_name"], row[f"{side}_score"], drivers.get(side, ()))
                for side in SIDES
            },
            winner=row["winner"],
            overtime=bool(row["overtime"]),
            forfeit=bool(row["forfeit"]),
            alarmed=bool(row["alarmed"]),
            held=held.get(row["id"]),
            mutators=row["mutators"] and json.loads(row["mutators"]),
        )
