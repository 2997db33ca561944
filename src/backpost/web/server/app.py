"""The application: routes, static files, error handling and the guard, put together."""

import mimetypes
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from backpost.errors import BackpostError
from backpost.library import Library
from backpost.version import VERSION
from backpost.web.pages.rendering import STATIC_FOLDER
from backpost.web.server import api_files
from backpost.web.server.access import API, STATIC, Access
from backpost.web.server.gate import Gate
from backpost.web.server.guard import Guard
from backpost.web.server.problems import (
    Problem,
    for_outsiders,
    problem_response,
    status_of,
    with_true_status,
)
from backpost.web.server.routing import ROUTERS
from backpost.web.server.state import State

_PLAIN_MESSAGES = {
    "Not Found": "There is nothing at this address.",
    "Method Not Allowed": "This address does not take that method.",
}


class _ListedFiles(StaticFiles):
    """Looks on disk only for the names that are there, since Windows fails on some others."""

    _NAMES = frozenset(path.name for path in STATIC_FOLDER.iterdir())

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        return super().lookup_path(path) if path in self._NAMES else ("", None)


def create_app(library: Library, access: Access | None = None, *, watch: bool = False) -> ASGIApp:
    """Build the web app for a library. By default it serves only this machine.

    With `watch`, it imports the game's replays for as long as it runs.
    """
    state = State(library, access or Access(), watch=watch)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if state.watcher:
            state.watcher.start()
        yield
        await state.close()

    app = FastAPI(
        title="backpost",
        version=VERSION,
        description="Analyse replays, read the library and run a league.",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # both load their scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.shared = state
    for _, routes in ROUTERS:
        if routes.prefix.startswith(API):
            app.include_router(
                routes,
                dependencies=[api_files.token_scheme],
                responses={kind: {"model": Problem} for kind in ("4XX", "5XX")},
            )
        else:
            app.include_router(routes, include_in_schema=False)
    # Windows takes these types from the registry, where other programs often leave text/plain.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount(STATIC, _ListedFiles(directory=STATIC_FOLDER))
    for kind in (BackpostError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _error_response)
    # The guard wraps the whole app, so that even the last-resort error page gets its headers.
    return Guard(app, Gate(library, state.access, ROUTERS))


def _error_response(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    if isinstance(error, BackpostError):
        message = str(error) if request.scope["caller"].is_admin else for_outsiders(error)
        return problem_response(path, status_of(error), message)
    if isinstance(error, HTTPException):
        error = with_true_status(error)
        message = _PLAIN_MESSAGES.get(error.detail, error.detail)
        return problem_response(path, error.status_code, message, error.headers)
    if isinstance(error, RequestValidationError):
        faults = [
            f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}."
            for fault in error.errors()[:5]
        ]
        return problem_response(path, 422, " ".join(faults))
    message = "backpost failed on this request. Please report it, with what its terminal shows."
    return problem_response(path, 500, message)
