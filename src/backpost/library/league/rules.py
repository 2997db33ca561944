"""A league's rules, as a league file gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, tzinfo
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from backpost import series_rule
from backpost.library.labels import week_label
from backpost.library.league.rulings import (
    KINDS,
    Adjustment,
    AnyRuling,
    DoubleForfeit,
    Forfeit,
    LateRegistration,
    Move,
    Override,
    SeriesScore,
    Suspension,
    is_within,
)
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
        """Return whether the player may play in this week. A game with no week could be in any."""
        return week is None or is_within(week, self.from_week, self.to_week)


@dataclass(frozen=True)
class LeagueTeam:
    """A team in a league, with its other names, its registered players and its division."""

    name: str
    aliases: tuple[str, ...] = ()
    roster: tuple[Registration, ...] = ()
    division: str | None = None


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
class LobbyRules:
    """How a league's lobbies must be set up. A rule that is None is not checked.

    Attributes:
        mode: The game mode, such as `Soccar`.
        team_size: The number of players on a side.
        length_min: The match length in minutes.
        mutators: Whether mutators are allowed.
        ai_players: Whether the game's AI may play.
    """

    mode: str | None = None
    team_size: int | None = None
    length_min: float | None = None
    mutators: bool | None = None
    ai_players: bool | None = None


@dataclass(frozen=True)
class Stage:
    """A part of a season, such as the playoffs.

    Attributes:
        name: What the schedule calls it.
        best_of: The length of its series, or None for the league's.
        table: Whether its series earn points, and its games are in the table.
        weeks: The weeks that are in it, where no fixture says otherwise. A week that is called
            by the stage's name is in it too.
    """

    name: str
    best_of: int | None = None
    table: bool = True
    weeks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fixture:
    """A series that is meant to be played. `round` is a name such as `Semi-final`."""

    week: str
    home: str
    away: str
    day: date | None = None
    stage: str | None = None
    round: str | None = None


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
        time_zone: The zone of every date in the league, such as `America/New_York`. None is UTC.
        rules: How its lobbies must be set up.
        stages: The parts of its season.
        fixtures: Its schedule. Without one, every series between two teams counts.
        double_forfeits: The series that both teams lose.
        scores: The series whose scores an admin gave.
        moves: The series that were moved to another week's fixture.
        suspensions: The players who may not play.
        registrations: The players that rulings added to rosters.
        undone: The rulings that were undone, and so have no effect.
        revision: A number that rises with each change, or None unless the library holds the league.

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
    series_gap_min: float = series_rule.GAP_MIN
    points: Points = field(default_factory=Points)
    tiebreaks: tuple[str, ...] = ("head_to_head", "game_difference", "goal_difference", "goals_for")
    teams: tuple[LeagueTeam, ...] = ()
    overrides: tuple[Override, ...] = ()
    forfeits: tuple[Forfeit, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    warnings: tuple[str, ...] = ()
    time_zone: str | None = None
    rules: LobbyRules = field(default_factory=LobbyRules)
    stages: tuple[Stage, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    double_forfeits: tuple[DoubleForfeit, ...] = ()
    scores: tuple[SeriesScore, ...] = ()
    moves: tuple[Move, ...] = ()
    suspensions: tuple[Suspension, ...] = ()
    registrations: tuple[LateRegistration, ...] = ()
    undone: tuple[AnyRuling, ...] = ()
    revision: int | None = None

    @property
    def rulings(self) -> tuple[AnyRuling, ...]:
        """Every ruling, undone ones included, in the order in which they were made."""
        in_force = [ruling for kind in KINDS for ruling in getattr(self, kind.table)]
        every = [*in_force, *self.undone]
        return tuple(sorted(every, key=lambda ruling: (ruling.number or 0, ruling.at or "")))

    @property
    def zone(self) -> tzinfo:
        """The league's time zone."""
        return ZoneInfo(self.time_zone) if self.time_zone else UTC

    @property
    def has_rosters(self) -> bool:
        """Whether any team has registered players."""
        return any(team.roster for team in self.teams)

    @property
    def wins_needed(self) -> int | None:
        """How many games win a series, or None if the league sets no `best_of`."""
        return series_rule.wins_needed(self.best_of) if self.best_of else None

    def team_called(self, name: str | None) -> str | None:
        """Return the name of the team that has this name or alias, in any case, or None."""
        return self._team_names.get(fold(name or ""))

    def stage_of(self, week: str | None, fixture: Fixture | None = None) -> Stage | None:
        """Return the stage that the fixture names or else that the week is in, if there is one."""
        if fixture and fixture.stage:
            named = (stage for stage in self.stages if fold(stage.name) == fold(fixture.stage))
            return next(named, Stage(fixture.stage))
        for stage in self.stages:
            if week in (*map(week_label, stage.weeks), week_label(stage.name)):
                return stage
        return None

    @cached_property
    def _team_names(self) -> dict[str, str]:
        teams = reversed(self.teams)
        return {fold(name): team.name for team in teams for name in (team.name, *team.aliases)}


def with_rulings(league: League, rulings: Sequence[AnyRuling]) -> League:
    """Return the league with these rulings in place of its own."""
    in_force: dict[str, Any] = {
        kind.table: tuple(each for each in rulings if isinstance(each, kind) and not each.undone)
        for kind in KINDS
    }
    return replace(league, undone=tuple(each for each in rulings if each.undone), **in_force)
