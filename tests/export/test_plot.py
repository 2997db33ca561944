import dataclasses
import io
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import backpost
from backpost import plot
from backpost.demo import SAMPLE_REPLAY
from tools.writer import BLUE, ORANGE, ScriptedMatch


@pytest.fixture(scope="module")
def sample():
    return backpost.analyze(SAMPLE_REPLAY)


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_heat_map_is_hottest_where_the_player_stood(ax):
    match = ScriptedMatch()
    ada, _ = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    match.kickoff()
    ada.place((3000, -4000))
    match.advance(5)
    assert plot.heat_map(backpost.analyze(match.to_bytes()), "ada", ax=ax) is ax
    (image,) = ax.images
    seconds, (left, right, bottom, top) = image.get_array(), image.get_extent()
    row, column = np.unravel_index(seconds.argmax(), seconds.shape)
    assert image.origin == "lower"
    assert left + (column + 0.5) * (right - left) / seconds.shape[1] == pytest.approx(
        -4000, abs=300
    )
    assert bottom + (row + 0.5) * (top - bottom) / seconds.shape[0] == pytest.approx(3000, abs=300)
    assert seconds.sum() == pytest.approx(5, abs=0.1)


def test_shots_lie_where_their_table_says(sample, ax):
    plot.shots(sample, team="orange", ax=ax)
    shots = sample.table("shots").to_pandas().query("team == 'orange'")
    drawn = set(map(tuple, ax.collections[-1].get_offsets().tolist()))
    assert drawn >= set(zip(shots.ball_y_uu, shots.ball_x_uu, strict=True)) != set()


def test_win_probability_passes_through_every_sample_and_marks_the_goals(sample, ax):
    (line,) = plot.win_probability(sample, ax=ax).lines
    samples = zip(sample.value.time_s, sample.value.blue_wins, strict=True)
    assert set(map(tuple, line.get_xydata().tolist())) >= set(samples)
    assert [text.xy[0] for text in ax.texts] == [goal.time_s for goal in sample.goals]


def test_a_forfeit_is_not_laid_on_the_goal_before_it(sample, ax):
    last = sample.goals[-1]
    before = sum(time_s < last.time_s for time_s in sample.value.time_s)
    value = dataclasses.replace(
        sample.value, time_s=sample.value.time_s[:before], blue_wins=(0.5,) * before
    )
    for forfeit, chance in ((False, 0), (True, 0.5)):
        match = dataclasses.replace(sample.match, forfeit=forfeit, winner="orange")
        plot.win_probability(dataclasses.replace(sample, value=value, match=match), ax=ax)
        assert ax.texts[-1].xy == (last.time_s, chance)


def test_names_are_not_read_as_formulas_or_hidden(game):
    name = r"_$\nope{$"
    report = backpost.analyze(game(blue=[name], team_names=(name, "Foxes")))
    figure = Figure()
    first, second = figure.subplots(2)
    plot.heat_map(report, name, ax=first)
    assert len(plot.shots(report, ax=second).get_legend().texts) == 2
    figure.savefig(io.BytesIO(), format="svg")


def test_an_arena_has_its_own_size(game, ax):
    hoops = backpost.analyze(game(mode="Hoops"))
    assert 3585 < plot.arena(hoops, ax=ax).get_xlim()[1] < 4000
    with pytest.raises(plot.PlotError, match="no win probability: the value model knows only"):
        plot.win_probability(hoops)


def test_what_cannot_be_drawn_is_explained(sample, monkeypatch):
    twin = dataclasses.replace(sample.players[1], name=sample.players[0].name)
    twins = dataclasses.replace(sample, players=(sample.players[0], twin))
    header = dataclasses.replace(sample, arena=None, unavailable={"all": "only the header"})
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for draw, message in [
        (lambda: plot.heat_map(sample, "Nobody"), 'no player is called "Nobody". Choose from'),
        (lambda: plot.heat_map(twins, twin.name), "several players"),
        (lambda: plot.shots(sample, team="red"), "not a team"),
        (lambda: plot.shots(header), "only the header"),
        (lambda: plot.shots("match.replay"), "backpost.analyze"),
        (plot.arena, "pip install matplotlib"),
    ]:
        with pytest.raises(plot.PlotError, match=message):
            draw()
