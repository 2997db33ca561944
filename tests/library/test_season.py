"""A synthetic season whose table and queue were worked out by hand.

Best of three; 3 points a win. Scores are the first-named team's first.

    Week 1  Owls-Foxes    2-1, 0-1 (colours swapped, names left), 3-0     Owls
            Bears-Wolves  1-0, 2-1 (sent in twice)                        Bears
    Week 2  Owls-Bears    0-2, 1-2 (Ringer plays for Bears)               Bears
            Foxes-Wolves  not played, awarded                             Foxes
    Week 3  Foxes-Bears   2-0, 1-1 (Bears give up; Sid is Foxes' sub)     Foxes
            Owls-Wolves   3-1, 2-0 whose only file is edited to 2-4       held
"""

import pytest

from backpost.library import Library, MatchFilter, league_standings, load_league, review_queue
from tests.library.making import (
    BEARS,
    FOXES,
    OWLS,
    WOLVES,
    game,
    lines,
    script,
    with_header,
    zipped,
)
from tools.writer import ORANGE

WEEK = 7 * 24 * 60
NAMES = {"team_names": ("Owls", "Foxes")}
RULES = """
name = "Synthetic Spring"
best_of = 3
rosters = "rosters.csv"

[[forfeits]]
winner = "Foxes"
loser = "wolves"
week = 2
reason = "No show."
"""
ROSTERS = "Team;Player\nOwls;Ada\n;Al\nFoxes;Fay\n;Flo\n;Sid\nBears;Bo\n;Bea\nWolves;Wes\n;Win\n"
RULING = """
[[overrides]]
match = "edited.replay"
score = { Owls = 2, Wolves = 0 }
reason = "The header was edited."
"""


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    twice = script(BEARS, WOLVES, (2, 1), minute=8)
    weeks = {
        1: {
            "of1": game(OWLS, FOXES, (2, 1), **NAMES),
            "of2": game(FOXES, OWLS, (1, 0), minute=8, **NAMES),
            "of3": game(OWLS, FOXES, (3, 0), minute=16, **NAMES),
            "bw1": game(BEARS, WOLVES, (1, 0)),
            "bw2": twice.to_bytes(),
            "bw2-again": with_header(twice, ReplayName="Our win"),
        },
        2: {
            "ob1": game(OWLS, BEARS, (0, 2), minute=WEEK),
            "ob2": game(OWLS, ("Bo", "Ringer"), (1, 2), minute=WEEK + 8),
        },
        3: {
            "fb1": game(FOXES, BEARS, (2, 0), minute=2 * WEEK),
            "fb2": game(("Fay", "Sid"), BEARS, (1, 1), minute=2 * WEEK + 8, forfeit=ORANGE),
            "ow1": game(OWLS, WOLVES, (3, 1), minute=2 * WEEK),
            "edited": with_header(
                script(OWLS, WOLVES, (2, 0), minute=2 * WEEK + 8), Team1Score=4, WinningTeam=1
            ),
            "cut-off": game()[:2000],
        },
    }
    with Library(folder) as library:
        for week, files in weeks.items():
            data = zipped({f"{name}.replay": data for name, data in files.items()})
            library.import_bytes(data, f"week{week}.zip", league="Synthetic Spring", week=week)
        (folder / "rosters.csv").write_text(ROSTERS)
        (folder / "league.toml").write_text(RULES)
        (folder / "ruled.toml").write_text(RULES + RULING)
        yield library, folder


def rows(standings):
    return [
        (
            r.team,
            r.points,
            r.series_won,
            r.series_lost,
            r.games_won,
            r.games_lost,
            r.goals_for,
            r.goals_against,
        )
        for r in standings.table
    ]


def test_the_table_while_the_edited_game_is_held(season):
    library, folder = season
    standings = league_standings(library, load_league(folder / "league.toml"))
    assert rows(standings) == [
        ("Foxes", 6, 2, 1, 5, 2, 5, 6),
        ("Bears", 6, 2, 1, 4, 2, 8, 5),
        ("Owls", 3, 1, 1, 3, 3, 9, 7),
        ("Wolves", 0, 0, 2, 0, 5, 2, 6),
    ]
    assert [row.tiebreak for row in standings.table] == ["head_to_head"] * 2 + [None] * 2
    assert [one.status for one in standings.series].count("held") == 1
    assert [one.file for one in standings.left_out] == ["week3.zip/edited.replay"]
    assert standings.warnings == ()


def test_the_table_after_the_ruling(season):
    library, folder = season
    standings = league_standings(library, load_league(folder / "ruled.toml"))
    # Each of the three beat one of the others. Game difference puts Foxes first, then Bears.
    assert rows(standings) == [
        ("Foxes", 6, 2, 1, 5, 2, 5, 6),
        ("Bears", 6, 2, 1, 4, 2, 8, 5),
        ("Owls", 6, 2, 1, 4, 3, 11, 7),
        ("Wolves", 0, 0, 3, 0, 6, 2, 8),
    ]
    assert standings.table[0].tiebreak == "game_difference"
    assert len(standings.rulings) == 2
    goals = next(board for board in standings.leaders if board.stat == "goals").leaders
    # Teammates score in turn, and the edited file's scoreboard is not used.
    assert [(p.name, p.team, p.total, p.games) for p in goals[:2]] == [
        ("Ada", "Owls", 6, 6),
        ("Bo", "Bears", 5, 6),
    ]


def test_one_week(season):
    library, folder = season
    standings = league_standings(
        library, load_league(folder / "league.toml"), MatchFilter(week="2")
    )
    assert [(row.team, row.points) for row in standings.table] == [
        ("Bears", 3),
        ("Foxes", 3),
        ("Wolves", 0),
        ("Owls", 0),
    ]


def test_the_queue(season):
    library, folder = season
    queue = review_queue(library, load_league(folder / "league.toml"))
    assert [(item.kind, [one.file for one in item.occurrences]) for item in queue] == [
        ("alarm", ["week3.zip/edited.replay"]),
        ("unregistered", ["week2.zip/ob2.replay"]),
        ("unreadable", ["week3.zip/cut-off.replay"]),
    ]
    assert "2-4 in the header, 2-0 in the frames" in queue[0].occurrences[0].reason
    assert queue[1].title == "Ringer is not registered for Bears"


def test_a_ruled_game_is_no_longer_said_to_be_held(season):
    library, folder = season
    alarm = review_queue(library, load_league(folder / "ruled.toml"))[0]
    assert (alarm.kind, alarm.holds_result) == ("alarm", False)


def test_without_a_league_file_teams_come_from_the_replays(season):
    library, _ = season
    assert sorted(row[:6] for row in rows(league_standings(library))) == [
        ("Bea + Bo", 6, 2, 1, 4, 2),
        ("Foxes", 3, 1, 1, 3, 2),
        ("Owls", 3, 1, 1, 3, 3),
        ("Wes + Win", 0, 0, 1, 0, 3),
    ]


def test_the_commands(season, run, tmp_path):
    library, folder = season
    options = "--library", library.path, "--league", folder / "league.toml"
    text = run("standings", *options, "--series").stdout
    assert max(map(len, text.splitlines())) <= 80
    assert "awarded to Foxes: No show." in text
    assert lines(run("standings", *options, "--json"))[0]["table"][0]["team"] == "Foxes"
    run("standings", *options, "-o", tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text().splitlines()[1].startswith("1,Foxes,6,")
    assert run("standings", *options, "-o", folder / "rosters.csv").exit_code == 2
    ringer = lines(run("review", *options, "--json"))[1]["id"]
    assert run("review", "dismiss", ringer, "--note", "Approved.", *options).exit_code == 0
    assert "Ringer" not in run("review", *options).stdout
    assert "Approved." in run("review", *options, "--all").stdout
    run("review", "reopen", ringer, *options)
    assert "Ringer" in run("review", *options).stdout


def test_the_site(season, run, tmp_path):
    library, folder = season
    options = "--library", library.path, "--league", folder / "league.toml"
    assert run("standings", *options, "-o", tmp_path / "site").exit_code == 0
    assert "Wolves" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
