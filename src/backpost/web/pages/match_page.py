"""What a match's page shows, for the one-file report and the server alike."""

import re
from collections import Counter
from typing import Any

from backpost.analysis.boost import Pad
from backpost.analysis.view import KPH_PER_UUPS, moment_at
from backpost.coaching.my_match import MyMatch
from backpost.fairplay.bots.classic import ERROR_RATE
from backpost.match.arena import STANDARD
from backpost.match.model import Match
from backpost.match.teams import TEAMS, Team
from backpost.report.examples import example_frames
from backpost.report.figures import Figure, player_figures, player_values, team_figures
from backpost.report.results import PlayerReport, Report
from backpost.web.pages import match_charts
from backpost.web.pages.match_shots import chances
from backpost.web.pages.rendering import render_standalone
from backpost.web.viewer.pitch import draw_pitch, heat_layers, place
from backpost.web.viewer.playback import pack_playback

VIEWER_SCRIPTS = (
    *("vectors.js", "recording.js", "arena.js"),
    *("scene-shaders.js", "scene-shapes.js", "scene-stadium.js", "scene-painter.js"),
    *("scene-cameras.js", "scene-labels.js", "scene.js", "stage.js", "viewer.js"),
)
# A takeaway ends with its first few times. On the page, those are buttons instead.
_CLOCKS = re.compile(r" \([-+:, .\d]+\)(?=\.$)")
_HEAD_TO_HEAD = (
    "possession.possession_pct",
    "possession.pressure_pct",
    "xg",
    "scoreboard.shots",
    "scoreboard.saves",
    "touches.count",
    "touches.passes",
    "boost.big_pads",
    "demos.inflicted",
)

Squads = dict[Team, list[PlayerReport]]


def report_page(
    report: Report,
    match: Match | None,
    *,
    is_public: bool = False,
    team_names: tuple[str, str] | None = None,
    ruling: str | None = None,
    mine: MyMatch | None = None,
    time_zone: str | None = None,
) -> bytes:
    """Render a report as one file.

    A page that `is_public` shows no bot evidence and no audit alarms. `team_names` replaces the
    replay's own names for blue and orange, and `ruling` says what its league has ruled.
    """
    context = match_context(report, match) | {
        "is_public": is_public,
        "mine": mine,
        "ruling": ruling,
        "time_zone": time_zone,
    }
    if team_names:
        context["team_names"] = dict(zip(TEAMS, team_names, strict=True))
    scripts = ("page.js", *VIEWER_SCRIPTS)
    return render_standalone("match/report.html", ("base.css", "match.css"), scripts, **context)


def match_context(report: Report, match: Match | None) -> dict[str, Any]:
    """Gather what the templates need. Without `match`, the page has no viewer and no maps."""
    arena = match.arena if match else STANDARD
    ranked = sorted(report.players, key=lambda player: -(player.scoreboard.score or 0))
    squads = {team: [player for player in ranked if player.team == team] for team in TEAMS}
    return {
        "report": report,
        "player_figures": player_figures(),
        "team_figures": team_figures(),
        "known_figures": lambda keys: _known_figures(report, keys),
        "team_names": {team: report.teams[team].name or team.title() for team in TEAMS},
        "squads": squads,
        "lineup": squads["blue"] + squads["orange"],
        "by_id": {player.id: player for player in report.players},
        "player_index": {player.id: index for index, player in enumerate(report.players)},
        "head_to_head": _head_to_head(report, squads),
        "pad_takes": {team: _pad_takes(report, squads[team]) for team in TEAMS},
        "pitch": draw_pitch(arena) if match and report.complete else None,
        "heat_layers": lambda heat_map: heat_layers(arena, heat_map),
        "on_map": place,
        "kph": lambda uups: None if uups is None else uups * KPH_PER_UUPS,
        "playback": pack_playback(match, report.value) if match else None,
        "chances": chances(report),
        "winning_charts": match_charts.winning_charts(match, report) if match else {},
        "pressure_charts": match_charts.pressure_charts(match, report) if match else {},
        "boost_charts": match_charts.boost_charts(match, report) if match else {},
        "rotation_charts": match_charts.rotation_charts(report),
        "moment_at": lambda frame: match and moment_at(match.timeline, frame),
        "examples_of": lambda takeaway: match and example_frames(takeaway, report, match),
        "without_clocks": lambda text: _CLOCKS.sub("", text),
        "classic_error_rate": ERROR_RATE,
        "player_url": None,
        "mine": None,
        "time_zone": None,
        "is_public": False,
    }


def _known_figures(report: Report, keys: list[str]) -> list[Figure]:
    """Look up figures by key, and leave out any that is unknown for every player."""
    figures = [player_figures()[key] for key in keys]
    return [figure for figure in figures if any(figure.of(p) is not None for p in report.players)]


def _head_to_head(report: Report, squads: Squads) -> list[tuple[Figure, list[float | None]]]:
    """Return figures with blue's and orange's totals, unless one is unknown or both are zero."""
    rows = []
    for key in _HEAD_TO_HEAD:
        if figure := team_figures().get(key):
            totals = [figure.of(report.teams[team]) for team in TEAMS]
        else:
            figure = player_figures()[key]
            totals = [figure.total(map(player_values, squads[team])) for team in TEAMS]
        if None not in totals and any(totals):
            rows.append((figure, totals))
    return rows


def _pad_takes(report: Report, squad: list[PlayerReport]) -> list[tuple[Pad, int]]:
    """Return each pad, and how often these players took it."""
    takes: Counter[int] = Counter()
    for player in squad:
        takes.update(dict(enumerate(player.boost.pickups_by_pad or ())))
    return [(pad, takes[index]) for index, pad in enumerate(report.pads or ())] if takes else []
