"""The loop: players decide, bodies move and collide, and the script is told what happened."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations, permutations
from random import Random
from typing import Any, NamedTuple

from tools.writer import arena
from tools.writer.accounts import Platform, hex_id
from tools.writer.arena import BLUE, ORANGE
from tools.writer.script import ScriptedMatch
from tools.writer.simulation import physics, tactics
from tools.writer.simulation.driver import Driver
from tools.writer.simulation.physics import FPS, Ball, vector
from tools.writer.simulation.referee import Referee
from tools.writer.simulation.tactics import Intent, Meeting, Plan

SAMPLE_SEED = 26  # a close game with saves, an assist and demolitions
SAMPLE_LENGTH_S = 180

_NAMES = (("Alpha", "Bravo", "Charlie", "Delta"), ("Xray", "Yankee", "Zulu", "Whiskey"))
_PLATFORMS: tuple[Platform, ...] = ("steam", "epic", "xbox", "playstation")
_FORESIGHT_STEPS = 4 * FPS
_CAR_UPDATE_FRAMES = 3  # 10 a second, a little under the 13 of real files, to keep the sample small
_COMMITMENT_S = 0.35  # a teammate must be this much better placed before a challenger gives way
_PAD_HEIGHT_UU = 165
_DEMOLITION_CONE = 0.8  # radians either side of the nose


class Simulation(NamedTuple):
    match: ScriptedMatch
    # By player name: touches, paid_touches, clears, centres, epic_saves, big_pads, small_pads,
    # demos_inflicted, demos_taken. The scoreboard is in each player's `stats`.
    tally: Mapping[str, Counter[str]]


def simulate(
    *, seed: int = SAMPLE_SEED, length_s: int = SAMPLE_LENGTH_S, team_size: int = 2, **options: Any
) -> Simulation:
    """Play a match to its end, with overtime if need be. `options` are `ScriptedMatch`'s."""
    if not 1 <= team_size <= len(_NAMES[BLUE]):
        raise ValueError(f"team_size is {team_size}; give 1 to {len(_NAMES[BLUE])}")
    defaults = {
        "name": f"Synthetic {team_size}v{team_size} (simulated, no real players)",
        "team_names": ("Synthetic Blue", "Synthetic Orange"),
        "guid": hex_id("simulation", seed, length_s, team_size),
        "car_update_frames": _CAR_UPDATE_FRAMES,
    }
    match = ScriptedMatch(**defaults | options, length_s=length_s, fps=FPS)
    game = _Game(match, team_size, Random(seed))
    while True:
        game.play_round()
        if match.winner is not None:
            return Simulation(match, game.referee.tally)
        if not match.clock_s and not match.in_overtime:
            match.overtime()


class _Game:
    def __init__(self, match: ScriptedMatch, team_size: int, random: Random) -> None:
        self.match = match
        self.random = random
        self.referee = Referee(match)
        self.drivers = [
            Driver(match.join(f"Sim {name}", team, platform=platform), team, random)
            for team in (BLUE, ORANGE)
            for name, platform in zip(_NAMES[team][:team_size], _PLATFORMS, strict=False)
        ]
        self.path: list[Ball] = []  # the ball now, then where it will go if no one touches it

    def play_round(self) -> None:
        """Play from a countdown to a goal, or to the ball landing after time is up."""
        match = self.match
        self._kick_off()
        while True:
            self._step()
            ball = self.path[0]
            if ball.scores_for is not None:
                self.referee.judge_goal(ball.scores_for)
                self._celebrate()
                return
            match.step()
            if not match.clock_s and not match.in_overtime and ball.z <= arena.BALL_RADIUS_UU:
                return

    def _kick_off(self) -> None:
        self.match.countdown(sorted(arena.KICKOFF_SPAWNS, key=lambda _: self.random.random()))
        self.referee.touches.clear()
        self._foresee(Ball())
        self.match.advance(arena.COUNTDOWN_S - 1)
        for driver in self._seated():
            driver.await_kickoff()
        self.match.advance(1)
        self.match.go()

    def _celebrate(self) -> None:
        for _ in range(round(arena.CELEBRATION_S * FPS)):
            self.match.step()
            for driver in self._seated():
                driver.let_go()
                driver.chassis.drive(driver.controls)
                driver.report(inputs=True)

    def _seated(self) -> list[Driver]:
        return [driver for driver in self.drivers if driver.take_seat()]

    def _foresee(self, ball: Ball) -> None:
        self.path = [ball]
        for _ in range(_FORESIGHT_STEPS):
            self.path.append(self.path[-1].flown())

    def _step(self) -> None:
        match, seated = self.match, self._seated()
        meetings = {
            driver: tactics.meeting(driver.chassis, driver.player.car.boost_amount, self.path)
            for driver in seated
        }
        for team in (BLUE, ORANGE):
            self._plan(team, meetings)
        for seat, driver in enumerate(seated):
            driver.act(self.path[0], meetings[driver])
            driver.chassis.drive(driver.controls)
            driver.report(inputs=(match.frame + seat) % match.lobby.car_update_frames == 0)
        self.path = [*self.path[1:], self.path[-1].flown()]
        ball = self.path[0]
        match.ball.place(vector(ball.at, ball.z), vector(ball.velocity, ball.vz), moves=False)
        self._touch(seated)
        self._collect(seated)
        self._collide(seated)

    def _plan(self, team: int, meetings: dict[Driver, Meeting]) -> None:
        def claim_s(driver: Driver) -> float:
            committed = driver.plan.intent is Intent.CHALLENGE
            late_s = tactics.claim_s(driver.chassis, meetings[driver], driver.upfield)
            return late_s - (_COMMITMENT_S if committed else 0)

        mates = [driver for driver in meetings if driver.team == team]
        opponents = [driver.chassis for driver in meetings if driver.team != team]
        kickoff = not self.match.ball_was_hit
        order = (lambda driver: abs(driver.chassis.at)) if kickoff else claim_s
        for place, driver in enumerate(sorted(mates, key=order)):
            car, boost = driver.chassis, driver.player.car.boost_amount
            if place == 0 and kickoff:
                driver.plan = Plan(Intent.CHALLENGE, -60 * driver.upfield, physics.TOP_SPEED_UUPS)
            elif place == 0:
                driver.plan = tactics.challenge(car, meetings[driver], driver.upfield)
            else:
                driver.plan = tactics.hunt(car, boost, opponents) or tactics.support(
                    car, boost, self.path[0], driver.upfield, place, self.match.pads.taken
                )

    def _touch(self, seated: list[Driver]) -> None:
        """Allow one touch a frame, by the nearest car that is closing on the ball."""
        before = self.path
        if before[0].scores_for is not None:
            return
        for driver in sorted(seated, key=lambda driver: abs(driver.chassis.at - before[0].at)):
            if ball := physics.strike(driver.chassis, before[0]):
                self._foresee(ball)
                self.match.touch(driver.player, vector(ball.velocity, ball.vz), points=0)
                self.referee.judge_touch(driver, before, self.path)
                return

    def _collect(self, seated: list[Driver]) -> None:
        for driver in seated:
            car = driver.chassis
            if car.z > _PAD_HEIGHT_UU or driver.player.car.boost_amount >= arena.FULL_BOOST:
                continue
            for pad in arena.PADS:
                near = abs(car.at - complex(pad.x, pad.y)) < pad.reach_uu
                if near and pad not in self.match.pads.taken:
                    self.match.pick_up(driver.player, pad)
                    self.referee.tally[driver.player.name][
                        "big_pads" if pad.big else "small_pads"
                    ] += 1

    def _collide(self, seated: list[Driver]) -> None:
        for pair in combinations(seated, 2):
            first, second = (driver.chassis for driver in pair)
            if (
                max(abs(first.at - second.at), 2 * abs(first.z - second.z))
                > 2 * physics.CAR_RADIUS_UU
            ):
                continue
            if not all(driver.player.vehicle for driver in pair):
                continue
            for attacker, victim in permutations(pair):
                car = attacker.chassis
                head_on = abs(car.angle_to(victim.chassis.at)) < _DEMOLITION_CONE
                if (
                    attacker.team != victim.team
                    and head_on
                    and car.speed >= physics.SUPERSONIC_UUPS
                ):
                    self.match.demolish(attacker.player, victim.player)
                    self.referee.tally[attacker.player.name]["demos_inflicted"] += 1
                    self.referee.tally[victim.player.name]["demos_taken"] += 1
                    break
            else:
                physics.bump(first, second)
