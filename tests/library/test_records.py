"""Ratings and players' records count series and rulings as the league's table does."""

from click.testing import CliRunner

from backpost.cli.commands.player import player as player_command
from backpost.library import MatchFilter, league_standings, library_history, player_page
from backpost.library.league.remembered import remember_league
from backpost.library.players.accounts import list_players
from backpost.ratings import EloSettings, Ratings
from tests.library.making import BEARS, FOXES, OWLS, WOLVES, add, game, script, with_header
from tests.web.conftest import client_of
from tools.writer import Account

SPRING = MatchFilter(league="spring")


def records(history):
    return {player.name: (player.series, player.wins) for player in Ratings(history).leaderboard()}


def remember(library, tmp_path, text):
    path = tmp_path / "spring.toml"
    path.write_text(f'name = "spring"\n{text}')
    remember_league(library, path)


def test_slow_games_with_a_substitute_are_one_series_everywhere(library):
    with_sub = ("Ada", "Ann")
    games = game(score=(0, 1)), game(with_sub, minute=70), game(with_sub, minute=140)
    add(library, *games, league="spring")
    assert len(league_standings(library).series) == 1
    for history in (library_history(library), library_history(library, SPRING)):
        assert {records(history)[name] for name in ("Ada", "Al", "Ann")} == {(1, 1)}
    assert [(r.series, r.wins) for r in player_page(library, "Fay").ratings] == [(1, 0)]


def test_a_leagues_series_and_rulings_decide_records(library, tmp_path):
    add(library, *(game(minute=m) for m in (0, 1440, 1450)), league="spring", week=1)
    add(library, game(BEARS, WOLVES, minute=3000), league="autumn")
    _, void, overturned = (match.id for match in library.iter_matches(SPRING))
    remember(library, tmp_path, "best_of = 5\n")
    assert records(library_history(library))["Ada"] == (1, 1)
    rulings = [(void, "void = true"), (overturned, 'winner = "orange"')]
    tables = [f'[[overrides]]\nmatch = "{m}"\nreason = "r"\n{how}\n' for m, how in rulings]
    remember(library, tmp_path, "best_of = 5\n" + "".join(tables))
    page = player_page(library, "Ada", SPRING)
    assert (page.games, page.wins, page.losses) == (2, 1, 1)
    assert [(rating.series, rating.wins, rating.players) for rating in page.ratings] == [(1, 0, 4)]
    with client_of(library) as client:
        for route in ("players", "ratings"):
            found = client.get(f"/api/v1/{route}?league=Spring").json()["players"]
            assert {player["name"] for player in found} == {*OWLS, *FOXES}
        assert client.get("/api/v1/players?league=spring").json()["players"][0]["games"] == 2
        assert client.get("/api/v1/ratings?league=winter").status_code == 404


def test_a_league_file_that_is_only_named_rules_a_players_page(library, tmp_path):
    add(library, game(), game(minute=10), league="spring")
    void, path = library.matches().matches[0].id, tmp_path / "spring.toml"
    path.write_text(f'name = "spring"\n[[overrides]]\nmatch = "{void}"\nreason = "r"\nvoid = true')
    shown = CliRunner().invoke(player_command, ["Ada", "--league", str(path)])
    assert "1 game: 1 won" in shown.stdout


def test_a_stat_may_name_any_figure_of_a_player(library):
    add(library, game())
    stat = "score + 2*boost.average_pct + played_s"
    history = library_history(library, stats=[stat])
    assert {"boost_average_pct", "played_s"} <= set(history.ladder().stat_names())
    assert len(Ratings(history, EloSettings(stat=stat)).leaderboard()) == 4


def at_the_lan(minute, names):
    """A game on the same four accounts, whatever the names."""
    seats = [Account(name, id=str(76561190000000001 + seat)) for seat, name in enumerate(names)]
    return with_header(script(seats[:2], seats[2:], minute=minute), MatchType="Lan")


def test_people_who_share_a_lans_stage_accounts_are_told_apart(library):
    line_ups = [OWLS + FOXES, BEARS + WOLVES, WOLVES + OWLS]
    add(library, *(at_the_lan(120 * n, names) for n, names in enumerate(line_ups)))
    games = {player.name: player.games for player in list_players(library).players}
    assert games == dict.fromkeys(OWLS + WOLVES, 2) | dict.fromkeys(FOXES + BEARS, 1)
    assert records(library_history(library))["Wes"] == (2, 1)
    assert len(league_standings(library).table) == 4
    assert player_page(library, "Ada").games == 2


def test_one_rename_at_a_lan_splits_nobody(library):
    add(library, at_the_lan(0, OWLS + FOXES), at_the_lan(10, ("Zed", "OWL Al", *FOXES)))
    assert [player.games for player in list_players(library).players] == [2] * 4
