"""The games that count in a season, each with every figure of its players and teams."""

import json
import sqlite3
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from backpost.jsonable import Plain
from backpost.library.db.figures import StoredFigures
from backpost.library.league.season import Season
from backpost.library.league.series import LeagueGame, Series
from backpost.library.results import SIDES
from backpost.report.figures import Figure, Values, player_figures, team_figures, team_values
from backpost.text import counted
from backpost.version import ANALYSIS_VERSION

NO_STAGE = "Regular season"  # what the series that are in no stage are listed under

_UNTRUSTED = "Left out: the figures of {} whose result alone is ruled to count."
_HEADER_ONLY = "Only the scoreboard is known for {}, so the other totals cover fewer games."
_OUTDATED = (
    "An earlier version analysed {}, so some totals may fall short. Run `backpost matches refresh`."
)
_DAMAGED = "The teams' own figures in {} are damaged. `backpost matches refresh` mends them."
_ABOUT_MATCH = (
    "SELECT matches.number, matches.complete, analysis_version, CAST(packed AS BLOB) FROM matches "
    "LEFT JOIN reports USING (copy) JOIN copies ON copies.number = matches.copy WHERE id = ?"
)


class PlayerLine(NamedTuple):
    """A person's part in one game."""

    player_id: str
    name: str
    figures: Values


@dataclass(frozen=True)
class TeamLine:
    """A team's part in one game that counts. It has no figures if the file's cannot be trusted."""

    team: str
    series: Series
    game: LeagueGame
    players: tuple[PlayerLine, ...]
    figures: Values

    @property
    def stage(self) -> str:
        return self.series.stage or NO_STAGE

    @property
    def won(self) -> bool:
        return self.game.winner == self.team

    @property
    def opponent(self) -> str:
        return self.game.teams[self.game.teams[0] == self.team]

    @property
    def goals(self) -> tuple[int, ...] | None:
        """The goals for and against, or None if a ruling gave the game without any."""
        goals = self.game.goals
        return goals and (goals if self.game.teams[0] == self.team else goals[::-1])

    def only(self, player: PlayerLine) -> "TeamLine":
        """Return this line with just one of its players."""
        return replace(self, players=(player,))


@cache
def all_team_figures() -> dict[str, Figure]:
    """Return what a team's stats hold: its players' figures together, and then its own."""
    return {**player_figures(), **team_figures()}


def team_lines(db: sqlite3.Connection, season: Season) -> tuple[list[TeamLine], list[str]]:
    """Return two lines for each game that counts, in playing order, and what is missing in them."""
    stored, lines = StoredFigures(db), []
    gaps: Counter[str] = Counter()
    games = [(game, series) for series in season.series for game in series.games if game.winner]
    for game, series in sorted(games, key=lambda pair: pair[0].at):
        if not season.places[game.match_id].stats_count:
            lines += [TeamLine(team, series, game, (), {}) for team in game.teams]
            gaps[_UNTRUSTED] += 1
            continue
        number, complete, version, packed = db.execute(_ABOUT_MATCH, (game.match_id,)).fetchone()
        if not complete or version < ANALYSIS_VERSION:
            gaps[_OUTDATED if complete else _HEADER_ONLY] += 1
        if not (report := _teams_part(db, packed)):
            gaps[_DAMAGED] += 1
        played, pairing = season.stored[game.match_id]
        for side in SIDES:
            drivers = played.sides[side].drivers
            figures = [stored.read(number, driver.account) for driver in drivers]
            together = {key: figure.total(figures) for key, figure in player_figures().items()}
            people = tuple(
                PlayerLine(driver.player, driver.name, values)
                for driver, values in zip(drivers, figures, strict=True)
                if not driver.is_ai
            )
            own = team_values(report, side) if report else {}
            lines.append(TeamLine(pairing[side] or "", series, game, people, together | own))
    return lines, [gap.format(counted(count, "game")) for gap, count in gaps.items()]


def _teams_part(db: sqlite3.Connection, packed: bytes) -> Plain | None:
    """Return a stored report's `teams` and `match`, or None if it is damaged.

    SQLite picks those out several times faster than the whole report can be parsed.
    """
    try:
        text = zlib.decompress(packed).decode()
    except (zlib.error, TypeError):
        return None
    (picked,) = db.execute("SELECT json_extract(?, '$.teams', '$.match')", (text,)).fetchone()
    return dict(zip(("teams", "match"), json.loads(picked), strict=True))
