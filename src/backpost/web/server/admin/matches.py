"""Filing matches under another league, week or tag, and removing them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from backpost.errors import BackpostError
from backpost.library.league.remembered import league_names
from backpost.library.removals import forget_removals, removed_count
from backpost.web.server.admin.forms import Asked, Posted, go_to
from backpost.web.server.pages_matches import page
from backpost.web.server.paging import ROWS_PER_PAGE, Pager
from backpost.web.server.state import Shared, Where

routes = APIRouter()

_CLEAR = "-"  # typed in place of a league or a week, to take the match out of it
Ticked = Annotated[list[str], Form(default_factory=list)]


@routes.get("/manage")
def manage_page(
    state: Shared, where: Where, pager: Pager, asked: Asked, changed: int = 0, removed: int = 0
) -> Response:
    library, match = state.library, asked.text("match")
    found = library.matches(where, limit=ROWS_PER_PAGE, offset=pager.offset)
    return page(
        "admin/manage.html",
        matches=[library.match(match)] if match else found.matches,
        is_single=bool(match),
        paging=pager.links(1 if match else found.total),
        where=where,
        query={key: value for key, value in asked.items() if key not in ("changed", "removed")},
        facets=library.facets(),
        leagues=league_names(library),
        changed=changed,
        removed=removed,
        kept_out=removed_count(library),
    )


def _require_some(matches: list[str]) -> None:
    if not matches:
        raise BackpostError("No match is ticked. Go back, and tick the ones that you mean.")


@routes.post("/manage/tag")
def retag(state: Shared, match: Ticked, typed: Posted, asked: Asked) -> Response:
    _require_some(match)
    league, week = ("" if typed.text(key) == _CLEAR else typed.text(key) for key in ("to", "week"))
    add, remove = (typed.get(key, "").split(",") for key in ("add", "remove"))
    changed = state.library.tag(match, league=league, week=week, add=add, remove=remove)
    return go_to("/manage", None, **(asked | {"changed": str(changed)}))


@routes.post("/manage/remove")
def remove(state: Shared, match: Ticked, typed: Posted) -> Response:
    """Ask whether the matches should go or, once the admin has said so, remove them."""
    _require_some(match)
    if "sure" not in typed:
        return page("admin/remove.html", matches=[state.library.match(each) for each in match])
    return go_to("/manage", None, removed=state.library.remove(match))


@routes.post("/manage/readmit")
def readmit(state: Shared) -> Response:
    forget_removals(state.library)
    return go_to("/manage", None)
