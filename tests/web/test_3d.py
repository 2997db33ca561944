"""The 3D view in real Chromium. What is asserted about a car is read from the canvas's pixels."""

import math

import pytest

from tests.mechanics import plays
from tests.web.test_browser import open_file
from tools.writer import BLUE, ORANGE, ScriptedMatch

WIDTH = 600
NORTH = math.pi / 2
# Field of view, height, angle, distance, stiffness, swivel and transition speed.
LEVEL_CAMERA = (90, 100, 0, 300, 1, 5, 1)
EYE_Y_UU, EYE_Z_UU = -2000 - 300, 17 + 100
SEEK = """to => {
  const slider = document.querySelector(".scrub input");
  slider.value = to;
  slider.dispatchEvent(new Event("input"));
}"""
# Returns the box around the orange paint that is there at one time and not at another. Its sides
# are in halves of the picture's height, right and up from the middle.
FIND_ORANGE = f"""([there, gone]) => {{
  const scene = document.querySelector("[data-scene]");
  const {{width, height}} = scene;
  const [now, then] = [there, gone].map(time => {{
    ({SEEK})(time);
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(scene, 0, 0);
    return pen.getImageData(0, 0, width, height).data;
  }});
  const rights = [], ups = [];
  for (let i = 0; i < width * height; i++) {{
    const [red, , blue] = now.subarray(4 * i);
    if (red < 2.5 * blue || red < then[4 * i] + 50) continue;
    const up = 1 - 2 * Math.floor(i / width) / height;
    if (ups.at(-1) - up > 0.1) break;  // what is far below is the ring on the floor
    rights.push((2 * (i % width) - width) / height);
    ups.push(up);
  }}
  return [rights, ups].map(values => [Math.min(...values), Math.max(...values)]);
}}"""
SHARE_OF_TURF = f"""() => {{
  ({SEEK})(1);
  const pen = new OffscreenCanvas(20, 20).getContext("2d");
  pen.drawImage(document.querySelector("[data-scene]"), 0, 0, 20, 20);
  const {{data}} = pen.getImageData(0, 0, 20, 20);
  return data.filter((green, i) => i % 4 === 1 && green > data[i + 1] + 5).length / 400;
}}"""
NO_WEBGL = """
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === "2d" ? getContext.call(this, kind) : null;
  };"""


@pytest.fixture(scope="module")
def poses():
    """Ada sits still and faces +y, while Bo poses ahead of her. Gives the replay and the times."""
    match = ScriptedMatch()
    ada, bo = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    ada.camera_settings(*LEVEL_CAMERA)
    match.kickoff()
    match.ball.place((2000, -2000))
    ada.place((0, -2000), yaw=NORTH)
    times = {}
    for name, at, pitch, ball_cam in (
        ("away", (-3000, -4500), 0, False),
        ("parked", (400, -1300), 0, False),
        ("aerial", (-300, -1300, 450), NORTH, False),
        ("away, ball cam", (-3000, -4500), 0, True),
        ("by the ball", (900, -2000), 0, True),
    ):
        ada.ball_cam(ball_cam)
        bo.place(at, yaw=0, pitch=pitch)
        match.advance(2)
        times[name] = match.frame / 30 - 0.5
    return match.to_bytes(), times


def open_in_3d(page, folder, source, width=WIDTH + 60):
    page.set_viewport_size({"width": width, "height": 700})
    open_file(page, folder, source)
    page.click("[data-3d]")


def on_screen(x_uu, y_uu, z_uu):
    """Where Ada's camera should show a place. She faces +y, so +x is on her left."""
    half_height_uu = (y_uu - EYE_Y_UU) * math.tan(math.radians(90 / 2)) * 9 / 16
    return -x_uu / half_height_uu, (z_uu - EYE_Z_UU) / half_height_uu


def test_the_view_is_not_mirrored_and_an_aerial_is_in_the_air(page, tmp_path, poses):
    replay, times = poses
    open_in_3d(page, tmp_path, replay)

    def find(pose, without="away"):
        (left, right), (low, high) = page.evaluate(FIND_ORANGE, [times[pose], times[without]])
        return ((left + right) / 2, (low + high) / 2), (right - left) / (high - low)

    page.select_option("[data-camera]", label="Ada")
    middle, wideness = find("parked")
    assert middle == pytest.approx(on_screen(414, -1300, 35), abs=0.05)
    assert middle[0] < -0.5
    assert wideness > 1.5
    middle, wideness = find("aerial")
    assert middle == pytest.approx(on_screen(-320, -1300, 464), abs=0.05)
    assert middle[1] > 0.5
    assert wideness < 0.7  # its nose points up
    assert abs(find("by the ball", without="away, ball cam")[0][0]) < 0.15

    page.select_option("[data-camera]", "orange")  # from the far end, +x is on the right
    assert find("parked")[0][0] > find("aerial")[0][0]


def test_a_drag_turns_the_free_camera_and_does_not_start_the_replay(page, tmp_path, poses):
    open_in_3d(page, tmp_path, poses[0])
    page.select_option("[data-camera]", "free")
    stage = page.locator(".stage")
    before = stage.screenshot()
    stage.drag_to(stage, source_position={"x": 200, "y": 90}, target_position={"x": 320, "y": 90})
    assert stage.screenshot() != before
    assert page.locator("#viewer.playing").count() == 0


def test_a_mechanic_opens_in_3d_behind_its_player(page, tmp_path):
    scene = plays.air_dribble(plays.Scene())
    page.set_viewport_size({"width": 390, "height": 700})
    open_file(page, tmp_path, scene.match.to_bytes())
    page.locator("[data-camera]").evaluate("choice => { choice.value = 'free'; }")
    page.click("#mechanics .jump >> nth=0")
    page.keyboard.press("k")
    assert page.locator("[data-scene]").is_visible()
    assert page.locator("[data-camera] :checked").text_content() == "Ada"
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390


def test_without_webgl_it_says_so_and_stays_in_2d(page, tmp_path, poses):
    page.add_init_script(NO_WEBGL)
    open_in_3d(page, tmp_path, poses[0])
    assert page.get_by_text("The 3D view needs WebGL").is_visible()
    assert not page.locator("[data-scene]").is_visible()
    page.click("[data-play]")
    page.wait_for_function("() => document.querySelector('.scrub input').value > 1")
    assert page.locator("[data-above]").bounding_box()["width"] > WIDTH - 20


@pytest.mark.parametrize("lobby", [{"mode": "Hoops"}, {"mode": "Dropshot"}, {"map": "Labs_Odd_P"}])
def test_other_arenas_are_drawn_from_every_camera(page, tmp_path, lobby):
    match = ScriptedMatch(**lobby)
    match.join("Ada", BLUE)
    match.kickoff()
    match.advance(1)
    open_in_3d(page, tmp_path, match.to_bytes(), width=320)  # software WebGL is slow
    for camera in ("0", "blue", "orange", "free"):
        page.select_option("[data-camera]", camera)
        assert page.evaluate(SHARE_OF_TURF) > 0.1, camera
