"""Packs a match for the viewer. static/viewer.js unpacks it."""

import base64
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np

from backpost.analysis.value.valuation import MatchValue
from backpost.arrays import Floats, Ints
from backpost.match.model import Match
from backpost.match.tracks import Track
from backpost.web.readable import readable
from backpost.web.viewer.pitch import draw_pitch

ABSENT = -32768
_MOST_SAMPLES_PER_S = 30
# Before compression. In base64 it stays under 2.7 MB even if nothing compresses.
_MOST_BYTES = 2_000_000
_UU_PER_STEP = 4  # finer than a pixel on any screen
_STEPS_PER_TURN = 256
_LONGEST_GAP_S = 1.0  # a body that is silent for longer was at rest
_FASTEST_CAR_UUPS, _FASTEST_BALL_UUPS = 2300.0, 6000.0  # the game's limits
_LATE_UPDATE_UU = 400.0  # updates arrive unevenly, so a body can seem to pass its limit by this
_PAD_RETURNS_S = {True: 10.0, False: 4.0}  # big, small


def pack_playback(match: Match, value: MatchValue | None = None) -> dict[str, Any] | None:
    """Return the JSON that the viewer plays, or None if there is nothing to watch."""
    if len(match.timeline) < 2 or not (match.ball.present.any() or match.cars.present.any()):
        return None
    timeline = match.timeline
    frames = _sampled_frames(match)
    ball, _ = _smooth(match.ball, timeline.time_s, frames, _FASTEST_BALL_UUPS)
    cars, heading = _smooth(match.cars, timeline.time_s, frames, _FASTEST_CAR_UUPS)
    channels = [
        frames.astype(np.int16),  # these two wrap around, which their differences survive
        np.round(timeline.time_s[frames] * 100).astype(np.int64).astype(np.int16),
        _steps(timeline.clock_s[frames]),
        _steps(timeline.overtime[frames]),
        _steps(timeline.phase[frames]),
        *_steps(ball[0].T / _UU_PER_STEP),
    ]
    for player in range(len(match.players)):
        channels += [
            *_steps(cars[player].T / _UU_PER_STEP),
            _steps(heading[player] * (_STEPS_PER_TURN / (2 * np.pi)) % _STEPS_PER_TURN),
            _steps(match.boost.level[player, frames]),
        ]
    differences = np.diff(np.stack(channels), axis=1, prepend=np.int16(0)).astype("<i2")
    return {
        "samples": len(frames),
        "uu_per_step": _UU_PER_STEP,
        "steps_per_turn": _STEPS_PER_TURN,
        "channels": base64.b64encode(zlib.compress(differences.tobytes(), 2)).decode(),
        "pitch": asdict(draw_pitch(match.arena)),
        "players": [{"name": readable(p.name), "team": p.team} for p in match.players],
        "pads": _pads(match),
        "chances": value and _chances(value),
        **_events(match),
    }


def _sampled_frames(match: Match) -> Ints:
    """Choose every frame of an ordinary match, and fewer of a long one. Goals are always kept."""
    time_s = match.timeline.time_s
    bytes_per_sample = 2 * (8 + 5 * len(match.players))
    most = min(_MOST_BYTES // bytes_per_sample, int(time_s[-1] * _MOST_SAMPLES_PER_S * 1.1) + 2)
    evenly = np.linspace(0, len(time_s) - 1, min(most, len(time_s))).round().astype(np.intp)
    goals = [max(g.frame - back, 0) for g in match.goals if g.frame is not None for back in (0, 1)]
    return np.union1d(evenly, np.array(goals, np.intp))


def _smooth(track: Track, time_s: Floats, frames: Ints, limit_uups: float) -> tuple[Floats, Floats]:
    """Interpolate position and heading between updates, of which cars send about 13 a second."""
    count = len(time_s)
    updated = track.updated.reshape(-1, count)
    position, heading = track.position.reshape(-1, count, 3), track.heading.reshape(-1, count)
    body = np.arange(len(updated))[:, None]
    before = track.last_update.reshape(-1, count)[:, frames]
    upcoming = np.where(updated, np.arange(count), count - 1)
    after = np.minimum.accumulate(upcoming[:, ::-1], axis=1)[:, ::-1][:, frames]

    here = position[:, frames]
    step = position[body, after] - here
    gap_s = time_s[after] - time_s[before]
    drove = np.linalg.norm(step, axis=-1) < limit_uups * gap_s + _LATE_UPDATE_UU
    drove &= gap_s < _LONGEST_GAP_S
    share = drove * (time_s[frames] - time_s[before]) / np.maximum(gap_s, 1e-6)
    turn = (heading[body, after] - heading[:, frames] + np.pi) % (2 * np.pi) - np.pi
    return (
        here + np.nan_to_num(step) * share[..., None],
        heading[:, frames] + np.nan_to_num(turn) * share,
    )


def _steps(values: Any) -> Ints:
    rounded = np.round(np.asarray(values, np.float32)).clip(ABSENT + 1, -ABSENT - 1)
    steps: Ints = np.nan_to_num(rounded, nan=ABSENT).astype(np.int16)
    return steps


def _pads(match: Match) -> list[dict[str, Any]]:
    """List each pad with the stretches of time for which it was gone."""
    pads, timeline = match.pads, match.timeline
    resets = np.flatnonzero(timeline.live[:-1] & ~timeline.live[1:]) + 1
    taken_s = timeline.time_s[pads.frame]
    reset_s = np.append(timeline.time_s[resets], np.inf)[resets.searchsorted(pads.frame)]
    packed = []
    for index, (position, big) in enumerate(zip(pads.position, pads.big.tolist(), strict=True)):
        mine = pads.pad == index
        back_s = np.minimum(taken_s[mine] + _PAD_RETURNS_S[big], reset_s[mine])
        gone = np.stack([taken_s[mine], back_s], axis=1).round(1).tolist()
        packed.append({"at": position.round().tolist(), "big": big, "gone": gone})
    return packed


def _chances(value: MatchValue) -> dict[str, Any]:
    """Give each team's chance of scoring soon, in whole percents, at the times that have one."""
    blue, orange = (
        [round(100 * chance) for chance in chances]
        for chances in (value.blue_scores, value.orange_scores)
    )
    return {"times": value.time_s, "blue": blue, "orange": orange}


def _events(match: Match) -> dict[str, Any]:
    seen = [goal for goal in match.goals if goal.frame is not None]
    # A recording that starts late opens on the score as it stood then.
    opening = {
        team: max(score - sum(goal.points for goal in seen if goal.team == team), 0)
        for team, score in (match.result.score or {"blue": 0, "orange": 0}).items()
    }
    return {
        "opening_score": opening,
        "goals": [
            {"frame": g.frame, "team": g.team, "points": g.points}
            | {"scorer": g.scorer_name and readable(g.scorer_name)}
            for g in seen
        ],
        "demolitions": [[int(value) for value in demo] for demo in match.demolitions or ()],
    }
