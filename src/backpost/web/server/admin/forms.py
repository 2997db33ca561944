"""What the admin's pages share: the league that is asked for, and forms and what was typed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from backpost.errors import BackpostError
from backpost.library import League, StaleRevisionError, stored_league
from backpost.library.league.stored import tag_called
from backpost.web.server.pages_matches import page
from backpost.web.server.problems import status_of
from backpost.web.server.state import Shared

_LONGEST_TEXT = 2000
_LARGEST_NUMBER = 1_000_000
_STALE = (
    "Someone else made a change while you had this page open, so nothing was saved. "
    "This is how things stand now. Do it again if it still applies."
)


@dataclass(frozen=True)
class Field:
    """One input of a form. `options` are pairs of a value and its words."""

    name: str
    label: str = ""
    kind: Literal["text", "lines", "whole", "number", "date", "select", "hidden"] = "text"
    required: bool = False
    options: tuple[tuple[str, str], ...] = ()
    hint: str = ""


@dataclass(frozen=True)
class Group:
    """A card of a form, with rows of fields."""

    title: str
    rows: list[list[Field]]
    how: str = ""


class Typed(dict[str, str]):
    """What a form or a query holds. Whatever was left empty reads as None."""

    def text(self, name: str) -> str | None:
        return self.get(name, "").strip()[:_LONGEST_TEXT] or None

    def number(self, name: str) -> float | None:
        if (text := self.text(name)) is None:
            return None
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not abs(value) <= _LARGEST_NUMBER:
            raise BackpostError(f'"{text}" is not a number that can be used here.')
        return int(value) if value.is_integer() else value

    def whole(self, name: str) -> int | None:
        value = self.number(name)
        if isinstance(value, float):
            raise BackpostError(f"{value} must be a whole number.")
        return value

    def day(self, name: str) -> date | None:
        if (text := self.text(name)) is None:
            return None
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise BackpostError(f'"{text}" is not a date like 2026-03-31.') from None

    def require(self, fields: Iterable[Field]) -> None:
        """Raise an error that names the required fields which are empty."""
        empty = [
            field.label or field.name
            for field in fields
            if field.required and not self.text(field.name)
        ]
        if empty:
            raise BackpostError(f"Fill in: {', '.join(empty)}.")

    @classmethod
    def of(cls, values: Mapping[str, object]) -> "Typed":
        """Return values as a form would send them."""
        return cls({name: str(value) for name, value in values.items() if value is not None})


def url(path: str, league: str | None, /, **query: object) -> str:
    """Return a page's address. The league goes in the query, because it can hold any character."""
    wanted = Typed.of({"league": league or None, **query})
    return f"{path}?{urlencode(wanted)}" if wanted else path


def go_to(path: str, league: str | None, /, **query: object) -> Response:
    """Answer a form that was saved by sending the browser on."""
    return RedirectResponse(url(path, league, **query), 303)


def league_page(
    template: str, league: League | str, error: BackpostError | None = None, **context: Any
) -> Response:
    """Render one of a league's pages, with the reason why its form was refused, if it was."""
    stored = league if isinstance(league, League) else None
    return page(
        template,
        status_of(error) if error else 200,
        stored=stored,
        tag=tag_of(league),
        error=error and in_words(error, stored),
        url=url,
        **context,
    )


def in_words(error: BackpostError, league: League | None) -> str:
    """Return an error without the league's name in front, which its page already shows."""
    if isinstance(error, StaleRevisionError):
        return _STALE
    text = str(error)
    if league and text.startswith(prefix := f"{league.source}: "):
        text = text.removeprefix(prefix)
        return f"The league {text}" if text.startswith("has ") else text[:1].upper() + text[1:]
    return text


def team_field(league: League, name: str, label: str) -> Field:
    """Return a field for a team. A league that lists no teams takes any name."""
    options = tuple((team.name, team.name) for team in league.teams)
    return Field(name, label, "select" if options else "text", True, options)


def league_or_name(state: Shared, league: str = "") -> League | str:
    """Return the stored league that a query names, or else the name itself."""
    tag = tag_called(state.library, league)
    return stored_league(state.library, tag) if tag else league


AnyLeague = Annotated[League | str, Depends(league_or_name)]


def require_stored(league: AnyLeague) -> League:
    """Return the stored league that a query names, or send the browser off to set it up."""
    if isinstance(league, League):
        return league
    place = url("/league", league)
    raise HTTPException(303, "This league is not set up yet.", {"Location": place})


def tag_of(league: League | str) -> str:
    return (league.tag or "") if isinstance(league, League) else league


async def _posted(request: Request) -> Typed:
    form = await request.form()
    return Typed({name: value for name, value in form.items() if isinstance(value, str)})


async def _asked(request: Request) -> Typed:
    return Typed(request.query_params)


# A route receives these by annotating a parameter with them.
Stored = Annotated[League, Depends(require_stored)]
Posted = Annotated[Typed, Depends(_posted)]
Asked = Annotated[Typed, Depends(_asked)]
