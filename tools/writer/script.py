"""A match that is told what happens, step by step."""

import math
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from backpost.decode.container import TickMark
from tools.writer import arena, wire
from tools.writer.accounts import Account, Platform, hex_id
from tools.writer.arena import BLUE, ORANGE, Pad, Spawn, attack_sign
from tools.writer.bodies import STILL, Body, Car
from tools.writer.container import replay_bytes
from tools.writer.header import UNDECIDED, Record, header_properties
from tools.writer.lobby import MODES, Lobby
from tools.writer.pads import PadChoice, Pads
from tools.writer.player import Player
from tools.writer.stream import Actor, Stream
from tools.writer.timeline import Timeline

TOUCH_POINTS, SHOT_POINTS, GOAL_POINTS, ASSIST_POINTS = 2, 10, 100, 50
SAVE_POINTS, EPIC_SAVE_POINTS = 50, 75

_CONTACT_UU = 140  # between the centres of a car and a ball that touch
_REACH_UU = 200  # a car any further from the ball is brought to it
_TAP_UUPS, _TAP_S = 600, 0.1
_TICK_MARK_LEAD_FRAMES = 45
_STAT_EVENT_S = 1.0


class ScriptedMatch:
    """Actions land on the coming frame, and `advance` writes it. Options are those of `Lobby`."""

    def __init__(self, **options: Any) -> None:
        self.lobby = lobby = Lobby(**options)
        if lobby.era not in wire.ERAS:
            raise ValueError(f"no era {lobby.era!r}; choose from {list(wire.ERAS)}")
        self.stream = Stream(wire.ERAS[lobby.era], lobby.omit)
        self.timeline = Timeline(self.stream, lobby.fps)
        self.pads = Pads(self.timeline, lobby.map)
        self.record = Record(
            hex_id(lobby.start_epoch, lobby.map) if lobby.guid is None else lobby.guid
        )
        self.players: list[Player] = []
        self.header: dict[str, Any] = {}  # overrides; None drops a property
        self.tick_marks: list[TickMark] = []
        self.state = ""
        self.in_overtime = False
        self.ball_was_hit = False
        self._ball: Body | None = None
        self._wrecks: list[Car] = []
        self._rounds = 0
        self._stat_events = 0
        self._open_lobby()
        self.set_clock(lobby.length_s)
        self.set_state("WaitingForPlayers")

    def _open_lobby(self) -> None:
        lobby, stream, mode = self.lobby, self.stream, MODES[self.lobby.mode]
        self.game = stream.spawn(mode.game_event, "TAGame.GameEvent_Soccar_TA")
        lobby.send_mutators(game=self.game)
        if stream.era.current:
            self.game.set("MatchStartEpoch", lobby.start_epoch)
        self.info = stream.spawn(mode.game_info, "ProjectX.GRI_X")
        game_class = stream.objects[lobby.game_class or mode.game_class]
        self.info.set("GameClass", wire.object_reference(game_class))
        self.info.set("ServerName", "Synthetic")
        self.info.set("bGameStarted", True)
        self.info.set("ReplicatedGamePlaylist", lobby.playlist)
        if self.record.guid:
            self.info.set("MatchGUID", self.record.guid)
        self.teams: list[Actor] = []
        for team, name in enumerate(lobby.team_names):
            self.teams.append(stream.spawn(f"Archetypes.Teams.Team{team}", "TAGame.Team_TA"))
            self.teams[team].set("GameEvent", self.game.id)
            if name:
                self.teams[team].set("CustomTeamName", name)

    # People

    def join(
        self,
        who: str | Account,
        team: int | None,
        *,
        platform: Platform = "steam",
        id: int | str | None = None,
        ping: int | None = 8,
    ) -> Player:
        """Add a player, or with no team a spectator. During play their car appears at once."""
        account = Account(who, platform, id) if isinstance(who, str) else who
        player = Player(self.timeline, account, None)
        self.players.append(player)
        if ping is not None and account.platform != "ai":
            player.ping(ping)
        self.change_team(player, team)
        return player

    def change_team(self, player: Player, team: int | None) -> None:
        if team not in (BLUE, ORANGE, None):
            raise ValueError(f"no team {team!r}; give BLUE, ORANGE or None")
        player.remove_car()
        if team is not None or player.team is not None:
            player.pri.set("Team", None if team is None else self.teams[team].id)
        player.team = team
        player.pri.set("bIsSpectator", team is None)
        player.pri.set("ReplicatedGameEvent", self.game.id)
        seats = max(len(self.roster(BLUE)), len(self.roster(ORANGE)), self.record.team_size)
        self.record.team_size = self.lobby.team_size or seats
        self.game.set("MaxTeamSize", self.record.team_size)
        if self._ball:
            self._spawn_car(player, arena.RESPAWN)

    def leave(self, player: Player) -> None:
        player.disconnect()

    def rejoin(self, player: Player, *, keep_stats: bool = True) -> None:
        """Come back as a second player actor with the same account."""
        if player.present:
            raise ValueError(f"{player.name} has not left")
        if not keep_stats:
            player.stats.clear()
        player.connect()
        self.change_team(player, player.team)

    def roster(self, team: int) -> list[Player]:
        return [player for player in self.players if player.present and player.team == team]

    def _spawn_car(self, player: Player, spawn: Spawn) -> None:
        if player.team is None:
            return
        car = Car(self.stream, player.pri, player.team, spawn.for_team(player.team))
        car.actor.set("bDriving", self.state == "Active")
        self.lobby.send_mutators(car=car.actor, boost=car.components["Boost"])
        if self.lobby.power_ups or self.lobby.mode == "Rumble":
            spring = "Archetypes.SpecialPickups.SpecialPickup_BallSpring"
            car.add_component("PowerUp", spring, "TAGame.CarComponent_TA")
        player.vehicle = car

    # Time

    @property
    def frame(self) -> int:
        """The number of the frame that the next action lands on."""
        return len(self.stream.frames)

    def advance(self, seconds: float) -> None:
        """Let time pass, to the nearest whole frame."""
        self.step(self.timeline.frames_in(seconds))

    def step(self, frames: int = 1) -> None:
        frame_s = 1 / self.lobby.fps
        for _ in range(frames):
            cars = [player.vehicle for player in self.players if player.vehicle]
            for index, car in enumerate(cars):
                if (self.frame + index) % self.lobby.car_update_frames == 0:
                    car.send()
            if self._ball:
                self._ball.send()
                self._ball.run(frame_s)
            self.timeline.end_frame()
            for car in cars:
                car.run(frame_s)
            if self.state == "Active" and self.ball_was_hit:
                self.record.played_s += frame_s
                self.set_clock(self.clock_s + (frame_s if self.in_overtime else -frame_s))
            self.timeline.run_due()

    def set_clock(self, seconds: float) -> None:
        """Seconds left, or in overtime seconds played. It runs from a kickoff's first touch."""
        self.clock_s = max(seconds, 0)
        shown = round(self.clock_s, 4)
        self.game.set(
            "SecondsRemaining", math.floor(shown) if self.in_overtime else math.ceil(shown)
        )

    def set_state(self, state: str) -> None:
        self.state = state
        self.game.set("ReplicatedStateName", self.stream.names[state])

    def kickoff(
        self, *, throttle: int | None = None, countdown_s: float = arena.COUNTDOWN_S
    ) -> None:
        """A whole countdown, through which everyone holds `throttle`. Play is live afterwards."""
        self.countdown()
        for player in self.roster(BLUE) + self.roster(ORANGE):
            player.inputs(throttle=throttle)
        self.advance(countdown_s)
        self.go()

    def countdown(self, spawns: Sequence[Spawn] = arena.KICKOFF_SPAWNS) -> None:
        """Put a new ball and new cars on the field. Teammates take `spawns` in joining order."""
        if self._ball:
            self._clear_field()
        self._set_field(spawns)
        self.set_state("Countdown")
        rounds = self._rounds

        def show(number: int) -> None:
            if self._rounds == rounds and self.stream.era.current:
                self.game.set("ReplicatedRoundCountDownNumber", number)

        self.timeline.after(1, lambda: show(3))
        self.timeline.after(2, lambda: show(2))
        self.timeline.after(3, lambda: show(1))

    def go(self) -> None:
        """End the countdown. With none, the recording begins in live play."""
        if not self._ball:
            self._set_field(arena.KICKOFF_SPAWNS)
        self.set_state("Active")
        self._rounds += 1
        self.ball_was_hit = False
        self.game.set("RoundNum", self._rounds)
        self.game.set("ReplicatedRoundCountDownNumber", 0)
        self.game.set("bBallHasBeenHit", False)  # not before now, as in most real kickoffs
        for player in self.players:
            if player.vehicle:
                player.vehicle.actor.set("bDriving", True)

    def _set_field(self, spawns: Sequence[Spawn]) -> None:
        centre = (0, 0, arena.BALL_RADIUS_UU)
        archetype = f"Archetypes.Ball.{self.lobby.ball or MODES[self.lobby.mode].ball}"
        self._ball = Body(self.stream.spawn(archetype, "TAGame.Ball_TA", centre), centre)
        self._ball.actor.set("GameEvent", self.game.id)
        self.lobby.send_mutators(ball=self._ball.actor)
        for team in (BLUE, ORANGE):
            for seat, player in enumerate(self.roster(team)):
                self._spawn_car(player, spawns[seat % len(spawns)])

    def _clear_field(self) -> None:
        if self.state == "PostGoalScored":
            self.game.set("ReplicatedScoredOnTeam", 255)
        self.stream.delete(self.ball.actor)
        self.pads.reset()
        for player in self.players:
            player.remove_car()
        while self._wrecks:
            self._wrecks.pop().delete()
        self.timeline.cut()

    # Play

    @property
    def ball(self) -> Body:
        if self._ball is None:
            raise ValueError("there is no ball yet: call kickoff() first")
        return self._ball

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
        """The header as it would be written, before the overrides in `header`."""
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
