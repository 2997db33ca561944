import re
from collections import Counter

import pytest

from backpost.errors import BackpostError
from backpost.library import League, MatchFilter, NotFoundError, Override
from backpost.web.pages.site import write_site
from backpost.web.pages.site_pages import LeagueSite, series_page
from tests.library.making import add, game
from tests.web.making import SEASON, words_of
from tools.writer import quick_game


def test_the_site_is_whole_needs_no_server_and_casts_no_suspicion(season, run, tmp_path):
    assert run("standings", "--library", season.path, "-o", tmp_path).exit_code == 0
    pages = list(tmp_path.rglob("*.html"))
    kinds = Counter(path.stem.partition("-")[0] for path in tmp_path.glob("*.html"))
    assert kinds == {
        "index": 1,
        "results": 1,
        "players": 1,
        "teams": 1,
        "team": 4,
        "player": 8,
        "series": 5,
    }
    assert len(pages) == kinds.total() + len(SEASON)
    for path in pages:
        page = path.read_text(encoding="utf-8")
        assert not any(text in page for text in ("<img", "Fair play", "classic", "steam:"))
        assert "Content-Security-Policy" in page
        for link in re.findall(r'(?:href|src)="(?!#|data:)([^"]*)', page):
            assert (path.parent / link).resolve() in pages
    assert "1 Owls 9 3 0" in words_of((tmp_path / "index.html").read_text(encoding="utf-8"))


def test_writing_again_keeps_current_pages_drops_stale_ones_and_spares_others(season, tmp_path):
    write_site(season, tmp_path, where=MatchFilter(week="1"))
    own = tmp_path / "matches" / "notes.html"
    own.write_text("mine")
    before = {path: path.stat().st_ino for path in tmp_path.glob("matches/*.html")}
    write_site(season, tmp_path, where=MatchFilter(week="1"))
    assert {path: path.stat().st_ino for path in before} == before
    write_site(season, tmp_path, where=MatchFilter(week="3"))
    assert [path for path in before if path.exists()] == [own]


def test_it_refuses_to_replace_someones_home_page(season, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BackpostError, match="not written by backpost"):
        write_site(season, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_held_game_is_pending_with_no_page_and_no_reason(library, tmp_path):
    game = quick_game(score=(2, 1), team_names=("Owls", "Foxes"))
    game.header["Team1Score"] = 5
    library.import_bytes(game.to_bytes(), "edited.replay")
    write_site(library, tmp_path / "site")
    page = (tmp_path / "site" / "results.html").read_text(encoding="utf-8")
    assert "Pending" in words_of(page)
    assert not re.search("audit|edit|header", page.partition("<main")[2].lower())
    assert not (tmp_path / "site" / "matches").exists()


def test_an_error_page_names_the_cause_as_text_and_advises_no_command(client):
    page = client.get("/matches/`<i>`").text
    assert "&lt;i&gt;" in page
    assert "no match goes by that" in page
    assert "backpost matches" not in page
    assert "<i>" not in page


def test_rulings_are_marked_and_a_server_can_give_its_own_links(library, tmp_path):
    add(library, game(), game(minute=10))
    rulings = (
        Override("game1.replay", "Lag.", void=True),
        Override("game2.replay", "A wrong goal.", score={"blue": 0, "orange": 1}),
    )
    write_site(library, tmp_path, League())
    write_site(library, tmp_path, League(overrides=rulings))
    (page,) = tmp_path.glob("matches/*.html")
    assert "won 1-0 by Fay + Flo. A wrong goal." in words_of(page.read_text(encoding="utf-8"))
    site = LeagueSite(library, League(overrides=rulings))
    name = series_page(site.standings.series[0].id)
    served = site.page(name, "/public/{}".format, standalone=False).decode()
    assert "Does not count. Void: Lag." in words_of(served)
    links = re.findall(r'href="(?!data:)([^"]*)', served)
    assert {link.split("/")[1] for link in links} == {"static", "public"}
    with pytest.raises(NotFoundError):
        site.page("../library.sqlite")


def test_a_table_of_stats_sorts_and_switches_in_a_browser(season, page, tmp_path):
    (tmp_path / "teams.html").write_bytes(LeagueSite(season).page("teams.html"))
    page.goto((tmp_path / "teams.html").as_uri())
    goals = page.get_by_role("columnheader", name=re.compile(r"^Goals\b"))
    column = page.locator(f"tbody tr > :nth-child({goals.evaluate('th => th.cellIndex') + 1})")
    goals.click()
    assert column.all_inner_texts() == ["7", "5", "3", "1"]
    page.get_by_label("Per game").check()
    assert column.all_inner_texts() == ["2.50", "2.33", "1.00", "0.50"]
    assert page.locator("tbody th").first.inner_text() == "Foxes"
    page.get_by_label("Figures").select_option("boost")
    assert not column.first.is_visible()
