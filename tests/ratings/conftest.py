import random
from datetime import timedelta

import pytest

from backpost.ratings import Appearance, Series, Team, read_history
from tests.ratings.leagues import START
from tools.synthetic_league import SAMPLE


@pytest.fixture(scope="session")
def league():
    return read_history(SAMPLE)


@pytest.fixture(scope="session")
def world():
    """Regions, visits, moves and more players than the smallest pool holds."""
    dice = random.Random(3)
    players = {"EU": range(150), "NA": range(150, 180), "OCE": range(180, 200)}

    def side(numbers):
        stats = [{"score": dice.randint(300, 2000), "shots": dice.randint(0, 15)} for _ in numbers]
        return Team(
            tuple(Appearance(f"p{n}", f"P{n}", s) for n, s in zip(numbers, stats, strict=True))
        )

    series = []
    for number in range(300):
        region = dice.choice(["EU", "EU", "EU", "NA", "OCE", "INT"])
        drawn = dice.sample(players.get(region, range(200)) if number % 9 else range(200), 6)
        games = dice.choice([(3, 0), (3, 2), (1, 3), (2, 3)])
        winner = "blue" if games[0] > games[1] else "orange"
        sides = side(drawn[:3]), side(drawn[3:])
        date = START + timedelta(hours=9 * number)
        series.append(Series(f"S{number}", date, *sides, winner, games, region=region, best_of=5))
    return series


@pytest.fixture(scope="session")
def real(shared):
    return read_history(shared / "ratings" / "series.csv.gz")
