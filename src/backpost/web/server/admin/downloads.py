"""Everything that an admin takes away: the site, replays, exports, the bundle and a backup."""

import re
import shutil
from importlib.util import find_spec
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from backpost.disk import scratch_folder
from backpost.errors import BackpostError
from backpost.library import League, MatchFilter, NotFoundError
from backpost.library.export import TABLES
from backpost.library.receipts import league_chain
from backpost.web.server.admin import files
from backpost.web.server.admin.forms import AnyLeague, Asked, Stored, go_to, league_page, tag_of
from backpost.web.server.state import Shared, State

routes = APIRouter()

_LONGEST_STEM = 80


def _page(
    state: State, league: League | str, error: BackpostError | None = None, **context: object
) -> Response:
    tag = tag_of(league) or None
    return league_page(
        "admin/downloads.html",
        league,
        error,
        **{"warnings": (), "asked": {}, "refreshed": None, **context},
        weeks=state.library.facets().weeks,
        tables=list(TABLES),
        formats=["csv", "jsonl", *(["parquet"] if find_spec("pyarrow") else [])],
        is_signing=league_chain(state.library, tag) is not None,
        has_matches=bool(state.library.count(MatchFilter(league=tag))),
    )


@routes.get("/league/downloads")
def downloads_page(state: Shared, league: AnyLeague, refreshed: int | None = None) -> Response:
    return _page(state, league, refreshed=refreshed)


@routes.get("/league/download")
async def download(
    state: Shared,
    league: AnyLeague,
    asked: Asked,
    what: str,
    week: str = "",
    format: Literal["csv", "jsonl", "parquet"] = "csv",
    anyway: bool = False,
) -> Response:
    """Send a file. One that lacks something is sent only once the admin has been told so."""
    if what not in (*files.WRITERS, *TABLES):
        raise NotFoundError("There is no such download.")
    tag = tag_of(league)
    parts = ["backpost" if what == "backup" else tag[:_LONGEST_STEM], week and f"week {week[:9]}"]
    stem = re.sub(r"[^a-z0-9]+", "-", " ".join([*parts, what]).lower()).strip("-")
    suffix = files.WRITERS[what][0] if what in files.WRITERS else format
    folder = scratch_folder()
    clear = BackgroundTask(shutil.rmtree, folder, ignore_errors=True)
    where = MatchFilter(league=tag or None, week=week or None)
    order = files.Order(state.library.path, what, where, folder / f"{stem}.{suffix}")
    try:
        warnings = await state.reading.run(files.write, order)
    except BackpostError as error:
        message = str(error).replace(str(order.output), order.output.name)
        response = _page(state, league, BackpostError(message))
    else:
        if warnings and not anyway:
            response = _page(state, league, warnings=warnings, asked=asked)
        else:
            response = FileResponse(order.output, filename=order.output.name)
    response.background = clear
    return response


@routes.post("/league/sign")
async def start_signing(state: Shared, league: Stored) -> Response:
    try:
        problems = await state.reading.run(
            files.start_signing, (state.library.path, tag_of(league))
        )
    except BackpostError as error:
        return _page(state, league, error)
    if problems:
        return _page(state, league, BackpostError("\n".join(problems)))
    return go_to("/league/downloads", league.tag)


@routes.post("/league/refresh")
async def refresh(state: Shared, league: AnyLeague) -> Response:
    refreshed = await state.reading.run(files.refresh, state.library.path)
    return go_to("/league/downloads", tag_of(league), refreshed=refreshed)
