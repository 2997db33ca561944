"""The scoreboard as it changed, and each player's ping."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from backpost.arrays import Floats, short_repr
from backpost.match.accounts import Scoreboard
from backpost.match.actors import NOBODY, OPENING_FRAMES, Actors
from backpost.match.attributes import COUNTERS, Attribute
from backpost.match.drivers import Drivers
from backpost.match.limits import MAX_EVENTS, MAX_SCORE_CHANGES, check_count
from backpost.match.roster import Roster

_RESTORED_WITHIN_FRAMES = 90  # of a rejoin, for figures handed back rather than newly earned
_MOST_AT_ONCE = 175  # points; a lower total could be earned afresh in one go
_PING_UNIT_MS = 4  # the engine's convention; no replay confirms it


class CounterChange(NamedTuple):
    """A change of `amount` in one of a player's scoreboard figures, at a frame."""

    frame: int
    player: int
    amount: int


@dataclass(frozen=True, repr=False)
class Counters:
    """The scoreboard as it changed during the match."""

    changes: dict[str, list[CounterChange]]  # by Scoreboard field, in frame order
    opening: list[Scoreboard]  # what each player already had on the first frame
    closing: list[Scoreboard]
    stat_events: list[tuple[int, str]]  # (frame, Goal | Save | EpicSave); they name no player
    has_stat_events: bool
    # What those who changed teams earned for the other one. `changes` leaves it out.
    for_other_team: dict[str, list[CounterChange]] = field(default_factory=dict)

    __repr__ = short_repr

    def for_own_team(self, player: int) -> Scoreboard:
        """Return a player's closing figures, less what they earned for the other team."""
        closing = dict(vars(self.closing[player]))
        for name, changes in self.for_other_team.items():
            earned = sum(change.amount for change in changes if change.player == player)
            closing[name] = max(closing[name] - earned, 0)
        return Scoreboard(**closing)


def read_counters(actors: Actors, roster: Roster) -> Counters:
    changes, opening, closing, for_other_team = {}, {}, {}, {}
    restored: set[int] = set()
    for name, attribute in COUNTERS.items():
        changes[name], opening[name], closing[name] = _follow(actors, roster, attribute, restored)
        limit = MAX_SCORE_CHANGES if name == "score" else MAX_EVENTS
        check_count(len(changes[name]), limit, f"changes in players' {name}")
        if any(member.away for member in roster.members):
            for_other_team[name] = [c for c in changes[name] if _is_away(roster, c)]
            changes[name] = [c for c in changes[name] if not _is_away(roster, c)]
    sent = actors.game_rows(Attribute.STAT_EVENT)
    events = sent.changes()
    check_count(len(events), MAX_EVENTS, "announcements")
    return Counters(
        changes,
        opening=[Scoreboard(*row) for row in zip(*opening.values(), strict=True)],
        closing=[Scoreboard(*row) for row in zip(*closing.values(), strict=True)],
        stat_events=[
            (frame, actors.object_name(index).rpartition(".")[2])
            for frame, index in zip(events.frame.tolist(), events.value.tolist(), strict=True)
            if index >= 0 and frame >= OPENING_FRAMES
        ],
        has_stat_events=len(sent) > 0,
        for_other_team=for_other_team,
    )


def _is_away(roster: Roster, change: CounterChange) -> bool:
    member = roster.members[change.player]
    return member.team_at(change.frame) != member.team


def read_ping(drivers: Drivers) -> Floats:
    """Return pings in ms as (player, frame). They are NaN offline, and until first sent."""
    rows = drivers.actors.rows(Attribute.PING)
    held = drivers.held_by_player(rows, drivers.player_of_life[rows.life], np.nan, np.float32)
    return held * _PING_UNIT_MS


def _follow(
    actors: Actors, roster: Roster, attribute: Attribute, restored: set[int]
) -> tuple[list[CounterChange], list[int], list[int]]:
    """Return one scoreboard figure's changes, and each player's opening and closing values.

    Call it for the score first: that notes in `restored` who got their figures back on rejoining.
    """
    rows = actors.rows(attribute).changes()
    opening, totals = [0] * len(roster.members), [0] * len(roster.members)
    latest: dict[int, int] = {}
    changes = []
    for frame, life, player, value in zip(
        rows.frame.tolist(),
        rows.life.tolist(),
        roster.player_of_life[rows.life].tolist(),
        rows.value.tolist(),
        strict=True,
    ):
        if player == NOBODY:
            continue
        if life not in latest:
            arriving = frame - actors.start[life] < _RESTORED_WITHIN_FRAMES
            if attribute is Attribute.SCORE and value == totals[player] > _MOST_AT_ONCE:
                restored.add(life)
            if frame < OPENING_FRAMES:
                opening[player] = totals[player] = latest[life] = value
            elif (arriving or life in restored) and value >= totals[player] > 0:
                latest[life] = totals[player]
        if amount := value - latest.get(life, 0):
            totals[player] += amount
            changes.append(CounterChange(frame, player, amount))
        latest[life] = value
    return changes, opening, totals
