"""A season of 16 teams in two divisions, with playoffs and every mishap, worked out by hand.

Teams A to H are in the East and I to P in the West. A series is a best of three, and unless a
line below says otherwise, the home team wins it with two games of 1-0.

    Week 1  A-B  a warm-up won by B, then A, B, A       held, until game 1 is ruled extra
            C-D  C, C, then 0-3 for fun                 C
            E-F  a game in the wrong lobby, then E, E   E
            G-H  H do not show                          awarded to G
            I-J  neither shows                          both forfeit
            K-L  only game 1 was saved                  scored 2-1 to K
            M-N  a ringer plays for M                   awarded to N
            O-P  played in week 2                       moved
    Week 2  A-C  C2 plays while suspended               A
            I-K                                         I
            B-P  a scrim                                no fixture
    Week 3  A-I  the final, a best of five: A, A, I, I, I
"""

from dataclasses import replace
from datetime import date

import pytest

from backpost import library as api
from backpost.errors import BackpostError
from backpost.library import Library, MatchFilter
from tests.library.making import add, game, lines

SPRING = MatchFilter(league="spring")
WEEK = 7 * 24 * 60
RULES = """
version = 2
tag = "spring"
best_of = 3
time_zone = "Pacific/Auckland"
rosters = "rosters.csv"
fixtures = "schedule.csv"
[rules]
team_size = 2
[[stages]]
name = "Playoffs"
best_of = 5
table = false
[[suspensions]]
player = "C2"
from_week = 2
reason = "Abuse."
"""
SCHEDULE = "Week,Home,Away,Stage,Round\n" + "".join(
    f"{week},{home},{away},{'Playoffs,Final' if week == 3 else ','}\n"
    for week, pairs in ((1, "AB CD EF GH IJ KL MN OP"), (2, "AC IK"), (3, "AI"))
    for home, away in pairs.split()
)
ROSTERS = "Division,Team,Player 1,Player 2\n" + "".join(
    f"{'East' if team < 'I' else 'West'},{team},{team}1,{team}2\n" for team in "ABCDEFGHIJKLMNOP"
)
SCORES = {"W": (1, 0), "L": (0, 1), "F": (0, 3)}


def series(pair, results, week, blue=None):
    home, away = ((f"{team}1", f"{team}2") for team in pair)
    minutes = range((week - 1) * WEEK + 10, week * WEEK, 10)
    return [
        game(blue or home, away, SCORES[r], minute=m)
        for r, m in zip(results, minutes, strict=False)
    ]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    weeks = {
        1: [game(("E1",), ("F1",), (1, 0)), *series("MN", "WW", 1, blue=("M1", "Ringer"))],
        2: [],
        3: series("AI", "WWLLL", 3),
    }
    for week, listed in ((1, "AB:LWLW CD:WWF EF:WW KL:W"), (2, "OP:WW AC:WW IK:WW BP:W")):
        for text in listed.split():
            weeks[week] += series(*text.split(":"), week)
    for name, text in (
        ("spring.toml", RULES),
        ("schedule.csv", SCHEDULE),
        ("rosters.csv", ROSTERS),
    ):
        (folder / name).write_text(text)
    with Library(folder) as library:
        for week, games in weeks.items():
            add(library, *games, league="spring", week=week)
        api.store_league(library, api.load_league(folder / "spring.toml"), by="Kim")
    return folder


@pytest.fixture
def season(played, tmp_path):
    (tmp_path / "copy.sqlite").write_bytes((played / "library.sqlite").read_bytes())
    with Library(tmp_path / "copy.sqlite") as library:
        yield library


def take(library, title, label, **changes):
    """Make the ruling that a review item offers."""
    (item,) = (item for item in api.review_queue(library) if item.title.startswith(title))
    (remedy,) = (remedy for remedy in item.remedies if remedy.label.startswith(label))
    api.add_ruling(library, "spring", replace(remedy.ruling, reason="Why.", **changes), by="Kim")


def points(library, **filters):
    table = api.league_standings(library, where=replace(SPRING, **filters)).table
    return {row.team: row.points for row in table if row.points}


def test_before_any_ruling(season):
    assert points(season) == {"A": 3, "C": 3, "E": 3, "I": 3, "M": 3}
    queue = api.review_queue(season)
    assert sorted((item.kind, item.title, item.holds_result) for item in queue) == [
        ("extra_games", "A against B, week 1, has 4 games, more than it needed", True),
        ("extra_games", "C against D, week 1, has 3 games, more than it needed", False),
        ("lobby", "The lobby broke the league's rules", True),
        ("series", "K against L, week 1, stands at 1-0", False),
        ("suspended", "C2 played for C while suspended", False),
        ("unplayed", "G against H, week 1, has no games", False),
        ("unplayed", "I against J, week 1, has no games", False),
        ("unplayed", "O against P, week 1, has no games", False),
        ("unregistered", "Ringer is not registered for M", False),
        ("unscheduled", "B against P, week 2, is not on the schedule", True),
        ("unscheduled", "O against P, week 2, is not on the schedule", True),
    ]
    (lobby,) = next(item for item in queue if item.kind == "lobby").occurrences
    assert lobby.game == "Week 1, E against F, game 1"
    assert lobby.reason == "Rule team_size: it was 1v1, not 2v2."


def test_after_the_rulings(season, tmp_path):
    take(season, "A against B", "Game 1")
    take(season, "C against D", "Game 3")
    take(season, "The lobby", "Void")
    take(season, "G against H", "Award it to G")
    take(season, "I against J", "Both")
    take(season, "K against L", "Give its score", score={"K": 2, "L": 1})
    take(season, "Ringer", "Award")
    take(season, "O against P, week 2", "Move it to week 1")
    assert [item.kind for item in api.review_queue(season)] == ["suspended", "unscheduled"]
    standings = api.league_standings(season)
    rows = {
        division: " ".join(
            f"{r.team}:{r.points},{r.series_won}-{r.series_lost},{r.games_won}-{r.games_lost}"
            f",{r.goals_for}-{r.goals_against}"
            for r in sorted(table, key=lambda row: row.team)
        )
        for division, table in standings.divisions.items()
    }
    assert rows == {
        "East": "A:6,2-0,4-1,4-1 B:0,0-1,1-2,1-2 C:3,1-1,2-2,2-2 D:0,0-1,0-2,0-2 "
        "E:3,1-0,2-0,2-0 F:0,0-1,0-2,0-2 G:3,1-0,2-0,0-0 H:0,0-1,0-2,0-0",
        "West": "I:3,1-1,2-0,2-0 J:0,0-1,0-0,0-0 K:3,1-1,2-3,1-2 L:0,0-1,1-2,0-1 "
        "M:0,0-1,0-2,0-0 N:3,1-0,2-0,0-0 O:3,1-0,2-0,2-0 P:0,0-1,0-2,0-2",
    }
    assert [row.team for row in standings.table if row.rank == 1] == ["A", "I", "O"]
    (final,) = standings.stages[0].rounds
    assert (final.name, final.fixtures[0].wins) == ("Final", (2, 3))
    assert sum(state.state == "forfeited" for state in standings.fixtures) == 3
    goals = next(board for board in standings.leaders if board.stat == "goals").leaders
    assert [(p.name, p.total, p.games) for p in goals[:2]] == [("A1", 6, 10), ("I1", 5, 7)]
    stats = api.league_stats(season, stage="Regular season")
    scored = {t.team: (t.games, t.totals["scoreboard.goals"]) for t in stats.teams}
    assert scored == {
        **{"A": (5, 4), "B": (3, 1), "C": (4, 2), "D": (2, 0), "E": (2, 2), "F": (2, 0)},
        **{"I": (2, 2), "K": (3, 1), "L": (1, 0), "O": (2, 2), "P": (2, 0)},
    }

    # Rulings follow filters. Week 1 began on 8 March in UTC, which was 9 March in Auckland.
    assert points(season, week="2") == {"A": 3, "I": 3}
    assert points(season, until=date(2026, 3, 8)) == points(season, tag="x") == {}
    assert api.player_page(season, "D1", SPRING).games == 2
    assert api.player_page(season, "O1", replace(SPRING, week="1")).games == 2
    assert season.count(api.ruled_filter(season, SPRING)) == season.count() - 6

    api.undo_ruling(season, "spring", 5, "They came.", by="Lee")
    assert "G" not in points(season)
    text = api.dump_league(api.stored_league(season, "spring"))
    (tmp_path / "dump.toml").write_text(text, encoding="utf-8")
    assert not api.store_league(season, api.load_league(tmp_path / "dump.toml")).added
    with Library(tmp_path / "other.sqlite") as other:
        loaded = api.store_league(other, api.load_league(tmp_path / "dump.toml")).league
    assert api.dump_league(loaded) == text
    assert (loaded.undone[0].by, loaded.undone[0].undone.by) == ("Kim", "Lee")


def test_a_preview_or_a_refused_ruling_stores_nothing(season):
    ruling = api.Forfeit("G", "H", "No show.", week="1")
    effect = api.add_ruling(season, "spring", ruling, preview=True)
    assert [row.points for row in effect.after.table if row.team == "G"] == [3]
    with pytest.raises(api.LeagueError, match="fits no fixture"):
        api.add_ruling(season, "spring", replace(ruling, week="2"))
    api.add_ruling(season, "spring", api.Adjustment("A", -1, "Late."), revision=effect.revision)
    with pytest.raises(api.StaleRevisionError):
        api.add_ruling(season, "spring", ruling, revision=effect.revision)
    assert "G" not in points(season)


def test_reopening_keeps_the_note(season):
    item = api.review_queue(season)[0]
    api.dismiss(season, item.id, "Banned for 4 weeks.", by="Kim")
    decisions = api.reopen(season, item.id).occurrences[0].decisions
    assert [(d.reopens, d.note) for d in decisions] == [(False, "Banned for 4 weeks."), (True, "")]


def test_the_commands(season, run, played, tmp_path):
    def ok(*words):
        result = run(*words, "--library", season.path)
        assert result.exit_code == 0, result.output
        return result

    assert "Playoffs: Final" in ok("standings", "--league", "spring").stdout
    assert "Week 1, A against B, game 4" in ok("review", "--league", "spring").stdout
    ok("standings", "--league", "spring", "--week", "3", "-o", tmp_path / "site")
    assert "Final" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
    ok("league", "score", "spring", "K", "2", "L", "1", "--week", "1", "-m", "Lost.", "--by", "Kim")
    assert "Made by Kim" in ok("league", "rulings", "spring").stdout
    ok("league", "create", "cup", "best_of=5", "time_zone=europe/paris", "rules.mode=Hoops")
    ok("league", "rosters", "cup", played / "rosters.csv")
    ok("league", "team", "cup", "A", "--rename", "Owls", "--drop", "A2", "--add", "Oz=steam:1")
    ok("league", "schedule", "cup", "--round-robin", "--start", "2099-01-05")
    ok("league", "fixture", "cup", "8", "A", "I")
    states = lines(ok("league", "fixtures", "cup", "--json"))
    assert len({frozenset((s["fixture"]["home"], s["fixture"]["away"])) for s in states}) == 57


def test_a_mistake_in_a_sheet_has_its_line_and_breaks_no_other_league(season, run, tmp_path):
    (tmp_path / "cup.toml").write_text('tag = "cup"\nfixtures = "cup.csv"')
    (tmp_path / "cup.csv").write_text("week,home,away\n1,Owls,Foxes")
    run("review", "--league", tmp_path / "cup.toml", "--remember", "--library", season.path)
    (tmp_path / "cup.csv").write_text("week,home,away\n1,Owls,owls")
    *others, broken = api.review_queue(season)
    assert "cup.csv, line 2: Owls cannot play against itself" in broken.occurrences[0].reason
    assert len(others) == 11


def test_links_pipes_and_other_spellings_in_rosters():
    steam, tracker = (
        "76561190000000001",
        "https://rocketleague.tracker.network/rocket-league/profile",
    )
    sheet = api.read_roster_sheet(
        f"Team,Player,Tracker Link,Until Week,Discord ID\n"
        f"Owls,Ada,{tracker}/steam/{steam}/overview,1\n"
        f",Al,Steam|{steam}|0,,123456789012345678\n,Oz,{tracker}/epic/Big%20Oz\n"
        ",Bo,https://steamcommunity.com/id/bo".encode()
    )
    assert [(p.names, p.account, p.to_week) for p in sheet.teams[0].roster] == [
        (("Ada",), steam, 1),
        (("Al",), f"steam:{steam}", None),
        (("Oz", "Big Oz"), None, None),
        (("Bo",), None, None),
    ]
    assert "line 5" in sheet.warnings[0]
    assert '"discord id"' in sheet.warnings[1]


def test_slips_in_sheets_are_named(tmp_path):
    (tmp_path / "rosters.csv").write_text("team,player\nOwls.,Ada\nOwls,Al\nOWLS,Oz")
    (warning,) = api.read_roster_sheet(str(tmp_path / "rosters.csv")).warnings
    assert '"Owls." and "Owls" are taken for different teams' in warning
    (tmp_path / "schedule.csv").write_text("week,home,away\n#REF!,Owls,Foxes")
    with pytest.raises(BackpostError, match=r"line 2, column week.*formula"):
        api.read_schedule_sheet(str(tmp_path / "schedule.csv"))
