import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backpost import load
from backpost.fairplay.bots.assessment import BotSettings, assess_players
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.signals import SIGNALS, lines_of, suspicion_of
from tests.bots.scripts import (
    RULE_ONLY,
    bots_of,
    machine,
    machine_with_camera,
    machine_without_dodges,
    person,
    play,
    switching,
    values,
)


def assess(match, **settings):
    return assess_players(match, [ClassicScore()] * len(match.players), BotSettings(**settings))


@pytest.fixture(scope="module")
def duel():
    return load(play(100, Bot=machine, Pat=person).to_bytes(), cache=False).match


@pytest.mark.parametrize("fps", [10, 20, 30, 60])
def test_signals_are_those_worked_out_by_hand_at_any_frame_rate(fps):
    bot = bots_of(play(40, Bot=machine, Pat=person, fps=fps))["Bot"]
    assert values(bot) == pytest.approx(
        {
            "multi_change_pct": 300 / 7,
            "triple_change_pct": 100 / 7,
            "handbrake_taps_per_min": 60,
            "steer_changes_per_s": 6,
            "handbrake_dodge_pct": 100,
            "unsteered_dodge_pct": 0,
            "boost_tap_pct": 100,
            "reversals_per_min": 120,
            "ball_cam_toggles_per_min": 0,
        },
        rel=0.03,
    )
    assert bot.played_s == pytest.approx(40, abs=0.2)


def test_a_machine_is_flagged_and_a_person_is_not(duel):
    bot, pat = assess(duel)
    assert (bot.assessment, bot.device, bot.stretches) == ("review", "keyboard", ())
    assert 1 < bot.suspicion.low <= bot.suspicion.value <= bot.suspicion.high
    assert (pat.assessment, pat.device, pat.suspicion.high) == ("no_evidence", "controller", 0)
    assert (bot.signals[2].people_high, pat.signals[2].people_high) == (24, 59)
    assert pat.fingerprint.handbrake_pct == pytest.approx(6, abs=0.1)
    assert pat.fingerprint.jumps_per_min == pytest.approx(6, abs=0.1)
    assert assess(duel) == [bot, pat]


def test_toggling_the_camera_hides_nothing():
    bot = bots_of(play(100, Bot=machine_with_camera))["Bot"]
    assert values(bot)["ball_cam_toggles_per_min"] == pytest.approx(12, abs=0.1)
    assert bot.assessment == "review"


@pytest.mark.parametrize(
    ("omit", "assessment"),
    [
        (set(), "review"),
        ({"bUsingSecondaryCamera"}, "no_evidence"),
        ({"TAGame.CameraSettingsActor_TA:PRI"}, "no_evidence"),
    ],
)
def test_a_camera_that_is_not_recorded_is_no_evidence(omit, assessment):
    bots = bots_of(play(100, Bot=machine_without_dodges, Pat=person, omit=omit), **RULE_ONLY)
    assert bots["Bot"].assessment == assessment
    if omit:
        assert values(bots["Bot"])["ball_cam_toggles_per_min"] is None
        assert bots["Pat"].fingerprint.ball_cam_pct is None
        assert "records no ball cam" in bots["Bot"].reason


def test_short_play_is_never_flagged():
    bot = bots_of(play(85, Bot=machine))["Bot"]
    assert (bot.assessment, bot.suspicion, bot.stretches) == ("too_short", None, ())
    assert bot.reason == "85 s of live play; 90 s are needed."


def test_dead_time_is_not_counted():
    match = play(20, Pat=person)
    match.set_state("PostGoalScored")
    for step in range(1000):
        machine(match.players[0], step)
        match.advance(0.1)
    pat = bots_of(match)["Pat"]
    assert pat.played_s == pytest.approx(20, abs=0.2)
    assert values(pat)["reversals_per_min"] == 0


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"omit": {"bReplicatedHandbrake"}}, "records no handbrake"),
        ({"omit": {"ReplicatedSteer"}}, "records no steer"),
        ({"game_class": "TAGame.GameInfo_KnockOut_TA"}, "Knockout"),
        ({"game_class": "TAGame.GameInfo_Tutorial_TA"}, "Training"),
    ],
)
def test_what_cannot_be_measured_says_why(options, reason):
    bot = bots_of(play(100, Bot=machine, **options))["Bot"]
    assert (bot.assessment, bot.signals) == ("too_short", ())
    assert reason in bot.reason


def test_a_header_alone_is_too_short():
    match = play(1, Bot=machine)
    match.header["NumFrames"] = None
    bot = bots_of(match)["Bot"]
    assert (bot.assessment, bot.played_s) == ("too_short", None)
    assert "header" in bot.reason


def test_frames_that_claim_hours_build_no_grid(duel):
    timeline = replace(duel.timeline, delta_s=np.full_like(duel.timeline.delta_s, 5))
    assert "too few frames" in assess(replace(duel, timeline=timeline))[0].reason


def test_a_car_that_is_seldom_updated_is_not_judged():
    match = play(0, Bot=machine, car_update_frames=3)
    match.players[0].place((0, -4000), velocity=(0, 150))
    for step in range(1000):
        machine(match.players[0], step)
        match.advance(0.1)
    bot = bots_of(match)["Bot"]
    assert (bot.assessment, bot.suspicion, bot.signals) == ("no_evidence", None, ())
    assert "too seldom" in bot.reason


def test_platform_is_not_scored_and_ai_is_labelled(duel):
    ai = bots_of(play(100, Bot=machine, Pat=person, platform="ai"))["Bot"]
    assert (ai.assessment, ai.suspicion) == ("review", assess(duel)[0].suspicion)
    assert ai.reason.startswith("The game lists this player as AI.")


@pytest.mark.parametrize("on_s", [[(100, 170)], [(0, 70), (220, 290)]])
def test_a_bot_switched_on_is_found_with_its_clock_times(on_s):
    settings = {"steer_changes_per_s": 4.5}  # the script is so extreme that half a match would do
    bot = bots_of(play(290, Mo=switching(*on_s)), **settings, **RULE_ONLY)["Mo"]
    assert bot.assessment == "review"
    assert bot.suspicion.value < 1
    clocks = [(300 - s.start.clock_s, 300 - s.end.clock_s) for s in bot.stretches]
    assert np.array(clocks) == pytest.approx(np.array(on_s), abs=2)
    assert f"from {bot.stretches[0].start.clock_s // 60}:" in bot.reason
    assert all(s.suspicion.value > 1 and s.signals[-1].value is None for s in bot.stretches)


def test_a_burst_of_a_few_seconds_is_not_a_stretch():
    assert bots_of(play(200, Mo=switching((100, 110))))["Mo"].assessment == "no_evidence"


def test_the_rule_needs_every_required_signal_and_three_others():
    settings = BotSettings()
    at_lines = lines_of(settings)
    assert suspicion_of(at_lines, settings) == 1
    for index, signal in enumerate(SIGNALS):
        for weak in (signal.typical, np.nan):
            one_weak = np.where(np.arange(len(SIGNALS)) == index, weak, at_lines)
            assert (suspicion_of(one_weak, settings) < 1) == signal.required
    assert suspicion_of(np.append(at_lines[:-2], [np.nan] * 2), settings) == 1
    assert suspicion_of(np.append(at_lines[:-3], [np.nan] * 3), settings) == 0


@given(
    st.dictionaries(
        st.sampled_from(sorted(BotSettings._fields)), st.sampled_from([0, 0.5, 4, 200, 1e9])
    )
)
def test_any_allowed_settings_give_a_consistent_result(duel, settings):
    for bot in assess(duel, **settings):
        over = bool(bot.suspicion and bot.suspicion.value >= 1)
        assert (bot.assessment == "review") == (over or bool(bot.stretches))


def test_a_report_imports_nothing_that_only_export_or_evaluation_needs():
    code = (
        "import sys, backpost.cli.commands.analyze as command, backpost.demo as d;"
        "command.analyze_replay(d.SAMPLE_REPLAY);"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "bots.assessment" in loaded
    heavy = ("backpost.training", "backpost.tables", "scipy", "numpy.random", "jinja2", "pydantic")
    assert not [name for name in heavy if name in loaded]
