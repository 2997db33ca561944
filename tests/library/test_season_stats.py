"""Season stats and exports follow the league: its stages, its rulings and its mistakes."""

import csv
import json

import pytest

from backpost import library as api
from backpost.library import MatchFilter
from backpost.library.export import iter_rows
from backpost.report.figures import player_figures, team_figures
from tests.library.making import BEARS, FOXES, OWLS, WOLVES, add, game, script, with_header

SPRING = MatchFilter(league="spring")
GOALS = "scoreboard.goals"
WEEK = 7 * 24 * 60
RULES = """
tag = "spring"
teams = [{ name = "Owls", players = ["Ada", "Al"] }, { name = "=Foxes", players = ["Fay", "Flo"] }]
stages = [{ name = "Final", table = false, weeks = [2] }]
overrides = [
    { match = "game2.replay", void = true, reason = "Lag." },
    { match = "game3.replay", score = { Owls = 0, "=Foxes" = 1 }, reason = "Edited." },
]
"""


@pytest.fixture
def spring(library, tmp_path):
    """The Owls win 3-1, a void 5-0, an edited game ruled 0-1, and then the final 2-0 in orange."""
    edited = with_header(script(minute=20), Team0Score=9)
    add(library, game(score=(3, 1)), game(score=(5, 0), minute=10), edited, league="spring", week=1)
    add(library, game(FOXES, OWLS, (0, 2), minute=WEEK), league="spring", week=2)
    (tmp_path / "spring.toml").write_text(RULES)
    api.store_league(library, api.load_league(tmp_path / "spring.toml"))
    return library


def test_stats_cover_every_figure_over_the_games_that_count(spring):
    stats = api.league_stats(spring, where=SPRING)
    assert (stats.games, stats.stages) == (3, ("Regular season", "Final"))
    foxes, owls = stats.teams
    assert (owls.games, owls.wins, owls.goals_for, owls.goals_against) == (3, 2, 5, 2)
    # The edited game has a result and no figures, so the average is over two games.
    assert (owls.totals[GOALS], owls.per_game[GOALS], foxes.totals[GOALS]) == (5, 2.5, 1)
    assert owls.totals.keys() == player_figures().keys() | team_figures().keys()
    shares = [team.totals["possession.possession_pct"] for team in stats.teams]
    assert sum(shares) == pytest.approx(100, abs=0.2)
    players = [player for player in stats.players if player.team == "Owls"]
    assert [(p.games, p.wins) for p in players] == [(2, 2), (2, 2)]
    assert sum(player.totals[GOALS] for player in players) == 5
    assert "the figures of 1 game" in stats.warnings[-1]


def test_totals_that_may_fall_short_say_so(spring):
    with spring.database.writing() as db:
        db.execute("UPDATE copies SET analysis_version = 0")
        db.execute("UPDATE reports SET packed = x'00'")
    stats = api.league_stats(spring)
    assert "An earlier version analysed 2 games" in " ".join(stats.warnings)
    assert "own figures in 2 games are damaged" in " ".join(stats.warnings)
    assert [team.totals["possession.possession_pct"] for team in stats.teams] == [None, None]


def test_stats_by_stage(spring):
    final = api.league_stats(spring, where=SPRING, stage="final")
    assert (final.stage, [team.totals[GOALS] for team in final.teams]) == ("Final", [0, 2])
    with pytest.raises(api.NotFoundError, match="Choose from Regular season, Final"):
        api.league_stats(spring, where=SPRING, stage="Cup")


def test_the_command_and_its_spreadsheet(spring, run, tmp_path):
    shown = run("league", "stats", "spring", "--teams", "--show", "all", "--sort", "goals").stdout
    assert shown.index("Owls") < shown.index("=Foxes")
    assert max(map(len, shown.splitlines())) <= 80
    assert 'no figure "gaols"' in run("league", "stats", "--sort", "gaols").stderr
    run("league", "stats", "spring", "--teams", "-o", tmp_path / "teams.csv")
    header, *rows = csv.reader((tmp_path / "teams.csv").read_text().splitlines())
    assert len(set(header)) == len(header)
    picked = [[row[header.index(n)] for n in ("team", "goals", "goals_per_game")] for row in rows]
    assert picked == [["'=Foxes", "1", "0.5"], ["Owls", "5", "2.5"]]
    assert json.loads(run("league", "stats", "--stage", "Final", "--json").stdout)["games"] == 1


def test_exports_mark_each_game_and_show_its_ruled_score(spring):
    with pytest.warns(UserWarning, match="1 game does not count"):
        rows = list(iter_rows("matches", spring, where=SPRING))
    names = [
        "blue_team",
        "blue_score",
        "orange_score",
        "winner",
        "counts",
        "stats_count",
        "stage",
        "ruling",
    ]
    assert [[row[name] for name in names] for row in rows] == [
        ["Owls", 3, 1, "blue", True, True, None, None],
        ["Owls", 5, 0, "blue", False, False, None, "Void: Lag."],
        ["Owls", 0, 1, "orange", True, False, None, "Edited."],
        ["=Foxes", 0, 2, "orange", True, True, "Final", None],
    ]
    ada = [row for row in iter_rows("players", spring) if row["player_name"] == "Ada"]
    assert [(row["league_team"], row["won"]) for row in ada[2:]] == [
        ("Owls", False),
        ("Owls", True),
    ]
    final = api.league_standings(spring).series[-1]
    for table in ("players", "goals", "touches"):
        *_, last = iter_rows(table, spring)
        assert last["series_id"] == final.id
        assert last["league_team"] == {"blue": "=Foxes", "orange": "Owls"}[last["team"]]


def test_a_broken_league_file_stops_no_other_leagues_ratings_or_rows(spring, run, tmp_path):
    (cup,) = add(spring, game(BEARS, WOLVES, minute=50), league="cup")
    (tmp_path / "cup.toml").write_text('tag = "cup"')
    run("standings", "--league", tmp_path / "cup.toml", "--remember")
    (tmp_path / "cup.toml").write_text('tag = "cup"\nbestof = 3')
    history = api.library_history(spring)
    assert sum("cup.toml, line 2" in skipped.reason for skipped in history.skipped) == 1
    rated = run("ratings", "rank")
    assert (rated.exit_code, "Ada" in rated.stdout, "Bea" in rated.stdout) == (0, True, False)
    assert run("player", "Ada").exit_code == 0
    with pytest.warns(UserWarning, match="cup.toml, line 2"):
        counts = {row["match_id"]: row["counts"] for row in iter_rows("matches", spring)}
    assert [id_ for id_ in counts if counts[id_] is None] == [cup.match_id]
