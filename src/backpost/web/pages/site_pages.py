"""Renders a league's public pages, for the static site and for the server alike.

They leave out bot evidence, audit alarms and why a game is held.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from backpost.library import GamePlace, League, Library, MatchFilter, NotFoundError, Series
from backpost.library.results import EVERY_MATCH
from backpost.library.stats.games import TeamLine
from backpost.library.stats.record import season_record
from backpost.library.stats.sheet import Who, figure_groups
from backpost.library.stats.totals import by_stage, player_stats, team_stats
from backpost.match_keys import short_id
from backpost.version import ANALYSIS_VERSION, VERSION
from backpost.web.pages.match_page import report_page
from backpost.web.pages.rendering import render, render_standalone
from backpost.web.pages.stored import report_and_match

_LATEST_RESULTS = 10
_ALL_STAGES = "Whole season"

Context = dict[str, Any]


def team_page(team: str) -> str:
    """Name a team's page by a hash, since a team's name may not be safe as a file's name."""
    return f"team-{short_id('', team)}.html"


def player_page(player_id: str) -> str:
    return f"player-{short_id('', player_id)}.html"


def series_page(series_id: str) -> str:
    return f"series-{series_id}.html"


def stats_page(who: Who, stage: str | None = None) -> str:
    return f"{who}-{short_id('', stage)}.html" if stage else f"{who}.html"


@dataclass(frozen=True)
class PublicMatch:
    """What a game's public page is made from. It is small enough to send to a worker process."""

    match_id: str
    sha256: str
    team_names: tuple[str, str]
    ruling: str | None
    time_zone: str | None

    @property
    def name(self) -> str:
        return f"matches/{self.match_id}.html"

    @property
    def stamp(self) -> str:
        """A text that changes whenever the page would."""
        from_league = *self.team_names, self.ruling, self.time_zone
        return short_id("", VERSION, ANALYSIS_VERSION, self.sha256, *from_league)

    def render(self, library: Library) -> tuple[bytes, bool]:
        """Return the page as one file, and whether its replay was there to watch."""
        report, match = report_and_match(library, self.match_id)
        names, ruling = self.team_names, self.ruling
        page = report_page(
            report, match, is_public=True, team_names=names, ruling=ruling, time_zone=self.time_zone
        )
        return page, match is not None


class LeagueSite:
    """A league's public pages. It reads the library once, and keeps no hold on it.

    Attributes:
        standings: The league's table and series.
        matches: The games that have a page, by match id. Only those that count do.
    """

    def __init__(
        self, library: Library, league: League | None = None, where: MatchFilter = EVERY_MATCH
    ) -> None:
        record = season_record(library, league, where)
        self.standings, self._lines = record.standings, record.lines
        self.matches = {
            id_: PublicMatch(
                id_,
                record.hashes[id_],
                (place.blue or "", place.orange or ""),
                place.ruling_text,
                place.time_zone,
            )
            for id_, place in record.places.items()
            if place.counts
        }
        self._stages = by_stage(self._lines)
        self._unplayed = [state.fixture for state in self.standings.fixtures if not state.series]
        self._pages: dict[str, Callable[[], Context]] = {
            "index.html": partial(self._results, "table", _LATEST_RESULTS),
            "results.html": partial(self._results, "results", None),
        }
        self._add_pages(list(record.places.values()))

    @property
    def names(self) -> list[str]:
        """The name of every page, apart from those of the games."""
        return list(self._pages)

    def page(
        self,
        name: str,
        link: Callable[[str], str] = str,
        *,
        standalone: bool = True,
        admin_url: str | None = None,
    ) -> bytes:
        """Render one page.

        Args:
            name: One of `names`.
            link: Gives the address of a page from its name. By default, links are relative.
            standalone: Whether the page holds its own assets, or links to the server's.
            admin_url: The way back, for a page that is shown among the admin's own.

        Raises:
            NotFoundError: The league has no such page.
        """
        if name not in self._pages:
            raise NotFoundError("This league has no such page.")

        def match_url(match_id: str) -> str | None:
            return link(self.matches[match_id].name) if match_id in self.matches else None

        context = self._pages[name]() | {
            "standings": self.standings,
            "is_public": True,
            "link": link,
            "admin_url": admin_url,
            "match_url": match_url,
            "team_url": lambda team: link(team_page(team)),
            "player_url": lambda player_id: link(player_page(player_id)),
            "series_url": lambda series_id: link(series_page(series_id)),
            "figure_groups": figure_groups,
        }
        template = f"league/site_{context['view']}.html"
        if not standalone:
            return render(template, **context)
        styles, scripts = ("base.css", "app.css", "site.css"), ("page.js", "site.js")
        return render_standalone(template, styles, scripts, **context)

    def _add_pages(self, places: Sequence[GamePlace]) -> None:
        of_team, of_player, of_series = defaultdict(list), defaultdict(list), defaultdict(list)
        for line in self._lines:
            of_team[line.team].append(line)
            of_series[line.series.id].append(line)
            for player in line.players:
                of_player[player.player_id].append(line.only(player))
        games_of = defaultdict(list)
        for place in places:
            games_of[place.series_id].append(place)
        pages, standings = self._pages, self.standings
        for stage in (None, *(self._stages if len(self._stages) > 1 else ())):
            pages[stats_page("players", stage)] = partial(self._stats, "players", stage)
            pages[stats_page("teams", stage)] = partial(self._stats, "teams", stage)
        # A team that has only played outside the table, as in a cup, has no row in it.
        playing = (team for series in standings.series for team in series.teams)
        for team in {*playing, *(row.team for row in standings.table)}:
            pages[team_page(team)] = partial(self._team, team, of_team[team])
        for player_id, lines in of_player.items():
            pages[player_page(player_id)] = partial(_player, lines)
        for series in standings.series:
            parts = series, of_series[series.id], games_of[series.id]
            pages[series_page(series.id)] = partial(_series, *parts)

    def _results(self, view: str, most: int | None) -> Context:
        series = self.standings.series[::-1][:most]
        return {"view": view, "series": series, "waiting": self._unplayed}

    def _stats(self, who: Who, stage: str | None) -> Context:
        lines = self._stages[stage] if stage else self._lines
        stages = (None, *self._stages) if len(self._stages) > 1 else ()
        return {
            "view": "stats",
            "who": who,
            "rows": player_stats(lines) if who == "players" else team_stats(lines),
            "games": len(lines) // 2,
            "tabs": [
                (each or _ALL_STAGES, stats_page(who, each), each == stage) for each in stages
            ],
        }

    def _team(self, team: str, lines: Sequence[TeamLine]) -> Context:
        return {
            "view": "team",
            "team": team,
            "table": [row for row in self.standings.table if row.team == team],
            "series": [series for series in self.standings.series[::-1] if team in series.teams],
            "waiting": [each for each in self._unplayed if team in (each.home, each.away)],
            "players": player_stats(lines),
            "stages": {name: team_stats(part)[0] for name, part in _with_whole(lines).items()},
        }


def _with_whole(lines: Sequence[TeamLine]) -> dict[str, Sequence[TeamLine]]:
    """Return the lines of each stage and, if there are several, of the whole season."""
    stages = by_stage(lines)
    return {**stages, _ALL_STAGES: lines} if len(stages) > 1 else {**stages}


def _player(lines: Sequence[TeamLine]) -> Context:
    return {
        "view": "player",
        "player": player_stats(lines)[0],
        "teams": list(dict.fromkeys(line.team for line in lines)),
        "stages": {name: player_stats(part)[0] for name, part in _with_whole(lines).items()},
        "lines": lines[::-1],
    }


def _series(series: Series, lines: Sequence[TeamLine], places: Sequence[GamePlace]) -> Context:
    return {
        "view": "series",
        "series": series,
        "places": places,
        "players": player_stats(lines),
        "teams": team_stats(lines),
    }
