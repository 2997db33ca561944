"""What is settled before a match begins."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from tools.writer.stream import Actor


class Mode(NamedTuple):
    game_class: str
    game_info: str  # the game spells each mode's package its own way
    game_event: str
    ball: str


def _mode(game_class: str, package: str, ball: str, event: str | None = None) -> Mode:
    info = f"{package}.GameInfo.{package}"
    return Mode(
        f"TAGame.GameInfo_{game_class}_TA",
        f"{info}:GameReplicationInfoArchetype",
        f"Archetypes.GameEvent.GameEvent_{event}" if event else f"{info}:Archetype",
        ball,
    )


MODES = {
    "Soccar": _mode("Soccar", "GameInfo_Soccar", "Ball_Default", "Soccar"),
    "Hoops": _mode("Basketball", "GameInfo_Basketball", "Ball_BasketBall", "Basketball"),
    "Rumble": _mode("Items", "GameInfo_Items", "Ball_Default", "Items"),
    "Dropshot": _mode("Breakout", "GameInfo_Breakout", "Ball_Breakout", "Breakout"),
    "Snow Day": _mode("Hockey", "Gameinfo_Hockey", "Ball_Puck", "Hockey"),
    "Heatseeker": _mode("GodBall", "GameInfo_GodBall", "Ball_God"),
    "Gridiron": _mode("Football", "GameInfo_FootBall", "Ball_Football"),
}

# By its name in a report, the actor that sends each mutator and the attribute that it sends.
MUTATORS = {
    "max_score": ("game", "MaxScore"),
    "unlimited_time": ("game", "bUnlimitedTime"),
    "ball_size": ("ball", "ReplicatedBallScale"),
    "ball_gravity": ("ball", "ReplicatedBallGravityScale"),
    "ball_max_speed": ("ball", "ReplicatedBallMaxLinearSpeedScale"),
    "ball_bounciness": ("ball", "ReplicatedWorldBounceScale"),
    "ball_car_bounce": ("ball", "ReplicatedAddedCarBounceScale"),
    "car_size": ("car", "ReplicatedCarScale"),
    "car_max_speed": ("car", "ReplicatedCarMaxLinearSpeedScale"),
    "unlimited_jumps": ("car", "bUnlimitedJumps"),
    "unlimited_dodge_time": ("car", "bUnlimitedTimeForDodge"),
    "unlimited_boost": ("boost", "UnlimitedBoostRefCount"),
    "no_boost": ("boost", "bNoBoost"),
    "boost_recharge": ("boost", "RechargeRate"),
    "boost_strength": ("boost", "BoostModifier"),
}


@dataclass(frozen=True, kw_only=True)
class Lobby:
    """The options of `ScriptedMatch`. docs/replay-writer.md describes each."""

    mode: str = "Soccar"
    game_class: str | None = None
    ball: str | None = None
    power_ups: bool = False
    map: str = "Stadium_P"
    playlist: int = 6
    match_type: str = "Private"
    team_size: int | None = None
    team_names: tuple[str | None, str | None] = (None, None)
    length_s: int = 300
    mutators: Mapping[str, float] = field(default_factory=dict)
    guid: str | None = None
    start: datetime | int = 1_773_000_000
    name: str | None = None
    recorder: str | None = None
    fps: float = 30
    car_update_frames: int = 1
    era: int = 2026
    omit: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise ValueError(f"no mode {self.mode!r}; choose from {list(MODES)}")
        if unknown := self.mutators.keys() - MUTATORS.keys():
            raise ValueError(f"no mutator {sorted(unknown)}; choose from {list(MUTATORS)}")

    def send_mutators(self, **actors: Actor) -> None:
        """Send the mutators that belong to these new actors, named as in `MUTATORS`."""
        for name, value in self.mutators.items():
            owner, attribute = MUTATORS[name]
            if owner in actors:
                actors[owner].set(attribute, value)

    @property
    def start_epoch(self) -> int:
        if isinstance(self.start, int):
            return self.start
        if self.start.tzinfo is None:
            raise ValueError("start needs a time zone, or the file would differ between machines")
        return int(self.start.timestamp())
