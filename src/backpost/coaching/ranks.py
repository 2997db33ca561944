"""The few figures that clearly follow rank, and a player's own beside them.

A replay holds no rank, so nothing here says which rank a player is. `ranks.json` summarises
ballchasing.com's averages for players of known rank, and `python -m tools.rank_table` rebuilds it.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from backpost.analysis.boost import PlayerBoost, analyse_boost
from backpost.analysis.conventions import CONVENTIONS
from backpost.analysis.movement import PlayerMovement, analyse_movement
from backpost.analysis.view import View
from backpost.errors import BackpostError
from backpost.library.db.appearances import Appearance, MatchKind
from backpost.library.db.stage_accounts import in_replay
from backpost.library.results import Record
from backpost.library.store import Library
from backpost.replay import load
from backpost.report.settings import Settings

TABLE_FILE = "ranks.json"
# The table's players are averaged over a few matches each, so the player is too.
RANK_MATCHES = 5
_TOP_SPEED_UUPS = 2300


@dataclass(frozen=True)
class _Driving:
    """The parts of a `PlayerReport` that the figures need."""

    played_s: float
    movement: PlayerMovement
    boost: PlayerBoost


@dataclass(frozen=True)
class RankFigure:
    """A figure as ballchasing.com defines it, and how to get it from our report."""

    name: str  # the site's own: its section, an underscore and its key
    label: str
    digits: int
    of: Callable[[_Driving], float | None]


def _pct(part: float | None, whole: float | None) -> float | None:
    return 100 * part / whole if part is not None and whole else None


# Each follows rank with a Spearman correlation of at least 0.55 at both team sizes, and agrees
# with the site's own figure. docs/form.md has both measurements.
RANK_FIGURES = (
    RankFigure(
        "movement_percent_high_air",
        "High in the air %",
        1,
        lambda player: _pct(player.movement.high_air_s, player.played_s),
    ),
    RankFigure(
        "movement_percent_supersonic_speed",
        "Supersonic %",
        1,
        lambda player: _pct(player.movement.supersonic_s, player.played_s),
    ),
    RankFigure(
        "movement_avg_speed_percentage",
        "Speed, % of top",
        1,
        lambda player: _pct(player.movement.average_speed_uups, _TOP_SPEED_UUPS),
    ),
    RankFigure(
        "movement_percent_ground",
        "On the ground %",
        1,
        lambda player: _pct(player.movement.ground_s, player.played_s),
    ),
    RankFigure("boost_bpm", "Boost used a minute", 0, lambda player: player.boost.consumed_per_min),
)


@dataclass(frozen=True)
class Spread(Record):
    """A figure among the players of one rank. Half of them are between `low` and `high`."""

    low: float
    median: float
    high: float


@dataclass(frozen=True)
class RankRow(Record):
    """One figure: the player's own, and its spread at each of the table's `ranks`."""

    name: str
    label: str
    digits: int
    value: float | None  # None if none of their replays could be read again
    by_rank: tuple[Spread, ...]


@dataclass(frozen=True)
class RankTable(Record):
    """Figures by rank at one team size, all under ballchasing.com's convention."""

    team_size: int
    ranks: tuple[str, ...]  # the lowest first
    players: tuple[int, ...]  # how many were sampled at each rank
    matches: int  # how many of the player's own are behind each `value`
    figures: tuple[RankRow, ...]
    credit: str

    @property
    def caution(self) -> str:
        """What a reader must know to use the table."""
        missing = "" if self.matches else "Their own replays could not be read again. "
        return (
            f"{missing}A replay holds no rank, and this does not tell one. These figures are "
            "marks of skill, not ways to it, and are counted as ballchasing.com counts them. "
            f"{self.credit}"
        )


def rank_table(
    library: Library, kind: MatchKind | None, games: Sequence[Appearance]
) -> RankTable | None:
    """Return the table for this kind of match, or None if there is none for it.

    `games` are the player's, the latest first. The library stores figures under the live
    convention, so the first few replays are analysed again.
    """
    stored = json.loads((files("backpost.coaching") / TABLE_FILE).read_bytes())
    if not kind or kind.mode != "Soccar" or str(kind.team_size) not in stored["team_sizes"]:
        return None
    table = stored["team_sizes"][str(kind.team_size)]
    own = list(
        filter(None, (_as_ballchasing_counts(library, game) for game in games[:RANK_MATCHES]))
    )
    rows = tuple(
        RankRow(
            name=figure.name,
            label=figure.label,
            digits=figure.digits,
            value=_average(figure, own),
            by_rank=tuple(Spread(*quartiles) for quartiles in table["figures"][figure.name]),
        )
        for figure in RANK_FIGURES
    )
    ranks, players = tuple(stored["ranks"]), tuple(table["players"])
    return RankTable(kind.team_size or 0, ranks, players, len(own), rows, stored["credit"])


def _as_ballchasing_counts(library: Library, game: Appearance) -> _Driving | None:
    """Only two analyses are run, since a whole report takes several times as long."""
    try:
        match = load(library.replay_bytes(game.match_id)).match
    except BackpostError:  # the file has been moved or changed, and the library kept no copy
        return None
    seat = next((n for n, p in enumerate(match.players) if p.id == in_replay(game.account)), None)
    if seat is None or not match.timeline.live.any():
        return None
    view, settings = View(match, CONVENTIONS["ballchasing"]), Settings()
    supersonic = match.cars.speed >= settings.movement.supersonic_uups
    return _Driving(
        view.seconds_played[seat],
        analyse_movement(view, settings.movement)[seat],
        analyse_boost(view, settings.boost, supersonic)[seat],
    )


def _average(figure: RankFigure, games: Sequence[_Driving]) -> float | None:
    known = [(value, game.played_s) for game in games if (value := figure.of(game)) is not None]
    if not known:
        return None
    return round(sum(value * time for value, time in known) / sum(time for _, time in known), 2)
