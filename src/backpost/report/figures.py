"""The catalogue of figures, which every view, export and total reads.

A figure is declared beside its formula, with `analysis.declaration.declare`. Its key is its
path in a player's or a team's JSON, such as "boost.big_pads". A view only lists keys:

    figure = player_figures()["boost.big_pads"]
    print(figure.label, figure.of(report.players[0]))
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import Field, dataclass, fields, is_dataclass
from functools import cache, reduce
from typing import Any, Literal, get_args

from backpost.analysis.declaration import AddsUp, Declaration, read

# One player's or one team's figures in one game, by key.
Values = Mapping[str, float | None]

# The names that trends and comparisons were released with, where they differ from the column's.
_RELEASED_NAMES = {
    "touches.count": "touches",
    "touches.passes": "passes",
    "touches.turnovers": "turnovers",
    "touches.aerials": "aerials",
    "awards.clears": "clears",
    "awards.centres": "centres",
    "awards.epic_saves": "epic_saves",
    "boost.consumed_per_min": "boost_per_min",
    "boost.big_pads": "big_pads",
    "boost.small_pads": "small_pads",
    "movement.average_speed_uups": "speed_uups",
    "movement.supersonic_s": "supersonic_s",
    "positioning.defensive_third_pct": "defensive_third_pct",
    "positioning.behind_ball_pct": "behind_ball_pct",
    "rotation.chase_pct": "chase_pct",
    "rotation.back_post_pct": "back_post_pct",
    "ping.average_ms": "ping_ms",
    "ping.highest_ms": "highest_ping_ms",
}


@dataclass(frozen=True)
class Figure:
    """An entry of the catalogue: a `Declaration` with its names, and its defaults filled in."""

    key: str
    name: str  # in trends and comparisons
    column: str  # in exports; a team's column starts with the team's colour as well
    label: str
    short: str
    meaning: str
    unit: str
    digits: int
    average_digits: int
    adds_up: AddsUp
    weight: str
    better: Literal["more", "less"] | None
    is_integer: bool
    count: Callable[[Any], int | None] | None

    @property
    def subject(self) -> str:
        """The part of the key before the dot, or "" for a figure that is in no subject."""
        return self.key.rpartition(".")[0]

    @property
    def heading(self) -> str:
        """The label with its unit, as in "Speed uu/s"."""
        return f"{self.label} {self.unit}".rstrip()

    def of(self, owner: Any) -> float | None:
        """Return the figure of a `PlayerReport` or a `TeamReport`, or of the JSON of one."""
        if self.count:
            return self.count(read(owner, self.subject))
        value: float | None = reduce(read, self.key.split("."), owner)
        return value

    def total(self, games: Iterable[Values]) -> float | None:
        """Add the figure up over games, or over teammates. It is None if none of them knows it."""
        if self.adds_up == "mean":
            return self._weighted_mean(games)
        if not (values := self._known(games)):
            return None
        return max(values) if self.adds_up == "max" else sum(values)

    def per_game(self, games: Iterable[Values]) -> float | None:
        """Return a sum's average over the games that know it, and any other figure's total."""
        if self.adds_up != "sum":
            return self.total(games)
        values = self._known(games)
        return sum(values) / len(values) if values else None

    def _known(self, games: Iterable[Values]) -> list[float]:
        return [value for game in games if (value := game.get(self.key)) is not None]

    def _weighted_mean(self, games: Iterable[Values]) -> float | None:
        total = weights = 0.0
        for game in games:
            if (value := game.get(self.key)) is not None and (weight := game.get(self.weight)):
                total += value * weight
                weights += weight
        return total / weights if weights else None


@cache
def player_figures() -> Mapping[str, Figure]:
    """Return every figure of a player by key, in the report's order."""
    # The analyses bring NumPy, which a command that only lists matches never needs.
    from backpost.report.participants import PlayerReport

    figures = {}
    for key, declaration, is_integer in _declarations(PlayerReport):
        column = key.removeprefix("scoreboard.").replace(".", "_")
        name = _RELEASED_NAMES.get(key, column)
        figures[key] = _figure(key, name, column, declaration, is_integer, "played_s")
    return figures


@cache
def team_figures() -> Mapping[str, Figure]:
    """Return every figure that a team has of its own by key, in the report's order."""
    from backpost.report.participants import TeamReport

    figures = {}
    for key, declaration, is_integer in _declarations(TeamReport):
        name = key.rpartition(".")[2]
        figures[key] = _figure(key, name, name, declaration, is_integer, "duration_s")
    return figures


def minute_figures() -> Mapping[str, Figure]:
    """Return the figures that a team also has for each minute, by field of `RotationMinute`."""
    return {
        "teammate_distance_uu": team_figures()["rotation.teammate_distance_uu"],
        "offensive_pct": player_figures()["rotation.offensive_pct"],
        "chase_pct": player_figures()["rotation.chase_pct"],
    }


def player_values(player: Any) -> dict[str, float | None]:
    """Return every figure of a `PlayerReport`, or of its JSON, by key."""
    return {key: figure.of(player) for key, figure in player_figures().items()}


def team_values(report: Any, team: str) -> dict[str, float | None]:
    """Return a team's figures in a `Report`, or in its JSON, and the duration that weights them."""
    owner = read(report, "teams")[team]
    values = {key: figure.of(owner) for key, figure in team_figures().items()}
    return values | {"duration_s": read(read(report, "match"), "duration_s")}


def _declarations(result: Any) -> Iterator[tuple[str, Declaration, bool]]:
    """Yield each declared figure of a class and of its subjects: key, declaration, is integer."""
    for field in fields(result):
        if "figure" in field.metadata:
            yield field.name, field.metadata["figure"], int in _types(field)
        for subject in filter(is_dataclass, _types(field)):
            for key, declaration, is_integer in _declarations(subject):
                yield f"{field.name}.{key}", declaration, is_integer
        for name, declaration in field.metadata.get("figures", {}).items():
            yield f"{field.name}.{name}", declaration, True


def _types(field: Field[Any]) -> tuple[Any, ...]:
    """Return the field's type, and the others of a union with None."""
    members = get_args(field.type)
    return members if type(None) in members else (field.type,)


def _figure(
    key: str, name: str, column: str, declared: Declaration, is_integer: bool, time_key: str
) -> Figure:
    average_digits = declared.average_digits
    defaults: dict[str, Any] = {
        "short": declared.short or declared.label,
        "weight": declared.weight or time_key,
        "average_digits": declared.digits + 1 if average_digits is None else average_digits,
    }
    return Figure(key, name, column, is_integer=is_integer, **vars(declared) | defaults)
