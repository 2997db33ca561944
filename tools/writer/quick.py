"""A small finished game from its result alone."""

import random
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from tools.writer.accounts import Account, hex_id
from tools.writer.arena import BLUE, GOAL_COUNTS_UU, ORANGE, attack_sign
from tools.writer.player import Player
from tools.writer.script import ScriptedMatch

_FPS = 5  # few frames keep the file small and quick to write
_KICKOFF_S = 2.0
_SHOT_S = 2.0
_OVERTIME_S = 20.0
_STRAY_UU = 40.0  # how far from their spot a kickoff's taker may start


def quick_game(
    blue: Sequence[str | Account] = ("Blue 1", "Blue 2"),
    orange: Sequence[str | Account] = ("Orange 1", "Orange 2"),
    score: tuple[int, int] = (2, 1),
    *,
    overtime: bool = False,
    forfeit: int | None = None,
    seed: object = None,
    **options: Any,
) -> ScriptedMatch:
    """Teammates score in turn, each assisted by the next. `options` are `ScriptedMatch`'s.

    With `overtime` the winner's last goal comes after the whistle. With `forfeit`, that team
    gives up at half time. With no `guid`, the arguments decide it. The `seed`, or else the GUID,
    decides where the cars stand, so that two games do not hold the same play.
    """
    if not blue or not orange:
        raise ValueError("each team needs a player")
    if overtime and (abs(score[0] - score[1]) != 1 or forfeit is not None):
        raise ValueError("an overtime game is won by one goal, and not by forfeit")
    seeds = [] if seed is None else [seed]
    if options.get("guid") is None:
        ordered = sorted({**options, "omit": sorted(options.get("omit", ()))}.items())
        options["guid"] = hex_id(blue, orange, score, overtime, forfeit, ordered, *seeds)
    match = ScriptedMatch(**{"fps": _FPS, **options})
    teams = [
        [match.join(who, team) for who in roster]
        for team, roster in ((BLUE, blue), (ORANGE, orange))
    ]
    stand = random.Random(repr(seeds or [match.record.guid or match.lobby.start_epoch]))
    # The loser's goals go first in each pair, so the last goal is always the winner's.
    loser, winner = sorted((BLUE, ORANGE), key=lambda team: score[team])
    pairs = zip_longest(*([(team, n) for n in range(score[team])] for team in (loser, winner)))
    goals = [goal for goal in chain.from_iterable(pairs) if goal]
    golden = goals.pop() if overtime else None
    played_s = match.lobby.length_s / (1 if forfeit is None else 2)
    spell_s = played_s / (len(goals) + 1)
    if spell_s < _SHOT_S + 1:
        raise ValueError(f"{len(goals)} goals do not fit in {played_s:g} s; raise length_s")

    for team, number in goals:
        _score(match, teams[team], number, spell_s, stand)
    _kick_off(match, teams[BLUE][0], stand)
    match.advance(match.clock_s if forfeit is None else spell_s)
    if forfeit is not None:
        match.forfeit(forfeit)
    elif golden:
        match.overtime()
        _score(match, teams[golden[0]], golden[1], _OVERTIME_S, stand)
    else:
        match.finish()
    return match


def _kick_off(match: ScriptedMatch, taker: Player, stand: random.Random) -> None:
    match.kickoff(throttle=255)
    x, y, _ = taker.car.at
    taker.place(
        (x + stand.uniform(-_STRAY_UU, _STRAY_UU), y + stand.uniform(-_STRAY_UU, _STRAY_UU))
    )
    # A match in which nobody boosts or slides looks like one from an unknown patch.
    taker.boost()
    taker.inputs(handbrake=True)
    match.advance(_KICKOFF_S)
    taker.boost(False)
    taker.inputs(handbrake=False)
    match.touch(taker)


def _score(
    match: ScriptedMatch, team: list[Player], number: int, after_s: float, stand: random.Random
) -> None:
    scorer, mate = team[number % len(team)], team[(number + 1) % len(team)]
    _kick_off(match, mate, stand)
    match.advance(1)
    mate.place((2000, 0))  # or the shot could be taken for theirs
    match.advance(after_s - _SHOT_S - 1)
    line = attack_sign(scorer.team or BLUE) * GOAL_COUNTS_UU
    match.touch(scorer, (0, (line - match.ball.at[1]) / _SHOT_S))
    match.shot(scorer)
    match.advance(_SHOT_S)
    match.goal(scorer, None if mate is scorer else mate)
