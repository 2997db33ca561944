"""`python -m tools.synthetic_league`: write the sample league. Nobody in it is real."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from backpost.ratings import Appearance, Series, Team
from backpost.ratings.series import Side
from backpost.tables import csv_text

SAMPLE = Path(__file__).resolve().parents[1] / "src/backpost/samples/synthetic-league.csv"
STATS = ("score", "goals", "assists", "saves", "shots", "demos_inflicted", "touches")
_TEAMS = ("Comets", "Meteors", "Novas", "Orbits", "Pulsars", "Quasars", "Rovers", "Zeniths")
_TAGS = (
    *("Alder", "Ash", "Aspen", "Beech", "Birch", "Cedar", "Cherry", "Cypress", "Elm", "Fir"),
    *("Hazel", "Holly", "Juniper", "Larch", "Laurel", "Linden", "Maple", "Oak", "Olive", "Pine"),
    *("Poplar", "Rowan", "Spruce", "Sumac", "Teak", "Walnut", "Willow", "Yew"),
)
_FIRST_NIGHT = datetime(2025, 1, 7, 19, tzinfo=UTC)
_SKILL_SD = 0.8
_BEST_OF = 5
_SHOTS_A_GAME = 8
_GOALS_A_SHOT = 0.27


@dataclass(frozen=True)
class League:
    series: list[Series]
    skills: dict[str, float]
    """The truth that a rating should find, by player id."""


def simulate(team_size: int = 3, seasons: int = 4, seed: int = 1) -> League:
    """Eight teams meet once a season. Between seasons, players move and one is replaced."""
    dice = random.Random(seed)
    skills = {tag: dice.gauss(0, _SKILL_SD) for tag in _TAGS}
    waiting = dice.sample(_TAGS, len(_TAGS))
    rosters = {team: [waiting.pop() for _ in range(team_size)] for team in _TEAMS}
    series: list[Series] = []
    order = list(_TEAMS)
    for season in range(seasons):
        for week in range(len(order) - 1):
            night = _FIRST_NIGHT + timedelta(weeks=season * (len(order) + 1) + week)
            for pair in range(len(order) // 2):
                sides = [(team, rosters[team]) for team in (order[pair], order[-1 - pair])]
                event = f"Synthetic season {season + 1}, week {week + 1}"
                series.append(_play(dice, f"S{len(series) + 1}", night, event, sides, skills))
            order.insert(1, order.pop())
        for _ in range(3):
            one, other = (rosters[team] for team in dice.sample(_TEAMS, 2))
            place = dice.randrange(team_size)
            one[place], other[place] = other[place], one[place]
        if waiting:
            rosters[dice.choice(_TEAMS)][dice.randrange(team_size)] = waiting.pop()
    return League(series, {tag.lower(): skill for tag, skill in skills.items()})


def _play(
    dice: random.Random,
    series_id: str,
    night: datetime,
    event: str,
    sides: list[tuple[str, list[str]]],
    skills: dict[str, float],
) -> Series:
    totals: dict[str, Counter[str]] = {tag: Counter() for _, tags in sides for tag in tags}
    blue, orange = (tags for _, tags in sides)
    lead = sum(skills[b] - skills[o] for b, o in zip(blue, orange, strict=True)) / len(blue)
    wins = [0, 0]
    while max(wins) <= _BEST_OF // 2:
        goals, shots = [0, 0], 0
        while shots < 2 * _SHOTS_A_GAME or goals[0] == goals[1]:
            shots += 1
            side = 0 if dice.random() < 1 / (1 + math.exp(-0.6 * lead)) else 1
            attack, defence = (orange, blue) if side else (blue, orange)
            goals[side] += _shoot(dice, attack, defence, skills, totals)
        wins[goals[1] > goals[0]] += 1
        for tag, stats in totals.items():
            stats["touches"] += max(5, round(dice.gauss(30 + 4 * skills[tag], 5)))
            stats["demos_inflicted"] += dice.choice((0, 0, 1, 1, 2))
    for stats in totals.values():
        stats["score"] = 100 * stats["goals"] + 50 * (stats["assists"] + stats["saves"])
        stats["score"] += 10 * stats["shots"] + 5 * stats["touches"]
    first, second = (
        Team(tuple(Appearance(t.lower(), t, {s: totals[t][s] for s in STATS}) for t in tags), team)
        for team, tags in sides
    )
    winner: Side = "blue" if wins[0] > wins[1] else "orange"
    games = (wins[0], wins[1])
    return Series(series_id, night, first, second, winner, games, event=event, best_of=_BEST_OF)


def _shoot(
    dice: random.Random,
    attack: list[str],
    defence: list[str],
    skills: dict[str, float],
    totals: dict[str, Counter[str]],
) -> bool:
    def pick(tags: list[str]) -> str:
        return dice.choices(tags, [math.exp(0.25 * skills[tag]) for tag in tags])[0]

    shooter, helper, scored = pick(attack), pick(attack), dice.random() < _GOALS_A_SHOT
    totals[shooter].update(shots=1, goals=scored)
    totals[helper]["assists"] += scored and helper != shooter
    totals[pick(defence)]["saves"] += not scored and dice.random() < 0.7
    return scored


def as_csv(series: list[Series]) -> str:
    columns = ["series_id", "date", "event", "best_of", "side", "team", "won", "games_won"]
    rows = [
        [one.id, f"{one.date:%Y-%m-%d %H:%M}", one.event, one.best_of, side, team.name]
        + [int(one.winner == side), games, player.name]
        + [int(player.stats[stat]) for stat in STATS]
        for one in series
        for side, team, games in zip(
            ("blue", "orange"), (one.blue, one.orange), one.games or (), strict=True
        )
        for player in team.players
    ]
    return csv_text([*columns, "player", *STATS], rows)


if __name__ == "__main__":
    SAMPLE.write_bytes(as_csv(simulate().series).encode())
