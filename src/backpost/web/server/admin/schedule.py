"""A league's schedule: read from a sheet or generated, and corrected a fixture at a time."""

from collections.abc import Sequence
from dataclasses import asdict

from fastapi import APIRouter, Response, UploadFile

from backpost.errors import BackpostError
from backpost.library import (
    Fixture,
    League,
    NotFoundError,
    ScheduleSheet,
    StaleRevisionError,
    read_schedule_sheet,
    round_robin,
    set_fixtures,
)
from backpost.library.league.editing import edit_fixture
from backpost.library.league.fixtures import Calendar
from backpost.web.server.admin.forms import (
    Field,
    Group,
    Posted,
    Stored,
    Typed,
    go_to,
    league_page,
    tag_of,
    team_field,
)
from backpost.web.server.state import Shared, name_of

routes = APIRouter()


def _by_week(fixtures: Sequence[Fixture]) -> list[tuple[int, Fixture]]:
    """Return each fixture with its place in the schedule, in the order of the weeks."""
    order = Calendar(League(fixtures=tuple(fixtures)), ()).order
    return sorted(enumerate(fixtures), key=lambda pair: order(pair[1].week))


def _schedule_page(
    league: League,
    error: BackpostError | None = None,
    *,
    sheet: ScheduleSheet | None = None,
    generated: tuple[Fixture, ...] = (),
    typed: Typed | None = None,
) -> Response:
    return league_page(
        "admin/schedule.html",
        league,
        error,
        sheet=sheet,
        generated=generated,
        typed=typed or {},
        by_week=_by_week,
    )


@routes.get("/league/schedule")
def schedule_page(league: Stored) -> Response:
    return _schedule_page(league)


@routes.post("/league/schedule/sheet")
def schedule_sheet(state: Shared, league: Stored, sheet: UploadFile, typed: Posted) -> Response:
    """Show how a sheet reads or, once the admin has seen that, use it."""
    try:
        content, encoding = sheet.file.read(), typed.text("encoding")
        read = read_schedule_sheet(content, league, name=name_of(sheet), encoding=encoding)
        if "save" not in typed:
            return _schedule_page(league, sheet=read)
        set_fixtures(state.library, tag_of(league), read.fixtures, revision=typed.whole("revision"))
    except BackpostError as error:
        return _schedule_page(league, error)
    return go_to("/league/schedule", league.tag)


@routes.post("/league/schedule/generate")
def generate_schedule(state: Shared, league: Stored, typed: Posted) -> Response:
    """Show a round robin or, once the admin has seen it, use it."""
    try:
        meetings, first_day = typed.whole("meetings") or 1, typed.day("first_day")
        fixtures = round_robin(league.teams, meetings=meetings, first_day=first_day)
        if "save" not in typed:
            return _schedule_page(league, generated=fixtures, typed=typed)
        set_fixtures(state.library, tag_of(league), fixtures, revision=typed.whole("revision"))
    except BackpostError as error:
        return _schedule_page(league, error, typed=typed)
    return go_to("/league/schedule", league.tag)


def fixture_fields(league: League) -> list[Field]:
    """Return the fields that every fixture needs."""
    teams = team_field(league, "home", "Home"), team_field(league, "away", "Away")
    return [Field("week", "Week", required=True), *teams]


def _fixture_page(
    league: League, index: int | None, typed: Typed, error: BackpostError | None = None
) -> Response:
    optional = [
        Field("day", "Date", "date"),
        Field("stage", "Stage", hint="Playoffs"),
        Field("round", "Round", hint="Semi-final"),
    ]
    return league_page(
        "admin/form.html",
        league,
        error,
        tab="Schedule",
        heading="Add a fixture" if index is None else "Change a fixture",
        back="/league/schedule",
        removes=index is not None and "Remove this fixture",
        groups=[Group("", [fixture_fields(league), optional])],
        typed=typed,
    )


@routes.get("/league/fixture")
def fixture_form(league: Stored, index: int | None = None, revision: int | None = None) -> Response:
    if index is None:
        return _fixture_page(league, None, Typed())
    # A fixture goes by its place in the schedule, which any other change may have shifted.
    if revision not in (None, league.revision):
        return _schedule_page(league, StaleRevisionError())
    if not 0 <= index < len(league.fixtures):
        raise NotFoundError("The schedule has no such fixture. It may have been removed.")
    fixture = league.fixtures[index]
    teams = {side: league.team_called(getattr(fixture, side)) for side in ("home", "away")}
    return _fixture_page(league, index, Typed.of(asdict(fixture) | Typed.of(teams)))


@routes.post("/league/fixture")
def save_fixture(
    state: Shared, league: Stored, typed: Posted, index: int | None = None
) -> Response:
    try:
        fixture = None if "remove" in typed else typed_fixture(league, typed)
        edit_fixture(
            state.library, tag_of(league), index, fixture, revision=typed.whole("revision")
        )
    except StaleRevisionError as error:
        return _schedule_page(league, error)
    except BackpostError as error:
        return _fixture_page(league, index, typed, error)
    return go_to("/league/schedule", league.tag)


def typed_fixture(league: League, typed: Typed) -> Fixture:
    """Return the fixture that a form describes."""
    typed.require(fixture_fields(league))
    optional = typed.day("day"), typed.text("stage"), typed.text("round")
    return Fixture(typed["week"], typed["home"], typed["away"], *optional)
