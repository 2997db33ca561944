"""A league's rules, as a league file gives them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from backpost.text import fold

TIEBREAKS = (
    "head_to_head",
    "series_won",
    "game_difference",
    "games_won",
    "game_win_pct",
    "goal_difference",
    "goals_for",
    "goals_against",
)


@dataclass(frozen=True)
class Registration:
    """A place on a roster. With an account, the names are only labels."""

    names: tuple[str, ...]
    account: str | None = None  # a full id, or the number alone
    from_week: int | None = None
    to_week: int | None = None

    def covers(self, week: str | None) -> bool:
        if not (week and week.isdecimal()):
            # Playoffs follow the numbered weeks. A game with no week could be in any.
            return week is None or self.to_week is None
        return (self.from_week or 0) <= int(week) and (
            self.to_week is None or int(week) <= self.to_week
        )


@dataclass(frozen=True)
class LeagueTeam:
    name: str
    aliases: tuple[str, ...] = ()
    roster: tuple[Registration, ...] = ()


@dataclass(frozen=True)
class Points:
    win: float = 3
    draw: float = 1
    loss: float = 0
    forfeit_loss: float | None = None  # None for the same as a loss
    game_win: float = 0


@dataclass(frozen=True)
class Override:
    """An admin's ruling on one game."""

    match: str
    reason: str
    void: bool = False
    winner: str | None = None
    score: Mapping[str, int] | None = None  # by team or colour
    blue: str | None = None
    orange: str | None = None

    @property
    def sets_result(self) -> bool:
        return bool(self.void or self.winner or self.score)


@dataclass(frozen=True)
class Forfeit:
    """A series awarded. It replaces whatever the two teams played in its week, or on its day."""

    winner: str
    loser: str
    reason: str
    week: str | None = None
    day: date | None = None
    games: int | None = None  # by default, as many as win a series


@dataclass(frozen=True)
class Adjustment:
    team: str
    points: float
    reason: str
    week: str | None = None


@dataclass(frozen=True)
class League:
    name: str | None = None
    source: str | None = None  # the file, for messages
    files: tuple[str, ...] = ()  # that and its rosters
    tag: str | None = None  # the league that its matches were imported into
    best_of: int | None = None
    all_games_played: bool = False  # a series runs its full length, even once decided
    # Games of a series start about seven minutes apart. This allows for a pause or a lost replay.
    series_gap_min: float = 90
    points: Points = field(default_factory=Points)
    tiebreaks: tuple[str, ...] = ("head_to_head", "game_difference", "goal_difference", "goals_for")
    teams: tuple[LeagueTeam, ...] = ()
    overrides: tuple[Override, ...] = ()
    forfeits: tuple[Forfeit, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def has_rosters(self) -> bool:
        return any(team.roster for team in self.teams)

    @property
    def wins_needed(self) -> int | None:
        return self.best_of // 2 + 1 if self.best_of else None

    def team_called(self, name: str | None) -> str | None:
        wanted = fold(name or "")
        fitting = (t.name for t in self.teams if wanted in map(fold, (t.name, *t.aliases)))
        return next(fitting, None)
