"""The frames table, resampled and turned."""

import math

import numpy as np
import pytest
from pyarrow import parquet
from scipy.spatial.transform import Rotation

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.library.export import ExportError, read_table
from tools.writer import BLUE, ORANGE, ScriptedMatch


def test_a_replays_frames_equal_the_export(run, replay, tmp_path):
    loaded = backpost.load(replay)
    assert loaded.frames().equals(read_table("frames", replay))
    output = tmp_path / "f.parquet"
    run("export", "frames", replay, "-o", output, "--rate", 7.5, "--attacking", "each")
    assert parquet.read_table(output).equals(loaded.frames(rate_hz=7.5, attacking="each"))


def test_resampling_interpolates_between_updates_and_not_between_frames():
    match = ScriptedMatch(car_update_frames=4)
    ada, _ = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    match.kickoff()
    ada.place((0, -3000), velocity=(0, 900))
    match.advance(3)
    rows = backpost.load(match.to_bytes()).frames(rate_hz=50).to_pandas()
    rows = rows[(rows.team == "blue") & rows.time_s.between(4.5, 6.5)]
    assert len(rows) == 101
    assert np.diff(rows.time_s) == pytest.approx(0.02)
    assert np.diff(rows.y_uu) == pytest.approx(18, abs=0.05)
    assert rows.updated.sum() == pytest.approx(15, abs=1)


def test_nothing_is_interpolated_across_a_jump_or_a_demolition(replay, scripted):
    loaded = backpost.load(replay)
    rows = loaded.frames(rate_hz=120).to_pandas()
    ada, bo = rows[rows.team == "blue"], rows[rows.team == "orange"]
    assert set(ada.x_uu[ada.x_uu < 0]) == {-2048}  # her spawn, from which she is put at x = 100
    present = loaded.match.cars.present[1, bo.frame]
    assert list(bo.on_field) == list(bo.x_uu.notna()) == list(present)
    assert not bo.on_field[bo.frame == scripted[1]["demolished"]].any()


class Duel:
    """Ada against Bo, at 10 frames a second, just after the kickoff's countdown."""

    def __init__(self):
        self.match = ScriptedMatch(fps=10)
        self.ada, self.bo = self.match.join("Ada", BLUE), self.match.join("Bo", ORANGE)
        self.match.kickoff()
        self.match.advance(1)

    def step(self, frames=1):
        """Write some frames, and return the number of the first."""
        first = self.match.frame
        self.match.step(frames)
        return first

    def rows(self, frame, team="blue", **options):
        """Return a player's rows from this frame until the next."""
        table = backpost.load(self.match.to_bytes()).frames(**options)
        return table.to_pandas().query("frame == @frame and team == @team")


@pytest.fixture
def duel():
    return Duel()


def test_motion_is_blended_and_controls_are_held(duel):
    duel.ada.place((0, 0), velocity=(0, 1000), spin=(0, 0, 1), moves=False)
    duel.ada.inputs(steer=0, handbrake=True)
    frame = duel.step()
    duel.ada.place((40, 120), velocity=(800, 1400), spin=(0, 0, 3), moves=False)
    duel.ada.inputs(steer=255, handbrake=False)
    duel.step(2)
    rows = duel.rows(frame, rate_hz=40)
    assert list(rows.x_uu) == [0, 10, 20, 30]
    assert list(rows.y_uu) == [0, 30, 60, 90]
    assert list(rows.vy_uups) == [1000, 1100, 1200, 1300]
    assert list(rows.spin_z_radps) == [1, 1.5, 2, 2.5]
    assert list(rows.updated) == [True, False, False, False]
    assert (list(rows.steer), list(rows.handbrake)) == ([0] * 4, [True] * 4)


def test_a_turn_through_the_back_takes_the_short_way(duel):
    duel.ada.place((0, 0), yaw=3)
    frame = duel.step()
    duel.ada.place((0, 10), yaw=-3)
    duel.step(2)
    halfway = duel.rows(frame, rate_hz=20)[1:]
    assert halfway.heading_rad.abs().item() == pytest.approx(math.pi, abs=1e-3)
    assert np.abs(vectors(halfway, "rotation_{}", "xyzw")[0]) == pytest.approx(
        [0, 0, 1, 0], abs=1e-3
    )


def test_a_backflip_never_points_sideways(duel):
    duel.ada.place((0, 0, 300), yaw=0, pitch=math.radians(70))
    frame = duel.step()
    duel.ada.place((0, 0, 310), yaw=0, pitch=math.radians(120))
    duel.step(2)
    # The nose rises through 70, 82.5, 95 and 107.5 degrees.
    headings = duel.rows(frame, rate_hz=40).heading_rad.abs()
    assert list(headings) == pytest.approx([0, 0, math.pi, math.pi], abs=1e-3)


def test_a_car_that_stood_still_does_not_creep_towards_its_next_update(duel):
    duel.ada.place((0, 0))
    duel.step(9)
    frame = duel.step()
    duel.ada.place((0, 100), velocity=(0, 500))
    duel.step(2)
    assert list(duel.rows(frame, rate_hz=40).y_uu) == [0] * 4


def test_a_car_does_not_slide_from_a_celebration_to_a_kickoff_spot_nearby(duel):
    duel.match.touch(duel.ada)
    duel.step()
    duel.match.goal(duel.ada)
    duel.ada.place((100, 0))
    frame = duel.step()
    duel.match.set_state("Countdown")
    duel.ada.place((0, 0))
    duel.step(2)
    assert list(duel.rows(frame, rate_hz=40).x_uu) == [100] * 4
    assert list(duel.rows(frame + 1, rate_hz=40).x_uu) == [0] * 4


def test_turning_by_hand(duel):
    duel.bo.place((1000, 2000, 300), velocity=(100, -900, 50), spin=(1, 2, 3), yaw=-math.pi / 2)
    duel.match.ball.place((500, -400, 93), (10, -20, 0))
    frame = duel.step(2)
    bo = duel.rows(frame, "orange", attacking="each")
    expected = {
        "{}_uu": [-1000, -2000, 300],
        "v{}_uups": [-100, 900, 50],
        "spin_{}_radps": [-1, -2, 3],
        "ball_{}_uu": [-500, 400, 93],
        "ball_v{}_uups": [-10, 20, 0],
    }
    assert {name: list(vectors(bo, name)[0]) for name in expected} == expected
    assert bo.heading_rad.item() == pytest.approx(math.pi / 2, abs=1e-3)
    quarter_turn = np.array([0, 0, 1, 1]) / math.sqrt(2)
    assert abs(vectors(bo, "rotation_{}", "xyzw")[0] @ quarter_turn) == pytest.approx(1, abs=1e-3)
    assert list(vectors(duel.rows(frame, attacking="each"), "ball_{}_uu")[0]) == [500, -400, 93]


@pytest.fixture(scope="module")
def sample():
    return backpost.load(SAMPLE_REPLAY)


def vectors(rows, name, parts="xyz"):
    return rows[[name.format(part) for part in parts]].to_numpy(copy=True)


@pytest.mark.parametrize(
    ("attacking", "teams"), [("each", ["orange"]), ("orange", ["blue", "orange"])]
)
def test_turning_is_half_a_circle_for_places_motion_and_rotations(sample, attacking, teams):
    before, after = (sample.frames(rate_hz=3, attacking=a).to_pandas() for a in ("blue", attacking))
    assert list(after.turned) == list(before.team.isin(teams))
    assert after[~after.turned].equals(before[~after.turned])
    rows = after.turned & after.on_field & after.ball_x_uu.notna()
    before, after, half_turn = before[rows], after[rows], Rotation.from_rotvec([0, 0, math.pi])
    for name in ("{}_uu", "v{}_uups", "spin_{}_radps", "ball_{}_uu", "ball_v{}_uups"):
        assert vectors(after, name) == pytest.approx(
            half_turn.apply(vectors(before, name)), abs=1e-6
        )
    old, new = (Rotation.from_quat(vectors(r, "rotation_{}", "xyzw")) for r in (before, after))
    assert (new * (half_turn * old).inv()).magnitude().max() < 1e-6
    assert np.cos(after.heading_rad - before.heading_rad).max() < -0.999999
    assert after.heading_rad.abs().max() <= 3.1416
    assert after.steer.equals(before.steer)


@pytest.mark.parametrize("rate", [0, -1, 121, math.nan, math.inf, "10"])
def test_an_unusable_rate(sample, rate):
    with pytest.raises(ExportError, match="not a usable rate"):
        sample.frames(rate_hz=rate)


def test_other_refusals(sample, run, replay, tmp_path, monkeypatch):
    with pytest.raises(ExportError, match="Choose blue, orange or each"):
        sample.frames(attacking="up")
    result = run("export", "shots", replay, "-o", tmp_path / "s.csv", "--rate", 10)
    assert (result.exit_code, "Only the frames table" in result.stderr) == (1, True)
    monkeypatch.setattr("backpost.frames.table.MAX_FRAMES", 1000)
    with pytest.raises(ExportError, match="Give a lower rate"):
        sample.frames(rate_hz=60)


def test_a_replay_without_frames_gives_no_rows(sample):
    data = bytearray(sample.data)
    data[len(data) // 3 : len(data) // 2] = b"\xff" * (len(data) // 2 - len(data) // 3)
    with pytest.warns(UserWarning, match="cannot be decoded"):
        frames = backpost.load(data).frames(rate_hz=10)
    assert (frames.num_rows, frames.schema) == (0, sample.frames(rate_hz=1).schema)
