import json

import pytest

from backpost.analysis.mechanics.detect import RULES
from tests.mechanics import plays
from tests.mechanics.plays import Scene

LOOKALIKES = [
    ("speed_flip", {"cancelled_s": 0}),
    ("speed_flip", {"cancelled_s": 0.48}),
    ("half_flip", {"roll_over": False}),
    ("wavedash", {"flips": True}),
    ("fast_aerial", {"second_jump_s": 0.7}),
    ("ground_dribble", {"seconds": 0.6}),
    ("flick", {"throw": (0, 1100, 300)}),
    ("air_dribble", {"lands": True}),
    ("double_tap", {"end": -1}),
    ("wall_aerial", {"height": plays.REST_UU}),
    ("flip_reset", {"roll": 0}),
    ("flip_reset", {"roll": 0, "counted": True}),
]


def kinds(report):
    return [mechanic.kind for mechanic in report.mechanics]


@pytest.mark.parametrize(
    "options", [{}, {"era": 2017, "car_update_frames": 2}], ids=["2026", "2017"]
)
@pytest.mark.parametrize("kind", RULES)
def test_each_mechanic_is_found_alone_and_counted(kind, options):
    scene = Scene(**options)
    began = scene.match.frame
    report = getattr(plays, kind)(scene).land().report()
    assert kinds(report) == [kind]
    (found,), (ada, bo) = report.mechanics, report.players
    assert found.player == ada.id
    assert began <= found.frame <= found.end_frame < scene.match.frame
    assert [getattr(p.mechanics, RULES[kind].figure) for p in (ada, bo)] == [1, 0]


@pytest.mark.parametrize(("kind", "change"), LOOKALIKES)
def test_a_lookalike_is_not_claimed(kind, change):
    assert kinds(getattr(plays, kind)(Scene(), **change).land().report()) == []


def test_the_games_counter_decides_where_there_is_one():
    scene = plays.flip_reset(Scene(), counted=True)
    counted_by = scene.match.frame
    (reset,) = plays.flip_reset(scene).report().mechanics
    assert reset.frame < counted_by


def test_an_unchanged_dodge_is_found_again():
    assert kinds(plays.wavedash(plays.wavedash(Scene())).report()) == ["wavedash"] * 2


def test_a_flick_after_turning_about_is_a_reverse_flick():
    names = [
        plays.flick(Scene(), turned=turned).report().mechanics[0].name for turned in (False, True)
    ]
    assert names == ["flick", "reverse flick"]


@pytest.mark.parametrize("outcome", ["none", "shot", "goal"])
def test_what_came_of_it(outcome):
    scene = plays.double_tap(plays.wavedash(Scene()))
    if outcome != "none":
        scene.match.shot(scene.ada)
    if outcome == "goal":
        scene.match.goal(scene.ada, celebration_s=0.2)
    report = scene.land().report()
    dash, tap = report.mechanics
    assert (dash.outcome, dash.threat_gained, tap.outcome) == (None, None, outcome)
    if outcome == "goal":
        assert [goal.mechanics for goal in report.goals] == [("double_tap",)]
        assert tap.threat_gained > 0


def test_a_goal_from_a_later_touch_is_not_tagged():
    scene = plays.double_tap(Scene()).land()
    scene.match.touch(scene.ada, (1500, 1500))
    scene.match.advance(1)
    scene.match.goal(scene.ada, celebration_s=0.2)
    report = scene.report()
    assert (report.mechanics[0].outcome, report.goals[0].mechanics) == ("none", ())


@pytest.mark.parametrize("both_named", [True, False])
@pytest.mark.parametrize(
    ("velocity", "winner"), [((300, 600), "blue"), ((300, -600), "orange"), ((600, 0), None)]
)
def test_who_won_a_fifty_fifty(velocity, winner, both_named):
    report = plays.fifty_fifty(Scene(), velocity, both_named=both_named).report()
    (contest,), ada = report.fifty_fifties, report.players[0]
    assert (contest.blue_player, contest.winner, contest.kickoff) == (ada.id, winner, False)
    counts = (
        ada.mechanics.fifty_fifties,
        ada.mechanics.fifty_fifties_won,
        ada.mechanics.fifty_fifties_lost,
    )
    assert counts == (1, winner == "blue", winner == "orange")


def test_an_opponent_who_is_only_near_makes_no_fifty_fifty():
    scene = plays.fifty_fifty(Scene(), (600, 0), both_named=False, bo_away_uu=230)
    assert scene.report().fifty_fifties == ()


def test_a_kickoff_says_who_speed_flipped(run, tmp_path):
    scene = Scene()
    scene.match.goal(scene.ada, celebration_s=0.2)
    scene.match.kickoff(countdown_s=0.2)
    # The scene keeps the last rally's ball, so the new one stays on the centre spot.
    plays.speed_flip(scene)
    scene.match.touch(scene.ada)
    scene.match.advance(1)
    flips = [[role.speed_flip for role in k.players] for k in scene.report().kickoffs]
    assert flips == [[False, False], [True, False]]
    assert "* with a speed flip" in run("kickoff", scene.match.write(tmp_path / "a.replay")).output


@pytest.mark.parametrize(
    ("options", "subject", "unknown"),
    [
        ({"mode": "Hoops"}, "air_mechanics", "wall_aerials"),
        ({"mutators": {"ball_size": 2}}, "ball_mechanics", "flicks"),
    ],
)
def test_what_cannot_be_told_is_unknown(options, subject, unknown):
    report = plays.wavedash(Scene(**options)).report()
    counts = report.players[0].mechanics
    assert subject in report.unavailable
    assert (getattr(counts, unknown), counts.wavedashes) == (None, 1)


def test_dodges_with_no_direction_leave_mechanics_unknown(run, tmp_path):
    scene = plays.wavedash(Scene(omit={"DodgeTorque"}))
    assert scene.report().mechanics is None
    assert (
        "which way cars dodge" in run("mechanics", scene.match.write(tmp_path / "a.replay")).output
    )


def test_the_command_and_the_page_show_them(run, tmp_path):
    scene = plays.flick(Scene(), turned=True)
    path = scene.match.write(tmp_path / "a.replay")
    assert "Reverse flick" in run("mechanics", path).output
    (found,) = json.loads(run("mechanics", path, "--json").stdout)["mechanics"]
    assert found.keys() >= {"kind", "player", "frame", "end_frame", "time_s", "clock_s", "overtime"}
    run("report", path, "-o", tmp_path / "a.html")
    section = (
        (tmp_path / "a.html").read_text("utf-8").split('id="mechanics"')[1].split("</section>")[0]
    )
    assert f'data-frame="{found["frame"]}"' in section
