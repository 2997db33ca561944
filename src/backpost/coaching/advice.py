"""`coach`: what a player should work on, from their recent matches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from backpost.analysis.lapses import COSTLY_GOALS, Lapse
from backpost.analysis.view import clock_text
from backpost.coaching.habits import describe_outcome, describe_slip
from backpost.coaching.weighing import (
    FEWEST_MATCHES,
    MOST_FOCUS,
    Change,
    Game,
    Weakness,
    change_in,
    find_weaknesses,
)
from backpost.library.db import listing
from backpost.library.db.appearances import Appearance, MatchKind, opponents_in
from backpost.library.db.identities import LibraryPlayer
from backpost.library.db.real_matches import WHAT_IS_LEFT_OUT
from backpost.library.db.reports import DamagedReportError
from backpost.library.db.stage_accounts import in_replay
from backpost.library.players.games import ChosenGames
from backpost.library.results import EVERY_MATCH, MatchEntry, MatchFilter, Record
from backpost.library.store import Library
from backpost.text import counted

RECENT_MATCHES = 30  # a week or two of play, and enough to tell most habits from chance
_MODE = "Soccar"  # the only one in which the habits were shown to go with winning
_MOMENTS = 3
_MOMENT_MATCHES = 10  # the latest, which the player still remembers
_VERDICTS: dict[Change, str] = {
    "improved": "improved",
    "worse": "got worse",
    "no_clear_change": "no change beyond chance",
}


@dataclass(frozen=True)
class MomentToWatch(Record):
    """A moment of a stored match that shows a habit."""

    match_id: str
    frame: int
    clock: str
    started_at: str | None  # of the match
    text: str


@dataclass(frozen=True)
class Focus(Record):
    """One thing to work on. `text` joins the title, the evidence, the cost and the advice."""

    figure: str  # its key in the catalogue
    text: str
    title: str
    evidence: str
    cost: str
    advice: str
    value: float  # the player's average, in the unit that `evidence` states
    opponents: float
    goals_per_match: float
    moments: tuple[MomentToWatch, ...]


@dataclass(frozen=True)
class EarlierFocus(Record):
    """Something that a player's earlier matches showed, and how it has gone since."""

    figure: str
    text: str
    change: Change
    before: float
    since: float


@dataclass(frozen=True)
class Coaching(Record):
    """At most three things to work on, the costliest first, or the `reason` that there are none."""

    player: LibraryPlayer
    team_size: int | None
    matches: int  # how many the focus rests on
    focus: tuple[Focus, ...]
    reason: str | None
    earlier: tuple[EarlierFocus, ...] = ()
    other_team_sizes: tuple[int, ...] = ()  # that they have also played lately

    @property
    def scope(self) -> str:
        """The matches that the focus rests on, in words."""
        kind = MatchKind(_MODE, self.team_size).name
        return f"{counted(self.matches, 'recent match', 'recent matches')} of {kind}"


class _MatchLapses(NamedTuple):
    """A player's lapses in one match."""

    match: MatchEntry
    lapses: list[Lapse]


def coach(library: Library, who: str, where: MatchFilter = EVERY_MATCH) -> Coaching:
    """Hold a player's latest real matches against their opponents, and say what to work on.

    It covers one team size: the filter's, or else the one that they have lately played most.

    Raises:
        NotFoundError: Nobody goes by `who`.
        AmbiguousError: Several players do.
    """
    with library.database.reading() as db:
        chosen = ChosenGames(library, db, who, replace(where, mode=_MODE))
        player, played = chosen.player, chosen.played
        lately = played.latest(2 * RECENT_MATCHES, only_real=True)
        entries = listing.entries(db, [game.match for game in lately])
        sizes = Counter(entry.team_size for entry in entries if entry.team_size)
        if not sizes:
            return Coaching(player, where.team_size, 0, (), _too_few(0, where.team_size))
        size, *others = (size for size, _ in sizes.most_common())
        latest = played.latest(2 * RECENT_MATCHES, only_real=True, kind=MatchKind(_MODE, size))
        games = list(map(Game, (game.figures for game in latest), opponents_in(db, latest)))
        earlier, mended = _look_back(games, size)
        recent = games[:RECENT_MATCHES]
        found = [each for each in find_weaknesses(recent, size) if each.habit.kind not in mended]
        watched = latest[:_MOMENT_MATCHES] if found else []
        entries = listing.entries(db, [game.match for game in watched])
    seen = _lapses_in(library, watched, entries)
    focus = tuple(_focus(weakness, size, seen) for weakness in found[:MOST_FOCUS])
    reason = None if focus else _why_none(recent, size, bool(mended))
    return Coaching(player, size, len(recent), focus, reason, earlier, tuple(sorted(others)))


def _too_few(matches: int, size: int | None) -> str:
    kind = MatchKind(_MODE, size).name
    return (
        f"Too few matches to tell a habit from chance: {matches} of {kind} with figures, and it "
        f"takes {FEWEST_MATCHES}. That leaves out {WHAT_IS_LEFT_OUT}. Import more replays."
    )


def _why_none(games: Sequence[Game], size: int, has_mended: bool) -> str:
    known = sum(game.own.get("played_s") is not None for game in games)
    if known < FEWEST_MATCHES:
        return _too_few(known, size)
    return (
        f"Nothing {'else ' if has_mended else ''}stands out. In no habit that goes with winning "
        "do you trail your opponents by more than chance explains. More matches can show a "
        "smaller difference."
    )


def _look_back(games: Sequence[Game], size: int) -> tuple[tuple[EarlierFocus, ...], set[str]]:
    """Follow up what the older half of the games showed, and name the habits that are mended."""
    half = len(games) // 2
    since, before = games[:half], games[half:]
    remaining = {weakness.habit.kind for weakness in find_weaknesses(since, size)}
    followed, mended = [], set[str]()
    for weakness in find_weaknesses(before, size)[:MOST_FOCUS]:
        habit = weakness.habit
        if (moved := change_in(habit, before, since)) is None:
            continue
        change, value = moved
        text = (
            f"{habit.title}: {_VERDICTS[change]}. It was {habit.measure.format(weakness.own)} in "
            f"the {len(before)} matches before, and is {habit.measure.format(value)} in the "
            f"latest {half}."
        )
        values = round(weakness.own, 2), round(value, 2)
        followed.append(EarlierFocus(habit.measure.figure, text, change, *values))
        if change == "improved" and habit.kind not in remaining:
            mended.add(habit.kind)
    return tuple(followed), mended


def _lapses_in(
    library: Library, games: Sequence[Appearance], entries: Sequence[MatchEntry]
) -> list[_MatchLapses]:
    seen = []
    for game, entry in zip(games, entries, strict=True):
        try:
            stored = library.report(entry.id).get("lapses") or ()
        except DamagedReportError:
            continue  # the match's own page says how to mend it
        own = [Lapse(**lapse) for lapse in stored if lapse["player"] == in_replay(game.account)]
        seen.append(_MatchLapses(entry, own))
    return seen


def _focus(weakness: Weakness, size: int, seen: Sequence[_MatchLapses]) -> Focus:
    habit, measure = weakness.habit, weakness.habit.measure
    own = [(match, [each for each in lapses if each.kind == habit.kind]) for match, lapses in seen]
    evidence = (
        f"{habit.evidence.format(measure.format(weakness.own))}, against "
        f"{measure.format(weakness.opponents)} for your opponents. Yours was the worse in "
        f"{weakness.matches_worse} of {weakness.matches} matches."
    )
    cost = f"A gap this size goes with about {weakness.cost:.1f} goals a match."
    if goals := sum(len({each.goal_frame for each in lapses} - {None}) for _, lapses in own):
        cost += (
            f" In your latest {counted(len(seen), 'match', 'matches')}, "
            f"{counted(goals, 'goal')} against you followed such a moment."
        )
    advice = habit.alone if size == 1 else habit.in_a_team
    return Focus(
        figure=measure.figure,
        text=f"{habit.title}. {evidence} {cost} {advice}",
        title=habit.title,
        evidence=evidence,
        cost=cost,
        advice=advice,
        value=round(weakness.own, 2),
        opponents=round(weakness.opponents, 2),
        goals_per_match=round(weakness.cost, 2),
        moments=_moments(own),
    )


def _moments(own: Sequence[tuple[MatchEntry, list[Lapse]]]) -> tuple[MomentToWatch, ...]:
    """Choose the costliest lapses, each from a different match, so that a pattern shows."""
    worst = [(match, max(lapses, key=lambda lapse: lapse.cost)) for match, lapses in own if lapses]
    worst.sort(key=lambda pair: -pair[1].cost)
    costly = [pair for pair in worst if pair[1].cost >= COSTLY_GOALS]
    return tuple(
        MomentToWatch(
            match.id,
            lapse.frame or 0,
            clock_text(lapse.clock_s, lapse.overtime),
            match.started_at,
            f"{describe_slip(lapse)}{describe_outcome(lapse)}.",
        )
        for match, lapse in (costly or worst)[:_MOMENTS]
    )
