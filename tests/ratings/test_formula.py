from dataclasses import replace

import pytest

from backpost.errors import SettingsError
from backpost.ratings import Appearance, EloSettings, History, Ratings, Team
from backpost.ratings.formula import Formula
from tests.ratings.leagues import won


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("none", {}),
        ("Site rating", {"site_rating": 1}),
        ("score-saves", {"score": 1, "saves": -1}),
        ("2 touches + Centers*3 - epic_saves/4", {"touches": 2, "centres": 3, "epic_saves": -0.25}),
        (
            "better_score + 15*saves + 1e1 x clears",
            {
                "score": 1,
                "demos_inflicted": 25,
                "goals": 10,
                "assists": 10,
                "saves": 0,
                "clears": 10,
            },
        ),
    ],
)
def test_parsing(text, terms):
    formula = Formula.parse(text)
    assert dict(formula.terms) == terms
    assert Formula.parse(str(formula)) == formula


@pytest.mark.parametrize(
    "text", ["", "__import__('os')", "score*goals", "score + 5", "score/0", "1e999*score", "a**2"]
)
def test_anything_but_a_weighted_sum_is_refused(text):
    with pytest.raises(SettingsError, match="cannot be read"):
        Formula.parse(text)


def test_a_column_that_one_player_lacks_is_left_out_for_all():
    blue = Team((Appearance("a", "a", {"score": 100, "demos_inflicted": 2}),))
    ladder = History.of_series([replace(won(1, "a", "x", (None, [50])), blue=blue)]).ladder()
    assert Formula.parse("better-score").values(ladder).ravel().tolist() == [100, 50]


@pytest.mark.parametrize("stat", ["score + 2*tuches", "site-rating"])
def test_a_column_that_the_data_lacks_is_an_error(league, stat):
    with pytest.raises(SettingsError, match=r"lack\. They have: .*touches"):
        Ratings(league, EloSettings(stat=stat))
