"""A rating shows its uncertainty, its steps add up, and newcomers do not lead the board."""

import re
from itertools import pairwise

import pytest

from backpost.library import Library, library_history, player_page
from backpost.ratings import EloSettings, Ratings, read_history
from backpost.ratings.steps import since_last_series, steps_of
from backpost.web.pages.player_charts import rating_charts
from tests.library.making import add, game, lines
from tests.web.conftest import client_of


@pytest.fixture(scope="module")
def duels(tmp_path_factory):
    """Ada and Bo trade wins, and then a newcomer routs Ada."""
    with Library(tmp_path_factory.mktemp("duels")) as library:
        scores = [(2, 1), (1, 2)] * 2
        add(library, *(game(("Ada",), ("Bo",), s, minute=600 * n) for n, s in enumerate(scores)))
        add(library, game(("New",), ("Ada",), (8, 0), minute=6000))
        yield library


@pytest.fixture
def league(run, tmp_path):
    run("ratings", "sample", tmp_path / "league.csv")
    return tmp_path / "league.csv"


def test_a_player_with_one_series_does_not_lead(duels, run):
    for settings in (None, EloSettings()):
        rated = Ratings(library_history(duels), settings)
        *known, new = rated.leaderboard()
        assert (new.name, new.provisional, rated.player("New").player.rank) == ("New", True, 3)
        assert new.rating > max(player.rating for player in known)
        assert not any(player.provisional for player in known)
    assert player_page(duels, "New").ratings[0].provisional
    assert re.search(r"\?\s+New", run("ratings", "rank", "--library", duels.path).stdout)
    with client_of(duels) as client:
        assert re.findall(r'class="place">(.)<', client.get("/ratings").text) == ["1", "2", "?"]
        assert "provisional" in client.get("/player?id=New").text


def test_nobody_is_provisional_while_all_are_new(library):
    add(library, game())
    assert not any(rank.provisional for rank in Ratings(library_history(library)).leaderboard())


def test_steps_add_up_and_every_surprise_is_explained(league):
    rated, surprises = Ratings(read_history(league)), 0
    for rank in rated.leaderboard():
        history = rated.player(rank.id)
        steps = steps_of(history)
        assert all(later.start == earlier.after for earlier, later in pairwise(steps))
        assert steps[-1].after + since_last_series(history) == round(rank.rating)
        for step in steps:
            assert step.start + step.since_last + step.for_result + step.for_share == step.after
            if not step.move.won and step.after > step.start:
                surprises += 1
                assert step.move.why.startswith("Points gained with a loss: ")
            elif step.move.won and min(step.since_last, step.for_result, step.for_share) >= 0:
                assert step.move.why is None
    assert surprises


def test_the_terminal_shows_steps_that_reach_todays_rating(league, run):
    (found,) = lines(run("ratings", "player", league, "Oak", "--json"))
    shown = run("ratings", "player", league, "Oak").stdout
    rows = [line for line in shown.splitlines() if re.match(r"\d{4}-\d\d-\d\d", line)]
    changes = [int(change) for row in rows for change in re.findall(r" ([-+]\d+)\b", row)]
    start = int(re.search(r"Before +(\d+)", shown)[1])
    assert start + sum(changes) == round(found["player"]["rating"])
    assert shown.count("\n* ") == sum(bool(move["why"]) for move in found["moves"]) > 0


def test_a_ratings_chart_spans_its_uncertainty(duels):
    history = Ratings(library_history(duels)).player("Bo")
    labels = re.findall(r">(-?[\d,]+)</text>", rating_charts(history)["wide"])
    levels = [int(label.replace(",", "")) for label in labels]
    assert max(levels) - min(levels) > history.player.uncertainty
