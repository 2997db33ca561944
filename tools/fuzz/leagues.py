"""League files, rosters and schedules, read and then stored in a library that has games."""

from backpost.library import (
    read_roster_sheet,
    read_schedule_sheet,
    set_fixtures,
    set_teams,
    store_league,
    stored_league,
)
from tools.fuzz.season import (
    ROSTERS,
    SCHEDULE,
    SETUP,
    TAG,
    check_stored,
    league_from,
    look_at,
    season,
)

_IN_ONE_FILE = """version = 2
tag = "cup"
time_zone = "America/New_York"
best_of = 3
all_games_played = false
series_gap_min = 45
tiebreaks = ["head_to_head"]
points = { win = 3, draw = 1, loss = 0, forfeit_loss = -1, game_win = 0.5 }
rules = { mode = "Soccar", team_size = 1, length_min = 0.33, mutators = true, ai_players = false }
stages = [{ name = "Playoffs", best_of = 5, table = false, weeks = [3, "final"] }]
fixtures = [
  { week = 1, home = "Owls", away = "Foxes", date = 2026-03-08 },
  { week = 2, home = "Foxes", away = "OWL", stage = "Playoffs", round = "Semi" },
]
[[teams]]
name = "Owls"
division = "North"
aliases = ["OWL"]
players = ["Ada", 76561190000000001, { name = "Cy", id = "epic:c", from_week = 2, to_week = 3 }]
[[teams]]
name = "Foxes"
substitutes = ["Fay"]
"""
# The names in capitals stand for the ids of the season's first two matches.
_RULINGS = (
    """[[overrides]]
match = "FIRST"
reason = "Lag"
score = { Owls = 3, Foxes = 1 }
by = "Admin"
at = 2026-03-09T10:00:00Z
[[overrides]]
match = "SECOND"
reason = "Restarted"
void = true
undone = { reason = "A mistake", by = "Admin", at = "2026-03-10T10:00:00Z" }
[[adjustments]]
team = "Owls"
points = -3
week = "Week 3"
reason = "Late"
""",
    """[[forfeits]]
winner = "Owls"
loser = "Foxes"
reason = "Absent"
week = 2
date = 2026-03-15
games = 2
[[double_forfeits]]
teams = ["Bears", "Wolves"]
week = 2
reason = "Absent"
[[scores]]
score = { Bears = 2, Wolves = 1 }
date = 2026-03-08
reason = "Lost replays"
""",
    """[[moves]]
teams = ["Owls", "Foxes"]
from_week = 1
to_week = 2
matches = ["FIRST"]
reason = "Played early"
[[suspensions]]
player = "Ada"
from_week = 1
to_week = 2
from_date = 2026-03-01
to_date = 2026-03-31
reason = "Abuse"
[[registrations]]
team = "Bears"
player = "Ringo"
id = 76561190000000002
from_week = 1
reason = "Signed late"
""",
)


def league_seeds() -> list[bytes]:
    with season() as library:
        series = next(series for series in look_at(library).series if "Owls" in series.teams)
    first, second, _ = (game.match_id for game in series.games)
    texts = _IN_ONE_FILE, *(SETUP + rulings for rulings in _RULINGS)
    return [text.replace("FIRST", first).replace("SECOND", second).encode() for text in texts]


def run_league(data: bytes) -> None:
    # With no separator in their names, the sheets cannot be outside the scratch folder.
    league = league_from(data.replace(b"/", b"-").replace(b"America-", b"America/"))
    with season() as library:
        stored = store_league(library, league).league
        check_stored(library, stored.tag or TAG)


def roster_seeds() -> list[bytes]:
    by_team = (
        "team,player 1,player 1 id,sub,players\n"
        'Owls,Ada,xbl:1,Cy,"E, F"\n'
        "Foxes,Fay,https://tracker.gg/rocket-league/profile/epic/Fay,,\n"
        "Bears,Bo,7.65612E+16,,\n"
        "Wolves,,,,Wes\n"
    )
    return [ROSTERS.encode(), by_team.encode()]


def run_rosters(data: bytes) -> None:
    teams = read_roster_sheet(data).teams
    with season() as library:
        set_teams(library, TAG, teams)
        check_stored(library)


def schedule_seeds() -> list[bytes]:
    return [SCHEDULE.encode(), b"Round;Team 1;Team 2;Date\n1.0;Owls;Foxes;46089\n1;Owls;Foxes;\n"]


def run_schedule(data: bytes) -> None:
    with season() as library:
        set_fixtures(library, TAG, read_schedule_sheet(data, stored_league(library, TAG)).fixtures)
        check_stored(library)
