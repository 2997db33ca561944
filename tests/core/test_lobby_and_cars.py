"""The length and mutators of a match, and the orientation and setups of its cars."""

import math

import numpy as np
import pytest

import backpost
from tools.writer import BLUE, ORANGE, ScriptedMatch, quick_game
from tools.writer.lobby import MUTATORS


def summary(**options):
    return backpost.analyze(quick_game(score=(1, 0), **{"length_s": 60} | options).to_bytes()).match


def test_an_ordinary_match_has_its_length_and_no_mutators():
    match = summary(length_s=600, fps=1)
    assert (match.length_s, match.mutators, match.rules_text) == (600, {}, "10-minute match")


def test_every_mutator_is_read_back():
    flags = [name for name in MUTATORS if name.startswith(("unlimited", "no_"))]
    mutators = dict.fromkeys(MUTATORS, 0.5) | dict.fromkeys(flags, True) | {"max_score": 3}
    match = summary(mutators=mutators)
    assert (match.length_s, match.mutators) == (None, mutators)


def test_a_modes_own_rules_are_no_mutators():
    own = {"unlimited_boost": True, "max_score": 7}
    assert summary(mode="Heatseeker", mutators=own).mutators == {}
    assert summary(mode="Heatseeker", mutators=own | {"max_score": 3}).mutators == {"max_score": 3}


def test_the_terminal_and_the_page_show_the_rules(run, tmp_path):
    game = quick_game(length_s=60, mutators={"ball_gravity": 0.5, "unlimited_boost": True})
    path, words = game.write(tmp_path / "a.replay"), "1-minute match, ball gravity 0.5, unlimited"
    assert words in run("analyze", path).output
    run("report", path, "-o", tmp_path / "a.html")
    assert words in (tmp_path / "a.html").read_text("utf-8")


def test_real_mutators_are_found_and_no_playlist_has_any(shared):
    def mutators(name):
        return backpost.load(shared / "replays" / f"{name}.replay").match.info.mutators

    assert mutators("multiple_balls")["ball_gravity"] == 0.5
    for name in ("rumble", "gridiron", "2cfe", "6b0d", "8a26", "029d", "5123"):
        assert mutators(name) == {}, name


@pytest.mark.parametrize("era", [2017, 2026])
@pytest.mark.parametrize(
    ("angles", "nose", "roof"),
    [
        ({"yaw": 90}, (0, 1, 0), (0, 0, 1)),
        ({"yaw": 90, "pitch": 90}, (0, 0, 1), (0, -1, 0)),
        ({"yaw": 0, "roll": 90}, (1, 0, 0), (0, 1, 0)),
        ({"yaw": 180, "pitch": 30, "roll": 180}, (-0.866, 0, 0.5), (-0.5, 0, -0.866)),
    ],
)
def test_rotation_turns_the_cars_axes_into_the_arenas(era, angles, nose, roof):
    script = ScriptedMatch(era=era)
    ada = script.join("Ada", BLUE)
    script.go()
    ada.place((0, 0, 500), **{name: math.radians(angle) for name, angle in angles.items()})
    script.step(2)
    x, y, z, w = backpost.load(script.to_bytes()).match.cars.rotation[0, -1]
    found_nose = 1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)
    found_roof = 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)
    assert np.allclose([found_nose, found_roof], [nose, roof], atol=0.002)


@pytest.mark.parametrize("name", ["2cfe", "6210", "post-eac-ranked-doubles-2026-04-28"])
def test_real_rotations_change_as_the_spin_says(shared, name):
    match = backpost.load(shared / "replays" / f"{name}.replay").match
    frames = np.flatnonzero(match.cars.updated[0] & match.timeline.live)
    rotation, spin = match.cars.rotation[0, frames], match.cars.spin[0, frames]
    assert np.allclose(np.linalg.norm(rotation, axis=1), 1, atol=1e-5)
    half_turn = (spin[1:] + spin[:-1]) * np.diff(match.timeline.time_s[frames])[:, None] / 4
    before, after = rotation[:-1], rotation[1:, :3]
    expected = before[:, :3] + before[:, 3:] * half_turn + np.cross(half_turn, before[:, :3])

    def error(guess):
        return np.minimum(*(np.linalg.norm(after * sign - guess, axis=1) for sign in (1, -1)))

    assert error(expected).mean() < error(before[:, :3]).mean() / 2


@pytest.mark.parametrize("decoder", ["", "portable"])
def test_each_player_has_their_teams_car_and_their_camera(decoder, monkeypatch):
    monkeypatch.setenv("BACKPOST_DECODER", decoder)
    script = ScriptedMatch()
    ada, bo, _ = script.join("Ada", BLUE), script.join("Bo", ORANGE), script.join("Cy", ORANGE)
    ada.choose_car(9999, on_orange=23)
    bo.choose_car(23, on_orange=403)
    ada.camera_settings(110, 100, -4, 270, 0.45, 5.5, 1.2)
    script.kickoff()
    first, second, third = backpost.load(script.to_bytes()).match.setups
    assert first == backpost.Setup(
        9999, None, backpost.CameraSettings(110, 100, -4, 270, 0.45, 5.5, 1.2)
    )
    assert (second.hitbox.name, second.camera) == ("Dominus", None)
    assert third == backpost.Setup(None, None, None)
