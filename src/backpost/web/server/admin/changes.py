"""The page on which an admin sees what a change would do to the table, and gives a reason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from backpost.errors import BackpostError
from backpost.library import League, Library, RulingEffect, Series, TeamRow
from backpost.library.review.effects import ChangeRequest, Effect, decision_count
from backpost.web.server.admin.forms import (
    Asked,
    Field,
    Posted,
    Typed,
    go_to,
    in_words,
    league_or_name,
    league_page,
    tag_of,
)
from backpost.web.server.state import Shared, State

_RETURNS = {"week": "/league", "rulings": "/league/rulings", "review": "/review"}


AnyEffect = Effect | RulingEffect


@dataclass(frozen=True)
class Change:
    """Something that an admin is about to do.

    Attributes:
        make: Does it, or previews it.
        fields: The details that the admin can alter. What was typed in them is passed along.
        subject: Lines that say what it is about.
        is_public: Whether its reason is shown with the standings.
    """

    title: str
    meaning: str
    make: Callable[[ChangeRequest], AnyEffect]
    fields: Sequence[Field]
    subject: Sequence[str] = ()
    is_public: bool = False


Describe = Callable[[Library, Any, Typed], Change]


def change_page(
    routes: APIRouter, path: str, find_league: Callable[..., League | str] = league_or_name
) -> Callable[[Describe], None]:
    """Serve the change that the decorated function describes: GET previews it, and POST makes it.

    That function takes the library, the league that `find_league` gives, and what was typed.
    """

    def serve(describe: Describe) -> None:
        @routes.get(path)
        def preview(
            state: Shared, league: Annotated[Any, Depends(find_league)], typed: Asked
        ) -> Response:
            return _preview(state, league, describe(state.library, league, typed), typed)

        @routes.post(path)
        def confirm(
            state: Shared, league: Annotated[Any, Depends(find_league)], typed: Posted
        ) -> Response:
            return _confirm(state, league, describe(state.library, league, typed), typed)

    return serve


def _preview(
    state: State,
    league: League | str,
    change: Change,
    typed: Typed,
    error: BackpostError | None = None,
) -> Response:
    """Render a change's page. Nothing is stored."""
    # The count is read first, so that a change made during the preview is noticed on saving.
    seen = decision_count(state.library)
    league = league_or_name(state, tag_of(league))
    effect = obstacle = None
    try:
        effect = change.make(ChangeRequest("A preview.", tag_of(league) or None, preview=True))
    except BackpostError as refusal:
        obstacle = in_words(refusal, league if isinstance(league, League) else None)
    return league_page(
        "admin/change.html",
        league,
        error,
        change=change,
        typed=typed,
        seen=seen,
        back=_return_path(typed),
        obstacle=obstacle,
        rows=_changed_tables(effect) if effect else [],
        series=_changed_series(effect) if effect else [],
        warnings=_new_warnings(effect) if effect else [],
    )


def _confirm(state: State, league: League | str, change: Change, typed: Typed) -> Response:
    """Make a change or, if it is refused, show its page again as things stand."""
    tag = tag_of(league) or None
    try:
        typed.require([Field("reason", "Reason", required=True)])
        change.make(
            ChangeRequest(typed["reason"].strip(), tag, typed.text("by"), typed.whole("seen"))
        )
    except BackpostError as error:
        return _preview(state, league, change, typed, error)
    week = typed.text("week") if typed.get("back") == "week" else None
    return go_to(_return_path(typed), tag, week=week, done=True)


def _return_path(typed: Typed) -> str:
    return _RETURNS.get(typed.get("back", ""), "/review")


def _new_warnings(effect: AnyEffect) -> list[str]:
    return [warning for warning in effect.after.warnings if warning not in effect.before.warnings]


def _figures(row: TeamRow | None) -> tuple[float, ...] | None:
    if row is None:
        return None
    series = row.rank, row.points, row.series_won, row.series_drawn, row.series_lost
    return *series, row.games_won, row.games_lost, row.goals_for, row.goals_against


def _changed_tables(effect: AnyEffect) -> list[tuple[TeamRow | None, TeamRow, bool]]:
    """Return each row of the divisions that change: before, after, and whether it differs."""
    before = {row.team: row for row in effect.before.table}
    rows = [
        (old := before.pop(row.team, None), row, _figures(old) != _figures(row))
        for row in effect.after.table
    ]
    # A league that lists no teams loses the row of one whose only games are struck.
    divisions = {row.division for _, row, differs in rows if differs or before}
    return [each for each in rows if each[1].division in divisions]


def _changed_series(effect: AnyEffect) -> list[tuple[Series | None, Series | None]]:
    """Return each series whose result changes, before and after. None is no series at all."""

    def outcome(series: Series | None) -> object:
        return series and (series.status, series.wins, series.winner)

    before, after = ({s.id: s for s in side.series} for side in (effect.before, effect.after))
    pairs = [(before.get(key), after.get(key)) for key in before | after]
    return [(old, new) for old, new in pairs if outcome(old) != outcome(new)]
