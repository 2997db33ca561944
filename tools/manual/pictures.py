"""Remake the manual's pictures from synthetic matches: `python -m tools.manual.pictures`.

Name some of `report`, `coach`, `league` and `plots` to remake only those.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import backpost
from backpost import plot
from backpost.demo import SAMPLE_REPLAY
from backpost.library import Library
from backpost.web.pages.match_page import report_page
from tools import habit_games
from tools.manual.pages import DOCS
from tools.manual.season import TAG, play_season

_WIDTH = 1100
_MARGIN = 12
_MOST_BYTES = 80_000
_BEFORE_THE_GOAL_S = 0.7
_LOWEST_EDGE = "parts => Math.max(...parts.map(part => part.getBoundingClientRect().bottom))"
_SCRUB = "(slider, to) => { slider.value = to; slider.dispatchEvent(new Event('input')); }"


def report(page: Page, folder: Path) -> None:
    replay = backpost.load(SAMPLE_REPLAY, cache=False)
    result = backpost.analyze(replay)
    file = folder / "report.html"
    file.write_bytes(report_page(result, replay.match))
    page.goto(file.as_uri())
    page.wait_for_selector("#viewer.ready")
    viewer, goal = page.locator("#viewer"), result.goals[0]
    _save("report", _page_down_to(page, viewer.evaluate("card => card.offsetTop")))
    page.click("[data-3d]")
    page.select_option("[data-camera]", label=goal.scorer_name)
    page.locator(".scrub input").evaluate(_SCRUB, (goal.time_s or 0) - _BEFORE_THE_GOAL_S)
    page.mouse.move(0, 0)
    _save("viewer", viewer.screenshot())


def coach(page: Page, folder: Path) -> None:
    with Library(folder / "player.sqlite") as library:
        habit_games.store(library, ["empty"] * 8)
    with _serving(library.path) as address:
        _photograph(page, "coach", f"{address}/coach?id=Ada")


def league(page: Page, folder: Path) -> None:
    with Library(folder / "league.sqlite") as library:
        play_season(library)
    with _serving(library.path) as address:
        _photograph(page, "week", f"{address}/league?league={TAG}&week=3")
        _photograph(page, "review", f"{address}/review?league={TAG}")
        _photograph(page, "standings", f"{address}/standings?league={TAG}", most_height=570)


def plots(page: Page, folder: Path) -> None:
    result = backpost.analyze(SAMPLE_REPLAY)
    figure, png = Figure(figsize=(10, 6.5), layout="constrained"), io.BytesIO()
    axes = figure.subplot_mosaic([["heat", "shots"], ["winning", "winning"]])
    plot.heat_map(result, result.players[0].name, ax=axes["heat"])
    plot.shots(result, ax=axes["shots"])
    plot.win_probability(result, ax=axes["winning"])
    figure.savefig(png, format="png", dpi=100)
    _save("plots", png.getvalue())


@contextmanager
def _serving(library: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "backpost", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen([*command, "--library", library], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield re.findall(r"http://[\d.:]+", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


def _photograph(page: Page, name: str, address: str, most_height: int = 1000) -> None:
    response = page.goto(address)
    if response is None or not response.ok:
        sys.exit(f"{address} gave no page for the picture {name}.")
    bottom = page.locator("main > *").evaluate_all(_LOWEST_EDGE)
    _save(name, _page_down_to(page, min(bottom + _MARGIN, most_height)))


def _page_down_to(page: Page, height: float) -> bytes:
    return page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": _WIDTH, "height": height})


def _save(name: str, png: bytes) -> None:
    packed = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(packed, "WEBP", quality=85, method=6)
    if packed.tell() > _MOST_BYTES:
        sys.exit(f"The picture {name} is {packed.tell():,} bytes, over {_MOST_BYTES:,}.")
    (DOCS / "images" / f"{name}.webp").write_bytes(packed.getvalue())


def main() -> None:
    subjects = {subject.__name__: subject for subject in (report, coach, league, plots)}
    chromium = shutil.which("chromium") or sys.exit("Install Chromium: apt install chromium")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        # Nothing of the user's own library, settings or token may reach a picture.
        os.environ["BACKPOST_HOME"] = folder
        os.environ.pop("BACKPOST_TOKEN", None)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": _WIDTH, "height": 720}, color_scheme="light")
        page.set_default_timeout(120_000)
        for name in sys.argv[1:] or subjects:
            subjects[name](page, Path(folder))


if __name__ == "__main__":
    main()
