"""The passing of frames, and things that are due later."""

import heapq
import itertools
from collections.abc import Callable

from tools.writer.stream import Stream

_FIRST_TIME_S = 5.0  # a real recording never starts at zero either
_GOAL_REPLAY_S = 6.0


class Timeline:
    def __init__(self, stream: Stream, fps: float) -> None:
        self.stream = stream
        self.fps = fps
        self.ticks = 0  # frames that took time
        self._cut_s = 0.0
        self._due: list[tuple[int, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def frames_in(self, seconds: float) -> int:
        return round(seconds * self.fps)

    def after(self, seconds: float, action: Callable[[], object]) -> None:
        tick = self.ticks + max(self.frames_in(seconds), 1)
        heapq.heappush(self._due, (tick, next(self._order), action))

    def end_frame(self) -> None:
        self.stream.end_frame(self._time_s(), 1 / self.fps)
        self.ticks += 1

    def run_due(self) -> None:
        while self._due and self._due[0][0] <= self.ticks:
            heapq.heappop(self._due)[2]()

    def cut(self) -> None:
        """Leave out the goal replay as the game does: `time` jumps and `delta` is zero."""
        self._cut_s += _GOAL_REPLAY_S
        self.stream.end_frame(self._time_s() - 1 / self.fps, 0)

    def _time_s(self) -> float:
        return _FIRST_TIME_S + self._cut_s + self.ticks / self.fps
