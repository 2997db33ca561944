import math

import numpy as np
import pytest

from backpost import load
from backpost.fairplay.bots.score import SCORED, average_spreads, counted_spreads
from backpost.fairplay.bots.spin import find_air_steps
from tests.bots.scripts import RULE_ONLY, bots_of, machine, person, play, switching, twitcher

TORQUE, DAMPING = (36.08, 12.15, 8.92), (4.47, 2.8, 1.89)
FLIGHT_S = 2


def flights(held, seconds, fps, *, gravity=650, axis=0):
    """Ada, facing +y, is thrown up every 2 s and holds `held(time)` about one of her car's axes."""
    match = play(0, Ada=person, fps=fps)
    match.players[0].inputs(handbrake=True)  # a replay with none is not assessed
    arena_axis = ((0, 1, 0), (-1, 0, 0), (0, 0, 1))[axis]
    for frame in range(seconds * fps):
        time_s = frame % (FLIGHT_S * fps) / fps
        if not time_s:
            spin = 0
        match.players[0].place(
            (0, 500 * time_s, 200 + gravity * time_s * (1 - time_s / 2)),
            (0, 500, gravity * (1 - time_s)),
            yaw=math.pi / 2,
            spin=tuple(spin * part for part in arena_axis),
        )
        match.step()
        for tick in range(20):
            value = held(time_s + tick / 20 / fps)
            damping = DAMPING[axis] * (1 - abs(value) if axis else 1)
            spin += (TORQUE[axis] * value - damping * spin) / 20 / fps
    return match


def scored(bot):
    return {signal.name: signal.value for signal in bot.score.signals}


def air_steps(match):
    return find_air_steps(load(match.to_bytes(), cache=False).match)


@pytest.mark.parametrize(("axis", "value"), [(0, 0.5), (0, -0.3), (1, 0.4), (2, -0.5)])
def test_an_input_in_the_air_is_recovered_from_the_spin(axis, value):
    steps = air_steps(flights(lambda _: value, 2, 30, axis=axis))
    assert steps.free.sum() >= 22  # of 26, at 13 a second
    expected = np.where(np.arange(3) == axis, value, 0)
    assert np.abs(steps.inputs[:, steps.free].T - expected).max() < 0.03


def test_a_car_that_is_not_falling_freely_gives_no_inputs():
    assert not air_steps(flights(lambda _: 0.5, 2, 30, gravity=0)).free.any()


@pytest.mark.parametrize("fps", [13, 30, 60])
def test_roll_changes_are_counted_alike_at_any_frame_rate(fps):
    # Three changes in each flight's 24 pairs of steps. The replay's clock starts anywhere.
    match = flights(lambda time_s: 0.6 * (time_s % 1 >= 0.5), 10, fps)
    values = scored(bots_of(match)["Ada"])
    assert values["roll_change_pct"] == pytest.approx(100 * 3 / 24, abs=1)
    assert values["roll_reversal_pct"] == values["roll_zigzag_pct"] == 0


def test_a_roll_that_flips_on_every_step_is_all_zigzags():
    values = scored(bots_of(flights(lambda t: (-1) ** int(t * 13 + 1e-6), 6, 13))["Ada"])
    spin = ("roll_change_pct", "roll_reversal_pct", "roll_zigzag_pct", "roll_jump_pct")
    assert [values[name] for name in spin] == [100] * 4


@pytest.mark.parametrize("fps", [10, 30])
def test_ties_and_rhythms_are_those_worked_out_by_hand(fps):
    bots = bots_of(play(40, Bot=machine, Tic=twitcher, fps=fps))
    assert scored(bots["Bot"]).items() >= {"straight_slide_pct": 0, "roll_change_pct": None}.items()
    assert scored(bots["Bot"])["brief_steer_pct"] == pytest.approx(100 / 3, rel=0.03)
    assert scored(bots["Tic"])["contrary_dodge_pct"] == 100
    for name in ("steer_zigzags", "throttle_blips", "throttle_reversals", "throttle_zigzags"):
        assert scored(bots["Tic"])[f"{name}_per_min"] == pytest.approx(600, rel=0.03)
        assert scored(bots["Bot"])[f"{name}_per_min"] == 0


def test_the_score_flags_what_hides_from_the_rule_and_says_why():
    match = play(100, Tic=twitcher, Pat=person)
    assert bots_of(match, **RULE_ONLY)["Tic"].assessment == "no_evidence"
    bot, pat = bots_of(match).values()
    assert (bot.assessment, pat.assessment) == ("review", "no_evidence")
    assert bot.score.value > bot.score.line > pat.score.value
    assert bot.suspicion == bot.score.suspicion
    first = bot.score.strongest[0]
    assert first.label.lower() in bot.reason
    assert f"(people {first.people_low:g} to {first.people_high:g}; see " in bot.reason
    assert all(signal.moments for signal in bot.score.strongest)
    assert not any(signal.moments for signal in pat.score.signals)


def test_the_score_finds_a_stretch_and_its_moments_lie_inside():
    bot = bots_of(play(290, Mo=switching((100, 160), bot=twitcher)), score_room=100)["Mo"]
    (stretch,) = bot.stretches
    assert (stretch.start.clock_s, stretch.end.clock_s) == pytest.approx((200, 140), abs=2)
    frames = [moment.frame for signal in stretch.score.strongest for moment in signal.moments]
    assert stretch.start.frame <= min(frames) <= max(frames) <= stretch.end.frame
    assert "Most unusual" in bot.reason


def test_only_two_spin_signals_count():
    spreads = np.array([8.0] * 5 + [1] * (len(SCORED) - 5))
    assert average_spreads(spreads) == pytest.approx((2 * 8 + 7) / 9)
    assert spreads[counted_spreads(spreads)].mean() == pytest.approx(average_spreads(spreads))
