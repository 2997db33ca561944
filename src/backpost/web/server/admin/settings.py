"""A league's settings: its series, points, tie-breaks, lobby rules and stages."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response

from backpost.errors import BackpostError
from backpost.library import League, StaleRevisionError, set_rules
from backpost.library.league.rules import TIEBREAKS
from backpost.web.server.admin.forms import (
    Field,
    Group,
    Posted,
    Stored,
    Typed,
    go_to,
    league_page,
    tag_of,
)
from backpost.web.server.state import Shared

routes = APIRouter()

_POINTS = {
    "win": "Win",
    "draw": "Draw",
    "loss": "Loss",
    "forfeit_loss": "Loss by forfeit",
    "game_win": "Each game won",
}
_TIEBREAKS = tuple(
    (name, name.replace("_pct", " share").replace("_", " ").capitalize()) for name in TIEBREAKS
)
_POINT_HINTS = {"forfeit_loss": "As a loss"}
_ALLOWED = (("True", "Allowed"), ("False", "Not allowed"))
_BOOLEANS = {"True": True, "False": False}


def _groups(league: League) -> list[Group]:
    until = (("False", "When it is won"), ("True", "After every game"))
    in_table = (("True", "Earns points"), ("False", "Knock-out"))
    places = range(min(max(len(league.tiebreaks) + 1, 4), len(TIEBREAKS)))
    basics = [
        Field("name", "Name"),
        Field("time_zone", "Time zone", hint="UTC"),
    ]
    series = [
        Field("best_of", "Best of", "whole", hint="Any length"),
        Field("all_games_played", "A series ends", "select", True, until),
        Field("series_gap_min", "Longest wait, in minutes", "number"),
    ]
    points = [
        Field(key, words, "number", hint=_POINT_HINTS.get(key, ""))
        for key, words in _POINTS.items()
    ]
    lobby = [
        Field("mode", "Mode", hint="Any"),
        Field("team_size", "Players a side", "whole", hint="Any"),
        Field("length_min", "Minutes", "number", hint="Any"),
        Field("mutators", "Mutators", "select", options=_ALLOWED, hint="No rule"),
        Field("ai_players", "The game's AI", "select", options=_ALLOWED, hint="No rule"),
    ]
    stages = [
        [
            Field(f"stage{row}", "Stage", hint="Playoffs"),
            Field(f"stage_best_of{row}", "Best of", "whole"),
            Field(f"stage_weeks{row}", "Weeks", hint="8, 9"),
            Field(f"stage_table{row}", "Kind", "select", True, in_table),
        ]
        for row in range(len(league.stages) + 1)
    ]
    tiebreaks = [
        Field(f"tiebreak{place}", "Then" if place else "First", "select", options=_TIEBREAKS)
        for place in places
    ]
    return [
        Group("League", [basics], "Write the zone like America/New_York or Europe/London."),
        Group("Series", [series], "The wait is between the starts of two games of one series."),
        Group("Points", [points]),
        Group("Tie-breaks", [tiebreaks], "They order the teams that are level on points."),
        Group("Lobby rules", [lobby], "A game that breaks one is held for you to review."),
        Group("Stages", stages, "Save to get another row. Clear a name to remove its stage."),
    ]


def _as_typed(league: League) -> Typed:
    keys = ("name", "time_zone", "best_of", "all_games_played")
    values: dict[str, object] = {key: getattr(league, key) for key in keys}
    values["series_gap_min"] = f"{league.series_gap_min:g}"
    values |= asdict(league.points) | asdict(league.rules)
    values |= {f"tiebreak{place}": name for place, name in enumerate(league.tiebreaks)}
    values[f"stage_table{len(league.stages)}"] = False
    for row, stage in enumerate(league.stages):
        values[f"stage{row}"], values[f"stage_best_of{row}"] = stage.name, stage.best_of
        values[f"stage_table{row}"] = stage.table
        values[f"stage_weeks{row}"] = ", ".join(stage.weeks)
    return Typed.of(values)


def _as_settings(typed: Typed, league: League) -> dict[str, Any]:
    tiebreaks = (typed.text(f"tiebreak{place}") for place in range(len(TIEBREAKS)))
    stages = [
        {
            "name": name,
            "best_of": typed.whole(f"stage_best_of{row}"),
            "table": _BOOLEANS.get(typed.get(f"stage_table{row}", "")),
            "weeks": [w for w in typed.get(f"stage_weeks{row}", "").split(",") if w.strip()],
        }
        for row in range(len(league.stages) + 1)
        if (name := typed.text(f"stage{row}"))
    ]
    return {
        "name": typed.text("name"),
        "time_zone": typed.text("time_zone"),
        "best_of": typed.whole("best_of"),
        "all_games_played": _BOOLEANS.get(typed.get("all_games_played", "")),
        "series_gap_min": typed.number("series_gap_min"),
        "points": {key: typed.number(key) for key in _POINTS},
        "tiebreaks": list(dict.fromkeys(filter(None, tiebreaks))),
        "rules": {
            "mode": typed.text("mode"),
            "team_size": typed.whole("team_size"),
            "length_min": typed.number("length_min"),
            **{key: _BOOLEANS.get(typed.get(key, "")) for key in ("mutators", "ai_players")},
        },
        "stages": stages,
    }


def _page(
    league: League, typed: Typed, error: BackpostError | None = None, *, saved: bool = False
) -> Response:
    return league_page(
        "admin/form.html",
        league,
        error,
        tab="Settings",
        groups=_groups(league),
        typed=typed,
        saved=saved,
    )


@routes.get("/league/settings")
def settings_form(league: Stored, saved: bool = False) -> Response:
    return _page(league, _as_typed(league), saved=saved)


@routes.post("/league/settings")
def save_settings(state: Shared, league: Stored, typed: Posted) -> Response:
    try:
        settings = _as_settings(typed, league)
        set_rules(state.library, tag_of(league), settings, revision=typed.whole("revision"))
    except StaleRevisionError as error:
        return _page(league, _as_typed(league), error)
    except BackpostError as error:
        return _page(league, typed, error)
    return go_to("/league/settings", league.tag, saved=True)
