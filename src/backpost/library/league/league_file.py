"""Reading a league from its TOML file and its sheets, and writing one as a single file."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from backpost.disk import SHEET_SUFFIXES, PathLike
from backpost.library.league.rosters import read_roster_sheet
from backpost.library.league.rules import League, LeagueTeam, Registration, with_rulings
from backpost.library.league.rulings import KINDS, AnyRuling, Override
from backpost.library.league.schedule import fixture_problem, no_such_team, read_schedule_sheet
from backpost.library.league.toml_file import Document, Location, TomlFile
from backpost.text import fold, storable

if TYPE_CHECKING:
    from backpost.library.league.file_format import Contents

VERSION = 2
_KEYS_OF_TEAMS = ("winner", "loser", "team", "teams", "score")
_NOT_WRITTEN = ("source", "files", "warnings", "revision", "number", "origin")


def load_league(
    path: PathLike | None = None, *, rosters: PathLike | None = None, encoding: str | None = None
) -> League:
    r"""Read a league's rules, teams and rulings. docs/leagues.md describes the files.

    Args:
        path: A TOML league file, or a spreadsheet of rosters. Without it, the default rules apply.
        rosters: A further spreadsheet, whose players join those that `path` names.
        encoding: The encoding of CSV rosters, such as `cp1251`, if it is not a usual one.

    Raises:
        LeagueError: A file has a mistake. The message names the file and the line.
        BackpostError: A file cannot be read at all.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("spring.toml").write_text('name = "Spring League"\nbest_of = 5')
        >>> league = load_league("spring.toml")
        >>> league.name, league.wins_needed
        ('Spring League', 3)
    """
    if path is None or is_sheet(path):
        return _with_rosters(League(), [path, rosters], encoding)
    file, folder = TomlFile(Path(path)), Path(path).parent
    league, rulings, own_rosters, schedule = read_document(file)
    league = replace(league, files=(file.name,))
    own_path = folder / own_rosters if own_rosters else None
    league = _with_rosters(league, [own_path, rosters], encoding)
    _check_names(league, rulings, file)
    if not schedule:
        return league
    sheet = read_schedule_sheet(folder / schedule, league, encoding=encoding)
    return replace(
        league,
        fixtures=sheet.fixtures,
        files=(*league.files, str(folder / schedule)),
        warnings=(*league.warnings, *sheet.warnings),
    )


def read_document(file: Document) -> "Contents":
    """Check a league file's keys and values, and return what they describe."""
    # pydantic takes a tenth of a second to import, and most commands read no league.
    from backpost.library.league.file_format import league_in

    return league_in(file, VERSION)


def checked(league: League, /, **changes: Any) -> League:
    """Return a league as its file would read, with some of that file's keys changed.

    Raises LeagueError for any mistake that the file would be refused for.
    """
    values = league_values(league)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(values.get(key), dict):
            value = {**values[key], **value}
        values[key] = value
    document = Document(league.source or "The league", as_values(values))
    result, rulings, _, _ = read_document(document)
    _check_names(result, rulings, document)
    return result


def dump_league(league: League) -> str:
    """Return a league as one league file, with its rosters, its fixtures and every ruling.

    Example:
        >>> print(dump_league(League(name="Spring", best_of=5)), end="")
        version = 2
        name = "Spring"
        best_of = 5
    """
    return tomli_w.dumps(league_values(league))


def league_values(league: League) -> dict[str, Any]:
    """Return a league as the keys and values of a league file."""
    values = {"version": VERSION, **as_values(with_rulings(league, ()))}
    # This is the order in which they are read back, even if several were made in one second.
    in_order = sorted(league.rulings, key=lambda ruling: (ruling.at or "", bool(ruling.undone)))
    for kind in KINDS:
        if rulings := [ruling for ruling in in_order if isinstance(ruling, kind)]:
            values[kind.table] = as_values(rulings)
    return values


def as_values(part: Any) -> Any:
    """Return a part of a league as a league file holds it, without what is the default."""
    if isinstance(part, Registration):
        name, *aliases = part.names or (None,)
        person = {"name": name, "id": part.account, "aliases": aliases or None}
        return as_values(person | {"from_week": part.from_week, "to_week": part.to_week})
    if is_dataclass(part):
        spelling = {"day": "date", "roster": "players"}
        values = {}
        for field in fields(part):
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if field.name not in _NOT_WRITTEN and getattr(part, field.name) != default:
                values[spelling.get(field.name, field.name)] = getattr(part, field.name)
        return as_values(values)
    if isinstance(part, Mapping):
        return {storable(key): as_values(value) for key, value in part.items() if value is not None}
    if isinstance(part, tuple | list):
        return [as_values(item) for item in part]
    return storable(part) if isinstance(part, str) else part


def is_sheet(path: PathLike) -> bool:
    """Return whether a league's file is a spreadsheet of rosters rather than TOML."""
    return Path(path).suffix.lower() in SHEET_SUFFIXES


def _with_rosters(league: League, paths: list[PathLike | None], encoding: str | None) -> League:
    for path in filter(None, paths):
        sheet = read_roster_sheet(Path(path), encoding=encoding)
        teams = {team.name: team for team in league.teams}
        for team in sheet.teams:
            known = teams.get(league.team_called(team.name) or "")
            merged = _joined(known, team) if known else team
            teams[merged.name] = merged
        league = replace(
            league,
            source=league.source or str(path),
            files=(*league.files, str(path)),
            teams=tuple(teams.values()),
            warnings=(*league.warnings, *sheet.warnings),
        )
    return league


def _joined(known: LeagueTeam, listed: LeagueTeam) -> LeagueTeam:
    division = known.division or listed.division
    return replace(known, roster=known.roster + listed.roster, division=division)


def _check_names(
    league: League, rulings: Mapping[tuple[str, int], AnyRuling], file: Document
) -> None:
    """Refuse a name that two teams or stages share, and any use of one that the league lacks."""
    seen: set[str] = set()
    for index, team in enumerate(league.teams):
        names = {fold(name) for name in (team.name, *team.aliases)}
        if twice := names & seen:
            raise file.error(("teams", index), f"two teams go by {min(twice)}. Rename one.")
        seen |= names
    stages = [fold(stage.name) for stage in league.stages]
    for index, stage in enumerate(stages):
        if stage in stages[:index]:
            raise file.error(("stages", index), f"two stages go by {stage}. Rename one.")
    for index, fixture in enumerate(league.fixtures):
        if problem := fixture_problem(league, fixture):
            raise file.error(("fixtures", index), problem)
    for location, ruling in rulings.items():
        if not ruling.undone:
            _check_teams(ruling, league, file, location)


def _check_teams(ruling: AnyRuling, league: League, file: Document, location: Location) -> None:
    for key, name in _teams_named(ruling):
        if league.teams and not league.team_called(name):
            raise file.error((*location, key), no_such_team(league, name))
    teams: tuple[str, ...] = getattr(ruling, "teams", ())
    if len({league.team_called(name) or fold(name) for name in teams}) == 1:
        raise file.error(location, f"{teams[0]} cannot play against itself.")


def _teams_named(ruling: AnyRuling) -> Iterator[tuple[str, str]]:
    """Yield each key that must name a team, with that name. A game's winner may be a colour."""
    keys = ("blue", "orange") if isinstance(ruling, Override) else _KEYS_OF_TEAMS
    values = as_values(ruling)
    for key in keys:
        named = values.get(key) or ()
        yield from ((key, name) for name in ([named] if isinstance(named, str) else named))
