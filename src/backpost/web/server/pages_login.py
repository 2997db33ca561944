"""The page on which an admin signs in."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from backpost.web.pages.rendering import render
from backpost.web.server.guard import COOKIE
from backpost.web.server.state import Shared

routes = APIRouter()

_COOKIE_LIFE_S = 30 * 86_400


@routes.get("/login")
def login_form(state: Shared) -> Response:
    if state.access.token is None:
        return RedirectResponse("/", 303)
    return HTMLResponse(render("app/login.html", message="This server needs its token."))


@routes.post("/login")
def login(state: Shared, request: Request, token: Annotated[str, Form()] = "") -> Response:
    if not state.access.accepts_token(token):
        raise HTTPException(401, "That is not this server's token.")
    response = RedirectResponse("/", 303)
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, state.access.cookie, _COOKIE_LIFE_S, httponly=True, secure=secure)
    return response
