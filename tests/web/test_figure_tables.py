"""The terminal and the page take a figure's label, unit and digits from the catalogue."""

from dataclasses import replace

import backpost
from backpost.cli.views.figure_tables import player_table
from backpost.cli.views.terminal import show
from backpost.demo import SAMPLE_REPLAY
from backpost.report.figures import player_figures
from backpost.web.pages.match_page import report_page
from tests.web.making import words_of


def test_a_changed_declaration_reaches_the_terminal_and_the_page(monkeypatch, capsys):
    key = "positioning.most_back_pct"
    changed = replace(player_figures()[key], label="Deepest", short="Deep", digits=2)
    monkeypatch.setitem(player_figures(), key, changed)
    report = backpost.analyze(SAMPLE_REPLAY)
    value = f"{report.players[0].positioning.most_back_pct:.2f}%"

    show(player_table(report, "Place", key))
    assert {"Deep", value} <= set(capsys.readouterr().out.split())
    assert {"Deepest", value} <= set(words_of(report_page(report, None).decode()).split())


def test_long_names_give_way_so_that_each_player_keeps_one_line(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "80")
    report = backpost.analyze(SAMPLE_REPLAY)
    players = tuple(replace(player, name="x" * 40) for player in report.players)
    keys = [key for key in player_figures() if key.startswith("touches.")]

    show(player_table(replace(report, players=players), "Touches", *keys))
    lines = capsys.readouterr().out.splitlines()
    assert sum(line.startswith("x") for line in lines) == len(players)
    assert "Challenges" in "".join(lines)
