"""The table of figures by rank, and our figures' agreement with those that it was made from."""

import json
from importlib.resources import files
from statistics import fmean

import pytest

from backpost.coaching.ranks import RANK_FIGURES, TABLE_FILE
from tools.agreement import _paired_players
from tools.rank_table import build


@pytest.mark.real_data
def test_the_table_is_what_the_tool_builds(shared):
    stored = json.loads((files("backpost.coaching") / TABLE_FILE).read_bytes())
    assert stored == build(shared / "ranks")


@pytest.mark.real_data
def test_each_figure_agrees_with_ballchasing(shared):
    players = _paired_players(shared / "replays", "ballchasing")
    for figure in RANK_FIGURES:
        section, key = figure.name.split("_", 1)
        gaps = [abs(figure.of(ours) - theirs[section][key]) for ours, theirs in players]
        assert fmean(gaps) < (10 if key == "bpm" else 0.1), figure.name
