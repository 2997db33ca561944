"""What was played, by whom, and how it ended."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from backpost.analysis.declaration import Declaration, declare_inside
from backpost.analysis.view import rounded
from backpost.arrays import runs
from backpost.match.accounts import Scoreboard
from backpost.match.lobby import Mutators
from backpost.match.model import Match, claims_of
from backpost.match.names import map_name, playlist_name
from backpost.match.result import named_if
from backpost.match.teams import TEAMS, Team
from backpost.match_keys import timestamp_fields

SCOREBOARD_FIGURES = declare_inside(
    score=Declaration("Score", "Points on the scoreboard", "sum", better="more", average_digits=0),
    goals=Declaration("Goals", "Goals on the scoreboard", "sum", better="more", average_digits=2),
    assists=Declaration(
        "Assists", "Assists on the scoreboard", "sum", better="more", average_digits=2
    ),
    saves=Declaration("Saves", "Saves on the scoreboard", "sum", better="more", average_digits=2),
    shots=Declaration("Shots", "Shots on the scoreboard", "sum", better="more", average_digits=2),
)


class SummarySettings(NamedTuple):
    uneven_s: float = 10.0  # longer than a few demolitions in a row keep a car off the field
    team_size_share: float = 0.1  # of live play, for a number of cars to count as the team size


@dataclass(frozen=True)
class Score:
    """Each team's goals. They are None where the replay cannot tell, as in Knockout."""

    blue: int | None
    orange: int | None


@dataclass(frozen=True)
class MatchSummary:
    """What was played, when, and how it ended. docs/figures.md defines the fields."""

    guid: str | None
    recording_id: str | None
    title: str | None
    mode: str | None
    map: str | None
    map_code: str | None
    playlist: str | None
    playlist_id: int | None
    match_type: str | None
    team_size: int | None
    started_at: str | None
    duration_s: float | None
    overtime: bool | None
    forfeit: bool | None
    ended_early: bool | None
    restarted: bool | None
    uneven_teams: bool | None
    uneven_s: float | None
    score: Score
    winner: Team | None
    recorded_by: str | None
    spectators: tuple[str, ...]
    length_s: int | None = None
    mutators: Mutators | None = None
    header_claims: tuple[str, ...] | None = None
    timestamp: str | None = None  # `started_at`, always in the form 2026-03-10T18:55:49Z
    timestamp_exact: bool | None = None  # false if it is the recorder's clock, read as UTC

    @property
    def rules_text(self) -> str:
        """The length and the mutators in words, as in "10-minute match, ball gravity 0.5"."""
        minutes = [f"{self.length_s / 60:.3g}-minute match"] if self.length_s else []
        mutators = [
            name.replace("_", " ") + ("" if value is True else f" {value:g}")
            for name, value in (self.mutators or {}).items()
        ]
        return ", ".join(minutes + mutators)


def summarise(match: Match, settings: SummarySettings) -> MatchSummary:
    info, result, timeline = match.info, match.result, match.timeline
    has_frames = len(timeline) > 0
    has_teams = has_frames and result.score is not None
    duration_s = info.seconds_played
    if has_frames and (duration_s is None or match.first_frame):
        duration_s = float(timeline.delta_s[timeline.clock_running].sum())
    uneven_s = _uneven_seconds(match, settings) if has_teams else None
    return MatchSummary(
        guid=info.guid,
        recording_id=info.recording_id,
        title=info.title,
        mode=info.mode,
        map=map_name(info.map_code),
        map_code=info.map_code,
        playlist=playlist_name(info.playlist_id),
        playlist_id=info.playlist_id,
        match_type=info.match_type,
        team_size=_team_size(match, settings),
        started_at=info.started_at,
        duration_s=rounded(duration_s),
        overtime=bool(timeline.overtime.any()) if has_frames else None,
        forfeit=result.forfeit,
        ended_early=result.ended_early,
        restarted=match.first_frame > 0 if has_frames else None,
        uneven_teams=None if uneven_s is None else uneven_s > 0,
        uneven_s=rounded(uneven_s),
        score=Score(*(result.score[team] if result.score else None for team in TEAMS)),
        winner=result.winner,
        recorded_by=info.recorded_by,
        spectators=info.spectators,
        length_s=info.length_s,
        mutators=info.mutators,
        header_claims=result.header_claims + _other_header_claims(match),
        **timestamp_fields(info.started_at),
    )


def _other_header_claims(match: Match) -> tuple[str, ...]:
    """Name what else than the result is taken from the header, as the frames do not tell it."""
    stream = claims_of(match).stream
    return named_if(
        scoreboard=not stream or len(stream.told_figures) < len(fields(Scoreboard)),
        started_at=bool(match.info.started_at) and not (stream and stream.start_epoch),
    )


def _team_size(match: Match, settings: SummarySettings) -> int | None:
    """Count the cars on the field, since a private lobby's limit says little about who played."""
    if not len(match.timeline):
        sizes = [len(match.teammates(team)) for team in TEAMS]
        lobby = match.info.lobby_team_size
        private = match.info.match_type != "Online"
        return sizes[0] if private and sizes[0] == sizes[1] > 0 else lobby
    if match.result.score is None:
        return None
    live = match.timeline.live
    largest = match.cars_on_field.max(axis=0)
    largest = largest[live] if live.any() else largest
    at_least = np.bincount(largest)[::-1].cumsum()[::-1]
    return int((at_least[1:] > settings.team_size_share * len(largest)).sum()) or None


def _uneven_seconds(match: Match, settings: SummarySettings) -> float:
    live = match.timeline.live
    blue, orange = match.cars_on_field.compress(live, axis=1)
    elapsed = np.concatenate([[0], np.cumsum(match.timeline.delta_s[live])])
    starts, stops = runs(blue != orange)
    lengths = elapsed[stops] - elapsed[starts]
    return float(lengths[(lengths > settings.uneven_s) | (lengths > 0.9 * elapsed[-1])].sum())
