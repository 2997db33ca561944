"""Ground dribble: driving with the ball balanced on the car."""

from backpost.analysis.mechanics.carries import find_carries
from backpost.analysis.mechanics.play import Find, Play

_LEAST_S = 1.0  # a ball that only bounces once on a car is gone sooner
_FINISH_S = 0.5  # the touch that ends a dribble comes this soon after the ball leaves the roof


def find_ground_dribbles(play: Play) -> list[Find]:
    time_s, timeline = play.time_s, play.match.timeline
    return [
        Find(player, frame, last_floor_frame, timeline.frame_at(time_s[end_frame] + _FINISH_S))
        for player, frame, last_floor_frame, end_frame in find_carries(play)
        if time_s[last_floor_frame] - time_s[frame] >= _LEAST_S
        and play.own_touches(player, frame, last_floor_frame)
    ]
