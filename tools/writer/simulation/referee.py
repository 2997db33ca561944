"""Awards points as the game does, and keeps the true tally to check analyses against."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tools.writer import arena
from tools.writer.player import Player
from tools.writer.script import TOUCH_POINTS, ScriptedMatch
from tools.writer.simulation.driver import Driver
from tools.writer.simulation.physics import FPS, STEP_S, Ball, dot

_CLEAR_POINTS, _CENTRE_POINTS, _BONUS_POINTS = 20, 10, 25
_BONUS_AT = 3  # the third goal, assist or save
_TOUCH_AWARD_EVERY_S = 1.0  # across all players
_AWARD_LAG_S = 0.3
_SAME_TOUCH_S = 0.25
_SAME_PLAY_S = 2.0  # one player earns one shot, save, clear or centre in this long
_SAVE_WITHIN_S, _EPIC_WITHIN_S = 2.0, 0.35
_ASSIST_WITHIN_S = 5.0
_THIRD_UU = arena.BACK_WALL_UU / 3


class Touch(NamedTuple):
    frame: int
    driver: Driver


class Referee:
    def __init__(self, match: ScriptedMatch) -> None:
        self.match = match
        self.tally: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.touches: list[Touch] = []  # every contact since the kickoff
        self._last: dict[tuple[str, Player | None], int] = {}

    def judge_touch(self, driver: Driver, before: Sequence[Ball], after: Sequence[Ball]) -> None:
        """`before` and `after` are the ball's path without the touch and with it."""
        player, tally = driver.player, self.tally[driver.player.name]
        tally["touches"] += self._since_s("touch", player) >= _SAME_TOUCH_S
        self._last["touch", player] = self.match.frame
        self.touches.append(Touch(self.match.frame, driver))
        if self._claim("paid", None, _TOUCH_AWARD_EVERY_S):
            self._pay(player, TOUCH_POINTS, "paid_touches")

        start, end = after[0].at, after[min(2 * FPS, len(after) - 1)].at
        depth = dot(start, driver.upfield)
        threat_s = _goal_in_s(before, 1 - driver.team)
        safe = _goal_in_s(after, 1 - driver.team) == math.inf
        if threat_s < _SAVE_WITHIN_S and safe and depth < -_THIRD_UU:
            if self._claim("play", player, _SAME_PLAY_S):
                self.match.save(player, epic=threat_s < _EPIC_WITHIN_S)
                tally["epic_saves"] += threat_s < _EPIC_WITHIN_S
                self._bonus(player, "Saves")
        elif _goal_in_s(after, driver.team) < math.inf:
            if self._claim("shot", player, _SAME_PLAY_S):
                self.match.shot(player)
        elif depth < -2 * _THIRD_UU and dot(end, driver.upfield) > -_THIRD_UU:
            if self._claim("play", player, _SAME_PLAY_S):
                self._pay(player, _CLEAR_POINTS, "clears")
        elif (
            min(depth, dot(end, driver.upfield)) > _THIRD_UU
            and abs(start.real) > 1500 > abs(end.real)
            and self._claim("play", player, _SAME_PLAY_S)
        ):
            self._pay(player, _CENTRE_POINTS, "centres")

    def judge_goal(self, team: int) -> None:
        """Give the goal to the team's last toucher, even when an opponent put it in."""
        ours = [touch for touch in self.touches if touch.driver.team == team]
        last = (ours or self.touches)[-1]
        scorer = last.driver.player
        passes = [touch for touch in ours if touch.driver is not last.driver]
        assist = None
        if passes and (last.frame - passes[-1].frame) * STEP_S < _ASSIST_WITHIN_S:
            assist = passes[-1].driver.player
        if (
            ours
            and self._since_s("shot", scorer)
            > (self.match.frame - last.frame) * STEP_S + _SAME_PLAY_S
        ):
            self.match.shot(scorer)
        self.match.goal(scorer, assist, team=team, celebration_s=0)
        if ours:
            self._bonus(scorer, "Goals")
            scorer.award(_BONUS_POINTS if self.match.in_overtime else 0)
        if assist:
            self._bonus(assist, "Assists")

    def _since_s(self, kind: str, player: Player | None) -> float:
        return (self.match.frame - self._last.get((kind, player), -math.inf)) / FPS

    def _claim(self, kind: str, player: Player | None, every_s: float) -> bool:
        if self._since_s(kind, player) < every_s:
            return False
        self._last[kind, player] = self.match.frame
        return True

    def _pay(self, player: Player, points: int, kind: str) -> None:
        def pay() -> None:
            player.award(points)
            self.tally[player.name][kind] += 1

        self.match.timeline.after(_AWARD_LAG_S, pay)

    def _bonus(self, player: Player, stat: str) -> None:
        player.award(_BONUS_POINTS if player.stats[stat] == _BONUS_AT else 0)


def _goal_in_s(path: Sequence[Ball], team: int) -> float:
    return next((n * STEP_S for n, ball in enumerate(path) if ball.scores_for == team), math.inf)
