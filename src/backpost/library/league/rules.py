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
    """A player's place on a team's roster.

    Attributes:
        names: The names that the roster lists. They identify the player only if `account` is None.
        account: An account id, such as `steam:76561190000000001`, or its number alone.
        from_week: The first week in which they may play, or None for the start of the season.
        to_week: The last week in which they may play, or None for its end.
    """

    names: tuple[str, ...]
    account: str | None = None
    from_week: int | None = None
    to_week: int | None = None

    def covers(self, week: str | None) -> bool:
        """Return whether the player may play in this week."""
        if not (week and week.isdecimal()):
            # Playoffs follow the numbered weeks. A game with no week could be in any.
            return week is None or self.to_week is None
        return (self.from_week or 0) <= int(week) and (
            self.to_week is None or int(week) <= self.to_week
        )


@dataclass(frozen=True)
class LeagueTeam:
    """A team in a league, with the other names that it goes by and its registered players."""

    name: str
    aliases: tuple[str, ...] = ()
    roster: tuple[Registration, ...] = ()


@dataclass(frozen=True)
class Points:
    """What a series is worth in the table.

    Attributes:
        win: The points for winning a series.
        draw: The points for a series that ends level.
        loss: The points for losing a series.
        forfeit_loss: The points for losing an awarded series, or None for the same as `loss`.
        game_win: Further points for each game won in a decided series.
    """

    win: float = 3
    draw: float = 1
    loss: float = 0
    forfeit_loss: float | None = None
    game_win: float = 0


@dataclass(frozen=True)
class Override:
    """An admin's ruling on one game.

    Attributes:
        match: The match's id, GUID or file name.
        reason: Why the ruling was made. The standings show it.
        void: Whether the game is struck from the league.
        winner: The team or colour that wins, whatever the replay says.
        score: The goals that count, by team or colour.
        blue: The team that played blue, if the rosters cannot tell.
        orange: The team that played orange, if the rosters cannot tell.
    """

    match: str
    reason: str
    void: bool = False
    winner: str | None = None
    score: Mapping[str, int] | None = None
    blue: str | None = None
    orange: str | None = None

    @property
    def sets_result(self) -> bool:
        """Whether the ruling decides the result, rather than only naming the teams."""
        return bool(self.void or self.winner or self.score)


@dataclass(frozen=True)
class Forfeit:
    """An admin's ruling that awards a series to one team.

    It replaces whatever the two teams played on its `day` or, if it has none, in its `week`.
    The winner is credited with `games` wins, which by default is as many as win a series.
    """

    winner: str
    loser: str
    reason: str
    week: str | None = None
    day: date | None = None
    games: int | None = None


@dataclass(frozen=True)
class Adjustment:
    """An admin's ruling that gives a team points or, if `points` is negative, takes them away."""

    team: str
    points: float
    reason: str
    week: str | None = None


@dataclass(frozen=True)
class League:
    """A league's rules, teams and rulings. `load_league` reads them from a file.

    Attributes:
        name: The name that heads its standings.
        source: The file that it was read from, which messages name.
        files: Every file that it was read from, including sheets of rosters.
        tag: The league name that its matches were imported under.
        best_of: The length of a series, or None if a series is whatever was played in one sitting.
        all_games_played: Whether a series runs its full length even once it is decided.
        series_gap_min: The longest wait between the starts of two games of a series, in minutes.
        points: What a series is worth.
        tiebreaks: The rules that order teams which are level on points, in the order tried.
        teams: The teams. If none has a roster, teams are worked out from the replays.
        overrides: The rulings on single games.
        forfeits: The awarded series.
        adjustments: The points given or taken away.
        warnings: Sentences about what was odd in its files.

    Example:
        >>> league = League(best_of=5, teams=(LeagueTeam("Owls", aliases=("Night Owls",)),))
        >>> league.wins_needed, league.team_called("night owls")
        (3, 'Owls')
    """

    name: str | None = None
    source: str | None = None
    files: tuple[str, ...] = ()
    tag: str | None = None
    best_of: int | None = None
    all_games_played: bool = False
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
        """Whether any team has registered players."""
        return any(team.roster for team in self.teams)

    @property
    def wins_needed(self) -> int | None:
        """How many games win a series, or None if the league sets no `best_of`."""
        return self.best_of // 2 + 1 if self.best_of else None

    def team_called(self, name: str | None) -> str | None:
        """Return the name of the team that has this name or alias, in any case, or None."""
        wanted = fold(name or "")
        for team in self.teams:
            if wanted in map(fold, (team.name, *team.aliases)):
                return team.name
        return None
