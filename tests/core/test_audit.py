import json

import pytest

import backpost
from tests.core.making import with_broken_stream
from tools.writer import BLUE, ORANGE, Account, ScriptedMatch, quick_game


def game_with(edit):
    game = quick_game(["Ada", Account("Cy", "epic")], ["Bo", "Di"], score=(2, 1))
    rows = game.properties()["PlayerStats"]
    edit(game.header, {row["Name"]: row for row in rows}, game)
    game.header["PlayerStats"] = rows
    return game.to_bytes()


def swap_accounts(_, rows, __):
    for key in ("OnlineID", "PlayerID"):
        rows["Ada"][key], rows["Bo"][key] = rows["Bo"][key], rows["Ada"][key]


def claim_a_last_goal(header, _, game):
    goals = game.properties()["Goals"]
    goals[-1]["frame"] = game.frame
    header.update(Goals=goals, Team0Score=3)


@pytest.mark.parametrize(
    ("edit", "alarm"),
    [
        (lambda h, r, g: h.update(Team1Score=2), "The score is 2-2 in the header, 2-1"),
        (lambda h, r, g: h.update(Team0Score=None), "The score is 0-1"),
        (lambda h, r, g: h.update(WinningTeam=1), "gives orange the win"),
        (lambda h, r, g: h.update(MatchGUID="A" * 32), "match GUID"),
        (lambda h, r, g: h.update(MatchStartEpoch=1_700_000_000), "start time"),
        (lambda h, r, g: h.update(NumFrames=100), "there is a keyframe at"),
        (lambda h, r, g: h.update(Goals=g.properties()["Goals"][1:]), "the timeline marks"),
        (lambda h, r, g: r["Ada"].update(Goals=2), "Ada's goals: 2 in the header, 1"),
        (lambda h, r, g: r["Ada"].update(Score=999), "Ada's score"),
        (lambda h, r, g: r["Ada"].update(OnlineID=type(r["Ada"]["OnlineID"])(99)), "account is 99"),
        (lambda h, r, g: r["Cy"]["PlayerID"].update(EpicAccountId="f" * 32), "Cy's account"),
        (lambda h, r, g: r["Ada"].update(Team=1, Goals=9), "Ada's goals"),
        (claim_a_last_goal, "The score is 3-1"),
        (swap_accounts, "Ada in the header is Bo"),
    ],
)
def test_edit_with_mended_checksums_raises_an_alarm(edit, alarm):
    data = game_with(edit)
    assert alarm in " ".join(backpost.audit(data).alarms)
    assert backpost.analyze(data).alarms == backpost.audit(data).alarms


def test_sound_file_has_nothing_to_report():
    result = backpost.audit(game_with(lambda *_: None))
    assert (result.alarms, result.notes) == ((), ())


def test_another_name_is_only_a_note():
    result = backpost.audit(game_with(lambda h, r, g: r["Ada"].update(Name="Adah")))
    assert (result.alarms, result.notes) == ((), ("Adah in the header is Ada in the frames.",))


def test_unreadable_stream_is_said_to_be_unchecked(game_bytes):
    result = backpost.audit(with_broken_stream(game_bytes))
    assert result.alarms == ()
    assert "not checked" in result.notes[0]


def test_command_exits_1_on_an_alarm(run, game, tmp_path):
    assert run("audit", game).exit_code == 0
    (tmp_path / "edited.replay").write_bytes(game_with(lambda h, r, g: h.update(Team1Score=5)))
    result = run("audit", tmp_path, "--json")
    assert result.exit_code == 1
    assert [len(json.loads(line)["alarms"]) > 0 for line in result.stdout.splitlines()] == [
        True,
        False,
    ]
    assert "may have been edited" in run("analyze", tmp_path / "edited.replay").stdout


@pytest.mark.parametrize(
    ("overtime", "claims"),
    [(True, {}), (True, {"bForfeit": True}), (False, {"bForfeit": True})],
)
def test_a_finished_match_given_to_its_loser_raises_an_alarm(overtime, claims):
    game = quick_game(["Ada"], ["Bo"], score=(2, 1), overtime=overtime)
    assert backpost.audit(game.to_bytes()).alarms == ()
    game.header.update(WinningTeam=1, **claims)
    assert "gives orange the win" in " ".join(backpost.audit(game.to_bytes()).alarms)


def ahead_with(seconds_left):
    match = ScriptedMatch(length_s=20)
    ada = match.join("Ada", BLUE)
    match.join("Bo", ORANGE)
    match.kickoff()
    match.touch(ada)
    match.goal(ada)
    match.kickoff()
    match.touch(ada)
    match.advance(match.clock_s - seconds_left)
    return match, ada


@pytest.mark.parametrize("how", ["gives up at the whistle", "leaves at the whistle", "early"])
def test_a_leader_who_may_really_have_forfeited_is_only_a_note(how):
    match, ada = ahead_with(10 if how == "early" else 1)
    if how == "gives up at the whistle":
        match.forfeit(BLUE)
    else:
        if how == "leaves at the whistle":
            match.leave(ada)
            match.advance(0.5)
        match.header.update(WinningTeam=1, bForfeit=True)
    result = backpost.audit(match.to_bytes())
    assert result.alarms == ()
    assert "gives orange the win" in " ".join(result.notes)


@pytest.mark.parametrize("edit", [{"Shots": 2, "Score": 180}, {"Saves": 1}, {"Goals": 0}])
def test_a_last_play_or_a_lower_figure_is_a_note_and_the_frames_count(edit):
    honest, data = (game_with(lambda h, r, g, e=e: r["Ada"].update(e)) for e in ({}, edit))
    result = backpost.audit(data)
    assert (result.alarms, len(result.notes)) == ((), len(edit))
    assert backpost.load(data).match.players == backpost.load(honest).match.players


def test_points_for_holding_the_ball_are_neither_goals_nor_an_alarm():
    match, _ = ahead_with(15)
    for _ in range(8):
        match.record.score[BLUE] += 1
        match.teams[BLUE].set("Score", match.record.score[BLUE])
        match.advance(1)
    match.header.update(Team0Score=10, WinningTeam=0)
    report = backpost.analyze(match.to_bytes())
    assert (report.alarms, len(report.goals), report.match.winner) == ((), 1, "blue")
    assert not any("misses some goals" in warning for warning in report.warnings)


def test_lowering_the_frame_count_past_the_last_goal_raises_an_alarm():
    match = quick_game(["Ada"], ["Bo"], score=(2, 1), overtime=True, fps=30, length_s=20)
    match.header.update(NumFrames=match.tick_marks[-1].frame - 1)
    assert "frames, but" in backpost.audit(match.to_bytes()).alarms[0]
