"""Groups single games into series."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

from backpost.ratings.series import (
    Appearance,
    Game,
    Series,
    Side,
    Skipped,
    Team,
    in_utc,
    reason_to_skip,
)

# Games of a series start about seven minutes apart. An hour allows for a pause or a lost replay.
MAX_GAP = timedelta(hours=1)


def group_games(
    games: Iterable[Game], max_gap: timedelta = MAX_GAP, *, distinct: bool = False
) -> tuple[list[Series], list[Skipped]]:
    """Games between the same line-ups, each within `max_gap` of the last, make a series.

    Colours may change between games. A substitution starts a new series. A run of games that
    ends level has no winner, so each of its games stands alone. Unless the games are known
    to be `distinct`, one that repeats another's scoreboard is left out as a copy.
    """
    skipped = []
    seen: set[Hashable] = set()
    meetings: dict[Hashable, list[Game]] = defaultdict(list)
    for game in sorted(games, key=lambda game: (in_utc(game.date), game.id)):
        if reason := reason_to_skip(game):
            skipped.append(Skipped(game.id, reason))
        elif seen & (marks := set() if distinct else _identities(game)):
            skipped.append(Skipped(game.id, "a second copy of a game"))
        else:
            seen |= marks
            line_ups = frozenset((game.blue.ids, game.orange.ids))
            meetings[line_ups, game.mode, game.event].append(game)
    series = []
    for meeting in meetings.values():
        for run in _runs(meeting, max_gap):
            whole = _as_series(run)
            series += [whole] if whole.winner else [_as_series([game]) for game in run]
    return series, skipped


def _identities(game: Game) -> set[Hashable]:
    """Two players' uploads of one game have different ids and clocks, but the same scoreboard."""
    scores = frozenset(
        (p.id, p.stats.get("score")) for p in game.blue.players + game.orange.players
    )
    # The two scores of a duel can repeat by chance, so there the clock must agree too.
    when = game.date if len(game.blue.players) == 1 else None
    return {game.id, (scores, when)} if all(score for _, score in scores) else {game.id}


def _runs(games: list[Game], max_gap: timedelta) -> Iterator[list[Game]]:
    run = [games[0]]
    for game in games[1:]:
        if in_utc(game.date) - in_utc(run[-1].date) > max_gap:
            yield run
            run = []
        run.append(game)
    yield run


def _as_series(run: list[Game]) -> Series:
    first = run[0]
    games = [game if game.blue.ids == first.blue.ids else _swapped(game) for game in run]
    blue_wins = sum(game.winner == "blue" for game in games)
    lead = 2 * blue_wins - len(games)
    return Series(
        id=first.id,
        date=first.date,
        blue=_totals([game.blue for game in games]),
        orange=_totals([game.orange for game in games]),
        winner=None if lead == 0 else "blue" if lead > 0 else "orange",
        games=(blue_wins, len(games) - blue_wins),
        mode=first.mode,
        region=first.region,
        event=first.event,
    )


def _swapped(game: Game) -> Game:
    winner: Side = "orange" if game.winner == "blue" else "blue"
    return replace(game, blue=game.orange, orange=game.blue, winner=winner)


def _totals(teams: list[Team]) -> Team:
    """Add up each player's stats over the games. A stat that any game lacks has no total."""
    by_player = defaultdict(list)
    for team in teams:
        for player in team.players:
            by_player[player.id].append(player)
    players = []
    for games in by_player.values():
        known = [stat for stat in games[0].stats if all(stat in game.stats for game in games)]
        totals = {stat: sum(game.stats[stat] for game in games) for stat in known}
        players.append(Appearance(games[-1].id, games[-1].name, totals))
    return Team(tuple(players), next((team.name for team in teams if team.name), ""))
