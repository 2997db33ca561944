"""One participant: their account, scoreboard row, camera and present car."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tools.writer import wire
from tools.writer.accounts import Account
from tools.writer.arena import Vector
from tools.writer.bodies import STILL, Car
from tools.writer.timeline import Timeline

JUMP_HOLD_S = 0.2
DODGE_S = 0.65
_DODGE_TORQUE = 2.24


class Player:
    def __init__(self, timeline: Timeline, account: Account, team: int | None) -> None:
        self._timeline = timeline
        self.account = account
        self.team = team
        self.stats: Counter[str] = Counter()
        self.vehicle: Car | None = None
        self.connect()

    def connect(self) -> None:
        stream = self._timeline.stream
        self.present = True
        self.pri = stream.spawn("TAGame.Default__PRI_TA", "TAGame.PRI_TA")
        self.camera = stream.spawn(
            "TAGame.Default__CameraSettingsActor_TA", "TAGame.CameraSettingsActor_TA"
        )
        self.camera.set("PRI", self.pri.id)
        self.pri.set("PersistentCamera", self.camera.id)
        self.pri.set("PlayerName", self.name)
        self.pri.set("PlayerID", 256 + self.pri.id)
        self.pri.set("bIsInSplitScreen", self.account.local_id > 0)
        if self.account.platform == "ai":
            self.pri.set("bBot", True)
        else:
            self.pri.set("UniqueId", self.account.stream_id(stream.era.net_version))
        self.award(0)

    def disconnect(self) -> None:
        self.present = False
        self.remove_car()
        self._timeline.stream.delete(self.pri)
        self._timeline.stream.delete(self.camera)

    def remove_car(self) -> None:
        if self.vehicle:
            self.vehicle.delete()
        self.vehicle = None

    @property
    def name(self) -> str:
        return self.account.name

    @property
    def car(self) -> Car:
        if self.vehicle is None:
            raise ValueError(f"{self.name} has no car: start a kickoff, or wait for the respawn")
        return self.vehicle

    def place(
        self,
        at: Sequence[float] | None = None,
        velocity: Sequence[float] = STILL,
        *,
        yaw: float | None = None,
        pitch: float = 0,
        roll: float = 0,
        spin: Vector = STILL,
        moves: bool = True,
    ) -> None:
        self.car.place(at, velocity, yaw=yaw, pitch=pitch, roll=roll, spin=spin, moves=moves)

    def inputs(
        self,
        *,
        throttle: int | None = None,
        steer: int | None = None,
        handbrake: bool | None = None,
    ) -> None:
        """Hold these inputs until changed. Throttle and steer are bytes, with 128 for neutral."""
        for name, value in (
            ("ReplicatedThrottle", throttle),
            ("ReplicatedSteer", steer),
            ("bReplicatedHandbrake", handbrake),
        ):
            if value is not None:
                self.car.actor.set(name, value)

    def boost(self, on: bool = True) -> None:
        """Boosting stops by itself when the tank is empty."""
        self.car.activate("Boost", on and self.car.boost_amount > 0)

    def set_boost(self, amount: int) -> None:
        """Set the tank, from 0 to 255, with no pad."""
        self.car.set_boost(amount)

    def jump(self, hold_s: float = JUMP_HOLD_S) -> None:
        self._press("Jump", hold_s)

    def double_jump(self) -> None:
        self._press("DoubleJump", JUMP_HOLD_S)

    def dodge(self, forward: float = 1, right: float = 0) -> None:
        torque = (-right * _DODGE_TORQUE, forward * _DODGE_TORQUE, 0)
        encoded = wire.vector(torque, 100, self._timeline.stream.era)
        self.car.components["Dodge"].set("DodgeTorque", encoded)
        self._press("Dodge", DODGE_S)

    def _press(self, component: str, seconds: float) -> None:
        car = self.car
        car.activate(component, True)

        def release() -> None:
            if self.vehicle is car:
                car.activate(component, False)

        self._timeline.after(seconds, release)

    def ball_cam(self, on: bool) -> None:
        self.camera.set("bUsingSecondaryCamera", on)

    def choose_car(self, body_id: int, *, on_orange: int | None = None) -> None:
        self.pri.set("ClientLoadouts", wire.loadouts(body_id, on_orange or body_id))

    def camera_settings(self, *values: float) -> None:
        """Set field of view, height, angle, distance, stiffness, swivel and transition speed."""
        self.camera.set("ProfileSettings", wire.camera_settings(values))

    def refresh_dodge(self) -> None:
        """Count a dodge given back in the air, as the game does from March 2026."""
        self.car.refreshes += 1
        self.car.actor.set("DodgesRefreshedCounter", self.car.refreshes)

    def ping(self, value: int) -> None:
        """Set the ping as the game stores it, which is a quarter of the milliseconds."""
        self.pri.set("Ping", value)

    def award(
        self,
        points: int,
        *,
        goals: int = 0,
        assists: int = 0,
        saves: int = 0,
        shots: int = 0,
        demolishes: int = 0,
    ) -> None:
        """Add to the player's scoreboard row, and change nothing else."""
        self.stats.update(
            Score=points,
            Goals=goals,
            Assists=assists,
            Saves=saves,
            Shots=shots,
            Demolishes=demolishes,
        )
        if not self.present:
            return
        for name, total in self.stats.items():
            if name != "Demolishes" or self._timeline.stream.era.current:
                self.pri.set(f"Match{name}", total)
        self.pri.set("Score", self.stats["Goals"])

    def header_row(self) -> dict[str, Any]:
        return {
            **self.account.header_fields(with_player_id=self._timeline.stream.era.current),
            "Team": self.team,
            **{name: self.stats[name] for name in ("Score", "Goals", "Assists", "Saves", "Shots")},
            "bBot": self.account.platform == "ai",
        }
