"""One match: its takeaways, its lapses, and how it is told from a player's side."""

import json
import subprocess
import sys

import pytest

from backpost import analyze
from backpost.cli.commands import menu
from backpost.coaching.me import match_for
from backpost.demo import SAMPLE_REPLAY
from backpost.library import Library
from backpost.library.store import library_file
from tools.habit_games import doubles, store
from tools.writer import BLUE, ORANGE, ScriptedMatch


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "match.replay"
    path.write_bytes(doubles(9, "empty"))
    return path


def kinds(data, **settings):
    changes = {f"takeaway.{name}": value for name, value in settings.items()}
    return [takeaway.kind for takeaway in analyze(data, settings=changes).takeaways]


def test_takeaways_lead_with_the_turn_and_the_rest_follow_by_cost():
    turn, *rest = analyze(SAMPLE_REPLAY).takeaways
    assert (turn.kind, len(turn.frames)) == ("turning_point", 1)
    assert [t.cost for t in rest] == sorted((t.cost for t in rest), reverse=True)


def test_a_setting_is_a_floor_and_cannot_make_the_ordinary_a_takeaway():
    assert "empty_tank" in kinds(doubles(0, "empty"))
    assert "empty_tank" not in kinds(doubles(0, "empty"), empty_share_pct=101)
    assert "empty_tank" not in kinds(doubles(0), empty_share_pct=0)


def test_a_giveaway_is_tied_to_its_goal_and_told_to_the_player():
    match = ScriptedMatch(fps=10)
    ada, bo = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    match.kickoff()
    for speed in (300, 600):
        match.touch(ada, velocity=(0, speed))
        match.advance(1.5)
    ada.place((3000, 3000), velocity=(0, 0))
    ada.set_boost(0)
    match.touch(bo, velocity=(0, -3000))
    match.advance(2)
    match.goal(bo)
    report = analyze(match.to_bytes())
    (lapse,) = (lapse for lapse in report.lapses if lapse.kind == "giveaway")
    assert (lapse.frame, lapse.goal_frame) == (report.touches[1].frame, report.goals[0].frame)
    mine = match_for(report, "ada", None)
    assert [goal.text for goal in mine.goals] == [
        "Gave the ball away. At the shot you were upfield of the ball, with 0 boost."
    ]
    assert mine.costliest[0].text == "Gave the ball away, and they scored."
    assert match_for(report, "Bo", None).goals[0].text == "You scored."


def test_me_is_the_default_and_brings_the_usual_figures(run, file, tmp_path):
    assert "my_match" not in json.loads(run("analyze", file, "--json").stdout)
    with Library() as library:
        store(library, [None] * 3)
    mine = json.loads(run("analyze", file, "--json").stdout)["my_match"]
    (empty,) = (row for row in mine["baselines"]["figures"] if row["key"] == "boost.zero_pct")
    assert (mine["name"], empty["value"] > 90, empty["usual"]["value"]) == ("Ada", True, 0)
    assert "Your usual" in run("analyze", file).stdout
    run("report", file, "--player", "Cy", "-o", tmp_path / "a.html")
    assert "You scored." in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_an_unknown_player_is_refused_with_the_names(run, file):
    result = run("analyze", file, "--player", "Zed")
    assert result.exit_code == 1
    assert "Zed did not play in this match, which has Ada, Cy, Bo, Di" in result.stderr


def test_a_damaged_library_does_not_stop_an_analysis(run, file):
    library_file(None).parent.mkdir(parents=True)
    library_file(None).write_bytes(b"not a database" * 100)
    result = run("analyze", file, "--player", "Ada")
    assert (result.exit_code, "Ada's match" in result.stdout) == (0, True)
    assert "Going on without your library" in result.stderr


def test_the_library_is_not_imported_where_there_is_none(file):
    command = [sys.executable, "-X", "importtime", "-m", "backpost", "analyze", file]
    imported = subprocess.run([*command, "--player", "Ada"], capture_output=True, check=True).stderr
    assert b"backpost.coaching.me" in imported
    assert b"backpost.library" not in imported


def test_the_menu_opens_the_viewer(file, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    menu._act("w", analyze(file), file)
    page = library_file(None).with_name("watched.html")
    assert opened == [f"{page.as_uri()}#watch"]
    assert 'id="watch"' in page.read_text(encoding="utf-8")
