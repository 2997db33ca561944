import pytest

from backpost.library import AmbiguousError, LibraryError, MatchFilter, library_history, player_page
from backpost.library.players import accounts as players
from backpost.library.players import rating
from tests.library.making import (
    BEARS,
    FOXES,
    OWLS,
    add,
    game,
    lines,
    script,
    with_header,
    without_frames,
    write_games,
)
from tools.writer import Account

ADA = Account("Ada", id="76561198000000001")
RENAMED = Account("Countess", id="76561198000000001")


def figure(page, name):
    return next(one for one in page.figures if one.name == name)


def test_a_page_follows_the_account_through_a_rename(library):
    add(library, game((ADA,), ("Bo",), (3, 1)), game(("Bo",), (RENAMED,), (2, 0), minute=100))
    add(library, without_frames(game((RENAMED,), ("Bo",), (1, 0), minute=200)), week=2)
    page = player_page(library, "ada")
    assert (page.player.names, page.games, page.wins, page.losses) == (("Countess", "Ada"), 3, 2, 1)
    goals = figure(page, "goals")
    assert (goals.average, goals.in_wins, goals.in_losses) == (1.333, 2, 0)
    assert [one.result for one in page.history] == ["win", "loss", "win"]
    # The header-only game knows no touches, and must not count as none.
    assert figure(page, "touches").in_wins == page.history[2].figures["touches"] > 0
    assert [(one.ladder, one.series, one.wins) for one in page.ratings] == [("1v1 Soccar", 2, 1)]
    assert page.bot.matches == 2
    assert player_page(library, "ada", MatchFilter(week="2")).games == 1
    assert player_page(library, "ada", limit=1, offset=1).history == page.history[1:2]
    library.remove(["game2", "game3"])
    assert players.find_player(library, "76561198000000001").names == ("Ada",)


def test_recent_form(library):
    scores = [(1, 0)] * 3 + [(3, 0)] * 3
    add(library, *(game(("Ada",), ("Bo",), s, minute=10 * n) for n, s in enumerate(scores)))
    page = player_page(library, "Ada")
    assert (figure(page, "goals").earlier, figure(page, "goals").recent) == (1, 3)
    assert [point.figures["goals"] for point in page.trend] == [1, 1, 1, 3, 3, 3]


def test_namesakes_merges_and_aliases(library):
    add(library, game((ADA,), ("Bo",)), game((Account("Ada", "epic"),), ("Bo",), minute=100))
    with pytest.raises(AmbiguousError, match="steam:76561198000000001"):
        players.find_player(library, "Ada")
    other = next(p.id for p in players.list_players(library, "ad").players if p.platform == "Epic")
    players.set_me(library, other)
    players.add_alias(library, other, "Lovelace")
    with pytest.raises(LibraryError, match="two people"):
        players.merge_players(library, "Bo", other)
    merged = players.merge_players(library, ADA.id, other)
    assert players.find_player(library, "LOVELACE") == players.find_player(library, "me") == merged
    assert [(p.name, p.games) for p in players.list_players(library).players].count(("Ada", 2)) == 1
    assert player_page(library, "Ada").ratings[0].series == 2
    players.unmerge_account(library, merged.id)
    me = players.find_player(library, "me")
    assert (me.id, me.games) == (other, 1)


def test_the_games_ai_is_no_player_and_is_not_rated(library):
    add(library, game(("Ada",), (Account("Merlin", "ai"),)))
    assert [one.name for one in players.list_players(library).players] == ["Ada"]
    assert library_history(library).skipped_by_reason() == {"the game's AI played": 1}


def test_ladders_and_their_stats(library):
    edited = with_header(script(OWLS, BEARS, minute=300), Team1Score=9)
    add(
        library,
        game(),
        game(score=(3, 0), mode="Hoops", minute=100),
        game(("Ada",), ("Bo",), minute=200),
        edited,
    )
    history = library_history(library)
    assert sorted(one.name for one in history.ladders) == ["1v1 Soccar", "2v2 Hoops", "2v2 Soccar"]
    stats = history.ladder(2, "Soccar").stat_names()
    assert {"touches", "clears", "centres", "epic_saves", "demos_inflicted"} <= set(stats)
    assert history.skipped_by_reason() == {"held for review": 1}


def test_a_large_library_says_when_its_ratings_are_old(library, monkeypatch):
    monkeypatch.setattr(rating, "RATED_AT_ONCE", 0)
    add(library, game())
    assert not player_page(library, "Ada").ratings_current
    rating.update_ratings(library)
    page = player_page(library, "Ada")
    assert (page.ratings_current, page.ratings[0].players) == (True, 4)


def test_ratings_of_a_folder_are_those_of_the_library(run, tmp_path):
    write_games(tmp_path, 2)
    (tmp_path / "copy.replay").write_bytes(with_header(script(), ReplayName="again"))
    assert "library is empty" in run("ratings", "rank").stderr
    (from_folder,) = lines(run("ratings", "rank", tmp_path, "--json"))
    run("import", tmp_path)
    assert lines(run("ratings", "rank", "--json"))[0]["players"] == from_folder["players"]
    assert len(from_folder["players"]) == 4


def test_the_commands(library, run, tmp_path):
    hostile = "[bold]\x1b[2J"
    add(library, game((hostile, "Ada"), FOXES), game(OWLS, FOXES, (0, 3), minute=100))
    assert "Nobody is set" in run("player").stderr
    assert run("player", "me", "Ada").exit_code == 0
    assert lines(run("player", "me", "--json"))[0]["player"]["name"] == "Ada"
    for command in (["player"], ["player", "list"], ["matches"], ["standings"], ["player", "bold"]):
        result = run(*command, color=True)
        assert result.exit_code == 0
        assert "\x1b[2J" not in result.stdout
    assert "[bold]" in result.stdout

    def compared(*arguments):
        assert "Input fingerprint" in run("compare", *arguments).stdout
        (result,) = lines(run("compare", *arguments, "--json"))
        return {row["name"]: row["values"] for row in result["rows"]}

    assert compared("me", "Fay")["goals"] == [0.5, 1.5]
    assert compared("game1", "game2")["goals"] == [2, 1, 0, 3]
    loose = write_games(tmp_path, 1) / "00.replay"
    assert compared(loose, "game2", "--player", "Fay")["result"] == ["lost 1-2", "won 3-0"]


def test_limits_and_dates_read_as_in_the_ratings_commands(library, run):
    add(library, game(), game(minute=3 * 24 * 60))
    assert len(lines(run("matches", "--limit", 0, "--json"))) == 2
    assert len(lines(run("player", "Ada", "--limit", 0, "--json"))[0]["history"]) == 2
    assert len(lines(run("matches", "--since", "10 March 2026", "--json"))) == 1
    assert "could be 10 Mar or 3 Oct" in run("matches", "--since", "10/03/2026").stderr


def test_ratings_follow_a_league_files_rulings(library, run, tmp_path):
    add(library, game(), game(minute=600), game(minute=1200), league="cup")
    file, rule = tmp_path / "cup.toml", '[[overrides]]\nmatch = "{}"\nreason = "x"\n{}\n'
    file.write_text('name = "cup"\n' + rule.format("game1", "void = true"))

    def skipped(*options):
        return lines(run("ratings", "rank", "--json", *options))[0]["skipped"]

    def series_rated():
        return player_page(library, "Ada").ratings[0].series

    assert (skipped(), series_rated()) == ({}, 3)
    assert skipped("--league", file) == {"overridden by its league": 1}
    run("standings", "--league", file, "--remember")
    assert (skipped(), series_rated()) == ({"overridden by its league": 1}, 2)
    file.write_text(file.read_text() + rule.format("game2", 'winner = "orange"'))
    assert series_rated() == 1
    file.write_text("name = ")
    assert not player_page(library, "Ada").ratings_current
    assert "is not valid TOML" in run("ratings", "rank").stderr


@pytest.mark.parametrize("league", [None, "spring"])
def test_a_held_game_is_neither_won_nor_lost_until_it_is_settled(library, league):
    ours, theirs = (game(score=score, guid="A" * 32) for score in ((3, 1), (1, 3)))
    add(library, ours, theirs, game(minute=10), league="spring")

    def records():
        pages = (player_page(library, who, MatchFilter(league=league)) for who in ("Ada", "Fay"))
        return [(page.wins, page.losses) for page in pages]

    assert records() == [(1, 0), (0, 1)]
    library.choose("game2")
    assert records() == [(1, 1), (1, 1)]


@pytest.mark.parametrize("league", [None, "spring"])
def test_a_filters_league_file_rules_on_pages_and_ratings(library, tmp_path, league):
    add(library, game(), game(score=(0, 1), minute=10), league="spring")
    file = tmp_path / "spring.toml"
    file.write_text('tag = "spring"\n[[overrides]]\nmatch = "game1"\nvoid = true\nreason = "Lag."')
    where = MatchFilter(league=league, league_file=str(file))
    page = player_page(library, "Ada", where)
    assert (page.wins, page.losses, page.ratings[0].wins) == (0, 1, 0)
    assert library_history(library, where).skipped_by_reason() == {"overridden by its league": 1}
