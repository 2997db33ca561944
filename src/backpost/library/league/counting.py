"""Which games count in a league. Whatever names a league asks here, so rulings apply everywhere."""

from collections.abc import Iterator

from backpost.errors import BackpostError
from backpost.library.errors import LeagueError
from backpost.library.league.judging import GamePlace
from backpost.library.league.remembered import (
    known_league,
    known_names,
    league_for,
    names_a_league,
    remembered_league,
)
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.results import EVERY_MATCH, MatchFilter
from backpost.library.store import Library


def seasons(
    library: Library,
    league: League | None,
    where: MatchFilter,
    problems: list[str] | None = None,
) -> Iterator[Season]:
    """Yield the season of the league that is given or named or else of every one that is known.

    Given `problems`, a league that has a mistake is named there, and stops no other.
    """
    if names_a_league(where, league):
        if league := league or league_for(library, where):
            with library.database.reading() as db:
                season = Season(db, league, where)
            yield season
        return
    judged, broken = judge_known_leagues(library, where)
    if problems is not None:
        problems += broken.values()
    elif broken:
        raise LeagueError("\n".join(broken.values()))
    yield from judged


def judge_known_leagues(
    library: Library, where: MatchFilter
) -> tuple[list[Season], dict[str, str]]:
    """Return the season of each league that is known, and by name, the mistake that stops any."""
    judged, problems = [], {}
    for name in known_names(library):
        try:
            league = known_league(library, name)
            with library.database.reading() as db:
                judged.append(Season(db, league, where))
        except BackpostError as error:
            problems[name] = str(error)
    return judged, problems


def matches_of_unread_league(library: Library, name: str) -> list[str]:
    """Return the matches that a league whose rules cannot be read may have ruled on.

    They are those under its name or, if there are none, those that are in no league.
    """
    with library.database.reading() as db:
        query = "SELECT id FROM matches WHERE league IS ?"
        rows = db.execute(query, (name,)).fetchall() or db.execute(query, (None,)).fetchall()
    return [row[0] for row in rows]


def game_places(
    library: Library, league: League | None = None, where: MatchFilter = EVERY_MATCH
) -> dict[str, GamePlace]:
    """Return where each game stands: its teams, series and stage, and whether it counts.

    The result is by match id, and leaves out the matches of leagues that have no rules.

    Args:
        library: The library that holds the matches.
        league: The rules to apply. Without them, those of the league that `where` names are used
            or, if it names none, those of every league that the library holds or remembers.
        where: Which matches are wanted.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files("match.replay", league="spring", week=1)
        ...     [(p.name, p.counts) for p in game_places(library, League()).values()]
        [('Week 1, Synthetic Blue against Synthetic Orange, game 1', True)]
    """
    found = seasons(library, league, where)
    return {id_: place for season in found for id_, place in season.places.items()}


def place_of(library: Library, match: str) -> GamePlace | None:
    """Return where one match stands in its league, or None if that has no usable rules."""
    entry = library.match(match)
    try:
        league = remembered_league(library, entry.league)
        places = game_places(library, league, MatchFilter(league=entry.league)) if league else {}
    except BackpostError:  # a league's mistake is for its own pages to report
        return None
    return places.get(entry.id)


def ruled_filter(library: Library, where: MatchFilter, league: League | None = None) -> MatchFilter:
    """Return a filter that follows the rulings of the league that is given, or that it names.

    It leaves out the games that are void, extra, forfeited, unscheduled or held, and reads weeks
    and days as the league does. A filter that names no league with rules is returned as it is.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files("match.replay", league="spring")
        ...     _ = create_league(library, "spring")
        ...     _ = add_ruling(library, "spring", Override("match.replay", "A scrim.", void=True))
        ...     library.count(ruled_filter(library, MatchFilter(league="spring")))
        0
    """
    if not names_a_league(where, league):
        return where
    for season in seasons(library, league, where):
        return season.unstruck()
    return where
