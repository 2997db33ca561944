import re
from pathlib import Path

import pytest

from backpost.errors import BackpostError
from backpost.library import (
    LeagueError,
    dismiss,
    league_standings,
    library_history,
    load_league,
    review_queue,
)
from backpost.library.players.accounts import find_player, merge_players
from tests.library.making import (
    BEARS,
    FOXES,
    OWLS,
    WOLVES,
    add,
    game,
    script,
    with_header,
)
from tools.writer import Account

TEAMS = """
[[teams]]
name = "Owls"
players = ["Ada", "Al"]
[[teams]]
name = "Foxes"
players = ["Fay", "Flo"]
"""
DAY = 24 * 60


@pytest.fixture
def rules(tmp_path):
    def read(text, name="league.toml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_league(tmp_path / name)

    return read


def results(library, league=None):
    return [(s.teams, s.wins, s.status) for s in league_standings(library, league).series]


def queue(library, league):
    return [(item.title, item.occurrences[0].reason) for item in review_queue(library, league)]


def test_a_substitute_does_not_split_a_series(library):
    add(library, game(), game(FOXES, ("Ada", "Sub"), minute=8), game(minute=16))
    assert results(library) == [(("Ada + Al", "Fay + Flo"), (2, 1), "played")]


def test_a_lobbys_stale_or_placeholder_names_make_no_team(library):
    add(
        library,
        game(team_names=("Owls", "Foxes")),
        game(BEARS, OWLS, minute=DAY, team_names=("Owls", "Foxes")),
        game(WOLVES, FOXES, minute=2 * DAY, team_names=("BLUE", "ORANGE")),
    )
    teams = [one[0] for one in results(library)]
    assert teams == [("Foxes", "Owls"), ("Bea + Bo", "Owls"), ("Foxes", "Wes + Win")]


def test_series_end_at_their_length_and_may_resume_within_a_week(library, rules):
    minutes = 0, 8, 16, DAY, DAY + 8
    add(library, *(game(minute=minute) for minute in minutes), week=1)
    assert [one[1:] for one in results(library)] == [((3, 0), "played"), ((2, 0), "played")]
    league = rules("best_of = 3\n" + TEAMS)
    assert [one[1:] for one in results(library, league)] == [
        ((0, 0), "held"),
        ((0, 2), "played"),
    ]
    assert league_standings(library, league).table[0].points == 3
    assert [item.kind for item in review_queue(library, league)] == ["extra_games"]
    league = rules("best_of = 5\nall_games_played = true\n" + TEAMS)
    assert [one[1:] for one in results(library, league)] == [((0, 5), "played")]


def test_points_draws_and_shared_places(library, rules):
    add(library, game(), game(score=(1, 2), minute=8))
    league = rules("[points]\ndraw = 0.5\ngame_win = 1\n" + TEAMS)
    assert [(r.rank, r.points) for r in league_standings(library, league).table] == [(1, 1.5)] * 2
    penalty = '[[adjustments]]\nteam = "Foxes"\npoints = -2\nreason = "Late."'
    table = league_standings(library, rules(TEAMS + penalty)).table
    assert [(row.team, row.points) for row in table] == [("Owls", 1), ("Foxes", -1)]


def test_a_forfeit_replaces_what_was_played_that_week(library, rules):
    add(library, game(), week=1)
    forfeit = '[[forfeits]]\nwinner = "Foxes"\nloser = "Owls"\nreason = "Ringer."\n'
    league = rules("[points]\nforfeit_loss = -1\n" + TEAMS + forfeit + "week = 1")
    standings = league_standings(library, league)
    assert [(r.team, r.points, r.goals_for) for r in standings.table] == [
        ("Foxes", 3, 0),
        ("Owls", -1, 0),
    ]
    assert "both count" in league_standings(library, rules(TEAMS + forfeit)).warnings[0]
    dated = rules(TEAMS + forfeit + "date = 2026-03-08")
    assert [one[2] for one in results(library, dated)] == ["awarded"]


def test_overrides(library, rules):
    (outcome,) = add(library, game())

    def ruled(text):
        override = f'[[overrides]]\nmatch = "{outcome.match_id}"\nreason = "Why."\n{text}'
        return league_standings(library, rules(TEAMS + override))

    assert ruled("void = true").series == ()
    turned = ruled('winner = "Foxes"').table[0]
    assert (turned.team, turned.points, turned.goals_against) == ("Foxes", 3, 0)
    assert ruled("score = { blue = 0, Foxes = 4 }").table[0].goals_for == 4
    assert ruled('blue = "Foxes"\norange = "Owls"').table[0].team == "Foxes"
    with pytest.raises(LeagueError, match="between Owls and Foxes"):
        ruled('winner = "Bears"')
    library.remove(outcome.match_id)
    assert "has no effect" in ruled("void = true").warnings[0]


def test_dismissing_an_alarm_lets_the_game_count(library):
    add(library, with_header(script(), Team0Score=3))
    assert results(library)[0][2] == "held"
    dismiss(library, review_queue(library)[0].id, "Checked against the stream.")
    assert results(library)[0][1:] == ((1, 0), "played")


def test_an_edit_that_was_ruled_on_and_dismissed_stays_out_of_stats(library, rules):
    add(library, with_header(script(), Team1Score=5, WinningTeam=1))
    league = rules(TEAMS + '[[overrides]]\nmatch = "game1"\nwinner = "Owls"\nreason = "Edited."')
    dismiss(library, review_queue(library)[0].id, "Ruled on.")
    standings = league_standings(library, league)
    assert (standings.table[0].team, standings.table[0].goals_against) == ("Owls", 0)
    assert not any(board.leaders for board in standings.leaders)
    assert library_history(library).skipped_by_reason() == {"fails the audit": 1}


def test_an_approved_substitute_is_asked_about_again_next_time(library, rules):
    league = rules(TEAMS)
    add(library, game(("Ada", "Sub")))
    (item,) = review_queue(library, league)
    dismiss(library, item.id, "This week only.", league)
    assert queue(library, league) == []
    add(library, game(("Ada", "Sub"), minute=7 * DAY))
    (again,) = review_queue(library, league)
    assert (again.id, [one.note for one in again.occurrences]) == (
        item.id,
        ["This week only.", None],
    )


def test_a_borrowed_name_is_caught_and_a_changed_one_is_not(library, rules):
    add(library, game())
    number = find_player(library, "Al").id.partition(":")[2]
    renamed, impostor = Account("Big Al", id=number), Account("Al", "epic")
    add(library, game(("Ada", renamed), minute=DAY), game(("Ada", impostor), minute=2 * DAY))
    for league in (rules(TEAMS), rules(TEAMS.replace('"Al"', f'{{name = "Al", id = {number}}}'))):
        assert queue(library, league) == [
            ("Al is not registered for Owls", "The roster's Al is another account.")
        ]
    merge_players(library, number, review_queue(library, league)[0].player_id)
    assert queue(library, league) == []


def test_transfers_and_borrowed_players(library, rules):
    league = rules(
        "team,player,from week,to week\nOwls,Ada\nOwls,Al,,1\nOwls,Oz\n"
        "Foxes,Fay\nFoxes,Flo\nFoxes,Al,2\n",
        "rosters.csv",
    )
    add(library, game(), week=1)
    add(library, game(("Ada", "Oz"), ("Fay", "Al"), minute=7 * DAY), week=2)
    assert queue(library, league) == []
    add(library, game(minute=14 * DAY), week=3)
    assert queue(library, league) == [
        ("Al is not registered for Owls", "Not on the roster of Owls in week 3.")
    ]


def test_games_that_fit_no_two_teams(library, rules):
    add(library, game(OWLS, BEARS), game(BEARS, WOLVES), game(OWLS, WOLVES, match_type="Online"))
    standings = league_standings(library, rules(TEAMS))
    assert [one.reason for one in standings.left_out] == [
        "No one team fits Bea, Bo, who played against Owls."
    ]
    assert standings.warnings == ("Left out: 2 matches from outside the league.",)
    assert [item.kind for item in review_queue(library, rules(TEAMS))] == ["unknown_team"]


def test_a_week_imported_without_its_league_is_not_dropped_silently(library, rules):
    add(library, game(), league="Spring")
    add(library, game(minute=DAY))
    standings = league_standings(library, rules('name = "Spring"\n' + TEAMS))
    assert len(standings.series) == 1
    assert "1 private match in no league" in standings.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        b"Team,Player\nOwls,Ada\nOwls,Al\n",
        "Spring rosters\r\n\r\nTEAM NAME\tGamertag\r\nOwls\tAda \r\nowls\tAl\r\n".encode("utf-16"),
        b"Team,Captain,Player 2,Sub 1\nOwls,Ada,Al,N/A\n",
        b'Team,Players\nOwls,"Ada, Al"\n',
        b"Team,Player,Captain\nOwls,Ada,yes\nOwls,Al,no\n",
        b"Team,Player,Steam ID\nOwls,Ada,7.65612E+16\nOwls,Al,\n",
    ],
)
def test_rosters_as_people_keep_them(rules, text):
    (team,) = rules(text, "rosters.csv").teams
    assert (team.name, [(one.names, one.account) for one in team.roster]) == (
        "Owls",
        [(("Ada",), None), (("Al",), None)],
    )


def test_rosters_with_no_player_are_refused(rules):
    with pytest.raises(LeagueError, match="names no player"):
        rules("team,id\nOwls,\n", "rosters.csv")


def test_an_id_whose_last_digits_a_spreadsheet_dropped(library, rules):
    add(
        library,
        game((Account("Ada", id="76561198000000123"), Account("Al", id="76561198000000145"))),
    )
    text = "team,player,id\nOwls,Ada,76561198000000100\nFoxes,Fay\nFoxes,Flo\n"
    assert queue(library, rules(text, "r.csv")) == [
        ("Al is not registered for Owls", "On no roster.")
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bestof = 3", "Did you mean best_of"),
        ("", "is empty"),
        ("best_of =\xa03", "no-break"),
        ("best_of = 0", "1 or more"),
        ('best_of = "3"', "whole number"),
        ("version = 3", "newer backpost"),
        ("name = \u201cSpring\u201d", "straight quotes"),
        ("[points]\nwin = nan", "a number"),
        ('tiebreaks = ["coin"]', "no tie-break coin"),
        ('rosters = "missing.csv"', "cannot be read"),
        ('[teams]\nname = "Owls"', "two brackets"),
        (TEAMS + TEAMS, "two teams go by"),
        (TEAMS + '[[forfeits]]\nwinner = "Owls"\nloser = "Foxs"\nreason = "x"', "no team Foxs"),
        ('[[forfeits]]\nwinner = "Owls"\nloser = "Foxes"', "needs reason"),
        ('[[overrides]]\nmatch = "m"\nreason = "x"', "changes nothing"),
        ('[[overrides]]\nmatch = "m"\nreason = "x"\nscore = { a = -1, b = 0 }', "score must be"),
    ],
)
def test_a_slip_in_the_league_file_is_named(rules, text, words):
    with pytest.raises(BackpostError, match=words):
        rules(text)


def test_a_remembered_file(library, rules, run, tmp_path):
    add(library, game(("Ada", "Sub")), league="spring")
    rules('name = "The Spring League"\n' + TEAMS)
    assert "Owls" in run("standings", "--league", tmp_path / "league.toml", "--remember").stdout
    assert "Sub is not registered" in run("review", "--league", "spring").stdout
    (tmp_path / "league.toml").unlink()
    assert "is gone" in run("standings").stderr
    assert "Ada + Sub" in run("standings", "--forget").stdout


def test_the_manuals_examples(library, rules, tmp_path, monkeypatch, capsys):
    docs = Path(__file__).parents[2] / "docs"
    text = "".join(
        (docs / page).read_text(encoding="utf-8") for page in ("leagues.md", "library.md")
    )
    (toml,), rosters, (python,) = (
        re.findall(f"```{kind}\n(.*?)```", text, re.DOTALL) for kind in ("toml", "csv", "python")
    )
    assert [row.points for row in league_standings(library, rules(toml)).table] == [3, -2]
    assert [len(rules(one, "r.csv").teams[0].roster) for one in rosters] == [2, 3]
    monkeypatch.chdir(tmp_path)
    exec(python, {})
    assert "1 new match" in capsys.readouterr().out
