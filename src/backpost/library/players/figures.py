"""The per-player figures that the library keeps beside each report, to follow over time."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Figure:
    name: str
    label: str
    source: str  # where it is in a report's player
    digits: int = 1
    is_rate: bool = False  # averaged by time played; anything else is a count, averaged by game

    def of(self, player: dict[str, Any]) -> float | None:
        section, key = self.source.split(".")
        value: float | None = (player.get(section) or {}).get(key)
        return value


FIGURES = (
    Figure("score", "Score", "scoreboard.score", 0),
    Figure("goals", "Goals", "scoreboard.goals", 2),
    Figure("assists", "Assists", "scoreboard.assists", 2),
    Figure("saves", "Saves", "scoreboard.saves", 2),
    Figure("shots", "Shots", "scoreboard.shots", 2),
    Figure("demos_inflicted", "Demolitions", "demos.inflicted", 2),
    Figure("demos_taken", "Demolished", "demos.taken", 2),
    Figure("touches", "Touches", "touches.count"),
    Figure("clears", "Clears", "awards.clears"),
    Figure("centres", "Centres", "awards.centres"),
    Figure("epic_saves", "Epic saves", "awards.epic_saves", 2),
    Figure("passes", "Passes", "touches.passes"),
    Figure("turnovers", "Turnovers", "touches.turnovers"),
    Figure("aerials", "Aerial touches", "touches.aerials"),
    Figure("boost_average_pct", "Average boost %", "boost.average_pct", is_rate=True),
    Figure("boost_zero_pct", "Out of boost %", "boost.zero_pct", is_rate=True),
    Figure("boost_per_min", "Boost used a minute", "boost.consumed_per_min", 0, is_rate=True),
    Figure("big_pads", "Big pads", "boost.big_pads"),
    Figure("small_pads", "Small pads", "boost.small_pads"),
    Figure("speed_uups", "Speed uu/s", "movement.average_speed_uups", 0, is_rate=True),
    Figure("supersonic_s", "Supersonic s", "movement.supersonic_s"),
    Figure("defensive_third_pct", "Own third %", "positioning.defensive_third_pct", is_rate=True),
    Figure("behind_ball_pct", "Behind the ball %", "positioning.behind_ball_pct", is_rate=True),
    Figure("chase_pct", "Ball chasing %", "rotation.chase_pct", is_rate=True),
    Figure("back_post_pct", "Back post %", "rotation.back_post_pct", is_rate=True),
    Figure("ping_ms", "Ping ms", "ping.average_ms", 0, is_rate=True),
    Figure("highest_ping_ms", "Highest ping ms", "ping.highest_ms", 0, is_rate=True),
)
FIGURE_NAMES = tuple(figure.name for figure in FIGURES)
