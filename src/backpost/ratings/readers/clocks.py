"""Mends the dates of a series whose games were saved by players in different time zones.

A replay's date is its recorder's wall clock, and ballchasing's exports give it without a zone.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

from backpost.ratings.grouping import Run, find_runs, in_playing_order
from backpost.ratings.series import Game

# Players who can meet online are less far apart than this.
_WIDEST_ZONES_H = 14
# The starts of two games in a row. A game lasts five minutes, and most are seven apart.
_PACE_MIN = (5, 16)
_MOST_WINS = 4  # of a best of seven
_ZONE_STEPS = (timedelta(hours=1), timedelta(minutes=30))  # the second for Adelaide or India


def mend_clocks(games: Iterable[Game]) -> tuple[list[Game], list[str]]:
    """Return the games, and the ids of those that were moved to another zone to join their series.

    Games are moved only if they then follow one another at a series' pace, and make one finished
    series. So a rematch later in the day stays apart.
    """
    ordered = in_playing_order(games)
    dates: dict[str, datetime] = {}
    for meeting in find_runs(ordered, _WIDEST_ZONES_H * 60):
        dates |= {game.id: game.date for game in _joined(find_runs(meeting.games))}
    moved = [game.id for game in ordered if dates.get(game.id, game.date) != game.date]
    return [replace(g, date=dates[g.id]) if g.id in dates else g for g in ordered], moved


def _joined(runs: list[Run]) -> list[Game]:
    """Return the games of several runs on the first one's clock, or none if they are not one."""
    count = sum(len(run.games) for run in runs)
    if len(runs) == 1 or count >= 2 * _MOST_WINS:
        return []
    # Most pairs of single games would fit some half hour by chance.
    for step in _ZONE_STEPS[: 1 if count == 2 else None]:
        whole = Run()
        for game in in_playing_order(_on_one_clock(runs, step)):
            whole.add(game)
        if not _could_be_finished(whole):
            continue
        # Runs that could each be a series are taken for one only if their games take turns.
        run_of = {game.id: index for index, run in enumerate(runs) for game in run.games}
        turns = len(list(groupby(run_of[game.id] for game in whole.games)))
        if turns > len(runs) or not all(map(_could_be_finished, runs)):
            return whole.games
    return []


def _could_be_finished(run: Run) -> bool:
    """Return whether these games could be all of a best of three, five or seven."""
    blue, orange = run.wins
    if blue == orange or not 1 < max(run.wins) <= _MOST_WINS:
        return False
    return (blue > orange) == (run.games[-1].winner == "blue")


def _on_one_clock(runs: list[Run], step: timedelta) -> list[Game]:
    """Move each run by whole steps until it is beside the others, or return none if one is not."""
    games, waiting = list(runs[0].games), runs[1:]
    while waiting:
        fits = ((run, moved) for run in waiting if (moved := _beside(games, run.games, step)))
        if (found := next(fits, None)) is None:
            return []
        waiting.remove(found[0])
        games += found[1]
    return games


def _beside(games: list[Game], later: list[Game], step: timedelta) -> list[Game]:
    """Return the later games moved by whole steps to adjoin `games`, or none if no move fits."""
    steps = round((later[0].date - games[0].date) / step)
    for shift in (steps, steps - 1, steps + 1):
        moved = [replace(game, date=game.date - shift * step) for game in later]
        nearest = min(abs(first.date - second.date) for first in games for second in moved)
        if _PACE_MIN[0] <= nearest.total_seconds() / 60 <= _PACE_MIN[1]:
            return moved
    return []
