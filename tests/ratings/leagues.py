"""Series for tests, by hand or synthetic."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from backpost.ratings import Appearance, History, Series, Team, backtest

START = datetime(2025, 3, 1, 19, tzinfo=UTC)


def team(names, scores=None):
    stats = [{} if score is None else {"score": score} for score in scores or [None] * len(names)]
    return Team(tuple(Appearance(n, n, s) for n, s in zip(names, stats, strict=True)))


def won(number, winners, losers, scores=(None, None), **fields):
    """Series `number`, on day `number`. Each letter is a player."""
    sides = team(winners, scores[0]), team(losers, scores[1])
    return Series(f"S{number}", START + timedelta(days=number), *sides, "blue", **fields)


def other_result(series):
    winner = "orange" if series.winner == "blue" else "blue"
    return replace(series, winner=winner, games=series.games and series.games[::-1])


def swapped(series):
    return replace(other_result(series), blue=series.orange, orange=series.blue)


def chances(series, settings):
    return backtest(History.of_series(series), settings).models[0].p_blue
