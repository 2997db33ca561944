"""Remake the README's picture from the synthetic sample: `python -m tools.screenshot`."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.web.pages.match_page import report_page

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "report.png"
_WIDTH = 1200
_BEFORE_THE_GOAL_S = 0.7
_MOST_BYTES = 400_000
_SCRUB = "(slider, to) => { slider.value = to; slider.dispatchEvent(new Event('input')); }"


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Install Chromium: apt install chromium")
    replay = backpost.load(SAMPLE_REPLAY, cache=False)
    report = backpost.analyze(replay)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "report.html")
        file.write_bytes(report_page(report, replay.match))
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": _WIDTH, "height": 720}, color_scheme="dark"
        )
        page.goto(file.as_uri())
        page.wait_for_selector("#viewer.ready")
        page.click("[data-3d]")
        page.select_option("[data-camera]", label=report.goals[0].scorer_name)
        page.mouse.move(0, 0)
        page.locator(".scrub input").evaluate(
            _SCRUB, (report.goals[0].time_s or 0) - _BEFORE_THE_GOAL_S
        )
        page.evaluate("() => scrollTo({top: 0, behavior: 'instant'})")
        bottom = page.locator("#viewer").evaluate("card => card.getBoundingClientRect().bottom")
        picture = page.screenshot(
            full_page=True, clip={"x": 0, "y": 0, "width": _WIDTH, "height": bottom + 10}
        )
    if len(picture) > _MOST_BYTES:
        sys.exit(f"The picture is {len(picture):,} bytes, over the limit of {_MOST_BYTES:,}.")
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_bytes(picture)


if __name__ == "__main__":
    main()
