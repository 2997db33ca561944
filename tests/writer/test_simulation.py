import math
from itertools import pairwise

import pytest
from click.testing import CliRunner

from tests.writer.decoded import Decoded, xyz
from tools.writer.__main__ import SAMPLE, main
from tools.writer.simulation import simulate
from tools.writer.simulation.physics import BALL_TOP_SPEED_UUPS, Ball, Chassis, Controls


@pytest.fixture(scope="module")
def sample():
    return Decoded(SAMPLE.read_bytes())


def test_the_shipped_sample_is_what_the_simulation_writes():
    up_to_date = simulate().match.to_bytes() == SAMPLE.read_bytes()
    assert up_to_date, "run: python -m tools.writer"


def test_the_sample_says_that_it_is_synthetic(sample):
    assert "Synthetic" in sample.header["ReplayName"]
    assert [row["Name"][:4] for row in sample.header["PlayerStats"]] == ["Sim "] * 4


def test_the_sample_holds_a_bit_of_everything(sample):
    header = sample.header
    assert 0 < header["Team0Score"] != header["Team1Score"] > 0
    for stat in ("Assists", "Saves", "Shots"):
        assert sum(row[stat] for row in header["PlayerStats"]) > 0
    assert sample.values("ReplicatedDemolishExtended")
    for component in ("Boost", "Jump", "DoubleJump", "Dodge"):
        assert sample.values("ReplicatedActive", f"CarComponent_{component}")
    assert len(sample.values("bUsingSecondaryCamera")) > 40


def test_the_ball_really_crosses_the_line_between_the_posts(sample):
    track = {u.frame: xyz(u.value["location"]) for u in sample.updates("ReplicatedRBState", "Ball")}
    for goal in sample.header["Goals"]:
        x, y, z = there = track[goal["frame"]]
        assert (y if goal["PlayerTeam"] == 0 else -y) > 5214
        assert abs(x) < 893 and z < 643
        assert math.dist(there, track[goal["frame"] - 1]) < 200


def test_cars_stay_in_the_arena_and_never_teleport(sample):
    spawned = {(spawn.actor, spawn.frame) for spawn in sample.spawns}
    updates = sorted(sample.updates("ReplicatedRBState", "Car_Default"), key=lambda u: u.actor)
    # A keyframe repeats the last state sent, which is by then out of date.
    fresh = [new for old, new in pairwise(updates) if new.value != old.value]
    for before, after in pairwise(fresh):
        x, y, _ = here = xyz(after.value["location"])
        assert abs(x) < 4096 and abs(y) < (6000 if abs(x) < 893 else 5121)
        if (after.actor, after.frame) not in spawned and not after.value["sleeping"]:
            reach = 2300 * (after.frame - before.frame) / 30 + 124  # a bump parts two cars at once
            assert math.dist(here, xyz(before.value["location"])) <= reach


@pytest.mark.parametrize("x", [850, 1500, 3000])
@pytest.mark.parametrize("y", range(4900, 5020, 15))
def test_the_fastest_ball_bounces_off_the_back_wall(x, y):
    ball = Ball(complex(x, y), velocity=BALL_TOP_SPEED_UUPS * 1j)
    for _ in range(5):
        ball = ball.flown()
        assert ball.at.imag < 5120


@pytest.mark.parametrize("team_size", [1, 3, 4])
def test_other_matches_can_be_written(team_size, tmp_path):
    path = tmp_path / "short.replay"
    arguments = [str(path), "--length-s", "20", "--team-size", str(team_size), "--seed", "1"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    header = Decoded(path.read_bytes()).header
    assert len(header["PlayerStats"]) == 2 * team_size
    assert header["TotalSecondsPlayed"] >= 19.9
    assert header.get("WinningTeam") != -1


def test_another_match_never_overwrites_the_sample():
    result = CliRunner().invoke(main, ["--length-s", "5"])
    assert (result.exit_code, "Give a PATH" in result.output) == (2, True)


def test_a_car_landing_at_full_speed_does_not_pass_through_the_back_wall():
    car = Chassis(2000 + 5085j, math.pi / 2, z=100, velocity=2300j)
    car.drive(Controls())
    assert car.at == 2000 + 5090j


def test_a_car_with_its_nose_to_a_wall_can_turn_away():
    car = Chassis(4066 + 0j, 0)
    for _ in range(60):
        car.drive(Controls(throttle=1, steer=1))
    assert car.speed > 500
