"""The answers that `Ratings` gives. Dates are ISO days in UTC; ratings are Elo-like points."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlayerRank:
    """One player's place on a ladder. `team` and `region` are their latest, if known."""

    rank: int
    id: str
    name: str
    team: str | None
    region: str | None
    rating: float
    uncertainty: float | None
    """One standard deviation, against the region's average player. Elo has none."""
    change: float | None
    """The change over `recent_days`. It is None for a player who is newer than that."""
    performance: float | None
    """The player's stat per game, on a scale where the ladder's average is 1.0."""
    series: int
    wins: int
    last_played: str
    undecided: int = 0
    """How many of the `series` were drawn, or are not finished."""
    provisional: bool = False
    """Whether they have played too few series to be ranked above those who are better known."""


@dataclass(frozen=True)
class RosterRank:
    """One line-up's place on a ladder. Its rating and change are the means of its players'."""

    rank: int
    team: str | None
    players: tuple[str, ...]
    player_ids: tuple[str, ...]
    region: str | None
    rating: float
    uncertainty: float | None
    change: float | None
    series: int
    wins: int
    last_played: str
    undecided: int = 0
    provisional: bool = False
    """Whether most of its players are provisional."""


@dataclass(frozen=True)
class Move:
    """How one series moved a rating: `after` is `before` + `for_result` + `for_share`."""

    series_id: str
    date: str
    event: str | None
    team: str | None
    teammates: tuple[str, ...]
    opponent_team: str | None
    opponents: tuple[str, ...]
    won: bool
    games_won: int | None
    games_lost: int | None
    chance: float
    """The chance of winning, as predicted beforehand."""
    share: float | None
    """The player's part of their team's stat."""
    performance: float | None
    since_last: float | None
    """The change since their last series: others' results, growth, fading form or lift."""
    before: float
    for_result: float
    """The points gained for how the team did against expectation."""
    for_share: float
    """The points gained for how the player did against their teammates."""
    after: float
    why: str | None = None
    """Why the rating rose over a loss or fell over a win. It is None if it did neither."""


@dataclass(frozen=True)
class PlayerHistory:
    """A player's standing, their other tags, and each of their series, the oldest first."""

    player: PlayerRank
    other_names: tuple[str, ...]
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class LineUp:
    """One side of a prediction. `rating` is the mean of its players', who are listed best first."""

    players: tuple[PlayerRank, ...]
    rating: float
    uncertainty: float | None
    games_together: int


@dataclass(frozen=True)
class Prediction:
    """Each side's chance of winning a series. `p_blue` and `p_orange` sum to 1."""

    p_blue: float
    p_orange: float
    best_of: int | None
    blue: LineUp
    orange: LineUp
