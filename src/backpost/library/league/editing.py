"""Making a league in the library, and changing its settings, teams and fixtures.

Each function takes the library and the league's tag, and two optional keywords. `by` is who makes
the change. `revision` is the league's revision as they last saw it: if it has moved on since,
StaleRevisionError is raised. A mistake raises LeagueError. Either way nothing is stored.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from backpost.library.errors import LeagueError, NotFoundError, StaleRevisionError
from backpost.library.labels import label
from backpost.library.league.league_file import checked
from backpost.library.league.rules import Fixture, League, LeagueTeam
from backpost.library.league.rulings import (
    KINDS,
)
from backpost.library.league.schedule import no_such_team
from backpost.library.league.stored import Log, require_tag
from backpost.library.store import Library
from backpost.tables import column_key

NOT_SETTINGS = {"version", "tag", "rosters", "teams", "fixtures", *(kind.table for kind in KINDS)}


@contextmanager
def changing(library: Library, tag: str, by: str | None, revision: int | None) -> Iterator[Log]:
    """Open a league's log for writing, unless the league has moved on from `revision`."""
    tag = require_tag(library, tag)
    with library.database.writing() as db:
        log = Log(db, tag, by)
        if revision is not None and revision != log.revision:
            raise StaleRevisionError(
                f"League {tag}: has changed since revision {revision}, and is at {log.revision}. "
                "Nothing was stored. Look at it again, then repeat this if it still applies."
            )
        yield log


def _set_up(log: Log, league: League, /, **changes: Any) -> League:
    log.add_setup(checked(league, **changes))
    return log.league()


def _settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    settings = {column_key(key): value for key, value in settings.items()}
    if refused := sorted(settings.keys() & NOT_SETTINGS):
        raise LeagueError(f"{refused[0]} is not a setting. See `backpost league --help`.")
    return settings


def create_league(
    library: Library, tag: str, settings: Mapping[str, Any] | None = None, *, by: str | None = None
) -> League:
    """Start a league in the library. Matches that are imported under its `tag` are its games.

    `settings` are those of `set_rules`. Raises LeagueError if the tag is empty or taken.

    Example:
        >>> with Library() as library:
        ...     create_league(library, "spring", {"best_of": 5}).revision
        1
    """
    if not (key := label(tag)):
        raise LeagueError("A league needs a tag, such as spring.")
    with library.database.writing() as db:
        log = Log(db, key, by)
        if log.revision:
            raise LeagueError(f"League {key}: is in the library already. Choose another tag.")
        return _set_up(log, League(tag=key, source=f"League {key}"), **_settings(settings or {}))


def set_rules(
    library: Library,
    tag: str,
    settings: Mapping[str, Any],
    *,
    by: str | None = None,
    revision: int | None = None,
) -> League:
    """Change some of a league's settings, and return the league.

    `settings` has a league file's keys and values, such as `best_of`, `time_zone`, `points`,
    `rules` and `stages`. None puts a key back to its default. `points` and `rules` keep the keys
    that are not given.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     set_rules(library, "spring", {"rules": {"team_size": 3}}).rules.team_size
        3
    """
    with changing(library, tag, by, revision) as log:
        return _set_up(log, log.league(), **_settings(settings))


def set_teams(
    library: Library,
    tag: str,
    teams: Sequence[LeagueTeam],
    *,
    by: str | None = None,
    revision: int | None = None,
) -> League:
    r"""Replace a league's teams and rosters, as with those of a sheet, and return the league.

    A team that the league has keeps its name and aliases, and its division unless it is given one.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     sheet = read_roster_sheet(b"team,player\nOwls,Ada")
        ...     set_teams(library, "spring", sheet.teams).teams[0].name
        'Owls'
    """
    with changing(library, tag, by, revision) as log:
        league = log.league()
        known = {team.name: team for team in league.teams}
        kept = [
            replace(old, roster=team.roster, division=team.division or old.division)
            if (old := known.get(league.team_called(team.name) or ""))
            else team
            for team in teams
        ]
        return _set_up(log, league, teams=kept)


def edit_team(
    library: Library,
    tag: str,
    name: str | None,
    team: LeagueTeam | None,
    *,
    by: str | None = None,
    revision: int | None = None,
) -> League:
    """Put `team`, with its roster, in place of the one called `name`, and return the league.

    With no `name` the team is added, and with no `team` the named one is removed. A renamed team
    keeps its old name as an alias, so that its fixtures and rulings still find it.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     _ = edit_team(library, "spring", None, LeagueTeam("Owls"))
        ...     edit_team(library, "spring", "owls", LeagueTeam("Night Owls")).teams[0].aliases
        ('Owls',)
    """
    with changing(library, tag, by, revision) as log:
        league = log.league()
        old = league.team_called(name)
        if name and not old:
            raise NotFoundError(f"{league.source}: {no_such_team(league, name)}")
        if old and team and label(old) not in map(label, (team.name, *team.aliases)):
            team = replace(team, aliases=(*team.aliases, old))
        teams = [team if each.name == old else each for each in league.teams]
        return _set_up(log, league, teams=list(filter(None, teams if old else [*teams, team])))


def set_fixtures(
    library: Library,
    tag: str,
    fixtures: Sequence[Fixture],
    *,
    by: str | None = None,
    revision: int | None = None,
) -> League:
    """Replace a league's schedule, as with a sheet's or a round robin, and return the league.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     len(set_fixtures(library, "spring", [Fixture("1", "Owls", "Foxes")]).fixtures)
        1
    """
    with changing(library, tag, by, revision) as log:
        return _set_up(log, log.league(), fixtures=list(fixtures))


def edit_fixture(
    library: Library,
    tag: str,
    index: int | None,
    fixture: Fixture | None,
    *,
    by: str | None = None,
    revision: int | None = None,
) -> League:
    """Put `fixture` in place of the one at `index` in `League.fixtures`, and return the league.

    With no `index` the fixture is added, and with no `fixture` the one at `index` is removed.
    """
    with changing(library, tag, by, revision) as log:
        league = log.league()
        fixtures = list(league.fixtures)
        if index is not None and not 0 <= index < len(fixtures):
            raise NotFoundError(f"{league.source}: has no such fixture. See `league fixtures`.")
        start = len(fixtures) if index is None else index
        fixtures[start : start + 1] = [fixture] if fixture else []
        return _set_up(log, league, fixtures=fixtures)
