"""What the game does by itself in a match, whatever the players do."""

import math
from collections.abc import Sequence
from typing import Any

from tools.writer import arena, wire
from tools.writer.accounts import Account, Platform, hex_id
from tools.writer.arena import BLUE, ORANGE, Spawn
from tools.writer.bodies import Body, Car
from tools.writer.header import Record
from tools.writer.lobby import MODES, Lobby
from tools.writer.pads import Pads
from tools.writer.player import Player
from tools.writer.stream import Actor, Stream
from tools.writer.timeline import Timeline


class GameServer:
    """Seats the players, runs the clock, and sets up the field for each kickoff."""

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
        self.state = ""
        self.in_overtime = False
        self.ball_was_hit = False
        self._ball: Body | None = None
        self._wrecks: list[Car] = []
        self._rounds = 0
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
        """Set the seconds left, or those of overtime. They run from a kickoff's first touch."""
        self.clock_s = max(seconds, 0)
        shown = round(self.clock_s, 4)
        self.game.set(
            "SecondsRemaining", math.floor(shown) if self.in_overtime else math.ceil(shown)
        )

    def set_state(self, state: str) -> None:
        self.state = state
        self.game.set("ReplicatedStateName", self.stream.names[state])

    # The field

    @property
    def ball(self) -> Body:
        if self._ball is None:
            raise ValueError("there is no ball yet: call kickoff() first")
        return self._ball

    def kickoff(
        self, *, throttle: int | None = None, countdown_s: float = arena.COUNTDOWN_S
    ) -> None:
        """Run a countdown, through which everyone holds `throttle`. Play is live afterwards."""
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
