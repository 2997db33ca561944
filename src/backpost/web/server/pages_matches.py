"""The pages that list, show and verify replays, and the API overview."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from backpost.coaching.advice import coach
from backpost.demo import SAMPLE_REPLAY
from backpost.errors import BackpostError
from backpost.library import MatchFilter
from backpost.library.players.accounts import find_player, set_me
from backpost.library.players.owner import owner
from backpost.sources.game_folders import candidate_folders, game_folders
from backpost.sources.replay_file import ReplayFile
from backpost.web.handover import TICKET_PATTERN, take_paths
from backpost.web.pages.rendering import player_url, render
from backpost.web.server import jobs
from backpost.web.server.api_files import read_sidecar
from backpost.web.server.paging import ROWS_PER_PAGE, Pager
from backpost.web.server.state import Shared, State, Where, name_of

routes = APIRouter()


def page(template: str, status: int = 200, /, **context: Any) -> Response:
    return HTMLResponse(render(template, **context), status)


@routes.get("/")
def matches(state: Shared, where: Where, pager: Pager) -> Response:
    library = state.library
    found = library.matches(where, limit=ROWS_PER_PAGE, offset=pager.offset)
    facets = library.facets()
    is_front_page = where == MatchFilter() and not pager.offset
    me = owner(library) if is_front_page else None
    return page(
        "app/matches.html",
        found=found,
        coaching=me and coach(library, me.id),
        player_url=player_url,
        where=where,
        player_name=where.player and find_player(library, where.player).name,
        is_filtered=where != MatchFilter(),
        is_empty=not found.total and not library.count(),
        facets=facets,
        size_names=[f"{size}v{size}" for size in facets.team_sizes],
        paging=pager.links(found.total),
        upload_mb=state.access.upload_mb,
        asks_who=state.watcher and is_front_page and found.total and not me,
        **_watching(state),
    )


def _watching(state: State) -> dict[str, Any]:
    if not state.watcher:
        return {"watch": None}
    return {
        "watch": state.watcher.status(),
        "revision": state.library.revision,
        "folders": game_folders(),
        "expected_folder": candidate_folders()[0],
    }


@routes.get("/watching")
def watching(state: Shared) -> Response:
    """Return the part of the first page that says what the watcher is doing."""
    return page("app/watching.html", **_watching(state)) if state.watcher else Response()


@routes.post("/open")
async def open_files(
    state: Shared, ticket: Annotated[str, Form(pattern=TICKET_PATTERN)]
) -> Response:
    """Start to import the files that were dropped on the program, or named with `--open`."""
    job = await state.imports.start_local(take_paths(ticket))
    return JSONResponse(job.to_dict())


@routes.post("/me")
def choose_me(state: Shared, id: Annotated[str, Form()]) -> Response:
    set_me(state.library, id)
    return RedirectResponse("/", 303)


async def _stored(state: State, match: str) -> jobs.Stored:
    entry = await asyncio.to_thread(state.library.match, match)
    return jobs.Stored(state.library.path, entry.id)


@routes.get("/matches/{match}")
async def match_page(state: Shared, match: str) -> Response:
    return HTMLResponse(await state.pages.run(jobs.match_page, await _stored(state, match)))


@routes.get("/matches/{match}/report.html")
async def match_file(state: Shared, match: str) -> Response:
    stored = await _stored(state, match)
    disposition = f'attachment; filename="backpost-{stored.match_id}.html"'
    content = await state.pages.run(jobs.match_file, stored)
    return HTMLResponse(content, headers={"Content-Disposition": disposition})


@routes.get("/matches/{match}/replay")
def replay_file(state: Shared, match: str) -> Response:
    match_id = state.library.match(match).id
    headers = {"Content-Disposition": f'attachment; filename="{match_id}.replay"'}
    content = state.library.replay_bytes(match_id)
    return Response(content, headers=headers, media_type="application/octet-stream")


@routes.get("/sample")
async def sample(state: Shared) -> Response:
    return HTMLResponse(await state.pages.run(jobs.loose_page, ReplayFile(str(SAMPLE_REPLAY))))


@routes.get("/verify")
def verify_form() -> Response:
    return page("app/verify.html", result=None, audit=None, error=None)


@routes.post("/verify")
async def verify(state: Shared, file: UploadFile, sidecar: UploadFile | None = None) -> Response:
    signed = ReplayFile(name_of(file), await file.read(), sidecar=await read_sidecar(sidecar))
    result = audit = error = None
    try:
        result = await state.verifying.run(jobs.verify_file, signed)
        audit = await state.reading.run(jobs.audit_file, signed)
    except BackpostError as failure:
        error = str(failure)
    return page("app/verify.html", result=result, audit=audit, error=error)


@routes.get("/api")
def api_overview(request: Request) -> Response:
    return page("app/api.html", description=request.app.openapi(), address=str(request.base_url))
