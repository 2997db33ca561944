"""The frames table, resampled and turned."""

import math

import numpy as np
import pytest
from pyarrow import parquet
from scipy.spatial.transform import Rotation

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.frames.states import States, resampled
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


def test_a_turn_through_the_back_takes_the_short_way():
    headings = np.array([[3.0, -3.0]])
    rotation = Rotation.from_rotvec(headings.T * [0, 0, 1]).as_quat()[None]
    still, yes = np.zeros((1, 2, 3)), np.ones((1, 2), bool)
    sent = States(still, still, still, rotation, headings, yes, yes)
    halfway = resampled(sent, np.array([0, 0.1]), np.array([0.05]), np.array([0]))
    assert abs(halfway.heading[0, 0]) == pytest.approx(math.pi)
    assert np.abs(halfway.rotation[0, 0]) == pytest.approx([0, 0, 1, 0])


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
