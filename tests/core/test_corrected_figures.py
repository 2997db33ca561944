"""Scripted plays of the kinds that real replays showed to be easy to get wrong."""

import json
import re

import pytest

from backpost.match.names import map_name, playlist_name
from backpost.report.table_rows import match_rows
from backpost.web.pages.match_page import report_page
from tests.core.making import doubles, duel, loaded, player, report_on
from tools.writer import BIG_PADS, ORANGE, SMALL_PADS, quick_game


def outcomes(report):
    return [touch.outcome for touch in report.touches]


def play(match, *touchers, gap_s=1):
    for toucher in touchers:
        match.touch(toucher)
        match.advance(gap_s)


@pytest.mark.parametrize(
    ("options", "ground_s", "slides"),
    [
        ({}, 4, 1),
        ({"convention": "ballchasing"}, 4, 0),  # the countdown alone
        ({"settings": {"movement.ground_uu": 20}}, 0, 0),
        ({"settings": {"movement.ground_uu": 50}}, 5, 1),
    ],
)
def test_a_tall_car_is_on_the_ground_at_its_own_height(options, ground_s, slides):
    match, ada, _ = duel()
    match.countdown()
    ada.place((0, -2000, 20 if "convention" in options else 22))
    match.advance(4)
    match.go()
    ada.place((0, -2000, 22))
    match.advance(3)
    ada.inputs(handbrake=True)
    match.advance(1)
    ada.place((0, -2000, 40))
    match.advance(1)
    moved = player(report_on(match, **options), "Ada").movement
    assert (moved.ground_s, moved.powerslides) == (pytest.approx(ground_s, abs=0.2), slides)


def test_the_recorders_air_rolls_are_no_powerslides():
    match, ada, _ = duel(car_update_frames=3)
    match.kickoff()
    for jumps in [True] * 6 + [False] * 2:
        match.step(-match.frame % 3 + 2)  # so that the press falls between the car's updates
        ada.inputs(handbrake=True)
        match.step(2)
        ada.place((0, -2000, 100 if jumps else 17), (0, 300))
        match.step(9)
        ada.inputs(handbrake=False)
        match.step(9)
        ada.place((0, -2000, 17), (0, 300))
        match.step(9)
    counts = [
        player(report_on(match, convention=name), "Ada").movement.powerslides
        for name in ("live", "ballchasing")
    ]
    assert counts == [2, 8]


def test_a_save_is_no_giveaway():
    match, ada, bo = duel()
    match.kickoff()
    play(match, ada)
    match.touch(bo)
    match.save(bo)
    match.advance(1)
    play(match, ada)
    match.goal(ada)
    report = report_on(match)
    assert outcomes(report) == ["turnover", "save", "goal"]
    assert player(report, "Bo").touches.turnovers == 0
    assert "turnover" not in [takeaway.kind for takeaway in report.takeaways]


@pytest.mark.parametrize(("saved", "marks"), [(False, [""]), (True, ["hollow", ""])])
def test_the_shot_map_draws_every_goal_once(saved, marks):
    match, ada, bo = duel()
    match.kickoff()
    match.touch(ada)
    match.shot(ada)
    match.advance(1)
    if saved:
        match.touch(bo)
        match.save(bo)
        match.advance(1)
    play(match, ada)
    match.goal(ada)
    report = report_on(match)
    assert [shot.scored for shot in report.shots] == [not saved]
    page = report_page(report, loaded(match).match).decode()
    shot_map = page.partition("Where each shot was taken")[2].partition("</svg>")[0]
    assert re.findall(r'class="mark blue (\w*)"', shot_map) == marks


def test_a_counter_that_rises_by_two_is_two_events():
    match, ada, _ = duel()
    match.kickoff()
    match.touch(ada)
    ada.award(120, shots=2, saves=2)
    match.advance(1)
    report = report_on(match)
    for events in (report.shots, report.saves):
        assert [event.position_uu is not None for event in events] == [False, True]


@pytest.mark.parametrize(
    ("x", "z", "aerial"), [(0, 450, True), (2000, 450, False), (0, 900, False)]
)
def test_the_goal_mouth_is_no_wall(x, z, aerial):
    match, ada, _ = duel()
    match.kickoff()
    match.ball.place((x, 5020, z + 60))
    ada.place((x, 5090, z))
    match.advance(0.5)
    match.touch(ada, velocity=(0, -900))
    match.advance(0.5)
    assert [touch.aerial for touch in report_on(match).touches] == [aerial]


def test_a_goals_sequence_reaches_back_to_the_assist():
    match, ada, cy, bo = doubles()
    play(match, cy, bo)
    cy.place((2000, -2000))
    play(match, ada)
    match.goal(ada, assist=cy)
    report = report_on(match)
    move = report.goals[0].sequence
    assert [report.name_of(touch.player) for touch in move.touches] == ["Cy", "Ada"]
    assert not move.from_kickoff


def test_every_pad_is_listed_at_its_own_place():
    match, ada, _ = duel()
    match.kickoff()
    pad = SMALL_PADS[0]
    ada.place((pad.x + 100, pad.y))
    match.pick_up(ada, pad)
    match.advance(1)
    report = report_on(match)
    pads = [(pad.x_uu, pad.y_uu, pad.big) for pad in report.pads]
    assert sorted(pads) == sorted(BIG_PADS + SMALL_PADS)
    assert pads[player(report, "Ada").boost.pickups_by_pad.index(1)] == pad


def test_a_refill_on_a_pad_is_a_pickup_without_its_event():
    match, ada, _ = duel()
    match.kickoff()
    match.pick_up(ada, "small")
    for place, amount in ((SMALL_PADS[3][:2], 147), (BIG_PADS[0][:2], 255)):
        match.advance(2)
        ada.place(place)
        ada.set_boost(amount)
    match.advance(1)
    report = report_on(match)
    boost = player(report, "Ada").boost
    assert (boost.small_pads, boost.big_pads, report.warnings) == (2, 1, ())


def test_many_pickups_without_events_are_warned_of():
    match, ada, _ = duel()
    match.kickoff()
    match.pick_up(ada, "small")
    for pad in BIG_PADS:
        ada.set_boost(0)
        match.advance(1)
        ada.place(pad[:2])
        ada.set_boost(255)
        match.advance(1)
    assert report_on(match).warnings[0].startswith("6 of 7 pickups have no pad event")


def test_refills_away_from_any_pad_are_warned_of():
    match, ada, _ = duel()
    match.kickoff()
    for turn in range(10):
        ada.set_boost(0)
        match.advance(1)
        if turn < 2:
            ada.place((500, 1900))
            ada.set_boost(255)
        else:
            match.pick_up(ada, BIG_PADS[turn % 6])
        match.advance(1)
    report = report_on(match)
    assert player(report, "Ada").boost.big_pads == 8
    assert "20% of the boost collected has no pad event" in report.warnings[0]


def test_ballchasing_counts_a_whole_fall_as_used_while_supersonic():
    match, ada, _ = duel()
    match.kickoff()
    ada.boost()
    match.advance(0.6)
    ada.place((0, -2000), (0, 2250))
    match.advance(0.3)
    ada.boost(False)
    match.advance(0.5)
    wasted = [
        player(report_on(match, convention=name), "Ada").boost.consumed_supersonic
        for name in ("live", "ballchasing")
    ]
    assert wasted == pytest.approx([10, 30], abs=2)


def test_a_goal_stays_with_the_team_that_it_was_scored_for():
    match, ada, _, _ = doubles()
    match.advance(6)
    play(match, ada)
    match.shot(ada)
    match.goal(ada)
    match.change_team(ada, ORANGE)
    match.kickoff()
    match.advance(20)
    play(match, ada)
    match.goal(ada)
    report = report_on(match)
    mover = player(report, "Ada")
    assert (mover.team, mover.scoreboard.goals, mover.scoreboard.shots) == ("orange", 1, 0)
    assert [(g.team, g.scorer) for g in report.goals] == [("blue", mover.id), ("orange", mover.id)]
    assert report.shots == ()


def test_without_touches_the_severe_count_is_unknown_even_with_no_double_commit():
    match, ada, _, _ = doubles(omit={"HitTeamNum"})
    play(match, ada)
    (row,) = match_rows(report_on(match).to_dict())
    figures = row["figures"]
    assert (figures["blue_double_commits"], figures["blue_severe_double_commits"]) == (0, None)


def test_recent_codes_have_names():
    match, _, _ = duel(game_class="TAGame.GameInfo_MagnusFutball_TA")
    match.kickoff()
    assert report_on(match).match.mode == "Nike FC Showdown"
    assert map_name("STADIUM_10A_P") == "DFH Stadium (10th Anniversary)"
    assert playlist_name(81) == "Spike Drop"


def test_a_limited_time_mode_has_its_name():
    match, _, _ = duel(game_class="TAGame.GameInfo_LTM_SpeedDemon_TA")
    match.kickoff()
    assert report_on(match).match.mode == "Speed Demon"


def sweep(run, folder):
    result = run("sweep", folder, "--json", "--jobs", "1")
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_the_sweep_passes_an_ordinary_game(run, tmp_path):
    match, ada, _ = duel()
    match.kickoff()
    play(match, ada)
    match.goal(ada)
    match.write(tmp_path / "a.replay")
    assert sweep(run, tmp_path) == (0, [])
    assert "1 replay checked" in run("sweep", tmp_path).stdout


def test_the_sweep_gives_the_warning_that_explains_a_finding(run, tmp_path):
    match, ada, _ = duel()
    ada.award(10, shots=1)
    match.go()
    match.advance(2)
    play(match, ada)
    match.write(tmp_path / "late.replay")
    code, (finding,) = sweep(run, tmp_path)
    assert (code, finding["check"]) == (0, "events")
    assert "before the recording began" in finding["cause"]


def test_the_sweep_fails_on_what_nothing_explains(run, tmp_path):
    for name, demolishes in (("a", False), ("b", True)):
        match, ada, bo = duel(map="Moon_P" if demolishes else "Stadium_P", guid="AB" * 16)
        match.kickoff()
        ada.place((0, -2000, 17 if demolishes else 500))
        match.touch(bo, velocity=(0, -7000))
        match.advance(0.3)
        match.ball.place((0, 0, 93))
        if demolishes:
            match.demolish(ada, bo)
        match.advance(61)
        match.write(tmp_path / f"{name}.replay")
    code, findings = sweep(run, tmp_path)
    unexplained = {finding["check"] for finding in findings if finding["cause"] is None}
    assert (code, unexplained) == (1, {"codes", "copies", "shares", "speeds"})


def test_a_sloping_floor_is_warned_of():
    sloping, level = (report_on(quick_game(map=code)) for code in ("Wasteland_P", "Wasteland_S_P"))
    assert ("floor slopes" in sloping.warnings[0], level.warnings) == (True, ())
