"""What a league shares: a private link for each team, and its public pages."""

import hashlib
import secrets
import sqlite3
from dataclasses import dataclass

from backpost.library.db.database import change_setting, insert, now, setting
from backpost.library.errors import NotFoundError
from backpost.library.labels import label
from backpost.library.league.rules import League
from backpost.library.league.schedule import no_such_team
from backpost.library.league.stored import Log, require_tag
from backpost.library.results import Record
from backpost.library.store import Library

_SECRET_BYTES = 24
_PUBLIC = "public pages "  # the league's tag follows
_SHARED = "shared"


@dataclass(frozen=True)
class TeamLink(Record):
    """A team, and when its link was made, in ISO 8601. That is None if it has no link."""

    team: str
    made_at: str | None


@dataclass(frozen=True)
class Captain:
    """Whoever holds the link of this team, in the league with this tag."""

    tag: str
    team: str


def make_link(library: Library, tag: str, team: str) -> str:
    """Give a team a link in place of any that it has, and return the link's secret.

    Only a hash is stored, so the secret cannot be had again.
    """
    tag, secret = require_tag(library, tag), secrets.token_urlsafe(_SECRET_BYTES)
    with library.database.writing() as db:
        row = {"secret_sha256": _hashed(secret), "tag": tag, "team": _delete_link(db, tag, team)}
        insert(db, "team_links", row | {"made_at": now()})
        change_setting(db, _SHARED, True)
    return secret


def link_address(base_url: str, secret: str) -> str:
    """Return the address for a captain to open.

    A browser never sends what follows the `#`, so the secret is in no log and no Referer.
    """
    return f"{base_url.rstrip('/')}/captain#{secret}"


def revoke_link(library: Library, tag: str, team: str) -> None:
    """Stop a team's link from working."""
    tag = require_tag(library, tag)
    with library.database.writing() as db:
        _delete_link(db, tag, team)


def team_links(library: Library, tag: str) -> tuple[TeamLink, ...]:
    """Return every team of a league, with when its link was made."""
    tag = require_tag(library, tag)
    with library.database.reading() as db:
        league = Log(db, tag).league()
        rows = db.execute("SELECT team, made_at FROM team_links WHERE tag = ?", (tag,))
        made = {league.team_called(team): at for team, at in rows}
    return tuple(TeamLink(team.name, made.get(team.name)) for team in league.teams)


def captain_with(library: Library, secret: str) -> Captain | None:
    """Return whose link has this secret, or None if no team's has."""
    with library.database.reading() as db:
        query = "SELECT tag, team FROM team_links WHERE secret_sha256 = ?"
        row = db.execute(query, (_hashed(secret),)).fetchone()
        team = row and Log(db, row["tag"]).league().team_called(row["team"])
    return Captain(row["tag"], team) if team else None


def set_public(library: Library, tag: str, on: bool) -> None:
    """Turn a league's public pages on or off."""
    tag = require_tag(library, tag)
    with library.database.writing() as db:
        change_setting(db, _PUBLIC + tag, on)
        if on:
            change_setting(db, _SHARED, True)


def is_public(library: Library, tag: str) -> bool:
    """Return whether the league with this tag has its public pages on."""
    with library.database.reading() as db:
        return bool(setting(db, _PUBLIC + (label(tag) or "")))


def was_ever_shared(library: Library) -> bool:
    """Return whether any link or public page has existed. A proxy that served it may remain."""
    with library.database.reading() as db:
        return bool(setting(db, _SHARED))


def require_team(league: League, name: str) -> str:
    """Return the name of the league's team that has this name or alias."""
    if team := league.team_called(name):
        return team
    raise NotFoundError(f"{league.source}: {no_such_team(league, name)}")


def _delete_link(db: sqlite3.Connection, tag: str, name: str) -> str:
    """Delete a team's link, even one that was made under an earlier name, and return the team."""
    league = Log(db, tag).league()
    team = require_team(league, name)
    for (linked,) in db.execute("SELECT team FROM team_links WHERE tag = ?", (tag,)).fetchall():
        if league.team_called(linked) == team:
            db.execute("DELETE FROM team_links WHERE tag = ? AND team = ?", (tag, linked))
    return team


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
