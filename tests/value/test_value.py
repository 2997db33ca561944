"""The value model in a report: symmetry, no sight of the future, obvious plays and odd matches."""

import json
import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import backpost
from backpost.analysis.conventions import CONVENTIONS
from backpost.analysis.touches import Contacts
from backpost.analysis.value import threat
from backpost.analysis.value.credit import credit_players, threat_added
from backpost.analysis.value.flight import predict_flight
from backpost.analysis.value.labels import sample_frames
from backpost.analysis.value.network import WEIGHTS_FILE
from backpost.analysis.value.winning import Standing, wins_by_score, wins_with_threat
from backpost.analysis.view import View
from backpost.demo import SAMPLE_REPLAY
from backpost.library.db.reports import typed_report
from backpost.match.tracks import with_turning
from tests.core.making import duel, loaded, player, report_on, with_broken_stream
from tools.writer import BLUE, ORANGE, ScriptedMatch, quick_game


@pytest.fixture(scope="module")
def sample():
    return backpost.load(SAMPLE_REPLAY, cache=False)


@pytest.fixture(scope="module")
def sample_report(sample):
    return backpost.analyze(sample)


def attack(team=BLUE, *, x=1, ending="goal", size=2, renamed=str):
    """Ada runs at an open net with the defenders far behind. `x=-1` mirrors left and right."""
    y = 1 if team == BLUE else -1
    match = ScriptedMatch()
    playing = ["Ada", "Bo", "Cy", "Di"][: 2 * size]
    names = {n: renamed(n) for n in playing}
    who = {n: match.join(names[n], team if n in ("Ada", "Cy") else 1 - team) for n in playing}
    match.go()
    match.set_clock(40)
    for name, (across, along) in {
        "Cy": (-900, 0),
        "Bo": (2500, -1500),
        "Di": (-3000, -900),
    }.items():
        if name in who:
            who[name].place((x * across, y * along), (0, y * 500))
    match.ball.place((x * 200, y * 3200), (0, y * 500))
    who["Ada"].place((x * 200, y * 2160), (0, y * 1400))
    match.advance(1)
    match.touch(who["Ada"], (0, y * 1500))
    who["Ada"].place(None, (0, y * 1000))
    match.advance(0.8)
    if ending == "goal":
        match.advance(0.2)
        match.shot(who["Ada"])
        match.goal(who["Ada"])
    else:
        match.touch(who["Bo"], (x * 1500, -y * 1500))
        match.save(who["Bo"])
        match.advance(2)
    return match


@pytest.mark.parametrize("size", [1, 2])
def test_an_open_net_is_near_one(size):
    report = report_on(attack(size=size))
    assert report.value.blue_scores[-1] > 0.95
    assert report.value.orange_scores[-1] < 0.02
    (touch,) = report.touches
    assert touch.xg > 0.8
    assert report.shots[0].xg == report.goals[0].sequence.touches[0].xg == touch.xg
    assert report.teams["blue"].xg == player(report, "Ada").value.xg
    assert report.teams["blue"].xg == pytest.approx(touch.xg, abs=0.001)  # sums have 3 decimals
    assert report.teams["orange"].xg == 0


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_kickoff_is_even(size):
    match = ScriptedMatch()
    for number in range(2 * size):
        match.join(f"Player {number}", number % 2)
    match.kickoff()
    match.advance(1)
    value = report_on(match).value
    assert value.blue_scores == value.orange_scores
    assert 0.01 < value.blue_scores[0] < 0.3
    assert set(value.blue_wins) == {0.5}


def test_a_save_is_credited_and_turns_the_match():
    report = report_on(attack(ending="save"))
    (best,) = player(report, "Bo").value.best_moments
    assert best.outcome == "save" and best.threat_added > 0.5
    (turn,) = report.value.turning_points
    assert (turn.kind, turn.team, turn.player) == ("save", "orange", best.player)
    assert turn.start_frame < turn.frame == best.frame
    assert turn.blue_wins_before > 0.75 and turn.blue_wins_after < 0.65


def test_a_save_is_never_a_worst_moment():
    replay = loaded(attack(ending="save"))
    touches = tuple(replace(t, threat_added=-0.3) for t in backpost.analyze(replay).touches)
    values = credit_players(View(replay.match, CONVENTIONS["live"]), touches)
    assert [t.outcome for value in values for t in value.worst_moments] == ["turnover"]
    assert sum(value.threat_added for value in values) == pytest.approx(-0.6)


def test_an_own_goal_is_the_worst_moment():
    match, ada, bo = duel()
    match.kickoff()
    match.advance(1)
    match.touch(ada, (0, -2500))
    match.advance(2.1)
    match.goal(ada, team=ORANGE)
    report = report_on(match)
    value = player(report, "Ada").value
    assert value.threat_added == -value.threat_given_away < -0.7
    assert value.worst_moments == report.touches and value.best_moments == ()
    assert player(report, bo.name).value.threat_added == 0


@pytest.mark.parametrize("ending", ["goal", "save"])
@pytest.mark.parametrize("x", [1, -1])
def test_swapping_sides_mirrors_every_figure(ending, x):
    first, second = report_on(attack(ending=ending)), report_on(attack(ORANGE, x=x, ending=ending))

    def same(values):  # a replay stores a car's rotation in few bits
        return pytest.approx(values, abs=5e-4)

    assert first.value.blue_scores == same(second.value.orange_scores)
    assert first.value.orange_scores == same(second.value.blue_scores)
    assert first.value.blue_wins == same([1 - chance for chance in second.value.blue_wins])
    assert first.teams["blue"].xg == same(second.teams["orange"].xg)
    for field in ("xg", "threat_added"):
        worths = [[getattr(touch, field) for touch in r.touches] for r in (first, second)]
        assert worths[0] == same(worths[1])
    turns = [[(t.frame, t.kind, t.player) for t in r.value.turning_points] for r in (first, second)]
    assert turns[0] == turns[1]
    assert turns[0] or ending == "goal"  # that goal was certain from the first frame


def test_the_network_is_exactly_symmetric_in_colour(sample):
    match, turn = sample.match, np.array([-1, -1, 1], np.float32)
    x, y, z, w = np.moveaxis(match.cars.rotation, -1, 0)
    ball, cars = (
        replace(track, position=track.position * turn, velocity=track.velocity * turn)
        for track in (match.ball, match.cars)
    )
    cars = with_turning(cars, cars.spin * turn, np.stack([-y, x, w, -z], axis=-1))
    other = {"blue": "orange", "orange": "blue"}
    hit = match.ball_state.last_hit_team
    swapped = replace(
        match,
        ball=ball,
        cars=cars,
        players=tuple(replace(p, team=other[p.team]) for p in match.players),
        ball_state=replace(match.ball_state, last_hit_team=np.where(hit < 0, hit, 1 - hit)),
    )
    frames = sample_frames(match)
    assert threat.estimate(swapped, frames)[0][::-1] == pytest.approx(
        threat.estimate(match, frames)[0], abs=1e-5
    )


def test_the_order_of_players_changes_nothing():
    first, second = (
        report_on(attack()),
        report_on(attack(renamed={"Ada": "Z", "Bo": "Y", "Cy": "X", "Di": "W"}.get)),
    )
    assert [p.name for p in second.players] == ["X", "Z", "W", "Y"]  # players are sorted by name
    assert first.value == second.value
    assert first.players[0].value.xg == second.players[1].value.xg > 0
    assert first.touches[0].threat_added == second.touches[0].threat_added


def test_later_frames_change_no_earlier_figure():
    goal, save = report_on(attack()), report_on(attack(ending="save"))
    shared = sum(frame < save.touches[1].frame for frame in goal.value.frames)
    assert shared == 4
    for series in ("frames", "blue_scores", "orange_scores", "blue_wins"):
        assert getattr(goal.value, series)[:shared] == getattr(save.value, series)[:shared]
    assert goal.touches[0].xg == save.touches[0].xg


def test_scrambling_the_future_leaves_the_past(sample):
    match = sample.match
    frames = sample_frames(match)
    cut = frames[len(frames) // 2] + 1

    def scrambled(track):
        arrays = [getattr(track, name).copy() for name in ("position", "velocity", "rotation")]
        for array in arrays:
            array[..., cut:, :] = array[..., cut:, ::-1]
        moved = replace(track, position=arrays[0], velocity=arrays[1])
        return with_turning(moved, track.spin, arrays[2])

    changed = replace(match, ball=scrambled(match.ball), cars=scrambled(match.cars), goals=())
    gap = np.abs(threat.estimate(changed, frames)[0] - threat.estimate(match, frames)[0])
    assert gap[:, frames < cut].max() < 1e-6 < gap[:, frames >= cut].mean()


def test_a_long_match_is_valued_the_same_in_pieces(sample, monkeypatch):
    frames = sample_frames(sample.match)
    whole, _ = threat.estimate(sample.match, frames)
    monkeypatch.setattr(threat, "_CHUNK", 100)
    assert threat.estimate(sample.match, frames)[0] == pytest.approx(whole, abs=1e-5)


def test_there_are_two_samples_a_second_of_live_play(sample, sample_report):
    value, timeline = sample_report.to_dict()["value"], sample.match.timeline
    series = ("frames", "time_s", "blue_scores", "orange_scores", "blue_wins")
    (count,) = {len(value[name]) for name in series}
    assert timeline.live[value["frames"]].all()
    assert 0 <= count - 2 * timeline.delta_s[timeline.live].sum() <= len(timeline.kickoffs)
    assert value["caveat"] is None
    assert typed_report(sample_report.to_dict()) == sample_report


def test_a_rallys_credits_add_up_to_its_goal(sample_report):
    start = 0
    for goal in sample_report.goals:
        rally = [t for t in sample_report.touches if start < t.frame <= goal.frame]
        total = sum(t.threat_added * (1 if t.team == goal.team else -1) for t in rally)
        assert total == pytest.approx(1, abs=0.15)  # less the edge before the first touch
        start = goal.frame


def test_a_shot_that_drifts_wide_is_not_charged_to_the_teammate_who_collects_it():
    match = loaded(attack()).match
    ada, cy = match.teammates("blue")
    frames = np.array([1, 5])
    contacts = Contacts(frames, frames, np.array([ada, cy]), np.zeros(2, bool), 300)

    def credits(before, after):
        return threat_added(replace(match, goals=()), contacts, np.array(before), np.array(after))

    assert credits([0.2, 0.1], [0.8, 0.15]) == pytest.approx([-0.1, 0.05])
    # Getting to a pass that looked hopeless is the receiver's doing.
    assert credits([0.2, 0.6], [0.1, 0.7]) == pytest.approx([-0.1, 0.6])


def test_the_chance_of_winning_by_hand():
    def wins(lead, left_s, rate=0.6):
        return wins_by_score(Standing(np.array([lead]), np.array([left_s])), rate)[0]

    assert (wins(0, 100), wins(1, 0), wins(-1, 0), wins(60, 300)) == (0.5, 1, 0, 1)
    goals = [math.exp(-0.6) * 0.6**n / math.factorial(n) for n in range(15)]
    by_sum = sum(
        ours * theirs * (np.sign(n - m - 1) + 1) / 2
        for n, ours in enumerate(goals)
        for m, theirs in enumerate(goals)
    )
    assert wins(-1, 60) == pytest.approx(by_sum)
    overtime = Standing(np.array([0]), np.array([0.0]))
    assert wins_with_threat(overtime, np.array([[0.6], [0.1]]), 0.6) == pytest.approx(0.75)


def test_a_late_goal_turns_a_match_more_than_an_early_one():
    report = report_on(quick_game(score=(2, 1), overtime=True))
    first, *_, last = report.value.turning_points
    assert (last.kind, last.overtime, last.blue_wins_after) == ("goal", True, 1)
    assert last.player == report.goals[-1].scorer
    assert last.swing > first.swing


def test_the_ball_flies_into_the_goal_or_off_the_wall():
    position = np.array([[0, 2000], [3000, 3000], [93, 93]], np.float32)
    flight = predict_flight(position, np.array([[0, 0], [2000, 2000], [0, 0]], np.float32))
    assert flight.goal_s == pytest.approx([1.03, np.inf], abs=0.03)
    assert flight.miss_uu[0, 1] == pytest.approx(1200)
    assert flight.position[1, -1, 0] > 5000 and flight.position[1, -1, 1] < 3500


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"mode": "Hoops"}, "only Soccar"), ({"mutators": {"ball_gravity": 0.5}}, "ball gravity")],
)
def test_other_rules_get_null_with_the_reason(options, reason, run, tmp_path):
    path = quick_game(length_s=60, **options).write(tmp_path / "odd.replay")
    report = json.loads(run("value", path, "--json").stdout)
    assert report["value"] is None and reason in report["unavailable"]["value"]
    assert report["teams"]["blue"]["xg"] is None
    assert {touch["xg"] for touch in report["touches"]} == {None}
    assert {p["value"]["threat_added"] for p in report["players"]} == {None}
    assert reason.split()[-1] in run("value", path).stdout


def test_four_a_side_is_marked_untested(run, tmp_path):
    game = quick_game(list("ABCD"), list("EFGH"), length_s=60)
    assert "untested in 4v4" in report_on(game).value.caveat
    assert "untested in 4v4" in run("value", game.write(tmp_path / "chaos.replay")).stdout


@pytest.mark.parametrize("orange", [0, 1])
def test_uneven_teams_get_threat_but_no_chance_of_winning(orange):
    match = ScriptedMatch()
    for number, team in enumerate([BLUE] * 3 + [ORANGE] * orange):
        match.join(f"Player {number}", team)
    match.kickoff()
    match.advance(2)
    report = report_on(match)
    assert report.value.blue_scores[0] > report.value.orange_scores[0] > 0
    assert report.value.blue_wins is None and "even" in report.unavailable["win_probability"]
    assert "uneven" in report.value.caveat


def test_no_ball_and_no_frames_get_null():
    match, _, _ = duel()
    match.advance(2)
    report = report_on(match)
    assert report.value is None and "ball" in report.unavailable["value"]
    header_only = backpost.analyze(with_broken_stream(attack().to_bytes()))
    assert header_only.value is None and header_only.players[0].value.xg is None


def test_the_weights_are_small_and_hold_only_numbers():
    assert WEIGHTS_FILE.stat().st_size < 200_000
    with np.load(WEIGHTS_FILE, allow_pickle=False) as file:
        assert {file[name].dtype.kind for name in file.files} == {"f", "i"}


def test_the_command_shows_the_account_without_the_fitting_libraries():
    code = (
        "import sys; from backpost.cli.main import cli;"
        "cli(['value', sys.argv[1]], standalone_mode=False);"
        "assert not {'jax', 'optax', 'scipy'} & set(sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", code, SAMPLE_REPLAY]).decode()
    for words in ("Where the match turned", "Threat added", "Best and worst"):
        assert words in shown


def test_real_matches_are_foreseen(shared):
    """The shipped weights were fitted on these too, so this guards against stale weights only."""
    warned, calm = [], []
    for path in sorted(shared.glob("replays/[0-3]???.replay")):
        report = backpost.analyze(path)
        if report.value is None:
            continue
        frames = np.array(report.value.frames)
        calm += report.value.blue_scores
        for goal in report.goals:
            own = getattr(report.value, f"{goal.team}_scores")
            warned.append(own[frames.searchsorted(goal.frame) - 2])
    assert len(warned) >= 10
    assert np.median(warned) > 0.6 and np.median(calm) < 0.15
