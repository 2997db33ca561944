"""A match that is told what happens, step by step."""

import math
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from backpost.decode.container import TickMark
from tools.writer import arena, wire
from tools.writer.arena import BLUE, ORANGE, Pad, attack_sign
from tools.writer.bodies import STILL
from tools.writer.container import replay_bytes
from tools.writer.game_server import GameServer
from tools.writer.header import UNDECIDED, header_properties
from tools.writer.pads import PadChoice
from tools.writer.player import Player

TOUCH_POINTS, SHOT_POINTS, GOAL_POINTS, ASSIST_POINTS = 2, 10, 100, 50
SAVE_POINTS, EPIC_SAVE_POINTS = 50, 75

_CONTACT_UU = 140  # between the centres of a car and a ball that touch
_REACH_UU = 200  # a car any further from the ball is brought to it
_TAP_UUPS, _TAP_S = 600, 0.1
_TICK_MARK_LEAD_FRAMES = 45
_STAT_EVENT_S = 1.0


class ScriptedMatch(GameServer):
    """Actions land on the coming frame, and `advance` writes it. Options are those of `Lobby`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.header: dict[str, Any] = {}  # overrides; None drops a property
        self.tick_marks: list[TickMark] = []
        self._stat_events = 0

    # Play

    def touch(
        self, player: Player, velocity: Sequence[float] | None = None, *, points: int = TOUCH_POINTS
    ) -> None:
        """Hit the ball at `velocity`, or tap it 60 uu upfield. A distant car is brought to it."""
        ball, car, team = self.ball, player.car, _team_of(player)
        ball.place(None, (0, attack_sign(team) * _TAP_UUPS) if velocity is None else velocity)
        if velocity is None:
            self.timeline.after(_TAP_S, partial(ball.stop, ball.velocity))
        if math.dist(car.at, ball.at) > _REACH_UU:
            x, y, z = ball.at
            car.at = (
                x - _CONTACT_UU * math.cos(ball.yaw),
                y - _CONTACT_UU * math.sin(ball.yaw),
                z - arena.BALL_RADIUS_UU + arena.CAR_REST_UU,
            )
        car.send()
        ball.actor.set("HitTeamNum", team)
        if not self.ball_was_hit:
            self.ball_was_hit = True
            # A touch on a kickoff's very first frame would otherwise hide the flag's reset.
            self.stream.backdate(self.game, "bBallHasBeenHit")
            self.game.set("bBallHasBeenHit", True)
        player.award(points)

    def pick_up(self, player: Player, pad: PadChoice) -> Pad:
        """Take this pad, or the nearest "big" or "small" one. A distant car is brought to it."""
        taken = self.pads.take(player.car, pad)
        player.car.send()
        return taken

    def shot(self, player: Player) -> None:
        player.award(SHOT_POINTS, shots=1)

    def save(self, player: Player, *, epic: bool = False) -> None:
        self._highlight(player, _team_of(player), "Save")
        self._stat_event("EpicSave" if epic else "Save")
        player.award(EPIC_SAVE_POINTS if epic else SAVE_POINTS, saves=1)

    def goal(
        self,
        scorer: Player,
        assist: Player | None = None,
        *,
        team: int | None = None,
        celebration_s: float = arena.CELEBRATION_S,
    ) -> None:
        """Put the ball in the net, unless it is there, and let the celebration pass."""
        team = _team_of(scorer) if team is None else team
        ball, sign = self.ball, attack_sign(team)
        if sign * ball.at[1] < arena.GOAL_COUNTS_UU:
            ball.at = (0, sign * arena.GOAL_COUNTS_UU, arena.BALL_RADIUS_UU)
        ball.moves = False
        ball.send()
        self.record.score[team] += 1
        self.teams[team].set("Score", self.record.score[team])
        self.game.set("ReplicatedScoredOnTeam", 1 - team)
        self.set_state("PostGoalScored")
        self._stat_event("Goal")
        self._highlight(scorer, team, "Goal")
        self.record.goals.append(
            {"frame": self.frame, "PlayerName": scorer.name, "PlayerTeam": team}
        )
        if team == scorer.team:
            scorer.award(GOAL_POINTS, goals=1)
        if assist:
            assist.award(ASSIST_POINTS, assists=1)
        self.advance(celebration_s)

    def demolish(self, attacker: Player, victim: Player) -> None:
        """The victim is back in a new car three seconds later."""
        car, wreck, era = attacker.car, victim.car, self.stream.era
        cars, velocities = (car.actor.id, wreck.actor.id), (car.velocity, wreck.velocity)
        name = "ReplicatedDemolishExtended" if era.current else "ReplicatedDemolish"
        wreck.actor.set(name, wire.demolition(attacker.pri.id, cars, velocities, era))
        wreck.actor.set("bHidden", True)
        wreck.actor.set("PlayerReplicationInfo", None)
        wreck.activate("Boost", False)
        wreck.place(None, STILL)
        wreck.send()
        victim.vehicle = None
        self._wrecks.append(wreck)
        attacker.award(0, demolishes=1)

        def respawn() -> None:
            if victim.present and not victim.vehicle and wreck in self._wrecks:
                self._spawn_car(victim, arena.RESPAWN)

        self.timeline.after(arena.RESPAWN_S, respawn)
        self.timeline.after(arena.WRECK_S, wreck.delete)

    def _highlight(self, player: Player, team: int, kind: str) -> None:
        frame = self.frame
        self.tick_marks.append(
            TickMark(f"Team{team}{kind}", max(frame - _TICK_MARK_LEAD_FRAMES, 0))
        )
        car = player.vehicle.actor.name if player.vehicle else "None"
        self.record.highlights.append(
            {"frame": frame, "CarName": car, "BallName": self.ball.actor.name}
        )

    def _stat_event(self, name: str) -> None:
        if not self.stream.era.current:
            return
        self._stat_events += 1
        mine = self._stat_events

        def send(object_id: int) -> None:
            if self._stat_events == mine:
                self.game.set("ReplicatedStatEvent", wire.object_reference(object_id))

        send(self.stream.objects[f"StatEvents.Events.{name}"])
        self.timeline.after(_STAT_EVENT_S, lambda: send(-1))

    # Endings

    def overtime(self) -> None:
        """End regulation time. Call `kickoff` next."""
        self.set_clock(0)
        self.step()
        self.in_overtime = True
        self.set_clock(0)
        self.game.set("bOverTime", True)

    def finish(self) -> None:
        """Jump to the final whistle, so that the leading team has won."""
        if not self.in_overtime:
            self.set_clock(0)

    def forfeit(self, team: int) -> None:
        self.record.forfeited_by = team
        self.game.set("bForfeit", True)

    def restart(self) -> None:
        """Reset score, scoreboard and clock, but not the header's goals. Call `kickoff` next."""
        self.step()
        self.record.score = [0, 0]
        for team in self.teams:
            team.set("Score", 0)
        for player in self.players:
            player.stats.clear()
            player.award(0)
        self.in_overtime = False
        self.game.set("bOverTime", False)
        self.set_clock(self.lobby.length_s)

    @property
    def winner(self) -> int | None:
        if self.record.forfeited_by is not None:
            return 1 - self.record.forfeited_by
        blue, orange = self.record.score
        if blue == orange or (round(self.clock_s, 4) and not self.in_overtime):
            return None
        return BLUE if blue > orange else ORANGE

    # The file

    def properties(self) -> dict[str, Any]:
        """Return the header as it would be written, before the overrides in `header`."""
        if self.stream.pending:
            self.timeline.end_frame()
        winner = UNDECIDED if self.winner is None else self.winner
        return header_properties(self.lobby, self.record, winner, self.players, self.timeline)

    def to_bytes(self) -> bytes:
        properties = self.properties() | self.header
        return replay_bytes(properties, self.stream, self.tick_marks, self.lobby.map)

    def write(self, path: str | os.PathLike[str]) -> Path:
        target = Path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(self.to_bytes())
        return target


def _team_of(player: Player) -> int:
    if player.team is None:
        raise ValueError(f"{player.name} is a spectator, and cannot play")
    return player.team
