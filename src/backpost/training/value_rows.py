"""A replay as rows to fit the value model on: inputs, and what really happened."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.summary import summarise
from backpost.analysis.touches import find_contacts, scoring_touches
from backpost.analysis.value.features import HORIZON_S, Features, ball_at, read_features
from backpost.analysis.value.labels import frames_before, next_goals, sample_frames
from backpost.analysis.value.scope import FITTED_TEAM_SIZES, why_no_value
from backpost.analysis.value.winning import Standing, standing_at
from backpost.arrays import Array, Bools, Floats, Ints
from backpost.match.arena import STANDARD
from backpost.match.model import Match
from backpost.replay import load
from backpost.report.settings import Settings
from backpost.sources.replay_file import ReplayFile

_SHORTEST_S = 60.0  # shorter recordings are drills and clips
_MOST_UNEVEN_SHARE = 0.25
_AHEAD_S = np.arange(1, 4 * HORIZON_S + 1) / 4
_NEAR_GOAL_UU = 1500.0


@dataclass(frozen=True, eq=False)
class MatchRows:
    """One match. Moments are evenly spaced, since rows kept for touches would foretell them."""

    name: str
    sha256: str
    identity: tuple[str | None, ...]  # what two recordings of one match share
    team_size: int
    minutes: float
    goals: int
    moments: Features
    scorer: Ints  # for each moment, the side that ends its rally with a goal, or -1
    wait_s: Floats  # until that goal
    hints: Array  # (team, moment, hint)
    standing: Standing | None
    blue_won: bool | None  # None unless the match was played to its end or given up
    touches: Features
    scored: Bools  # for each touch, whether it was the scoring one


class Skipped(NamedTuple):
    """A replay that can be read, but is not fitted on."""

    reason: str


def read_rows(file: ReplayFile) -> MatchRows | Skipped:
    replay = load(file.read(), cache=False, name=file.name)
    match, settings = replay.match, Settings()
    if replay.stream_problem:
        return Skipped("only the header could be read")
    summary = summarise(match, settings.summary)
    if reason := why_no_value(match):
        return Skipped(reason)
    if summary.team_size is None or summary.team_size not in FITTED_TEAM_SIZES:
        return Skipped("it is not 1v1, 2v2 or 3v3")
    duration_s = float(match.timeline.delta_s[match.timeline.clock_running].sum())
    if duration_s < _SHORTEST_S:
        return Skipped("it is shorter than a minute")
    if (summary.uneven_s or 0) > _MOST_UNEVEN_SHARE * duration_s:
        return Skipped("the teams are uneven")
    if 2 * sum(player.is_ai for player in match.players) >= len(match.players):
        return Skipped("half the players or more are the game's AI")
    contacts = find_contacts(match, settings.touch)
    if not len(contacts.frame):
        return Skipped("no touch was found")
    frames = sample_frames(match)
    shots = scoring_touches(match, contacts)
    scorer, wait_s = next_goals(match, frames)
    next_touch = np.append(match.side[contacts.player], -1)[contacts.frame.searchsorted(frames)]
    decided = summary.winner is not None and not summary.ended_early
    goals = [f"{goal.team} {goal.scorer_name}" for goal in match.goals]
    return MatchRows(
        name=file.name,
        sha256=replay.sha256,
        identity=(summary.guid,)
        if summary.guid
        else (*sorted(p.id for p in match.players), *goals),
        team_size=summary.team_size,
        minutes=duration_s / 60,
        goals=len(match.goals),
        moments=_features(match, frames, np.full(len(frames), -1)),
        scorer=scorer,
        wait_s=np.where(wait_s > 0, wait_s, np.inf),
        hints=_hints(match, frames, next_touch),
        standing=standing_at(match, frames),
        blue_won=summary.winner == "blue" if decided else None,
        touches=_features(match, frames_before(contacts), contacts.player),
        scored=np.isin(np.arange(len(contacts.frame)), [i for i in shots if i is not None]),
    )


def _features(match: Match, frames: Ints, touchers: Ints) -> Features:
    """Return the inputs with three slots a team, in half precision to save memory."""
    ball, *slotted = read_features(match, frames, touchers, ball_at(match, frames)[0][0] < 0)
    slots = max(FITTED_TEAM_SIZES)
    padded = [np.zeros((slots, *part.shape[1:]), np.float16) for part in slotted]
    for target, part in zip(padded, slotted, strict=True):
        target[: len(part)] = part[:slots]
    return Features(np.ascontiguousarray(ball, np.float16), *padded)


def _hints(match: Match, frames: Ints, next_touch: Ints) -> Array:
    """Return more of the future for the network to predict, each between 0 and 1.

    Goals are few, so a network that learns only from them soon learns them by heart. Every moment
    says how near the ball came to the goal, how far upfield it went, and who touched it next.
    """
    timeline = match.timeline
    dead = np.append(np.flatnonzero(~timeline.live | ~match.ball.present), len(timeline))
    last = dead[dead.searchsorted(frames)] - 1
    ahead = timeline.time_s.searchsorted(timeline.time_s[frames, None] + _AHEAD_S)
    x, y, z = np.moveaxis(match.ball.position[np.minimum(ahead, last[:, None])], -1, 0)
    upfield = np.stack([y, -y])
    distance = np.sqrt(x**2 + (STANDARD.half_length_uu - upfield).clip(0) ** 2 + z**2)
    nearest = np.maximum.accumulate(np.exp(-distance / _NEAR_GOAL_UU), axis=-1)
    depth = (upfield / STANDARD.half_length_uu / 2 + 0.5).clip(0, 1)
    hints = [nearest[..., _AHEAD_S.searchsorted(seconds)] for seconds in (2, 4, 7, 10)]
    hints += [depth[..., _AHEAD_S.searchsorted(seconds)] for seconds in (1.5, 3, 5)]
    return np.stack([*hints, next_touch == np.arange(2)[:, None]], axis=-1, dtype=np.float16)
