"""The rulings that an admin can make. Each has a reason, and keeps who made it and when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import ClassVar

from backpost.library.labels import week_name
from backpost.library.results import Record


@dataclass(frozen=True)
class Undoing(Record):
    """Why a ruling was undone, by whom, and when, in ISO 8601."""

    reason: str
    by: str | None = None
    at: str | None = None


@dataclass(frozen=True, kw_only=True)
class Ruling(Record):
    """What every kind of ruling has, besides its `reason`. Comparisons ignore all of it.

    Attributes:
        by: Who made it, if that is known.
        at: When it was made, in ISO 8601, if that is known.
        number: What `undo_ruling` takes, or None unless the library holds the ruling.
        undone: How it was undone, or None while it is in force.
        origin: Where it is written, which messages name.
    """

    table: ClassVar[str]  # its heading in a league file, and its attribute of `League`

    by: str | None = field(default=None, compare=False)
    at: str | None = field(default=None, compare=False)
    number: int | None = field(default=None, compare=False)
    undone: Undoing | None = field(default=None, compare=False)
    origin: str | None = field(default=None, compare=False, repr=False, metadata={"json": False})


@dataclass(frozen=True)
class Override(Ruling):
    """An admin's ruling on one game.

    Attributes:
        match: The match's id, GUID or file name.
        reason: Why the ruling was made. The standings show it.
        void: Whether the game is struck from the league.
        winner: The team or colour that wins, whatever the replay says.
        score: The goals that count, by team or colour.
        blue: The team that played blue, if the rosters cannot tell.
        orange: The team that played orange, if the rosters cannot tell.
        extra: Whether it was no part of its series, as a warm-up is not.
    """

    table = "overrides"

    match: str
    reason: str
    void: bool = False
    winner: str | None = None
    score: Mapping[str, int] | None = None
    blue: str | None = None
    orange: str | None = None
    extra: bool = False

    @property
    def sets_result(self) -> bool:
        """Whether the ruling decides the result, rather than only naming the teams."""
        return bool(self.void or self.extra or self.winner or self.score)


@dataclass(frozen=True)
class Forfeit(Ruling):
    """An admin's ruling that awards a series to one team.

    It replaces whatever the two teams played on its `day` or, if it has none, in its `week`.
    The winner is credited with `games` wins, which by default is as many as win a series.
    """

    table = "forfeits"

    winner: str
    loser: str
    reason: str
    week: str | None = None
    day: date | None = None
    games: int | None = None

    @property
    def teams(self) -> tuple[str, str]:
        """The winner and the loser."""
        return self.winner, self.loser


@dataclass(frozen=True)
class DoubleForfeit(Ruling):
    """An admin's ruling that both teams lose a series. It replaces games as a `Forfeit` does."""

    table = "double_forfeits"

    teams: tuple[str, str]
    reason: str
    week: str | None = None
    day: date | None = None


@dataclass(frozen=True)
class SeriesScore(Ruling):
    """An admin's ruling on how a series ended, for when replays are missing.

    `score` is the games won, by team. The games that have a replay keep their goals and stats.
    """

    table = "scores"

    score: Mapping[str, int]
    reason: str
    week: str | None = None
    day: date | None = None

    @property
    def teams(self) -> tuple[str, str]:
        """The two teams, in the order of `score`."""
        first, second = self.score
        return first, second


@dataclass(frozen=True)
class Move(Ruling):
    """An admin's ruling that games belong to the teams' fixture in another week.

    It moves the `matches` that it lists or, if it lists none, all that the teams played in
    `from_week`. With neither, it moves their games that have no week.
    """

    table = "moves"

    teams: tuple[str, str]
    to_week: str
    reason: str
    from_week: str | None = None
    matches: tuple[str, ...] = ()


@dataclass(frozen=True)
class Suspension(Ruling):
    """An admin's ruling that a player, given by name or account id, may not play.

    It runs over the weeks and the days that it gives, both ends included. An end that is None
    is open.
    """

    table = "suspensions"

    player: str
    reason: str
    from_week: int | None = None
    to_week: int | None = None
    from_date: date | None = None
    to_date: date | None = None

    def covers(self, week: str | None, day: date | None) -> bool:
        """Return whether a game is known to fall within the suspension."""
        if (self.from_date or self.to_date) and not (
            day and (self.from_date or date.min) <= day <= (self.to_date or date.max)
        ):
            return False
        if self.from_week is None and self.to_week is None:
            return True
        return week is not None and is_within(week, self.from_week, self.to_week)


@dataclass(frozen=True)
class LateRegistration(Ruling):
    """An admin's ruling that adds a player to a team's roster, for some weeks or for all.

    `player` is a name. `id` is an account id or a profile's address, and is safer than a name.
    """

    table = "registrations"

    team: str
    player: str
    reason: str
    id: str | None = None
    from_week: int | None = None
    to_week: int | None = None


@dataclass(frozen=True)
class Adjustment(Ruling):
    """An admin's ruling that gives a team points or, if `points` is negative, takes them away."""

    table = "adjustments"

    team: str
    points: float
    reason: str
    week: str | None = None
    day: date | None = None


SeriesRuling = Forfeit | DoubleForfeit | SeriesScore
AnyRuling = Override | SeriesRuling | Move | Suspension | LateRegistration | Adjustment
KINDS: tuple[type[AnyRuling], ...] = AnyRuling.__args__


def is_within(week: str, first: int | None, last: int | None) -> bool:
    """Return whether a week is in a range of weeks. Named weeks follow the numbered ones."""
    if not week.isdecimal():
        return last is None
    return (first or 0) <= int(week) and (last is None or int(week) <= last)


def describe_ruling(ruling: AnyRuling) -> str:
    """Return what a ruling does in a few words, without its reason.

    Example:
        >>> describe_ruling(Forfeit("Owls", "Foxes", "No show.", week="2"))
        'Foxes forfeit to Owls, week 2'
    """
    match ruling:
        case Override():
            return f"Game {ruling.match}: {_effects(ruling)}"
        case Move():
            whence = f" from {week_name(ruling.from_week)}" if ruling.from_week else ""
            return f"{' against '.join(ruling.teams)}, moved{whence} to {week_name(ruling.to_week)}"
        case Suspension():
            days = span(ruling.from_date, ruling.to_date, "")
            return f"{ruling.player} is suspended{span(ruling.from_week, ruling.to_week)}{days}"
        case LateRegistration():
            weeks = span(ruling.from_week, ruling.to_week)
            return f"{ruling.player} is registered for {ruling.team}{weeks}"
        case Forfeit():
            what = f"{ruling.loser} forfeit to {ruling.winner}"
        case DoubleForfeit():
            what = f"{' and '.join(ruling.teams)} both forfeit"
        case SeriesScore():
            what = f"The series ends {_score(ruling.score)}"
        case Adjustment():
            noun = "point" if abs(ruling.points) == 1 else "points"
            what = f"{ruling.team}, {ruling.points:+g} {noun}"
    return ", ".join(str(part) for part in (what, week_name(ruling.week), ruling.day) if part)


def span(first: object, last: object, unit: str = "week ") -> str:
    """Return words such as ` from week 2 to week 4`, which are empty if both ends are open."""
    ends = (("from", first), ("to", last))
    return "".join(f" {word} {unit}{end}" for word, end in ends if end is not None)


def _score(score: Mapping[str, int]) -> str:
    return ", ".join(f"{team} {count}" for team, count in score.items())


def _effects(ruling: Override) -> str:
    effects = (
        ruling.void and "void",
        ruling.extra and "an extra game",
        ruling.score and f"ends {_score(ruling.score)}",
        ruling.winner and f"won by {ruling.winner}",
        ruling.blue and f"{ruling.blue} played blue",
        ruling.orange and f"{ruling.orange} played orange",
    )
    return "; ".join(effect for effect in effects if isinstance(effect, str))
