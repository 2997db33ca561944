"""Checks against other people's replays and other tools' answers. Skipped without `../shared`."""

import csv
import json
import struct
from pathlib import Path

import pytest

import backpost
from backpost.decode import portable
from backpost.match.attributes import WANTED
from backpost.replay import container_of
from backpost.sources.headers import list_replay
from tests.core.making import block, split, text
from tests.core.test_decoders import assert_same_columns
from tools import agreement

pytestmark = pytest.mark.xdist_group("real")
CORRUPT = "rlcs_mod"
REFINED_MODES = {"rumble": "Rumble", "2cfe": "Snow Day", "e2f9": "Soccar"}


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def reports(shared):
    paths = sorted((shared / "replays").glob("*.replay"))
    return {
        p.stem: backpost.analyze(backpost.load(p, cache=False)) for p in paths if p.stem != CORRUPT
    }


def test_corrupt_file_is_called_damaged(shared):
    with pytest.raises(backpost.ReplayError, match="damaged"):
        backpost.load(shared / "replays" / f"{CORRUPT}.replay")


@pytest.mark.parametrize("convention", ["live", "ballchasing", "classic"])
def test_every_replay_prints_in_every_convention(shared, run, convention):
    command = {"live": "analyze", "ballchasing": "stats", "classic": "goals"}[convention]
    result = run(command, shared / "replays", "--convention", convention, "--no-cache", "-j", 1)
    assert result.stderr.count("error:") == 1
    assert "nan" not in result.stdout.split()
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_decoders_agree(shared, native, reports):
    from backpost.decode.native import decode

    for report in reports.values():
        if report.complete:
            data = backpost.load(report.file).data
            assert_same_columns(decode(data, WANTED), portable.decode(data, WANTED))


def test_modes_and_completeness_follow_the_index(shared, reports):
    for row in rows_of(shared / "replays" / "index.csv"):
        name = row["file"].removesuffix(".replay")
        if name != CORRUPT:
            assert reports[name].complete == (row["decodes"] == "yes")
            assert reports[name].match.mode == REFINED_MODES.get(name, row["game_class"] or None)
            assert list_replay(Path(reports[name].file)).mode.endswith(
                reports[name].match.mode or ""
            )
            assert json.dumps(reports[name].to_dict(), allow_nan=False)


def test_only_replays_with_real_gaps_warn_of_them(reports):
    warned = {n for n, report in reports.items() if any("No figures" in w for w in report.warnings)}
    assert warned == {"5123"}
    assert "were told from the tank" in reports["e2f9"].warnings[0]


def test_awkward_results(reports):
    restarted, level = reports["post-eac-private-2026-04-28"], reports["4375"].match
    assert (restarted.match.score.blue, restarted.match.score.orange) == (6, 4)
    assert [p.scoreboard.goals for p in restarted.players] == [6, 4]
    assert len(restarted.goals) == 10
    assert (level.winner, level.forfeit, level.score.blue, level.score.orange) == (
        "orange",
        True,
        1,
        1,
    )
    twins = reports["c62c"]  # holds a second, idle game actor
    # The file's only forfeit flag is that earlier game's, and is set from the first frame.
    assert (len(twins.kickoffs), twins.match.forfeit, twins.match.ended_early) == (6, False, True)
    assert len(reports["6210"].goals) == 5  # joined at 2-0
    assert sum(pad.big for pad in reports["rumble"].pads) == 6  # one has two actors


def test_what_an_odd_replay_cannot_tell_is_null(reports):
    endless = reports["d044"]
    assert ({goal.clock_s for goal in endless.goals}, endless.match.ended_early) == ({None}, None)
    assert reports["multiple_balls"].goals[0].ball_speed_uups is None
    assert all(goal.ball_speed_uups for goal in reports["387f"].goals)
    assert "Player" not in reports["rumble"].match.spectators
    dropshot = backpost.analyze(reports["6b0d"].file, convention="ballchasing")
    assert {player.boost.small_pads for player in dropshot.players} == {None}


@pytest.mark.parametrize(
    ("name", "team", "expected"),
    [
        (
            "6_BIG_25_SMALL",
            "blue",
            {"boost.big_pads": 6, "boost.small_pads": 25, "boost.big_pads_stolen": 2},
        ),
        ("3_STEALS", "orange", {"boost.big_pads_stolen": 3}),
        ("3_STEALS", "blue", {"boost.collected": 0, "boost.consumed": 0}),
        (
            "12_BOOST_PAD_45_USED",
            "blue",
            {"boost.small_pads": 1, "boost.consumed": 45.5, "touches.count": 1},
        ),
        ("100_BOOST_PAD_100_USED", "blue", {"boost.big_pads": 1, "boost.consumed": 100}),
        ("CALCULATE_USED_BOOST_WITH_DEMO", "blue", {"boost.consumed": 78.8}),
        ("KICKOFF_3_HITS", None, {"touches.count": 3}),
        ("GROUNDED_PASS_GOAL", None, {"touches.count": 2, "touches.passes": 1}),
        ("1_DEMO", None, {"demos.inflicted": 1}),
        ("3_BUMPS", None, {"bumps.inflicted": 3}),
        ("2_CLEARS", None, {"awards.clears": 2}),
        ("1_EPIC_SAVE", None, {"awards.epic_saves": 1}),
    ],
)
def test_known_answers(reports, name, team, expected):
    players = [p for p in reports[name].to_dict()["players"] if team in (None, p["team"])]
    for path, value in expected.items():
        section, key = path.split(".")
        assert sum(p[section][key] for p in players) == pytest.approx(value, abs=0.1), path


def test_distinct_inputs_equal_the_predecessors(shared, reports):
    for row in rows_of(shared / "rlr-tools" / "input-counts.csv"):
        report = reports[row["file"].removesuffix(".replay")]
        (classic,) = (p.bot.classic for p in report.players if p.name == row["player"])
        assert (classic.unique_steer, classic.unique_throttle) == (
            int(row["unique_steer"]),
            int(row["unique_throttle"]),
        )


def test_agreement_with_ballchasing(shared):
    assert agreement.main(shared / "replays") == 0


def since(reports, date):
    return [r for r in reports.values() if r.complete and r.match.started_at >= date]


def test_last_toucher_is_the_scorer(reports):
    goals = [goal for r in since(reports, "2018-03") for goal in r.goals if goal.scorer]
    right = [g for g in goals if g.sequence and g.sequence.touches[-1].player == g.scorer]
    assert len(right) >= 0.97 * len(goals) > 250


def test_score_changes_are_explained(reports):
    changes = [change for r in since(reports, "2019") for change in r.score_timeline or ()]
    assert sum(change.unexplained == 0 for change in changes) >= 0.99 * len(changes) > 4000


def test_professionals_have_a_handful_of_severe_double_commits(reports):
    teams = reports["rlcs-2025-worlds-grand-final-flcn-nrg-g5"].teams.values()
    assert 2 <= sum(c.severe for team in teams for c in team.rotation.double_commits) <= 9


def test_no_sound_replay_raises_an_alarm(reports):
    assert {name: report.alarms for name, report in reports.items() if report.alarms} == {}


def bumped(header, name, kind):
    """The header with the last non-zero property of that name one higher, or None."""
    tag = text(name) + text(kind)
    before, found, after = header.rpartition(tag)
    while found and not any(after[8:12]):
        earlier, again, between = before.rpartition(tag)
        before, found, after = earlier, again, between + found + after
    if not found:
        return None
    value = struct.unpack_from("<I", after, 8)[0] + 1
    return before + tag + after[:8] + struct.pack("<I", value) + after[12:]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Team0Score", "IntProperty"),
        ("Team1Score", "IntProperty"),
        ("Goals", "IntProperty"),
        ("OnlineID", "QWordProperty"),
    ],
)
def test_edits_of_recent_replays_raise_alarms(reports, name, kind):
    edited = 0
    for report in since(reports, "2024"):
        header, body = split(backpost.load(report.file).data)
        if changed := bumped(header, name, kind):
            edited += 1
            replay = backpost.load(block(changed) + block(body), cache=False)
            assert backpost.audit(replay).alarms, report.file
    assert edited > 15


@pytest.mark.parametrize("forfeit", [False, True])
def test_a_real_match_played_to_its_end_cannot_be_given_to_the_loser(reports, forfeit):
    edited = 0
    for report in since(reports, "2021"):
        replay = backpost.load(report.file)
        match, timeline = report.match, replay.match.timeline
        if not match.winner or not (match.overtime or timeline.clock_at(-1) == 0):
            continue
        loser = int(match.winner == "blue")
        added = text("WinningTeam") + text("IntProperty") + struct.pack("<iii", 4, 0, loser)
        added += text("bForfeit") + text("BoolProperty") + struct.pack("<ii?", 0, 0, forfeit)
        (header, body), at = split(replay.data), container_of(replay).header.properties_start - 8
        changed = backpost.load(block(header[:at] + added + header[at:]) + block(body), cache=False)
        assert "the win" in " ".join(backpost.audit(changed).alarms), report.file
        edited += 1
    assert edited > 20
