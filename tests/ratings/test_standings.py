import math
from dataclasses import replace
from datetime import date

import pytest

from backpost.ratings import (
    AmbiguousPlayerError,
    Appearance,
    EloSettings,
    FilterSettings,
    History,
    Ratings,
    RatingsError,
    Team,
    backtest,
)
from tests.ratings.leagues import won

both = pytest.mark.parametrize("model", [EloSettings(), FilterSettings()], ids=["elo", "filter"])


@both
def test_a_history_adds_up_to_the_rating(league, model):
    history = Ratings(league, model).player("OAK")
    moves = history.moves
    total = sum(move.for_result + move.for_share + (move.since_last or 0) for move in moves)
    assert moves[0].before + total == pytest.approx(moves[-1].after)
    assert moves[-1].after == pytest.approx(history.player.rating, abs=5)
    assert sum(move.won for move in moves) == history.player.wins


@pytest.mark.parametrize("count", [50, 150, 300])
def test_the_last_move_is_the_rating_across_regions_too(world, count):
    rated = Ratings(History.of_series(world[:count]), FilterSettings(tracked_players=96))
    history = rated.player(world[count - 1].blue.ids[0])
    assert history.moves[-1].after == pytest.approx(history.player.rating, abs=0.01)
    assert all(0 < rank.uncertainty < 700 for rank in rated.leaderboard())


@both
def test_as_of_ignores_what_came_later(league, model):
    day = date(2025, 3, 18)
    early = History.of_series(s for s in league.ladder().series if s.date.date() <= day)
    ours, theirs = (Ratings(h, model, as_of=day).leaderboard() for h in (league, early))
    assert [rank.rating for rank in ours] == pytest.approx([rank.rating for rank in theirs])
    assert max(rank.last_played for rank in ours) == "2025-03-18"


def test_uncertainty_falls_with_play_and_grows_with_rest(league):
    days = date(2025, 1, 7), date(2025, 8, 26), date(2027, 1, 1)
    new, known, rested = (Ratings(league, as_of=d).player("Ash").player.uncertainty for d in days)
    assert new > known < rested


def test_filters_change_and_performance():
    series = [
        won(0, "a", "b", ([300], [100]), region="eu"),
        won(50, "a", "c", ([200], [200]), region="NA"),
    ]
    rated = Ratings(History.of_series(series), EloSettings())
    a, c, b = rated.leaderboard()
    assert (a.performance, b.performance, c.performance) == (1.25, 0.5, 1.0)
    assert (a.change, b.change, c.change) == (pytest.approx(a.rating - 1535), 0, None)
    assert [(rank.rank, rank.id) for rank in rated.leaderboard(region="Eu")] == [(1, "b")]
    assert [rank.id for rank in rated.leaderboard(active_days=49)] == ["a", "c"]
    assert [rank.id for rank in rated.leaderboard(min_series=2)] == ["a"]
    with pytest.raises(RatingsError, match="Regions here: EU, NA"):
        rated.leaderboard(region="mars")


def test_without_stats_performance_is_unknown():
    history = Ratings(History.of_series([won(1, "ab", "xy")])).player("a")
    assert history.player.performance is history.moves[0].share is None


def test_rosters_are_the_current_line_ups():
    series = [won(1, "abc", "xyz"), won(2, "abd", "xyz")]
    rosters = Ratings(History.of_series(series)).rosters()
    listed = [("".join(sorted(one.players)), one.wins, one.series) for one in rosters]
    assert listed == [("abd", 1, 1), ("xyz", 0, 2)]


def test_imagined_line_ups_mirror_and_longer_series_favour_the_better(league):
    rated, mixed = Ratings(league), ["Oak", "Elm", "Yew"]
    short, long = (rated.predict("comets", mixed, best_of=length) for length in (1, 7))
    assert 0.5 < short.p_blue < long.p_blue
    assert rated.predict(mixed[::-1], "Comets", best_of=7).p_orange == long.p_blue
    assert long.orange.games_together == 0 < long.blue.games_together


@pytest.mark.parametrize(
    ("blue", "message"),
    [
        (["Oak", "Elm"], "Give 3 players"),
        (["Oak", "oak", "Elm"], "Oak is listed twice"),
        (["Oak", "Elm", "Cedarr"], "Did you mean Cedar"),
    ],
)
def test_bad_line_ups(league, blue, message):
    with pytest.raises(RatingsError, match=message):
        Ratings(league).predict(blue, "Comets")


def test_a_shared_tag_lists_its_candidates_and_an_old_tag_still_finds():
    def duel(number, player_id, tag):
        return replace(won(number, "a", "x"), blue=Team((Appearance(player_id, tag),)))

    rated = Ratings(
        History.of_series([duel(1, "1", "Zed"), duel(2, "2", "zed"), duel(3, "1", "Z")])
    )
    with pytest.raises(AmbiguousPlayerError) as caught:
        rated.player("Zed")
    assert [one.id for one in caught.value.candidates] == ["1", "2"]
    assert rated.player("1").other_names == ("Zed",)


def test_each_size_and_mode_has_its_own_ladder():
    series = [
        won(1, "a", "x"),
        won(2, "ab", "xy"),
        won(3, "xy", "ab"),
        won(4, "x", "a", mode="Hoops"),
    ]
    history = History.of_series(series)
    assert [one.name for one in history.ladders] == ["2v2 Soccar", "1v1 Soccar", "1v1 Hoops"]
    assert Ratings(history.ladder(1, "hoops")).leaderboard()[0].id == "x"
    with pytest.raises(RatingsError, match="no 3v3 series"):
        history.ladder(3)


def test_scores_can_be_worked_out_by_hand():
    series = [won(1, "a", "x", games=(6, 4)), won(2, "a", "x")]
    (score,) = backtest(History.of_series(series), EloSettings(k=400)).models
    assert score.p_blue == pytest.approx([0.5, 10 / 11])
    assert (score.all.accuracy, score.new_rosters.series) == (0.75, 1)
    assert score.all.loss == pytest.approx((math.log(2) + math.log(1.1)) / 2)
    assert [(band.low, band.observed) for band in score.all.calibration] == [(0.5, 0.5), (0.9, 1)]


def test_comparisons_are_paired(league):
    models = {"a": EloSettings(), "same": EloSettings(), "coin": EloSettings(k=0)}
    _, same, coin = (model.all.gap for model in backtest(league, models).models)
    assert same.low == same.high == 0 < coin.low < coin.loss < coin.high
