"""Work must grow with a match, not with its square. Lines run are counted; nothing is timed."""

import sys
import tracemalloc

import pytest

import backpost
from tests.core.making import loaded
from tests.hard_input import absurd


def lines_run(match):
    data, count = match.to_bytes(), 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        report = backpost.analyze(backpost.load(data, cache=False))
        report.to_dict()
    finally:
        sys.settrace(earlier)
    assert report.complete
    return count


@pytest.mark.parametrize(
    "script",
    [
        absurd.goals_in_one_rally,
        absurd.shots_without_a_touch,
        absurd.saves_at_once,
        absurd.collisions,
        absurd.double_commits,
    ],
)
def test_each_further_event_costs_the_same(script):
    lines_run(script(1))  # imports
    first, second, third = (lines_run(script(count)) for count in (100, 200, 300))
    assert third - second < 1.1 * (second - first)


def test_a_goal_does_not_take_the_touches_of_the_one_before():
    goals = backpost.analyze(loaded(absurd.goals_in_one_rally(20))).goals
    assert [len(goal.sequence.touches) for goal in goals[1:]] == [1] * 19
    assert len(goals[0].sequence.touches) > 10


def test_memory_in_a_pile_up_is_not_cars_times_jolts():
    cars, frames = 40, 1000
    replay = loaded(absurd.pile_up(frames, cars))
    assert len(replay.match.players) == cars
    tracemalloc.start()
    try:
        backpost.analyze(replay)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 40 * cars * (cars * frames)  # all at once takes over 100 bytes a pair
