"""A small league whose captains send their own series."""

from datetime import date

from backpost.library import (
    Fixture,
    Upload,
    create_league,
    read_roster_sheet,
    set_fixtures,
    set_teams,
)
from backpost.library.submissions.answers import team_fixtures
from backpost.library.submissions.receiving import submit_series
from tests.library.making import game

DAY_MIN = 24 * 60
ROSTERS = b"team,player\nOwls,Ada\n,Al\nFoxes,Fay\n,Flo\nBears,Bo\n,Bea\nWolves,Wes\n,Win"
FIXTURES = (
    Fixture("1", "Owls", "Foxes", date(2026, 3, 8)),
    Fixture("1", "Bears", "Wolves", date(2026, 3, 8)),
    Fixture("2", "Foxes", "Owls", date(2026, 3, 15)),
)


def set_up(library, fixtures=FIXTURES, tag="spring"):
    create_league(library, tag, {"best_of": 3})
    set_teams(library, tag, read_roster_sheet(ROSTERS).teams)
    set_fixtures(library, tag, fixtures)


def owls_win():
    """A series that the Owls win 2-1, having lost its second game."""
    return game(), game(score=(0, 1), minute=7), game(score=(3, 0), minute=14)


def send(library, team, score, *replays, index=0):
    fixture = team_fixtures(library, "spring", team)[index].id
    uploads = [
        data if isinstance(data, Upload) else Upload(f"{number}.replay", data)
        for number, data in enumerate(replays, 1)
    ]
    return submit_series(library, "spring", team, fixture, uploads, won=score[0], lost=score[1])
