"""A league's schedule: read from a spreadsheet, or generated as a round robin."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from backpost.disk import PathLike
from backpost.library.errors import LeagueError
from backpost.library.league.rosters import (
    NOBODY,
    ColumnReading,
    column_readings,
    near_namesakes,
    week_in_cell,
)
from backpost.library.league.rules import Fixture, League, LeagueTeam
from backpost.library.results import Record
from backpost.tables import Table, read_table
from backpost.text import fold

_FAILED_FORMULA = re.compile(r"#[^\d\s].*[!?]|#N/A|NaN", re.IGNORECASE)
_ALIASES = {
    **dict.fromkeys(("home_team", "team_1", "team1", "team_a", "blue", "blue_team"), "home"),
    **dict.fromkeys(("away_team", "team_2", "team2", "team_b", "orange", "orange_team"), "away"),
    **dict.fromkeys(("wk", "week_number", "week_no", "matchday", "match_day", "gameweek"), "week"),
    **dict.fromkeys(("match_date", "date_time", "datetime"), "date"),
    "phase": "stage",
}
_MEANINGS = {key: key for key in ("week", "date", "stage", "round")}
_MEANINGS |= {"home": "home team", "away": "away team"}
_UNDECIDED = re.compile(r"tb[acd]|\?+|(?:winner|loser|seed)\b.*")
_TIME_OF_DAY = re.compile(r"[\sT,@]+(?:\d\d?:\d\d|\d\d? ?[ap]m).*", re.I)
_MOST_MEETINGS = 10


@dataclass(frozen=True)
class ScheduleSheet(Record):
    """How a schedule was read. `warnings` name whatever was not understood."""

    fixtures: tuple[Fixture, ...]
    columns: tuple[ColumnReading, ...]
    warnings: tuple[str, ...]


def read_schedule_sheet(
    source: PathLike | bytes,
    league: League | None = None,
    *,
    name: str | None = None,
    encoding: str | None = None,
) -> ScheduleSheet:
    r"""Read the fixtures in a CSV file or a workbook, and say how it was read. Nothing is stored.

    Args:
        source: A path, or the bytes of an uploaded file.
        league: The league whose teams and stages the sheet must name, if it has any.
        name: What messages call the file.
        encoding: The encoding of a CSV file, such as `cp1251`, if it is not a usual one.

    Raises:
        BackpostError: The sheet has a mistake. The message names the line.

    Example:
        >>> read_schedule_sheet(b"Week,Home,Away\nWeek 1,Owls,Foxes").fixtures[0].week
        '1'
    """
    league = league or League()
    source = source if isinstance(source, bytes) else Path(source)
    table = read_table(source, ("home", "away"), _ALIASES, name=name, encoding=encoding)
    week_column = "round" if "round" in table and "week" not in table else "week"
    table.require(week_column)
    warnings, fixtures, week = list(table.warnings), [], None
    for index, (row, day) in enumerate(zip(table.rows(), _days(table), strict=True)):
        place = f"{table.name}, line {table.lines[index]}"
        if _FAILED_FORMULA.fullmatch(row[week_column]):
            raise table.error(index, week_column, "is a formula's error. Give the week.")
        # An empty week is the one above, because that is how merged cells are saved.
        week = week_in_cell(row[week_column]) or week
        unknown = [
            fold(row[side]) for side in ("home", "away") if not league.team_called(row[side])
        ]
        if "bye" in unknown or unknown == ["", ""]:
            continue
        if any(map(_UNDECIDED.fullmatch, unknown)):
            warnings.append(f"{place}: left out until both of its teams are known.")
            continue
        if not week:
            raise table.error(index, week_column, "is empty. Give the week.")
        if "" in unknown:
            raise LeagueError(f"{place}: names one team. Name the other, or write Bye.")
        home, away = (league.team_called(row[side]) or row[side] for side in ("home", "away"))
        named_round = row.get("round") if week_column == "week" else None
        fixture = Fixture(week, home, away, day, row.get("stage") or None, named_round or None)
        if problem := fixture_problem(league, fixture):
            raise LeagueError(f"{place}: {problem}")
        fixtures.append(fixture)
    if not fixtures:
        raise LeagueError(f"{table.name}: has no fixture. Fill in week, home and away.")
    warnings += near_namesakes(table.name, (t for f in fixtures for t in (f.home, f.away)))
    warnings += _undeclared_stages(league, table.name, fixtures)
    columns = column_readings(table, _MEANINGS | {week_column: "week"}, warnings)
    return ScheduleSheet(tuple(fixtures), columns, tuple(warnings))


def _days(table: Table) -> list[date | None]:
    """Return each row's day as it is written. Reading its time could move it to another."""
    cells = ["" if fold(cell) in NOBODY else cell for cell in table.texts("date")]
    days = replace(table, cells={"date": [_TIME_OF_DAY.sub("", cell) for cell in cells]})
    return [moment.date() if moment else None for moment in days.dates("date")]


def _undeclared_stages(league: League, name: str, fixtures: Sequence[Fixture]) -> list[str]:
    declared = {fold(stage.name) for stage in league.stages}
    stages = dict.fromkeys(fixture.stage for fixture in fixtures if fixture.stage)
    return [
        f"{name}: the league has no stage {stage}, so its series are ordinary ones, in the table."
        for stage in stages
        if fold(stage) not in declared
    ]


def fixture_problem(league: League, fixture: Fixture) -> str | None:
    """Return what is wrong with a fixture's teams, if anything is."""
    teams = fixture.home, fixture.away
    for team in teams:
        if league.teams and not league.team_called(team):
            return no_such_team(league, team)
    if len({league.team_called(team) or fold(team) for team in teams}) == 1:
        return f"{fixture.home} cannot play against itself."
    return None


def no_such_team(league: League, name: str) -> str:
    """Return the words for a team that the league lacks."""
    return f"there is no team {name}. Teams: {', '.join(team.name for team in league.teams)}."


def round_robin(
    teams: Sequence[LeagueTeam], *, meetings: int = 1, first_day: date | None = None
) -> tuple[Fixture, ...]:
    """Return a schedule from week 1 in which each team meets every other of its division.

    Args:
        teams: The teams. In a division with an odd number, one of them rests each week.
        meetings: How often two teams meet. They take turns to be at home.
        first_day: The date of week 1, from which the weeks follow seven days apart.

    Raises:
        LeagueError: No division has two teams, or `meetings` is out of range.

    Example:
        >>> fixtures = round_robin([LeagueTeam(name) for name in "ABCD"])
        >>> len(fixtures), fixtures[-1].week
        (6, '3')
    """
    if not 1 <= meetings <= _MOST_MEETINGS:
        raise LeagueError(f"Teams can meet from 1 to {_MOST_MEETINGS} times in a round robin.")
    divisions: dict[str | None, list[str]] = defaultdict(list)
    for team in teams:
        divisions[team.division].append(team.name)
    fixtures = []
    for names in divisions.values():
        weeks = list(_circle(names))
        for number, pairs in enumerate(weeks * meetings):
            day = first_day + timedelta(weeks=number) if first_day else None
            for pair in pairs:
                home, away = pair[::-1] if number // len(weeks) % 2 else pair
                fixtures.append(Fixture(str(number + 1), home, away, day))
    if not fixtures:
        raise LeagueError("A round robin needs two teams in a division. Add the rosters first.")
    return tuple(sorted(fixtures, key=lambda fixture: int(fixture.week)))


def _circle(names: Sequence[str]) -> Iterator[list[tuple[str, str]]]:
    """Yield each week's pairs. One seat stays put, and the teams in the others move round."""
    fixed, *moving = [""] * (len(names) % 2) + list(names)
    for week in range(len(moving)):
        seats = moving[week:] + moving[:week]
        pairs = [(fixed, seats[0]) if week % 2 else (seats[0], fixed)]
        for step in range(1, len(seats) // 2 + 1):
            pairs.append((seats[step], seats[-step]) if step % 2 else (seats[-step], seats[step]))
        yield [pair for pair in pairs if all(pair)]
