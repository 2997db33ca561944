"""Packs a match for the viewer. static/recording.js unpacks it."""

import base64
import zlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from backpost.analysis.value.valuation import MatchValue
from backpost.arrays import Bools, Ints
from backpost.match.arena import BALL_RADIUS_UU, Arena
from backpost.match.model import Match
from backpost.match.setups import OCTANE
from backpost.web.readable import readable
from backpost.web.viewer.motion import smooth_motion
from backpost.web.viewer.pitch import draw_pitch, stadium_measures

ABSENT = -32768
_MOST_SAMPLES_PER_S = 30
# Before compression. In base64 it stays under 2.7 MB even if nothing compresses.
_MOST_BYTES = 2_000_000
_QUATERNION_STEPS = 256  # for each unit, which is within half a degree
_SHARED_CHANNELS, _CHANNELS_PER_CAR = 12, 10
_FASTEST_CAR_UUPS, _FASTEST_BALL_UUPS = 2300.0, 6000.0  # the game's limits
_PUCK_UU = (114.0, 114.0, 31.0)  # half its length, width and height
_INSIDE_SHARE = 0.98  # of the cars' time; one that is knocked out flies far from the arena
_PAD_RETURNS_S = {True: 10.0, False: 4.0}  # big, small


def pack_playback(match: Match, value: MatchValue | None = None) -> dict[str, Any] | None:
    """Return the JSON that the viewer plays, or None if there is nothing to watch."""
    if len(match.timeline) < 2 or not (match.ball.present.any() or match.cars.present.any()):
        return None
    timeline = match.timeline
    frames = _sampled_frames(match)
    channels = [
        frames.astype(np.int16),  # these two wrap around, which their differences survive
        np.round(timeline.time_s[frames] * 1000).astype(np.int64).astype(np.int16),
        _steps(timeline.clock_s[frames]),
        _steps(timeline.overtime[frames]),
        _steps(timeline.phase[frames]),
    ]
    for track, limit_uups in ((match.ball, _FASTEST_BALL_UUPS), (match.cars, _FASTEST_CAR_UUPS)):
        position, rotation = smooth_motion(track, timeline.time_s, limit_uups)
        poses = np.concatenate([position, rotation * _QUATERNION_STEPS], axis=-1)[:, frames]
        channels += [channel for pose in poses for channel in _steps(pose.T)]
    for values in (match.boost.level, match.inputs.boosting, _ball_cam(match)):
        channels += list(_steps(values[:, frames]))
    differences = np.diff(np.stack(channels), axis=1, prepend=np.int16(0)).astype("<i2")
    return {
        "samples": len(frames),
        "channels": base64.b64encode(zlib.compress(differences.tobytes(), 2)).decode(),
        "pitch": asdict(draw_pitch(match.arena)),
        "stadium": stadium_measures(_roomy_arena(match)),
        "arena_is_guessed": match.arena.shape == "other",
        "ball_size": _ball_size(match),
        "car_scale": (match.info.mutators or {}).get("car_size", 1),
        "players": _players(match),
        "pads": _pads(match),
        "chances": value and _chances(value),
        **_events(match),
    }


def _sampled_frames(match: Match) -> Ints:
    """Choose every frame of an ordinary match, and fewer of a long one. Goals are always kept."""
    time_s = match.timeline.time_s
    bytes_per_sample = 2 * (_SHARED_CHANNELS + _CHANNELS_PER_CAR * len(match.players))
    most = min(_MOST_BYTES // bytes_per_sample, int(time_s[-1] * _MOST_SAMPLES_PER_S * 1.1) + 2)
    evenly = np.linspace(0, len(time_s) - 1, min(most, len(time_s))).round().astype(np.intp)
    goals = [max(g.frame - back, 0) for g in match.goals if g.frame is not None for back in (0, 1)]
    return np.union1d(evenly, np.array(goals, np.intp))


def _roomy_arena(match: Match) -> Arena:
    """An arena of unknown size is measured by the ball. With no ball, it must hold the cars."""
    if match.arena.length_known or match.ball.present.any():
        return match.arena
    reach = np.abs(match.cars.position[match.cars.present, :2])
    width, length = np.quantile(reach, _INSIDE_SHARE, axis=0).tolist()
    least = match.arena.half_width_uu
    return replace(match.arena, half_width_uu=max(width, least), half_length_uu=max(length, least))


def _ball_cam(match: Match) -> Bools:
    """Where the replay does not say, the camera stays on the ball, as most players' does."""
    return match.inputs.ball_cam | ("ball_cam" in match.inputs.unrecorded)


def _ball_size(match: Match) -> list[float]:
    shape = _PUCK_UU if match.info.mode == "Snow Day" else (BALL_RADIUS_UU,) * 3
    return [half * match.ball_state.scale for half in shape]


def _players(match: Match) -> list[dict[str, Any]]:
    return [
        {
            "name": readable(player.name),
            "team": player.team,
            "hitbox": asdict(setup.hitbox or OCTANE),
            "camera": setup.camera and asdict(setup.camera),
        }
        for player, setup in zip(match.players, match.setups, strict=True)
    ]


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
