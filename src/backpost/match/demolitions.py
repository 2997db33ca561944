"""Demolitions, in all four of their encodings."""

from typing import NamedTuple

from backpost.arrays import Bools
from backpost.match.actors import NOBODY, OPENING_FRAMES
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers
from backpost.match.limits import MAX_EVENTS, check_count


class Demolition(NamedTuple):
    """One car destroying another. The attacker and victim are indices in `Match.players`."""

    frame: int
    attacker: int
    victim: int


def read_demolitions(drivers: Drivers, live: Bools) -> tuple[Demolition, ...] | None:
    """Return the demolitions in order, or None if cars were wrecked with no record of by whom."""
    actors = drivers.actors
    rows = actors.rows(Attribute.DEMOLITION)
    if not len(rows):
        return None if _went_unrecorded(drivers, live) else ()
    attackers = drivers.player_of_life[actors.life_of(rows.value.astype(int), rows.frame)]
    seen = set()
    demolitions = []
    for frame, car, attacker, victim, velocities in zip(
        rows.frame.tolist(),
        rows.life.tolist(),
        attackers.tolist(),
        drivers.player_of_life[rows.life].tolist(),
        rows.values[:, 2:8].tolist(),
        strict=True,
    ):
        # A keyframe repeats the record, sometimes after the attacker's car has gone.
        record = (car, *velocities)
        # A goal explosion leaves a record with no attacker.
        by_a_player = NOBODY not in (attacker, victim) and attacker != victim
        if by_a_player and record not in seen and frame >= OPENING_FRAMES:
            demolitions.append(Demolition(frame, attacker, victim))
        seen.add(record)
    check_count(len(demolitions), MAX_EVENTS, "demolitions")
    return tuple(demolitions)


def _went_unrecorded(drivers: Drivers, live: Bools) -> bool:
    """Return whether cars were wrecked with no record of it, as after a patch that renames it."""
    actors = drivers.actors
    wrecks = actors.rows(Attribute.HIDDEN)
    wrecked = (wrecks.value != 0) & live[wrecks.frame]
    wrecked &= drivers.player_of_life[wrecks.life] != NOBODY
    return bool(actors.last(Attribute.DEMOLITION_COUNT)) or len(set(wrecks.life[wrecked])) > 1
