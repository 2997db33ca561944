"""The pages on which an admin signs in."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from backpost.web.pages.rendering import render
from backpost.web.server.state import Shared

routes = APIRouter()


@routes.get("/login")
def login_form(state: Shared) -> Response:
    if state.access.token is None:
        return RedirectResponse("/", 303)
    return HTMLResponse(render("app/login.html", message="This server needs its token."))


@routes.get("/start")
def start() -> Response:
    """`backpost serve` opens this with its key after the `#`, and the page signs in with that."""
    return HTMLResponse(render("app/start.html"))


@routes.post("/login")
def login(state: Shared, request: Request, token: Annotated[str, Form()] = "") -> Response:
    if not state.access.accepts_token(token):
        raise HTTPException(401, "That is not this server's token.")
    secure = request.headers.get("origin", "").startswith("https:")
    return RedirectResponse("/", 303, {"Set-Cookie": state.access.cookie_header(secure=secure)})
