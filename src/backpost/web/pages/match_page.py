"""What a match's page shows, for the one-file report and the server alike."""

import re
from collections import Counter
from typing import Any

from backpost.analysis.view import KPH_PER_UUPS
from backpost.fairplay.bots.classic import ERROR_RATE
from backpost.jsonable import Plain
from backpost.match.arena import STANDARD
from backpost.match.model import Match
from backpost.match.teams import TEAMS
from backpost.web.pages import match_charts
from backpost.web.pages.examples import example_frames
from backpost.web.pages.pitch import draw_pitch, heat_layers, place
from backpost.web.pages.rendering import render_standalone
from backpost.web.viewer.playback import pack_playback

VIEWER_SCRIPTS = ("recording.js", "arena.js", "viewer.js")
# A takeaway ends with its first few times. On the page, those are buttons instead.
_CLOCKS = re.compile(r" \([-+:, .\d]+\)(?=\.$)")
_HEAD_TO_HEAD = (
    ("Shots", "scoreboard", "shots"),
    ("Saves", "scoreboard", "saves"),
    ("Touches", "touches", "count"),
    ("Passes", "touches", "passes"),
    ("Big pads", "boost", "big_pads"),
    ("Demolitions", "demos", "inflicted"),
)


def report_page(report: Plain, match: Match | None, *, is_public: bool = False) -> bytes:
    """The report as one file. A league site's, which `is_public`, casts no suspicion on anyone."""
    context = match_context(report, match) | {"is_public": is_public}
    scripts = ("page.js", *VIEWER_SCRIPTS)
    return render_standalone("match/report.html", ("base.css", "match.css"), scripts, **context)


def match_context(report: Plain, match: Match | None) -> Plain:
    """Without `match`, as when the replay has left the disk, there are figures and no viewer."""
    arena = match.arena if match else STANDARD
    squads = {
        team: sorted(
            (player for player in report["players"] if player["team"] == team),
            key=lambda player: -(player["scoreboard"]["score"] or 0),
        )
        for team in TEAMS
    }
    return {
        "report": report,
        "team_names": {team: report["teams"][team]["name"] or team.title() for team in TEAMS},
        "squads": squads,
        "lineup": squads["blue"] + squads["orange"],
        "by_id": {player["id"]: player for player in report["players"]},
        "head_to_head": _head_to_head(report, squads),
        "pad_takes": {team: _pad_takes(report, squads[team]) for team in TEAMS},
        "pitch": draw_pitch(arena) if match and report["complete"] else None,
        "heat_layers": lambda heat_map: heat_layers(arena, heat_map),
        "place": place,
        "kph": lambda uups: None if uups is None else uups * KPH_PER_UUPS,
        "playback": pack_playback(match) if match else None,
        "pressure_charts": match_charts.pressure_charts(match, report) if match else {},
        "boost_charts": match_charts.boost_charts(match, report) if match else {},
        "rotation_charts": match_charts.rotation_charts(report),
        "clock_at": lambda frame: _clock_at(match, frame),
        "examples_of": lambda takeaway: match and example_frames(takeaway, report, match),
        "without_clocks": lambda text: _CLOCKS.sub("", text),
        "classic_error_rate": ERROR_RATE,
        "player_url": None,
        "is_public": False,
    }


def _clock_at(match: Match | None, frame: int) -> Plain:
    if match is None:
        return {"frame": frame, "clock_s": None, "overtime": False}
    timeline = match.timeline
    return {
        "frame": frame,
        "clock_s": timeline.clock_at(frame),
        "overtime": timeline.overtime[frame],
    }


def _head_to_head(
    report: Plain, squads: dict[Any, list[Plain]]
) -> list[tuple[str, str, list[Any]]]:
    """(label, unit, [blue, orange]) for each total that is known, unless both have none."""
    rows = [
        (label, "%", [report["teams"][team]["possession"][field] for team in TEAMS])
        for label, field in (("Possession", "possession_pct"), ("Pressure", "pressure_pct"))
    ]
    for label, group, field in _HEAD_TO_HEAD:
        known = [[p[group][field] for p in squads[t] if p[group][field] is not None] for t in TEAMS]
        rows.append((label, "", [sum(values) if values else None for values in known]))
    return [row for row in rows if None not in row[2] and any(row[2])]


def _pad_takes(report: Plain, squad: list[Plain]) -> list[tuple[Plain, int]]:
    takes: Counter[int] = Counter()
    for player in squad:
        takes.update(dict(enumerate(player["boost"]["pickups_by_pad"] or ())))
    return [(pad, takes[index]) for index, pad in enumerate(report["pads"] or ())] if takes else []
