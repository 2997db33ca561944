"""The replays that fuzzing starts from."""

import os
from functools import cache
from pathlib import Path

from tools.writer import BLUE, ORANGE, ScriptedMatch

REPLAYS_VARIABLE = "BACKPOST_FUZZ_REPLAYS"


def busy_game(era: int = 2026, mode: str = "Soccar", *, is_duel: bool = False) -> ScriptedMatch:
    """A short 2v2, or a 1v1, in which one of everything happens."""
    match = ScriptedMatch(era=era, mode=mode, fps=10, length_s=60, team_names=("Owls", "Foxes"))
    ada = match.join("Ada", BLUE)
    cy = ada if is_duel else match.join("Cy", BLUE, platform="epic")
    bo = match.join("Bo", ORANGE)
    di = bo if is_duel else match.join("Di", ORANGE, platform="ai")
    if not is_duel:
        match.join("Watcher", None)
    for scorer, mate, keeper in ((ada, cy, bo), (bo, di, ada)):
        match.kickoff(throttle=255, countdown_s=1)
        scorer.boost()
        scorer.ball_cam(True)
        for number, player in enumerate((scorer, mate, keeper)):
            player.place((300 * number, -900), (0, 900))
            player.inputs(steer=40 * number, handbrake=True)
        match.advance(1)
        match.touch(mate, (300, 900))
        match.pick_up(keeper, "big")
        keeper.jump()
        keeper.dodge(1, 0)
        match.advance(1)
        match.touch(keeper, (0, -500))
        match.save(keeper, epic=True)
        match.advance(1)
        match.demolish(mate, keeper)
        match.pick_up(mate, "small")
        match.touch(scorer, (0, 2000))
        match.shot(scorer)
        match.advance(1)
        match.goal(scorer, None if is_duel else mate, celebration_s=1)
        match.overtime()
    return match


@cache
def starting_replays() -> list[bytes]:
    if folder := os.environ.get(REPLAYS_VARIABLE):
        return [path.read_bytes() for path in sorted(Path(folder).glob("*.replay"))]
    # A 1v1 is listed more often, since its report costs three quarters as much.
    duels = [busy_game(era, is_duel=True).to_bytes() for era in (2026, 2017)]
    others = busy_game(), busy_game(2017), busy_game(mode="Rumble", is_duel=True)
    return duels * 4 + [game.to_bytes() for game in others]
