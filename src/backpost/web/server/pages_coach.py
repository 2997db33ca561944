"""The page that says what a player should work on."""

from fastapi import APIRouter, Response

from backpost.coaching.advice import coach
from backpost.library.players.owner import owner
from backpost.web.pages.rendering import player_url
from backpost.web.server.pages_matches import page
from backpost.web.server.state import Shared, Where

routes = APIRouter()


@routes.get("/coach")
def coach_page(state: Shared, where: Where, id: str | None = None) -> Response:
    me = None if id else owner(state.library)
    who = me.id if me else id
    coaching = coach(state.library, who, where) if who else None
    return page("app/coach.html", coaching=coaching, player_url=player_url)
