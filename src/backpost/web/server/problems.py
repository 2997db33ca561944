"""The answer to a failed request, which is JSON under /api and a page elsewhere."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, JSONResponse, Response

from backpost.errors import BackpostError
from backpost.jsonable import to_plain
from backpost.library import (
    AmbiguousError,
    LeagueError,
    LibraryError,
    NotFoundError,
    SubmissionError,
    TooOftenError,
)
from backpost.library.errors import RefusedError
from backpost.web.pages.rendering import render
from backpost.web.readable import readable

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "timeout",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "busy",
    500: "internal",
    503: "unavailable",
}
_HEADERS = {
    408: {"Connection": "close"},
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
}
# The first class that fits gives the status. Any other error is about what was sent, and is 422.
_STATUSES = (
    (TooOftenError, 429),
    (SubmissionError, 422),
    (NotFoundError, 404),
    (AmbiguousError, 409),
    (LeagueError, 409),
    (RefusedError, 409),
    (LibraryError, 503),
)
_OUTSIDERS_PAGES = ("/captain", "/public/")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Problem:
    """Every failed request answers with this."""

    error: str  # the cause and the next step, for a person
    code: str  # for a program


def status_of(error: BackpostError) -> int:
    """Return the HTTP status for one of backpost's own errors."""
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 422)


def for_outsiders(error: BackpostError) -> str:
    """Return what a captain or the public is told. Other errors may name paths or rulings."""
    if isinstance(error, SubmissionError | NotFoundError):
        return str(error)
    _log.warning("%s", readable(str(error)))
    return "That cannot be done at the moment. The admin can see why in the server's terminal."


def with_true_status(error: HTTPException) -> HTTPException:
    """Correct the 400 that the framework gives when it cannot spool an upload, or has too many."""
    if error.status_code != HTTPStatus.BAD_REQUEST:
        return error
    if isinstance(cause := error.__cause__, OSError):
        message = f"The upload cannot be saved ({cause.strerror}). Free some disk space."
        return HTTPException(503, message)
    if error.detail.startswith("Too many files"):
        return HTTPException(413, "There are too many files at once. Zip them.")
    return error


def problem_response(
    path: str, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    headers = {**_HEADERS.get(status, {}), **(headers or {})}
    if path.startswith("/api/"):
        problem = Problem(readable(message), _CODES.get(status, _CODES[400]))
        return JSONResponse(to_plain(problem), status, headers)
    template = "app/login.html" if status == HTTPStatus.UNAUTHORIZED else "app/problem.html"
    if path.startswith(_OUTSIDERS_PAGES):
        template = "public/problem.html"
    page = render(template, heading=HTTPStatus(status).phrase.capitalize(), message=message)
    return HTMLResponse(page, status, headers)
