"""In real Chromium: a dropped replay, the watcher's card and the reader's own time zone."""

import re

from backpost.web import handover
from tests.web.conftest import serving
from tools.writer import quick_game

NEW_YEAR_UTC = 1_767_229_200  # 1 Jan 2026, 01:00


def test_a_dropped_replay_opens_and_a_saved_one_appears(browser, library, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    demos = tmp_path / "Documents/My Games/Rocket League/TAGame/Demos"
    demos.mkdir(parents=True)
    quick_game(length_s=20, start=NEW_YEAR_UTC).write(tmp_path / "dropped.replay")
    ticket = handover.leave_paths([tmp_path / "dropped.replay"])
    page = browser.new_page(timezone_id="America/Chicago")
    page.set_default_timeout(120_000)
    with serving(library.path, "--watch") as address:
        with handover.sole_watcher(library.path) as link:
            page.goto(link.replace("#", f"?open={ticket}#"))
        page.wait_for_url(re.compile("/matches/"))
        assert page.inner_text("time") == "31 Dec 2025, 19:00 CST"

        page.goto(address)
        quick_game(length_s=20, start=NEW_YEAR_UTC + 3600, seed=2).write(demos / "saved.replay")
        page.wait_for_selector(".fixture >> text=31 Dec 2025, 20:00 CST")
    page.wait_for_selector("text=backpost has stopped")
    page.close()
