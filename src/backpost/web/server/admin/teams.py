"""A league's teams: read from a sheet, and corrected one at a time."""

from fastapi import APIRouter, Response, UploadFile

from backpost.errors import BackpostError
from backpost.library import (
    League,
    LeagueTeam,
    NotFoundError,
    Registration,
    RosterSheet,
    StaleRevisionError,
    edit_team,
    read_roster_sheet,
    set_teams,
)
from backpost.library.league.rosters import registration
from backpost.web.server.admin.forms import (
    Field,
    Group,
    Posted,
    Stored,
    Typed,
    go_to,
    league_page,
    tag_of,
)
from backpost.web.server.state import Shared, name_of

routes = APIRouter()

_SPARE_ROWS = 3


def _teams_page(
    league: League, error: BackpostError | None = None, *, sheet: RosterSheet | None = None
) -> Response:
    kept = {league.team_called(team.name) for team in sheet.teams} if sheet else None
    dropped = [team.name for team in league.teams if kept is not None and team.name not in kept]
    return league_page("admin/teams.html", league, error, sheet=sheet, dropped=dropped)


@routes.get("/league/teams")
def teams_page(league: Stored) -> Response:
    return _teams_page(league)


@routes.post("/league/teams/sheet")
def roster_sheet(state: Shared, league: Stored, sheet: UploadFile, typed: Posted) -> Response:
    """Show how a sheet reads or, once the admin has seen that, use it."""
    try:
        content, encoding = sheet.file.read(), typed.text("encoding")
        read = read_roster_sheet(content, name=name_of(sheet), encoding=encoding)
        if "save" not in typed:
            return _teams_page(league, sheet=read)
        set_teams(state.library, tag_of(league), read.teams, revision=typed.whole("revision"))
    except BackpostError as error:
        return _teams_page(league, error)
    return go_to("/league/teams", league.tag)


def _team(league: League, name: str) -> LeagueTeam:
    """Return the team that has this name or, given none, an empty one to fill in."""
    if not name:
        return LeagueTeam("")
    for team in league.teams:
        if team.name == league.team_called(name):
            return team
    raise NotFoundError(f"The league has no team {name}. It may have been removed.")


def _team_page(
    league: League, team: LeagueTeam, typed: Typed | None = None, error: BackpostError | None = None
) -> Response:
    values: dict[str, object] = {"name": team.name, "division": team.division}
    values["aliases"] = "\n".join(team.aliases)
    for row, player in enumerate(team.roster):
        values[f"player{row}"], values[f"id{row}"] = next(iter(player.names), None), player.account
        values[f"from{row}"], values[f"to{row}"] = player.from_week, player.to_week
    about = [
        [Field("name", "Name", required=True), Field("division", "Division")],
        [Field("aliases", "Other names, one on each line", "lines")],
    ]
    players = [
        [
            Field(f"player{row}", "Player"),
            Field(f"id{row}", "Account id or profile link"),
            Field(f"from{row}", "From week", "whole"),
            Field(f"to{row}", "To week", "whole"),
        ]
        for row in range(len(team.roster) + _SPARE_ROWS)
    ]
    how = "An id is safer than a name. Clear a player's name and id to take them off the roster."
    return league_page(
        "admin/form.html",
        league,
        error,
        tab="Teams",
        heading=team.name or "Add a team",
        back="/league/teams",
        removes=team.name and "Remove this team",
        groups=[Group("Team", about), Group("Roster", players, how)],
        typed=typed or Typed.of(values),
    )


@routes.get("/league/team")
def team_form(league: Stored, team: str = "") -> Response:
    return _team_page(league, _team(league, team))


@routes.post("/league/team")
def save_team(state: Shared, league: Stored, typed: Posted, team: str = "") -> Response:
    old = _team(league, team)
    try:
        new = None if "remove" in typed else _typed_team(typed, old)
        revision = typed.whole("revision")
        edit_team(state.library, tag_of(league), old.name or None, new, revision=revision)
    except StaleRevisionError as error:
        return _team_page(league, old, None, error)
    except BackpostError as error:
        if "remove" in typed:
            refusal = BackpostError(
                f"{old.name} cannot be removed while a fixture or a ruling names it. "
                "Remove its fixtures and undo its rulings first."
            )
            return _team_page(league, old, None, refusal)
        return _team_page(league, old, typed, error)
    return go_to("/league/teams", league.tag)


def _typed_team(typed: Typed, old: LeagueTeam) -> LeagueTeam:
    typed.require([Field("name", "Name", required=True)])
    roster: list[Registration] = []
    for row in range(len(old.roster) + _SPARE_ROWS):
        name, account = typed.text(f"player{row}"), typed.text(f"id{row}")
        if account and not any(
            found.account or found.names != (account,) for found in registration([account])
        ):
            raise BackpostError(
                f'"{account}" is not an account id. Give one like steam:76561190000000001, '
                "or a profile's link that holds one."
            )
        texts = [text for text in (name, account) if text]
        # The form shows only a player's first name, so the others stay while that one does.
        if row < len(old.roster) and old.roster[row].names[:1] == (name,):
            texts += old.roster[row].names[1:]
        roster += registration(texts, typed.whole(f"from{row}"), typed.whole(f"to{row}"))
    aliases = tuple(filter(None, map(str.strip, typed.get("aliases", "").splitlines())))
    return LeagueTeam(typed["name"].strip(), aliases, tuple(roster), typed.text("division"))
