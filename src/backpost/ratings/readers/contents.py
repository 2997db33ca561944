"""What a reader finds in one file, before it is joined with other files and checked."""

from dataclasses import dataclass, field

from backpost.ratings.series import Game, RatingsError, Series, Skipped


class OtherTableError(RatingsError):
    """A file is not one of players' results. In a folder it is passed over."""


@dataclass
class Contents:
    series: list[Series] = field(default_factory=list)
    games: list[Game] = field(default_factory=list)
    wall_clock_games: list[Game] = field(default_factory=list)
    """Games whose dates have no zone, and nothing else that says which series they are in."""
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
