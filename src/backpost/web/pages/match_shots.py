"""The marks on a match's shot map."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from backpost.analysis.view import KPH_PER_UUPS
from backpost.match.teams import Team
from backpost.report.results import Report
from backpost.web.pages.rendering import clock, number

# Radii, as shares of half the map's height. Between the first two, area grows with expected goals.
_HOPELESS_SIZE, _CERTAIN_SIZE, _UNVALUED_SIZE = 0.02, 0.09, 0.04


class Chance(NamedTuple):
    team: Team
    position_uu: Sequence[float]
    frame: int | None
    scored: bool
    xg: float | None
    words: str

    @property
    def size(self) -> float:
        if self.xg is None:
            return _UNVALUED_SIZE
        return float((_HOPELESS_SIZE**2 * (1 - self.xg) + _CERTAIN_SIZE**2 * self.xg) ** 0.5)

    @property
    def label(self) -> str:
        return self.words if self.xg is None else f"{self.words}, xG {self.xg:.2f}"


def chances(report: Report) -> list[Chance]:
    """Return every shot and every other goal, the largest first so that none is covered."""
    return sorted([*_shots(report), *_other_goals(report)], key=lambda chance: -chance.size)


def _shots(report: Report) -> Iterator[Chance]:
    for shot in report.shots or ():
        if shot.position_uu:
            speed = number(shot.ball_speed_uups and shot.ball_speed_uups * KPH_PER_UUPS, 0, " km/h")
            words = f"{clock(shot)} {report.name_of(shot.player)}, {speed}"
            yield Chance(shot.team, shot.position_uu, shot.frame, bool(shot.scored), shot.xg, words)


def _other_goals(report: Report) -> Iterator[Chance]:
    drawn = {shot.goal_frame for shot in report.shots or ()}
    for goal in report.goals:
        last = goal.sequence.touches[-1] if goal.sequence else None
        struck = last or goal
        if goal.frame not in drawn and struck.position_uu:
            xg = last.xg if last else None
            scorer = goal.scorer_name or "Own goal"
            words = f"{clock(goal)} {scorer}, a goal that the game counted no shot for"
            yield Chance(goal.team, struck.position_uu, struck.frame, True, xg, words)
