import math
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backpost.decode.container import parse_container, read_body
from tests.writer.decoded import Decoded, xyz
from tools.writer import BIG_PADS, BLUE, ORANGE, SMALL_PADS, Account, ScriptedMatch, quick_game
from tools.writer.lobby import MODES


def duel(**options):
    match = ScriptedMatch(**options)
    ada, bo = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    match.kickoff()
    return match, ada, bo


def decode(match):
    return Decoded(match.to_bytes())


@pytest.mark.parametrize("era", [2026, 2017])
@pytest.mark.parametrize("mode", MODES)
def test_every_action_decodes_in_every_mode_and_era(mode, era):
    match, ada, bo = duel(mode=mode, era=era)
    for platform in ("epic", "playstation", "xbox", "switch", "ai"):
        match.join(f"é😀 {platform}", BLUE, platform=platform)
    match.touch(ada)
    ada.jump()
    ada.dodge()
    match.pick_up(bo, "small")
    match.save(bo)
    match.demolish(ada, bo)
    match.advance(7)
    match.goal(ada)
    match.kickoff()
    data = match.to_bytes()

    decoded, container = Decoded(data), parse_container(data, "written")
    assert container.header_crc_ok and container.body_crc_ok
    assert len(decoded.frames) == decoded.header["NumFrames"] == match.frame
    assert decoded.values("PlayerName") == [player.name for player in match.players]
    assert decoded.raw["objects"][decoded.last("GameClass")["actor"]] == MODES[mode].game_class
    assert [mark.kind for mark in read_body(data, container.body_start).tick_marks] == [
        "Team1Save",
        "Team0Goal",
    ]


def within(limit):
    return st.tuples(*[st.floats(-limit, limit)] * 3)


@given(within(6000), within(6000).filter(any), within(6), st.floats(-7, 7), st.booleans())
def test_a_body_comes_back_in_its_eras_units(at, velocity, spin, yaw, old):
    match = ScriptedMatch(era=2017 if old else 2026)
    ada = match.join("Ada", BLUE)
    match.go()
    ada.place(at, velocity, yaw=yaw, spin=spin)
    match.step()

    body = decode(match).last("ReplicatedRBState", "Car_Default")
    scales = (100, 10, 0.1) if old else (1, 1, 0.01)
    names = ("location", "linear_velocity", "angular_velocity")
    for name, wanted, scale in zip(names, (at, velocity, spin), scales, strict=True):
        assert [part * scale for part in xyz(body[name])] == pytest.approx(wanted, abs=scale / 150)
    turn = body["rotation"]
    read = (turn["y"] + 1) * math.pi if old else 2 * math.atan2(turn["z"], turn["w"])
    assert math.remainder(read - yaw, math.tau) == pytest.approx(0, abs=1e-3)


def test_bodies_keep_their_velocity_unless_held():
    match, ada, bo = duel()
    ada.place((0, 0), (300, 0))
    bo.place((0, 0), (300, 0), moves=False)
    match.advance(2)
    match.step()
    decoded = decode(match)
    assert xyz(decoded.last("ReplicatedRBState", ada.car.actor.id)["location"]) == (600, 0, 17)
    assert xyz(decoded.last("ReplicatedRBState", bo.car.actor.id)["location"]) == (0, 0, 17)
    assert decoded.last("ReplicatedRBState", "Ball")["sleeping"]


def test_keyframes_repeat_living_actors_and_their_attributes():
    match, ada, _ = duel()
    match.advance(20)
    decoded = decode(match)
    assert decoded.keyframes == [0, 300, 600]
    assert [update.frame for update in decoded.updates("PlayerName", ada.pri.id)] == [0, 300, 600]
    assert len(decoded.frames[300]["new_actors"]) == len(decoded.spawns)


def test_keyframe_positions_point_at_their_frames():
    match, _, _ = duel()
    match.advance(20)
    data = match.to_bytes()
    body = read_body(data, parse_container(data, "written").body_start)
    stream = int.from_bytes(data[body.stream_start : body.stream_end], "little")
    times = [stream >> key["position"] & 0xFFFFFFFF for key in Decoded(data).raw["keyframes"]]
    assert times == [0x40A00000, 0x41700000, 0x41C80000]  # 5, 15 and 25 as float32


def test_a_cars_id_passes_to_another_player():
    match, ada, bo = duel()
    first = ada.car.actor.id
    match.change_team(ada, ORANGE)
    match.change_team(bo, BLUE)
    match.kickoff()
    owners = [link["actor"] for link in decode(match).values("PlayerReplicationInfo", first)]
    assert owners == [ada.pri.id, bo.pri.id]


def test_the_goal_replay_is_cut_out():
    match, ada, _ = duel()
    match.goal(ada)
    match.kickoff()
    decoded = decode(match)
    states = [(n, decoded.raw["names"][name]) for n, name in decoded.changes("ReplicatedStateName")]
    assert states == [
        (0, "Countdown"),
        (120, "PostGoalScored"),
        (211, "Countdown"),
        (331, "Active"),
    ]
    before, cut = decoded.frames[209:211]
    assert (cut["delta"], round(cut["time"] - before["time"])) == (0, 6)


def test_the_clock_runs_from_the_first_touch_and_upwards_in_overtime():
    match, ada, _ = duel(length_s=3)
    match.advance(5)
    match.touch(ada)
    match.advance(3)
    match.overtime()
    match.kickoff()
    match.touch(ada)
    match.advance(2.5)
    match.goal(ada)
    decoded = decode(match)
    assert decoded.values("SecondsRemaining") == [3, 2, 1, 0, 1, 2]
    assert decoded.changes("SecondsRemaining")[1][0] == 30 * (4 + 5 + 1)
    assert decoded.values("bOverTime") == [True]
    assert decoded.header["TotalSecondsPlayed"] == pytest.approx(5.5, abs=0.04)


def test_a_touch_on_a_kickoffs_first_frame_still_shows_the_reset():
    match, ada, _ = duel()
    match.touch(ada)
    match.goal(ada)
    match.kickoff()
    match.touch(ada)
    assert decode(match).changes("bBallHasBeenHit") == [(120, True), (330, False), (331, True)]


def test_boost_drains_and_pads_refill_and_return():
    match, ada, _ = duel()
    ada.boost()
    match.advance(2)
    match.pick_up(ada, SMALL_PADS[0])
    match.advance(1)
    match.pick_up(ada, BIG_PADS[0])
    ada.boost()
    match.advance(2)
    ada.boost(False)
    match.advance(10)
    decoded, boost, car = decode(match), ada.car.components["Boost"].id, ada.car.actor.id
    amounts = [state["boost_amount"] for state in decoded.values("ReplicatedBoost", boost)]
    assert amounts == [85, 0, 31, 255, 85]
    assert decoded.changes("ReplicatedActive", boost) == [(120, 1), (150, 2), (210, 3), (270, 4)]
    pickups = [(n, pad["instigator"]) for n, pad in decoded.changes("NewReplicatedPickupData")]
    assert pickups == [(180, car), (210, car), (300, None), (510, None)]
    assert (len(BIG_PADS), len(SMALL_PADS)) == (6, 28)


def test_the_old_era_uses_the_old_attributes():
    match, ada, bo = duel(era=2017)
    match.pick_up(ada, "big")
    match.demolish(ada, bo)
    decoded = decode(match)
    assert decoded.raw["net_version"] == 2
    assert decoded.values("ReplicatedBoostAmount") == [85, 85, 255]
    assert decoded.last("ReplicatedPickupData")["picked_up"] is True
    assert decoded.last("ReplicatedDemolish")["attacker"] == ada.car.actor.id
    assert not {"MatchGUID", "WinningTeam", "TotalSecondsPlayed"} & set(decoded.header)


def test_a_demolished_car_is_replaced_before_it_is_deleted():
    match, ada, bo = duel()
    wreck = bo.car.actor.id
    ada.place(None, (0, 2300), moves=False)
    match.demolish(ada, bo)
    match.advance(6)
    decoded = decode(match)
    demolition = decoded.last("ReplicatedDemolishExtended", wreck)
    assert demolition["attacker_pri"]["actor"] == ada.pri.id
    assert xyz(demolition["attacker_velocity"]) == (0, 23, 0)
    assert [s.frame for s in decoded.spawns if "Car_Default" in s.archetype] == [0, 0, 210]
    assert wreck in decoded.frames[270]["deleted_actors"]


def test_accounts_leavers_and_spectators():
    match = ScriptedMatch()
    host = Account("Host", "xbox", 77)
    leaver = match.join(host, BLUE)
    guest = match.join(host.guest(), BLUE)
    match.join("Epic", ORANGE, platform="epic", id="ab" * 16)
    match.join("Bot", ORANGE, platform="ai")
    match.join("Caster", None, id=5)
    match.kickoff()
    match.leave(leaver)
    match.leave(guest)
    match.advance(7)
    match.rejoin(guest)
    decoded = decode(match)
    ids = [(u.value["remote_id"], u.value["local_id"]) for u in decoded.updates("UniqueId")]
    assert ids[:4] == [
        ({"Xbox": "77"}, 0),
        ({"Xbox": "77"}, 1),
        ({"Epic": "ab" * 16}, 0),
        ({"Steam": "5"}, 0),
    ]
    assert ids[-1] == ids[1]
    assert sum("PRI_TA" in spawn.archetype for spawn in decoded.spawns) == 6
    rows = [(row["Name"], row["OnlineID"], row["bBot"]) for row in decoded.header["PlayerStats"]]
    assert rows == [("Host(1)", "77", False), ("Epic", "0", False), ("Bot", "0", True)]


def test_a_restart_resets_the_score_but_keeps_the_goal_list():
    match, ada, bo = duel()
    match.goal(ada)
    match.restart()
    match.kickoff()
    match.goal(bo)
    decoded = decode(match)
    assert decoded.values("Score", "Team0") == [1, 0]
    assert decoded.values("MatchScore", ada.pri.id) == [100, 0]
    assert ("Team0Score" in decoded.header, len(decoded.header["Goals"])) == (False, 2)
    assert decoded.header["WinningTeam"] == -1


def test_overrides_and_omissions():
    match, _, _ = duel(omit={"Ping"}, guid="")
    match.header |= {"Team0Score": 9, "PlayerStats": None}
    decoded = decode(match)
    assert decoded.header["Team0Score"] == 9
    assert not {"PlayerStats", "MatchGUID", "Team1Score", "Goals"} & set(decoded.header)
    assert decoded.updates("Ping") == decoded.updates("MatchGUID") == []


@pytest.mark.parametrize(
    ("score", "options", "winning_team"),
    [
        ((3, 0), {}, None),
        ((4, 7), {}, 1),
        ((2, 3), {"overtime": True}, 1),
        ((1, 1), {"forfeit": BLUE}, 1),
        ((0, 0), {}, -1),
    ],
)
def test_a_quick_games_header_agrees_with_its_stream(score, options, winning_team):
    start = datetime(2026, 3, 1, tzinfo=UTC)
    game = quick_game(["A", "B"], ["C"], score, start=start, team_names=("X", "Ÿ"), **options)
    decoded = decode(game)
    header = decoded.header
    assert header.get("WinningTeam") == winning_team
    assert header["MatchGUID"] == decoded.last("MatchGUID")
    assert int(header["MatchStartEpoch"]) == int(decoded.last("MatchStartEpoch")) == 1772323200
    assert decoded.values("CustomTeamName") == ["X", "Ÿ"]
    assert header.get("bForfeit", 0) == decoded.last("bForfeit") == ("forfeit" in options)
    assert decoded.last("bOverTime") == ("overtime" in options)
    marks = [mark["description"] for mark in decoded.raw["tick_marks"]]
    for team, goals in enumerate(score):
        assert header.get(f"Team{team}Score", 0) == decoded.last("Score", f"Team{team}") == goals
        assert sum(goal["PlayerTeam"] == team for goal in header.get("Goals", [])) == goals
        assert sum(row["Goals"] for row in header["PlayerStats"] if row["Team"] == team) == goals
        assert marks.count(f"Team{team}Goal") == goals
    for row, player in zip(header["PlayerStats"], game.players, strict=True):
        for stat in ("Score", "Goals", "Assists", "Saves", "Shots"):
            assert row[stat] == decoded.last(f"Match{stat}", player.pri.id)


def test_quick_games_repeat_exactly_and_differ_by_their_arguments():
    game = quick_game()
    assert game.to_bytes() == game.to_bytes() == quick_game().to_bytes()
    assert game.record.guid != quick_game(score=(1, 2)).record.guid


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m, p: ScriptedMatch(mode="Golf"), "no mode"),
        (lambda m, p: ScriptedMatch(era=1999), "no era"),
        (lambda m, p: ScriptedMatch(omit={"Pong"}), "cannot omit"),
        (lambda m, p: ScriptedMatch(start=datetime(2026, 1, 1)), "time zone"),
        (lambda m, p: ScriptedMatch().ball, "no ball yet"),
        (lambda m, p: m.join("Cy", BLUE, platform="amiga"), "no platform"),
        (lambda m, p: m.join("Cy", "blue"), "no team"),
        (lambda m, p: m.touch(m.join("Cy", None)), "has no car"),
        (lambda m, p: m.goal(m.join("Cy", None)), "spectator"),
        (lambda m, p: m.rejoin(p), "has not left"),
        (lambda m, p: p.inputs(steer=256), "does not fit"),
        (lambda m, p: (p.place(None, (2300, 0)), m.advance(30)), "moves=False"),
        (lambda m, p: m.pick_up(p, m.pick_up(p, "big")), "not back yet"),
        (lambda m, p: [m.pick_up(p, "big") for _ in range(7)], "every pad"),
        (lambda m, p: quick_game([], ["A"]), "needs a player"),
        (lambda m, p: quick_game(score=(3, 0), overtime=True), "by one goal"),
        (lambda m, p: quick_game(score=(200, 0)), "do not fit"),
    ],
)
def test_a_mistake_in_a_script_is_named(mistake, message):
    match, ada, _ = duel()
    with pytest.raises(ValueError, match=message):
        mistake(match, ada)


def test_the_docs_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/replay-writer.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.S)
    monkeypatch.chdir(tmp_path)
    for example in examples:
        exec(example, {})
    written = [Decoded(path.read_bytes()) for path in tmp_path.iterdir()]
    assert len(written) == len(examples) > 0
