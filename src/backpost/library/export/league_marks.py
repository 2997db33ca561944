"""What a league adds to a match's rows: its teams, its series, and whether it counts."""

from backpost.jsonable import Plain
from backpost.library.league.counting import judge_known_leagues
from backpost.library.league.judging import GamePlace
from backpost.library.league.remembered import league_for
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.results import EVERY_MATCH, SIDES, MatchFilter
from backpost.library.store import Library
from backpost.text import counted


class LeagueMarks:
    """Where each match that a filter selects stands in its league.

    A league that has no rules has its teams worked out from the replays, as in its standings.

    Attributes:
        where: The filter. If it names a league, it reads weeks and days as that league does.
        notes: Sentences about what does not count, or could not be judged.
    """

    def __init__(self, library: Library, where: MatchFilter) -> None:
        self.where = where
        self.notes: list[str] = []
        if where.league or where.league_file:
            league = league_for(library, where) or League()
            with library.database.reading() as db:
                season = Season(db, league, where)
            self.where = season.filter_for(season.selected)
            seasons, counting = [season], sum(place.counts for place in season.places.values())
            if (uncounted := library.count(self.where) - counting) > 0:
                games = counted(uncounted, "game does", "games do")
                self.notes.append(f"{games} not count in the league: see the `counts` column.")
        else:
            seasons, problems = judge_known_leagues(library, EVERY_MATCH)
            self.notes += [f"{why} Its league's columns are empty." for why in problems.values()]
            judged = {game.league for season in seasons for game, _ in season.stored.values()}
            without_rules = set(library.facets().leagues) - judged - problems.keys()
            with library.database.reading() as db:
                seasons += [Season(db, League(tag=tag), EVERY_MATCH) for tag in without_rules]
        self._places = {id_: place for season in seasons for id_, place in season.places.items()}
        self._outside = {id_ for season in seasons for id_ in season.outside}

    def applied(self, report: Plain) -> Plain:
        """Return a match's report with its `place`, and its week and result as they are ruled."""
        place = self._places.get(report["match_id"])
        if not place:
            is_outside = report["match_id"] in self._outside
            return report | {"place": {"counts": False, "stats_count": False} if is_outside else {}}
        marks = place.to_dict() | {"counts": place.counts}
        return report | {
            "place": marks,
            "week": place.week,
            "match": _ruled(report["match"], place),
        }


def _ruled(summary: Plain, place: GamePlace) -> Plain:
    """Return a report's `match` with the winner and the score that a ruling gave it."""
    if not (place.ruled and place.counts):
        return summary
    score = dict(zip(SIDES, place.goals or (None, None), strict=True))
    return summary | {"winner": place.winner, "score": score}
