"""The value model, run over a whole match."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from backpost.analysis.attempts import ShotOrSave
from backpost.analysis.possession import Touch
from backpost.analysis.summary import MatchSummary
from backpost.analysis.touches import Contacts
from backpost.analysis.value import labels, scope
from backpost.analysis.value.credit import threat_added
from backpost.analysis.value.network import shipped_model
from backpost.analysis.value.threat import estimate
from backpost.analysis.value.turning import Curve, TurningPoint, find_turning_points
from backpost.analysis.value.winning import standing_at, wins_by_score, wins_with_threat
from backpost.analysis.view import View
from backpost.arrays import Floats, Ints

_DIGITS = 4  # most touches have an xG under 0.005, and hundreds are summed


@dataclass(frozen=True)
class MatchValue:
    """The state of the match, twice a second in live play. The lists have the same length.

    `blue_scores` is the chance that blue scores within ten seconds, and `blue_wins` that it wins.
    Where the chance of winning is None, the report's `unavailable["win_probability"]` says why.
    """

    frames: tuple[int, ...]
    time_s: tuple[float, ...]
    blue_scores: tuple[float, ...]
    orange_scores: tuple[float, ...]
    blue_wins: tuple[float, ...] | None
    turning_points: tuple[TurningPoint, ...] | None
    caveat: str | None  # why this match's figures deserve less trust than most


class Valuation(NamedTuple):
    value: MatchValue
    touches: tuple[Touch, ...]  # with their worth filled in


def value_match(
    view: View, summary: MatchSummary, contacts: Contacts, touches: tuple[Touch, ...]
) -> Valuation:
    """Value a match for which `scope.why_no_value` gives no reason.

    `touches` has one for each of the contacts, or none if the replay cannot tell them.
    """
    match = view.match
    frames = labels.sample_frames(match)
    around = [labels.frames_before(contacts), labels.frames_after(match, contacts)]
    touchers = np.concatenate([np.full(len(frames), -1), contacts.player, contacts.player])
    threat, xg = estimate(match, np.concatenate([frames, *around]), touchers)
    if touches:
        before, after = (threat[0] - threat[1])[len(frames) :].reshape(2, -1)
        added = threat_added(match, contacts, before, after)
        worths = zip(touches, _plain(xg[len(frames) :]), _plain(added), strict=False)
        touches = tuple(replace(touch, xg=x, threat_added=a) for touch, x, a in worths)
    threat = threat[:, : len(frames)]
    blue_wins, turning_points = _winning(view, summary, frames, threat, touches)
    value = MatchValue(
        frames=tuple(frames.tolist()),
        time_s=tuple(match.timeline.time_s[frames].round(2).tolist()),
        blue_scores=_plain(threat[0]),
        orange_scores=_plain(threat[1]),
        blue_wins=blue_wins,
        turning_points=turning_points,
        caveat=scope.caveat(summary),
    )
    return Valuation(value, touches)


def value_shots(
    shots: tuple[ShotOrSave, ...], touches: tuple[Touch, ...]
) -> tuple[ShotOrSave, ...]:
    """Give each awarded shot the expected goals of its touch, where that was found."""
    xg = {(touch.frame, touch.player): touch.xg for touch in touches}
    return tuple(
        replace(shot, xg=xg.get((shot.frame, shot.player))) if shot.position_uu else shot
        for shot in shots
    )


def _winning(
    view: View, summary: MatchSummary, frames: Ints, threat: Floats, touches: tuple[Touch, ...]
) -> tuple[tuple[float, ...] | None, tuple[TurningPoint, ...] | None]:
    match, model = view.match, shipped_model()
    standing = standing_at(match, frames)
    after_goals = standing_at(match, np.array([goal.frame or 0 for goal in match.goals], np.intp))
    if standing is None or after_goals is None or not len(frames):
        return None, None
    if scope.why_no_winning(match, summary):
        return None, None
    rate = float(model.goals_per_min[: summary.team_size][-1])
    wins = wins_with_threat(standing, threat, rate).round(_DIGITS)
    wins_after = wins_by_score(after_goals, rate).round(_DIGITS)
    return _plain(wins), find_turning_points(view, Curve(frames, threat, wins), wins_after, touches)


def _plain(values: Floats) -> tuple[float, ...]:
    return tuple((values.round(_DIGITS) + 0.0).tolist())  # adding zero turns -0.0 into 0.0
