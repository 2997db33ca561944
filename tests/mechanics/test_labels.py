"""The rules against replays that the authors of subtr-actor and carball labelled."""

import csv
from collections import Counter
from functools import cache

import pytest

import backpost
from backpost.analysis.mechanics.detect import RULES
from backpost.analysis.mechanics.fifty_fifty import find_fifty_fifties
from tools.mechanics_evidence import play_of, resets_against_counter, thinned

SLACK_FRAMES = 10
# The car drives 600 uu up the corner wall, jumps from it at frame 3718 and reaches the ball.
CONTRADICTED = [("wall_aerial", "Tapatio1776", "3685-3795")]


@cache
def play(path, thin):
    match = backpost.load(path).match
    return play_of(thinned(match) if thin else match)


def holds(label, play):
    kind, expected, frames = label["mechanic"], label["expected"], label["frame"]
    players = play.match.players
    if kind == "kickoff_fifty":
        # These labels span the countdown, so the 50/50 is the next one.
        contest = next(c for c in find_fifty_fifties(play) if c.frame > int(frames.split("-")[0]))
        loser = next(player for player in players if player.name == label["player"])
        took_part = loser.id in (contest.blue_player, contest.orange_player)
        return contest.kickoff and took_part and contest.winner not in (None, loser.team)
    rule = RULES[{"dodge_refresh": "flip_reset", "reverse_flick": "flick"}.get(kind, kind)]
    found = [f for f in rule.find(play) if label["player"] in ("all", players[f.player].name)]
    if kind == "dodge_refresh":
        return sorted(f.frame for f in found) == [int(frame) for frame in frames.split()]
    if frames != "whole file":
        span = [int(frame) for frame in frames.replace("end", "999999").split("-")]
        found = [f for f in found if span[0] - SLACK_FRAMES <= f.frame <= span[-1] + SLACK_FRAMES]
    if kind == "reverse_flick":
        return {f.detail for f in found} == {None if expected == "0" else "reverse"}
    if expected.startswith(">=") or "there may be more" in label["note"]:
        return len(found) >= int(expected.removeprefix(">="))
    least, _, most = expected.partition("-")
    return int(least) <= len(found) <= int(most or least)


@pytest.mark.parametrize("thin", [False, True], ids=["as recorded", "13 a second"])
def test_the_labels_hold(shared, thin):
    folder = shared / "mechanics"
    labels = list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))
    failed = [row for row in labels if not holds(row, play(folder / row["file"], thin))]
    assert [(row["mechanic"], row["player"], row["frame"]) for row in failed] == CONTRADICTED


def test_the_rule_for_older_files_agrees_with_the_games_counter(shared):
    paths = [*shared.glob("mechanics/*2026*.replay"), *shared.glob("replays/post-eac*.replay")]
    resets = sum((resets_against_counter(play(path, False).match) for path in paths), Counter())
    assert resets["counter"] > 25
    assert resets["both"] >= 0.85 * max(resets["counter"], resets["shapes"])
