"""A player's form counts real matches, like for like, and allows for chance."""

import random
from html import unescape

import pytest

from backpost import analyze, load
from backpost.coaching.baselines import match_baselines
from backpost.coaching.overview import player_overview
from backpost.library import Library, MatchFilter, player_page
from backpost.library.db.appearances import MatchKind
from backpost.library.players.comparing import compare_matches, compare_players
from backpost.library.players.rates import FALSE_ALARM_RATE, chance_spread, difference, rate_of
from backpost.report.figures import player_figures
from tests.library.making import FOXES, OWLS, START, add, game, lines
from tests.library.test_records import at_the_lan
from tests.web.conftest import client_of
from tools.writer import Account, ScriptedMatch

GOALS = player_figures()["scoreboard.goals"]
DUEL = ("Ada",), ("Bo",)
RANKED_DOUBLES = 11


def drill():
    match = ScriptedMatch(fps=5, length_s=40, start=START - 600)
    ada = match.join("Ada", 0)
    match.kickoff()
    match.advance(2)
    match.touch(ada)
    match.advance(10)
    match.goal(ada)
    match.kickoff()
    match.advance(2)
    match.touch(ada)
    match.advance(match.clock_s)
    match.finish()
    return match.to_bytes()


def goals_in(page):
    return next(figure for figure in page.figures if figure.name == "goals")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Ada wins two duels with many goals. In 2v2 she wins one and loses two, and one is apart."""
    with Library(tmp_path_factory.mktemp("mixed")) as library:
        add(library, *(game(*DUEL, (6, 1), minute=100 * n) for n in (1, 2)))
        scores = enumerate([(2, 0), (2, 4), (0, 2)], start=3)
        add(
            library,
            *(game(OWLS, FOXES, s, minute=100 * n, playlist=RANKED_DOUBLES) for n, s in scores),
        )
        add(library, game(OWLS, FOXES, (6, 0), minute=600))
        yield library


def test_a_drill_and_a_game_against_the_ai_are_no_wins(library):
    against_ai = game(("Ada",), (Account("Merlin", "ai"),), (5, 0), minute=100)
    add(library, drill(), against_ai, game(*DUEL, (1, 2), minute=200))
    assert [match.winner for match in library.iter_matches()] == ["blue", "blue", "orange"]
    page = player_page(library, "Ada")
    assert (page.games, page.wins, page.losses, page.averaged_games) == (3, 0, 1, 1)
    assert [played.result for played in page.history] == ["loss", None, None]
    assert (goals_in(page).average, goals_in(page).in_wins) == (1, None)


@pytest.mark.parametrize(
    ("change", "wins"),
    [
        ("""mutators = '{"unlimited_boost": true}'""", 0),
        ("""mutators = '{"max_score": 3}'""", 1),
        ("ended_early = 1, duration_s = 30", 0),
        ("ended_early = 1, duration_s = 200", 1),
        ("uneven_s = duration_s / 2", 0),
        ("uneven_s = duration_s / 10", 1),
    ],
)
def test_mutators_uneven_teams_and_games_left_at_once(library, change, wins):
    add(library, game())
    with library.database.writing() as db:
        db.execute(f"UPDATE matches SET {change}")
    assert player_page(library, "Ada").wins == wins


def test_a_player_with_only_drills_has_a_page(library, run):
    add(library, drill())
    assert "0 won" in run("player", "Ada").stdout
    with client_of(library) as client:
        assert "No real match" in client.get("/player?id=Ada").text


def test_team_sizes_and_playlists_are_not_mixed(mixed):
    page = player_page(mixed, "Ada")
    assert page.kind == MatchKind("Soccar", 2, "Ranked Doubles")
    assert (goals_in(page).in_wins, goals_in(page).in_losses) == (1, 0.5)
    assert [(r.kind.team_size, r.wins, r.losses) for r in page.records] == [
        (2, 1, 2),
        (1, 2, 0),
        (2, 1, 0),
    ]
    assert (page.records[1].low_pct, page.records[1].high_pct) == (34.2, 100)
    assert goals_in(player_page(mixed, "Ada", MatchFilter(team_size=1))).average == 6
    assert player_page(mixed, "Ada", MatchFilter(team_size=2)).averaged_games == 4
    assert player_page(mixed, "Ada", MatchFilter(playlist="ranked doubles")).games == 3


def test_baselines_are_rates_with_their_sample_sizes(mixed, run):
    (page,) = lines(run("player", "Ada", "--team-size", 1, "--json", "--library", mixed.path))
    goals = next(figure for figure in page["baselines"]["figures"] if figure["name"] == "goals")
    minutes = page["history"][0]["played_s"] / 60
    assert goals["usual"] == {"value": pytest.approx(6 / minutes, abs=0.01), "games": 2}
    assert goals["opponents"] == {"value": pytest.approx(1 / minutes, abs=0.01), "games": 2}
    assert page["by_rank"] is None
    shown = run("player", "Ada", "--library", mixed.path).stdout
    assert all(words in shown for words in ("Opponents", "(6)", "Goals a minute", "Champion"))


def test_a_match_is_no_part_of_its_own_baselines(mixed):
    report = analyze(load(game(OWLS, FOXES, (6, 0), minute=600)))
    found = match_baselines(mixed, "Ada", report, [GOALS.key])
    assert (found.kind, found.matches, found.opponents) == (MatchKind("Soccar", 2), 3, 6)
    assert found.figures[0].value > 3 * found.figures[0].usual.value


def test_figures_by_rank_are_counted_as_ballchasing_does(library, tmp_path):
    path = tmp_path / "match.replay"
    path.write_bytes(game())
    library.import_files(path)

    def boost_used(convention):
        return analyze(path, convention=convention).players[0].boost.consumed_per_min

    table = player_overview(library, "Ada").by_rank
    assert table.figures[-1].value == boost_used("ballchasing") != boost_used("live")
    path.unlink()
    table = player_overview(library, "Ada").by_rank
    assert (table.matches, {row.value for row in table.figures}) == (0, {None})


def test_players_are_compared_on_what_both_play(mixed):
    compared = compare_players(mixed, "Ada", "Bo")
    rows = {row.name: row.values for row in compared.rows}
    assert compared.match_kind == MatchKind("Soccar", 1)
    assert (rows["goals"], rows["win_pct"], rows["compared_games"]) == ((6, 1), (100, 0), (2, 2))
    assert all(doubt > 0 for doubt in rows["rating_uncertainty"])
    unlike = compare_players(mixed, "Bo", "Fay")
    assert {row.values for row in unlike.rows if row.section == "A game"} == {(None, None)}
    assert "not compared" in unlike.note
    reports = (analyze(load(data)) for data in (game(), game(*DUEL)))
    assert "not like for like" in compare_matches(*reports, ("a", "b")).note


def test_the_pages_filter_and_compare(mixed):
    with client_of(mixed) as client:
        assert "are for 2v2 Soccar, Ranked Doubles" in client.get("/player?id=Ada").text
        assert "are for 1v1 Soccar" in client.get("/player?id=Ada&team_size=1&mode=").text
        assert "No real match" in client.get("/player?id=Ada&since=2030-01-01").text
        assert "of 1v1 Soccar" in client.get("/compare?first=Ada&second=Bo").text
        unknown = client.get("/compare?first=Ada&second=<b>").text
        assert "<b>: no player" in unescape(unknown)
        assert "<b>:" not in unknown


def test_a_lan_match_links_to_each_person_on_a_shared_account(library):
    add(library, at_the_lan(0, OWLS + FOXES), at_the_lan(120, FOXES + OWLS))
    first = next(library.iter_matches())
    with client_of(library) as client:
        page = client.get(f"/matches/{first.id}").text
        links = {part.partition('"')[0] for part in page.split('href="/player?')[1:]}
        titles = {
            client.get(f"/player?{link}").text.split("<title>")[1].split()[0] for link in links
        }
    assert titles == {*OWLS, *FOXES}
    report = analyze(load(library.replay_bytes(first.id)))
    assert match_baselines(library, "Ada", report, [GOALS.key]).figures[0].value > 0


def played(goals, seconds=300):
    return {GOALS.key: goals, "played_s": seconds}


def test_a_rate_weighs_games_by_their_length():
    found = rate_of(GOALS, [played(1, 60), played(2, 540), played(None), played(4, None)])
    assert (found.value, found.games) == (0.3, 2)


def test_chance_is_not_taken_for_a_change():
    dice = random.Random(1)

    def games(count, chance):
        return [played(sum(dice.random() < chance for _ in range(10))) for _ in range(count)]

    trials = 1000
    alarms = sum(
        difference(GOALS, games(10, 0.2), games(30, 0.2)).beyond_chance for _ in range(trials)
    )
    assert alarms <= 3 * FALSE_ALARM_RATE * trials
    assert difference(GOALS, games(10, 0.5), games(30, 0.2)).beyond_chance
    assert difference(GOALS, games(2, 0.9), games(30, 0.2)).beyond_chance is None
    # Goals have a variance of 1.6 a game, so a run of 20 games of 5 minutes has this error.
    assert chance_spread(GOALS, games(400, 0.2), 20) == pytest.approx(1.96 * 0.0566, rel=0.1)
