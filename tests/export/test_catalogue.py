import subprocess
import sys
from dataclasses import dataclass, field, fields, is_dataclass

import pytest

import backpost
from backpost.analysis.declaration import declare
from backpost.demo import SAMPLE_REPLAY
from backpost.report import figures
from backpost.report.figures import player_figures, player_values, team_figures, team_values
from tools import figure_docs

ADVICE = "run `python -m tools.figure_docs`"


@pytest.fixture(scope="module")
def report():
    return backpost.analyze(SAMPLE_REPLAY)


def test_the_tables_in_the_docs_are_current():
    page = figure_docs.FIGURES_PAGE.read_text("utf-8")
    assert page == figure_docs.figures_page(), ADVICE
    assert figure_docs.EXPORTS_PAGE.read_text("utf-8") == figure_docs.exports_page(), ADVICE
    for key in (*player_figures(), *team_figures()):
        assert page.count(f"| `{key}` |") == 1, key


def test_every_number_of_a_players_subjects_is_declared(report):
    player = report.players[0]
    numbers = {
        f"{name}.{part.name}"
        for name, subject in vars(player).items()
        if is_dataclass(subject) and name != "bot"
        for part in fields(subject)
        if part.type in (int | None, float | None)
    }
    assert "boost.big_pads" in numbers
    assert numbers <= set(player_figures())


@pytest.mark.parametrize("attribute", ["name", "column", "label"])
@pytest.mark.parametrize("catalogue", [player_figures, team_figures])
def test_no_two_figures_share_a_name(catalogue, attribute):
    names = [getattr(figure, attribute) for figure in catalogue().values()]
    assert len(set(names)) == len(names)


def test_a_report_and_its_json_give_the_same_values_and_every_weight(report):
    plain = report.to_dict()
    player, team = player_values(report.players[0]), team_values(report, "blue")
    assert player == player_values(plain["players"][0])
    assert team == team_values(plain, "blue")
    assert player["boost.big_pads"] == report.players[0].boost.big_pads
    assert team["rotation.double_commits"] == len(report.teams["blue"].rotation.double_commits)
    assert {figure.weight for figure in player_figures().values()} <= set(player)
    assert {figure.weight for figure in team_figures().values()} <= set(team)


def test_a_figure_that_a_stored_report_lacks_is_unknown():
    assert player_figures()["boost.big_pads"].of({"ping": {}}) is None


def test_double_commits_have_no_grade_where_touches_are_unknown():
    team = {"rotation": {"double_commits": [{"severe": None}]}}
    assert team_figures()["rotation.double_commits"].of(team) == 1
    assert team_figures()["rotation.severe_double_commits"].of(team) is None


@pytest.mark.parametrize(
    ("key", "total", "per_game"),
    [
        ("scoreboard.goals", 50, 25),
        ("ping.highest_ms", 40, 40),
        ("boost.average_pct", 32.5, 32.5),  # (10 * 100 s + 40 * 300 s) / 400 s
        ("kickoff.steer_variability", 16, 16),  # (10 * 4 + 40 * 1) / 5 kickoffs
    ],
)
def test_figures_add_up_over_the_games_that_know_them(key, total, per_game):
    games = [
        {key: 10, "played_s": 100, "kickoff.count": 4},
        {key: 40, "played_s": 300, "kickoff.count": 1},
        {key: None, "played_s": 300, "kickoff.count": 9},
    ]
    figure = player_figures()[key]
    assert (figure.total(games), figure.per_game(games)) == (total, per_game)
    assert (figure.total(games[2:]), figure.per_game(games[2:])) == (None, None)


def test_a_new_subject_needs_only_its_field(monkeypatch):
    @dataclass
    class Tricks:
        flicks: int | None = declare("Flicks", "Flicks of the ball", "sum")

    @dataclass
    class Player:
        tricks: Tricks | None = field(default_factory=Tricks)

    monkeypatch.setattr("backpost.report.participants.PlayerReport", Player)
    (figure,) = figures.player_figures.__wrapped__().values()
    assert (figure.key, figure.column, figure.is_integer) == (
        "tricks.flicks",
        "tricks_flicks",
        True,
    )
    assert (figure.of(Player(Tricks(3))), figure.of(Player(None))) == (3, None)


def test_importing_the_catalogue_does_not_import_numpy():
    code = "import sys, backpost.report.figures; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_reports_repr_fits_on_a_screen(report):
    assert len(repr(report)) < 400
    assert report.players[0].name in repr(report)
