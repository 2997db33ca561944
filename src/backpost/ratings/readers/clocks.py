"""Mends the dates of a series whose games were saved by players in different time zones.

A replay's date is its recorder's wall clock, and ballchasing's exports give it without a zone.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from backpost.ratings.grouping import Run, find_runs, in_playing_order
from backpost.ratings.series import Game

# Players who can meet online are less far apart than this.
_WIDEST_ZONES_H = 14
# The starts of two games in a row. Most are about seven minutes apart.
_PACE_MIN = (3, 16)
_MOST_WINS = 4  # of a best of seven
_HOUR = timedelta(hours=1)


def mend_clocks(games: Iterable[Game]) -> tuple[list[Game], list[str]]:
    """Return the games, and the ids of those that were moved by whole hours to join their series.

    Games are moved only if they then follow one another at a series' pace, and make one finished
    series. So a rematch later in the day stays apart.
    """
    ordered = in_playing_order(games)
    dates = {}
    for meeting in find_runs(ordered, _WIDEST_ZONES_H * 60):
        for game in _joined(find_runs(meeting.games)):
            dates[game.id] = game.date
    moved = [game.id for game in ordered if dates.get(game.id, game.date) != game.date]
    return [replace(g, date=dates[g.id]) if g.id in dates else g for g in ordered], moved


def _joined(runs: list[Run]) -> list[Game]:
    """Return the games of several runs on the first one's clock, or none if they are not one."""
    if len(runs) == 1 or sum(max(run.wins) for run in runs) > _MOST_WINS:
        return []
    games, waiting = list(runs[0].games), runs[1:]
    while waiting:
        fitting = ((run, moved) for run in waiting if (moved := _moved_beside(games, run.games)))
        if (found := next(fitting, None)) is None:
            return []
        waiting.remove(found[0])
        games += found[1]
    whole = Run()
    for game in in_playing_order(games):
        whole.add(game)
    lead = whole.wins[0] - whole.wins[1]
    leader_won_last = lead and (lead > 0) == (whole.games[-1].winner == "blue")
    return games if leader_won_last else []


def _moved_beside(games: list[Game], later: list[Game]) -> list[Game]:
    hours = round((later[0].date - games[0].date) / _HOUR)
    for shift in (hours, hours - 1, hours + 1):
        moved = [replace(game, date=game.date - shift * _HOUR) for game in later]
        nearest = min(abs(first.date - second.date) for first in games for second in moved)
        if _PACE_MIN[0] <= nearest.total_seconds() / 60 <= _PACE_MIN[1]:
            return moved
    return []
