"""Making a league, and seeing one of its weeks at a glance."""

from collections import Counter
from dataclasses import replace

from fastapi import APIRouter, Response

from backpost.errors import BackpostError
from backpost.library import (
    League,
    Library,
    MatchFilter,
    Standings,
    create_league,
    league_standings,
    review_queue,
    store_league,
)
from backpost.library.labels import label, week_label
from backpost.library.league.remembered import league_names, remembered_league
from backpost.library.submissions.records import Submission, list_submissions
from backpost.web.server.admin.forms import (
    AnyLeague,
    Posted,
    Typed,
    go_to,
    league_or_name,
    league_page,
    tag_of,
)
from backpost.web.server.state import Shared, State

routes = APIRouter()


@routes.get("/league")
def week_page(state: Shared, league: AnyLeague, week: str = "", done: bool = False) -> Response:
    library = state.library
    if not league:
        known = [league_or_name(state, name) for name in league_names(library)]
        league = min(known, key=lambda each: isinstance(each, str), default="")
    if isinstance(league, str):
        return _new_league_page(state, league, Typed(name=league))
    where = MatchFilter(league=league.tag)
    standings = league_standings(library, league, where, leaders=0)
    in_order = [each.fixture.week for each in standings.fixtures]
    weeks = list(dict.fromkeys([*in_order, *(each.week for each in standings.series if each.week)]))
    shown = week_label(week) or _current_week(standings, weeks)
    fixtures = [each for each in standings.fixtures if each.fixture.week == shown]
    scheduled = {each.id for each in fixtures}
    return league_page(
        "admin/week.html",
        league,
        leagues=league_names(library),
        done=done,
        weeks=weeks,
        week=shown,
        fixtures=fixtures,
        counts=Counter(each.state for each in fixtures),
        others=[s for s in standings.series if s.week == shown and s.id not in scheduled],
        sent=_latest_submissions(library, league),
        to_review=len(review_queue(library, league, where)),
        upload_mb=state.access.upload_mb,
    )


def _latest_submissions(library: Library, league: League) -> dict[str, dict[str, Submission]]:
    """Return what each team last sent, by fixture and then by team."""
    latest: dict[str, dict[str, Submission]] = {}
    for sent in list_submissions(library, tag_of(league)):
        if sent.accepted:
            latest.setdefault(sent.fixture_id, {})[sent.team] = sent
    return latest


def _current_week(standings: Standings, weeks: list[str]) -> str | None:
    """Return the latest week that has a result or, once all of it is settled, the next."""
    begun = {series.week for series in standings.series}
    latest = max((index for index, week in enumerate(weeks) if week in begun), default=0)
    unsettled = {f.fixture.week for f in standings.fixtures if f.state in ("waiting", "held")}
    open_weeks = (week for week in weeks[latest:] if week in unsettled)
    return next(open_weeks, weeks[latest] if weeks else None)


def _new_league_page(
    state: State, name: str, typed: Typed, error: BackpostError | None = None
) -> Response:
    """`name` is that of a league which matches are filed under, but which is not set up."""
    has_file = bool(name) and _from_file(state, name) is not None
    leagues = league_names(state.library)
    return league_page(
        "admin/new.html", name, error, typed=typed, has_file=has_file, leagues=leagues
    )


def _from_file(state: State, name: str) -> League | None:
    league = remembered_league(state.library, name)
    return league if league and league.revision is None else None


@routes.get("/league/new")
def new_league_form(state: Shared) -> Response:
    return _new_league_page(state, "", Typed())


@routes.post("/league/new")
def new_league(state: Shared, league: AnyLeague, typed: Posted) -> Response:
    tag, by = tag_of(league), typed.text("by")
    try:
        if in_file := tag and _from_file(state, tag):
            made = store_league(state.library, replace(in_file, tag=label(tag)), by=by).league
        elif name := typed.text("name"):
            settings = {"name": name, "time_zone": typed.text("time_zone")}
            made = create_league(
                state.library, tag or name, settings | {"best_of": typed.whole("best_of")}, by=by
            )
        else:
            raise BackpostError("Give the league a name.")
    except BackpostError as error:
        return _new_league_page(state, tag, typed, error)
    return go_to("/league", made.tag)
