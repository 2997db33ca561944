"""A short season in Chromium, from an empty library to a downloaded site, with no terminal."""

import re
import zipfile

from playwright.sync_api import expect

from tests.web.conftest import serving
from tests.web.running import ROSTERS, SCHEDULE, bears_against_wolves, owls_against_foxes

PATIENCE_MS = 90_000


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def replays(*games):
    return [upload(f"game{number}.replay", data) for number, data in enumerate(games, start=1)]


def click(page, words):
    page.locator("main").get_by_role("link", name=words, exact=True).first.click()


def press(page, words):
    page.get_by_role("button", name=words, exact=True).click()


def confirm(page, effect, reason):
    expect(page.locator("#effect")).to_contain_text(effect, timeout=PATIENCE_MS)
    page.get_by_label("Reason").fill(reason)
    press(page, "Confirm")
    page.get_by_text("Done.").wait_for()


def points(page):
    rows = page.locator("table").first.locator("tbody tr").all_inner_texts()
    return {row[1]: int(row[2]) for row in (re.search(r"([A-Z]\w+)\D+(\d+)", r) for r in rows)}


def submit(browser, link, opponent, games, won, lost):
    """Send a series from a browser that knows nothing but the link, and return the answer."""
    with browser.new_context() as context:
        captain = context.new_page()
        captain.set_default_timeout(PATIENCE_MS)
        captain.goto(link)
        captain.select_option("[name=fixture]", label=f"Week 1 against {opponent}")
        captain.set_input_files("[type=file]", replays(*games))
        captain.get_by_label("Games won").fill(str(won))
        captain.get_by_label("Games lost").fill(str(lost))
        press(captain, "Send")
        return captain.locator("#answer.notice").inner_text()


def test_a_season_from_an_empty_library_to_a_downloaded_site(page, browser, tmp_path):
    page.set_default_timeout(PATIENCE_MS)
    with serving(tmp_path / "library.sqlite") as url:
        page.goto(url)
        page.get_by_role("link", name="League", exact=True).click()
        page.get_by_label("Name").fill("Spring League")
        page.get_by_label("Best of").fill("3")
        press(page, "Make the league")

        click(page, "Add the rosters")
        page.set_input_files("[type=file]", upload("rosters.csv", ROSTERS))
        page.get_by_text("shirt → not used").wait_for()
        press(page, "Use these rosters")
        click(page, "Next: the schedule")
        page.set_input_files("[type=file]", upload("schedule.csv", SCHEDULE))
        press(page, "Use this schedule")
        page.get_by_role("heading", name="4 fixtures").wait_for()

        click(page, "Sharing")
        press(page, "Make the missing links")
        link = {
            team: page.get_by_label(f"Link for {team}").input_value()
            for team in ("Owls", "Foxes", "Bears")
        }
        first, ours, theirs = owls_against_foxes()
        submit(browser, link["Owls"], "Foxes", [first, ours], 2, 0)
        submit(browser, link["Foxes"], "Owls", [first, theirs], 1, 1)
        assert "Ringo" in submit(browser, link["Bears"], "Wolves", bears_against_wolves(), 2, 0)

        click(page, "Week")
        page.get_by_text("1 held").wait_for()
        assert page.get_by_text("1 played").is_visible()
        click(page, "Review")
        click(page, "Choose which copy counts")
        expect(page.get_by_role("row", name="Sent by")).to_contain_text(re.compile("Owls.*Foxes"))
        click(page, "Choose this copy")
        confirm(page, "0 → 3", "The stream shows the Owls winning.")
        click(page, "Award the series of week 1 to Wolves")
        confirm(page, "awarded to Wolves", "An unregistered player.")

        click(page, "Week")
        click(page, "2")
        click(page, "Forfeit")
        page.get_by_label("Winner").select_option("Bears")
        page.get_by_label("Team that forfeits").select_option("Owls")
        confirm(page, "awarded to Bears", "No show.")
        assert page.get_by_text("1 forfeited").is_visible()
        click(page, "Standings")
        page.wait_for_selector("#standings")
        assert points(page) == {"Owls": 3, "Wolves": 3, "Bears": 3, "Foxes": 0}

        click(page, "Rulings")
        click(page, "Undo")
        confirm(page, "3 → 0", "They were in the wrong lobby.")
        click(page, "Downloads")
        with page.expect_download() as download:
            press(page, "Download: The site")
        with zipfile.ZipFile(download.value.path()) as site:
            site.extractall(tmp_path / "site")

    page.goto((tmp_path / "site" / "index.html").as_uri())
    assert points(page) == {"Owls": 3, "Wolves": 3, "Bears": 0, "Foxes": 0}
    assert "An unregistered player." in page.inner_text("main")
    assert len(list(tmp_path.glob("site/matches/*.html"))) == 2
