"""`league`: make and change a league that lives in the library."""

import tomllib
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import click

from backpost import library as api
from backpost.cli.commands import standings
from backpost.cli.options.common import Day, json_option
from backpost.cli.options.league import by_option, change_options, preview_option
from backpost.cli.options.library import DefaultGroup, with_library, with_new_library
from backpost.cli.options.table_files import encoding_option
from backpost.cli.subcommands import league_rulings, league_sharing
from backpost.cli.views import league as views
from backpost.cli.views.terminal import print_json, print_warning, say, say_indented, show, table
from backpost.disk import write_atomically
from backpost.library import Fixture, League, LeagueTeam, Library, MatchFilter
from backpost.library.labels import week_label
from backpost.library.league.editing import edit_fixture
from backpost.library.league.remembered import remembered_league, remembered_leagues
from backpost.library.league.rosters import registration
from backpost.library.review.corrections import left_out_of_league_file
from backpost.text import counted, fold

_tag_argument = click.argument("tag")
_settings_argument = click.argument("settings", nargs=-1, metavar="[KEY=VALUE]...")
_sheet_argument = click.argument("file", type=click.Path(path_type=Path), required=False)


@click.group(cls=DefaultGroup)
def league() -> None:
    """Keep a league's rules, rosters, fixtures and rulings.

    With no command, lists the leagues. TAG is the name that `import --league` takes.
    """


@league.command("list")
@with_library
def list_leagues(library: Library) -> None:
    """List the leagues that the library holds or remembers."""
    problems: list[str] = []
    rows = [
        [known.tag, known.name, known.source if known.files else "The library"]
        + [len(part) for part in (known.teams, known.fixtures, known.rulings)]
        for known in remembered_leagues(library, problems)
    ]
    _warn(problems)
    if rows:
        show(table(None, ["Tag", "Name", "Kept in", "Teams", "Fixtures", "Rulings"], rows, left=3))
    else:
        say("No league yet. Start one with `backpost league create TAG` or `league load FILE`.")


@league.command()
@_tag_argument
@_settings_argument
@by_option
@with_new_library
def create(library: Library, tag: str, settings: tuple[str, ...], by: str | None) -> None:
    """Start a league, with any settings that `league set` takes."""
    _print_revision(api.create_league(library, tag, _parse_settings(settings), by=by))


@league.command("set")
@_tag_argument
@_settings_argument
@change_options
@with_library
def set_rules(library: Library, tag: str, settings: tuple[str, ...], **change: Any) -> None:
    """Change settings, by a league file's keys. KEY= restores a default.

    As in: best_of=5 time_zone=Europe/Paris points.win=2 rules.mode=Soccar
    """
    _print_revision(api.set_rules(library, tag, _parse_settings(settings), **change))


def _parse_settings(pairs: tuple[str, ...]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise click.UsageError(f"{pair!r} is not a setting like best_of=5.")
        try:
            value = text if key == "name" else tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):  # a shell takes the quotes off a text
            value = text.split(",") if key == "tiebreaks" and text else text or None
        heading, dot, inner = key.partition(".")
        earlier = settings.get(heading)
        settings[heading] = (
            {**(earlier if isinstance(earlier, dict) else {}), inner: value} if dot else value
        )
    return settings


@league.command()
@_tag_argument
@click.argument("name")
@click.option("--best-of", type=int, metavar="N", help="The length of its series.")
@click.option("--table/--no-table", "in_table", default=True, help="Whether it earns points.")
@click.option("--week", "weeks", multiple=True, metavar="WEEK", help="A week that is in it.")
@change_options
@with_library
def stage(
    library: Library,
    tag: str,
    name: str,
    best_of: int | None,
    in_table: bool,
    weeks: tuple[str, ...],
    **change: Any,
) -> None:
    """Add a stage, such as the playoffs, or replace the one of this name."""
    stages = {fold(known.name): known for known in api.stored_league(library, tag).stages}
    stages[fold(name)] = api.Stage(name, best_of, in_table, weeks)
    _print_revision(api.set_rules(library, tag, {"stages": list(stages.values())}, **change))


@league.command()
@click.argument("file", type=click.Path(path_type=Path))
@encoding_option
@by_option
@with_new_library
def load(library: Library, file: Path, encoding: str | None, by: str | None) -> None:
    """Take a league file, with its sheets, into the library."""
    given = api.load_league(file, encoding=encoding)
    _warn(given.warnings)
    loaded = api.store_league(library, given, by=by)
    for heading, rulings in (
        ("Added", loaded.added),
        ("Undone", loaded.undone),
        ("Not in the file, and still in force", loaded.kept),
    ):
        say_indented(*(f"{heading}: {views.ruling_line(ruling)}" for ruling in rulings))
    _print_revision(loaded.league)


@league.command()
@_tag_argument
@click.option(
    "--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="Write to this file."
)
@with_library
def dump(library: Library, tag: str, output: Path | None) -> None:
    """Write a league out as one league file, with every ruling."""
    known = _league_to_read(library, tag)
    _warn(left_out_of_league_file(library, known))
    data = api.dump_league(known).encode()
    if not output:
        click.echo(data, nl=False)  # as bytes, because TOML is UTF-8 whatever the console is
    elif output.suffix.lower() != ".toml":
        raise click.UsageError(f"{output}: a league file's name ends in .toml.")
    else:
        write_atomically(output, data)
        say(f"Wrote {output}.")


@league.command()
@_tag_argument
@_sheet_argument
@encoding_option
@preview_option
@change_options
@with_library
def rosters(
    library: Library,
    tag: str,
    file: Path | None,
    encoding: str | None,
    preview: bool,
    **change: Any,
) -> None:
    """Show the rosters, or replace them with a sheet's and show how it was read."""
    if not file:
        show(views.roster_table(_league_to_read(library, tag).teams))
        return
    sheet = api.read_roster_sheet(file, encoding=encoding)
    show(views.column_table(sheet.columns), views.roster_table(sheet.teams))
    _warn(sheet.warnings)
    if not preview:
        _print_revision(api.set_teams(library, tag, sheet.teams, **change))


@league.command()
@_tag_argument
@click.argument("name")
@click.option("--rename", metavar="NAME", help="Its new name.")
@click.option("--division", metavar="NAME", help='Its division; "" for none.')
@click.option("--add", multiple=True, metavar="PLAYER[=ID]", help="Add or correct a player.")
@click.option("--drop", multiple=True, metavar="PLAYER", help="Take a player off its roster.")
@click.option("--remove", is_flag=True, help="Take the team out of the league.")
@change_options
@with_library
def team(
    library: Library,
    tag: str,
    name: str,
    rename: str | None,
    division: str | None,
    add: tuple[str, ...],
    drop: tuple[str, ...],
    remove: bool,
    **change: Any,
) -> None:
    """Add, correct or remove one team."""
    current = api.stored_league(library, tag)
    known = current.team_called(name)
    old = next((each for each in current.teams if each.name == known), LeagueTeam(name))
    new = [entry for text in add for entry in registration(text.split("=", 1))]
    listed = {fold(name) for entry in old.roster for name in (*entry.names, entry.account or "")}
    if missing := [player for player in drop if fold(player) not in listed]:
        raise click.UsageError(f"{missing[0]} is not on the roster of {old.name}.")
    gone = set(map(fold, (*drop, *(name for entry in new for name in entry.names))))
    kept = [e for e in old.roster if gone.isdisjoint(map(fold, (*e.names, e.account or "")))]
    division = old.division if division is None else division or None
    edited = (
        None if remove else LeagueTeam(rename or old.name, old.aliases, (*kept, *new), division)
    )
    _print_revision(api.edit_team(library, tag, name if remove else known, edited, **change))


@league.command()
@_tag_argument
@_sheet_argument
@click.option("--round-robin", is_flag=True, help="Generate one, within each division.")
@click.option("--meetings", type=int, default=1, metavar="N", help="How often two teams meet.")
@click.option("--start", type=Day(), help="The date of the round robin's first week.")
@encoding_option
@preview_option
@change_options
@with_library
def schedule(
    library: Library,
    tag: str,
    file: Path | None,
    round_robin: bool,
    meetings: int,
    start: date | None,
    encoding: str | None,
    preview: bool,
    **change: Any,
) -> None:
    """Replace the schedule with a sheet's, or with a round robin."""
    if bool(file) == round_robin:
        raise click.UsageError(
            "Give a sheet or --round-robin. `league fixtures` shows the schedule."
        )
    current = api.stored_league(library, tag)
    if file:
        sheet = api.read_schedule_sheet(file, current, encoding=encoding)
        fixtures = sheet.fixtures
        show(views.column_table(sheet.columns), views.schedule_table(fixtures))
        _warn(sheet.warnings)
    else:
        fixtures = api.round_robin(current.teams, meetings=meetings, first_day=start)
        show(views.schedule_table(fixtures))
    if not preview:
        _print_revision(api.set_fixtures(library, tag, fixtures, **change))


@league.command()
@_tag_argument
@click.argument("week")
@click.argument("home")
@click.argument("away")
@click.option("--date", "day", type=Day(), help="The day on which it is due.")
@click.option("--stage", metavar="NAME", help="Its stage.")
@click.option("--round", "round_name", metavar="NAME", help="Its round, such as Final.")
@click.option("--remove", is_flag=True, help="Take it off the schedule.")
@change_options
@with_library
def fixture(
    library: Library,
    tag: str,
    week: str,
    home: str,
    away: str,
    day: date | None,
    stage: str | None,
    round_name: str | None,
    remove: bool,
    **change: Any,
) -> None:
    """Add, correct or remove the fixture of two teams in one week."""
    current = api.stored_league(library, tag)

    def identity(of: Fixture) -> tuple[str | None, set[str]]:
        return week_label(of.week), {current.team_called(t) or fold(t) for t in (of.home, of.away)}

    new = Fixture(week, home, away, day, stage, round_name)
    index = next((n for n, f in enumerate(current.fixtures) if identity(f) == identity(new)), None)
    if index is not None:
        old = current.fixtures[index]
        new = Fixture(week, home, away, day or old.day, stage or old.stage, round_name or old.round)
    elif remove:
        raise click.UsageError(f"{home} and {away} have no fixture in week {week}.")
    _print_revision(edit_fixture(library, tag, index, None if remove else new, **change))


@league.command()
@_tag_argument
@click.option("--week", metavar="WEEK", help="Only this week.")
@json_option
@with_library
def fixtures(library: Library, tag: str, week: str | None, as_json: bool) -> None:
    """Each fixture as played, waiting, held or forfeited."""
    where = MatchFilter(league=tag, week=week)
    states = api.league_standings(library, _league_to_read(library, tag), where, leaders=0).fixtures
    if as_json:
        for state in states:
            print_json(state.to_dict())
    elif states:
        show(views.fixture_table(None, states))
    else:
        say("No fixtures. Add them with `backpost league schedule`.")


@league.command()
@_tag_argument
@json_option
@with_library
def rulings(library: Library, tag: str, as_json: bool) -> None:
    """Every ruling, with who made it, when and why."""
    known = _league_to_read(library, tag)
    for ruling in known.rulings:
        if as_json:
            print_json({"kind": ruling.table, **ruling.to_dict()})
        else:
            views.print_ruling(ruling, known)
    if not as_json:
        say(f"{counted(len(known.rulings), 'ruling')}.")


def _league_to_read(library: Library, tag: str) -> League:
    """Return a league from a remembered file, or else from the library."""
    return remembered_league(library, tag) or api.stored_league(library, tag)


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        print_warning(warning)


def _print_revision(stored: League) -> None:
    parts = counted(len(stored.teams), "team"), counted(len(stored.fixtures), "fixture")
    say(f"League {stored.tag} is at revision {stored.revision}, with {' and '.join(parts)}.")


for _command in (*league_rulings.COMMANDS, *league_sharing.COMMANDS, standings.stats):
    league.add_command(_command)
