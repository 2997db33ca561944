"""The pages that list, show and verify replays, and the API overview."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from backpost.coaching.advice import coach
from backpost.demo import SAMPLE_REPLAY
from backpost.errors import BackpostError
from backpost.library import MatchFilter
from backpost.library.players.accounts import find_player
from backpost.library.players.whose import owner
from backpost.sources.replay_file import ReplayFile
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
    me = owner(library) if where == MatchFilter() and not pager.offset else None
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
    )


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
