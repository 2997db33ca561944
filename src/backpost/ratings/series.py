"""What ratings are computed from: series, and the games that can be grouped into them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from backpost.errors import BackpostError

Side = Literal["blue", "orange"]
DEFAULT_MODE = "Soccar"
# The game seats four a side. The filter's memory grows with the square of a team's size.
MAX_TEAM_SIZE = 16


class RatingsError(BackpostError):
    """Series cannot be read or rated, or a question about them has no answer."""


@dataclass(frozen=True, slots=True)
class Appearance:
    """One player in one game or series. `stats` holds totals, and leaves out what is unknown.

    The `id` identifies the player, whose `name` may change.

    >>> oak = Appearance("steam:1", "Oak", {"score": 620, "shots": 7})
    """

    id: str
    name: str
    stats: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Team:
    """One side of a game or series. Only its players are rated; the name is a label.

    >>> owls = Team((Appearance("steam:1", "Oak"), Appearance("steam:2", "Elm")), "Owls")
    """

    players: tuple[Appearance, ...]
    name: str = ""

    @property
    def ids(self) -> tuple[str, ...]:
        """The players' ids, sorted."""
        return tuple(sorted([player.id for player in self.players]))


@dataclass(frozen=True, slots=True)
class Game:
    """A single game, for `History.of_games`. A `date` without a zone is UTC."""

    id: str
    date: datetime
    blue: Team
    orange: Team
    winner: Side | None
    mode: str = DEFAULT_MODE
    region: str = ""
    event: str = ""
    series_id: str = ""
    """Games with the same one make a series. Without it, the teams and the clock decide."""
    number: int | None = None
    """The game's place in its series, from 1."""
    best_of: int | None = None


@dataclass(frozen=True, slots=True)
class Series:
    """One or more games between the same two line-ups. A `date` without a zone is UTC.

    A series with a substitution is rated in parts, and counts once in a player's record.
    """

    id: str
    date: datetime
    blue: Team
    orange: Team
    winner: Side | None
    games: tuple[int, int] | None = None
    """Games won by blue and by orange. Unknown counts as one game."""
    mode: str = DEFAULT_MODE
    region: str = ""
    event: str = ""
    best_of: int | None = None
    """The length agreed beforehand. Predictions use it, so never derive it from the result."""
    games_with_stats: int | None = None
    """How many games the stats cover, if not all."""
    event_id: str = ""
    order: tuple[float, ...] = ()
    """Playing order among an event's series of the same date, such as (stage, match)."""
    part_of: str = ""
    """If this is a part, the id that it shares with the other parts of its series."""
    series_winner: Side | None = None
    """If this is a part, the side that won the whole series, or None if neither did."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A series or game that is not rated, and the reason."""

    id: str
    reason: str


def in_utc(date: datetime) -> datetime:
    return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)


def reason_to_skip(played: Game | Series) -> str | None:
    """Return why a game or series cannot be rated, or None if it can."""
    blue, orange = played.blue.players, played.orange.players
    if played.winner not in ("blue", "orange"):
        return "no winner"
    if not blue or not orange:
        return "a side has no players"
    if max(len(blue), len(orange)) > MAX_TEAM_SIZE:
        return f"over {MAX_TEAM_SIZE} players a side"
    if len(blue) != len(orange):
        return "uneven sides"
    ids = {player.id for player in blue + orange}
    if "" in ids:
        return "a player has no name or id"
    if len(ids) != 2 * len(blue):
        return "a player is listed twice"
    if isinstance(played, Series) and played.games:
        won, lost = played.games if played.winner == "blue" else played.games[::-1]
        if not won > lost >= 0:
            return "the winner does not lead on games"
    return None
