import math
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backpost.errors import SettingsError
from backpost.ratings import EloSettings, History, Ratings, share_factors
from tests.ratings.leagues import won

WORKED = [
    (1, (27.273, 23.864), (-22.826, -26.087)),
    (2, (29.630, 22.685), (-20.763, -27.119)),
    (6, (39.524, 17.738), (-13.745, -30.627)),
]


def gains(series, as_of=None, **settings):
    rated = Ratings(History.of_series(series), EloSettings(**settings), as_of=as_of)
    return {rank.id: rank.rating - 1500 for rank in rated.leaderboard()}


@pytest.mark.parametrize(("gamma", "win", "loss"), WORKED)
def test_the_articles_worked_example(gamma, win, loss):
    scores = (400, 350, 350)
    change = gains([won(1, "abc", "xyz", (scores, scores))], gamma=gamma, k=50)
    assert [round(change[name], 3) for name in "abcxyz"] == [*win, win[1], *loss, loss[1]]


@given(
    st.lists(st.floats(-1e6, 1e6) | st.just(math.nan), min_size=1, max_size=5),
    st.floats(0, 50),
    st.booleans(),
)
def test_factors_sum_to_the_teams_size(stats, gamma, has_won):
    factors = share_factors(stats, gamma, won=has_won)
    assert sum(factors) == pytest.approx(len(stats))
    assert min(factors) >= 0


def test_zero_and_negative_stats_count_as_a_twentieth_of_the_best():
    floor = share_factors([400, 20, 20], 1, won=False)
    assert share_factors([400, 0, -50], 1, won=False) == floor
    assert floor == pytest.approx((3 / 41, 60 / 41, 60 / 41))


@pytest.mark.parametrize("scores", [(0, 0, 0), (-5, -1, 0), (400, None, 100)])
def test_a_team_with_nothing_positive_or_a_missing_stat_shares_equally(scores):
    change = gains([won(1, "abc", "xyz", (scores, (1, 1, 1)))])
    assert [change[name] for name in "abc"] == [35, 35, 35]


def test_each_player_meets_the_opponents_mean_alone():
    change = gains([won(1, "ab", "xy"), won(2, "ax", "by")], k=100)
    expected = 1 / (1 + 10 ** (-50 / 400))
    assert change["a"] == pytest.approx(50 + 100 * (1 - expected))
    assert change["x"] == pytest.approx(-50 + 100 * expected)


def test_form_halves_in_its_half_life():
    series = [won(0, "a", "x")]
    later = series[0].date.replace(day=8)
    assert gains(series, form=20)["a"] == 45
    assert gains(series, later, form=20)["a"] == pytest.approx(40)
    assert gains(series, date(2030, 1, 1), form=20)["a"] == pytest.approx(35)


def test_lift_credits_the_new_teammate_and_debits_the_former():
    series = [won(1, "ab", "xy"), won(2, "ac", "vw")]
    plain, lifted = gains(series), gains(series, lift=0.5)
    half_of_a = (plain["a"] - 35) / 2
    assert lifted["c"] - plain["c"] == pytest.approx(half_of_a)
    assert lifted["b"] - plain["b"] == pytest.approx(-half_of_a)


@pytest.mark.parametrize("bad", [{"gamma": -1}, {"k": math.nan}, {"k": "7"}, {"stat": 3}])
def test_unusable_settings_are_refused(bad):
    with pytest.raises(SettingsError, match=next(iter(bad))):
        EloSettings(**bad)
