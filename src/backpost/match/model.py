"""The Match: one game, as NumPy arrays in uu and seconds."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from backpost.arrays import Floats, Ints, pick_frames
from backpost.match.accounts import Scoreboard
from backpost.match.arena import Arena
from backpost.match.ball import BallState
from backpost.match.boost import Boost
from backpost.match.claims import Claims
from backpost.match.counters import Counters
from backpost.match.demolitions import Demolition
from backpost.match.goals import Goal
from backpost.match.inputs import Inputs
from backpost.match.lobby import Mutators
from backpost.match.pads import Pads
from backpost.match.result import MatchResult
from backpost.match.setups import Setup
from backpost.match.teams import TEAMS, Team
from backpost.match.timeline import Timeline
from backpost.match.tracks import Track

_LONGEST_SILENCE_S = 0.3
_MOVING_UUPS = 100.0  # a car at rest sends nothing


@dataclass(frozen=True)
class Player:
    """A person or one of the game's AI players, with their final scoreboard."""

    id: str
    name: str
    team: Team
    platform: str | None
    is_ai: bool
    split_screen: bool
    scoreboard: Scoreboard


@dataclass(frozen=True)
class MatchInfo:
    """The match's identity and setting, such as its map, mode and date. Unknown values are None."""

    guid: str | None
    recording_id: str | None
    title: str | None
    mode: str | None
    map_code: str | None
    playlist_id: int | None
    match_type: str | None
    lobby_team_size: int | None
    started_at: str | None
    seconds_played: float | None  # as the header gives it, since October 2024
    build: str | None
    recorded_by: str | None
    team_names: dict[Team, str]
    spectators: tuple[str, ...]
    length_s: int | None = None  # of regulation time; None if it is unlimited too
    mutators: Mutators | None = None  # only the rules that are not the mode's own


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """A replay's last game, as NumPy arrays in uu and seconds. `Replay.match` gives it.

    The first axis of a per-player array follows `players`, and a player is referred to by that
    index. Frames count from `first_frame`. If the frames cannot be read, the arrays are empty.
    docs/reference.md lists the arrays.

    >>> match = backpost.load("match.replay").match
    >>> match.cars.position.shape == (len(match.players), len(match.timeline), 3)
    True
    >>> ball_in_live_play = match.ball.position[match.timeline.live]
    """

    info: MatchInfo
    result: MatchResult
    players: tuple[Player, ...]
    goals: tuple[Goal, ...]
    arena: Arena
    timeline: Timeline
    ball: Track
    ball_state: BallState
    cars: Track
    inputs: Inputs
    boost: Boost
    pads: Pads
    demolitions: tuple[Demolition, ...] | None  # None if they happened and were not recorded
    counters: Counters
    ping_ms: Floats
    first_frame: int  # in the file; 0 unless the match was restarted
    _claims: Claims = field(repr=False)
    warnings: tuple[str, ...]
    setups: tuple[Setup, ...] = ()  # each player's car and camera settings

    def __repr__(self) -> str:
        return (
            f"Match(mode={self.info.mode!r}, score={self.result.score}, "
            f"players={len(self.players)}, frames={len(self.timeline)})"
        )

    @cached_property
    def side(self) -> Ints:
        """Each player's team: 0 for blue, 1 for orange."""
        return np.array([TEAMS.index(player.team) for player in self.players], np.intp)

    def teammates(self, team: Team) -> list[int]:
        """Return the indices in `players` of a team's players."""
        return [index for index, player in enumerate(self.players) if player.team == team]

    @cached_property
    def cars_on_field(self) -> Ints:
        """The number of cars that each team has at each frame, as (team, frame)."""
        present = self.cars.present
        return np.stack([present[self.side == side].sum(axis=0, dtype=np.int8) for side in (0, 1)])

    @cached_property
    def update_counts(self) -> tuple[Ints, Floats]:
        """Each car's number of updates while it moved in live play, and the seconds it moved."""
        moving = (self.cars.speed > _MOVING_UUPS) & self.timeline.live
        updates = [np.count_nonzero(row) for row in self.cars.updated & moving]
        return np.array(updates, np.intp), moving.astype(np.float32) @ self.timeline.delta_s

    def car_positions_at(self, frames: Ints) -> Floats:
        """Return the cars' positions at these frames, as (player, frame, xyz).

        A car does not send its state on every frame, so each is moved on by its last velocity.
        """
        time_s = self.timeline.time_s
        age_s = time_s.take(frames) - time_s.take(self.cars.last_update.take(frames, axis=1))
        # A car that is silent for longer has stopped, or the game has.
        age_s = np.minimum(age_s, _LONGEST_SILENCE_S).astype(np.float32)
        position = pick_frames(self.cars.velocity, frames)
        position *= age_s[..., None]
        position += pick_frames(self.cars.position, frames)
        return position


def claims_of(match: Match) -> Claims:
    """Return what the header and the stream each say about the match, which is not public."""
    return match._claims
