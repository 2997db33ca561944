"""A captain's page, and the API's routes for submissions. Both send a series in the same way."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Form, HTTPException, Query, Response, UploadFile
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.concurrency import run_in_threadpool

from backpost.jsonable import to_plain
from backpost.library import Upload, stored_league
from backpost.library.submissions.answers import TeamFixture, team_fixtures
from backpost.library.submissions.links import Captain
from backpost.library.submissions.receiving import (
    MOST_GAMES,
    MOST_MB,
    MOST_REPLAYS,
    SubmissionAnswer,
)
from backpost.library.submissions.records import Submission, list_submissions
from backpost.text import fold
from backpost.web.pages.rendering import render
from backpost.web.server import sharing_jobs
from backpost.web.server.access import API
from backpost.web.server.gate import DEAD_LINK, Caller
from backpost.web.server.state import Sender, Shared, State, name_of

shell = APIRouter()
pages = APIRouter()
api = APIRouter(prefix=f"{API}/leagues/{{tag}}", tags=["submissions"])

_TEAM_HELP = "With the admin's token, the team to act for. A link is its own team's"


@dataclass
class _Series:
    fixture: Annotated[str, Form(description="The fixture's id")]
    won: Annotated[int, Form(ge=0, le=MOST_GAMES, description="Games that the team won")]
    lost: Annotated[int, Form(ge=0, le=MOST_GAMES, description="Games that it lost")]
    files: Annotated[list[UploadFile] | None, File(description="Replays and zips")] = None


@dataclass(frozen=True)
class Submissions:
    submissions: tuple[Submission, ...]
    team: str | None
    fixtures: tuple[TeamFixture, ...] | None  # the team's, or None if no team is named


SentSeries = Annotated[_Series, Depends()]


@shell.get("/captain")
def captain_page() -> Response:
    """This holds nothing of the league. Its script fetches the rest with the link's secret."""
    return HTMLResponse(render("captain/page.html"))


@pages.get("/captain/fixtures")
def captain_fixtures(state: Shared, caller: Sender) -> Response:
    return _fixtures_page(state, _holder_of_link(caller), None)


@pages.post("/captain/submissions")
async def captain_sends(state: Shared, caller: Sender, series: SentSeries) -> Response:
    captain = _holder_of_link(caller)
    answer = await _submit(state, captain, series)
    return await run_in_threadpool(_fixtures_page, state, captain, answer)


@api.get("/submissions", response_model=Submissions)
def submissions(
    state: Shared,
    caller: Sender,
    tag: str,
    team: Annotated[str | None, Query(description=_TEAM_HELP)] = None,
) -> Any:
    """List what was sent, the earliest first. For one team, list its fixtures too."""
    team = _team_of(caller, team)
    fixtures = team_fixtures(state.library, tag, team) if team else None
    found = Submissions(list_submissions(state.library, tag, team), team, fixtures)
    return JSONResponse(to_plain(found))


@api.post("/submissions", response_model=SubmissionAnswer)
async def submit(
    state: Shared,
    caller: Sender,
    tag: str,
    series: SentSeries,
    team: Annotated[str | None, Form(description=_TEAM_HELP)] = None,
) -> Any:
    """Send a fixture's replays and state its score. The answer is fit to relay to the captain."""
    if not (team := _team_of(caller, team)):
        raise HTTPException(422, "team: Name the team that this is sent for.")
    return JSONResponse((await _submit(state, Captain(tag, team), series)).to_dict())


def _holder_of_link(caller: Caller) -> Captain:
    if not caller.captain:
        raise HTTPException(400, DEAD_LINK)
    return caller.captain


def _team_of(caller: Caller, named: str | None) -> str | None:
    if not caller.captain:
        return named or None
    if named and fold(named) != fold(caller.captain.team):
        raise HTTPException(403, f"This link can act only for {caller.captain.team}.")
    return caller.captain.team


async def _submit(state: State, captain: Captain, series: _Series) -> SubmissionAnswer:
    # A browser sends a nameless, empty part for a field that was left alone.
    files = [file for file in series.files or () if file.filename or file.size]
    # Uploads wait on disk for their turn, so that only one submission's are in memory.
    async with state.submission_turn:
        uploads = tuple([Upload(name_of(file), await file.read()) for file in files])
        score = series.won, series.lost
        sent = sharing_jobs.Sent(state.library.path, captain, series.fixture, score, uploads)
        return await state.submitting.run(sharing_jobs.submit, sent)


def _fixtures_page(state: State, captain: Captain, answer: SubmissionAnswer | None) -> Response:
    league = stored_league(state.library, captain.tag)
    fixtures = team_fixtures(state.library, captain.tag, captain.team)
    open_ones = [fixture for fixture in fixtures if fixture.is_open]
    due = next((fixture for fixture in open_ones if fixture.state == "waiting"), None)
    page = render(
        "captain/fixtures.html",
        league=league.name or league.tag,
        team=captain.team,
        fixtures=fixtures,
        open_fixtures=open_ones,
        chosen=answer.fixture if answer and answer.problems else due,
        answer=answer,
        most_replays=MOST_REPLAYS,
        most_mb=MOST_MB,
    )
    return HTMLResponse(page)
