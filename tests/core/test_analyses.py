"""Scripted plays whose figures can be worked out by hand."""

import dataclasses
import json
import re

import pytest

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.library.export import iter_rows
from backpost.report.findings import TakeawaySettings, list_findings
from tests.core.making import doubles, duel, player, report_on
from tools.writer import BIG_PADS, BLUE, ORANGE, SMALL_PADS, ScriptedMatch, quick_game


def near(value, tolerance):
    return pytest.approx(value, abs=tolerance)


@pytest.mark.parametrize("era", [2017, 2026])
def test_boost_is_followed_between_the_amounts_sent(era):
    match, ada, _ = duel(era=era)
    match.kickoff()
    ada.boost()
    match.advance(1)  # 33 down to 0
    ada.boost(False)
    match.advance(3)
    match.pick_up(ada, next(pad for pad in BIG_PADS if pad.y > 0))  # in orange's half
    match.advance(4)
    match.pick_up(
        ada, next(pad for pad in SMALL_PADS if pad.y < 0)
    )  # the tank is full, so all 12 overflow
    match.advance(2)
    boost = player(report_on(match), "Ada").boost
    assert boost.average_pct == near((16.7 + 0 + 600) / 10, 1)
    assert (boost.zero_pct, boost.full_pct) == (near(30, 1), near(60, 1))
    assert (boost.collected, boost.consumed) == (near(100, 0.5), near(33.3, 0.5))
    assert (boost.big_pads, boost.small_pads, boost.big_pads_stolen) == (1, 1, 1)
    assert (boost.stolen, boost.overfill) == (near(100, 0.5), near(12.2, 0.5))
    assert boost.quarters_pct == near((37.5, 2.5, 0, 60), 1)
    assert boost.collected_per_min == near(600, 5)


def test_conventions_differ_on_a_pad_taken_while_boosting():
    match, ada, _ = duel()
    match.kickoff()
    ada.boost()
    match.advance(0.6)
    match.pick_up(ada, "small")  # 85 - 51 + 31 is less than the 85 last sent
    match.advance(0.2)
    ada.boost(False)
    match.advance(1)
    counts = [
        player(report_on(match, convention=c), "Ada").boost.small_pads for c in ("live", "classic")
    ]
    assert counts == [1, 0]


def test_dead_time_counts_only_in_the_other_conventions():
    match, _, _ = duel()
    match.kickoff()
    match.advance(6)
    played = [
        report_on(match, convention=c).players[0].played_s
        for c in ("live", "ballchasing", "classic")
    ]
    assert played == near([6, 10, 10], 0.15)


def test_kickoff_inputs():
    match, ada, bo = duel()
    for delay_s in (0.2, 0.4):
        match.countdown()
        bo.inputs(throttle=255)
        match.advance(4)
        match.go()
        match.advance(delay_s)
        ada.inputs(throttle=255)
        match.advance(2 - delay_s)
        match.touch(ada)
        match.advance(1)
        match.goal(ada)
    report = report_on(match)
    slow, keen = player(report, "Ada").kickoff, player(report, "Bo").kickoff
    assert (slow.count, slow.pre_held, keen.pre_held) == (2, 0, 2)
    assert (slow.reaction_mean_s, slow.reaction_sd_s) == near((0.3, 0.1), 0.005)
    assert slow.throttle_variability == near(6 / 60 * 127 / 255, 0.002)
    assert (keen.reaction_mean_s, keen.throttle_variability) == (None, 0)
    assert player(report_on(match, convention="classic"), "Bo").kickoff.pre_held == 0


def test_kickoff_outcome():
    match, ada, bo = duel()
    match.kickoff()
    ada.place((2048, -2560))
    bo.place((0, 4608))
    match.advance(2)
    match.touch(ada, velocity=(0, 1000))
    match.advance(5.2)
    match.goal(ada)
    (outcome,) = report_on(match).kickoffs
    assert (outcome.gained, outcome.goal_for) == ("blue", "blue")
    assert (outcome.first_touch_s, outcome.goal_after_s) == near((2, 5.2), 0.1)
    assert [(role.spawn, role.went) for role in outcome.players] == [
        ("left corner", True),
        ("centre", False),
    ]
    assert outcome.players[0].boost_left_pct == near(33.3, 0.1)


def test_rotation_and_positioning():
    match, ada, cy, _ = doubles()
    match.ball.place((0, 0))
    ada.place((0, -1000), velocity=(0, 500), moves=False)
    cy.place((0, -1400), velocity=(0, 500), moves=False)
    match.advance(9)
    cy.place((0, 3000), velocity=(0, 500), moves=False)
    match.advance(3)
    report = report_on(match)
    team, second = report.teams["blue"].rotation, player(report, "Cy")
    assert [commit.time_s for commit in team.double_commits] == near([4, 8, 12], 0.1)
    assert team.double_commits[0].distance_uu == 1200
    assert not any(commit.severe for commit in team.double_commits)
    assert team.teammate_distance_uu == near((9 * 400 + 3 * 4000) / 12, 15)
    assert (second.rotation.chase_pct, second.rotation.offensive_pct) == near((75, 25), 0.5)
    assert second.rotation.momentum_events == 1
    assert player(report, "Ada").rotation.chase_pct == 0
    place = second.positioning
    assert (place.middle_third_pct, place.offensive_third_pct) == near((75, 25), 0.5)
    assert (place.behind_ball_pct, place.most_back_pct, place.second_man_pct) == near(
        (75, 75, 100), 0.5
    )
    assert sum(map(sum, place.heat_map)) == near(12, 0.1)
    assert place.heat_map[15][8] == near(3, 0.1)
    assert player(report, "Bo").positioning.defensive_third_pct == 100


def test_thresholds_are_settings():
    match, ada, cy, _ = doubles()
    ada.place((0, -1000), velocity=(0, 500), moves=False)
    cy.place((0, -1400), velocity=(0, 500), moves=False)
    match.advance(1)
    assert (
        player(report_on(match, settings={"rotation.chase_uu": 1300}), "Cy").rotation.chase_pct == 0
    )
    with pytest.raises(backpost.SettingsError, match=r"Did you mean rotation\.chase_uu"):
        report_on(match, settings={"rotation.chase": 1})
    with pytest.raises(backpost.SettingsError, match="zero or more"):
        report_on(match, settings={"rotation.chase_uu": float("nan")})


@pytest.mark.parametrize("value", [0, 1e9])
def test_extreme_settings_still_give_a_report(value):
    from backpost.report.settings import Settings

    settings = dict.fromkeys(Settings().by_name(), value)
    assert json.dumps(backpost.analyze(SAMPLE_REPLAY, settings=settings).to_dict(), allow_nan=False)


def test_back_post_is_the_side_away_from_the_ball():
    match, ada, _, _ = doubles()
    match.ball.place((2000, -3000))
    for x, seconds in ((-900, 3), (900, 1)):
        ada.place((x, -4000), velocity=(0, -500), moves=False)
        match.advance(seconds)
    assert player(report_on(match), "Ada").rotation.back_post_pct == near(75, 1)


def test_minutes_follow_the_game_clock():
    minutes = (
        report_on(quick_game(["A", "B"], ["C", "D"], score=(2, 1), overtime=True))
        .teams["blue"]
        .rotation.per_minute
    )
    assert [(m.minute, m.overtime) for m in minutes] == [
        *((n, False) for n in range(1, 6)),
        (6, True),
    ]


@pytest.mark.parametrize(("second_speed", "severe"), [(1000, True), (200, False)])
def test_severe_double_commit_needs_both_at_the_ball(second_speed, severe):
    match, ada, cy, bo = doubles()
    match.touch(bo, velocity=(0, -60))
    bo.place((3000, 4000))
    match.ball.place((0, 0))
    match.advance(5)
    ada.place((0, -1150), velocity=(0, 1000))
    cy.place((-1200, 0), velocity=(second_speed, 0))
    match.advance(1)
    match.touch(ada, velocity=(0, 2000))
    match.advance(1)
    assert [c.severe for c in report_on(match).teams["blue"].rotation.double_commits] == [severe]


def test_without_touches_a_double_commit_has_no_grade(run, tmp_path):
    match, ada, cy, _ = doubles(omit={"HitTeamNum"})
    ada.place((0, -1150), velocity=(0, 1000))
    cy.place((-1200, 0), velocity=(1000, 0))
    match.advance(1)
    match.touch(ada, velocity=(0, 2000))
    match.advance(1)
    assert [c.severe for c in report_on(match).teams["blue"].rotation.double_commits] == [None]
    path = match.write(tmp_path / "patched.replay")
    (row,) = iter_rows("matches", path)
    assert (row["blue_double_commits"], row["blue_severe_double_commits"]) == (1, None)
    assert re.search(r"(?m)^Blue .* 1 +-$", run("rotation", path).stdout)


def test_rotation_in_a_duel_is_null_with_the_reason():
    report = report_on(quick_game(["Ada"], ["Bo"]))
    assert report.players[0].rotation.chase_pct is None
    assert report.teams["blue"].rotation.double_commits is None
    assert "2v2 and 3v3" in report.unavailable["rotation"]


def test_movement():
    match, ada, _ = duel()
    match.kickoff()
    for height, speed, seconds in ((17, 1000, 4), (400, 2000, 2), (1000, 2300, 2)):
        ada.place((0, 0, height), velocity=(speed, 0), moves=False)
        ada.inputs(handbrake=True)
        match.advance(0.5)
        ada.inputs(handbrake=False)
        match.advance(seconds - 0.5)
    moved = player(report_on(match), "Ada").movement
    assert (moved.slow_s, moved.boost_speed_s, moved.supersonic_s) == near((4, 2, 2), 0.1)
    assert (moved.ground_s, moved.low_air_s, moved.high_air_s) == near((4, 2, 2), 0.1)
    assert (moved.distance_uu, moved.average_speed_uups) == (near(12600, 100), near(1575, 10))
    assert (moved.powerslides, moved.powerslide_s) == (1, near(0.5, 0.05))


def test_touches_and_the_goal_sequence():
    match, ada, cy, bo = doubles()
    match.advance(1)
    match.touch(bo, velocity=(0, -500))
    match.advance(2)
    bo.set_boost(0)
    bo.place((0, 4500))
    match.touch(ada, velocity=(0, 1000))
    match.advance(2)
    match.touch(cy, velocity=(0, 2000))
    match.shot(cy)
    match.advance(2.1)
    match.goal(cy, ada)
    report = report_on(match)
    assert [(report.name_of(t.player), t.outcome) for t in report.touches] == [
        ("Bo", "turnover"),
        ("Ada", "pass"),
        ("Cy", "goal"),
    ]
    assert player(report, "Cy").touches.passes_received == 1
    assert report.teams["blue"].possession.possession_pct == near(100 * 4.1 / 6.1, 1)
    (goal,), (shot,) = report.goals, report.shots
    assert (shot.scored, shot.position_uu[1]) == (True, near(1000, 80))
    assert report.name_of(goal.assister) == "Ada"
    move = goal.sequence
    assert (len(move.touches), move.passes, move.duration_s) == (2, 1, near(4.1, 0.1))
    assert move.shot_speed_uups == near(2000, 1)
    (last,) = (defender for defender in move.defenders if defender.last_defender)
    assert (report.name_of(last.player), last.boost_pct, last.goal_distance_uu) == ("Bo", 0, 620)
    assert "Orange conceded its only goal with the last defender under 10 boost" in [
        finding.text for finding in list_findings(report, TakeawaySettings()) if finding.amount
    ]


def test_shots_are_in_order_of_their_touches_even_if_a_counter_rises_late():
    match, ada, cy, _ = doubles()
    for shooter in (ada, cy):
        match.advance(1)
        match.touch(shooter, velocity=(0, 1000))
    for shooter in (cy, ada):
        match.advance(0.5)
        match.shot(shooter)
    match.advance(1)
    report = report_on(match)
    assert [report.name_of(shot.player) for shot in report.shots] == ["Ada", "Cy"]


def test_bump_is_a_shove_from_a_car_and_not_a_flip_nearby():
    match, ada, bo = duel()
    match.kickoff()
    bo.place((2000, 0))
    ada.place((2000, -1120), velocity=(0, 1000))
    match.advance(1)
    bo.place((2000, 10), velocity=(0, 900))
    ada.place((2000, -120))
    match.advance(1)
    bo.place((2000, 900), velocity=(800, 900))
    match.advance(1)
    assert [(p.bumps.inflicted, p.bumps.taken) for p in report_on(match).players] == [
        (1, 0),
        (0, 1),
    ]


def test_score_changes_are_explained_with_an_honest_remainder():
    match, ada, _ = duel()
    match.kickoff()
    match.ball.place((0, -4000))
    for act in (
        lambda: ada.award(22),
        lambda: match.save(ada, epic=True),
        lambda: match.save(ada),
        lambda: (match.save(ada), ada.award(25)),  # 75, but only a third save
        lambda: match.ball.place((0, 4000)),
        lambda: ada.award(10),
        lambda: match.shot(ada),
        lambda: ada.award(13),
    ):
        act()
        match.advance(2)
    report = report_on(match)
    assert [(change.awards, change.unexplained) for change in report.score_timeline] == [
        (("touch", "clear"), 0),
        (("epic_save",), 0),
        (("save",), 0),
        (("save", "bonus"), 0),
        (("centre",), 0),
        (("shot",), 0),
        ((), 13),
    ]
    assert dataclasses.astuple(player(report, "Ada").awards) == (1, 1, 1, 1, 1, 13)


def test_a_shots_points_are_not_taken_out_of_a_later_goals():
    match, ada, _ = duel()
    match.kickoff()
    match.ball.place((0, 4000))
    ada.award(10)
    match.advance(1)
    ada.award(20, shots=1)
    match.goal(ada)
    awards = [change.awards for change in report_on(match).score_timeline]
    assert awards == [("shot",), ("goal", "bonus")]


def test_early_scoring_has_no_clears_rather_than_none():
    match, ada, _ = duel(era=2017, start=1_500_000_000)
    match.kickoff()
    ada.award(30, shots=1)
    match.advance(2)
    ada.award(20)
    match.advance(2)
    report = report_on(match)
    assert [(c.awards, c.unexplained) for c in report.score_timeline] == [(("shot",), 0), ((), 20)]
    assert player(report, "Ada").awards.clears is None
    assert "2018" in report.unavailable["awards"]


def test_ping_is_weighted_by_time():
    match, ada, _ = duel()
    match.kickoff()
    ada.ping(5)
    match.advance(9)
    ada.ping(30)
    match.advance(1)
    assert dataclasses.astuple(player(report_on(match), "Ada").ping) == (near(30, 0.5), 120)


@pytest.mark.parametrize(
    ("omit", "subject", "figure"),
    [
        ("ReplicatedBoost", "boost", lambda p: p.boost.collected),
        ("NewReplicatedPickupData", "pads", lambda p: p.boost.big_pads),
        ("ReplicatedDemolishExtended", "demos", lambda p: p.demos.inflicted),
        ("HitTeamNum", "touches", lambda p: p.touches.count),
        ("ReplicatedThrottle", "kickoff", lambda p: p.kickoff.pre_held),
        ("MatchScore", "awards", lambda p: p.awards.touches),
    ],
)
def test_attribute_lost_to_a_patch_gives_a_warning_and_nulls(omit, subject, figure):
    match, ada, bo = duel(omit={omit}, fps=10)
    match.kickoff()
    match.touch(ada)
    match.pick_up(ada, "big")
    for _ in range(2):
        match.advance(31)
        match.demolish(ada, bo)
    match.advance(1)
    report = report_on(match)
    assert figure(player(report, "Ada")) is None
    assert subject in report.unavailable
    assert any(subject in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("platform", "values", "score", "verdict"),
    [
        ("epic", (0, 128, 255), 1.0, "Bot"),
        ("steam", (0, 128, 255), 0.75, "Likely Bot"),
        ("xbox", range(100, 160), 0.6 * 0.85, "Likely Bot"),
        ("epic", range(20, 140), 0.0, "Human"),
    ],
)
def test_classic_score(platform, values, score, verdict):
    match = ScriptedMatch()
    ada = match.join("Ada", BLUE, platform=platform)
    match.join("Bo", ORANGE)
    match.kickoff()
    for value in [*values] * 4:
        ada.inputs(steer=value, throttle=value)
        match.step(1)
    classic = player(report_on(match), "Ada").bot.classic
    assert (classic.score, classic.verdict) == (near(score, 1e-4), verdict)
    assert classic.unique_steer == len(values)


def test_sample_agrees_with_what_its_simulation_knows():
    from tools.writer.simulation import simulate

    match, truth = simulate(seed=3, length_s=60, team_size=2)
    report = report_on(match)
    assert (report.warnings, report.alarms) == ((), ())
    for found in report.players:
        known = truth[found.name]
        assert (found.boost.big_pads, found.boost.small_pads) == (
            known["big_pads"],
            known["small_pads"],
        )
        assert (found.awards.touches, found.awards.clears) == (
            known["paid_touches"],
            known["clears"],
        )
        assert found.awards.centres == known["centres"]
        assert found.touches.count == near(known["touches"], 2)


def test_report_is_frozen_and_survives_a_worker_boundary(game):
    import pickle

    report = backpost.analyze(game)
    assert pickle.loads(pickle.dumps(report)) == report
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.match.winner = "orange"
