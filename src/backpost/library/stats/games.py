"""The games that count in a season, each with every figure of its players and teams."""

import sqlite3
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from backpost.library.db.figures import StoredFigures
from backpost.library.db.reports import DamagedReportError, stored_report
from backpost.library.league.season import Season
from backpost.library.league.series import LeagueGame, Series
from backpost.library.results import SIDES
from backpost.report.figures import Figure, Values, player_figures, team_figures, team_values
from backpost.text import counted

NO_STAGE = "Regular season"  # what the series that are in no stage are listed under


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
    stored, lines, warnings = StoredFigures(db), [], []
    untrusted = 0
    games = [(game, series) for series in season.series for game in series.games if game.winner]
    for game, series in sorted(games, key=lambda pair: pair[0].at):
        if not season.places[game.match_id].stats_count:
            lines += [TeamLine(team, series, game, (), {}) for team in game.teams]
            untrusted += 1
            continue
        try:
            report = stored_report(db, game.match_id)
        except DamagedReportError as error:
            report = None
            warnings.append(f"{error} Until then, its teams' own figures are left out.")
        (number,) = db.execute(
            "SELECT number FROM matches WHERE id = ?", (game.match_id,)
        ).fetchone()
        played, pairing = season.stored[game.match_id]
        for side in SIDES:
            drivers = {
                each: stored.read(number, each.account) for each in played.sides[side].drivers
            }
            together = {key: f.total(drivers.values()) for key, f in player_figures().items()}
            people = tuple(
                PlayerLine(driver.player, driver.name, figures)
                for driver, figures in drivers.items()
                if not driver.is_ai
            )
            own = team_values(report, side) if report else {}
            lines.append(TeamLine(pairing[side] or "", series, game, people, together | own))
    if untrusted:
        games_text = counted(untrusted, "game")
        warnings.append(
            f"Left out: the figures of {games_text} whose result alone is ruled to count."
        )
    return lines, warnings
