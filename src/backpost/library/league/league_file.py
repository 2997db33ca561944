"""Loading a league from its TOML file and its sheets of rosters."""

from dataclasses import replace
from pathlib import Path

from backpost.disk import SHEET_SUFFIXES, PathLike
from backpost.library.league.rosters import read_rosters
from backpost.library.league.rules import League
from backpost.library.league.toml_file import TomlFile
from backpost.text import fold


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
    # pydantic takes a tenth of a second to import, and most commands read no league file.
    from backpost.library.league.file_format import league_in

    file = TomlFile(Path(path))
    league, own_rosters = league_in(file)
    own_path = file.path.parent / own_rosters if own_rosters else None
    league = _with_rosters(league, [own_path, rosters], encoding)
    _check_team_names(league, file)
    return league


def is_sheet(path: PathLike) -> bool:
    """Return whether a league's file is a spreadsheet of rosters rather than TOML."""
    return Path(path).suffix.lower() in SHEET_SUFFIXES


def _with_rosters(league: League, paths: list[PathLike | None], encoding: str | None) -> League:
    for path in filter(None, paths):
        listed, warnings = read_rosters(Path(path), encoding=encoding)
        teams = {team.name: team for team in league.teams}
        for team in listed:
            known = teams.get(league.team_called(team.name) or "")
            merged = replace(known, roster=known.roster + team.roster) if known else team
            teams[merged.name] = merged
        league = replace(
            league,
            source=league.source or str(path),
            files=(*league.files, str(path)),
            teams=tuple(teams.values()),
            warnings=(*league.warnings, *warnings),
        )
    return league


def _check_team_names(league: League, file: TomlFile) -> None:
    """Refuse a name that two teams share, and a ruling on a team that the league lacks."""
    seen: set[str] = set()
    for index, team in enumerate(league.teams):
        names = {fold(name) for name in (team.name, *team.aliases)}
        if twice := names & seen:
            raise file.error(("teams", index), f"two teams go by {min(twice)}. Rename one.")
        seen |= names

    def check(name: str | None, *location: str | int) -> None:
        if name and league.teams and fold(name) not in seen:
            teams = ", ".join(team.name for team in league.teams)
            raise file.error(location, f"there is no team {name}. Teams: {teams}.")

    for index, forfeit in enumerate(league.forfeits):
        check(forfeit.winner, "forfeits", index, "winner")
        check(forfeit.loser, "forfeits", index, "loser")
        sides = {league.team_called(name) or fold(name) for name in (forfeit.winner, forfeit.loser)}
        if len(sides) == 1:
            raise file.error(("forfeits", index), f"{forfeit.winner} cannot forfeit to itself.")
    for index, adjustment in enumerate(league.adjustments):
        check(adjustment.team, "adjustments", index, "team")
    for index, override in enumerate(league.overrides):
        check(override.blue, "overrides", index, "blue")
        check(override.orange, "overrides", index, "orange")
