"""The players who lead a league in each scoreboard figure."""

from collections import defaultdict
from dataclasses import dataclass

from backpost.library.league.season import LEADER_STATS, Season
from backpost.library.results import SIDES, Record
from backpost.report.figures import player_figures
from backpost.text import fold


@dataclass(frozen=True)
class Leader(Record):
    """A player's line on a leaderboard.

    Attributes:
        rank: The place, which players with equal totals share.
        player_id: The player's main account.
        name: The name that they last played under.
        team: The team that they last played for.
        games: How many of their games count and have this figure.
        total: The sum over those games.
        per_game: The average over those games.
    """

    rank: int
    player_id: str
    name: str
    team: str
    games: int
    total: float
    per_game: float


@dataclass(frozen=True)
class Leaderboard(Record):
    """The players with the highest totals of one figure, the highest first.

    `stat` is the figure's name and `label` its heading. A player whose total is zero is left out.
    """

    stat: str
    label: str
    leaders: tuple[Leader, ...]


def leaderboards(season: Season, count: int) -> tuple[Leaderboard, ...]:
    """Return the best `count` players in each figure, over the games that count.

    Unless `count` is 0, the season must have been made with `leaders`.
    """
    values: dict[str, dict[str, list[float]]] = {stat: defaultdict(list) for stat in LEADER_STATS}
    name_and_team: dict[str, tuple[str, str]] = {}
    for game in sorted(season.games, key=lambda game: game.at) if count > 0 else ():
        if not season.places[game.match_id].stats_count:
            continue
        stored, pairing = season.stored[game.match_id]
        for side in SIDES:
            for driver in stored.sides[side].people:
                name_and_team[driver.player] = driver.name, pairing[side] or ""
                for stat, value in zip(LEADER_STATS, driver.figures, strict=True):
                    if value is not None:
                        values[stat][driver.player].append(value)
    figures = [player_figures()[key] for key in LEADER_STATS]
    return tuple(
        Leaderboard(figure.name, figure.label, _best(values[figure.key], name_and_team, count))
        for figure in figures
    )


def _best(
    values: dict[str, list[float]], name_and_team: dict[str, tuple[str, str]], count: int
) -> tuple[Leader, ...]:
    def order(player: str) -> tuple[float, int, str, str]:
        return -sum(values[player]), len(values[player]), fold(name_and_team[player][0]), player

    leaders: list[Leader] = []
    for place, player in enumerate(sorted(values, key=order)[: max(count, 0)], start=1):
        total, games = sum(values[player]), len(values[player])
        rank = leaders[-1].rank if leaders and leaders[-1].total == total else place
        if total > 0:
            per_game = round(total / games, 3)
            leaders.append(Leader(rank, player, *name_and_team[player], games, total, per_game))
    return tuple(leaders)
