"""A league's tables, fixtures, rosters and rulings, for the terminal."""

from collections.abc import Sequence
from datetime import datetime

from rich.table import Table

from backpost.cli.views.terminal import print_warning, say, say_indented, show, table
from backpost.library import (
    ColumnReading,
    Fixture,
    FixtureState,
    League,
    LeagueTeam,
    RulingEffect,
    TeamRow,
    describe_ruling,
)
from backpost.library.league.rulings import AnyRuling, span


def team_table(title: str | None, table_rows: Sequence[TeamRow]) -> Table:
    has_draws = any(row.series_drawn for row in table_rows)
    has_ties = any(row.tiebreak for row in table_rows)
    columns = ["#", "Team", "Points", "W-D-L" if has_draws else "Series", "Games", "Goals", "+/-"]
    if has_ties:
        columns.append("Tie-break")
    rows = []
    for row in table_rows:
        drawn = f"{row.series_drawn}-" if has_draws else ""
        cells = [
            row.rank,
            row.team,
            f"{row.points:g}",
            f"{row.series_won}-{drawn}{row.series_lost}",
            f"{row.games_won}-{row.games_lost}",
            f"{row.goals_for}-{row.goals_against}",
            f"{row.goals_for - row.goals_against:+}",
            (row.tiebreak or "").replace("_", " "),
        ]
        rows.append(cells[: len(columns)])
    return table(title, columns, rows, left=2)


def fixture_table(title: str | None, states: Sequence[FixtureState]) -> Table:
    rows = (
        [
            *(state.fixture.week, state.fixture.day or "", state.fixture.home),
            "{}-{}".format(*state.wins) if state.wins else "",
            *(state.fixture.away, f"{state.state}, overdue" if state.overdue else state.state),
        ]
        for state in states
    )
    return table(title, ["Week", "Date", "Home", "", "Away", "State"], rows, left=6)


def schedule_table(fixtures: Sequence[Fixture]) -> Table:
    rows = ([f.week, f.day or "", f.home, f.away, f.stage or "", f.round or ""] for f in fixtures)
    return table(None, ["Week", "Date", "Home", "Away", "Stage", "Round"], rows, left=6)


def column_table(columns: Sequence[ColumnReading]) -> Table:
    rows = ([column.column, column.meaning or "not used"] for column in columns)
    return table(None, ["Column", "Read as"], rows, left=2)


def roster_table(teams: Sequence[LeagueTeam]) -> Table:
    rows = []
    for team in teams:
        players = [
            [", ".join(p.names), p.account or "by name", span(p.from_week, p.to_week, "").strip()]
            for p in team.roster
        ]
        for place, player in enumerate(players or [["", "", ""]]):
            rows.append([*(("", "") if place else (team.name, team.division or "")), *player])
    return table(None, ["Team", "Division", "Player", "Account", "Weeks"], rows, left=5)


def ruling_line(ruling: AnyRuling) -> str:
    number = f"{ruling.number}. " if ruling.number else ""
    return f"{number}{describe_ruling(ruling)}: {ruling.reason}"


def print_ruling(ruling: AnyRuling, league: League) -> None:
    def stamp(by: str | None, at: str | None) -> str:
        when = at and f"on {local_time(at, league)}"
        return " ".join(filter(None, [by and f"by {by}", when]))

    say_indented(ruling_line(ruling), indent=0, style="dim" if ruling.undone else "")
    if made := stamp(ruling.by, ruling.at):
        say_indented(f"Made {made}.", indent=3, style="dim")
    if undone := ruling.undone:
        say_indented(f"Undone {stamp(undone.by, undone.at)}: {undone.reason}", indent=3)


def local_time(at: str, league: League | None) -> str:
    """Return a moment to the minute, in the league's time zone. A file may hold any text."""
    try:
        moment = datetime.fromisoformat(at)
    except ValueError:
        return at
    if moment.tzinfo and league:
        moment = moment.astimezone(league.zone)
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip()


def print_effect(effect: RulingEffect, *, preview: bool) -> None:
    """Print a ruling, and the rows of the table that it changes."""
    say(("Undone: " if effect.ruling.undone else "") + ruling_line(effect.ruling))
    for warning in effect.after.warnings:
        if warning not in effect.before.warnings:
            print_warning(warning)
    changed = {row.team for row in set(effect.before.table) ^ set(effect.after.table)}
    for title, standings in (("Before", effect.before), ("After", effect.after)):
        if rows := [row for row in standings.table if row.team in changed]:
            show(team_table(title, rows))
    if not changed:
        say("The table is the same.")
    outcome = "Nothing was stored. The league is" if preview else "The league is"
    say(f"{outcome} at revision {effect.revision}.")
