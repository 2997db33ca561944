import re

import pytest

from backpost.library import review_queue
from backpost.library.league.remembered import remember_league
from backpost.web.server import paging
from tests.library.making import game
from tests.web.conftest import client_of
from tests.web.making import HOSTILE, two_goals, words_of

PAGES = ["/", "/players", "/standings", "/ratings", "/review", "/verify", "/api"]


def test_an_empty_library_explains_itself_and_offers_the_sample(library):
    with client_of(library) as client:
        assert {client.get(path).status_code for path in PAGES} == {200}
        assert 'href="/sample"' in client.get("/").text
        assert "<canvas" in client.get("/sample").text
    assert library.count() == 0


def test_every_link_leads_somewhere_and_no_name_is_markup(client):
    waiting, seen = list(PAGES), set(PAGES)
    while waiting:
        answer = client.get(path := waiting.pop())
        assert answer.status_code == 200, path
        if answer.headers["content-type"].startswith("text/html"):
            assert "<img" not in answer.text, path
            assert not re.search(r"\bNone\b(?! of it)", words_of(answer.text)), path
            for link in re.findall(r'(?:href|src)="([/?][^"#]*)', answer.text):
                link = link.replace("&amp;", "&")
                link = path.partition("?")[0] + link if link.startswith("?") else link
                if link not in seen:
                    seen.add(link)
                    waiting.append(link)
    assert sum(link.startswith("/player?") for link in seen) == 8
    assert sum(link.endswith("/report.html") for link in seen) == 5


@pytest.mark.parametrize(
    "path", ["/?search=", "/players?search=", "/player?id=x", "/ratings?blue="]
)
def test_what_was_typed_comes_back_as_text(client, path):
    assert "<img" not in client.get(f'{path}">{HOSTILE}').text


def test_a_players_page_has_their_record_trends_and_rating_history(client):
    page = client.get("/player?id=Ada").text
    assert "Real matches 3 Won 100%" in words_of(page)
    assert 'aria-label="Score a minute over time"' in page
    assert page.count(": beat ") == 3 * 3  # each series, on two charts and in the table of steps


def test_standings_are_in_order_and_follow_the_week(client):
    assert re.search(r"1 Owls 9 3 0 3.0 7.3 \+4 W W W", words_of(client.get("/standings").text))
    assert re.search(r"1 Foxes \* 3 1 0", words_of(client.get("/standings?week=2").text))


def test_a_long_list_is_paged_and_keeps_its_filter(client, monkeypatch):
    monkeypatch.setattr(paging, "ROWS_PER_PAGE", 2)
    page = client.get("/standings?league=spring&page=2").text
    assert page.count("series-row") == 2
    assert 'href="?league=spring&amp;page=3" rel="next"' in page


def test_an_item_is_dismissed_with_a_note_and_reopened(library):
    library.import_bytes(b"no replay", "bad.replay")
    (item,) = review_queue(library)
    with client_of(library) as client:
        assert client.post(f"/review/{item.id}/dismiss", data={"note": " "}).status_code == 422
        after = client.post(f"/review/{item.id}/dismiss", data={"note": "Sent again"})
        assert "Nothing to review" in after.text
        assert "Sent again" in client.get("/review?dismissed=true").text
        assert "bad.replay" in client.post(f"/review/{item.id}/reopen").text


def test_a_match_whose_file_is_gone_still_has_its_figures(library, tmp_path):
    file = tmp_path / "a.replay"
    file.write_bytes(two_goals())
    (match_id,) = library.import_files(file).match_ids
    file.unlink()
    with client_of(library) as client:
        page = client.get(f"/matches/{match_id}").text
    assert "Import it again for the viewer" in page
    assert ("<canvas" in page, "Big pads" in page) == (False, True)


def test_ratings_follow_the_league_file_and_its_faults_spare_a_players_page(library, tmp_path):
    (match_id,) = library.import_bytes(game(), "a.replay").match_ids
    file = tmp_path / "cup.toml"
    file.write_text('name = "cup"\n')
    remember_league(library, file)
    with client_of(library) as client:
        assert client.get("/api/v1/ratings").json()["total"] == 4
        file.write_text(f'[[overrides]]\nmatch = "{match_id}"\nvoid = true\nreason = "A test."')
        assert client.get("/api/v1/ratings").status_code == 404
        file.write_text("name = ")
        page = client.get("/player?id=Ada")
    assert (page.status_code, "is not valid TOML" in page.text) == (200, True)
