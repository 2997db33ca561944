"""Coaching names a real habit, and keeps quiet about chance."""

import json
import random

import pytest

from backpost.coaching.advice import coach
from backpost.coaching.weighing import Game, find_weaknesses
from backpost.library import Library
from backpost.library.players.accounts import set_me
from backpost.library.players.owner import owner
from tests.web.conftest import client_of
from tools.habit_games import store
from tools.writer import quick_game


@pytest.fixture
def library():
    with Library() as library:
        yield library


@pytest.mark.parametrize(
    ("habit", "figure", "words"),
    [
        ("empty", "boost.zero_pct", "Out of boost"),
        ("upfield", "positioning.behind_ball_pct", "Upfield of the ball"),
        ("giveaway", "touches.turnovers", "Gave the ball away"),
    ],
)
def test_a_planted_habit_is_told_first_with_moments(library, run, habit, figure, words):
    store(library, [habit] * 5)
    told = json.loads(run("coach", "--json").stdout)
    first = told["focus"][0]
    assert (first["figure"], told["reason"], told["player"]["name"]) == (figure, None, "Ada")
    assert len({moment["match_id"] for moment in first["moments"]}) == 3
    for moment in first["moments"]:
        assert moment["text"].startswith(words)
        lapses = library.report(moment["match_id"])["lapses"]
        assert moment["frame"] in [lapse["frame"] for lapse in lapses]
    assert not coach(library, "Cy").focus


def test_too_few_matches_give_a_reason_and_no_advice(library, run):
    store(library, ["empty"] * 4)
    assert "Too few matches" in run("coach", "Ada").stdout
    assert not coach(library, "Ada").focus


def test_a_mended_habit_is_praised_and_no_longer_advised(library):
    store(library, ["empty"] * 5 + [None] * 5)
    coaching = coach(library, "Ada")
    assert [(e.figure, e.change) for e in coaching.earlier] == [("boost.zero_pct", "improved")]
    assert (coaching.focus, coaching.reason.startswith("Nothing else stands out")) == ((), True)


def test_the_home_page_coaches_its_owner_and_links_to_the_viewer(library):
    store(library, ["empty"] * 5)
    moment = coach(library, "Ada").focus[0].moments[0]
    with client_of(library) as client:
        assert f"/matches/{moment.match_id}#frame={moment.frame}" in client.get("/").text
        assert "Nothing stands out" in client.get("/coach?id=Cy").text


def test_players_who_are_like_their_opponents_are_seldom_advised():
    chance = random.Random(1)

    def figures():
        keys = ("boost.zero_pct", "positioning.behind_ball_pct", "touches.turnovers")
        noise = {key: chance.gauss(30, 8) for key in (*keys, "touches.aerials")}
        return noise | {"played_s": 300, "touches.count": 80}

    careers = ([Game(figures(), [figures()]) for _ in range(15)] for _ in range(300))
    assert 0 < sum(bool(find_weaknesses(games, 1)) for games in careers) <= 30


def test_the_owner_is_set_or_plain_or_nobody(library):
    for day in range(3):
        game = quick_game(["Ada", "Cy"], [f"Bo{day}", f"Di{day}"], start=10**9 + 86_400 * day)
        library.import_bytes(game.to_bytes(), f"other-{day}.replay")
    assert owner(library) is None  # Ada and Cy are in every match, and neither saved one
    store(library, [None] * 4)
    assert owner(library).name == "Ada"
    set_me(library, "Cy")
    assert owner(library).name == "Cy"
