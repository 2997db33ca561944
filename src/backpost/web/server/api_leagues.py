"""The API's routes with which an admin sets up a league and rules on it."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from backpost import library as api
from backpost.jsonable import Plain, to_plain
from backpost.library import League, Library, MatchFilter
from backpost.library.league.editing import NOT_SETTINGS
from backpost.library.league.league_file import league_values
from backpost.library.league.rulings import KINDS, AnyRuling
from backpost.library.submissions import links
from backpost.web.server.access import API
from backpost.web.server.state import Shared, name_of

routes = APIRouter(prefix=f"{API}/leagues", tags=["leagues"])

_KINDS = {kind.table: kind for kind in KINDS}
Text = Annotated[str, Field(min_length=1, max_length=2000)]


class _Body(BaseModel, extra="forbid"):
    by: Text | None = Field(None, description="Who decides, for the record")


class _Change(_Body):
    revision: int | None = Field(None, description="Refuse if the league has changed since this")


class NewLeague(_Body):
    tag: Annotated[str, Field(pattern="^[^/]+$", max_length=100)]
    settings: dict[str, Any] = Field({}, description="A league file's keys, such as best_of")


class NewSettings(_Change):
    settings: dict[str, Any] = Field(description="A league file's keys. Null restores a default")


class NewRuling(_Change):
    kind: Literal[*_KINDS]  # type: ignore[valid-type]
    ruling: dict[str, Any] = Field(description="Its fields, as the list of rulings gives them")
    preview: bool = False


class Undo(_Change):
    reason: Text
    preview: bool = False


class Note(_Body):
    note: Text


class Switch(BaseModel):
    on: bool


class TeamName(BaseModel):
    team: Text


# These classes describe the answers in the OpenAPI document.
@dataclass(frozen=True)
class AboutLeague:
    tag: str
    revision: int
    is_public: bool
    settings: dict[str, Any]


@dataclass(frozen=True)
class Leagues:
    leagues: list[AboutLeague]


@dataclass(frozen=True)
class Teams:
    teams: list[api.LeagueTeam]
    links: list[links.TeamLink]


@dataclass(frozen=True)
class NewLink:
    secret: str
    address: str


@dataclass(frozen=True)
class Queue:
    items: list[api.ReviewItem]
    revision: int


@dataclass(frozen=True)
class ListedRuling:
    kind: str
    text: str
    ruling: AnyRuling


@dataclass(frozen=True)
class Rulings:
    rulings: list[ListedRuling]
    revision: int


@routes.get("", response_model=Leagues)
def leagues(state: Shared) -> Any:
    """List the leagues that the library holds."""
    found = (api.stored_league(state.library, tag) for tag in api.stored_tags(state.library))
    return JSONResponse({"leagues": [_about(state.library, league) for league in found]})


@routes.post("", response_model=AboutLeague)
def create_league(state: Shared, body: NewLeague) -> Any:
    """Start a league."""
    league = api.create_league(state.library, body.tag, body.settings, by=body.by)
    return JSONResponse(_about(state.library, league))


@routes.get("/{tag}", response_model=AboutLeague)
def league(state: Shared, tag: str) -> Any:
    """Get a league's revision, and the settings that are not at their defaults."""
    return JSONResponse(_about(state.library, api.stored_league(state.library, tag)))


@routes.patch("/{tag}", response_model=AboutLeague)
def set_rules(state: Shared, tag: str, body: NewSettings) -> Any:
    """Change some of a league's settings."""
    changed = api.set_rules(state.library, tag, body.settings, by=body.by, revision=body.revision)
    return JSONResponse(_about(state.library, changed))


@routes.put("/{tag}/public", response_model=AboutLeague)
def set_public(state: Shared, tag: str, body: Switch) -> Any:
    """Turn a league's public pages on or off."""
    links.set_public(state.library, tag, body.on)
    return league(state, tag)


@routes.get("/{tag}/teams", response_model=Teams)
def teams(state: Shared, tag: str) -> Any:
    """List a league's teams with their rosters, and say which have a link."""
    found = api.stored_league(state.library, tag).teams
    return JSONResponse(to_plain({"teams": found, "links": links.team_links(state.library, tag)}))


@dataclass
class _Sheet:
    file: UploadFile
    encoding: Annotated[str | None, Form(max_length=40)] = None
    preview: Annotated[bool, Form(description="Only say how it is read")] = False
    by: Annotated[str | None, Form(max_length=100)] = None
    revision: Annotated[int | None, Form()] = None


@routes.put("/{tag}/teams", response_model=api.RosterSheet)
def set_teams(state: Shared, tag: str, sent: Annotated[_Sheet, Depends()]) -> Any:
    """Replace a league's teams by those of a sheet, and say how it was read."""
    data, name = sent.file.file.read(), name_of(sent.file)
    sheet = api.read_roster_sheet(data, name=name, encoding=sent.encoding)
    if not sent.preview:
        api.set_teams(state.library, tag, sheet.teams, by=sent.by, revision=sent.revision)
    return JSONResponse(sheet.to_dict())


@routes.put("/{tag}/fixtures", response_model=api.ScheduleSheet)
def set_fixtures(state: Shared, tag: str, sent: Annotated[_Sheet, Depends()]) -> Any:
    """Replace a league's schedule by that of a sheet, and say how it was read."""
    data, rules = sent.file.file.read(), api.stored_league(state.library, tag)
    sheet = api.read_schedule_sheet(data, rules, name=name_of(sent.file), encoding=sent.encoding)
    if not sent.preview:
        api.set_fixtures(state.library, tag, sheet.fixtures, by=sent.by, revision=sent.revision)
    return JSONResponse(sheet.to_dict())


@routes.post("/{tag}/links", response_model=NewLink)
def make_link(state: Shared, request: Request, tag: str, body: TeamName) -> Any:
    """Give a team a private link, in place of any that it has. It is shown only this once."""
    secret = links.make_link(state.library, tag, body.team)
    made = NewLink(secret, links.link_address(str(request.base_url), secret))
    return JSONResponse(to_plain(made), headers={"Cache-Control": "no-store"})


@routes.delete("/{tag}/links", response_model=Teams)
def revoke_link(state: Shared, tag: str, team: str) -> Any:
    """Stop a team's link from working."""
    links.revoke_link(state.library, tag, team)
    return teams(state, tag)


@routes.get("/{tag}/review", response_model=Queue)
def review(state: Shared, tag: str, week: str | None = None, dismissed: bool = False) -> Any:
    """List what an admin should look at, with the remedies. This holds fair-play evidence."""
    rules, where = api.stored_league(state.library, tag), MatchFilter(week=week or None)
    items = api.review_queue(state.library, rules, where, dismissed=dismissed)
    return JSONResponse({"items": to_plain(items), "revision": rules.revision})


@routes.post("/{tag}/review/{item}/dismiss", response_model=api.ReviewItem)
def dismiss(state: Shared, tag: str, item: str, body: Note) -> Any:
    """Close a review item. A game that it holds then counts as it is."""
    rules = api.stored_league(state.library, tag)
    return JSONResponse(api.dismiss(state.library, item, body.note, rules, by=body.by).to_dict())


@routes.post("/{tag}/review/{item}/reopen", response_model=api.ReviewItem)
def reopen(state: Shared, tag: str, item: str, body: Note) -> Any:
    """Open a dismissed item again."""
    rules = api.stored_league(state.library, tag)
    reopened = api.reopen(state.library, item, rules, note=body.note, by=body.by)
    return JSONResponse(reopened.to_dict())


@routes.get("/{tag}/rulings", response_model=Rulings)
def rulings(state: Shared, tag: str) -> Any:
    """List every ruling, undone ones included, with who made it, when and why."""
    rules = api.stored_league(state.library, tag)
    listed = [ListedRuling(each.table, api.describe_ruling(each), each) for each in rules.rulings]
    return JSONResponse({"rulings": to_plain(listed), "revision": rules.revision})


@routes.post("/{tag}/rulings", response_model=api.RulingEffect)
def add_ruling(state: Shared, tag: str, body: NewRuling) -> Any:
    """Make or preview a ruling, and get the standings before and after it."""
    options = body.model_dump(include={"by", "revision", "preview"})
    return JSONResponse(api.add_ruling(state.library, tag, _ruling(body), **options).to_dict())


@routes.post("/{tag}/rulings/{number}/undo", response_model=api.RulingEffect)
def undo_ruling(state: Shared, tag: str, number: int, body: Undo) -> Any:
    """Undo a ruling, or preview that. The ruling stays on record."""
    return JSONResponse(api.undo_ruling(state.library, tag, number, **body.model_dump()).to_dict())


def _about(library: Library, league: League) -> Plain:
    tag = league.tag or ""
    settings = {key: v for key, v in league_values(league).items() if key not in NOT_SETTINGS}
    about = AboutLeague(tag, league.revision or 0, links.is_public(library, tag), settings)
    plain: Plain = to_plain(about)
    return plain


def _ruling(body: NewRuling) -> AnyRuling:
    """A key that is not known is refused, because a mistyped one would change the ruling."""
    kind = _KINDS[body.kind]
    if unknown := sorted(body.ruling.keys() - {field.name for field in fields(kind)}):
        raise HTTPException(422, f"ruling: {body.kind} have no field {unknown[0]}.")
    try:
        return TypeAdapter(kind).validate_python(body.ruling)
    except ValidationError as error:
        faults = [{**fault, "loc": ("body", "ruling", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None
