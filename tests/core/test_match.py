import numpy as np
import pytest

import backpost
from tests.core.making import doubles, duel, loaded, player, report_on, with_broken_stream
from tools.writer import BLUE, ORANGE, Account, ScriptedMatch, quick_game


@pytest.mark.parametrize("era", [2017, 2026])
def test_units_are_the_same_in_every_era(era):
    match, ada, _ = duel(era=era)
    match.kickoff()
    frame = match.frame
    ada.place((1000, -2000, 300), velocity=(0, 1400, 0), yaw=1.0, spin=(0, 0, 2))
    match.advance(1)
    cars = loaded(match).match.cars
    assert cars.position[0, frame] == pytest.approx((1000, -2000, 300), abs=50)
    assert cars.velocity[0, frame] == pytest.approx((0, 1400, 0), abs=1)
    assert cars.heading[0, frame] == pytest.approx(1.0, abs=0.03)
    assert cars.spin[0, frame] == pytest.approx((0, 0, 2), abs=0.02)


def test_reused_ids_and_keyframes_neither_swap_cars_nor_repeat_events():
    match, ada, bo = duel()
    for _ in range(3):
        match.kickoff()
        match.pick_up(ada, "big")
        match.advance(1)
        match.demolish(ada, bo)
        match.advance(1)
        match.touch(ada)
        match.advance(11)
        match.goal(ada)
    report = report_on(match)
    assert [(p.boost.big_pads, p.demos.inflicted, p.demos.taken) for p in report.players] == [
        (3, 3, 0),
        (0, 0, 3),
    ]


def test_demolished_car_is_absent_until_it_respawns():
    match, ada, bo = duel()
    match.kickoff()
    match.demolish(ada, bo)
    match.advance(10)
    report = report_on(match)
    assert player(report, "Ada").played_s - player(report, "Bo").played_s == pytest.approx(
        3, abs=0.1
    )
    assert report.match.uneven_teams is False


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        *(
            ({"mode": m}, m)
            for m in ("Soccar", "Hoops", "Rumble", "Dropshot", "Snow Day", "Heatseeker")
        ),
        ({"power_ups": True}, "Rumble"),
        ({"ball": "Ball_Puck"}, "Snow Day"),
        ({"ball": "Ball_WorldCup"}, "Soccar"),
        ({"game_class": "TAGame.GameInfo_Curling_TA"}, "Curling"),
    ],
)
def test_mode_comes_from_class_ball_and_power_ups(options, mode):
    assert report_on(quick_game(score=(1, 0), **options)).match.mode == mode


def test_unknown_map_and_playlist_keep_their_codes():
    known = report_on(quick_game(map="EuroStadium_Dusk_P", playlist=13)).match
    assert (known.map, known.playlist) == ("Mannfield (Dusk)", "Ranked Standard")
    unknown = report_on(quick_game(map="Moon_P", playlist=181)).match
    assert (unknown.map, unknown.playlist) == ("Moon_P", "Playlist 181")


def test_roster_is_by_account():
    match = ScriptedMatch()
    host = Account("Twin", "epic", id="a" * 32)
    match.join(host, BLUE)
    match.join(host.guest(), BLUE)
    match.join("Twin", ORANGE, id=7)
    match.join("Merlin", ORANGE, platform="ai")
    match.join("Caster", None)
    match.kickoff()
    match.advance(1)
    report = report_on(match)
    assert {p.id for p in report.players} == {
        f"epic:{'a' * 32}",
        f"epic:{'a' * 32}#1",
        "steam:7",
        "ai:orange:Merlin",
    }
    assert [p.name for p in report.players if p.is_ai] == ["Merlin"]
    assert report.match.spectators == ("Caster",)
    assert report.match.team_size == 2


def test_leaver_stays_on_the_roster_and_makes_teams_uneven():
    match, _, cy, _ = doubles()
    match.shot(cy)
    match.advance(5)
    match.leave(cy)
    match.advance(20)
    report = report_on(match)
    assert player(report, "Cy").scoreboard.shots == 1
    assert report.match.uneven_s == pytest.approx(20, abs=0.2)


@pytest.mark.parametrize("keep_stats", [True, False])
def test_rejoin_is_one_player_whose_figures_count_once(keep_stats):
    match, ada, _ = duel()
    match.kickoff()
    match.shot(ada)
    match.advance(5)
    match.leave(ada)
    match.advance(2)
    match.rejoin(ada, keep_stats=keep_stats)
    match.advance(5)
    match.shot(ada)
    match.advance(1)
    report = report_on(match)
    assert len(report.players) == 2
    assert player(report, "Ada").scoreboard.shots == 2
    assert report.alarms == ()


def test_scoreboard_comes_from_the_stream_without_player_stats():
    game = quick_game(score=(3, 1))
    expected = [p.scoreboard for p in report_on(game).players]
    game.header["PlayerStats"] = None
    assert [p.scoreboard for p in report_on(game).players] == expected


@pytest.mark.parametrize(
    ("options", "winner", "forfeit", "overtime"),
    [
        ({"score": (2, 0)}, "blue", False, False),
        ({"score": (0, 1)}, "orange", False, False),
        ({"score": (2, 3), "overtime": True}, "orange", False, True),
        ({"score": (1, 1), "forfeit": BLUE}, "orange", True, False),
        ({"score": (1, 1), "forfeit": ORANGE}, "blue", True, False),
        ({"score": (0, 2), "forfeit": ORANGE}, "blue", True, False),
    ],
)
def test_result(options, winner, forfeit, overtime):
    report = report_on(quick_game(**options))
    match = report.match
    assert (match.score.blue, match.score.orange) == options["score"]
    assert (match.winner, match.forfeit, match.overtime) == (winner, forfeit, overtime)
    assert (match.ended_early, report.alarms, report.warnings) == (False, (), ())


def test_unfinished_game_has_no_winner():
    match, ada, _ = duel()
    match.kickoff()
    match.goal(ada)
    summary = report_on(match).match
    assert (summary.winner, summary.ended_early) == (None, True)


def test_replay_saved_before_the_end_does_not_give_blue_the_win():
    game = quick_game(score=(0, 2))
    game.header["WinningTeam"] = game.header["TotalSecondsPlayed"] = None
    assert report_on(game).match.winner == "orange"


@pytest.mark.parametrize("goals_before", [0, 2])
def test_restart_reports_the_last_game(goals_before):
    match, ada, bo = duel()
    for _ in range(goals_before):
        match.kickoff()
        match.touch(bo)
        match.advance(1)
        match.goal(bo)
    match.kickoff()
    match.touch(bo)
    match.pick_up(bo, "big")
    match.advance(20)
    match.restart()
    match.kickoff()
    match.touch(ada)
    match.advance(10)
    match.goal(ada)
    match.finish()
    report = report_on(match)
    assert report.match.restarted
    assert "restarted" in report.warnings[0]
    assert report.match.duration_s == pytest.approx(10, abs=0.2)
    assert [goal.scorer_name for goal in report.goals] == ["Ada"]
    assert (player(report, "Bo").scoreboard.goals, player(report, "Bo").boost.big_pads) == (0, 0)
    assert report.alarms == ()


def test_own_goal_counts_for_the_other_team_with_no_scorer():
    match, ada, _ = duel()
    match.kickoff()
    match.touch(ada)
    match.advance(1)
    match.goal(ada, team=ORANGE)
    (goal,) = report_on(match).goals
    assert (goal.team, goal.scorer, goal.score_after.orange) == ("orange", None, 1)


def test_duration_falls_back_to_the_time_that_the_clock_ran():
    match, ada, _ = duel()
    match.kickoff()
    match.advance(2)
    match.touch(ada)
    match.advance(30)
    match.goal(ada)
    match.header["TotalSecondsPlayed"] = None
    assert report_on(match).match.duration_s == pytest.approx(30, abs=0.1)


def test_ball_track_is_an_array(game):
    match = backpost.load(game).match
    assert match.ball.position.shape == (len(match.timeline.time_s), 3)
    assert np.nanmax(np.abs(match.ball.position[:, 1])) > 5120


def without_numbers(game):
    """The header as it was before October 2024, when Epic players' rows had no account."""
    rows = game.properties()["PlayerStats"]
    for row in rows:
        del row["PlayerID"]
    game.header["PlayerStats"] = rows
    return rows


def test_renamed_player_with_no_number_in_the_header_is_still_one_player():
    game = quick_game([Account("Ada", "epic")], ["Bo"], score=(2, 1))
    without_numbers(game)[0]["Name"] = "Adah"
    report = report_on(game)
    assert [(p.name, p.scoreboard.goals) for p in report.players] == [("Ada", 2), ("Bo", 1)]
    assert report.alarms == ()


def test_namesakes_with_no_numbers_keep_their_own_figures():
    twins = [Account("***", "epic", id=letter * 32) for letter in "ab"]
    game = quick_game(twins, ["Bo", "Di"], score=(3, 0))
    without_numbers(game)
    report = report_on(game)
    assert [p.scoreboard.goals for p in report.players[:2]] == [2, 1]
    assert report.alarms == ()


def test_figures_handed_back_late_are_not_counted_twice():
    match, ada, _ = duel()
    for _ in range(2):
        match.kickoff()
        match.goal(ada)
    match.leave(ada)
    match.advance(1)
    match.rejoin(ada, keep_stats=False)
    match.advance(5)
    ada.award(200, goals=2)
    match.finish()
    assert player(report_on(match), "Ada").scoreboard.goals == 2


def test_clock_starting_by_itself_is_no_touch():
    match, ada, _ = duel()
    for touch in (True, False):
        match.kickoff()
        match.advance(5)
        match.game.set("bBallHasBeenHit", True)
        match.advance(3)
        if touch:
            match.touch(ada, velocity=(0, 2000))
            match.advance(2)
            match.goal(ada)
            match.game.set("bBallHasBeenHit", False)
    late, never = report_on(match).kickoffs
    assert (late.first_touch_s, never.first_touch_s) == (pytest.approx(8, abs=0.1), None)


def two_one():
    game = quick_game(["Ada"], ["Bo"], score=(2, 1))
    game.advance(1)
    return game


def test_score_wiped_as_the_lobby_closes_is_no_alarm():
    game = two_one()
    for team in game.teams:
        team.set("Score", 0)
    game.advance(1)
    report = report_on(game)
    assert (report.alarms, report.match.restarted, len(report.goals)) == ((), False, 3)


def test_restart_just_before_the_recording_stops():
    game = two_one()
    game.restart()
    game.advance(1)
    report = report_on(game)
    assert (report.match.restarted, report.goals, report.match.score.blue) == (True, (), 0)


def test_header_alone_does_not_guess_whose_an_own_goal_was():
    match, ada, _ = duel()
    for team in (BLUE, ORANGE):
        match.kickoff()
        match.goal(ada, team=team)
    match.finish()
    match.header["Goals"] = [goal | {"PlayerTeam": 0} for goal in match.properties()["Goals"]]
    report = backpost.analyze(with_broken_stream(match.to_bytes()))
    assert report.goals == ()
    assert "goals are left out" in report.warnings[-1]


def test_a_restart_after_everyone_has_left_still_gives_a_report():
    match, ada, bo = duel()
    match.kickoff()
    match.goal(ada)
    match.leave(ada)
    match.leave(bo)
    match.advance(1)
    match.restart()
    match.advance(1)
    report = report_on(match)
    assert (report.match.restarted, report.players) == (True, ())
