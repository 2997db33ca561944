"""Running every rule on a match, and working out what came of each find."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from backpost.analysis.attempts import ShotOrSave
from backpost.analysis.goals import GoalReport
from backpost.analysis.kickoff_outcomes import KickoffOutcome
from backpost.analysis.mechanics.air_dribble import find_air_dribbles
from backpost.analysis.mechanics.double_tap import find_double_taps
from backpost.analysis.mechanics.fast_aerial import find_fast_aerials
from backpost.analysis.mechanics.fifty_fifty import FiftyFifty
from backpost.analysis.mechanics.flick import find_flicks
from backpost.analysis.mechanics.flip_reset import find_flip_resets
from backpost.analysis.mechanics.ground_dribble import find_ground_dribbles
from backpost.analysis.mechanics.half_flip import find_half_flips
from backpost.analysis.mechanics.play import Find, Play
from backpost.analysis.mechanics.results import Mechanic, PlayerMechanics
from backpost.analysis.mechanics.speed_flip import find_speed_flips
from backpost.analysis.mechanics.wall_aerial import find_wall_aerials
from backpost.analysis.mechanics.wavedash import find_wavedashes
from backpost.analysis.possession import Touch
from backpost.analysis.view import rounded
from backpost.match.model import Match
from backpost.match.teams import opponent


class Rule(NamedTuple):
    find: Callable[[Play], list[Find]]
    figure: str  # its field of PlayerMechanics
    needs: tuple[str, ...] = ()  # the subjects of `mechanics_gaps` that must be available


_AIR, _BALL = "air_mechanics", "ball_mechanics"
RULES = {
    "flip_reset": Rule(find_flip_resets, "flip_resets", (_AIR, _BALL)),
    "speed_flip": Rule(find_speed_flips, "speed_flips"),
    "half_flip": Rule(find_half_flips, "half_flips"),
    "ground_dribble": Rule(find_ground_dribbles, "ground_dribbles", (_BALL,)),
    "flick": Rule(find_flicks, "flicks", (_BALL,)),
    "air_dribble": Rule(find_air_dribbles, "air_dribbles", (_AIR, _BALL)),
    "double_tap": Rule(find_double_taps, "double_taps", (_AIR, _BALL)),
    "wall_aerial": Rule(find_wall_aerials, "wall_aerials", (_AIR,)),
    "wavedash": Rule(find_wavedashes, "wavedashes"),
    "fast_aerial": Rule(find_fast_aerials, "fast_aerials", (_AIR,)),
}


def mechanics_gaps(match: Match) -> dict[str, str]:
    """Return the groups of mechanics that this match cannot tell, each with its reason."""
    if not match.arena.has_level_floor:
        return {"mechanics": "this arena's floor slopes"}
    if match.inputs.dodging.any() and not len(match.inputs.dodges.frame):
        return {"mechanics": "this replay does not record which way cars dodge"}
    gaps = {}
    if match.arena.shape != "standard":
        gaps[_AIR] = "this arena's walls are not known, so a car on one would seem to fly"
    resized = {"ball_size", "car_size", "cube_ball", "beach_ball"} & set(match.info.mutators or ())
    if resized or match.info.mode in ("Snow Day", "Gridiron"):
        gaps[_BALL] = "the ball or the cars are not of the usual shape"
    return gaps


def find_mechanics(
    play: Play,
    touches: tuple[Touch, ...],
    shots: tuple[ShotOrSave, ...],
    unavailable: Collection[str],
) -> tuple[Mechanic, ...]:
    """Return every mechanic in order. `unavailable` names the subjects that the match lacks."""
    found = [(find, kind) for kind, rule in _rules(unavailable).items() for find in rule.find(play)]
    found.sort(key=lambda pair: pair[0].frame)
    shot_at = {(shot.player, shot.frame) for shot in shots}
    mechanics = []
    for find, kind in found:
        outcome = gained = None
        if find.follow_frame is not None:
            own = play.own_touches(find.player, find.frame, find.follow_frame)
            outcome, gained = _result([touches[index] for index in own], shot_at)
        when, player = play.view.when(find.frame), play.match.players[find.player].id
        mechanics.append(
            Mechanic(*when, kind, player, find.end_frame, outcome, gained, find.detail)
        )
    return tuple(mechanics)


def _result(touches: list[Touch], shot_at: set[tuple[str, int | None]]) -> tuple[str, float | None]:
    """Return what came of these touches, and the threat that they added if they were valued."""
    added = [touch.threat_added for touch in touches if touch.threat_added is not None]
    gained = rounded(sum(added), 3) if added else None
    if any(touch.outcome == "goal" for touch in touches):
        return "goal", gained
    is_shot = any((touch.player, touch.frame) in shot_at for touch in touches)
    return "shot" if is_shot else "none", gained


def count_mechanics(
    play: Play,
    mechanics: tuple[Mechanic, ...],
    contests: tuple[FiftyFifty, ...],
    unavailable: Collection[str],
) -> list[PlayerMechanics]:
    used = Counter((mechanic.player, mechanic.kind) for mechanic in mechanics)
    rules = _rules(unavailable)
    counts = []
    for player, seconds in zip(play.match.players, play.view.seconds_played, strict=True):
        winners = [c.winner for c in contests if player.id in (c.blue_player, c.orange_player)]
        figures = {rule.figure: used[player.id, kind] for kind, rule in rules.items()}
        figures |= {
            "fifty_fifties": len(winners),
            "fifty_fifties_won": winners.count(player.team),
            "fifty_fifties_lost": winners.count(opponent(player.team)),
        }
        counts.append(PlayerMechanics(**figures) if seconds else PlayerMechanics())
    return counts


def tag_goals(
    goals: tuple[GoalReport, ...], mechanics: tuple[Mechanic, ...]
) -> tuple[GoalReport, ...]:
    """Return the goals, each with the kinds of mechanic that its last touch came from."""
    tagged = []
    waiting = [mechanic for mechanic in mechanics if mechanic.outcome == "goal"]
    for goal in goals:
        made = [mechanic for mechanic in waiting if (mechanic.frame or 0) <= (goal.frame or -1)]
        waiting = waiting[len(made) :]
        kinds = tuple(dict.fromkeys(mechanic.kind for mechanic in made))
        tagged.append(goal if goal.frame is None else replace(goal, mechanics=kinds))
    return tuple(tagged)


def tag_kickoffs(
    match: Match, kickoffs: tuple[KickoffOutcome, ...], mechanics: tuple[Mechanic, ...]
) -> tuple[KickoffOutcome, ...]:
    """Return the kickoffs, saying who speed-flipped before each first touch."""
    flips = [(m.player, m.frame or 0) for m in mechanics if m.kind == "speed_flip"]
    tagged = []
    for kickoff, outcome in zip(match.timeline.kickoffs, kickoffs, strict=True):
        flipped = {
            player for player, frame in flips if kickoff.start <= frame <= kickoff.clock_start
        }
        roles = tuple(replace(role, speed_flip=role.player in flipped) for role in outcome.players)
        tagged.append(replace(outcome, players=roles))
    return tuple(tagged)


def _rules(unavailable: Collection[str]) -> dict[str, Rule]:
    return {
        kind: rule for kind, rule in RULES.items() if not any(n in unavailable for n in rule.needs)
    }
