"""Which frames are valued, and what really happened after them."""

import numpy as np

from backpost.analysis.touches import Contacts
from backpost.arrays import Floats, Ints, runs
from backpost.match.model import Match
from backpost.match.teams import TEAMS

SAMPLE_S = 0.5  # more samples than this added nothing to the fit
# A touch shows in the ball's next update, and after it the outcome is nearly known.
_AROUND_TOUCH_FRAMES = 2


def sample_frames(match: Match) -> Ints:
    """Return two frames for each second of live play, counted from the start of each rally."""
    timeline = match.timeline
    found = [np.empty(0, np.intp)]
    for start, stop in zip(*runs(timeline.live), strict=True):
        # The margin keeps rounding in the frames' times from delaying a sample by a frame.
        tick = (timeline.time_s[start:stop] - timeline.time_s[start] + 0.001) // SAMPLE_S
        found.append(start + np.flatnonzero(np.diff(tick, prepend=-1)))
    frames: Ints = np.concatenate(found)
    return frames[match.ball.present[frames]]


def frames_before(contacts: Contacts) -> Ints:
    """Return for each touch a frame that shows the play just before it."""
    return np.maximum(contacts.frame - _AROUND_TOUCH_FRAMES, 0)


def frames_after(match: Match, contacts: Contacts) -> Ints:
    """Return for each touch a frame that shows what it did, and not what the next one did."""
    limit = np.append(contacts.frame[1:], len(match.timeline)) - 1
    after: Ints = np.minimum(contacts.last_frame + _AROUND_TOUCH_FRAMES, limit)
    return np.maximum(after, contacts.frame)


def next_goals(match: Match, frames: Ints) -> tuple[Ints, Floats]:
    """Return the side that ends each frame's rally with a goal, and the seconds until it does.

    They are -1 and infinity where the rally has no goal. A frame after the goal gets 0 or less.
    """
    timeline = match.timeline
    side, wait_s = np.full(len(frames), -1), np.full(len(frames), np.inf)
    rally = timeline.rally[frames]
    for goal in match.goals:
        if goal.frame is not None:
            # Where a replay marks no kickoffs, one rally holds several goals.
            open_ = (wait_s <= 0) & (frames < goal.frame) | np.isinf(wait_s)
            own = (rally == timeline.rally[goal.frame]) & open_
            side[own] = TEAMS.index(goal.team)
            wait_s[own] = timeline.time_s[goal.frame] - timeline.time_s[frames[own]]
    return side, wait_s
