"""What both models promise, and that the filter's shortcuts are a Kalman filter."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from backpost.ratings import EloSettings, FilterSettings, History, Ratings, Team, backtest
from backpost.ratings.kalman import kalman_step
from tests.ratings.leagues import chances, other_result, swapped, won
from tools.synthetic_league import simulate

both = pytest.mark.parametrize(
    "model", [EloSettings(form=10, lift=0.1), FilterSettings(tracked_players=96)], ids=["e", "f"]
)


def without_stats(series):
    blue, orange = (
        Team(tuple(replace(player, stats={}) for player in side.players))
        for side in (series.blue, series.orange)
    )
    return replace(series, blue=blue, orange=orange)


@both
@settings(max_examples=8)
@given(st.sets(st.integers(0, 299), min_size=1))
def test_swapping_sides_mirrors_every_prediction(world, model, turned):
    mixed = [swapped(one) if index in turned else one for index, one in enumerate(world)]
    plain, mirrored = (backtest(History.of_series(s), model).models[0] for s in (world, mixed))
    signs = [-1 if index in turned else 1 for index in range(len(world))]
    assert (mirrored.logits == plain.logits * signs).all()


@both
@settings(max_examples=12)
@given(st.integers(20, 280))
def test_a_result_changes_only_later_predictions(world, model, index):
    played = other_result(world[index])
    longer = replace(played, games=tuple(games + 1 for games in played.games))
    before, after = (
        chances(world, model),
        chances([*world[:index], longer, *world[index + 1 :]], model),
    )
    assert after[: index + 1] == before[: index + 1]
    assert after != before


@both
@settings(max_examples=12)
@given(st.integers(1, 299))
def test_neither_later_series_nor_a_series_own_stats_reach_its_prediction(world, model, index):
    cut = chances([*world[:index], without_stats(world[index])], model)
    assert cut == pytest.approx(chances(world, model)[: index + 1], abs=1e-12)


def test_one_step_equals_filtering_readings_one_by_one():
    random = np.random.default_rng(0)
    root, means = random.normal(size=(7, 7)), random.normal(size=7)
    covariance = root @ root.T
    design, values = random.normal(size=(5, 3, 7)), random.normal(size=(5, 3))
    noise = random.uniform(1, 2, (5, 3))
    noise[2, 1] = np.inf
    step = kalman_step(means, covariance, design, values, noise)
    learned = means + covariance @ step.gains.T @ step.surprises
    for series, reading in np.ndindex(5, 3):
        row = design[series, reading]
        if reading == 0:
            assert step.expected_leads[series] == pytest.approx(row @ means)
            assert step.lead_variances[series] == pytest.approx(row @ covariance @ row)
        gain = covariance @ row / (row @ covariance @ row + noise[series, reading])
        means = means + gain * (values[series, reading] - row @ means)
        covariance = covariance - np.outer(gain, row @ covariance)
    assert learned == pytest.approx(means)


def test_the_filter_runs_on_one_thread_and_restores_the_callers_limit(league, monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def watched(*arguments):
        during.update(threads())
        return kalman_step(*arguments)

    during = set()
    monkeypatch.setattr("backpost.ratings.gaussian.kalman_step", watched)
    with threadpool_limits(2):
        before = threads()
        backtest(league, FilterSettings())
        assert threads() == before
    assert during == ({1} if before else set())


def test_the_filter_credits_a_win_when_the_loser_later_proves_strong():
    series = [won(1, "a", "b", games=(3, 0)), won(2, "b", "c", games=(3, 0))]
    rated = Ratings(History.of_series(series), FilterSettings(growth=0))
    assert rated.player("a").player.rating > rated.player("a").moves[0].after + 10


def agreement(ranks, league):
    return np.corrcoef([(rank.rating, league.skills[rank.id]) for rank in ranks], rowvar=False)[
        0, 1
    ]


@pytest.mark.parametrize("stats", [True, False])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_filter_finds_the_truth_in_small_leagues(size, stats):
    losses, agreements, sure, right = [], [], [], []
    for seed in range(6):
        league = simulate(size, seed=seed)
        history = History.of_series(league.series if stats else map(without_stats, league.series))
        ranks = Ratings(history).leaderboard()
        by_elo = Ratings(history, EloSettings()).leaderboard()
        agreements.append([agreement(ranks, league), agreement(by_elo, league)])
        ours, elo = backtest(history).models
        losses.append(ours.all.loss - elo.all.loss)
        sure.append(np.mean([max(p, 1 - p) for p in ours.p_blue]))
        right.append(ours.all.accuracy)
        assert np.mean([rank.rating for rank in ranks]) == pytest.approx(1500, abs=60)
    # Results alone cannot tell teammates apart, so there the bar is only Elo's.
    assert np.mean(agreements, axis=0)[0] > (0.85 if stats else np.mean(agreements, axis=0)[1])
    assert np.mean(losses) < 0
    assert np.mean(sure) == pytest.approx(np.mean(right), abs=0.06)


@both
def test_a_prediction_is_what_the_backtest_would_say(model):
    league = simulate().series
    last = replace(league[-1], id="next", date=league[-1].date + timedelta(days=30))
    rated = Ratings(History.of_series(league), model, as_of=last.date)
    prediction = rated.predict(last.blue.ids, last.orange.ids, best_of=5)
    assert prediction.p_blue == pytest.approx(chances([*league, last], model)[-1], abs=1e-4)


def test_real_series_meet_the_targets(real):
    result = backtest(real, since=date(2022, 9, 1), until=date(2023, 8, 31))
    ours, elo = result.models
    assert (ours.all.series, ours.new_rosters.series) == (5123, 2304)
    assert elo.new_rosters.loss == pytest.approx(0.5428, abs=0.002)
    assert ours.new_rosters.loss <= 0.518
    assert elo.new_rosters.gap.low > 0
    assert sum(map(len, real.ladders)) + len(real.skipped) == 24_455
