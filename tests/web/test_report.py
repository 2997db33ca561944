import base64
import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest

import backpost
from backpost.analysis.view import Moment
from backpost.demo import SAMPLE_REPLAY
from backpost.fairplay.bots.classic import ERROR_RATE
from backpost.fairplay.bots.stretches import BotStretch
from backpost.match.arena import STANDARD
from backpost.web.pages.match_page import report_page
from backpost.web.pages.match_shots import chances
from backpost.web.viewer import playback
from backpost.web.viewer.pitch import heat_layers, place
from tests.web.making import HOSTILE, header_only, page_of, two_goals, words_of
from tools.writer import BLUE, ScriptedMatch, quick_game

MOST_BYTES = 1_500_000
CAR_Y_CHANNEL = 13


@pytest.fixture(scope="module")
def sample():
    replay = backpost.load(SAMPLE_REPLAY)
    return backpost.analyze(replay), replay.match


def channels_of(packed):
    differences = np.frombuffer(zlib.decompress(base64.b64decode(packed["channels"])), "<i2")
    return differences.reshape(-1, packed["samples"]).cumsum(axis=1, dtype=np.int16)


def test_the_command_writes_one_file_that_loads_nothing_and_names_no_folder(run, tmp_path):
    target = tmp_path / "new" / "match.html"
    assert run("report", SAMPLE_REPLAY, "-o", target).exit_code == 0
    page = target.read_text(encoding="utf-8")
    assert list(target.parent.iterdir()) == [target]
    assert len(page) < MOST_BYTES
    assert not re.search(r'\b(src|href)="(?!#|data:)', page)
    assert "default-src &#39;none&#39;" in page
    assert "unsafe" not in page
    assert str(SAMPLE_REPLAY.parent) not in page
    order = [page.index(f'id="{name}"') for name in ("scoreboard", "takeaways", "watch", "goals")]
    assert order == sorted(order)


def test_without_a_name_the_page_is_called_after_the_replay(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("report", SAMPLE_REPLAY).exit_code == 0
    assert (tmp_path / "synthetic-2v2.html").exists()


def test_it_never_writes_over_a_replay_and_explains_bad_input(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.replay").write_bytes(b"precious")
    assert run("report", SAMPLE_REPLAY, "-o", tmp_path / "a.replay").exit_code == 2
    assert (tmp_path / "a.replay").read_bytes() == b"precious"
    for path, words in ((tmp_path, "holds 2 replays"), (tmp_path / "a.replay", "a.replay")):
        result = run("report", path, "-o", tmp_path / "out.html")
        assert (result.exit_code, words in result.stderr) == (1, True)
    assert not (tmp_path / "out.html").exists()


def test_every_moment_is_a_link_into_the_viewer(sample):
    report, match = sample
    linked = set(map(int, re.findall(r'data-frame="(\d+)"', report_page(report, match).decode())))
    commits = [c for team in report.teams.values() for c in team.rotation.double_commits]
    kinds = [
        [goal.frame for goal in report.goals],
        [commit.severe_frame or commit.frame for commit in commits],
        [frame for takeaway in report.takeaways for frame in takeaway.frames],
    ]
    assert all(frames and set(frames) <= linked for frames in kinds)


def test_a_takeaway_about_the_whole_match_links_to_its_longest_spell():
    script = ScriptedMatch()
    ada = script.join("Ada", BLUE)
    script.kickoff()
    for amount, seconds in ((0, 10), (100, 30), (0, 25)):
        ada.set_boost(amount)
        start = script.frame
        script.advance(seconds)
    takeaways = page_of(script.to_bytes()).partition('id="takeaways"')[2].partition("</ul>")[0]
    assert "Ada had no boost for 54%" in takeaways
    assert f'data-frame="{start}"' in takeaways


def test_a_flagged_stretch_links_to_its_start_and_the_classic_score_has_its_error_rate(sample):
    player, *others = sample[0].players
    start, end = Moment(1234, 0, 150, False), Moment(3000, 0, 90, False)
    stretch = BotStretch(start, end, 60, player.bot.suspicion, player.bot.signals)
    flagged = replace(player, bot=replace(player.bot, assessment="review", stretches=(stretch,)))
    report = replace(sample[0], players=(flagged, *others))
    fair_play = report_page(report, sample[1]).decode().partition('id="fair-play"')[2]
    assert 'data-frame="1234"' in fair_play
    words = words_of(fair_play)
    assert "2:30 to 1:30 is a flagged stretch" in words
    assert words.index("Worth a look") < words.index(ERROR_RATE) < words.index("It says")


def test_names_stay_text_in_markup_charts_and_embedded_json():
    page = page_of(two_goals())
    assert not any(markup in page for markup in ("<img", "<b>Owls", "<i>final"))
    embedded = re.search(r'id="playback">(.*?)</script>', page)[1]
    assert json.loads(embedded)["players"][0]["name"] == HOSTILE


def test_a_name_cannot_reverse_the_sentence_it_is_in():
    assert "\u202e" not in page_of(quick_game(["Ada\u202e"], ["Bo"]).to_bytes())


def test_a_header_only_replay_shows_what_the_header_knows():
    page = page_of(header_only(quick_game(["Ada"], ["Bo"], score=(2, 1)).to_bytes()))
    assert "Header only." in page
    assert "Ada 2\N{EN DASH}" in words_of(page)
    assert "<canvas" not in page


def test_a_duel_gives_the_reason_for_having_no_rotation():
    assert "Not shown: rotation is defined for 2v2 and 3v3 only." in page_of(two_goals())


def test_drawings_are_not_mirrored():
    """Looking from blue's goal, which is on the left, +x is on a driver's left: so it is up."""
    assert place((1000, 2000, 0)) == (2000, -1000)
    grid = np.zeros((20, 16))
    grid[19, 15] = 1
    assert heat_layers(STANDARD, grid.tolist()) == [(1, "M4608 -4096h512v512h-512z")]


def test_a_car_glides_between_updates_but_not_to_its_kickoff_spot():
    script = ScriptedMatch(car_update_frames=3)
    ada = script.join("Ada", BLUE)
    script.kickoff()
    ada.place((0, 0), velocity=(0, 1200))
    start = script.frame
    script.advance(3)
    ada.place((0, -4000))
    script.advance(1)
    packed = playback.pack_playback(backpost.load(script.to_bytes()).match)
    y = channels_of(packed)[CAR_Y_CHANNEL]
    assert np.abs(np.diff(y[start + 6 : start + 80]) - 40).max() <= 4
    assert not ((y[start + 80 :] > -4000) & (y[start + 80 :] < 3000)).any()


def test_updates_that_come_early_or_late_do_not_make_a_car_judder():
    script = ScriptedMatch()
    ada = script.join("Ada", BLUE)
    script.kickoff()
    start = script.frame
    for frame in range(60):
        ada.place((0, 40 * frame + (15 if frame // 2 % 2 else -15)), velocity=(0, 1200))
        script.step()
    y = channels_of(playback.pack_playback(backpost.load(script.to_bytes()).match))[CAR_Y_CHANNEL]
    assert np.abs(np.diff(y[start + 8 : start + 52]) - 40).max() <= 3


def test_a_very_long_match_is_thinned_to_fit_and_keeps_its_goals(sample, monkeypatch):
    monkeypatch.setattr(playback, "_MOST_BYTES", 50_000)
    channels = channels_of(playback.pack_playback(sample[1]))
    assert channels.nbytes < 52_000
    assert {goal.frame for goal in sample[1].goals} <= set(channels[0].tolist())


def test_every_real_replay_makes_a_sound_page(shared):
    made = 0
    for path in sorted((shared / "replays").glob("*.replay")):
        try:
            page = page_of(path)
        except backpost.ReplayError:
            continue
        made += 1
        takeaways = page.partition('id="takeaways"')[2].partition("</ul>")[0].split("<li")[1:]
        assert all("data-frame" in takeaway for takeaway in takeaways), path.name
        assert len(page.encode()) < MOST_BYTES, path.name
        assert not re.search(r"\b(None|nan|inf)\b", words_of(page)), path.name
        assert not re.search(r'="[^"]*\bnan\b', page.partition("</head>")[2]), path.name
    assert made > 80


def test_the_page_opens_with_where_the_match_turned_and_links_to_each_moment(sample):
    report, match = sample
    page = report_page(report, match).decode()
    turning = page.partition('id="turning"')[2].partition('id="scoreboard"')[0]
    assert "chance of winning through the match" in turning
    assert report.value.turning_points
    for turn in report.value.turning_points:
        assert f'data-frame="{turn.start_frame}" data-lead="0"' in turning
    value = page.partition('id="value"')[2].partition("</section>")[0]
    moments = [t for p in report.players for t in p.value.best_moments + p.value.worst_moments]
    assert moments
    assert all(f'data-frame="{touch.frame}"' in value for touch in moments)


def test_a_likelier_shot_has_a_larger_mark(sample):
    shot = next(shot for shot in sample[0].shots if shot.position_uu)
    shots = tuple(replace(shot, xg=xg) for xg in (0.1, 0.9, 0.0))
    marks = chances(replace(sample[0], shots=shots, goals=()))
    assert [mark.xg for mark in marks] == [0.9, 0.1, 0.0]
    assert marks[0].size > 2 * marks[1].size > 2 * marks[2].size > 0


def test_a_match_that_cannot_be_valued_says_why_in_each_place(sample):
    reason = "the value model knows only Soccar"
    report = replace(sample[0], value=None, unavailable={"value": reason})
    words = words_of(report_page(report, sample[1]).decode())
    for opening in ("winning is not shown", "Threat is not shown", "Not shown", "by their worth"):
        assert f"{opening}: {reason}." in words
