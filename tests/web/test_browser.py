"""In real Chromium. What is asserted about the ball is read from the canvas's pixels."""

import pytest

from backpost.demo import SAMPLE_REPLAY
from tests.web.conftest import serving
from tests.web.making import HOSTILE, SHOT_X_UU, page_of, two_goals

GOAL_LINE_UU = 5120
# Only the ball is pure white. The rest turns its middle from pixels into the game's x and y.
FIND_BALL = """canvas => {
  const {width, height} = canvas;
  const image = canvas.getContext("2d").getImageData(0, 0, width, height);
  const pixels = new Uint32Array(image.data.buffer);
  let right = 0, down = 0, count = 0;
  pixels.forEach((pixel, i) => {
    if (pixel === 0xffffffff) { right += i % width; down += Math.floor(i / width); count++; }
  });
  const pitch = JSON.parse(document.getElementById("playback").textContent).pitch;
  const [along, across] = [Math.max(width, height), Math.min(width, height)];
  const scale = Math.min((along - 16) / pitch.half_width, (across - 16) / pitch.half_height) / 2;
  return [(right / count - width / 2) / scale, (height / 2 - down / count) / scale];
}"""
PAUSE_ON_A_GOAL = """() => {
  const scored = document.querySelector("[data-banner]").textContent;
  if (scored) document.querySelector("[data-play]").click();
  return scored;
}"""


def ball(page):
    """(right, up) from the centre spot, in uu."""
    return page.locator("[data-above]").evaluate(FIND_BALL)


def seconds(page):
    return float(page.locator(".scrub input").input_value())


def click_and_pause(page, selector):
    page.locator(selector).evaluate(
        "link => { link.click(); document.querySelector('[data-play]').click(); }"
    )


def open_file(page, folder, source):
    path = folder / "report.html"
    path.write_text(page_of(source), encoding="utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector("#viewer.ready")


def test_upload_open_click_a_goal_and_see_it_go_in(page, tmp_path):
    with serving(tmp_path / "library.sqlite") as url:
        page.goto(url)
        assert page.get_by_text("Your library is empty").is_visible()
        files = [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in (("final.replay", two_goals()), (f"{HOSTILE}.replay", b"broken"))
        ]
        page.set_input_files("input[type=file]", files)
        page.get_by_text("2 files: 1 new, 1 failed.").wait_for(timeout=90_000)
        assert HOSTILE in page.inner_text("a.fixture")
        page.click("a.fixture", timeout=90_000)
        page.wait_for_selector("#viewer.ready")
        assert HOSTILE in page.inner_text("#scoreboard")
        assert page.locator("img").count() == 0

        page.select_option("[data-speed]", "4")
        for number, (end, scorer) in enumerate(((1, HOSTILE), (-1, "Bo"))):
            goal = f"#goals .jump >> nth={number}"
            click_and_pause(page, goal)
            assert abs(ball(page)[0]) < 1000
            page.click(goal)
            assert page.wait_for_function(PAUSE_ON_A_GOAL).json_value() == f"Goal: {scorer}"
            right, up = ball(page)
            assert GOAL_LINE_UU < right * end < GOAL_LINE_UU + 400
            assert up == pytest.approx(SHOT_X_UU, abs=50)
            assert page.locator("[data-score]").all_inner_texts() == ["1", str(number)]
            page.keyboard.press("Escape")


def test_the_file_plays_offline_by_keyboard_and_keeps_the_readers_place(page, tmp_path):
    open_file(page, tmp_path, two_goals())
    page.locator("#viewer").focus()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert seconds(page) == 5
    page.keyboard.press(".")
    assert 5 < seconds(page) < 5.05
    page.keyboard.press("+")
    assert page.input_value("[data-speed]") == "2"
    page.keyboard.press("Space")
    page.wait_for_function("() => document.querySelector('.scrub input').value > 5.5")
    page.keyboard.press("Space")
    assert page.get_by_label("Play", exact=True).is_visible()

    page.click("#demolitions .jump")
    assert page.locator("#viewer.floating").is_visible()
    page.keyboard.press("Escape")
    assert page.evaluate("() => document.activeElement.closest('#demolitions') !== null")


def test_the_ball_moves_between_frames_and_stands_upright_on_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 844})
    open_file(page, tmp_path, two_goals())
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390
    places = page.evaluate("""async () => {
      const packed = JSON.parse(document.getElementById("playback").textContent);
      const match = await Recording.unpack(packed);
      return [0, 0.01, 0.02].map(later => match.placeOf(match.ball, 8.001 + later)[1]);
    }""")
    assert places[0] < places[1] < places[2] < places[0] + 50
    page.locator(".scrub input").evaluate(
        "slider => { slider.value = 10; slider.dispatchEvent(new Event('input')); }"
    )
    right, up = ball(page)
    assert up > GOAL_LINE_UU
    assert right == pytest.approx(-SHOT_X_UU, abs=60)


def test_a_click_on_the_timeline_goes_to_that_time(page, tmp_path):
    open_file(page, tmp_path, SAMPLE_REPLAY)
    page.select_option("[data-speed]", "0.25")
    dot = page.locator("#timeline .only-wide .dot").first
    goal_s = page.evaluate(
        """async frame => (await Recording.unpack(
             JSON.parse(document.getElementById("playback").textContent))).timeOf(frame)""",
        int(dot.get_attribute("data-frame")),
    )
    dot.hover()
    box = dot.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 40)
    assert seconds(page) == pytest.approx(goal_s, abs=1.5)


def test_every_page_fits_a_phone_and_its_forms_answer(page, season):
    page.set_viewport_size({"width": 360, "height": 740})
    with serving(season.path) as url:
        for path in ("verify", "api", "review", "standings", "players", "player?id=Cy", ""):
            page.goto(f"{url}/{path}")
            assert page.evaluate("() => document.documentElement.scrollWidth") == 360, path
            assert page.locator("img").count() == 0
        page.get_by_label("Search").fill("hares")
        page.get_by_text("2 matches").wait_for()

        page.goto(f"{url}/ratings")
        assert "+39.5" in page.inner_text("#shares")
        page.get_by_label("Gamma", exact=True).fill("1")
        page.get_by_role("cell", name="+27.3").wait_for()
        page.get_by_label("Blue player 1").fill("Nobody")
        page.get_by_role("button", name="Predict").click()
        page.get_by_text('No player "Nobody"').wait_for()
