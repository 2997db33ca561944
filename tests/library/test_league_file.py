"""A mistake in a league file is reported with its line, and an odd spelling still reads."""

from datetime import date

import pytest

from backpost.library import LeagueError, load_league

OWLS = '[[teams]]\nname = "Owls"\n'
FORFEIT = '[[forfeits]]\nwinner = "Owls"\nloser = "Foxes"\nreason = "a = b"\n'


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(text):
        (tmp_path / "league.toml").write_text(text, newline="")
        return load_league("league.toml")

    monkeypatch.chdir(tmp_path)
    return read


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# best_of = 1\n\nbestof = 3", "line 3: there is no key bestof. Did you mean best_of?"),
        ('name = "x"\r\n"Best Of" = true', "line 2: best_of must be a whole number."),
        ("colour = 1\nversion = 3", "line 2: is for a newer backpost. Upgrade to read it."),
        ('[points]\nwin = 3\nloss = "0"', "line 3, [points]: loss must be a number."),
        ('points.win = 3\npoints.draw = "1"', "line 2, [points]: draw must be a number."),
        (
            OWLS + "\n[[teams]] # the second\nplayers = []",
            "line 4, [[teams]] number 2: needs name. Add a line that begins `name =`.",
        ),
        (
            OWLS + 'players = [\n  "Ada",\n  { name = "Al", to_week = -1 },\n]',
            "line 5, [[teams]] number 1: to_week must be 0 or more.",
        ),
        (
            OWLS + "players = [{ from_week = 1 }]",
            "line 3, [[teams]] number 1: a player needs a name or an id.",
        ),
        (
            OWLS + "players = [1.5]",
            "line 3, [[teams]] number 1: each of players must be a table of keys and values.",
        ),
        (
            FORFEIT + FORFEIT.replace("reason", "reasn"),
            "line 8, [[forfeits]] number 2: there is no key reasn. Did you mean reason?",
        ),
        (OWLS + FORFEIT, "line 5, [[forfeits]] number 1: there is no team Foxes. Teams: Owls."),
    ],
)
def test_a_mistake_is_reported_with_its_line(read, text, message):
    with pytest.raises(LeagueError) as caught:
        read(text)
    assert str(caught.value) == f"league.toml, {message}"


def test_other_spellings_of_keys_and_values(read):
    league = read(
        'bestOf = 3\nTiebreaks = ["Goals For"]\n[Points]\nWin = 2\n'
        f'{FORFEIT}week = "Week 02"\ndate = 2026-03-31T20:00:00'
    )
    assert (league.best_of, league.tiebreaks, league.points.win) == (3, ("goals_for",), 2)
    assert (league.forfeits[0].week, league.forfeits[0].day) == ("2", date(2026, 3, 31))


def test_rosters_in_a_named_encoding(run, tmp_path):
    (tmp_path / "rosters.csv").write_bytes("team,player\nДятлы,Юля\n".encode("cp1251"))
    command = ("standings", "--rosters", tmp_path / "rosters.csv", "--encoding", "cp1251")
    assert "Дятлы" in run(*command).stdout
    assert "is not remembered" in run(*command, "--remember").stderr
