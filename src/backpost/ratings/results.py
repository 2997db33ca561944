"""The answers that `Ratings` gives. Dates are ISO days in UTC; ratings are Elo-like points."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlayerRank:
    rank: int
    id: str
    name: str
    team: str | None
    region: str | None
    rating: float
    uncertainty: float | None
    """One standard deviation, against the region's average player. Elo has none."""
    change: float | None
    """Over the recent days; None for a player who is newer than that."""
    performance: float | None
    """The stat a game, where the ladder's average is 1.0."""
    series: int
    wins: int
    last_played: str


@dataclass(frozen=True)
class RosterRank:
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


@dataclass(frozen=True)
class Move:
    """One series of one player: `after` is `before` + `for_result` + `for_share`."""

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
    """Of winning, as predicted beforehand."""
    share: float | None
    """The player's part of their team's stat."""
    performance: float | None
    since_last: float | None
    """The change since their last series: others' results, growth, fading form or lift."""
    before: float
    for_result: float
    """For how the team did against expectation."""
    for_share: float
    """For how the player did against their teammates."""
    after: float


@dataclass(frozen=True)
class PlayerHistory:
    player: PlayerRank
    other_names: tuple[str, ...]
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class LineUp:
    players: tuple[PlayerRank, ...]
    rating: float
    uncertainty: float | None
    games_together: int


@dataclass(frozen=True)
class Prediction:
    p_blue: float
    p_orange: float
    best_of: int | None
    blue: LineUp
    orange: LineUp
