"""Matches that no one could play: any actions in any order, repeated."""

import struct
from collections.abc import Callable
from contextlib import suppress

import backpost
from tools.fuzz.choices import INTEGERS, Choices
from tools.fuzz.reporting import report_on
from tools.writer import BLUE, ORANGE, Player, ScriptedMatch

_STATES = ("Active", "Countdown", "PostGoalScored", "Finished")
_MODES = (*["Soccar"] * 28, "Hoops", "Rumble", "Gridiron", "Dropshot")
_PLAYERS = (1, 2, 2, 2, 2, 3, 4, 4, 6)
_REPEATS = (*[1] * 32, *[2] * 4, 5, 5, 30)
_ACTIONS: tuple[Callable[[ScriptedMatch, Player, int], object], ...] = (
    lambda match, who, n: match.step(1 + n % 7),
    lambda match, who, n: match.kickoff(countdown_s=n % 2),
    lambda match, who, n: match.go(),
    lambda match, who, n: match.goal(who, team=n % 2, celebration_s=n % 3 / 5),
    lambda match, who, n: match.touch(who, (n % 999, 900)),
    lambda match, who, n: match.shot(who),
    lambda match, who, n: match.save(who, epic=n > 1),
    lambda match, who, n: match.pick_up(who, "big" if n % 2 else "small"),
    lambda match, who, n: match.demolish(who, match.players[n % len(match.players)]),
    lambda match, who, n: match.join("Twin", n % 2, platform="ai" if n > 2 else "steam"),
    lambda match, who, n: match.leave(who),
    lambda match, who, n: match.rejoin(who, keep_stats=n > 1),
    lambda match, who, n: match.change_team(who, (BLUE, ORANGE, None)[n % 3]),
    lambda match, who, n: match.restart(),
    lambda match, who, n: match.overtime(),
    lambda match, who, n: match.forfeit(n % 2),
    lambda match, who, n: match.set_state(_STATES[n % len(_STATES)]),
    lambda match, who, n: match.game.set("SecondsRemaining", n),
    lambda match, who, n: match.teams[n % 2].set("Score", n),
    lambda match, who, n: match.ball.actor.set("HitTeamNum", n % 256),
    lambda match, who, n: match.stream.delete(match.ball.actor),
    lambda match, who, n: match.ball.place((n % 20_000, 0, 93), (0, n % 20_000)),
    lambda match, who, n: who.place((n % 20_000, 0), (n % 20_000, 0)),
    lambda match, who, n: who.award(n, goals=n % 3, saves=n),
    lambda match, who, n: who.inputs(throttle=n % 256, steer=n % 255),
    lambda match, who, n: who.boost(n > 0),
    lambda match, who, n: who.dodge(n % 3 - 1, 1 - n % 2),
    lambda match, who, n: who.jump(),
    lambda match, who, n: who.double_jump(),
    lambda match, who, n: who.refresh_dodge(),
    lambda match, who, n: who.place((4080, 0, n % 2000), (0, 0, 900)),
    lambda match, who, n: match.ball.place((*who.car.at[:2], who.car.at[2] + 130 + n % 900)),
)


def run(data: bytes) -> list[str]:
    choices = Choices(data)
    match = ScriptedMatch(
        era=choices.pick((2026, 2017)),
        mode=choices.pick(_MODES),
        fps=choices.pick((5, 1, 30)),
    )
    for number in range(choices.pick(_PLAYERS)):
        match.join(f"Player {number}", number % 2)
    match.go()
    match.step()
    match.touch(match.players[0], (300, 900))
    match.step()
    for _ in range(choices.below(12)):
        steps = [
            (choices.pick(_ACTIONS), choices.pick(match.players), choices.pick(INTEGERS))
            for _ in range(1 + choices.below(3))
        ]
        for action, who, number in steps * choices.pick(_REPEATS):
            with suppress(ValueError):  # the writer refuses it
                action(match, who, number)
                match.step()
    try:
        replay = match.to_bytes()
    except struct.error:  # a figure has outgrown its place in the header
        return []
    return report_on(backpost.load(replay, cache=False), choices)
