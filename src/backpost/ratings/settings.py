"""The constants of the two models. docs/ratings-method.md says where the defaults come from."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, TypeAlias

from backpost.errors import SettingsError
from backpost.ratings.formula import Formula


def _number(default: float, low: float, high: float, step: float | None = None) -> Any:
    """`step` is a plausible distance from the default, and is None for what is never tuned."""
    return field(default=default, metadata={"range": (low, high), "step": step})


def _check(settings: "Settings") -> None:
    for setting in fields(settings):
        value = getattr(settings, setting.name)
        if "range" not in setting.metadata:
            if not isinstance(value, str):
                raise SettingsError(f"The setting {setting.name} is {value!r}. Give a stat's name.")
            Formula.parse(value)
            continue
        low, high = setting.metadata["range"]
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not low <= value <= high
        ):
            raise SettingsError(
                f"The setting {setting.name} is {value!r}. Give a number from {low:g} to {high:g}."
            )


@dataclass(frozen=True)
class EloSettings:
    """The settings of Elo, in rating points. docs/ratings-method.md explains each.

    A value that is out of range raises a `SettingsError`.

    >>> settings = EloSettings(stat="score", gamma=4)
    """

    model: ClassVar[str] = "elo"

    stat: str = "better_score"
    gamma: float = _number(6.0, 0, 50, 3)
    k: float = _number(70.0, 0, 1000, 30)
    scale: float = _number(400.0, 1, 10_000)
    """The lead at which the odds are ten to one."""
    form: float = _number(0.0, 0, 1000, 20)
    """The K of a second, fading rating on top of the first."""
    form_half_life_days: float = _number(7.0, 0.01, 1000, 10)
    lift: float = _number(0.0, -1, 1, 0.1)
    """A player gains this part of a new teammate's change, and loses that of a former one's."""
    lift_series: float = _number(10, 1, 1000)
    """For how many of their series a teammate is new, or former."""

    def __post_init__(self) -> None:
        _check(self)


@dataclass(frozen=True)
class FilterSettings:
    """The settings of the Gaussian filter, in units of skill. docs/ratings-method.md explains each.

    A value that is out of range raises a `SettingsError`.

    >>> settings = FilterSettings(share_stat="score", drift=0.003)
    """

    model: ClassVar[str] = "filter"

    # What a series says of the two teams.
    stat: str = "better_score"
    games_weight: float = _number(0.13, 0, 10, 0.1)
    shots_weight: float = _number(2.8, 0, 20, 0.6)
    stat_weight: float = _number(1.95, 0, 20, 0.5)
    stand_in_weight: float = _number(0.65, 0, 10, 0.3)
    """Added to `games_weight` once if shots are unknown, and once if the stat is."""
    stand_in_noise: float = _number(0.9, 0, 20, 0.5)
    """The part by which the noise grows for each of those."""
    team_noise: float = _number(4.0, 0.1, 100)
    """The variance of one game's reading. Only ratios matter, so it is not tuned."""

    # What it says of teammates.
    share_stat: str = "involvement"
    share_weight: float = _number(5.0, 0, 30, 1.5)
    share_noise: float = _number(10.0, 0.1, 1000, 4)

    # Newcomers.
    newcomer_variance: float = _number(0.85, 0.01, 20, 0.4)
    new_team_variance: float = _number(0.85, 0, 20, 0.4)
    """The variance that is shared by the players of a team in which everyone is new."""
    joiner_variance: float = _number(1.85, 0.01, 20, 1)
    """The variance of a newcomer who joins known players."""
    teammate_pull: float = _number(0.25, 0, 0.5, 0.15)
    """The weight of known teammates in a first estimate. The next two weigh opponents."""
    opponent_pull: float = _number(0.2, 0, 0.5, 0.15)
    new_team_pull: float = _number(0.25, 0, 1, 0.15)
    gap_variance: float = _number(0.2, 0, 5)
    gap_drift: float = _number(0.0005, 0, 0.1, 0.0003)
    entry_drift: float = _number(0.005, 0, 1, 0.005)
    growth: float = _number(0.8, 0, 5, 0.3)
    """How much a player improves in a career, most of it within `growth_days`."""
    growth_days: float = _number(400.0, 1, 5000, 150)

    # Time and place.
    drift: float = _number(0.0019, 0, 1, 0.0012)
    """The variance gained each day, as with the other drifts."""
    region_variance: float = _number(2.0, 0, 50, 1.5)
    region_drift: float = _number(0.0008, 0, 1, 0.001)
    trust_days: float = _number(1900.0, 1, 100_000, 700)
    """After this long away, a player's old rating counts for 37% of their new estimate."""
    tracked_players: float = _number(528, 96, 4096)
    """For how many players of a region covariances are kept. Time grows with its square."""

    # From a lead to a chance.
    slope: float = _number(2.0, 0.01, 20, 0.3)
    slope_variance: float = _number(0.25, 0, 10)
    doubt: float = _number(0.1, 0, 10, 0.15)
    length_power: float = _number(0.34, 0, 1, 0.15)

    def __post_init__(self) -> None:
        _check(self)


Settings: TypeAlias = EloSettings | FilterSettings
MODELS: dict[str, type[EloSettings] | type[FilterSettings]] = {
    "filter": FilterSettings,
    "elo": EloSettings,
}
