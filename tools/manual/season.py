"""An invented league in its third week, for the manual's pictures."""

import random
from datetime import UTC, date, datetime, time

from backpost.library import (
    Fixture,
    Library,
    create_league,
    read_roster_sheet,
    round_robin,
    set_fixtures,
    set_teams,
)
from tools.writer import quick_game
from tools.writer.accounts import hex_id

TAG = "spring"
_TEAMS = {
    "Owls": ("Ada", "Al"),
    "Foxes": ("Fay", "Flo"),
    "Bears": ("Bo", "Bea"),
    "Wolves": ("Wes", "Wyn"),
    "Hares": ("Hal", "Hope"),
    "Stags": ("Sam", "Sol"),
}
_GAME_S = 480  # from one game's start to the next


def play_season(library: Library) -> None:
    """Store two whole weeks, and a third with a disputed game, a ringer and a series to play."""
    sheet = "".join(f"\n{team},{player}" for team, names in _TEAMS.items() for player in names)
    teams = read_roster_sheet(f"team,player{sheet}".encode()).teams
    fixtures = round_robin(teams, first_day=date(2026, 3, 9))[:9]
    create_league(library, TAG, {"name": "Spring League", "best_of": 3})
    set_teams(library, TAG, teams)
    set_fixtures(library, TAG, fixtures)

    *played, disputed, with_ringer, _ = fixtures
    dice = random.Random(3)
    for fixture in played:
        winners = dice.choice([(0, 0), (1, 1), (0, 1, 0), (1, 0, 1)])
        for number, winner in enumerate(winners):
            most, least = dice.randint(3, 5), dice.randint(0, 2)
            _play(library, fixture, number, (least, most) if winner else (most, least))
    _play(library, disputed, 0, (2, 1))
    _play(library, disputed, 1, (3, 1))
    _play(library, disputed, 1, (1, 3))
    _play(library, with_ringer, 0, (4, 0))
    _play(library, with_ringer, 1, (2, 0), stand_in="Ringo")


def _play(
    library: Library, fixture: Fixture, number: int, score: tuple[int, int], stand_in: str = ""
) -> None:
    assert fixture.day is not None
    start = int(datetime.combine(fixture.day, time(20), UTC).timestamp()) + number * _GAME_S
    captain, second = _TEAMS[fixture.home]
    game = quick_game(
        [captain, stand_in or second],
        _TEAMS[fixture.away],
        score,
        team_names=(fixture.home, fixture.away),
        start=start,
        guid=hex_id(fixture.home, fixture.away, number),
    )
    sender = fixture.home if score[0] > score[1] else fixture.away
    library.import_bytes(
        game.to_bytes(), f"{sender}-{number + 1}.replay", league=TAG, week=fixture.week
    )
