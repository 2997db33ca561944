"""A league's stats for each player and team, as totals and per game."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from backpost.library.errors import NotFoundError
from backpost.library.league.remembered import rules_for
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.stats.games import PlayerLine, TeamLine, all_team_figures, team_lines
from backpost.library.store import Library
from backpost.report.figures import Figure, Values, player_figures
from backpost.text import fold

_DIGITS = 4  # more than any figure shows, and few enough to hide the noise of adding floats


@dataclass(frozen=True)
class PlayerStats(Record):
    """A player's figures over the games that count, by their keys in the catalogue.

    Attributes:
        player_id: The player's main account.
        name: The name that they last played under.
        team: The team that they last played for.
        games: How many games they played.
        wins: How many of those their team won.
        totals: Each figure added up, or None if no game knows it. A share or a speed is a mean,
            weighted as the catalogue says.
        per_game: Each sum divided by the games that know it. Other figures are as in `totals`.
    """

    player_id: str
    name: str
    team: str
    games: int
    wins: int
    totals: Mapping[str, float | None]
    per_game: Mapping[str, float | None]


@dataclass(frozen=True)
class TeamStats(Record):
    """A team's figures over the games that count. Awarded games were not played, and are left out.

    `totals` and `per_game` are as in `PlayerStats`. They hold its players' figures together, and
    its own, such as possession. `goals_for` and `goals_against` follow any ruling, and include
    own goals.
    """

    team: str
    games: int
    wins: int
    goals_for: int
    goals_against: int
    totals: Mapping[str, float | None]
    per_game: Mapping[str, float | None]


@dataclass(frozen=True)
class SeasonStats(Record):
    """A league's stats, as `league_stats` returns them.

    Attributes:
        name: The league's name, or None if it has none.
        stage: The stage that they cover, or None for all.
        stages: The stages that have games. Series that are in none make up `Regular season`.
        games: How many games they cover.
        players: Everyone who played in those, the highest total score first.
        teams: The teams that played in those, in alphabetical order.
        warnings: Sentences about what is left out, or may be a mistake. They are for admins.
    """

    name: str | None
    stage: str | None
    stages: tuple[str, ...]
    games: int
    players: tuple[PlayerStats, ...]
    teams: tuple[TeamStats, ...]
    warnings: tuple[str, ...]


def league_stats(
    library: Library,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    stage: str | None = None,
) -> SeasonStats:
    """Add up every figure for each player and team, over the games that a league counts.

    Args:
        library: The library that holds the matches.
        league: The rules to apply, as in `league_standings`.
        where: Which matches to count, such as those of one week.
        stage: The name of a stage, to count only its games.

    Raises:
        NotFoundError: The league has no such stage.
        LeagueError: A ruling does not fit its game, or the remembered file is unusable.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files("match.replay", league="spring", week=1)
        ...     stats = league_stats(library, where=MatchFilter(league="spring"))
        >>> [(team.team, team.wins) for team in stats.teams]
        [('Synthetic Blue', 0), ('Synthetic Orange', 1)]
    """
    league = rules_for(library, where, league)
    with library.database.reading() as db:
        season = Season(db, league, where)
        lines, warnings = team_lines(db, season)
    stages = tuple(by_stage(lines))
    if stage is not None:
        stage = _stage_called(stage, [*stages, *(known.name for known in league.stages)])
        lines = [line for line in lines if line.stage == stage]
    return SeasonStats(
        name=league.name or season.where.league,
        stage=stage,
        stages=stages,
        games=len(lines) // 2,
        players=player_stats(lines),
        teams=team_stats(lines),
        warnings=(*season.warnings, *warnings),
    )


def _stage_called(typed: str, stages: list[str]) -> str:
    for name in stages:
        if fold(name) == fold(typed):
            return name
    choices = f" Choose from {', '.join(dict.fromkeys(stages))}." if stages else ""
    raise NotFoundError(f'The league has no stage "{typed}".{choices}')


def by_stage(lines: Sequence[TeamLine]) -> dict[str, list[TeamLine]]:
    """Return the lines of each stage, with the stages in the order that they began."""
    stages = defaultdict(list)
    for line in lines:
        stages[line.stage].append(line)
    return stages


def player_stats(lines: Sequence[TeamLine]) -> tuple[PlayerStats, ...]:
    """Add up each player's part in these lines, which are in playing order."""
    parts: dict[str, list[tuple[TeamLine, PlayerLine]]] = defaultdict(list)
    for line in lines:
        for player in line.players:
            parts[player.player_id].append((line, player))
    rows = []
    for player_id, played in parts.items():
        last_line, last = played[-1]
        wins = sum(line.won for line, _ in played)
        figures = _added_up(player_figures(), [player.figures for _, player in played])
        rows.append(PlayerStats(player_id, last.name, last_line.team, len(played), wins, *figures))
    rows.sort(key=lambda row: (-(row.totals["scoreboard.score"] or 0), fold(row.name)))
    return tuple(rows)


def team_stats(lines: Sequence[TeamLine]) -> tuple[TeamStats, ...]:
    """Add up each team's lines."""
    teams: dict[str, list[TeamLine]] = defaultdict(list)
    for line in lines:
        teams[line.team].append(line)
    rows = []
    for team in sorted(teams, key=fold):
        own = teams[team]
        scored, conceded = (sum(line.goals[n] for line in own if line.goals) for n in (0, 1))
        figures = _added_up(all_team_figures(), [line.figures for line in own])
        wins = sum(line.won for line in own)
        rows.append(TeamStats(team, len(own), wins, scored, conceded, *figures))
    return tuple(rows)


def _added_up(figures: Mapping[str, Figure], games: Sequence[Values]) -> tuple[Values, Values]:
    """Return the totals, and the values per game."""
    totals = {key: _rounded(figure.total(games)) for key, figure in figures.items()}
    sums = (figure for figure in figures.values() if figure.adds_up == "sum")
    return totals, totals | {figure.key: _rounded(figure.per_game(games)) for figure in sums}


def _rounded(value: float | None) -> float | None:
    return value and round(value, _DIGITS)
