"""Making and undoing the rulings of a league that the library holds, and storing a file's league.

`by` and `revision` are as in `editing.py`.
"""

from dataclasses import dataclass, replace

from backpost.library.db.database import now
from backpost.library.errors import LeagueError, NotFoundError
from backpost.library.labels import label
from backpost.library.league.editing import changing
from backpost.library.league.league_file import checked
from backpost.library.league.overrides import match_id_of
from backpost.library.league.rules import League, with_rulings
from backpost.library.league.rulings import (
    AnyRuling,
    Move,
    Override,
    Undoing,
    describe_ruling,
)
from backpost.library.league.season import Season
from backpost.library.league.standings import Standings, standings_of
from backpost.library.league.stored import Log
from backpost.library.results import EVERY_MATCH, Record
from backpost.library.store import Library


@dataclass(frozen=True)
class RulingEffect(Record):
    """What a ruling, or undoing one, does to a league.

    Attributes:
        ruling: The ruling. It has a `number` once it is stored.
        before: The standings without the change.
        after: The standings with it.
        revision: The league's revision. Give that of a preview when storing the ruling.
    """

    ruling: AnyRuling
    before: Standings
    after: Standings
    revision: int


@dataclass(frozen=True)
class LeagueUpdate(Record):
    """What `store_league` did.

    Attributes:
        league: The league as the library now holds it.
        added: The rulings that were new.
        undone: The rulings that the file marks as undone, or that an earlier file had and it lacks.
        kept: The rulings that it lacks, but that stand because they were made in the library.
    """

    league: League
    added: tuple[AnyRuling, ...]
    undone: tuple[AnyRuling, ...]
    kept: tuple[AnyRuling, ...]


def add_ruling(
    library: Library,
    tag: str,
    ruling: AnyRuling,
    *,
    by: str | None = None,
    revision: int | None = None,
    preview: bool = False,
) -> RulingEffect:
    """Make a ruling, and return the standings before and after it.

    With `preview`, nothing is stored. A ruling that could have no effect raises LeagueError.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     ruling = Forfeit("Owls", "Foxes", "No show.", week="1")
        ...     effect = add_ruling(library, "spring", ruling, by="Kim")
        ...     effect.ruling.number, effect.after.table[0].points
        (1, 3)
    """
    with changing(library, tag, by, revision) as log:
        league = log.league()
        ruling = replace(ruling, by=by, at=now(), number=None, undone=None)
        (ruling,) = checked(with_rulings(league, [ruling])).rulings
        ruling = _pinned(log, league, ruling, required=True)
        if same := [made for made in league.rulings if made == ruling and not made.undone]:
            raise LeagueError(f"{league.source}: has that ruling already, as {same[0].number}.")
        ruling = replace(ruling, number=len(league.rulings) + 1)
        after = Season(log.db, with_rulings(league, [*league.rulings, ruling]), EVERY_MATCH)
        _require_effect(ruling, after)
        before = Season(log.db, league, EVERY_MATCH)
        if preview:
            ruling = replace(ruling, number=None)
        else:
            log.add_ruling(ruling)
        return RulingEffect(ruling, standings_of(before, 0), standings_of(after, 0), log.revision)


def _require_effect(ruling: AnyRuling, season: Season) -> None:
    problems = [why for idle, why in season.idle if idle is ruling]
    problems += [
        f"{match} is not one of this league's games. Tag it first."
        for match in _matches_of(ruling)
        if match not in season.places
    ]
    if problems:
        raise LeagueError(f"{describe_ruling(ruling)}: {problems[0]}")


def _matches_of(ruling: AnyRuling) -> tuple[str, ...]:
    if isinstance(ruling, Override):
        return (ruling.match,)
    return ruling.matches if isinstance(ruling, Move) else ()


def _pinned(log: Log, league: League, ruling: AnyRuling, *, required: bool = False) -> AnyRuling:
    """Name a ruling's matches by id, since next week's files may have the same names."""
    ids = []
    for typed in _matches_of(ruling):
        match_id = match_id_of(log.db, league, ruling, typed)
        if required and not match_id:
            raise NotFoundError(f"{typed}: no match goes by that. See `backpost matches`.")
        ids.append(match_id or typed)
    if isinstance(ruling, Override):
        return replace(ruling, match=ids[0])
    return replace(ruling, matches=tuple(ids)) if isinstance(ruling, Move) else ruling


def undo_ruling(
    library: Library,
    tag: str,
    number: int,
    reason: str,
    *,
    by: str | None = None,
    revision: int | None = None,
    preview: bool = False,
) -> RulingEffect:
    """Undo a ruling by a later entry, and return the standings before and after.

    The ruling stays on record. With `preview`, nothing is stored.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     _ = add_ruling(library, "spring", Adjustment("Owls", -1, "Late roster."))
        ...     undo_ruling(library, "spring", 1, "It came in time.").ruling.undone.reason
        'It came in time.'
    """
    with changing(library, tag, by, revision) as log:
        league = log.league()
        rulings = {ruling.number: ruling for ruling in league.rulings}
        if number not in rulings:
            raise NotFoundError(f"{league.source}: has no ruling {number}. See `league rulings`.")
        if rulings[number].undone:
            raise LeagueError(f"{league.source}: ruling {number} is undone already.")
        if not reason.strip():
            raise LeagueError("Undoing a ruling needs a reason that says why.")
        undoing = Undoing(reason.strip(), by, now())
        rulings[number] = replace(rulings[number], undone=undoing)
        changed = with_rulings(league, list(rulings.values()))
        before, after = (_standings(log, rules) for rules in (league, changed))
        if not preview:
            log.add_undo(number, undoing)
        return RulingEffect(rulings[number], before, after, log.revision)


def _standings(log: Log, league: League) -> Standings:
    """A ruling that no longer fits its game leaves no table, and undoing it must still work."""
    try:
        return standings_of(Season(log.db, league, EVERY_MATCH), 0)
    except LeagueError as error:
        return Standings(league.name, (), (), (), (), (), (str(error),))


def store_league(library: Library, league: League, *, by: str | None = None) -> LeagueUpdate:
    """Put a league, as `load_league` reads one, into the library under its tag or else its name.

    If the library holds that league, its settings, teams and fixtures are replaced. No ruling is
    lost: one that an earlier file had and this one lacks is undone, and stays on record.

    Example:
        >>> with Library() as library:
        ...     store_league(library, League(name="Spring", best_of=5)).league.tag
        'spring'
    """
    if not (tag := league.tag or label(league.name)):
        raise LeagueError(f'{league.source}: gives its league no name. Add a line `tag = "..."`.')
    with library.database.writing() as db:
        log = Log(db, tag, by, from_file=True)
        league = replace(league, tag=tag)
        Season(db, league, EVERY_MATCH)  # refuses a ruling that does not fit its game
        log.add_setup(checked(league))
        stored, dropped = log.league(), log.made_by_files("undo")
        unmatched = list(stored.rulings)
        added, undone = [], []
        for given in league.rulings:
            ruling = given if given.undone else _pinned(log, league, given)
            twins = [
                old
                for old in unmatched
                if old in (given, ruling) and (ruling.undone or old.number not in dropped)
            ]
            twins.sort(
                key=lambda old: (old.at != ruling.at, bool(old.undone) != bool(ruling.undone))
            )
            if not twins:
                added.append(log.add_ruling(ruling))
                continue
            unmatched = [old for old in unmatched if old is not twins[0]]
            if ruling.undone and not twins[0].undone:
                undone.append(twins[0].number or 0)
                log.add_undo(undone[-1], ruling.undone)
        from_files = log.made_by_files("ruling")
        absent = [old.number or 0 for old in unmatched if not old.undone]
        for number in (number for number in absent if number in from_files):
            undone.append(number)
            log.add_undo(number, Undoing("The league file that was loaded no longer has it."))
        stored = log.league()
        Season(db, stored, EVERY_MATCH)  # or one that clashes with a ruling made in the library
        rulings = {ruling.number: ruling for ruling in stored.rulings}
        kept = [number for number in absent if number not in from_files]
        return LeagueUpdate(
            stored, *(tuple(rulings[n] for n in numbers) for numbers in (added, undone, kept))
        )
