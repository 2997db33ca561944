"""What a report says of mechanics: each one that was found, and each player's counts."""

from dataclasses import dataclass
from typing import Any

from backpost.analysis.declaration import declare
from backpost.analysis.view import Moment


@dataclass(frozen=True)
class Mechanic(Moment):
    """One use of a mechanic, and what came of it. docs/mechanics.md gives each kind's rule."""

    kind: str
    player: str
    end_frame: int
    outcome: str | None  # goal, shot or none; None for a way of moving, such as a speed flip
    threat_gained: float | None  # the sum of its touches' `threat_added`, in goals
    detail: str | None  # "reverse" for a reverse flick

    @property
    def name(self) -> str:
        """The mechanic in words, as in "reverse flick"."""
        return f"{self.detail or ''} {self.kind.replace('_', ' ')}".strip()

    @property
    def is_highlight(self) -> bool:
        """Whether it is a way of playing the ball, or a fast aerial that led to a shot."""
        return self.outcome is not None and (self.kind, self.outcome) != ("fast_aerial", "none")


def _count(label: str, meaning: str, **details: Any) -> Any:
    return declare(label, meaning, "sum", average_digits=2, **details)


@dataclass(frozen=True)
class PlayerMechanics:
    """How often one player used each mechanic, and how their 50/50s went."""

    flip_resets: int | None = _count(
        "Flip resets", "Times that the wheels met the ball in the air, which gives the dodge back"
    )
    speed_flips: int | None = _count("Speed flips", "Low diagonal dodges with the flip cancelled")
    half_flips: int | None = _count(
        "Half flips", "Backward dodges that ended upright, facing about"
    )
    ground_dribbles: int | None = _count(
        "Ground dribbles", "Spells of 1 s or more driving with the ball on the car"
    )
    flicks: int | None = _count("Flicks", "Dodges that threw a carried ball")
    air_dribbles: int | None = _count(
        "Air dribbles", "Runs of three or more touches in one flight, with no bounce"
    )
    double_taps: int | None = _count(
        "Double taps", "Rebounds of the player's own touch off the far backboard, hit in flight"
    )
    wall_aerials: int | None = _count("Wall aerials", "Flights from a wall that reached the ball")
    wavedashes: int | None = _count(
        "Wavedashes", "Dodges on landing that kept the car on its wheels"
    )
    fast_aerials: int | None = _count(
        "Fast aerials", "Takeoffs with both jumps in quick succession, boosting with the nose up"
    )
    fifty_fifties: int | None = _count(
        "50/50s", "Times that they met the ball together with an opponent"
    )
    fifty_fifties_won: int | None = _count(
        "50/50s won", "50/50s after which the ball went towards the opponents' goal", better="more"
    )
    fifty_fifties_lost: int | None = _count(
        "50/50s lost", "50/50s after which the ball went towards their own goal", better="less"
    )
