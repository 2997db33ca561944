"""The API's routes that take replays."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Form, Query, UploadFile
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from backpost.analysis.conventions import ConventionName
from backpost.fairplay.audit import Audit
from backpost.library import Outcome
from backpost.report.results import Report
from backpost.signing import Verification
from backpost.sources.replay_file import ReplayFile
from backpost.web.server import jobs
from backpost.web.server.access import API
from backpost.web.server.state import Shared, name_of

routes = APIRouter(prefix=API, tags=["replays"])
# Only describes the token. The guard is what checks it.
token_scheme = Depends(
    HTTPBearer(auto_error=False, description="The server's token, or a link's secret")
)

Replay = Annotated[UploadFile, File(description="A .replay file")]
Label = Annotated[str | None, Form(max_length=100)]


@dataclass(frozen=True)
class FailedFile:
    file: str
    error: str


@dataclass(frozen=True)
class ImportState:
    id: str
    finished: bool
    done: int
    total: int | None
    results: list[Outcome | FailedFile]


@routes.post("/analyze", response_model=Report)
async def analyze(state: Shared, file: Replay, convention: ConventionName = "live") -> Any:
    """The full report on a replay. Nothing is stored."""
    replay = ReplayFile(name_of(file), await file.read())
    job = partial(jobs.analyze_file, convention=convention)
    return JSONResponse(await state.reading.run(job, replay))


@routes.post("/audit", response_model=Audit)
async def audit(state: Shared, file: Replay) -> Any:
    """Signs that a replay was edited. Nothing is stored."""
    replay = ReplayFile(name_of(file), await file.read())
    return JSONResponse(await state.reading.run(jobs.audit_file, replay))


@routes.post("/verify", response_model=Verification)
async def verify(state: Shared, file: Replay, sidecar: UploadFile | None = None) -> Any:
    """Check a replay against its sidecar and the server's trust list. Only `trusted` is proof."""
    signed = ReplayFile(name_of(file), await file.read(), sidecar=await read_sidecar(sidecar))
    return JSONResponse(await state.verifying.run(jobs.verify_file, signed))


async def read_sidecar(sidecar: UploadFile | None) -> bytes | None:
    # A browser sends a nameless, empty part for a field that was left alone.
    return await sidecar.read() if sidecar and (sidecar.filename or sidecar.size) else None


@routes.post("/import", response_model=ImportState, responses={202: {"model": ImportState}})
async def import_replays(
    state: Shared,
    files: Annotated[list[UploadFile], File(description="Replays, their sidecars, and zips")],
    league: Label = None,
    week: Label = None,
    wait: Annotated[bool, Query(description="With false, answers 202 at once")] = True,
) -> Any:
    """Add replays or zips to the library. A match counts once, however often it is sent."""
    uploads = [(name_of(file), file.size or 0, file.file) for file in files]
    job = await state.imports.start(uploads, league, week)
    if wait and job.task:
        await asyncio.shield(job.task)  # a sender who hangs up does not stop the import
        return JSONResponse(job.to_dict())
    return JSONResponse(job.to_dict(), 202, {"Location": f"/api/v1/imports/{job.id}"})


@routes.get("/imports/{import_id}", response_model=ImportState)
async def import_progress(state: Shared, import_id: str) -> Any:
    """How far a recent import has got."""
    return JSONResponse(state.imports.get(import_id).to_dict())
